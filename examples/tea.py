"""The two general planners on a domain of your own. Run it with `python examples/tea.py`."""

from evoplay.evo.rivals import goap, htn
from evoplay.evo.rivals.goap import Action
from evoplay.evo.rivals.htn import Method, Primitive

kitchen = {"leaves": True, "coins": 1}

recipes = htn.Domain(
    {
        "get tea": [
            Method("go out", ["buy"], priority=2),
            Method("make it", ["heat water", "brew"], needs={"leaves": True}, priority=1),
        ],
        "heat water": [Method("at once", ["boil"]), Method("from empty", ["fill", "boil"])],
        "buy": Primitive({"coins": lambda coins: coins >= 3}, {"coins": lambda coins: coins - 3}),
        "fill": Primitive(effects={"water": True}),
        "boil": Primitive({"water": True}, {"hot": True}),
        "brew": Primitive({"hot": True}, {"tea": True}),
    }
)
print("HTN:", ", ".join(step.task for step in recipes.plan(kitchen)))

chores = goap.Domain(
    [
        Action("buy", effects={"tea": True}, cost=10),
        Action("fill", effects={"water": True}),
        Action("boil", effects={"hot": True}, needs={"water": True}, cost=3),
        Action("brew", effects={"tea": True}, needs={"hot": True, "leaves": True}, cost=2),
    ]
)
plan = chores.plan(kitchen, {"tea": True})
print("GOAP:", ", ".join(action.name for action in plan.actions), f"for {plan.cost}")
