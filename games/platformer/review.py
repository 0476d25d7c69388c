"""The measures of a platformer level, and what certainly stops a player."""

from typing import override

import numpy as np

from .. import contract
from ..compiling import entry
from ..contract import WIN, Engine
from ..memory import Address, Array, address, at
from ..review import Measure, Review
from .frame import FRAME_MILLISECONDS
from .game import Platformer
from .layout import JUMP, NO_HOME, RIGHT, RUN, World
from .reach import FASTEST, reach
from .tiles import DOWNWARD, GIVES_POWER, PLAIN, TRAITS, Tile

_STALL = 150  # Frames without progress, after which a reflex has failed.
# Each reflex holds the jump button for some frames, and lets go for some. -1 is until it lands.
_HOPS = np.array(
    [(0, 1), (1, 0), (-1, -1)]
    + [(held, free) for held in (*range(1, 11), 12, 15, 16, 20) for free in {1, 2, held}]
)


class PlatformReview(Review):
    game: Platformer
    layout = World

    @override
    def scales(self) -> dict[str, Measure]:
        width, own = self.game.terrain.tiles.shape[1], self.shape()
        return {
            "leniency": Measure(
                "Power-ups less gaps, enemies and cannons, for each 100 columns.",
                own["leniency"] - 3,
                own["leniency"] + 3,
            ),
            "linearity": Measure(
                "1 for a flat or evenly sloping level, and 1/2 if its places to stand lie a cell "
                "from the nearest straight line on average.",
                own["linearity"] - 0.04,
                own["linearity"] + 0.06,
            ),
            "density": Measure("Places to stand, for each column.", 0.6, 1.4),
            "enemies": Measure("Enemies, with plants.", 0, width // 5),
            "gaps": Measure("Runs of columns with nothing to stand on.", 0, width // 10),
            "reflex_wins": Measure("1 if running right wins, with or without steady jumps.", 0, 1),
            "ticks": Measure("Frames of the winning run.", 1.6 * width, 2.4 * width),
            "jumps": Measure("Jumps of the winning run.", 0, width // 5),
            "kills": Measure("Enemies that died in the winning run.", 0, width // 20),
            "coins": Measure("Coins that the winning run took.", 0, width // 5),
        }

    @override
    def shape(self) -> dict[str, float]:
        terrain = self.game.terrain
        traits = TRAITS[terrain.tiles]
        stands = (traits[1:] & DOWNWARD != 0) & (traits[:-1] & PLAIN == 0)
        rows, columns = np.nonzero(stands)
        width, off_line = stands.shape[1], 0.0
        if len(set(columns.tolist())) > 1:
            line = np.polynomial.Polynomial.fit(columns, rows, 1)
            off_line = np.abs(rows - line(columns)).mean()
        gaps = int((np.diff(stands.any(axis=0).astype(int), prepend=1) < 0).sum())
        enemies = int((terrain.enemies != NO_HOME).sum())
        cannons, power = (terrain.tiles == Tile.MUZZLE).sum(), (traits & GIVES_POWER != 0).sum()
        return {
            "leniency": float(100 * (power - gaps - enemies - cannons) / width),
            "linearity": float(1 / (1 + off_line)),
            "density": len(rows) / width,
            "enemies": enemies,
            "gaps": gaps,
        }

    @override
    def deeds(self, states: Array) -> dict[str, float]:
        took_off = states["jump_ready"][:-1] & (states["boost"][1:] == 7)
        last = states[-1]
        counts = {"jumps": took_off.sum(), "kills": last["kills"], "coins": last["coins"]}
        return super().deeds(states) | {name: int(count) for name, count in counts.items()}

    @override
    def obstacle(self) -> str | None:
        terrain, settings = self.game.terrain, self.game.spec.settings
        distance, timer = 16 * (terrain.flag[0] - terrain.start[0] - 1), settings["timer"]
        if 0 < timer < distance / FASTEST * FRAME_MILLISECONDS / 1000:
            return f"even at top speed, the flag is more than the timer's {timer} s away"
        furthest = np.flatnonzero(reach(terrain, settings["mode"] != "small").any(axis=0)).max(
            initial=0
        )
        if furthest < terrain.flag[0] - 1:
            return f"no jump, even off an enemy, gets past column {furthest}"
        return None

    @override
    def reflexes(self) -> dict[str, float]:
        while (found := _any_reflex_wins(self.game.engine, self.game.allocate(), _HOPS))[1]:
            self.game.recover(found[1])
        return {"reflex_wins": int(found[0])}


@entry
def _any_reflex_wins(engine_address: Address, scratch: Array, hops: Array) -> tuple[bool, int]:
    engine, state = at(Engine, engine_address), address(scratch)
    world = at(World, state)
    head = world.head
    for reflex in range(4 * len(hops)):
        held, free = hops[reflex >> 2]
        buttons, phase = RIGHT | RUN * (reflex & 1), held * (reflex >> 1 & 1)
        contract.start(engine, state, 0)
        record, record_tick = head.progress, 0
        while contract.playing(state) and head.tick < record_tick + _STALL:
            if held < 0:
                jumping = world.jump_ready or not world.player.grounded
            else:
                jumping = (head.tick + phase) % (held + free) < held
            contract.step(engine, state, buttons | JUMP * jumping)
            if head.progress > record:
                record, record_tick = head.progress, head.tick
        if head.fault or head.outcome == WIN:
            return True, head.fault
    return False, 0
