"""Planners: agents that choose each action by playing ahead on copies of the game.

`Planner` is what an agent subclasses, and `Model` is how it looks ahead within a `Budget`.
`registry` names the built-in ones.
"""

from .budget import Budget
from .model import Model
from .planner import Planner, Thought
from .registry import AGENTS, PLANNERS, planner_class

__all__ = ["AGENTS", "PLANNERS", "Budget", "Model", "Planner", "Thought", "planner_class"]
