"""Random changes to an array genome, after those of MarI/O."""

from ...games.chance import below, scramble, uniform
from ...games.compiling import inlined, kernel
from ...games.memory import Array, i64, u64
from ...genomes.genes import BIAS, FIRST_HIDDEN, FIRST_OUTPUT, Gene, source_of, target_of
from .child import Breeder, genes_of, insert, remove, some_input

# The rates that each genome carries. Those from ADD_LINK on are expected counts for one child.
RATES = (
    *("weight_chance", "weight_step", "add_link", "add_bias", "add_node"),
    *("enable_link", "disable_link", "delete_link"),
)
WEIGHT_CHANCE, WEIGHT_STEP, ADD_LINK, ADD_BIAS, ADD_NODE = range(5)
ENABLE_LINK, DISABLE_LINK, DELETE_LINK = range(5, 8)
HIGHEST_RATE = 20.0


@kernel
def mutate(breeder: Breeder, rates: Array) -> None:
    for kind in range(len(rates)):
        factor = breeder.rate_drift if uniform(breeder) < 0.5 else 1 / breeder.rate_drift
        rates[kind] = min(rates[kind] * factor, HIGHEST_RATE)
    if uniform(breeder) < rates[WEIGHT_CHANCE]:
        for gene in genes_of(breeder):
            if uniform(breeder) < 0.9:
                gene.weight += _within(breeder, rates[WEIGHT_STEP])
            else:
                gene.weight = _new_weight(breeder)
    for kind in range(ADD_LINK, len(rates)):
        for _ in range(int(rates[kind] + uniform(breeder))):
            if kind == ADD_LINK:
                _add_link(breeder)
            elif kind == ADD_BIAS:
                insert(breeder, BIAS, _some_node(breeder), _new_weight(breeder))
            else:
                _alter_link(breeder, kind)


@inlined
def _within(breeder: Breeder, limit: float) -> float:
    return (2 * uniform(breeder) - 1) * limit


@kernel
def _new_weight(breeder: Breeder) -> float:
    return _within(breeder, breeder.weight_range)


@kernel
def _some_node(breeder: Breeder) -> int:
    """An output, or a node that is already fed."""
    if breeder.length and uniform(breeder) < 0.5:
        return target_of(genes_of(breeder)[below(breeder, breeder.length)].key)
    return FIRST_OUTPUT + below(breeder, breeder.outputs)


@kernel
def _add_link(breeder: Breeder) -> None:
    target = _some_node(breeder)
    source = some_input(breeder) if uniform(breeder) < 0.85 else _some_node(breeder)
    if breeder.recurrent or source < target:
        insert(breeder, source, target, _new_weight(breeder))


@kernel
def _alter_link(breeder: Breeder, kind: int) -> None:
    """Split, enable, disable or delete a random link of those that it can be done to."""
    child = genes_of(breeder)
    first = below(breeder, len(child))
    for offset in range(len(child)):
        place = (first + offset) % len(child)
        gene = child[place]
        if kind == DELETE_LINK:
            remove(breeder, place)
        elif gene.enabled == (kind == ENABLE_LINK):
            continue
        elif kind == ADD_NODE:
            _split(breeder, gene)
        else:
            gene.enabled = not gene.enabled
        return


@kernel
def _split(breeder: Breeder, gene: Gene) -> None:
    source, target, weight = source_of(gene.key), target_of(gene.key), float(gene.weight)
    low, high = min(max(source, FIRST_HIDDEN), FIRST_OUTPUT), min(target, FIRST_OUTPUT)
    if low >= high:  # A link that runs backwards, or between outputs, gets its node earlier on.
        low = FIRST_HIDDEN
    span = high - low
    if span >= 16 and breeder.length + 2 <= breeder.room:
        node = (low + span // 4 + i64(scramble(gene.key) % u64(span // 2))) & ~1
        if breeder.recurrent or source < node:
            gene.enabled = False
            insert(breeder, source, node, 1.0)
            insert(breeder, node, target, weight)
