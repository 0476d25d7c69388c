"""A game as a plain Python class: catch ten falling balls.

evoplay run neat --game examples/catch.py:Catch
"""

from random import Random

WIDTH, HEIGHT = 7, 8


class Catch:
    """One instance is one episode. Evoplay copies it with `copy.deepcopy`."""

    actions = ("stay", "left", "right")
    inputs = ("ball ahead", "ball height")  # Optional names for what `observe` returns.

    def __init__(self, level: str, random: Random) -> None:
        self.random = random  # Draw only from this, and episodes can be repeated.
        self.score = 0
        self.outcome = None
        self.basket = WIDTH // 2
        self.drop()

    def drop(self) -> None:
        self.ball_x, self.ball_y = self.random.randrange(WIDTH), 0

    def step(self, action: int) -> None:
        self.basket = min(max(self.basket + (0, -1, 1)[action], 0), WIDTH - 1)
        self.ball_y += 1
        if self.ball_y < HEIGHT - 1:
            return
        if self.ball_x != self.basket:
            self.outcome = "loss"
            return
        self.score += 1
        self.drop()
        if self.score == 10:
            self.outcome = "win"

    def observe(self) -> list[float]:
        return [self.ball_x - self.basket, 1 - self.ball_y / HEIGHT]

    def sprites(self) -> list[tuple[str, float, float]]:
        """Optional: what `watch` and `play` draw."""
        return [("ball", self.ball_x, self.ball_y), ("basket", self.basket, HEIGHT - 1)]
