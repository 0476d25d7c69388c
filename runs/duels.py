"""Games of two players: who meets whom, and on which side."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from .. import games
from ..evo.matches import Agent, Match
from ..games import GameSpec, InputError
from .agents import find_agent

DEFAULT_OPPONENT = "greedy-action"


def sides_of(spec: GameSpec) -> tuple[str, ...]:
    return games.game_class(spec).sides


def find_opponents(
    spec: GameSpec, opponent: str | None, calls: int | None, ms: float | None
) -> list[Agent]:
    """The other player, if the game has one."""
    if sides_of(spec):
        return [find_agent(opponent or DEFAULT_OPPONENT, calls, ms)]
    if opponent is not None:
        raise InputError(
            f"{spec.name} has one player, so it takes no opponent. "
            "For a game of two, add --game skirmish."
        )
    return []


def pairings(spec: GameSpec, venue: int, agents: int, seeds: Sequence[int]) -> Iterator[Match]:
    """An episode for each seed and agent, or each pair of agents.

    Pairs play only the first half of the seeds, rounded up, but each from both sides.
    """
    if not sides_of(spec):
        yield from (Match(agent, venue, seed) for agent in range(agents) for seed in seeds)
        return
    for seed in seeds[: (len(seeds) + 1) // 2]:
        for first, second in permutations(range(agents), 2):
            yield Match(first, venue, seed, second)
