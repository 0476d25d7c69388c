"""Crossover and distance for array genomes, and the kernel that breeds a whole generation."""

from ...games.chance import derive_seed, uniform
from ...games.compiling import entry, kernel
from ...games.memory import Address, Array, address, at, copy_bytes
from .child import GENE_SIZE, Breeder, genes_of
from .mending import has_room_to_mend, mend
from .mutation import mutate

MOST_NEW_GENES = 64  # In one child.


@entry
def breed(
    breeder_address: Address,
    seed: int,
    genes: Array,
    starts: Array,
    mothers: Array,
    fathers: Array,
    mutates: Array,
    tapes: Array,
    spans: Array,
    rates: Array,
    new_genes: Array,
    new_starts: Array,
    scratch: Array,
) -> None:
    """Carry out a `Plan`. `rates` are the children's, and come in as their mothers'."""
    breeder = at(Breeder, breeder_address)
    for index in range(len(mothers)):
        mother, father = int(mothers[index]), int(fathers[index])
        breeder.random = derive_seed(seed, index)
        breeder.child = address(new_genes) + new_starts[index] * GENE_SIZE
        breeder.length = starts[mother + 1] - starts[mother]
        breeder.room = min(breeder.length + MOST_NEW_GENES, breeder.max_links)
        inherited = address(genes) + starts[mother] * GENE_SIZE
        copy_bytes(breeder.child, inherited, breeder.length * GENE_SIZE)
        if father != mother:
            _cross(breeder, genes[starts[father] : starts[father + 1]])
        if spans[index, 0] < spans[index, 1] and has_room_to_mend(breeder):
            mend(breeder, tapes[spans[index, 0] : spans[index, 1]], scratch)
        elif mutates[index]:
            mutate(breeder, rates[index])
        new_starts[index + 1] = new_starts[index] + breeder.length


@kernel
def _cross(breeder: Breeder, father: Array) -> None:
    """Keep the mother's structure, and take each gene that both have from either."""
    place = 0
    for gene in genes_of(breeder):
        while place < len(father) and father[place].key < gene.key:
            place += 1
        matched = place < len(father) and father[place].key == gene.key
        if matched and father[place].enabled and uniform(breeder) < 0.5:
            gene.weight, gene.enabled = father[place].weight, True


@entry
def measure_distances(
    genes: Array,
    starts: Array,
    firsts: Array,
    seconds: Array,
    disjoint_factor: float,
    weight_factor: float,
    out: Array,
) -> None:
    """For each pair, the share of unmatched genes and the mean difference of matched weights."""
    for pair in range(len(firsts)):
        a = genes[starts[firsts[pair]] : starts[firsts[pair] + 1]]
        b = genes[starts[seconds[pair]] : starts[seconds[pair] + 1]]
        i = j = matched = 0
        difference = 0.0
        while i < len(a) and j < len(b):
            a_key, b_key = a[i].key, b[j].key
            if a_key == b_key:
                matched += 1
                difference += abs(a[i].weight - b[j].weight)
            i += a_key <= b_key
            j += b_key <= a_key
        unmatched = (len(a) + len(b) - 2 * matched) / max(len(a), len(b), 1)
        out[pair] = disjoint_factor * unmatched + weight_factor * difference / max(matched, 1)
