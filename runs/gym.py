"""One-player games as Gymnasium environments. Importing this module registers the bundled ones."""

import copy
import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, override

import gymnasium
import numpy as np
from gymnasium import spaces

from .. import games
from ..games import Moment, Outcome, State
from ..games.catalogue import Name
from ..games.memory import Array

if TYPE_CHECKING:
    from ..viz.renderer import Renderer

_LARGEST = 1e6  # Inputs are mostly between -1 and 1, but no game promises that.


class GameEnv(gymnasium.Env[Array, np.int64]):
    """Observations are a controller's inputs, and a reward is the change in score.

    `level` and `settings` are those of `games.load`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": games.Game.ticks_per_second}

    def __init__(
        self,
        game: Name,
        level: Name | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.game = games.load(game, level, **settings)
        if self.game.sides:
            raise games.InputError(f"{game} has two players, and an environment has only one.")
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self.game.ticks_per_second}
        self.observation_space = spaces.Box(-_LARGEST, _LARGEST, (len(self.game.inputs),))
        self.action_space = spaces.Discrete(len(self.game.actions))
        self._state: State | None = None

    @property
    def state(self) -> State:
        """The episode so far. Its `copy` and `rollouts` are an exact forward model."""
        if self._state is None:
            raise gymnasium.error.ResetNeeded("Call `reset` first.")
        return self._state

    @override
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self.game.start(int(self.np_random.integers(2**31)) if seed is None else seed)
        return self._report()

    @override
    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        state = self.state
        before = state.score
        state.step(int(action))
        observation, info = self._report()
        terminated = state.outcome not in (Outcome.NONE, Outcome.TIMEOUT)
        last_tick = self.game.episode_defaults.get("max_ticks", math.inf)
        truncated = not terminated and (state.outcome == Outcome.TIMEOUT or state.tick >= last_tick)
        return observation, state.score - before, terminated, truncated, info

    def _report(self) -> tuple[Array, dict[str, Any]]:
        state, mask = self.state, np.zeros(len(self.game.actions), np.int8)
        mask[state.legal_actions()] = 1
        info = {"score": state.score, "outcome": str(state.outcome), "action_mask": mask}
        return state.observe().clip(-_LARGEST, _LARGEST), info

    @override
    def render(self) -> Array | None:
        if self.render_mode is None:
            return None
        frame = self._renderer.draw(Moment(self.state))
        from pygame import surfarray  # After `viz`, which silences its greeting.

        return np.ascontiguousarray(surfarray.array3d(frame).swapaxes(0, 1))

    @cached_property
    def _renderer(self) -> Renderer:
        from ..viz import Show  # Training imports no graphics.
        from ..viz.renderer import Renderer

        return Renderer(Show(self.game, lambda: games.replay(self.game, [])))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        own = {name: value for name, value in vars(self).items() if name != "_renderer"}
        memo[id(self.game)] = self.game  # It never changes, and it holds addresses.
        vars(twin).update(copy.deepcopy(own, memo))
        return twin


for _name in games.bundled_games():
    if not games.game_class(games.identify_game(_name)).sides:
        gymnasium.register(f"evoplay/{_name}-v0", f"{__name__}:GameEnv", kwargs={"game": _name})
gymnasium.register("evoplay/game-v0", f"{__name__}:GameEnv", kwargs={"game": "platformer"})
