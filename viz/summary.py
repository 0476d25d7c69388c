"""A network in words."""

from collections import Counter
from collections.abc import Sequence

from ..games import Inputs
from ..games.errors import counted
from ..genomes.network import Link, Network
from .layout import check_fit
from .style import printable

_STRONGEST = 4


def node_name(node: int, inputs: Inputs, outputs: Sequence[str]) -> str:
    if node < 0:
        return printable(inputs.name(-1 - node))
    return printable(outputs[node]) if node < len(outputs) else f"node {node}"


def sizes(network: Network) -> str:
    """One line of counts."""
    hidden = sum(node.id >= network.outputs for node in network.nodes)
    recurrent = sum(map(network.is_recurrent, network.links))
    return (
        f"{len(network.read_inputs):,} of {counted(network.inputs, 'input')}, "
        f"{counted(hidden, 'hidden node')}, {counted(len(network.links), 'link')}"
    ) + (f" ({recurrent:,} recurrent)" if recurrent else "")


def describe(network: Network, inputs: Inputs, outputs: Sequence[str]) -> str:
    """The network's sizes, and the strongest links into each output."""
    check_fit(network, inputs, outputs)
    live = network.pruned()
    lines = [f"In use: {sizes(live)}."]
    nodes, links = len(network.nodes) - len(live.nodes), len(network.links) - len(live.links)
    if nodes or links:
        dead = f"{counted(nodes, 'node')} and {counted(links, 'link')}"
        lines.append(f"Left out, as no output depends on them: {dead}.")
    if activations := Counter(node.activation for node in live.nodes).most_common():
        lines.append(f"Activations: {', '.join(f'{n:,} {name}' for name, n in activations)}.")

    biases = {node.id: node.bias for node in live.nodes}
    for output in range(len(outputs)):
        name, incoming = node_name(output, inputs, outputs), _strongest(live, output)
        if not incoming:
            lines += ["", f"{name} (bias {biases.get(output, 0):+.2f}) listens to nothing."]
            continue
        lines += ["", f"{name} (bias {biases[output]:+.2f}) listens to:"]
        for link in incoming[:_STRONGEST]:
            source = node_name(link.source, inputs, outputs)
            if live.is_recurrent(link):
                source += ", from the last decision"
            if link.source >= len(outputs) and (behind := _strongest(live, link.source)):
                source += f" (led by {node_name(behind[0].source, inputs, outputs)})"
            lines.append(f"  {link.weight:+7.2f}  {source}")
        if rest := incoming[_STRONGEST:]:
            lines.append(f"           and {counted(len(rest), 'weaker link')}")
    return "\n".join(lines)


def _strongest(network: Network, target: int) -> list[Link]:
    links = (link for link in network.links if link.target == target)
    return sorted(links, key=lambda link: -abs(link.weight))
