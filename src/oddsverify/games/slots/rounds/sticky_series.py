"""A series with sticky symbols, without a chain over whole screens.

Where nothing ties what lands on one reel to the others, each reel's held cells are a chain of their own. So every spin
of the series has independent reels, and so has every pair of its spins.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import NO_AWARD, Notes, name_of
from oddsverify.games.slots.engines.automata import Array
from oddsverify.games.slots.engines.counting import Counting
from oddsverify.games.slots.engines.moments import by_kernels, check_size, weighted_product
from oddsverify.games.slots.mechanics.sticky import Held, Sticky, covered
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.plays import Means, Play
from oddsverify.games.slots.screens import Window

_SLOWER = 4  # A pair of spins has numbers too long for numpy's own.


def _sticky_of(mode: Mode) -> Sticky | None:
    """Its sticky symbols, if they are all that changes in a series, and no effect can tie the reels together."""
    if mode.changing != ["sticky"] or any(rules.keys.has("effect") for rules in mode.rules):
        return None
    return next(one for one in mode.remembering if isinstance(one, Sticky))


def _holding(memory: Notes, held: Iterable[Held | Distribution[Held]]) -> Notes:
    return tuple((dict(memory) | {"sticky": tuple(held)}).items())


def _landings(mode: Mode, sticky: Sticky) -> list[list[Distribution[Held]]]:
    """For each draw that comes before a spin's reels stop: the sticky symbols that land on each reel."""
    mixtures = [mixture for rules in mode.rules for mixture, _ in rules.fresh_mixtures()]
    reels = [[Distribution(dict(faces)) for (faces,) in mixture.variants] for mixture in mixtures]
    return [[_lowest_terms(faces.map(lambda face: sticky.sticking(face.counted))) for faces in one] for one in reels]


def _nothing_held(heights: Mapping[int, int]) -> Distribution[Held]:
    return Distribution([(None,) * min(heights)])


