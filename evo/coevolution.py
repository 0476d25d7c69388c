"""Evolving a game's evaluation function, or an agent's numbers, by self-play."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, override

import numpy as np
from pydantic import BeforeValidator, Field

from ..games import InputError
from ..games.memory import Array
from ..games.settings import Settings
from ..genomes import Strategy
from ..genomes.episodes import mean_fitness
from .algorithm import Algorithm
from .heredity import Heredity
from .lineups import Entrant, Lineup
from .matches import built_in
from .optimisers import Cma, Es, Ga, Optimiser
from .task import Players, Task

_OPTIMISERS: dict[str, type[Optimiser]] = {"cma": Cma, "ga": Ga, "es": Es}
_MOST_FAMOUS = 64
_FAME_EVERY = 5  # Generations, after which the champion joins the hall.
_ERA = 20  # Generations, after which an exploiter joins it, and begins again.


class Coevolve(Algorithm):
    """Evolves an agent by self-play: its weights for the game's features, or else its numbers."""

    evolves = Strategy
    crowns_the_latest = True  # Its score against an outsider must not steer it.
    defaults = {
        "game.name": "skirmish",
        "episode.agent": "greedy-action",
        "episode.samples": 16,
        "training.retest_share": 0.012,
        "stop.solved": False,
    }

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        optimiser: Literal["cma", "ga", "es"] = "cma"
        """What moves the weights."""
        population: int = Field(default=48, ge=8, le=10_000, multiple_of=4)
        """How many sets of weights each generation tries. Each exploiter adds half as many."""
        sigma: float = Field(default=1.0, gt=0, le=1000)
        """The size of the steps, for weights that are about 1."""
        scheme: Literal["hall-of-fame", "league"] = "league"
        """A league adds two exploiters: one of the present champion, and one of the whole hall."""
        outsiders: Annotated[
            list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
        ] = Field(default=["greedy-action", "greedy-turn:calls=2000"], min_length=1)
        """Fixed agents to measure progress against. The first gives the champion's fitness."""

    def __init__(self, options: Any, task: Task, seed: int, start: Strategy | None = None) -> None:
        self.options, self._task, self._seed, game = options, task, seed, task.games[0]
        if not (game.sides and game.features):
            raise InputError(
                f"{task.spec.name}: self-play needs a game of two that has features, as skirmish."
            )
        self._outsiders = [task.agent(built_in(label)) for label in options.outsiders]
        task.agent(task.episode.agent).require_fit(game)
        self._heredity = heredity = Heredity.of(task)
        self._agent, first = heredity.agent, heredity.first(np.random.default_rng(seed))
        if start:
            first = heredity.vector(task.agent(built_in(start.agent)))
        for agent in self._agent(first), *self._outsiders:
            agent.require_fit(game)
        self._main = self._optimiser(first, options.population, 0)
        exploiters = (1, 2) if options.scheme == "league" else ()
        self._exploiters = [self._optimiser(first, options.population // 2, n) for n in exploiters]
        self._champion = first  # A running mean of the main population's centre.
        self._hall, self._beaten = first[None], np.array([0.5])

    def _optimiser(self, start: Array, population: int, number: int) -> Optimiser:
        kind = _OPTIMISERS[self.options.optimiser]
        own = {"rate": 1.0} if kind is Es else {}
        options: Any = kind.Options.parse(
            {"population": population, "sigma": self.options.sigma, **own}
        )
        return kind(options, start, [self._seed, number])

    @override
    def ask(self) -> Lineup:
        """All of one population meet the same opponents: some of the hall, and the champion."""
        dice, pairs = self._main.dice().spawn(1)[0], (self._task.episode.samples + 1) // 2
        dread = (1 - self._beaten) ** 2 + 0.01  # Those that it has yet to beat come up most.
        self._met = dice.choice(len(self._hall), pairs, p=dread / dread.sum())
        champion, famous = (
            self._agent(self._champion),
            [*map(self._agent, self._hall[self._met])],
        )
        mixed = [*famous[: max(pairs - 1, 1)], champion]
        fixtures = zip(self._optimisers(), (mixed, [champion], famous), strict=False)
        return Lineup(
            [
                Entrant(self._agent(weights), opponents)
                for optimiser, opponents in fixtures
                for weights in optimiser.ask()
            ]
        )

    def _optimisers(self) -> list[Optimiser]:
        return [self._main, *self._exploiters]

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        main, beaten = self._main, self._beaten.copy()
        own = endings["fitness"][: len(main.ask())]
        for place in range(max(len(self._met) - 1, 1)):
            score = own[..., 2 * place : 2 * place + 2].mean()
            beaten[self._met[place]] += (score - beaten[self._met[place]]) / 2
        fitness = mean_fitness(endings)
        for optimiser in self._optimisers():
            merit, fitness = np.split(fitness, [len(optimiser.ask())])
            optimiser.tell(merit)

        plain = self._heredity.plain
        self._champion = plain((5 * self._champion + plain(main.centre)) / 6)
        newcomers = [self._champion] * (main.generation % _FAME_EVERY == 0)
        if main.generation % _ERA == 0:
            # Small steps settle on what beats the last rivals, so each era takes large ones again.
            main.start = self._champion
            dice = main.dice()
            starts = plain(dice.choice(self._hall)), dice.standard_normal(len(main.start))
            for exploiter, start in zip(self._exploiters, starts, strict=False):
                newcomers.append(exploiter.centre)
                exploiter.start = start
            for optimiser in self._optimisers():
                optimiser.restart()
        self._hall = np.vstack([self._hall, *newcomers])
        self._beaten = np.append(beaten, [0.25] * len(newcomers))
        if len(self._hall) > _MOST_FAMOUS:  # The most beaten one leaves, but never the first.
            kept = np.sort(np.argsort(np.append(0, self._beaten[1:]), kind="stable")[:_MOST_FAMOUS])
            self._hall, self._beaten = self._hall[kept], self._beaten[kept]
        return {}

    @override
    def finalists(self, players: Players, fitness: Array) -> Lineup:
        return Lineup([Entrant(self._agent(self._champion), self._outsiders[:1])])

    @override
    def measure(self, play: Callable[[Players], Array]) -> dict[str, float]:
        champion, spread = self._agent(self._champion), np.linspace(0, len(self._hall) - 1, 10)
        rivals = {each.label: [each] for each in self._outsiders[1:]}
        rivals["past champions"] = [*map(self._agent, self._hall[spread.astype(int)])]
        scores = mean_fitness(play(Lineup([Entrant(champion, each) for each in rivals.values()])))
        return {f"against {name}": float(score) for name, score in zip(rivals, scores, strict=True)}

    @override
    def save(self) -> dict[str, Array]:
        starts = np.array([each.start for each in self._optimisers()])
        saved = {
            "hall": self._hall,
            "beaten": self._beaten,
            "champion": self._champion,
            "starts": starts,
        }
        for number, optimiser in enumerate(self._optimisers()):
            saved |= optimiser.save(f"{number}:")
        return saved

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        self._champion = saved["champion"].astype(float).reshape(self._champion.shape)
        self._hall = saved["hall"].astype(float).reshape(-1, self._hall.shape[1])
        self._beaten = saved["beaten"].astype(float).reshape(len(self._hall))
        for number, optimiser in enumerate(self._optimisers()):
            optimiser.start = saved["starts"][number].reshape(self._champion.shape)
            optimiser.restore(saved, f"{number}:")
        self.ask()
