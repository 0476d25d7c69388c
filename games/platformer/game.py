"""The platformer behind the game contract."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, override

import numpy as np
from pydantic import Field

from ..game import Game, GameSpec, Inputs, Kernels, Level, Sprite
from ..glance import Category, Outlook
from ..memory import Array, Pinned
from ..settings import Settings
from ..state import State
from . import frame, glance, senses, survey
from .generator import generate
from .layout import BUTTONS, KINDS, MODES, NO_HOME, Body, Home, Rules, World
from .level import parse, stretch
from .tiles import CHANGES, GIVES, TRAITS, Tile

KERNELS = Kernels(
    frame.start, frame.step, frame.legal, senses.observe, senses.decide, glance.moves, glance.glance
)
_SURVEY = Inputs(
    survey.LAYERS, survey.ROWS, survey.COLUMNS, (survey.ABOVE, survey.BEHIND), survey.EXTRAS
)


@dataclass(frozen=True)
class Scene:
    """All that a picture of a state needs, apart from its tiles. It reads the live state."""

    world: World
    bodies: list[Body]  # In the roster's order, with the player last unless it has fallen out.


class Platformer(Game):
    """Run and jump to the flag. The score is the share of the way that has been covered."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        mode: Literal["small", "large", "fire"] = "small"
        """How the player starts."""
        timer: int = Field(default=200, le=1_000_000)
        """The time limit in seconds, at 30 ms a frame. 0 means none."""
        view: Literal["tiles", "survey"] = "tiles"
        """What a controller sees: one grid of tiles, or finer senses of ground, pits and danger."""
        view_radius: int = Field(default=6, ge=0, le=20)
        """How many cells the `tiles` view has on each side of the player."""
        feels_motion: bool = True
        """Whether the `tiles` view also senses the speed and the ground."""
        releases_jump: bool = True
        """Let go of a controller's jump button while it does nothing, so that holding it hops."""

    episode_defaults: ClassVar[Mapping[str, Any]] = {"repeat": 4, "patience": 48}
    controller_keys = ("view", "view_radius", "feels_motion", "releases_jump")

    actions = tuple(
        "+".join(name for bit, name in enumerate(BUTTONS) if mask >> bit & 1) or "none"
        for mask in range(frame.ACTIONS)
    )
    outputs = BUTTONS
    stochastic = False
    ticks_per_second = 1000 / frame.FRAME_MILLISECONDS

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        options = self.Options.parse(spec.settings, "game.")
        self.terrain = terrain = parse(level)
        radius = options.view_radius
        side = 2 * radius + 1
        extras = senses.EXTRAS if options.feels_motion else ()
        self.inputs = Inputs(("tiles",), side, side, (radius, radius), extras)
        if options.view == "survey":
            self.inputs = _SURVEY
        goal = 16 * terrain.flag[0]
        self.outlook = Outlook((Category.NPC,), 0, goal, glance.TOP_SPEED, stride=3, steady=True)

        height, width = terrain.tiles.shape
        traits = TRAITS[terrain.tiles.T]
        changes = traits & CHANGES != 0
        self._changeable = np.nonzero(changes)
        self._roster_offset = World.size + -(-int(changes.sum()) // 64) * 8
        homes, first_home = self._homes()
        ledges = survey.find_ledges(traits.T)
        offsets = range(-radius, radius + 1)
        rules = Pinned(
            Rules,
            traits=traits,
            switches=np.cumsum(changes) - 1,
            homes=homes,
            first_home=first_home,
            ledges=ledges,
            first_ledge=np.searchsorted(ledges["left"], np.arange(width), "right"),
            offsets=[(right, down) for down in offsets for right in offsets],
            width=width,
            height=height,
            roster_offset=self._roster_offset,
            clock=1000 * max(options.timer, 0),
            start_x=16 * terrain.start[0] + 8,
            start_y=16 * terrain.start[1] + 15,
            goal_x=goal,
            view_radius=radius,
            mode=MODES.index(options.mode),
            releases_jump=options.releases_jump,
        )
        kernels = KERNELS._replace(observe=survey.observe) if options.view == "survey" else KERNELS
        self.connect(kernels.addresses(), rules, self._roster_offset + 24 * Body.size)

    def _homes(self) -> tuple[Array, Array]:
        """The homes in the order in which they spawn, and where each column's start."""
        terrain = self.terrain
        fires = terrain.tiles == Tile.MUZZLE
        columns, rows = np.nonzero((fires | (terrain.enemies != NO_HOME)).T)
        homes = np.zeros(len(rows), Home.dtype)
        homes["row"] = rows
        homes["kind"] = terrain.enemies[rows, columns]
        homes["winged"] = terrain.winged[rows, columns]
        homes["fires"] = fires[rows, columns]
        return homes, np.searchsorted(columns, np.arange(fires.shape[1] + 1))

    @classmethod
    @override
    def named_levels(cls, spec: GameSpec) -> dict[str, Path]:
        files = sorted(Path(__file__).with_name("levels").glob("*.txt"))
        return {file.stem.partition("-")[2]: file for file in files}  # 1-meadow.txt is "meadow".

    @classmethod
    @override
    def generate(cls, spec: GameSpec, seed: int, difficulty: float) -> str:
        return generate(seed, difficulty)

    @classmethod
    @override
    def vary(cls, spec: GameSpec, level: Level, seed: int, share: float) -> str:
        return stretch(level, seed, share)

    @override
    def sprites(self, state: State) -> list[Sprite]:
        return [
            Sprite(
                ("winged_" if each.winged else "") + KINDS[each.kind], float(each.x), float(each.y)
            )
            for each in self.scene(state).bodies
        ]

    def scene(self, state: State) -> Scene:
        """The details of a state: the player's mode, the coins, each sprite's facing and so on."""
        world = World.view(state.buffer)
        starts = range(self._roster_offset, world.head.used, Body.size)
        bodies = [Body.view(state.buffer, start) for start in starts]
        if not world.player.removed:
            bodies.append(Body.view(state.buffer, World.dtype.fields["player"][1]))  # pyright: ignore[reportOptionalSubscript]
        return Scene(world, bodies)

    def changed_tiles(self, state: State) -> dict[tuple[int, int], Tile]:
        """The cells, as (column, row), that no longer hold the tile of `terrain.tiles`."""
        bits = np.unpackbits(state.buffer[World.size : self._roster_offset], bitorder="little")
        columns, rows = (axis[np.flatnonzero(bits)].tolist() for axis in self._changeable)
        return {
            (column, row): Tile.USED
            if TRAITS[self.terrain.tiles[row, column]] & GIVES
            else Tile.EMPTY
            for column, row in zip(columns, rows, strict=True)
        }
