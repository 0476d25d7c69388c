"""The HTN agent, and its domain for Skirmish."""

from typing import Any, override

from ...games import Game
from ...games.settings import Settings
from .facts import Facts, in_words
from .htn import Domain, Method, Primitive
from .plan_player import PlanPlayer, Priority
from .rival import Sketch


class HtnPlayer(PlanPlayer):
    """Plans with a hierarchical task network. Its settings are the priorities of its methods."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        rescue: Priority = 9
        """Heal a unit that is close to falling."""
        pick_off: Priority = 8
        """Fell an enemy in this turn."""
        repel: Priority = 7
        """Fight an enemy that is near its crystals."""
        reinforce: Priority = 6
        """Field units while it is outnumbered."""
        race: Priority = 5
        """Storm a crystal while it would break the last one first."""
        seize: Priority = 4
        """Take a beacon."""
        brawl: Priority = 3
        """Fight whatever is near."""
        storm: Priority = 2
        """Storm a crystal in any case."""
        build_up: Priority = 1
        """Field units, or else move them up."""
        gear: Priority = 2
        """Put on gear before a fight. It does so if this is above 1."""
        blast: Priority = 2
        """Open a fight with a blast. It does so if this is above 1."""
        shooters: Priority = 0.5
        """Field shooters before fighters. It does so if this is above 1."""

    @classmethod
    def domain(cls, options: Any) -> Domain:
        """Hook: the tasks. Each primitive one is named after one of `moves`."""

        def method(name: str, subtasks: list[str], needs: Facts | None = None) -> Method:
            return Method(name, subtasks, needs or {}, getattr(options, name.replace(" ", "_")))

        def move(name: str, *opens: str) -> Primitive:
            done = {f"can {name}": False} | {f"can {each}": True for each in opens}
            return Primitive({f"can {name}": True}, done)

        return Domain(
            {
                "play": [
                    method("rescue", ["heal"]),
                    method("pick off", ["slay", "clear up"]),
                    method("repel", ["prepare", "defend", "clear up"]),
                    method("reinforce", ["muster"], {"outnumbered": True}),
                    method("race", ["arm", "rush"], {"ahead in the race": True}),
                    method("seize", ["hold a beacon"]),
                    method("brawl", ["prepare", "attack", "clear up"]),
                    method("storm", ["arm", "rush"]),
                    method("build up", ["grow"]),
                ],
                "prepare": [method("blast", ["blast", "arm"]), Method("hold fire", ["arm"], {}, 1)],
                "arm": [method("gear", ["equip"]), Method("go as it is", priority=1)],
                "clear up": [Method("finish off", ["stomp"]), Method("leave it")],
                "grow": [Method("recruit", ["muster"]), Method("move up", ["advance"])],
                "muster": [
                    Method("fighters", ["field fighters"], priority=1),
                    method("shooters", ["field shooters"]),
                ],
                "slay": move("slay", "stomp"),
                **{
                    name: move(name)
                    for name in (
                        *("field fighters", "field shooters", "equip", "heal", "blast", "stomp"),
                        *("attack", "defend", "rush", "hold a beacon", "advance"),
                    )
                },
            }
        )

    @classmethod
    @override
    def require_fit(cls, game: Game, options: Settings) -> None:
        super().require_fit(game, options)
        tasks = cls.domain(options).tasks
        cls.require_moves([name for name in tasks if isinstance(tasks[name], Primitive)])

    @classmethod
    @override
    def sketch(cls, options: Any) -> Sketch:
        domain, drawn = cls.domain(options), set[str]()

        def draw(name: str) -> Sketch:
            """A compound task is opened only where it first comes up."""
            task = domain.tasks[name]
            if isinstance(task, Primitive):
                return Sketch(name, (), "negative")
            if name in drawn:
                return Sketch(f"{name} (as above)")
            drawn.add(name)
            ways = [
                Sketch(_caption(each), [*map(draw, each.subtasks)], "positive") for each in task
            ]
            return Sketch(name, ways)

        return draw(domain.root)

    @override
    def prepare(self) -> None:
        super().prepare()
        self._domain = self.domain(self.options)

    @override
    def plan(self, facts: Facts) -> tuple[str, list[str]]:
        steps = self._domain.plan(facts)
        aim = steps[0].methods[0] if steps and steps[0].methods else self._domain.root
        return aim, [step.task for step in steps]


def _caption(method: Method) -> str:
    priority = f" (priority {method.priority:g})" * bool(method.priority)
    return f"{method.name}{priority}" + f", if {in_words(method.needs)}" * bool(method.needs)
