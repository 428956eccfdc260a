"""The expectation of the product of two sums of parts, by running both over the reels together.

A `Network` is a sum of parts as one graph: its value on a screen is the sum, over its paths, of the product of their
edges' factors. Lines that agree on their first reels, or on their last, share their edges there. For two networks, a
matrix has the weight that has reached each pair of their states. A mean is the product with the network that gives 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from oddsverify.games.slots.engines.automata import Array, Machine, Part, exact_type
from oddsverify.games.slots.engines.mixture import Step
from oddsverify.games.slots.engines.reels import Channel, Reel
from oddsverify.games.slots.work import past_the_limit

_AT_ONCE = 1 << 21  # Pairs of edges.
_WORK_PER_PAIR = 1 / 2  # In the units of a limit, which are the sweep's.

_Link = tuple[int, Channel, int]  # From a node of the graph of lines, by a channel, to another.


class _Layer(NamedTuple):
    """The edges across one reel, in order of their `targets`. Each has one of the `rows` of the blocks' factors."""

    sources: Array
    targets: Array
    rows: Array
    blocks: list[tuple[Channel, Array]]
    size: int  # The number of states after it.


def _links(lines: Sequence[tuple[Channel, ...]], middle: int) -> list[list[_Link]]:
    """The lines as a graph. Before the `middle` reel a node is how a line began, and after it how a line will end."""
    layers = []
    before = [0] * len(lines)
    for reel in range(len(lines[0])):
        nodes: dict[tuple[Channel, ...], int] = {}
        kept = slice(reel + 1) if reel < middle else slice(reel + 1, None)
        after = [nodes.setdefault(line[kept], len(nodes)) for line in lines]
        links = [(source, line[reel], target) for source, line, target in zip(before, lines, after, strict=True)]
        layers.append(links if reel == middle else list(dict.fromkeys(links)))
        before = after
    return layers


def _fewest_links(machine: Machine, lines: Sequence[tuple[Channel, ...]]) -> list[list[_Link]]:
    def pairs(layers: list[list[_Link]]) -> int:
        return sum((len(links) * len(edges.sources)) ** 2 for links, edges in zip(layers, machine.edges, strict=True))

    return min((_links(lines, middle) for middle in range(len(machine.layers) if len(lines) > 1 else 1)), key=pairs)


class Network:
    """The sum of some parts on so many reels. It has a first state for each machine, and all their `ends`."""

    def __init__(self, parts: Iterable[Part], reels: int) -> None:
        lines: dict[Machine, list[tuple[Channel, ...]]] = {}
        for part in parts:
            lines.setdefault(part.machine, []).append(part.channels)
        self._graphs = {machine: _fewest_links(machine, own) for machine, own in lines.items()}
        self.starts, self.ends = len(lines), [end for machine in lines for end in machine.ends]
        self.layers = []
        firsts = list(range(self.starts))
        for reel in range(reels):
            layer, firsts = self._layer(reel, firsts)
            self.layers.append(layer)

    def _layer(self, reel: int, firsts: list[int]) -> tuple[_Layer, list[int]]:
        """Given the number of each machine's first state before a reel: its layer, and those numbers after it."""
        columns = [np.zeros((3, 0), np.intp)]
        blocks, rows, size, next_firsts = list[tuple[Channel, Array]](), 0, 0, []
        for (machine, graph), first in zip(self._graphs.items(), firsts, strict=True):
            edges, before = machine.edges[reel], len(machine.layers[reel])
            after = len(machine.layers[reel + 1] if reel + 1 < len(machine.layers) else machine.ends)
            block_rows: dict[Channel, Array] = {}
            for source, channel, target in graph[reel]:
                if channel not in block_rows:
                    block_rows[channel] = rows + np.arange(len(edges.factors))
                    blocks.append((channel, edges.factors))
                    rows += len(edges.factors)
                sources, targets = first + source * before + edges.sources, size + target * after + edges.targets
                columns.append(np.stack([sources, targets, block_rows[channel]]))
            next_firsts.append(size)
            size += after * (1 + max(target for _, _, target in graph[reel]))
        table = np.concatenate(columns, axis=1)
        table = table[:, np.argsort(table[1], kind="stable")]
        return _Layer(table[0], table[1], table[2], blocks, size), next_firsts

    def factors(self, at: int, reel: Reel) -> Array:
        """Each row's factor in each of a reel's faces."""
        tables = [table[:, reel.inputs(channel)] for channel, table in self.layers[at].blocks]
        return np.concatenate(tables) if tables else np.zeros((0, len(reel.faces)), np.int64)


