"""The GOAP agent, and its domain for Skirmish."""

from typing import Any, override

from ...games import Game
from ...games.settings import Settings
from .facts import Facts, in_words
from .goap import Action, Domain, Goal
from .plan_player import Cost, PlanPlayer, Priority
from .rival import Sketch


class GoapPlayer(PlanPlayer):
    """Plans the cheapest way to its most urgent goal. Its settings are costs and priorities."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        survive: Priority = 5
        """The priority of saving a unit that is close to falling."""
        guard: Priority = 4
        """The priority of being rid of intruders."""
        fight: Priority = 3
        """The priority of hurting the enemy's army."""
        press: Priority = 2
        """The priority of hurting a crystal."""
        grow: Priority = 1
        """The priority of a stronger army."""
        fighters: Cost = 2
        """The cost of fielding fighters."""
        shooters: Cost = 3
        """The cost of fielding shooters."""
        equip: Cost = 1
        """The cost of putting on gear."""
        heal: Cost = 1
        """The cost of healing."""
        retreat: Cost = 3
        """The cost of pulling back."""
        blast: Cost = 3
        """The cost of a blast."""
        stomp: Cost = 1
        """The cost of finishing off a fallen enemy."""
        slay: Cost = 2
        """The cost of felling an enemy in this turn."""
        attack: Cost = 3
        """The cost of attacking whatever is near, with gear on."""
        defend: Cost = 3
        """The cost of attacking an intruder."""
        batter: Cost = 1
        """The cost of hitting a crystal that is in range."""
        rush: Cost = 3
        """The cost of going for a crystal, with gear on."""
        beacon: Cost = 3
        """The cost of taking a beacon."""
        advance: Cost = 4
        """The cost of moving up."""

    @classmethod
    def domain(cls, options: Any) -> Domain:
        """Hook: the goals, and the actions. Each action is named after one of `moves`."""

        def action(name: str, cost: float, *effects: str, armed: bool = False) -> Action:
            needs = {f"can {name}": True} | ({"can equip": False} if armed else {})
            return Action(name, dict.fromkeys(effects, True), needs, cost)

        actions = [
            action("field fighters", options.fighters, "stronger", "can rush"),
            action("field shooters", options.shooters, "stronger", "can rush"),
            Action(
                "equip", {"stronger": True, "can equip": False}, {"can equip": True}, options.equip
            ),
            action("heal", options.heal, "unit saved"),
            action("retreat", options.retreat, "unit saved"),
            action("blast", options.blast, "enemy hurt", "intruder hurt"),
            action("stomp", options.stomp, "enemy hurt"),
            action("slay", options.slay, "enemy hurt", "can stomp"),
            action("attack", options.attack, "enemy hurt", armed=True),
            action("defend", options.defend, "enemy hurt", "intruder hurt"),
            action("batter", options.batter, "crystal hurt"),
            action("rush", options.rush, "crystal hurt", armed=True),
            action("hold a beacon", options.beacon, "crystal hurt"),
            action("advance", options.advance, "stronger"),
        ]
        goals = [
            Goal("survive", {"unit saved": True}, priority=options.survive),
            Goal("guard", {"intruder hurt": True}, {"can defend": True}, options.guard),
            Goal("fight", {"enemy hurt": True}, priority=options.fight),
            Goal("press", {"crystal hurt": True}, priority=options.press),
            Goal("grow", {"stronger": True}, priority=options.grow),
        ]
        return Domain(actions, goals)

    @classmethod
    @override
    def require_fit(cls, game: Game, options: Settings) -> None:
        super().require_fit(game, options)
        cls.require_moves([action.name for action in cls.domain(options).actions])

    @classmethod
    @override
    def sketch(cls, options: Any) -> Sketch:
        domain = cls.domain(options)
        cheapest = sorted(domain.actions, key=lambda action: action.cost)

        def suppliers(wants: Facts, deeper: bool) -> list[Sketch]:
            """Under a goal lie the actions that serve it, and under those, what may come first."""
            return [
                Sketch(
                    f"{action.name}, cost {action.cost:g}",
                    needs(action) if deeper else (),
                    "negative",
                )
                for action in cheapest
                if action.effects.items() & wants.items()
            ]

        def needs(action: Action) -> list[Sketch]:
            return [
                Sketch(f"needs: {in_words({name: value})}", suppliers({name: value}, False))
                for name, value in action.needs.items()
                if name != f"can {action.name}" or suppliers({name: value}, False)
            ]

        def caption(goal: Goal) -> str:
            condition = f", if {in_words(goal.needs)}" * bool(goal.needs)
            return f"{goal.name} (priority {goal.priority:g}){condition}: {in_words(goal.wants)}"

        goals = [Sketch(caption(g), suppliers(g.wants, True), "positive") for g in domain.goals]
        return Sketch("goals", goals)

    @override
    def prepare(self) -> None:
        super().prepare()
        self._domain = self.domain(self.options)

    @override
    def plan(self, facts: Facts) -> tuple[str, list[str]]:
        goal, plan = self._domain.pursue(facts)
        return goal.name, [action.name for action in plan.actions]
