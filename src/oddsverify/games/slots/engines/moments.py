"""The expected product of two networks, by running both over the reels together.

A *network* is a sum of terms of a win, such as lines, as one graph. It has a *layer* of edges across each reel, and
each edge has a factor on each face. A *route* through it counts as the product of its factors and its end's value.

A variance needs the square of the win, which is the product of the network of all its parts with itself. A mean is the
product with the network that always gives 1.

A network's value is a sum over its routes, so a product of two is a sum over pairs of routes. Along one pair, each reel
gives a factor that depends on that reel alone. The reels are independent, so each reel's faces can be summed first. The
*kernel* of a reel has those sums: for each pair of edges, the faces' weights times the factors of both edges.

Say that a reel shows a symbol once with weight 3 and twice with weight 1, and an edge has that count as its factor.
Paired with 1, the edge gives 3 × 1 + 1 × 2 = 5. Paired with itself, it gives 3 × 1 + 1 × 4 = 7.

>>> counts = np.array([[1, 2]])
>>> weighted_product(counts, [3, 1], np.array([[1, 1], [1, 2]])).tolist()
[[5, 7]]

What is left is to carry a matrix across the reels, with the weight that has reached each pair of states.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import Array, exact_type, largest
from oddsverify.games.slots.engines.mixture import PathStep
from oddsverify.games.slots.engines.networks import Network, NetworkLayer
from oddsverify.games.slots.engines.reels import Reel
from oddsverify.games.slots.work import past_the_limit

_PAIRS_AT_ONCE = 1 << 21  # Of edges. This bounds the memory that a reel takes.
_PAIRS_PER_WORK = 2  # So many pairs of edges count as one unit of a slot's limit.
_ROWS_TO_MERGE = 200  # With fewer, finding the equal rows takes longer than it saves.
_ROWS_FOR_FLINT = 8  # With fewer, converting to flint's matrices takes longer than it saves.


def _factor_bound(numbers: Array) -> int:
    """Give a bound on some numbers that is at least 1, so that a product of bounds also bounds each of its factors."""
    return max(1, largest(numbers))


def _distinct_rows(table: Array) -> tuple[Array, Array]:
    """Give a table with each different row once, and the place in it of each of the given table's rows."""
    numbers: dict[tuple[int, ...], int] = {}
    places = np.array([numbers.setdefault(tuple(row), len(numbers)) for row in table.tolist()])
    return np.array(list(numbers), table.dtype), places


def weighted_product(left: Array, weights: Sequence[int], right: Array) -> Array:
    """Give the matrix whose entry i, j is the sum over k of `left[i, k] * weights[k] * right[j, k]`, exactly."""
    if min(len(left), len(right)) < _ROWS_TO_MERGE:
        return _product_of_rows(left, weights, right)
    # An automaton that counts has the same factors on the edges from many of its states.
    left_rows, left_places = _distinct_rows(left)
    right_rows, right_places = _distinct_rows(right)
    product: Array = _product_of_rows(left_rows, weights, right_rows)[np.ix_(left_places, right_places)]
    return product


def _product_of_rows(left: Array, weights: Sequence[int], right: Array) -> Array:
    """Give the `weighted_product` by multiplying out every row, in numbers that cannot overflow."""
    number_type = exact_type(_factor_bound(left) * _factor_bound(right) * sum(weights))
    weighted_left = left.astype(number_type) * np.array(weights, number_type)
    right_columns = right.T.astype(number_type)
    if number_type == np.int64 or min(len(left), len(right)) < _ROWS_FOR_FLINT:
        product: Array = weighted_left @ right_columns
        return product
    # numpy multiplies Python's integers one by one, which flint does far sooner.
    from flint import fmpz_mat

    flint_product = fmpz_mat(weighted_left.tolist()) * fmpz_mat(right_columns.tolist())
    entries = [int(entry) for entry in flint_product.entries()]
    return np.array(entries, object).reshape(len(left), len(right))


class _EdgeBatch(NamedTuple):
    """Some `edges` of a layer, with their different `targets`, and where the run of edges to each target starts."""

    edges: slice
    targets: Array
    run_starts: Array

    @staticmethod
    def of(layer: NetworkLayer, edges: slice) -> _EdgeBatch:
        targets, run_starts = np.unique(layer.targets[edges], return_index=True)
        return _EdgeBatch(edges, targets, run_starts)


