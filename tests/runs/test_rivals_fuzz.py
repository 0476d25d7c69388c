"""Damaged case bases, rule bases and memories are played or refused, and never give a traceback.

Set EVOPLAY_FUZZ to a number of rounds for a longer search.
"""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from evoplay.evo.rivals import casebase, rulebase
from evoplay.evo.rivals.sensors import SENSORS
from evoplay.evo.rivals.tactics import TACTICS

from .test_fuzz import ROUNDS, damaged_json, damaged_text, require_calm

pytestmark = pytest.mark.bounds

CASES = casebase.SHIPPED / "heath.npz"
MATCH = "--game skirmish --opponent scripted --episodes 2 --workers 1"


def damaged_array(array, dice):
    if dice.random() < 0.3:
        return dice.choice(
            [
                *(array[1:], array[:0], array[:, 1:], array.T, array[None], array[::-1]),
                *(np.asfortranarray(array), array.astype(int), array * 0, np.array("x")),
            ]
        )
    array = array.copy()
    one, other = dice.randrange(array.size), dice.randrange(array.size)
    if dice.random() < 0.5:  # A swap keeps the counts, and so passes the simpler checks.
        array.flat[[one, other]] = array.flat[[other, one]]
    else:
        array.flat[one] = dice.choice([0, 100, 101, 254, 255, dice.randrange(256)])
    return array


def damage_cases(path, dice):
    arrays, way = dict(np.load(CASES)), dice.random()
    name = dice.choice(sorted(arrays.keys() - {"about"}))
    if way < 0.35:
        about = damaged_json(arrays["about"].tobytes(), dice)
        arrays["about"] = np.frombuffer(about.encode(), np.uint8)
    elif way < 0.4:
        del arrays[name]
    elif way < 0.85:
        arrays[name] = damaged_array(arrays[name], dice)
    np.savez(path, **arrays)
    if way >= 0.85:
        raw = bytearray(CASES.read_bytes())
        raw[dice.choice([dice.randrange(len(raw)), -dice.randrange(1, 1200)])] ^= 255
        path.write_bytes(raw)


def any_rules(dice):
    """A sound rule base, often at one of its limits."""

    def rule():
        name, tactic = dice.choice([*TACTICS.items()])
        low, high = sorted(dice.choices([-30_000, -1, 0, 2, 9, 30_000], k=2))
        sensed = {"sensor": dice.choice(SENSORS), "low": low, "high": high}
        return {
            "tactic": name,
            "amount": dice.randint(tactic.least, tactic.most),
            "group": dice.choice(groups),
            "weight": dice.choice([0, 5e-324, 1, 100, 1999.5, 2000]),
            **dice.choice([{}, sensed]),
        }

    groups = dice.choice([[""], ["a"], ["", "a"], [*[""] * 8, *map(str, range(16))]])
    return {
        "format": "evoplay-rules",
        "version": 1,
        "games": dice.choice([0, 2**63]),
        "cap": dice.choice([1e-9, 100, 2000]),
        "rules": [rule() for _ in range(dice.choice([1, 2, 9, 120]))],
    }


def test_damaged_case_bases(evoplay):
    for seed in range(3 * ROUNDS):
        damage_cases(path := Path(f"{seed}.npz"), random.Random(seed))
        require_calm(evoplay(f"eval case-based:cases={path} {MATCH}"))
        require_calm(evoplay(f"inspect {path}"))
        path.unlink()


@pytest.mark.parametrize("key", ["rules", "memory"])
def test_damaged_rule_bases(evoplay, key):
    path = Path("rules.json")
    for seed in range(3 * ROUNDS):
        dice = random.Random(f"{key} {seed}")
        text = dice.choice([damaged_json, damaged_text])(json.dumps(any_rules(dice)), dice)
        path.write_text(text, "utf-8")
        require_calm(evoplay(f"inspect {path}"))
        require_calm(answer := evoplay(f"eval dynamic-scripting:{key}={path} {MATCH}"))
        if key == "rules" or answer.status:
            assert path.read_text("utf-8") == text


def test_any_sound_memory_learns_and_keeps_the_total_of_each_group(evoplay):
    def totals(rules):
        found = Counter()
        for rule in rules:
            found[rule.get("group", "")] += rule.get("weight", 100)
        return found

    for seed in range(3 * ROUNDS):
        dice, path = random.Random(seed), Path("memory.json")
        path.write_text(json.dumps(before := any_rules(dice)))
        terms = f"size={dice.choice([1, 8, 16])},goal={dice.choice(['win', 'even'])}"
        assert evoplay(f"eval dynamic-scripting:memory={path},{terms} {MATCH}").status == 0
        after = rulebase.Rulebase.load(path).model_dump()
        assert after["games"] == before["games"] + 2
        assert totals(after["rules"]) == pytest.approx(totals(before["rules"]), abs=1e-6)
