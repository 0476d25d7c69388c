"""Arranging hidden nodes in columns, with few crossings between them."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import batched
from math import ceil
from statistics import fmean

from ..genomes.network import Network

_SWEEPS = 8


def hidden_columns(network: Network, tallest: int) -> list[list[int]]:
    """The hidden nodes of a pruned network, each to the right of those that feed it."""
    sources = defaultdict(list)
    for link in network.links:
        sources[link.target].append(link.source)
    order = [node.id for node in network.nodes]
    if network.synchronous:  # The order of updates means nothing, so work back from the outputs.
        order, known = list(range(network.outputs)), set(range(network.outputs))
        for node in order:
            order += (found := sorted(set(sources[node]) - known))
            known.update(found)
        order.reverse()

    depths: dict[int, int] = {}
    layers = defaultdict(list)
    for node in order:
        if node >= network.outputs:
            depths[node] = 1 + max((depths.get(each, 0) for each in sources[node]), default=0)
            layers[depths[node]].append(node)
    return [
        list(column)
        for _, layer in sorted(layers.items())
        for column in batched(layer, ceil(len(layer) / ceil(len(layer) / tallest)), strict=False)
    ]


def heights(
    network: Network,
    columns: list[list[int]],
    fixed: Mapping[int, float],
    span: tuple[float, float],
    gap: float,
) -> dict[int, float]:
    """A y in `span` for each hidden node, near its neighbours' mean (the barycentre method).

    `fixed` holds the y of the inputs and outputs.
    """
    neighbours = defaultdict(list)
    for link in network.links:
        if link.source != link.target:
            neighbours[link.source].append(link.target)
            neighbours[link.target].append(link.source)
    ys = {node: fmean(span) for column in columns for node in column} | dict(fixed)
    for sweep in range(_SWEEPS):
        for column in reversed(columns) if sweep % 2 else columns:
            wishes = sorted((fmean(ys[each] for each in neighbours[node]), node) for node in column)
            spread = _spread([wish for wish, _ in wishes], span, gap)
            ys.update(zip((node for _, node in wishes), spread, strict=True))
    # Averaging draws all nodes to the middle, where their links would hide one another.
    hidden = sorted((node for column in columns for node in column), key=ys.__getitem__)
    top, bottom = span
    even = {
        node: top + (bottom - top) * (at + 1) / (len(hidden) + 1) for at, node in enumerate(hidden)
    }
    for column in columns:
        column.sort(key=even.__getitem__)
        wishes = [(ys[node] + 3 * even[node]) / 4 for node in column]
        ys.update(zip(column, _spread(wishes, span, gap), strict=True))
    return ys


def _spread(wishes: list[float], span: tuple[float, float], gap: float) -> list[float]:
    """The places nearest to rising `wishes` that lie `gap` apart (pool adjacent violators)."""
    top, bottom = span
    gap = min(gap, (bottom - top) / max(len(wishes) - 1, 1))
    pools: list[list[float]] = []
    for place, wish in enumerate(wishes):
        pools.append([wish - place * gap])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    lowest = bottom - gap * (len(wishes) - 1)
    starts = [min(max(fmean(pool), top), lowest) for pool in pools for _ in pool]
    return [start + place * gap for place, start in enumerate(starts)]
