"""Search: evolutionary algorithms, and the evaluation of their populations.

This file imports nothing, so that a new worker process can take its orders before loading Numba.
"""
