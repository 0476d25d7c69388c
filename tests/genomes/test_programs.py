"""The interpreter against a plain recursive one, and the simplifier against the interpreter."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import viz
from evoplay.games import InputError, Inputs
from evoplay.genomes.interpreter import FAILURE, pack, result
from evoplay.genomes.program import Program, Step
from evoplay.genomes.simplify import simplified

LEVELS = st.sampled_from([-1, 0, 0.5, 1, 2])


def joined(ops, *parts):
    return st.tuples(st.sampled_from(ops), *parts).map(lambda t: sum(t[1:], [Step(t[0])]))


def leaves(ops, numbers, values):
    return st.builds(Step, st.sampled_from(ops), numbers, values).map(lambda step: [step])


conditions = leaves(["above", "below"], st.integers(0, 2), LEVELS)
behaviours = st.recursive(
    leaves(["press"], st.integers(0, 3), st.just(0)),
    lambda inner: joined(["selector"], inner, inner) | joined(["sequence"], conditions, inner),
    max_leaves=12,
).map(lambda steps: Program(inputs=5, outputs=2, steps=steps))
formulas = st.recursive(
    leaves(["input"], st.integers(0, 4), st.just(0)) | leaves(["constant"], st.just(0), LEVELS),
    lambda inner: (
        joined(["add", "subtract", "multiply", "divide", "max"], inner, inner)
        | joined(["sqrt", "log"], inner)
    ),
    max_leaves=6,
).map(lambda steps: Program(inputs=5, outputs=1, steps=steps))
sights = st.lists(st.lists(LEVELS, min_size=5, max_size=5), min_size=8, max_size=8)


def plain(branch, seen):
    (op, number, value), parts = branch.step, [plain(child, seen) for child in branch.children]
    answer = {
        "press": lambda: number,
        "above": lambda: seen[number] > value,
        "below": lambda: seen[number] < value,
        "selector": lambda a, b: b if a is None else a,
        "sequence": lambda a, b: b if a else None,
        "input": lambda: seen[number],
        "constant": lambda: value,
        "add": lambda a, b: a + b,
        "subtract": lambda a, b: a - b,
        "multiply": lambda a, b: a * b,
        "divide": lambda a, b: a / b if b else 1,
        "max": max,
        "sqrt": lambda a: math.sqrt(abs(a)),
        "log": lambda a: math.log1p(abs(a)),
    }[op](*parts)
    return np.float32(answer) if isinstance(answer, float) else answer


def outcome(program, seen):
    value = result(program, seen)
    if program.is_formula:
        return pytest.approx(value, rel=1e-4, abs=1e-5)
    return None if value == FAILURE else program.steps[int(value)].number


@pytest.mark.bounds
@settings(max_examples=150)
@given(behaviours | formulas, sights)
def test_a_program_runs_simplifies_and_comes_back_unchanged(program, sights):
    short = simplified(program)
    assert Program.parse(short.model_dump()) and len(short.steps) <= len(program.steps)
    assert pack([program]).genome(0, 5) == program
    for seen in sights:
        assert plain(program.tree(), seen) == outcome(program, seen)
        assert plain(program.tree(), seen) == outcome(short, seen)


def test_rules_that_can_never_count_are_dropped():
    near, nearer = Step("above", 0, 0.2), Step("above", 0, 0.6)
    rule = lambda *steps: [Step("selector"), Step("sequence"), *steps]  # noqa: E731
    steps = [*rule(near, Step("sequence"), near, Step("press", 3)), *rule(nearer, Step("press", 2))]
    program = Program(inputs=1, outputs=2, steps=[*steps, Step("press", 1)])
    text = viz.describe_program(simplified(program), Inputs(extras=("wall",)), ["run", "jump"])
    assert text.splitlines()[2:] == ["if [wall > 0.2] then run+jump", "run"]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([["__import__('os')", 0, 0]], "no operation"),
        ([["selector", 0, 0], ["press", 0, 0]], "not complete"),
        ([["press", 0, 0], ["press", 0, 0]], "step 2 does not fit"),
        ([["sequence", 0, 0], ["press", 0, 0], ["press", 0, 0]], "step 2 does not fit"),
        ([["sequence", 0, 0], ["above", 5, 0], ["press", 0, 0]], "does not exist"),
        ([["press", 4, 0]], "does not exist"),
        ([["input", 0, 0]], "one output"),
    ],
)
def test_a_damaged_program_is_refused(steps, message):
    with pytest.raises(InputError, match=message):
        Program.parse({"inputs": 5, "outputs": 2, "steps": steps})


def test_names_stay_text_in_a_diagram(tmp_path):
    steps = [Step("sequence"), Step("above", 0, 0), Step("press", 1)]
    terms = Program(inputs=1, outputs=1, steps=steps), Inputs(extras=("<script>",)), ['"go"']
    for kind in "svg", "html", "dot", "png":
        viz.save_diagram(*terms, tmp_path / f"tree.{kind}")
    assert "&lt;script&gt; &gt; 0" in (tmp_path / "tree.svg").read_text()
    assert "<script> >" not in (tmp_path / "tree.html").read_text()
    assert r'label="\"go\""' in (tmp_path / "tree.dot").read_text()
