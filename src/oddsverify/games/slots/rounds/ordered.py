"""An ordered series as a shortcut sees it.

Following an ordered series spin by spin takes a state for each memory and each number of spins left. Most figures need
less. A *shortcut* gives other plays that stand in for the series, and are right for the figures that are needed.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from oddsverify.games.slots.awards import Award, Label, Notes
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.plays import Following, SlotPlay


class NeededFigures(Enum):
    """What the plays must get right. The less that is, the more shortcuts they may take."""

    MEAN = 1  # How often each play comes, too.
    VARIANCE = 2  # The mean and the higher moments too.
    MISSES = 3  # Whether a round wins anything.
    ALL = 4


class OrderedSeries(NamedTuple):
    """A series of the feature called `name`, which has no states. It starts with so many `spins` and a `memory`.

    `spins` is already cut to any `max_plays`. The functions make the plays that a shortcut may build on:

    - `others(award)` gives the chance of each set of plays of other features that one of its awards leads to.
    - `lone_spin(spin, labels)` gives the play of a spin that leads only to those other features.
    - `spin_by_spin(memory)` gives the series in full, from another first memory.
    - `alike_spins()` gives its spins and their retriggers as if the memory never changed and it had no `max_plays`.
    """

    name: str
    mode: Mode
    spins: int
    memory: Notes
    others: Callable[[Award], Mapping[Following, Fraction]]
    lone_spin: Callable[[Spin, tuple[Label, ...]], SlotPlay]
    spin_by_spin: Callable[[Notes], Following]
    alike_spins: Callable[[], Following]


# It gives None if it does not apply, and raises `LimitError` if it knows that no route can meet the need.
Shortcut: TypeAlias = Callable[[OrderedSeries, NeededFigures], Following | None]
