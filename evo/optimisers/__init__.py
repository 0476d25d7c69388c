"""Optimisers of vectors. They know nothing of games, so networks and planners share them."""

from .cma_es import Cma, CmaOptions
from .genetic import Ga, GaOptions
from .gradient import Es, EsOptions
from .optimiser import Optimiser

__all__ = ["Cma", "CmaOptions", "Es", "EsOptions", "Ga", "GaOptions", "Optimiser"]
