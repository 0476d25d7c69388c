"""Programs and settings as labelled trees, and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from ..games import Inputs
from ..genomes.program import TERMS, Branch, Program, Step
from .style import printable

_SIGNS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷"}


@dataclass(frozen=True)
class Outline:
    label: str
    children: Sequence[Outline] = ()
    colour: str = "muted"
    place: int | None = None
    """For an action, its place among the program's steps."""


def outline(program: Program, inputs: Inputs, outputs: Sequence[str]) -> Outline:
    """Runs of selectors, and of sequences, each become one node."""
    places = count()

    def walk(branch: Branch) -> Outline:
        step, place = branch.step, next(places)
        children = [*map(walk, branch.children)]
        if step.op in ("selector", "sequence"):
            label = "first of" if step.op == "selector" else "all of"
            merged = [(*c.children,) if c.children and c.label == label else (c,) for c in children]
            return Outline(label, [each for part in merged for each in part])
        if children:
            return Outline(_SIGNS.get(step.op, step.op), children)
        if step.op == "press":
            pressed = [name for bit, name in enumerate(outputs) if step.number >> bit & 1]
            return Outline(printable("+".join(pressed)) or "nothing", (), "negative", place)
        return Outline(_leaf(step, inputs), (), "positive")

    return walk(program.tree())


def _leaf(step: Step, inputs: Inputs) -> str:
    if step.op == "constant":
        return f"{step.value:.4g}"
    if step.op == "input":
        return TERMS[step.number]
    sign = ">" if step.op == "above" else "<"
    return f"{printable(inputs.name(step.number))} {sign} {step.value:.4g}"


def rules(tree: Outline, depth: int = 0) -> Iterator[tuple[str, int | None]]:
    """A behaviour tree's lines, each with the place of its action."""
    indent = "    " * depth
    if not tree.children:
        yield indent + tree.label, tree.place
    elif tree.label == "first of":
        for child in tree.children:
            yield from rules(child, depth)
    else:
        *conditions, then = tree.children
        head = f"{indent}if {' and '.join(f'[{each.label}]' for each in conditions)}"
        yield (head, None) if then.children else (f"{head} then {then.label}", then.place)
        yield from rules(then, depth + 1) if then.children else ()


def _formula(tree: Outline, nested: bool = False) -> str:
    if tree.label in _SIGNS.values():
        text = f" {tree.label} ".join(_formula(child, True) for child in tree.children)
        return f"({text})" if nested else text
    return tree.label + (f"({', '.join(map(_formula, tree.children))})" if tree.children else "")


def describe_program(program: Program, inputs: Inputs, outputs: Sequence[str]) -> str:
    tree = outline(program, inputs, outputs)
    if program.is_formula:
        return f"It selects the child with the highest value of:\n\n{_formula(tree)}"
    lines = "\n".join(line for line, _ in rules(tree))
    return (
        f"A tree of {len(program.steps)} nodes. It takes the first action that applies:\n\n{lines}"
    )
