"""The plays that stand in for a series with sticky symbols."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.bounds import Figure
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import NO_AWARD, Notes
from oddsverify.games.slots.mechanics.sticky import Sticky
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.ordered import NeededFigures, OrderedSeries
from oddsverify.games.slots.rounds.plays import Following, SummedPlay
from oddsverify.games.slots.rounds.sticky.changes import HIGHEST_ORDER, HeldChanges
from oddsverify.games.slots.rounds.sticky.draws import sticky_draws
from oddsverify.games.slots.rounds.sticky.memories import memory_for_misses, separate_memories, sticky_of
from oddsverify.games.slots.rounds.sticky.pairs import PairsOfSpins
from oddsverify.games.slots.work import past_the_limit

_Ways = tuple[PairsOfSpins, HeldChanges]


def sticky_shortcut(series: OrderedSeries, need: NeededFigures) -> Following | None:
    """Give plays that stand in for a sticky series as far as a `need` goes, or None if there are none."""
    mode = series.mode
    sticky = sticky_of(mode)
    if need is NeededFigures.ALL or sticky is None:
        return None
    if need is NeededFigures.MISSES:
        return series.spin_by_spin(memory_for_misses(mode, series.memory))
    memories = separate_memories(series.name, mode, series.memory, series.spins)
    if not memories:
        return None
    if need is NeededFigures.MEAN:  # Means add up, even though the spins are not independent.
        plays = []
        for number, memory in enumerate(memories, start=1):
            labels = (("sticky", str(number)),)
            plays.append((series.lone_spin(mode.spin(memory), labels), 1))
        return tuple(plays)
    if any(award.draws != NO_AWARD.draws for memory in memories for award in mode.spin(memory).awards()):
        return None
    ways = mode.remembered(("ways to a sticky variance", series.memory), partial(_ways_of, mode, sticky, memories[0]))
    return None if ways is None else ((_StickySeries(series.name, mode, memories, ways), 1),)


def _ways_of(mode: Mode, sticky: Sticky, memory: Notes) -> _Ways | None:
    """Give both ways to the variance of the series whose first spin has this memory, or None if they do not apply."""
    draws = sticky_draws(mode, sticky, memory)
    if not draws:
        return None
    return PairsOfSpins(sticky, draws), HeldChanges(sticky, draws, memory, mode.work.limit)


class _StickySeries(SummedPlay):
    """All the spins of a series as one play, given the memory of each. They award nothing."""

    def __init__(self, name: str, mode: Mode, memories: Sequence[Notes], ways: _Ways) -> None:
        super().__init__(name, plays=len(memories))
        self._limit = mode.work.limit
        self._memories = memories
        self._spins = [mode.spin(memory) for memory in memories]
        self._ways = ways

    def mean(self) -> Figure:
        return sum((spin.mean() for spin in self._spins), Fraction(0))

    def mean_square(self) -> Figure:
        """Give the sum of the expected squares of the wins, plus twice the expected product of each pair."""
        length = len(self._spins)
        pairs, changes = self._ways
        way = pairs if pairs.work(length) <= changes.work(length) else changes
        if way.work(length) > self._limit:
            work = f"{way.work(length):,} steps of work, past the limit of {self._limit:,}"
            raise past_the_limit(f"taking the {length} spins of {self.mode!r} in pairs is {work}")
        squares = sum((spin.square() for spin in self._spins), Fraction(0))
        return squares + 2 * way.products(self._memories)

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        if order > HIGHEST_ORDER:
            raise LimitError(f"the moments of a sticky series are bounded only up to the order {HIGHEST_ORDER}")
        _, changes = self._ways
        return changes.power_bounds(len(self._spins))[: order + 1]
