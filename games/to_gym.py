"""Any game as a Gymnasium environment. Importing this module registers the bundled ones."""

from typing import Any, override

import gymnasium
import numpy as np
from gymnasium import spaces

from .catalogue import Name, bundled_games, load
from .memory import Array
from .state import Outcome, State

_LARGEST = 1e6  # Inputs are mostly between -1 and 1, but no game promises that.


class GameEnv(gymnasium.Env[Array, np.int64]):
    """Observations are a controller's inputs, and a reward is the change in score.

    `level` and `settings` are those of `games.load`.
    """

    def __init__(self, game: Name, level: Name | None = None, **settings: Any) -> None:
        self.game = load(game, level, **settings)
        self.observation_space = spaces.Box(-_LARGEST, _LARGEST, (len(self.game.inputs),))
        self.action_space = spaces.Discrete(len(self.game.actions))
        self.state: State | None = None

    @override
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.game.start(int(self.np_random.integers(2**31)) if seed is None else seed)
        return self._report(self.state)

    @override
    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if (state := self.state) is None:
            raise gymnasium.error.ResetNeeded("Call `reset` before `step`.")
        before = state.score
        state.step(int(action))
        observation, info = self._report(state)
        truncated = state.outcome == Outcome.TIMEOUT
        terminated = state.outcome != Outcome.NONE and not truncated
        return observation, state.score - before, terminated, truncated, info

    def _report(self, state: State) -> tuple[Array, dict[str, Any]]:
        mask = np.zeros(len(self.game.actions), np.int8)
        mask[state.legal_actions()] = 1
        info = {"score": state.score, "outcome": str(state.outcome), "action_mask": mask}
        return state.observe().clip(-_LARGEST, _LARGEST), info


for _name in bundled_games():
    gymnasium.register(f"evoplay/{_name}-v0", f"{__name__}:GameEnv", kwargs={"game": _name})
gymnasium.register("evoplay/game-v0", f"{__name__}:GameEnv", kwargs={"game": "platformer"})
