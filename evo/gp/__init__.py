"""Genetic programming, on DEAP's typed trees."""

from .algorithm import GeneticProgramming

__all__ = ["GeneticProgramming"]
