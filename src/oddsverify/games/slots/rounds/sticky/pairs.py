"""The products of the wins of a sticky series, from each pair of its spins.

The wins of two spins are tied only by the cells that the first leaves held, reel by reel. So a pair of spins has
independent reels, just as one spin has, and the engine of moments can count it.

That engine weighs a reel by its *factors*, which `draws` explains. For a pair of spins it takes a *kernel* for each
reel instead: the weight of each edge in the first spin together with each edge in the second.

The work does not grow with the number of screens of held cells, so this way suits symbols that stick on every reel.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np

from oddsverify.games.slots.awards import Notes
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.moments import by_kernels, weighted_product, work_of_crossing
from oddsverify.games.slots.mechanics.sticky import Held, Sticky, covered
from oddsverify.games.slots.rounds.sticky.draws import StickyDraw
from oddsverify.games.slots.screens import Window

_SLOWDOWN = 4  # A pair of spins has numbers too long for numpy's own.


class PairsOfSpins:
    """Counts the pairs of spins of the series that have these `draws`. Series of different lengths share the work."""

    def __init__(self, sticky: Sticky, draws: Sequence[StickyDraw]) -> None:
        self._sticky = sticky
        self._draws = draws
        self._product = cache(self._count_product)
        self._factors_by_held = cache(self._sum_factors_by_held)
        self._factors_given = cache(self._sum_factors_given)

    def work(self, spins: int) -> int:
        """Give the work for a series of so many spins, in the units of a slot's limit."""
        network = self._draws[0].network
        pairs = spins * (spins - 1) // 2 * len(self._draws) ** 2
        return work_of_crossing(network, network, [_SLOWDOWN * pairs] * len(network.layers))

    def products(self, memories: Sequence[Notes]) -> Fraction:
        """Give the expected sum of the products of two wins, in a series whose spins have these `memories`.

        Given what a spin leaves held, a later one is like an early spin of a series that began with those cells held.
        """
        total = Fraction(0)
        for first, second in combinations(range(len(memories)), 2):
            spins_between = second - first - 1
            for first_draw, second_draw in product(self._draws, repeat=2):
                total += self._product(first_draw, memories[first], second_draw, memories[spins_between])
        return total

    def _count_product(self, first: StickyDraw, memory: Notes, later: StickyDraw, later_memory: Notes) -> Fraction:
        """Give the part of the expected product of two wins that has the `first` draw in one and the `later` after."""

        def kernel(reel: int) -> list[Array]:
            by_held = self._factors_by_held(first, memory, reel)
            of_first = np.stack(list(by_held.values()), axis=1)
            of_later = np.stack([self._factors_given(later, later_memory, reel, held) for held in by_held], axis=1)
            return [weighted_product(of_first, [1] * len(by_held), of_later)]

        (weights,) = by_kernels(first.network, later.network, first.steps, map(kernel, range(len(first.steps))))
        pairs_of_wins = product(first.network.ends, later.network.ends)
        weighted = Fraction(0)
        for (first_win, later_win), weight in zip(pairs_of_wins, weights.ravel().tolist(), strict=True):
            weighted += first_win * later_win * weight
        scale = first.chance * first.multiplier * later.chance * later.multiplier
        return scale * weighted / (first.total_weight(memory) * later.total_weight(later_memory))

    def _sum_factors_by_held(self, draw: StickyDraw, memory: Notes, reel: int) -> dict[Held, Array]:
        """Give a reel's weighted factors in a spin, split by what the reel then holds."""
        windows_by_held: defaultdict[Held, list[tuple[Window, int]]] = defaultdict(list)
        for window, weight in draw.windows(memory, reel).items():
            windows_by_held[self._sticky.sticking(window)].append((window, weight))
        return {held: _sum_factors(draw, reel, windows) for held, windows in windows_by_held.items()}

    def _sum_factors_given(self, draw: StickyDraw, memory: Notes, reel: int, held: Held) -> Array:
        """Give a reel's weighted factors in a spin, had the series begun with these cells held."""
        windows = draw.windows(memory, reel).items()
        return _sum_factors(draw, reel, ((covered(window, held), weight) for window, weight in windows))


def _sum_factors(draw: StickyDraw, reel: int, windows: Iterable[tuple[Window, int]]) -> Array:
    """Add up the factors of some of a reel's windows, each times its weight."""
    weights: Counter[int] = Counter()
    for window, weight in windows:
        weights[draw.columns[reel][window]] += weight
    factors = draw.factors[reel][:, list(weights)]
    ones = np.ones((1, len(weights)), np.int64)
    return weighted_product(factors, list(weights.values()), ones)[:, 0]
