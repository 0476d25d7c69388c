"""Case-based adaptive play with opponent models, after Bakkes, Spronck and van den Herik."""

from pathlib import Path
from typing import Any, Literal, override

import numpy as np

from ...games import Game, InputError, State
from ...games.files import user_path
from ...games.memory import Array
from ...games.settings import Settings
from ...games.skirmish import Skirmish
from .casebase import SHIPPED, CaseBase
from .observing import TRAITS, Scout, observe
from .rival import Sketch
from .scripted import Follower
from .scripts import END, final_score
from .tactics import NAMES
from .terms import Terms

_AMENDS = 0.25  # For an even match, how far each point of its lead in the series lowers its aim.


class CaseBased(Follower):
    """Tells what kind of opponent it faces, and takes the strategy that did best in like cases."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        cases: str = ""
        """A case base from `evoplay cases`. By default, the one that is shipped for the map."""
        goal: Literal["win", "even"] = "win"
        """Whether it seeks the best outcome, or one that could go either way."""
        models: bool = True
        """Whether it classifies its opponent, and consults only the cases of that kind."""

    untuned = ("goal",)
    beliefs: Array | None = None
    """In each cluster, as this turn began."""
    _lead = 0.0  # Its score in the series so far, less half the games.

    @classmethod
    @override
    def require_files(cls, game: Skirmish, options: Any) -> None:
        _base_for(game, options)

    @classmethod
    @override
    def learns(cls, options: Any) -> bool:
        return options.goal == "even"

    @classmethod
    @override
    def files(cls, options: Any) -> list[Path]:
        own = [user_path(options.cases)]
        return own if options.cases else sorted(SHIPPED.glob("*.npz"))

    @classmethod
    @override
    def sketch(cls, options: Any) -> Sketch:
        base = CaseBase.load(cls.files(options)[0])
        scripts = base.adviser.scripts
        names, clusters = [*base.about.strategies], list[Sketch]()
        for number, cluster in enumerate(base.about.clusters, 1):
            pairs = zip(TRAITS, cluster.traits, strict=True)
            traits = [f"{name} {value:.1f}" for name, value in pairs]
            rows = [Sketch(", ".join(traits[start : start + 3])) for start in (0, 3, 6)]
            best = np.argsort(cluster.scores, stable=True)[::-1][:2]
            counters = [
                Sketch(
                    f"{names[each]}, {cluster.scores[each]:.0%}: {_gist(scripts[each])}",
                    colour="negative",
                )
                for each in best
            ]
            parts = [Sketch("in a turn", rows), Sketch("countered by", counters)]
            clusters.append(
                Sketch(f"{number}: {cluster.name}, {cluster.share:.0%}", parts, "positive")
            )
        return Sketch(base.about.summary(), clusters)

    @override
    def succeed(self, earlier: Any) -> None:
        self._lead = earlier._lead

    @override
    def conclude(self, state: State) -> None:
        if self.side is not None:
            self._lead += final_score(state.address, self.side) - 0.5

    @override
    def prepare(self) -> None:
        self.base = _base_for(self.game, self.options)
        self._scout: Scout | None = None

    @override
    def begin_turn(self) -> None:
        base, field, states = self.base, self.field.address, self.state.buffer[None]
        scout = self._scouted(states)
        if self.options.models:
            clues = np.hstack([observe(field, states, np.array([self.side])), scout.trait_bytes()])
            self.beliefs = base.adviser.beliefs(clues, scout.turns)[0]
        beliefs = None if self.beliefs is None else self.beliefs[None]
        worths = base.adviser.worths(field, states, beliefs)[0][0]
        # Many strategies would play the same turn. The best over whole games then gets the credit.
        record = base.scores.mean(axis=0) if self.beliefs is None else self.beliefs @ base.scores
        aim = 1.0
        if self.options.goal == "even":
            aim = 0.5 - _AMENDS * self._lead + 0.02 * self.random.standard_normal()
        chosen = int((abs(worths - aim) - 1e-6 * record).argmin())
        self.script = base.adviser.scripts[chosen]
        name = [*base.about.strategies][chosen]
        self.outlook = self._model(scout)
        self.outlook += f"It plays '{name}', which scored {worths[chosen]:.0%} in similar cases."

    def _scouted(self, states: Array) -> Scout:
        if self._scout is None:
            # A game's start is the same to all, so orange can tell what blue's first turn did.
            is_reply = self.side == 1 and self.state.tick <= self.game.outlook.turn
            first = self.game.start().buffer[None] if is_reply else states
            self._scout = Scout(np.array([self.side]), first)
            self._scout.come_back(states, np.array([is_reply]))
        else:
            self._scout.come_back(states, np.array([True]))
        return self._scout

    def _model(self, scout: Scout) -> str:
        if self.beliefs is None:
            return ""
        number = int(self.beliefs.argmax())
        seems = f"{self.base.about.clusters[number].name} (cluster {number + 1}"
        if not scout.turns[0]:
            return f"It expects the commonest opponent: {seems}). "
        return f"Its opponent seems {seems}, {self.beliefs[number]:.0%} sure). "

    @override
    def choose(self) -> int:
        action = super().choose()
        if self.state.actions_left == 1 and self._scout:
            (ending := self.state.copy()).step(action)
            self._scout.leave(ending.buffer[None])
        return action


def _gist(script: Array) -> str:
    return ", ".join(NAMES[tactic] for tactic in script["tactic"][:5] if tactic != END)


def _base_for(game: Game, options: Any) -> CaseBase:
    assert isinstance(game, Skirmish)
    terms = Terms.of(game)
    bases = [CaseBase.load(path) for path in CaseBased.files(options)]
    base = min(bases, key=lambda each: each.about.terms.board != terms.board)
    if reason := base.about.terms.difference(terms):
        raise InputError(
            f"{options.cases or 'the shipped case base'}: {reason}. Make one with `evoplay cases` "
            "and the same --level and --set, and name it as case-based:cases=FILE."
        )
    return base
