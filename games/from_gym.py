"""A Gymnasium environment as a game: `gym:ID`."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal, override

import gymnasium
import numpy as np
from gymnasium import spaces
from pydantic import field_validator

from .contract import LOSS, TIMEOUT, WIN, Header
from .errors import InputError
from .game import GameSpec, Inputs, Level
from .interpreted import InterpretedGame
from .memory import Array
from .settings import Settings
from .state import State

MAX_INPUTS, MAX_OUTPUTS = 200_000, 100_000
MAX_DEPTH = 32  # Of `game.arguments`.
DEFAULT_STEPS = 1000  # The time limit of an environment that registers none.


@dataclass
class _Episode:
    env: gymnasium.Env[Any, Any]
    observation: Any
    chosen: Any = None  # The action, where a number cannot name it.


def _is_plain(value: Any, depth: int = 0) -> bool:
    if depth > MAX_DEPTH:
        raise ValueError(f"they are nested too deeply. The limit is {MAX_DEPTH} levels")
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return all(_is_plain(part, depth + 1) for part in parts)
    if isinstance(value, str):
        return re.fullmatch(r"[\w -]*", value) is not None
    return value is None or isinstance(value, int | float)


class GymGame(InterpretedGame):
    """A Gymnasium environment. The score is the sum of its rewards."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        goal: float | Literal["registered", "none"] = "registered"
        """An episode that ends with this score is a win. By default, the `reward_threshold`."""
        arguments: dict[str, Any] = {}
        """For `gymnasium.make`: numbers, booleans, plain words, and lists or tables of those."""

        @field_validator("arguments")
        @classmethod
        def _check_arguments(cls, arguments: dict[str, Any]) -> dict[str, Any]:
            if {"id", "render_mode"} & arguments.keys():
                raise ValueError("Evoplay sets `id` and `render_mode` itself")
            if not _is_plain(arguments):
                raise ValueError(
                    "text here may hold only letters, digits, spaces, _ and -, so that a saved run "
                    "can name no file or code. To pass more, register an environment of your own"
                )
            return arguments

    copyable = False

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        # `GameSpec.runs_code` knows a module by its colon, which holds only for this form.
        if not re.fullmatch(r"gym:(\w[\w.]*:)?[^:]+", spec.name):
            raise InputError(f"{spec.name}: name an environment as gym:ID or gym:module:ID.")
        if level.text:
            raise InputError(f"{spec.name}: a Gymnasium environment takes no --level.")
        self._options = options = self.Options.parse(spec.settings, "game.")
        self._render_mode: str | None = None
        env = self._make()
        self._idle = [env]  # Making an environment is slow, so they are used again.
        self._observations, self._controls = env.observation_space, env.action_space
        self._can_render = "rgb_array" in env.metadata.get("render_modes", ())
        self.ticks_per_second = env.metadata.get("render_fps") or 30
        registered = env.spec and env.spec.reward_threshold
        goal = {"registered": registered, "none": None}.get(options.goal, options.goal)  # pyright: ignore
        self._goal = math.inf if goal is None else float(goal)
        self.inputs = self._describe_inputs()
        self.actions, self.outputs = self._describe_controls()

    def _make(self) -> gymnasium.Env[Any, Any]:
        name, arguments = self.spec.name, self._options.arguments
        drawn: dict[str, Any] = {"render_mode": self._render_mode} if self._render_mode else {}
        try:
            env = gymnasium.make(name.removeprefix("gym:"), **arguments | drawn)
        except (gymnasium.error.Error, ImportError) as error:
            raise InputError(f"{name}: {error}") from None
        except (TypeError, ValueError, LookupError, AssertionError) as error:
            if not arguments:
                raise
            raise InputError(f"{name}: game.arguments = {arguments} failed: {error!r}") from error
        if "max_episode_steps" in arguments or (env.spec and env.spec.max_episode_steps):
            return env
        return gymnasium.wrappers.TimeLimit(env, DEFAULT_STEPS)

    def _describe_inputs(self) -> Inputs:
        space = self._observations
        if not space.is_np_flattenable or (count := spaces.flatdim(space)) > MAX_INPUTS:
            raise InputError(
                f"{self.spec.name}: its observations, {space}, do not flatten to an array of at "
                f"most {MAX_INPUTS:,} numbers."
            )
        if isinstance(space, spaces.Box) and len(space.shape) == 2:
            return Inputs(("observation",), *space.shape)
        return Inputs(extras=tuple(f"input {number}" for number in range(count)))

    def _describe_controls(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        space = self._controls
        kinds = spaces.Discrete, spaces.Box, spaces.MultiBinary, spaces.MultiDiscrete
        if not isinstance(space, kinds):
            raise InputError(f"{self.spec.name}: its actions, {space}, are not supported.")
        if (count := spaces.flatdim(space)) > MAX_OUTPUTS:
            raise InputError(
                f"{self.spec.name}: its actions need {count:,} outputs. "
                f"The limit is {MAX_OUTPUTS:,}."
            )
        if isinstance(space, spaces.Discrete):
            names = tuple(f"action {space.start + number}" for number in range(count))
            return names, names
        return ("as decided",), tuple(f"output {number}" for number in range(count))

    @override
    def begin(self, head: Header, seed: int) -> _Episode:
        env = self._idle.pop() if self._idle else self._make()
        episode = _Episode(env, env.reset(seed=seed % 2**64)[0])
        self.choose(episode, [0.0] * len(self.outputs))
        return episode

    @override
    def release(self, world: _Episode) -> None:
        if world.env.render_mode == self._render_mode:
            self._idle.append(world.env)

    @override
    def look(self, world: _Episode) -> Array:
        return np.asarray(spaces.flatten(self._observations, world.observation))

    @override
    def choose(self, world: _Episode, outputs: list[float]) -> int:
        space = self._controls
        if isinstance(space, spaces.Discrete):
            return super().choose(world, outputs)
        values = np.array(outputs)
        if isinstance(space, spaces.Box):  # From -1 to 1 spans a bounded range.
            values = values.reshape(space.shape)
            if space.is_bounded():
                values = space.low + (values + 1) / 2 * (space.high - space.low)
            if np.issubdtype(space.dtype, np.integer):
                values = values.round()
            world.chosen = values.clip(space.low, space.high).astype(space.dtype)
        elif isinstance(space, spaces.MultiDiscrete):
            groups = np.split(values, np.cumsum(space.nvec)[:-1])
            world.chosen = space.start + np.reshape([each.argmax() for each in groups], space.shape)
        else:
            world.chosen = (values > 0).astype(np.int8).reshape(space.shape)
        return 0

    @override
    def advance(self, world: _Episode, head: Header, action: int) -> None:
        space = self._controls
        chosen = int(space.start) + action if isinstance(space, spaces.Discrete) else world.chosen
        world.observation, reward, terminated, truncated, _ = world.env.step(chosen)
        self.set_score(head, None if reward is None else head.score + float(reward))
        if terminated or truncated:
            head.outcome = WIN if head.score >= self._goal else LOSS if terminated else TIMEOUT

    def draw_from_now_on(self) -> bool:
        """Have later episodes keep what `picture` needs. Returns whether the environment can."""
        if self._can_render and self._render_mode is None:
            self._render_mode, self._idle = "rgb_array", []
        return self._can_render

    def picture(self, state: State) -> Array:
        """The environment's own drawing of a state, as bytes [row, column, colour]."""
        return self.worlds[state.address].env.render()
