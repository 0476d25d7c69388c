"""A typed tree as plain data: a behaviour tree, or a formula for tree search."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ..games.settings import Settings
from .network import MAX_INPUTS, Weight

MAX_STEPS, MAX_OUTPUTS = 250, 31

TERMS = ("mean", "best", "worst", "visits", "parent visits")
"""A formula's inputs. The first three are a child's results, from 0 to 1 within its parent's."""

type Kind = Literal["behaviour", "condition", "number"]

# What each operation gives, and what it takes.
SIGNATURES: dict[str, tuple[Kind, tuple[Kind, ...]]] = {
    "selector": ("behaviour", ("behaviour", "behaviour")),
    "sequence": ("behaviour", ("condition", "behaviour")),
    "add": ("number", ("number", "number")),
    "subtract": ("number", ("number", "number")),
    "multiply": ("number", ("number", "number")),
    "divide": ("number", ("number", "number")),
    "max": ("number", ("number", "number")),
    "sqrt": ("number", ("number",)),
    "log": ("number", ("number",)),
    "press": ("behaviour", ()),
    "constant": ("number", ()),
    "above": ("condition", ()),
    "below": ("condition", ()),
    "input": ("number", ()),
}
READERS = ("above", "below", "input")


class Step(NamedTuple):
    op: str
    number: int = 0
    """The input that it reads, or for `press` a mask of outputs."""
    value: Weight = 0.0
    """A constant, or what the input is compared with."""


class Branch(NamedTuple):
    """A step with the steps that it takes."""

    step: Step
    children: tuple[Branch, ...] = ()

    def steps(self) -> Iterator[Step]:
        yield self.step
        for child in self.children:
            yield from child.steps()


class Program(Settings):
    inputs: int = Field(ge=0, le=MAX_INPUTS)
    outputs: int = Field(ge=1, le=MAX_OUTPUTS)
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)
    """In prefix order: each comes before those that it takes."""

    @property
    def is_formula(self) -> bool:
        return SIGNATURES[self.steps[0].op][0] == "number"

    @model_validator(mode="after")
    def _check_tree(self) -> Self:
        if unknown := [step.op for step in self.steps if step.op not in SIGNATURES]:
            raise ValueError(f"there is no operation {unknown[0]!r:.40}")
        needed = ["number" if self.is_formula else "behaviour"]
        for place, (op, number, _) in enumerate(self.steps, 1):
            gives, takes = SIGNATURES[op]
            if not needed or needed.pop() != gives:
                raise ValueError(f"step {place} does not fit where it stands")
            if not 0 <= number < (self.inputs if op in READERS else 1 << self.outputs):
                raise ValueError(f"step {place} names an input or output that does not exist")
            needed += reversed(takes)
        if needed:
            raise ValueError("the tree is not complete")
        if self.is_formula and (self.inputs, self.outputs) != (len(TERMS), 1):
            raise ValueError(f"a formula has {len(TERMS)} inputs and one output")
        return self

    def tree(self) -> Branch:
        stack: list[Branch] = []
        for step in reversed(self.steps):
            stack.append(Branch(step, tuple([stack.pop() for _ in SIGNATURES[step.op][1]])))
        return stack[0]
