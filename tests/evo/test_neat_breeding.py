"""What holds for array genomes, however they are bred."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay.evo.neat import NeatSettings
from evoplay.evo.neat.arrays import ArrayBrood
from evoplay.evo.neat.brood import Plan
from evoplay.games import Inputs
from evoplay.genomes.genes import BIAS, FIRST_HIDDEN, FIRST_OUTPUT
from evoplay.genomes.wiring import unpack

pytestmark = pytest.mark.bounds

seeds = st.integers(0, 2**32)
rates = st.sampled_from([0, 0.3, 2, 20])

GRID, OUTPUTS, COUNT = Inputs(("tiles",), 5, 5, (2, 2), ("speed",)), 3, 20


def founder(inputs=GRID, **options):
    return ArrayBrood.founder(NeatSettings(**options), inputs, OUTPUTS, None)


def children(brood, seed, mothers, fathers=None, mutates=True, tape=None):
    mothers = np.array(mothers)
    fathers = mothers if fathers is None else np.array(fathers)
    plan = Plan(seed, mothers, fathers, np.full(len(mothers), mutates))
    if tape is not None:
        plan.tapes, plan.spans[:, 1] = tape.astype(np.float32), len(tape)
    return brood.breed(plan)


def descendants(brood, seed, generations, mending=False):
    rng = np.random.default_rng(seed)
    for generation in range(generations):
        tape = None
        if mending and generation % 3 == 1:
            tape = rng.integers(-1, 2, (rng.integers(1, 150), brood.inputs + OUTPUTS))
        parents = rng.integers(len(brood.sizes()), size=(2, COUNT))
        brood = children(brood, int(rng.integers(2**63)), *parents, tape=tape)
    return brood


def links(brood, index):
    """A genome as {(target, source): (weight, enabled)}, in its stored order."""
    genes = brood.genes[brood.starts[index] : brood.starts[index + 1]].tolist()
    assert len({key for key, _, _ in genes}) == len(genes)
    return {divmod(key, 1 << 32): (weight, enabled) for key, weight, enabled in genes}


@settings(max_examples=60)
@given(
    seeds,
    st.sampled_from([GRID, Inputs(), Inputs(extras=("only",))]),
    st.fixed_dictionaries(
        {"recurrent": st.booleans(), "max_links": st.sampled_from([1, 2, 12, 40, 1000])}
        | dict.fromkeys(["add_link", "add_bias", "add_node", "enable_link", "delete_link"], rates)
    ),
)
def test_genomes_stay_sorted_capped_and_well_formed(seed, inputs, options):
    brood = descendants(founder(inputs, **options), seed, 9, mending=True)
    assert len(brood.sizes()) == COUNT
    assert brood.sizes().max() <= options["max_links"]
    for index in range(0, COUNT, 4):
        genome = links(brood, index)
        assert list(genome) == sorted(genome)
        for (target, source), (weight, _) in genome.items():
            assert FIRST_HIDDEN <= target < FIRST_OUTPUT + OUTPUTS
            assert source < len(inputs) or BIAS <= source < FIRST_OUTPUT + OUTPUTS
            assert options["recurrent"] or source < target  # So there is no cycle.
            assert np.isfinite(weight)
    network = unpack(brood.controllers().packed(0), len(inputs))
    assert options["recurrent"] or not any(map(network.is_recurrent, network.links))
    assert brood.restored(brood.save()).genes.tolist() == brood.genes.tolist()


def test_cycles_arise_where_they_are_allowed():
    brood = descendants(founder(add_link=5), 0, 10)
    assert any(source >= target for target, source in links(brood, 0))


@settings(max_examples=20)
@given(seeds)
def test_a_child_has_its_mothers_structure_and_either_parents_weights(seed):
    brood = descendants(founder(add_link=8, weight_chance=1), seed, 8)
    mother, father = links(brood, 0), links(brood, 1)
    litter = children(brood, seed, [0] * 40, [1] * 40, mutates=False)
    litter = [links(litter, index) for index in range(40)]
    assert all(list(child) == list(mother) for child in litter)
    for key, hers in mother.items():
        his = father[key] if key in father and father[key][1] else hers
        assert {child[key] for child in litter} == {hers, his}


@settings(max_examples=20)
@given(seeds)
def test_the_distance_weighs_unmatched_genes_and_matched_weights(seed):
    brood = descendants(founder(add_link=3, weight_chance=0.5), seed, seed % 8 + 1)
    ours = brood.distances(np.zeros(COUNT, np.int64), np.arange(COUNT))
    for index in range(COUNT):
        a, b = links(brood, 0), links(brood, index)
        unmatched = len(a.keys() ^ b.keys()) / max(len(a), len(b), 1)
        differences = [abs(a[key][0] - b[key][0]) for key in a.keys() & b.keys()]
        assert ours[index] == pytest.approx(2 * unmatched + 0.4 * np.mean(differences or [0]))


STILL = dict.fromkeys(
    ["add_link", "add_bias", "add_node", "enable_link", "disable_link", "delete_link"], 0
) | {"weight_chance": 0, "rate_drift": 1}


def test_a_rate_is_the_expected_count_for_a_child():
    brood = children(founder(Inputs(("a",), 99, 99), **STILL | {"add_link": 2.5}), 0, [0] * 2000)
    assert set(brood.sizes().tolist()) <= {1, 2, 3}  # Now and then a link is drawn twice.
    assert brood.sizes().mean() == pytest.approx(2.5, abs=0.06)


def test_genomes_that_split_one_link_agree_on_the_new_node():
    parent = children(founder(**STILL | {"add_link": 1}), 0, [0])
    [((target, source), (weight, _))] = links(parent, 0).items()
    parent.rates[:] = founder(**STILL | {"add_node": 1}).rates
    first, second = (links(children(parent, seed, [0]), 0) for seed in (1, 2))
    [node] = {each for each, _ in first} - {target}
    split = {(target, source): (weight, False), (node, source): (1, True)}
    assert first == second == split | {(target, node): (weight, True)}


def test_new_links_favour_the_cells_just_ahead_of_the_player():
    brood = children(founder(**STILL | {"add_link": 1, "nearness": 0.5}), 0, [0] * 6000)
    sources = brood.genes["key"] & 0xFFFFFFFF
    middle_row = np.bincount(sources[sources < 25])[10:15]
    assert middle_row / middle_row[3] == pytest.approx([1 / 8, 1 / 4, 1 / 2, 1, 1 / 2], abs=0.08)


@settings(max_examples=20)
@given(seeds)
def test_a_mended_child_overrules_a_late_decision_and_few_earlier_ones(seed):
    rng = np.random.default_rng(seed)
    tape = np.hstack([rng.random((130, len(GRID))) < 0.3, np.ones((130, OUTPUTS))])
    brood, moments = children(founder(), seed, [0] * COUNT, tape=tape), []
    for index in range(COUNT):
        sums = np.zeros(len(tape))
        for (target, source), (weight, _) in links(brood, index).items():
            if target >= FIRST_OUTPUT:
                assert source % 2 == 1 and weight < 0  # A ReLU node, against what was pressed.
            else:
                sums += weight * (1 if source == BIAS else tape[:, source])
        assert np.isclose(sums[-110:], 1).any()
        moments.append(np.argmax(sums > 1e-4))
    assert np.median(moments) > 100


def test_mending_ignores_inputs_that_are_not_numbers():
    tape = np.random.default_rng(0).choice([0, 1, np.nan, np.inf], (50, len(GRID) + OUTPUTS))
    assert np.isfinite(children(founder(), 0, [0] * 100, tape=tape).genes["weight"]).all()


def test_a_child_with_no_room_to_be_mended_is_mutated():
    brood = founder(max_links=5, **STILL | {"add_link": 1})
    tape = np.zeros((5, len(GRID) + OUTPUTS))
    assert children(brood, 0, [0] * COUNT, tape=tape).sizes().tolist() == [1] * COUNT
