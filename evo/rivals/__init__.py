"""Readable opponents for Skirmish, which evolution tunes and which adapt.

They all read `sensors` and act through `tactics`. `htn` and `goap` are general, and know no game.
"""