def _lowest_terms(weights: Mapping[Held, int]) -> Distribution[Held]:
    common = math.gcd(*weights.values())
    return Distribution({held: weight // common for held, weight in weights.items()})


def _after(before: Distribution[Held], landing: Distribution[Held]) -> Distribution[Held]:
    weights: Counter[Held] = Counter()
    for (held, of_held), (landed, of_landed) in product(before.items(), landing.items()):
        weights[covered(landed, held)] += of_held * of_landed
    return _lowest_terms(weights)


def _ever_held(landing: Sequence[Held]) -> Distribution[Held]:
    found: list[Held] = [(None,) * len(landing[0])]
    for held in found:
        found += [after for after in dict.fromkeys(covered(landed, held) for landed in landing) if after not in found]
    return Distribution(found)


def _covering(mode: Mode, sticky: Sticky, memory: Notes) -> list[tuple[Counting, Fraction]]:
    """Of a spin that can show every face that any spin of the series can."""
    by_reel = zip(*_landings(mode, sticky), strict=True)
    return mode.countings(_holding(memory, (_ever_held([held for one in reel for held in one]) for reel in by_reel)))


def fewest_memories(mode: Mode, spins: int) -> int:
    """A series of so many spins can start its last with at least this many different sets of cells held."""
    if not (sticky := _sticky_of(mode)):
        return 1
    held, landing = list(map(_nothing_held, mode.rules[0].layout.heights)), _landings(mode, sticky)[0]
    for _ in range(min(spins - 1, max(map(len, sticky.held)))):
        held = list(map(_after, held, landing))
    return math.prod(map(len, held))


def memory_for_misses(mode: Mode, memory: Notes) -> Notes:
    """A first memory that does not follow the reels that have no bearing on whether a spin wins or what it awards."""
    if not (sticky := _sticky_of(mode)):
        return memory
    countings = _covering(mode, sticky, memory)
    deciding = {reel for counting, _ in countings for reel in counting.reels_that_decide_a_miss()}
    unfollowed = map(_nothing_held, mode.rules[0].layout.heights)
    return _holding(memory, (sticky.held[reel] if reel in deciding else one for reel, one in enumerate(unfollowed)))


def separate_spins(name: str, mode: Mode, memory: Notes, count: int) -> list[Notes] | None:
    """A memory for each spin of a series, by which it can be counted alone; or None, if the reels are tied together."""
    if not (sticky := _sticky_of(mode)):
        return None
    landing, *others = _landings(mode, sticky)
    if any(other != landing for other in others):
        return None
    held, memories = list(map(_nothing_held, mode.rules[0].layout.heights)), []
    for _ in range(count):
        memories.append(_holding(memory, held))
        if any(name_of(one) == name for award in mode.spin(memories[-1]).awards() for one in award.features()):
            return None
        held = list(map(_after, held, landing))
    return memories


class _Draw:
    """One draw of all that comes before the reels stop: how it is counted in each spin, and in the `covering` one."""

    def __init__(self, sticky: Sticky, spins: Sequence[Counting], covering: Counting, chance: Fraction) -> None:
        self._sticky, self._spins, self.paid = sticky, spins, covering.paid
        self.worth = chance * covering.mixture.ends[0][0][0].multiplier
        self._places = [{face.counted: at for at, face in enumerate(reel.faces)} for reel in covering.reels]
        self._factors = [self.paid.factors(at, reel) for at, reel in enumerate(covering.reels)]
        self.leaving, self.given = cache(self._leaving), cache(self._given)

    def total(self, spin: int) -> int:
        return math.prod(self._spins[spin].mixture.totals)

    def _windows(self, spin: int, reel: int) -> dict[Window, int]:
        (faces,) = self._spins[spin].mixture.variants[reel]
        return {face.counted: weight for face, weight in faces.items()}

    def _weighed(self, reel: int, windows: Iterable[tuple[Window, int]]) -> Array:
        weights: Counter[int] = Counter()
        for window, weight in windows:
            weights[self._places[reel][window]] += weight
        column = np.ones((1, len(weights)), np.int64)
        return weighted_product(self._factors[reel][:, list(weights)], list(weights.values()), column)[:, 0]

    def _leaving(self, spin: int, reel: int) -> dict[Held, Array]:
        """The weighted factors of a spin, by what it leaves held."""
        groups: dict[Held, list[tuple[Window, int]]] = {}
        for window, weight in self._windows(spin, reel).items():
            groups.setdefault(self._sticky.sticking(window), []).append((window, weight))
        return {held: self._weighed(reel, windows) for held, windows in groups.items()}

    def _given(self, spin: int, reel: int, held: Held) -> Array:
        """The weighted factors of a spin, had the series begun with these cells held."""
        return self._weighed(reel, ((covered(window, held), n) for window, n in self._windows(spin, reel).items()))

    def times(self, spin: int, later: _Draw, gap: int) -> Fraction:
        """The two draws' part in the expected product of the wins of a spin and of one that comes a `gap` later."""

        def kernel(reel: int) -> list[Array]:
            leaving = self.leaving(spin, reel)
            ours, theirs = list(leaving.values()), [later.given(gap - 1, reel, held) for held in leaving]
            return [weighted_product(np.stack(ours, axis=1), [1] * len(leaving), np.stack(theirs, axis=1))]

        steps = self._spins[0].mixture.steps
        (weights,) = by_kernels(self.paid, later.paid, steps, map(kernel, range(len(steps))))
        pairs = zip(product(self.paid.ends, later.paid.ends), weights.ravel().tolist(), strict=True)
        both = sum((ours * theirs * weight for (ours, theirs), weight in pairs), Fraction(0))
        return self.worth * later.worth * both / (self.total(spin) * later.total(gap - 1))


class WholeSeries(Play):
    """All the spins of a series as one play, where they award nothing and no paths tie their reels together."""

    def __init__(self, name: str, mode: Mode, memories: Sequence[Notes]) -> None:
        super().__init__(name, plays=len(memories))
        self._mode, self._memories, self.leads = mode, memories, {(): Fraction(1)}
        self._spins = list(map(mode.spin, memories))

    def is_possible(self) -> bool:
        draws = {award.draws for spin in self._spins for award in spin.awards()}
        are_simple = all(one.mixture.is_simple and one.follows_automata for one, _ in self._covering)
        return are_simple and draws == {NO_AWARD.draws}

    @cached_property
    def _sticky(self) -> Sticky:
        return next(one for one in self._mode.remembering if isinstance(one, Sticky))

    @cached_property
    def _covering(self) -> list[tuple[Counting, Fraction]]:
        return _covering(self._mode, self._sticky, self._memories[0])

    def mean(self) -> Fraction:
        return sum((spin.mean() for spin in self._spins), Fraction(0))

    def square(self, means: Means) -> Fraction:
        draws = [
            _Draw(self._sticky, [self._mode.countings(memory)[at][0] for memory in self._memories], covering, chance)
            for at, (covering, chance) in enumerate(self._covering)
        ]
        pairs = list(product(combinations(range(len(self._spins)), 2), draws, draws))
        repeats = [_SLOWER * len(pairs)] * len(draws[0].paid.layers)
        check_size(draws[0].paid, draws[0].paid, repeats, self._mode.work.limit)
        products = (draw.times(first, later, second - first) for (first, second), draw, later in pairs)
        return sum((spin.square() for spin in self._spins), Fraction(0)) + 2 * sum(products)
