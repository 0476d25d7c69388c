"""The genome that is being bred, as the kernels of variation see it."""

from ...games.chance import uniform
from ...games.compiling import inlined, kernel
from ...games.memory import (
    Array,
    Bool,
    Float64,
    Int64,
    Struct,
    Table,
    UInt64,
    array_at,
    copy_bytes,
    rows,
)
from ...genomes.genes import BIAS, Gene, bisect, link_key

GENE_SIZE = Gene.size


class Breeder(Struct):
    """The settings of variation, and the child that is being made."""

    random: UInt64
    appeal: Table[Float64]  # The running total of each input's chance to feed a new link.
    outputs: Int64
    max_links: Int64
    rate_drift: Float64
    weight_range: Float64
    recurrent: Bool
    child: Int64  # The address of its genes.
    length: Int64
    room: Int64  # The length that it may grow to.


@inlined
def genes_of(breeder: Breeder) -> Array:
    return array_at(Gene, breeder.child, breeder.length)


@kernel
def some_input(breeder: Breeder) -> int:
    appeal = rows(breeder.appeal)
    if len(appeal) == 0:
        return BIAS
    return bisect(appeal, len(appeal) - 1, uniform(breeder) * appeal[len(appeal) - 1])


@kernel
def find(breeder: Breeder, key: int) -> int:
    """The place where the gene with `key` is, or would be."""
    return bisect(genes_of(breeder)["key"], breeder.length, key)


@kernel
def insert(breeder: Breeder, source: int, target: int, weight: float) -> None:
    """Add a link in its sorted place, or renew it if it is there already."""
    key = link_key(source, target)
    place = find(breeder, key)
    if place == breeder.length or genes_of(breeder)[place].key != key:
        if breeder.length >= breeder.room:
            return
        here = breeder.child + place * GENE_SIZE
        copy_bytes(here + GENE_SIZE, here, (breeder.length - place) * GENE_SIZE)
        breeder.length += 1
    gene = genes_of(breeder)[place]
    gene.key, gene.weight, gene.enabled = key, weight, True


@kernel
def remove(breeder: Breeder, place: int) -> None:
    here = breeder.child + place * GENE_SIZE
    breeder.length -= 1
    copy_bytes(here, here + GENE_SIZE, (breeder.length - place) * GENE_SIZE)
