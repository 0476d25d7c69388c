"""The words of VGDL: sprite classes, avatar classes, effects and terminations.

A word is declared beside the kernel that plays it, with its parameters and its traits. The parser,
the linter and the analysis all work from these declarations. A parameter's default gives its kind,
and its value reaches the kernel in the field that has the key's name in snake case.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any, NamedTuple, cast

from numba.core import cgutils, types
from numba.extending import intrinsic


class Direction(NamedTuple):
    x: int
    y: int


STILL = Direction(0, 0)
DIRECTIONS = {
    "UP": Direction(0, -1),
    "LEFT": Direction(-1, 0),
    "DOWN": Direction(0, 1),
    "RIGHT": Direction(1, 0),
    "NONE": STILL,
}


class Use(Flag):
    """What is done with the type that a parameter names."""

    READ = auto()
    MADE = auto()  # Sprites of it are created.
    PICKED = auto()  # Sprites of another type of its family are created.
    REMOVED = auto()
    CHANGED = auto()  # The sprites of its family get another speed or health.
    HELD = auto()  # It is a resource.


@dataclass(frozen=True)
class Named:
    """Stands for the default of a parameter that names a type, or with `many` a list of them."""

    use: Use
    many: bool = False  # The field's name then ends in `_list`.
    required: bool = False
    default: str = ""


class Trait(Flag):
    """What the analysis must know about a word. It may say too much, but never too little."""

    PLAIN = 0
    RANDOM = auto()  # Its draws matter, whatever its probabilities are.

    # Of classes.
    PASSIVE = auto()  # It only drifts and grows old.
    STATIC = auto()
    ORIENTED = auto()
    NPC = auto()
    HUNTS = auto()  # It keeps a `Pursuit`.
    STALKS = auto()  # Its `Pursuit` may point at a loose sprite.
    ROUTED = auto()  # It needs the path table.
    TRAILS = auto()  # It may create walls.

    # Of effects.
    GLOBAL = auto()  # It needs no sprite.
    PAIRED = auto()  # It needs a second sprite.
    REVERTS = auto()  # It puts sprites back where they were.
    CHANGES = auto()  # It moves or alters the first sprite in any other way.
    CHANGES_SECOND = auto()
    REMOVES = auto()  # It may kill or replace the first sprite.
    REMOVES_SECOND = auto()
    CLONES = auto()
    TELEPORTS = auto()  # It draws one of the sprites that the second sprite names.
    COLLECTS = auto()  # The first sprite's type is a resource.
    ONCE = auto()  # Each sprite remembers when this line last acted on it.
    SHIELDS = auto()  # It skips rules that have the effect `ftype`.
    DEFERS = auto()  # The line also takes the parameters of the effect `ftype`.


@dataclass(frozen=True, eq=False)
class Keyword:
    name: str
    kernel: Callable[..., Any]
    traits: Trait
    defaults: Mapping[str, Any]
    fixed: Mapping[str, Any]  # Fields that the word sets, and a game cannot.


class Vocabulary(dict[str, Keyword]):
    """The words of one sort, by name. All of them have the `common` parameters."""

    def __init__(self, **common: Any) -> None:
        super().__init__()
        self.common = common

    def add[F: Callable[..., Any]](
        self, name: str, traits: Trait = Trait.PLAIN, fixed: Any = (), /, **defaults: Any
    ) -> Callable[[F], F]:
        """Declare that the decorated kernel plays the word `name`."""

        def declare(function: F) -> F:
            self[name] = Keyword(name, function, traits, self.common | defaults, dict(fixed))
            return function

        return declare

    def kernels(self) -> list[Callable[..., Any]]:
        """In an order that does not depend on imports, since cached code holds their numbers."""
        return sorted({word.kernel for word in self.values()}, key=lambda each: each.__name__)

    def switch(self) -> Callable[[int, tuple[Any, ...]], Any]:
        """Make `call(number, arguments)`, with which a kernel runs one of `kernels()`."""

        def call(typing: Any, number: Any, arguments: Any) -> Any:
            callees = [typing.resolve_value_type(each) for each in self.kernels()]
            cases = [(each, each.get_call_type(typing, arguments.types, {})) for each in callees]
            result = cases[0][1].return_type

            def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
                values = cgutils.unpack_tuple(builder, args[1])
                slot = cgutils.alloca_once(builder, context.get_value_type(result), zfill=True)
                done = builder.append_basic_block()
                jump = builder.switch(args[0], done)
                for place, (callee, signature) in enumerate(cases):
                    builder.position_at_end(builder.append_basic_block())
                    jump.add_case(place, builder.block)
                    value = context.get_function(callee, signature)(builder, values)
                    builder.store(context.cast(builder, value, signature.return_type, result), slot)
                    builder.branch(done)
                builder.position_at_end(done)
                return builder.load(slot)

            return result(types.int64, arguments), lower

        return cast(Any, intrinsic(call))


_OF_EVERY_SPRITE: dict[str, Any] = {
    "speed": 0.0,
    "cooldown": 1,
    "orientation": STILL,
    "rotateInPlace": False,
    "singleton": False,
    "healthPoints": 0,
    "maxHealthPoints": 0,
    "limitHealthPoints": 1000,
    "timeToLive": -1,
    "hidden": False,
    # The rest have no effect on play.
    "img": "",
    "color": "",
    "invisible": False,
    "shrinkfactor": 1.0,
    "autotiling": False,
    "randomtiling": -1.0,
    "frameRate": -1.0,
    "portal": False,
    "solid": False,
}

CLASSES = Vocabulary(**_OF_EVERY_SPRITE)
AVATARS = Vocabulary(**_OF_EVERY_SPRITE | {"speed": 1.0})
EFFECTS = Vocabulary(scoreChange=0, repeat=1)
TERMINATIONS = Vocabulary(win=False, limit=0)

GAME_PARAMETERS = {"square_size": 0, "obs": Named(Use.READ, many=True), "key_handler": ""}
TIMER_PARAMETERS = {"timer": -1, "repeating": False, "nextExecution": -1}

# Words that GVGAI has for continuous physics, for two players and for a few other purposes.
UNSUPPORTED_WORDS = frozenset(
    """ErraticMissile RandomInertial ResourcePack SpriteProducer Walker WalkerJumper AimedAvatar
    BirdAvatar CarAvatar LanderAvatar PlatformerAvatar ShootOnlyAvatar SpaceshipAvatar WizardAvatar
    bounceDirection killIfFast killIfSlow killIfNotUpright removeScore spawnIfCounterSubTypes
    updateSpawnType wallBounce wallReverse wallStop waterPhysics GameSpace ParameterSet
    wMult hMult stationary count_score use_counter""".split()  # noqa: SIM905
)
