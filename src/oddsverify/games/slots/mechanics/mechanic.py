"""What a mechanic is: its keys and their checks, what it does to a screen, how it reduces, and its words."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from functools import partial
from itertools import product
from typing import ClassVar, NamedTuple, Self, TypeVar

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.doubts import Note
from oddsverify.games.slots.awards import Award, Extras, Feature
from oddsverify.games.slots.engines.mixture import Count, Mixture
from oddsverify.games.slots.keys import Keys
from oddsverify.games.slots.paying.tables import Paying
from oddsverify.games.slots.paying.wilds import Wilds
from oddsverify.games.slots.screens import Face, Heights, ReelStrips, Symbol
from oddsverify.games.slots.work import Work, past_the_limit

CERTAIN = Fraction(1)
_WORK_PER_WINDOW = 1000  # What one more window of a reel counts for against the slot's `limit`.
_WINDOWS_UNDER_ANY_LIMIT = 1000  # So few are allowed however low the limit is set.


@dataclass(frozen=True)
class SpinLayout:
    """What is known of a kind of spin before its mechanics are read. `coins` start a hold and win.

    The reels in `top_over` have the cell of a top reel, which is not counted in their `heights`.
    """

    strips: ReelStrips
    heights: Heights
    total_bet: Fraction
    wilds: Wilds
    paying: Paying
    coins: tuple[Symbol, ...]
    work: Work
    top_over: range

    @property
    def cells(self) -> int:
        """The number of cells on the tallest screen."""
        return sum(map(max, self.heights)) + len(self.top_over)

    @property
    def most_rows(self) -> int:
        """The greatest height that any reel can have."""
        return max(map(max, self.heights))

    @property
    def has_fixed_heights(self) -> bool:
        """Whether every reel has the same height on every spin."""
        return all(len(reel_heights) == 1 for reel_heights in self.heights)


class ScreenInPlay(NamedTuple):
    """One screen on its way through the mechanics.

    It has each reel's face, and the `payers` that will pay it, such as its lines and its scatters. Its `extras` are the
    prize, multiplier and award that it has gathered. The `counts`, such as that of a scatter which triggers, are made
    once it is finished, and each gives an award.
    """

    faces: tuple[Face, ...]
    payers: tuple[Paying, ...]
    extras: Extras = Extras()
    counts: tuple[Count, ...] = ()

    def adding(self, extras: Extras) -> ScreenInPlay:
        """Give the same screen with some more extras."""
        return self._replace(extras=self.extras.joined(extras))


class Stage(IntEnum):
    """The parts of a spin, in order. Each mechanic belongs to one."""

    STOP = 1  # The reels stop.
    REPLACE = 2  # Symbols turn into others, which leaves the screen as the player sees it.
    PAY = 3  # All else, up to the win.


class Mechanic:
    """One rule of a spin. By default each method says that it does nothing, so a subclass writes only what it needs."""

    keys: ClassVar[tuple[str, ...]] = ()  # The first names the mechanic, and what a series remembers for it.
    stage: ClassVar[Stage] = Stage.PAY
    is_of_a_series: ClassVar[bool] = False  # Whether its keys are for features only.
    most_plays: int | None = None  # The most plays that it allows a series.

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        """Make the mechanic from its keys, or give None if they do not ask for it. Raises `OddsError` for bad keys."""
        raise NotImplementedError

    # What it does to a spin.

    def play(self, screen: ScreenInPlay) -> Iterable[tuple[ScreenInPlay, Fraction]]:
        """Give all that one screen may become, with the chance of each. This is the plain rule."""
        return [(screen, CERTAIN)]

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        """Give all that a mixture of screens may become, with the chance of each."""
        return [(mixture, CERTAIN)]

    def cases(self) -> Iterable[tuple[Mechanic, Fraction]]:
        """Give a copy of the mechanic for each result of its one draw for all the reels, with that result's chance.

        Each copy has its result built in, so that the reels are independent. With no such draw, it gives itself.
        """
        return [(self, CERTAIN)]

    def counts_by_symbol(self) -> Iterable[tuple[Symbol, Count]]:
        """Give its counts that never make a win, each with its symbol. Tumbles make those on their last drop."""
        return ()

    # What a series remembers for it.

    def first_memory(self) -> Distribution[Hashable] | None:
        """Give what a series may remember for it at its start, or None if it needs no memory."""
        return None

    @property
    def memory_changes(self) -> bool:
        """Whether each spin leaves the series a new memory, as a note in its award under the first of the `keys`."""
        return False

    @property
    def carries_a_multiplier(self) -> bool:
        """Whether its memory is a multiplier that only rises, so that its spins give `Spin.carried_moments`."""
        return False

    def recalling(self, memory: Hashable) -> Mechanic:
        """Give the mechanic as it is in a series that has this memory."""
        return self

    def check_entries(self, layouts: Sequence[SpinLayout]) -> None:
        """Raise `OddsError` if the entries of a `one_of`, which have these layouts, cannot share its memory."""

    # What the review and the sheet ask of it.

    def words(self) -> Iterator[str]:
        """Yield its rules as sentences, for the sheet."""
        return iter(())

    def doubts(self) -> Iterator[Note]:
        """Yield the evidence of a slip in its keys."""
        return iter(())

    def symbols_with_roles(self) -> Iterable[Symbol]:
        """Give the symbols on which it acts, and which are therefore no blanks."""
        return ()

    def symbols_added(self) -> Iterable[Symbol]:
        """Give the symbols that it can put on the screen."""
        return ()

    def symbols_after(self, before: Mapping[Symbol, None]) -> dict[Symbol, None]:
        """Give the symbols that can show after it has acted, from those that can `before`."""
        return {**before, **dict.fromkeys(self.symbols_added())}

    def features_awarded(self, most_shown: Callable[[Symbol], int] | None = None) -> Iterable[Feature]:
        """Give the features that it may award.

        `most_shown` gives the most of a symbol that a screen can show. With it, awards that need more are left out.
        """
        return ()

    def work_done(self) -> int:
        """Give the work that functions of the user's have done for it so far, in the unit of the slot's `limit`."""
        return 0


class ReelMechanic(Mechanic):
    """A mechanic in which each reel acts alone, so that it only changes that reel's faces."""

    def on_reel(self, reel: int, face: Face) -> Mapping[Face, int]:
        """Give the weight of each face that one face of a reel may become."""
        raise NotImplementedError

    def play(self, screen: ScreenInPlay) -> Iterator[tuple[ScreenInPlay, Fraction]]:
        reels = [self.on_reel(reel, face) for reel, face in enumerate(screen.faces)]
        total = math.prod(sum(faces.values()) for faces in reels)
        for picked in product(*(faces.items() for faces in reels)):
            faces, weights = zip(*picked, strict=True)
            yield screen._replace(faces=faces), Fraction(math.prod(weights), total)

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        return [(mixture.changed(self.on_reel), CERTAIN)]


