"""The general HTN and GOAP planners."""

import heapq
import runpy
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay.evo.rivals import goap, htn
from evoplay.evo.rivals.facts import NoPlanError
from evoplay.evo.rivals.goap import Action, Goal
from evoplay.evo.rivals.htn import Method, Primitive
from evoplay.games import InputError

NAMES = "abcde"
VALUES = st.sampled_from([False, True, "other"])


def facts(least=0, most=3):
    return st.dictionaries(st.sampled_from(NAMES), VALUES, min_size=least, max_size=most)


def meets(state, needs):
    return all(state.get(name, False) == value for name, value in needs.items())


def cheapest(actions, state, wants):
    """Dijkstra's search forwards, through every state."""
    ties, done = count(), set()
    frontier = [(0, next(ties), state)]
    while frontier:
        cost, _, state = heapq.heappop(frontier)
        if meets(state, wants):
            return cost
        if (key := frozenset(state.items())) not in done:
            done.add(key)
            for action in actions:
                if meets(state, action.needs):
                    heapq.heappush(
                        frontier, (cost + action.cost, next(ties), state | action.effects)
                    )
    return None


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(facts(1), facts(0, 2), st.sampled_from([0, 0.1, 0.5, 1, 2, 7])),
        min_size=6,
        max_size=14,
    ),
    facts(0, 5),
    facts(1),
)
def test_goap_finds_what_exhaustive_search_finds(parts, state, wants):
    actions = [Action(str(number), *each) for number, each in enumerate(parts)]
    domain, least = goap.Domain(actions), cheapest(actions, state, wants)
    if least is None:
        with pytest.raises(NoPlanError, match="no order of the actions"):
            domain.plan(state, wants)
        return
    plan = domain.plan(state, wants)
    for action in plan.actions:
        assert meets(state, action.needs)
        state = state | action.effects
    assert meets(state, wants)
    assert plan.cost == pytest.approx(least) == sum(each.cost for each in plan.actions)


def test_goap_pursues_the_most_urgent_goal_that_it_can():
    goals = [
        Goal("rest", {"rested": True}, priority=1),
        Goal("eat", {"fed": True}, {"hungry": True}, priority=2),
        Goal("fly", {"aloft": True}, priority=3),
    ]
    domain = goap.Domain([Action("nap", {"rested": True}), Action("dine", {"fed": True})], goals)
    assert domain.pursue({"hungry": True})[0].name == "eat"
    assert domain.pursue({})[0].name == "rest"
    with pytest.raises(NoPlanError):
        domain.pursue({"rested": True})


@pytest.mark.parametrize(
    "actions",
    [
        [Action("a", {"x": True}, cost=-1)],
        [Action("a", {"x": True}, cost=float("nan"))],
        [Action("a", {"x": abs})],
        [Action("a", {"x": [1]})],
        [Action("a", {"x": True})] * 2,
    ],
)
def test_goap_refuses_impossible_actions(actions):
    with pytest.raises(InputError, match="'a'"):
        goap.Domain(actions)


def first_plan(tasks, agenda, state):
    """The definition, by plain recursion."""
    if not agenda:
        return []
    task, rest = tasks[agenda[0]], agenda[1:]
    if isinstance(task, Primitive):
        later = first_plan(tasks, rest, state | task.effects) if meets(state, task.needs) else None
        return None if later is None else [agenda[0], *later]
    for method in sorted(task, key=lambda each: -each.priority):
        if meets(state, method.needs):
            plan = first_plan(tasks, [*method.subtasks, *rest], state)
            if plan is not None:
                return plan
    return None


def methods(names):
    subtasks = st.lists(st.sampled_from(names), max_size=3)
    one = st.builds(Method, st.just("way"), subtasks, facts(0, 1), st.integers(0, 2))
    return st.lists(one, min_size=1, max_size=3)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.fixed_dictionaries(
        {"root": methods(["middle", "p", "q"]), "middle": methods(["p", "q", "r"])}
        | dict.fromkeys("pqr", st.builds(Primitive, facts(0, 1), facts(0, 2)))
    ),
    facts(),
)
def test_htn_backtracks_as_the_definition_does(tasks, state):
    try:
        plan = [step.task for step in htn.Domain(tasks).plan(state, "root")]
    except NoPlanError:
        plan = None
    assert plan == first_plan(tasks, ["root"], state)


def counting(goal):
    ways = [Method("stop", [], {"n": goal}), Method("go on", ["add", "count"])]
    return htn.Domain({"count": ways, "add": Primitive({}, {"n": lambda n: n + 1})})


def test_htn_recurses_deeply_and_says_when_it_would_never_end():
    assert len(counting(5000).plan({"n": 0})) == 5000
    with pytest.raises(NoPlanError, match="'count' may recurse without end"):
        counting(-1).plan({"n": 0})
    loop = {"ping": [Method("on", ["pong"])], "pong": [Method("back", ["ping"])]}
    with pytest.raises(NoPlanError, match="'ping' recurses without end"):
        htn.Domain(loop).plan({})
    way_out = loop | {"pong": [*loop["pong"], Method("out", ["rest"])], "rest": Primitive()}
    assert htn.Domain(way_out).plan({}) == [("rest", ("on", "out"))]


def test_htn_names_a_misspelt_task():
    with pytest.raises(InputError, match=r"'slep', which is no task.*sleep"):
        htn.Domain({"live": [Method("rest", ["slep"])], "sleep": Primitive()})


def test_the_example_makes_tea_both_ways(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/tea.py"), run_name="__main__")
    assert capsys.readouterr().out.count("fill, boil, brew") == 2
