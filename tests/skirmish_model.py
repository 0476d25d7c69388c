"""The rules page of Skirmish, written out a second time in the plainest way."""

from collections import Counter
from dataclasses import dataclass, field

# Health, walk, the distances that it hits at, and damage.
UNITS = {
    "ram": (12, 2, {1}, 2),
    "slinger": (8, 2, {2, 3}, 2),
    "mender": (8, 2, {1, 2}, 2),
    "hexer": (8, 2, {1, 2}, 1),
    "prowler": (9, 3, {1}, 3),
}
LETTERS = {name[0]: name for name in [*UNITS, "crystal"]}


@dataclass
class Thing:
    kind: str
    side: int
    health: int
    marks: set = field(default_factory=set)


def name(square):
    return f"{chr(97 + square[0])}{square[1] + 1}"


def beside(square):
    x, y = square
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


class Model:
    """It does not know the decks' order, so whoever steps it keeps `hands` up to date."""

    def __init__(self, text, actions, turns):
        rows = enumerate(text.split())
        self.ground = {(x, y): c for y, row in rows for x, c in enumerate(row) if c != "#"}
        self.things = {}
        for square, letter in self.ground.items():
            if kind := LETTERS.get(letter.lower()):
                health = UNITS[kind][0] if kind in UNITS else 24
                self.things[square] = Thing(kind, int(letter.islower()), health)
        self.actions, self.turns_left = actions, 2 * turns
        self.side, self.left, self.outcome = 0, (actions + 1) // 2, "none"
        self.hands, self.reserves = [Counter(), Counter()], [10, 10]

    def walks(self, square, steps):
        reached = {square}
        for _ in range(steps):
            reached |= {new for old in reached for new in beside(old) if new in self.ground}
        return reached

    def is_free(self, square):
        thing = self.things.get(square)
        return thing is None or (thing.health == 0 and thing.side != self.side)

    def legal(self):
        """Each legal action's name, with its source and target."""
        own = {at: each for at, each in self.things.items() if each.side == self.side}
        units = {at: each for at, each in own.items() if each.kind in UNITS}
        standing = {at: each for at, each in units.items() if each.health}
        hurt = [at for at, each in units.items() if each.health < UNITS[each.kind][0]]
        enemies = [at for at, each in self.things.items() if at not in own and each.health]
        pairs = []
        for at, unit in standing.items():
            _, walk, distances, _ = UNITS[unit.kind]
            pairs += [(at, to) for to in self.walks(at, walk) if self.is_free(to)]
            for to in enemies + hurt * (unit.kind == "mender"):
                pairs += [(at, to)] * (abs(at[0] - to[0]) + abs(at[1] - to[1]) in distances)
        gates = [at for at, c in self.ground.items() if c == "Gg"[self.side] and self.is_free(at)]
        for card in +self.hands[self.side]:
            bare = [at for at, each in standing.items() if card not in each.marks]
            targets = {"blade": bare, "shield": bare, "tonic": hurt, "blast": enemies}
            pairs += [(card, to) for to in targets.get(card, gates)]
        named = {f"{a if isinstance(a, str) else name(a)}>{name(b)}": (a, b) for a, b in pairs}
        return named | {"pass": (None, None)}

    def step(self, action):
        source, target = self.legal()[action]
        if isinstance(source, str):
            self.play_card(source, target)
        elif source and self.is_free(target):
            self.things[target] = self.things.pop(source)
        elif source and self.things[target].side == self.side:
            self.mend(target, 4)
        elif source:
            self.attack(source, target)
        self.left -= 1
        self.judge()
        if self.left == 0 and self.outcome == "none":
            self.end_turn()
            self.judge()

    def play_card(self, card, target):
        if card in UNITS:
            self.things[target] = Thing(card, self.side, UNITS[card][0])
            self.reserves[self.side] -= 1
        elif card == "tonic":
            self.mend(target, 6)
        elif card == "blast":
            for square in [target, *beside(target)]:
                if square in self.things and self.things[square].side != self.side:
                    self.hit(square, 3)
        else:
            self.things[target].marks.add(card)

    def mend(self, square, health):
        thing = self.things[square]
        thing.health = min(thing.health + health, UNITS[thing.kind][0])

    def attack(self, source, target):
        unit, victim = self.things[source], self.things[target]
        damage = UNITS[unit.kind][3] + ("blade" in unit.marks) + (self.ground[source] == "^")
        power = unit.kind if victim.kind in UNITS else None
        behind = 2 * target[0] - source[0], 2 * target[1] - source[1]
        has_room = behind in self.ground and behind not in self.things
        near = [self.things[at] for at in beside(target) if at in self.things and at != source]
        flanked = any(e.side == self.side and e.kind in UNITS and e.health for e in near)
        damage += 2 * ((power == "ram" and not has_room) or (power == "prowler" and flanked))
        self.hit(target, damage)
        if power == "ram" and has_room:
            self.things[behind] = self.things.pop(target)
        if power == "hexer" and victim.health:
            victim.marks.add("hex")

    def hit(self, square, damage):
        marks = self.things[square].marks
        damage += 2 * ("hex" in marks) - ("shield" in marks) - (self.ground[square] == "~")
        self.wound(square, max(damage, 1))

    def wound(self, square, damage):
        thing = self.things[square]
        thing.health = max(thing.health - damage, 0)
        if thing.health == 0:
            thing.marks.discard("hex")
            if thing.kind == "crystal":
                del self.things[square]

    def crystals(self, side):
        mine = [at for at, e in self.things.items() if e.kind == "crystal" and e.side == side]
        return sorted(mine, key=lambda at: (self.things[at].health, at[::-1]))

    def end_turn(self):
        for at, thing in list(self.things.items()):
            thing.marks.discard("hex")
            if thing.side == self.side and thing.health == 0:
                del self.things[at]
        self.turns_left -= 1
        if self.turns_left:
            victim, self.side, self.left = self.side, 1 - self.side, self.actions
            for at, thing in list(self.things.items()):
                holds = self.ground[at] == "*" and thing.side == self.side and thing.health
                if holds and self.crystals(victim):
                    self.wound(self.crystals(victim)[0], 2)

    def judge(self):
        for side, outcome in (0, "loss"), (1, "win"):
            own = [e for e in self.things.values() if e.side == side and e.kind in UNITS]
            if not self.crystals(side) or not (self.reserves[side] or any(e.health for e in own)):
                self.outcome = outcome
        if self.outcome == "none" and not self.turns_left:
            self.outcome = "win" if self.lead() > 0 else "loss" if self.lead() < 0 else "draw"

    def lead(self):
        blue, orange = (sum(self.things[at].health for at in self.crystals(s)) for s in (0, 1))
        return blue - orange

    def features(self):
        """Blue's less orange's."""
        total = Counter()
        longest = max(
            next(n for n in range(200) if self.walks(at, n) == self.walks(at, n + 1))
            for at in self.ground
        )
        for at, thing in self.things.items():
            own = Counter()
            if thing.kind == "crystal":
                own.update(crystals=1, crystal_health=thing.health)
            elif thing.health == 0:
                own.update(fallen=1)
            else:
                goals = set(self.crystals(1 - thing.side))
                away = next((n for n in range(longest) if goals & self.walks(at, n)), longest)
                ground = {"*": "beacons", "^": "ridges", "~": "thickets"}.get(self.ground[at])
                own.update([f"{thing.kind}s", ground], health=thing.health, advance=longest - away)
                own.update(hexed="hex" in thing.marks, gear=len(thing.marks - {"hex"}))
            (total.subtract if thing.side else total.update)(own)
        total["reserves"] = self.reserves[0] - self.reserves[1]
        return total