class CountingMechanic(Mechanic):
    """A mechanic that only makes some `counts` on the finished screen."""

    counts: tuple[Count, ...]

    def play(self, screen: ScreenInPlay) -> Iterable[tuple[ScreenInPlay, Fraction]]:
        return [(screen._replace(counts=screen.counts + self.counts), CERTAIN)]

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        return [(replace(mixture, counts=mixture.counts + self.counts), CERTAIN)]


M = TypeVar("M", bound=Mechanic)


def one_of_kind(kind: type[M], mechanics: Sequence[Mechanic]) -> M | None:
    """Give the one of a spin's mechanics that is of a class, or None if it has none."""
    return next((mechanic for mechanic in mechanics if isinstance(mechanic, kind)), None)


def _both_awards(first: Count, second: Count, count: int) -> Award:
    return first.award(count).joined(second.award(count))


def last_drop_counts(mechanics: Iterable[Mechanic]) -> dict[Symbol, Count]:
    """Give the `counts_by_symbol` of all the mechanics. Two counts of one symbol become one, with both awards."""
    counts: dict[Symbol, Count] = {}
    for mechanic in mechanics:
        for symbol, count in mechanic.counts_by_symbol():
            earlier = counts.get(symbol)
            counts[symbol] = Count(count.views, partial(_both_awards, earlier, count)) if earlier else count
    return counts


def check_windows(windows: int, limit: int) -> None:
    """Raise `LimitError` if so many windows on one reel are too many for a `limit`."""
    most = max(_WINDOWS_UNDER_ANY_LIMIT, limit // _WORK_PER_WINDOW)
    if windows > most:
        raise past_the_limit(f"a reel can show {windows:,} windows, past the limit of {most:,}")


def drawn_cells(cells: Sequence[Mapping[Symbol, int]], limit: int) -> dict[Face, int]:
    """Give the weight of each face of a window whose `cells` are each drawn by themselves, by their own weights."""
    check_windows(math.prod(map(len, cells)), limit)
    windows = product(*cells)
    weights = product(*(cell.values() for cell in cells))
    return dict(zip(map(Face.of, windows), map(math.prod, weights), strict=True))


def weights_in_words(weights: Mapping[Symbol, int]) -> str:
    """List symbols with their weights, for the sheet."""
    return ", ".join(f"{label(symbol)} (weight {weight})" for symbol, weight in weights.items())
