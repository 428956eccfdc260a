"""A network's value on many screens at once, as an array with an axis for each reel.

Each reel has some *cases*, and `weights[face, case]` is the weight of a face in a case. The result has an entry for
each way to take one case of each reel: the weighted sum, over those screens, of the pay or of a power of it.

The pay is linear in each reel's factors, so for its own sum the faces of a case can be added up first. A power is not,
so every screen must be paid. But once the first reel's face is known, few edges are alive, and many faces of another
reel have the same factors on those. Only one screen of each kind is then paid.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from oddsverify.counting.progress import progress
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.moments import weighted_product
from oddsverify.games.slots.engines.networks import Network

_LEFT_REELS = 2  # The pay is the product of two matrices: that of so many reels from the left, and that of the rest.
_SCREENS_PAID_AT_ONCE = 1 << 22  # With far fewer, the time goes on reading the same large matrix again and again.
_SCREENS_RAISED_AT_ONCE = 1 << 17  # So many floats stay in the processor's cache while their powers are taken.

_Multiply = Callable[[Array, Array], Array]


class _Edges(NamedTuple):
    """Some edges across a reel, with their `sources` and `targets`, and a row of `factors` for each."""

    sources: Array
    targets: Array
    factors: Array


def _exact_product(left: Array, right: Array) -> Array:
    return weighted_product(left, [1] * len(right), right.T)


def _halves(reels: Sequence[_Edges], ends: Sequence[Array], multiply: _Multiply) -> tuple[Array, Array]:
    """Give two matrices whose product has the value of each screen, where a screen is one column of each reel.

    The first has a row for each screen of the left reels, and the second a column for each screen of the rest. `ends`
    has the value of each of the network's ends, as an array of one row and one column.
    """
    # By state, these have the value of the routes to it or from it, on each screen of the reels that those cross.
    behind = {int(start): np.ones((1, 1), np.int64) for start in reels[0].sources}
    for edges in reels[:_LEFT_REELS]:
        behind = {
            state: multiply(known.T, factors).reshape(1, -1)
            for state, known, factors in _joining(edges.targets, edges.sources, edges.factors, behind)
        }
    ahead = dict(enumerate(ends))
    for edges in reversed(reels[_LEFT_REELS:]):
        ahead = {
            state: multiply(factors.T, known).reshape(1, -1)
            for state, known, factors in _joining(edges.sources, edges.targets, edges.factors, ahead)
        }
    between = [state for state in behind if state in ahead]
    sizes = [edges.factors.shape[1] for edges in reels]
    # A row of zeros gives each matrix its shape, even if no route crosses all the reels.
    left = [np.zeros((1, math.prod(sizes[:_LEFT_REELS])), np.int64), *(behind[state] for state in between)]
    right = [np.zeros((1, math.prod(sizes[_LEFT_REELS:])), np.int64), *(ahead[state] for state in between)]
    return np.concatenate(left).T, np.concatenate(right)


def _joining(
    new_states: Array, old_states: Array, factors: Array, known: dict[int, Array]
) -> Iterator[tuple[int, Array, Array]]:
    """Yield each new state that edges join to `known` ones, with the known values and the factors of each edge."""
    edges_by_state: dict[int, list[int]] = {}
    for edge, (new_state, old_state) in enumerate(zip(new_states.tolist(), old_states.tolist(), strict=True)):
        if old_state in known:
            edges_by_state.setdefault(new_state, []).append(edge)
    for state, edges in edges_by_state.items():
        yield state, np.concatenate([known[old] for old in old_states[edges].tolist()]), factors[edges]


def summed_pays(network: Network, factors: Sequence[Array], weights: Sequence[Array], ends: Sequence[int]) -> Array:
    """Give the weighted sum of the pays in each case, exactly, where the network's `ends` are worth so much."""
    reels = []
    for layer, reel_factors, reel_weights in zip(network.layers, factors, weights, strict=True):
        reels.append(_Edges(layer.sources, layer.targets, _exact_product(reel_factors, reel_weights)[layer.rows]))
    left, right = _halves(reels, [np.array([[end]], object) for end in ends], _exact_product)
    return _exact_product(left, right).reshape([reel_weights.shape[1] for reel_weights in weights])


class _KindsOfFace(NamedTuple):
    """The `edges` that are alive on a reel, with a column of factors for each kind of face, and its `weights`."""

    edges: _Edges
    weights: Array


def _kinds_of_face(edges: _Edges, weights: Array) -> _KindsOfFace:
    """Join the faces that have the same factors on these edges."""
    faces_by_factors: dict[bytes, list[int]] = {}
    for face, column in enumerate(edges.factors.T):
        faces_by_factors.setdefault(column.tobytes(), []).append(face)
    kinds = list(faces_by_factors.values())
    factors = edges.factors[:, [faces[0] for faces in kinds]]
    return _KindsOfFace(edges._replace(factors=factors), np.stack([weights[faces].sum(axis=0) for faces in kinds]))


