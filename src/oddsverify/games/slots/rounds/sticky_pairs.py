"""The variance of a series with sticky symbols, from the pairs of its spins.

The square of a series' total is the sum of the squares of its wins, plus twice the product of each pair. The wins of
two spins are tied only by the cells that the first leaves held, reel by reel. So a pair of spins has independent
reels, just as one spin has, and the engine of moments can count it.

That engine weighs a reel by its *factors*: a matrix with a row for each step of the paying automaton on that reel,
and a column for each face. (The *paying automaton* reads a screen reel by reel, and ends in its win.) For a pair of
spins it takes a *kernel* for each reel instead: the weight of each step in the first spin together with each step in
the second.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np

from oddsverify.arithmetic.bounds import Figure
from oddsverify.games.slots.awards import NO_AWARD, Notes
from oddsverify.games.slots.engines.counting import MixtureCounter
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.moments import by_kernels, check_size, weighted_product
from oddsverify.games.slots.mechanics.sticky import Held, Sticky, covered
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.plays import SummedPlay
from oddsverify.games.slots.rounds.sticky_memories import covering_countings
from oddsverify.games.slots.screens import Window

_SLOWDOWN = 4  # A pair of spins has numbers too long for numpy's own.


class StickySeries(SummedPlay):
    """All the spins of a series as one play, given the memory of each. It has only a mean and a square."""

    def __init__(self, name: str, mode: Mode, memories: Sequence[Notes]) -> None:
        super().__init__(name, plays=len(memories))
        self._mode = mode
        self._memories = memories
        self._spins = [mode.spin(memory) for memory in memories]
        self._sticky = next(mechanic for mechanic in mode.remembering if isinstance(mechanic, Sticky))

    def is_possible(self) -> bool:
        """Tell whether the series can be counted by pairs: its spins award nothing, and are simple for each draw."""
        draws_of_awards = {award.draws for spin in self._spins for award in spin.awards()}
        are_simple = all(counting.mixture.is_simple and counting.follows_automata for counting, _ in self._covering)
        return are_simple and draws_of_awards == {NO_AWARD.draws}

    def mean(self) -> Figure:
        return sum((spin.mean() for spin in self._spins), Fraction(0))

    def mean_square(self) -> Figure:
        draws = []
        for index, (covering, chance) in enumerate(self._covering):
            countings = [self._mode.countings(memory)[index][0] for memory in self._memories]
            draws.append(_StickyDraw(self._sticky, countings, covering, chance))
        pairs_of_spins = list(combinations(range(len(self._spins)), 2))
        self._check_size(draws[0], pairs=len(pairs_of_spins) * len(draws) ** 2)

        products = Fraction(0)
        for (first, second), first_draw, second_draw in product(pairs_of_spins, draws, draws):
            products += first_draw.product_of_wins(first, second_draw, spins_between=second - first - 1)
        return sum((spin.square() for spin in self._spins), Fraction(0)) + 2 * products

    @cached_property
    def _covering(self) -> list[tuple[MixtureCounter, Fraction]]:
        """For each draw, a counter of a spin that can show every face of the series, and the draw's chance."""
        return covering_countings(self._mode, self._sticky, self._memories[0])

    def _check_size(self, draw: _StickyDraw, pairs: int) -> None:
        """Raise `LimitError` if counting so many pairs of spins is past the slot's limit."""
        repeats_by_layer = [_SLOWDOWN * pairs] * len(draw.automaton.layers)
        check_size(draw.automaton, draw.automaton, repeats_by_layer, self._mode.work.limit)


class _StickyDraw:
    """One draw of all that comes before the reels stop, which has this `chance` in every spin of the series.

    `countings` has its counting in each spin, by index. The `covering` counting has every face of them all, so its
    one `automaton` serves every spin.
    """

    def __init__(
        self, sticky: Sticky, countings: Sequence[MixtureCounter], covering: MixtureCounter, chance: Fraction
    ) -> None:
        self.automaton = covering.paid
        # A simple mixture ends in just one way, whose extras hold the multiplier of the whole spin.
        extras, _ = covering.mixture.ends[0][0]
        self._scale = chance * extras.multiplier
        self._sticky = sticky
        self._countings = countings
        self._factors = [self.automaton.factors(index, reel) for index, reel in enumerate(covering.reels)]
        self._columns = [{face.counted: column for column, face in enumerate(reel.faces)} for reel in covering.reels]
        self._factors_by_held = cache(self._sum_factors_by_held)
        self._factors_given = cache(self._sum_factors_given)

    def product_of_wins(self, spin: int, later: _StickyDraw, spins_between: int) -> Fraction:
        """Give the part of the expected product of two wins that has this draw in a `spin` and the `later` one after.

        Given what the first spin leaves held, the later one is like the spin with the index `spins_between`, in a
        series that began with those cells held.
        """

        def kernel(reel: int) -> list[Array]:
            by_held = self._factors_by_held(spin, reel)
            first = np.stack(list(by_held.values()), axis=1)
            second = np.stack([later._factors_given(spins_between, reel, held) for held in by_held], axis=1)
            return [weighted_product(first, [1] * len(by_held), second)]

        steps = self._countings[0].mixture.steps
        (weights,) = by_kernels(self.automaton, later.automaton, steps, map(kernel, range(len(steps))))
        pairs_of_wins = product(self.automaton.ends, later.automaton.ends)
        weighted = Fraction(0)
        for (first_win, second_win), weight in zip(pairs_of_wins, weights.ravel().tolist(), strict=True):
            weighted += first_win * second_win * weight
        total_weight = self._total_weight(spin) * later._total_weight(spins_between)
        return self._scale * later._scale * weighted / total_weight

    def _total_weight(self, spin: int) -> int:
        """Give the weight of all the screens of a spin."""
        return math.prod(self._countings[spin].mixture.totals)

    def _windows(self, spin: int, reel: int) -> dict[Window, int]:
        """Give the weight of each window that a reel shows in a spin."""
        (faces,) = self._countings[spin].mixture.variants[reel]
        return {face.counted: weight for face, weight in faces.items()}

    def _sum_factors_by_held(self, spin: int, reel: int) -> dict[Held, Array]:
        """Give a reel's weighted factors in a spin, split by what the reel then holds."""
        windows_by_held: defaultdict[Held, list[tuple[Window, int]]] = defaultdict(list)
        for window, weight in self._windows(spin, reel).items():
            windows_by_held[self._sticky.sticking(window)].append((window, weight))
        return {held: self._sum_factors(reel, windows) for held, windows in windows_by_held.items()}

    def _sum_factors_given(self, spin: int, reel: int, held: Held) -> Array:
        """Give a reel's weighted factors in a spin, had the series begun with these cells held."""
        windows = self._windows(spin, reel).items()
        return self._sum_factors(reel, ((covered(window, held), weight) for window, weight in windows))

    def _sum_factors(self, reel: int, windows: Iterable[tuple[Window, int]]) -> Array:
        """Add up the factors of some of a reel's windows, each times its weight."""
        weights: Counter[int] = Counter()
        for window, weight in windows:
            weights[self._columns[reel][window]] += weight
        factors = self._factors[reel][:, list(weights)]
        ones = np.ones((1, len(weights)), np.int64)
        return weighted_product(factors, list(weights.values()), ones)[:, 0]