class _LayerPair:
    """The layers of two networks on one reel. The first has the rows of every matrix, and the second the columns."""

    def __init__(self, first: NetworkLayer, second: NetworkLayer) -> None:
        self._first = first
        self._second = second
        # At most so many pairs of edges lead to one pair of states.
        self._fan_in = _factor_bound(np.bincount(first.targets)) * _factor_bound(np.bincount(second.targets))
        self._all_of_second = _EdgeBatch.of(second, slice(None))
        self._batches_of_first = []
        if len(second.targets):
            batch_size = max(1, _PAIRS_AT_ONCE // len(second.targets))
            for start in range(0, len(first.targets), batch_size):
                self._batches_of_first.append(_EdgeBatch.of(first, slice(start, start + batch_size)))

    def cross(self, before: Array, kernel: Array, arrivals: int) -> Array:
        """Give the weight of each pair of states after the reel, from that of each pair `before` it.

        The result's type has room for the sum of so many `arrivals` like it.
        """
        number_type = exact_type(_factor_bound(before) * _factor_bound(kernel) * self._fan_in * arrivals)
        before = before.astype(number_type, copy=False)
        kernel = kernel.astype(number_type, copy=False)
        after = np.zeros((self._first.size, self._second.size), number_type)
        for batch in self._batches_of_first:
            # These two have a row for each edge of the batch, and a column for each edge of the second layer.
            at_sources = before[self._first.sources[batch.edges]][:, self._second.sources]
            on_edges = kernel[self._first.rows[batch.edges]][:, self._second.rows]
            by_second_target = np.add.reduceat(at_sources * on_edges, self._all_of_second.run_starts, axis=1)
            by_both_targets = np.add.reduceat(by_second_target, batch.run_starts, axis=0)
            after[batch.targets[:, None], self._all_of_second.targets] += by_both_targets
        return after


def work_of_crossing(first: Network, second: Network, repeats: Sequence[int]) -> int:
    """Give the work of crossing each reel with two networks, as often as `repeats` says, in the units of a limit."""
    pairs = 0
    for first_layer, second_layer, crossings in zip(first.layers, second.layers, repeats, strict=True):
        # One edge of the second network is free, so that a mean is never refused.
        pairs += crossings * len(first_layer.rows) * max(0, len(second_layer.rows) - 1)
    return pairs // _PAIRS_PER_WORK


def check_size(first: Network, second: Network, repeats: Sequence[int], limit: int) -> None:
    """Raise `LimitError` if it is too much work to cross each reel with two networks, as often as `repeats` says."""
    work = work_of_crossing(first, second, repeats)
    if work > limit:
        raise past_the_limit(f"taking the lines in pairs is {work:,} steps of work, past the limit of {limit:,}")


def by_kernels(
    first: Network, second: Network, steps: Sequence[Sequence[PathStep]], kernels: Iterable[Sequence[Array]]
) -> list[Array]:
    """Give a matrix for each end of a mixture's paths, with the weight that reaches each pair of the networks' ends.

    Each of a reel's `steps` leads from one node of the paths to another, by one *variant*, or set of faces. For each
    reel, `kernels` has the kernel of each variant, by the `rows` of the two networks' layers.
    """
    by_node: dict[int, Array] = {0: np.ones((first.start_count, second.start_count), np.int64)}
    layer_pairs = map(_LayerPair, first.layers, second.layers)
    for layer_pair, reel_steps, reel_kernels in zip(layer_pairs, steps, kernels, strict=True):
        arrivals = Counter(step.target for step in reel_steps)
        by_next_node: dict[int, Array] = {}
        for step in reel_steps:
            weights = layer_pair.cross(by_node[step.source], reel_kernels[step.variant], arrivals[step.target])
            if step.target in by_next_node:
                weights = weights + by_next_node[step.target]
            by_next_node[step.target] = weights
        by_node = by_next_node
    return [by_node[end] for end in range(len(by_node))]


def on_one_screen(
    first: Network, second: Network, reels: Sequence[Reel], steps: Sequence[Sequence[PathStep]]
) -> list[Array]:
    """Give the matrices of `by_kernels` for two networks that both read the same screen of these reels."""

    def kernels_of(reel_number: int, reel: Reel) -> list[Array]:
        first_factors = first.factors(reel_number, reel)
        second_factors = second.factors(reel_number, reel)
        return [
            weighted_product(first_factors[:, face_numbers], weights, second_factors[:, face_numbers])
            for face_numbers, weights in reel.variants
        ]

    return by_kernels(first, second, steps, (kernels_of(number, reel) for number, reel in enumerate(reels)))
