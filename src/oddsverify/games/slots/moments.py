"""The expectation of a sum of parts, and of the product of two sums, by running automata backward over the reels."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.errors import LimitError
from oddsverify.games.slots.automata import Product, exact_type
from oddsverify.games.slots.parts import Channel, Part, Reel

_AT_ONCE = 1 << 21
_WORK_PER_TERM = 1 / 10  # In the units of a limit, which are the sweep's.


class Moments:
    """Parts that agree on the remaining reels share the work on those."""

    def __init__(self, reels: Sequence[Reel], limit: int) -> None:
        self._reels, self._cycle, self._limit = reels, math.prod(reel.total for reel in reels), limit
        self._joint: dict[tuple[int, Channel, Channel], tuple[list[int], list[int], list[int]]] = {}

    def mean(self, parts: Sequence[Part]) -> Fraction:
        known: dict[tuple[Product, tuple[tuple[int, ...], ...]], int] = {}
        total = Fraction(0)
        for automaton, channels in parts:
            inputs = tuple(reel.weighed(channel) for reel, channel in zip(self._reels, channels, strict=True))
            if (automaton, inputs) not in known:
                ahead = [1]
                for layer, weights in zip(reversed(automaton.layers), reversed(inputs), strict=True):
                    ahead = [
                        sum(
                            weight * factor * ahead[after]
                            for weight, (factor, after) in zip(weights, moves, strict=True)
                        )
                        for moves in layer
                    ]
                known[automaton, inputs] = ahead[0]
            total += automaton.scale * known[automaton, inputs]
        return total / self._cycle

    def _together(self, at: int, first: Channel, second: Channel) -> tuple[list[int], list[int], list[int]]:
        """The pairs of inputs that two channels of a reel can read, and their weights."""
        if (at, first, second) not in self._joint:
            reel, weights = self._reels[at], dict[tuple[int, int], int]()
            for pair, weight in zip(
                zip(reel.inputs(first), reel.inputs(second), strict=True), reel.weights, strict=True
            ):
                weights[pair] = weights.get(pair, 0) + weight
            self._joint[at, first, second] = [x for x, _ in weights], [y for _, y in weights], list(weights.values())
        return self._joint[at, first, second]

    def _step(self, at: int, first: Part, second: Part, ahead: NDArray[Any]) -> NDArray[Any]:
        """For each pair of states before a reel, the weighted sum of the products of what the two go on to give."""
        xs, ys, weights = self._together(at, first.channels[at], second.channels[at])
        (our_factors, ours), (their_factors, theirs) = first.automaton.tables[at], second.automaton.tables[at]
        largest = (max(1, int(table.max())) for table in (ahead, our_factors, their_factors))
        kind = exact_type(math.prod(largest) * self._reels[at].total)
        left = our_factors[:, xs].astype(kind) * np.array(weights, kind)
        right, ours, theirs, ahead = their_factors[:, ys].astype(kind), ours[:, xs], theirs[:, ys], ahead.astype(kind)
        rows = max(1, _AT_ONCE // theirs.size)
        blocks = [
            (ahead[ours[start : start + rows, None], theirs] * right * left[start : start + rows, None]).sum(axis=2)
            for start in range(0, len(ours), rows)
        ]
        return np.concatenate(blocks)

    def _check_size(self, pairs: Sequence[tuple[Part, Part]]) -> None:
        terms = 0
        for at in range(len(self._reels)):
            different = {(a.automaton, a.channels[at:], b.automaton, b.channels[at:]) for a, b in pairs}
            for ours, our_channels, theirs, their_channels in different:
                inputs = len(self._together(at, our_channels[0], their_channels[0])[0])
                terms += len(ours.layers[at]) * len(theirs.layers[at]) * inputs
        if terms * _WORK_PER_TERM > self._limit:
            size = f"{int(terms * _WORK_PER_TERM):,} steps of work, past the limit of {self._limit:,}"
            raise LimitError(f"taking the lines in pairs is {size}: raise the slot's limit", option="limit")

    def _sum(self, times: Counter[tuple[Part, Part]]) -> Fraction:
        pairs = [pair for pair in times if pair[0].automaton.scale and pair[1].automaton.scale]
        self._check_size(pairs)
        ahead = dict.fromkeys(pairs, np.ones((1, 1), np.int64))
        for at in reversed(range(len(self._reels))):
            known: dict[object, NDArray[Any]] = {}
            for first, second in pairs:
                key = first.automaton, first.channels[at:], second.automaton, second.channels[at:]
                if key not in known:
                    known[key] = self._step(at, first, second, ahead[first, second])
                ahead[first, second] = known[key]
        terms = (a.automaton.scale * b.automaton.scale * times[a, b] * int(ahead[a, b][0, 0]) for a, b in pairs)
        return sum(terms, Fraction(0)) / self._cycle

    def product(self, firsts: Sequence[Part], seconds: Sequence[Part]) -> Fraction:
        return self._sum(Counter(product(firsts, seconds)))

    def square(self, parts: Sequence[Part]) -> Fraction:
        times: Counter[tuple[Part, Part]] = Counter()
        for first, second in combinations_with_replacement(range(len(parts)), 2):
            times[parts[first], parts[second]] += 1 if first == second else 2
        return self._sum(times)
