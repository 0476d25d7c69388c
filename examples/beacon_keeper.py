"""An HTN agent for Skirmish with a domain of its own.

evoplay watch examples/beacon_keeper.py:BeaconKeeper --game skirmish --opponent scripted
"""

from typing import Any

from evoplay.evo.rivals.htn import Domain, Method, Primitive
from evoplay.evo.rivals.htn_player import HtnPlayer
from evoplay.evo.rivals.plan_player import Priority
from evoplay.games.settings import Settings


class BeaconKeeper(HtnPlayer):
    """Holds the beacon, and fights whatever comes near."""

    class Options(Settings):
        keep: Priority = 2
        """The priority of the beacon."""
        fight: Priority = 1
        """The priority of a fight."""

    @classmethod
    def domain(cls, options: Any) -> Domain:
        ways = [
            Method("keep the beacon", ["hold a beacon"], priority=options.keep),
            Method("fight", ["attack"], priority=options.fight),
            Method("recruit", ["field shooters"]),
        ]
        moves = "hold a beacon", "attack", "field shooters"
        return Domain({"play": ways, **{name: Primitive({f"can {name}": True}) for name in moves}})