def _no_view(face: object) -> None:
    return None


def unit(reels: int) -> Network:
    """The network that gives 1."""
    machine = Machine([[((1, 0),)]] * reels, [1])
    return Network([Part(machine, (Channel(_no_view, (None,)),) * reels)], reels)


def _largest(table: Array) -> int:
    return max(1, int(table.max(initial=0)))


def weighted_product(left: Array, weights: Sequence[int], right: Array) -> Array:
    """For each row of `left` and each of `right`, the weighted sum of the products of their columns."""
    kind = exact_type(_largest(left) * _largest(right) * sum(weights))
    weighted, columns = left.astype(kind) * np.array(weights, kind), right.T.astype(kind)
    if kind is not object or min(len(left), len(right)) < 8:
        product: Array = weighted @ columns
        return product
    from flint import fmpz_mat

    entries = (fmpz_mat(weighted.tolist()) * fmpz_mat(columns.tolist())).entries()
    return np.array(list(map(int, entries)), object).reshape(len(left), len(right))


class _Crossing:
    """Takes the weights of the pairs of states of two networks across one reel."""

    def __init__(self, ours: _Layer, theirs: _Layer) -> None:
        self._ours, self._theirs = ours, theirs
        self._their_targets, self._their_firsts = np.unique(theirs.targets, return_index=True)
        self._fan_in = _largest(np.bincount(ours.targets)) * _largest(np.bincount(theirs.targets))
        rows = max(1, _AT_ONCE // max(1, len(theirs.targets)))
        slices = [slice(start, start + rows) for start in range(0, len(ours.targets) * bool(theirs.targets.size), rows)]
        self._pieces = [(some, *np.unique(ours.targets[some], return_index=True)) for some in slices]

    def __call__(self, before: Array, kernel: Array, arrivals: int) -> Array:
        """`kernel` has the weight of each pair of rows. So many `arrivals` like this one will be added up."""
        ours, theirs = self._ours, self._theirs
        kind = exact_type(_largest(before) * _largest(kernel) * self._fan_in * arrivals)
        before, kernel = before.astype(kind, copy=False), kernel.astype(kind, copy=False)
        after = np.zeros((ours.size, theirs.size), kind)
        for some, targets, firsts in self._pieces:
            terms = before[ours.sources[some]][:, theirs.sources] * kernel[ours.rows[some]][:, theirs.rows]
            summed = np.add.reduceat(np.add.reduceat(terms, self._their_firsts, axis=1), firsts, axis=0)
            after[targets[:, None], self._their_targets] += summed
        return after


def check_size(first: Network, second: Network, repeats: Sequence[int], limit: int) -> None:
    """Refuse to cross each reel so many times with two networks, if that is too much. A mean never is."""
    layers = zip(first.layers, second.layers, repeats, strict=True)
    pairs = sum(times * len(ours.rows) * max(0, len(theirs.rows) - 1) for ours, theirs, times in layers)
    if (work := int(pairs * _WORK_PER_PAIR)) > limit:
        raise past_the_limit(f"taking the lines in pairs is {work:,} steps of work, past the limit of {limit:,}")


def by_kernels(first: Network, second: Network, steps: Sequence[Sequence[Step]], kernels: Iterable[Any]) -> list[Array]:
    """For each end of the paths, the weight of each pair of the networks' ends.

    Each reel has a list of `kernels`, one for each variant: the weight of each pair of the networks' rows.
    """
    weights = {0: np.ones((first.starts, second.starts), np.int64)}
    for ours, theirs, layer, of_variant in zip(first.layers, second.layers, steps, kernels, strict=True):
        cross, arrivals = _Crossing(ours, theirs), np.bincount([step.target for step in layer]).tolist()
        before, weights = weights, {}
        for source, variant, target in layer:
            arrived = cross(before[source], of_variant[variant], arrivals[target])
            weights[target] = weights[target] + arrived if target in weights else arrived
    return [weights[end] for end in range(len(weights))]


def together(first: Network, second: Network, reels: Sequence[Reel], steps: Sequence[Sequence[Step]]) -> list[Array]:
    """The same, for two networks that read one screen."""

    def kernels(at: int, reel: Reel) -> list[Array]:
        ours, theirs = first.factors(at, reel), second.factors(at, reel)
        return [weighted_product(ours[:, faces], weights, theirs[:, faces]) for faces, weights in reel.variants]

    return by_kernels(first, second, steps, (kernels(at, reel) for at, reel in enumerate(reels)))