class PowersOfPay:
    """Sums the powers of a network's pay in floats, by paying every kind of screen.

    No number is negative, so each result is off by a small part of itself, which its user must allow for.
    """

    def __init__(
        self, network: Network, factors: Sequence[Array], weights: Sequence[Array], ends: Sequence[float]
    ) -> None:
        self._ends = [np.array([[end]]) for end in ends]
        self._weights = [reel_weights.astype(float) for reel_weights in weights]
        self._reels = [
            _Edges(layer.sources, layer.targets, reel_factors.astype(float)[layer.rows])
            for layer, reel_factors in zip(network.layers, factors, strict=True)
        ]
        self._first_reel = _kinds_of_face(self._reels[0], self._weights[0])

    def _reels_after(self, first_kind: int) -> list[_KindsOfFace]:
        """Give the kinds of face of each reel, if the first reel shows this kind."""
        first_edges, first_weights = self._first_reel
        only_this = slice(first_kind, first_kind + 1)
        edges = first_edges._replace(factors=first_edges.factors[:, only_this])
        is_alive = edges.factors[:, 0] > 0
        reels = [_KindsOfFace(_Edges(*(array[is_alive] for array in edges)), first_weights[only_this])]
        for edges, weights in zip(self._reels[1:], self._weights[1:], strict=True):
            is_alive = np.isin(edges.sources, reels[-1].edges.targets)
            reels.append(_kinds_of_face(_Edges(*(array[is_alive] for array in edges)), weights))
        return reels

    def sizes(self) -> Iterator[tuple[int, int]]:
        """Yield the screens to pay, and the floats to hold at once, for each kind of face of the first reel."""
        for first_kind in range(len(self._first_reel.weights)):
            reels = self._reels_after(first_kind)
            widths = [max(kinds.weights.shape) for kinds in reels]  # An axis is first of kinds, and then of cases.
            states_between = len(np.unique(reels[:_LEFT_REELS][-1].edges.targets))
            of_the_right = math.prod(widths[_LEFT_REELS:])
            cases_of_the_right = math.prod(kinds.weights.shape[1] for kinds in reels[_LEFT_REELS:])
            held = states_between * of_the_right + math.prod(widths[:_LEFT_REELS]) * cases_of_the_right
            yield math.prod(widths), held

    def sums(self, squarings: int) -> list[Array]:
        """Give the weighted sums of the 2nd power in each case, then those of the 4th, and so on, so many times."""
        shape = [weights.shape[1] for weights in self._weights]
        sums = [np.zeros(shape) for _ in range(squarings)]
        first_kinds = range(len(self._first_reel.weights))
        with progress(len(first_kinds), "windows") as advance:
            for first_kind in first_kinds:
                for total, part in zip(sums, self._sums_with(first_kind, squarings), strict=True):
                    total += part.reshape(shape)
                advance(1)
        return sums

    def _sums_with(self, first_kind: int, squarings: int) -> list[Array]:
        """Give the parts of the `sums` in which the first reel shows this kind of face."""
        reels = self._reels_after(first_kind)
        left, right = _halves([kinds.edges for kinds in reels], self._ends, np.matmul)
        by_left_screen: list[list[Array]] = [[] for _ in range(squarings)]
        for some_left in _in_blocks(left.astype(float), _SCREENS_PAID_AT_ONCE // right.shape[1]):
            for powers in _in_blocks(some_left @ right, _SCREENS_RAISED_AT_ONCE // right.shape[1]):
                for rows in by_left_screen:
                    np.square(powers, out=powers)
                    rows.append(_weighed(powers, [kinds.weights for kinds in reels[_LEFT_REELS:]]))
        left_weights = reduce(np.kron, [kinds.weights for kinds in reels[:_LEFT_REELS]])
        return [left_weights.T @ np.concatenate(rows) for rows in by_left_screen]


def _in_blocks(matrix: Array, rows: int) -> list[Array]:
    """Split a matrix into blocks of so many rows, or of one row if that number is 0."""
    rows = max(rows, 1)
    return [matrix[start : start + rows] for start in range(0, len(matrix), rows)]


def _weighed(values: Array, weights: Sequence[Array]) -> Array:
    """Turn a matrix with a column for each screen of some reels into one with a column for each of their cases."""
    rows = len(values)
    for reel_weights in reversed(weights):  # Each turn sums over the last axis, and puts the new one first.
        values = reel_weights.T @ values.reshape(-1, len(reel_weights)).T
    return values.reshape(-1, rows).T.copy()  # With no reels it would be a view of values that are still to change.
