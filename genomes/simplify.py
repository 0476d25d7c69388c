"""The same program in fewer steps."""

from .interpreter import result
from .program import TERMS, Branch, Program, Step

type Facts = dict[Step, bool]
"""The conditions that are known to hold or to fail."""


def simplified(program: Program) -> Program:
    """It gives the same result for all finite inputs."""
    tree = _fold(program.tree()) if program.is_formula else _prune(program.tree(), {})
    return program.model_copy(update={"steps": [*tree.steps()]}) if tree else program


def _prune(branch: Branch, facts: Facts) -> Branch | None:
    """A behaviour without what cannot matter here. None is one that always fails."""
    if branch.step.op == "press":
        return branch
    first, second = branch.children
    if branch.step.op == "sequence":
        if (known := _settled(first.step, facts)) is not None:
            return _prune(second, facts) if known else None
        rest = _prune(second, facts | {first.step: True})
        return rest and Branch(branch.step, (first, rest))
    kept = _prune(first, facts)
    if kept and _never_fails(kept):
        return kept
    rest = _prune(second, facts | _if_it_fails(kept) if kept else facts)
    if not (kept and rest):
        return kept or rest
    if rest.step.op == "press" and {s for s in kept.steps() if s.op == "press"} == {rest.step}:
        return rest
    return Branch(branch.step, (kept, rest))


def _never_fails(branch: Branch) -> bool:
    op = branch.step.op
    return op == "press" or (op == "selector" and any(map(_never_fails, branch.children)))


def _if_it_fails(branch: Branch) -> Facts:
    first, second = branch.children
    if branch.step.op == "selector":
        return _if_it_fails(first) | _if_it_fails(second)
    return {first.step: False} if _never_fails(second) else {}


def _settled(condition: Step, facts: Facts) -> bool | None:
    sign = 1 if condition.op == "above" else -1
    for fact, holds in facts.items():
        if fact.number != condition.number:
            continue
        stricter_by = sign * (condition.value - fact.value)
        if fact.op == condition.op and (stricter_by <= 0 if holds else stricter_by >= 0):
            return holds
        if fact.op != condition.op and (stricter_by >= 0 if holds else stricter_by < 0):
            return not holds
    return None


def _fold(branch: Branch) -> Branch:
    op, children = branch.step.op, tuple(map(_fold, branch.children))
    branch = Branch(branch.step, children)
    if children and all(child.step.op == "constant" for child in children):
        formula = Program(inputs=len(TERMS), outputs=1, steps=[*branch.steps()])
        value = result(formula, [0] * len(TERMS))
        return _constant(value) if abs(value) <= 1e38 else branch
    if len(children) < 2:
        return branch
    first, second = children
    neutral = _constant(0 if op in ("add", "subtract") else 1)
    if (second == first) if op == "max" else (second == neutral):
        return first
    if first == neutral and op in ("add", "multiply"):
        return second
    return neutral if first == second and op in ("subtract", "divide") else branch


def _constant(value: float) -> Branch:
    return Branch(Step("constant", 0, value))
