"""The measures of any grid game's level, and what certainly stops a player."""

from typing import override

import numpy as np

from ..contract import WIN
from ..game import Level
from ..memory import Array
from ..review import Measure, Review
from .game import GridGame
from .keywords import Trait, Use
from .layout import NIL, USE
from .parser import Phrase
from .terminations import LAST_CLOCK


class GridReview(Review):
    game: GridGame
    detours = 1 << NIL | 1 << USE

    def __init__(self, game: GridGame) -> None:
        super().__init__(game)
        self._rules, self._analysis = game.tables.game, game.tables.analysis
        rules, whole = self._rules, game.tables.whole
        self._avatars = {name for name in whole.classes if rules.types[name].is_avatar}
        self._lively = whole.classes.keys() - whole.inert - self._avatars
        self._scenery = whole.scenery
        mapped = {name for names, _ in rules.mapping.values() for name in names}
        self._counted = [
            name for name in whole.classes if name in mapped - self._scenery - self._avatars
        ]
        self._wins = [each for each in rules.terminations if each.values["win"]]
        analysis = self._analysis
        self.is_still = not (
            game.stochastic
            or rules.timer_rules
            or any(rule.deferred for rule in analysis.rules)
            or analysis.classes.keys() - analysis.inert - self._avatars
            or any(each.has(Trait.TRAILS) for each in analysis.classes.values())
            or any(each.keyword.name == "Timeout" for each in self._wins)
        )

    @override
    def scales(self) -> dict[str, Measure]:
        cells, across = self.game.width * self.game.height, self.game.width + self.game.height
        density = self.shape()["density"]
        counts = {
            name: Measure(f"Sprites of the type {name}.", 0, 1.5 * self._count(name) + 2)
            for name in self._counted
        }
        return counts | {
            "leniency": Measure("Less 1 for each sprite that acts, for each 100 cells.", -10, 0),
            "linearity": Measure("The share of the winning run's moves that keep course.", 0.3, 1),
            "density": Measure(
                "The share of cells with more than scenery.", 0.95 * density, 1.1 * density
            ),
            "enemies": Measure("Sprites that move or act by themselves.", 0, cells // 10),
            "moves": Measure(
                "Cells crossed by the shortest solution found, without enemies.",
                across,
                2 * across,
            ),
            "idle_wins": Measure("1 if doing nothing wins.", 0, 1),
            "idle_life": Measure("Ticks until the game ends, if the player does nothing.", 0, 200),
            "ticks": Measure("Ticks of the winning run.", 0, 10 * across),
            "score": Measure("The score of the winning run.", 0, across),
        }

    def _count(self, name: str) -> int:
        return int(self.game.tables.counts[self.game.tables.numbers[name]])

    @override
    def shape(self) -> dict[str, float]:
        tables, cells = self.game.tables, self.game.width * self.game.height
        enemies = sum(map(self._count, self._lively))
        matter = ~np.isin(tables.board.types, [tables.numbers[name] for name in self._scenery])
        return {
            **{name: self._count(name) for name in self._counted},
            "leniency": -100 * enemies / cells,
            "density": len(np.unique(tables.board.cells[matter])) / cells,
            "enemies": enemies,
        }

    @override
    def deeds(self, states: Array) -> dict[str, float]:
        steps = np.diff([states["x"], states["y"]]).T
        steps = steps[steps.any(axis=1)]
        straight = (np.sign(steps[1:]) == np.sign(steps[:-1])).all(axis=1)
        return super().deeds(states) | {
            "moves": round(float(np.abs(steps).sum(axis=1).clip(max=1).sum())),
            "linearity": float(straight.mean()) if len(straight) else 1.0,
            "score": float(states["score"][-1]),
        }

    @override
    def obstacle(self) -> str | None:
        reasons = [self._never(each) for each in self._wins]
        if not reasons:
            return "the game has no termination that wins"
        return " and ".join(map(str, reasons)) if all(reasons) else None

    def _never(self, ending: Phrase) -> str | None:
        """Why a termination cannot come to hold, if the types' fates alone tell."""
        analysis, values = self._analysis, ending.values
        names = [*ending.names(Use.READ)]
        members = [member for name in names for member in analysis.members(name)]
        most = sum(map(self._count, members))
        can_rise = not analysis.created.isdisjoint(members)
        # Only rules remove inert sprites. Any other may end by itself.
        lasting = analysis.inert - analysis.mortal
        least = sum(self._count(member) for member in members if member in lasting)
        counter, what = ending.keyword.name, " or ".join(f"'{name}'" for name in names)
        at_least = counter == "SpriteCounterMore" or (
            counter == "MultiSpriteCounter" and values["min"]
        )
        if counter not in ("SpriteCounter", "SpriteCounterMore", "MultiSpriteCounter"):
            return None
        if not at_least and least > values["limit"]:
            return f"nothing in this level can remove {what}"
        if counter != "SpriteCounter" and most < values["limit"] and not can_rise:
            return f"this level can never have {values['limit']} of {what}"
        return None

    @override
    def calmed(self) -> Level | None:
        goals = {
            member
            for ending in self._wins
            for name in ending.names(Use.READ)
            for member in self._rules.family(name)
        }
        by_types = {frozenset(names): symbol for symbol, (names, _) in self._rules.mapping.items()}
        by_types[frozenset()] = " "
        text = self.game.level.text
        for symbol, (names, _) in self._rules.mapping.items():
            if symbol in text and (enemies := self._lively.intersection(names)):
                if enemies & goals:
                    return None
                rest = frozenset(names) - enemies
                text = text.replace(symbol, by_types.get(rest, " "))
        return Level(name=self.game.level.name, text=text)

    @override
    def reflexes(self) -> dict[str, float]:
        idle = self.game.start().rollouts(np.full((1, LAST_CLOCK), NIL))
        return {"idle_wins": int(idle.outcome[0] == WIN), "idle_life": int(idle.steps[0])}
