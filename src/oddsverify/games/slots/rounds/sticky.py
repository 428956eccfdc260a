"""The shortcut for a series with sticky symbols."""

from oddsverify.games.slots.rounds import sticky_memories
from oddsverify.games.slots.rounds.ordered import NeededFigures, OrderedSeries
from oddsverify.games.slots.rounds.plays import Following
from oddsverify.games.slots.rounds.sticky_pairs import StickySeries


def sticky_shortcut(series: OrderedSeries, need: NeededFigures) -> Following | None:
    """Give plays that stand in for a sticky series as far as a `need` goes, or None if there are none."""
    mode = series.mode
    if need is NeededFigures.ALL or sticky_memories.sticky_of(mode) is None:
        return None
    if need is NeededFigures.MISSES:
        return series.spin_by_spin(sticky_memories.memory_for_misses(mode, series.memory))
    memories = sticky_memories.separate_memories(series.name, mode, series.memory, series.spins)
    if not memories:
        return None
    if need is NeededFigures.MEAN:  # Means add up, even though the spins are not independent.
        plays = []
        for number, memory in enumerate(memories, start=1):
            labels = (("sticky", str(number)),)
            plays.append((series.lone_spin(mode.spin(memory), labels), 1))
        return tuple(plays)
    summed = StickySeries(series.name, mode, memories)
    return ((summed, 1),) if summed.is_possible() else None
