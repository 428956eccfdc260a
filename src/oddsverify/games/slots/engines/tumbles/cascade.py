"""The rule of a tumbling spin in plain Python. It is the definition of what every route must count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.awards import NO_AWARD, Award, Extras
from oddsverify.games.slots.engines.mixture import Count
from oddsverify.games.slots.engines.symbol_sums import SymbolSum
from oddsverify.games.slots.paying.anywhere import Anywhere
from oddsverify.games.slots.paying.scatters import Scatters
from oddsverify.games.slots.paying.tables import Paying, PayTable
from oddsverify.games.slots.screens import Cell, Face, Symbol, Window

LISTED_DROPS = 8  # If a spin has no longest length, so many of its drops have figures of their own.
_MOST_DROPS_PLAYED = 20_000  # Of one spin. A spin that never ends may take billions to come back to a screen.
_NO_CREDITS = Fraction(0)  # Most drops pay this, and making a fraction is slow.

Draw = Mapping[Symbol, int]  # What a cell may show, by weight.


class Start(NamedTuple):
    """One way for a reel to stop: at a `stop`, with the place `top` of its strip in the top row."""

    stop: int
    top: int
    height: int
    weight: int


class Drop(NamedTuple):
    """What one screen wins, before any multiplier, and the `cells` that go."""

    credits: Fraction
    award: Award
    cells: frozenset[Cell]


@dataclass(frozen=True, eq=False)
class Cascade:
    """The rules of a tumbling spin.

    Each reel has a strip and a list of `starts`. Each place on a strip is a draw, usually of one certain symbol. With
    independent cells a strip has a single place, which every cell draws from.

    Scatters pay, and `triggers` award plays, for a symbol's count. If `scatters_go`, they do so on every drop, and
    those symbols go like any others. Otherwise they count only on the last drop. So do the `notes`, which record a
    count for a feature, and the `multipliers`, which give the values that a multiplier symbol may have.

    Each winning drop adds the `step` to the multiplier of the next.

    If a top reel lies over the reels in `top_over`, it is the last of the `strips` and `starts`. It tumbles like any
    reel, with its right end as its top. So its strip is listed backward, and its window runs from right to left.
    """

    strips: tuple[tuple[Draw, ...], ...]
    starts: tuple[tuple[Start, ...], ...]
    is_independent: bool
    paying: Paying
    scatters: Scatters
    scatters_go: bool
    triggers: Mapping[Symbol, Count]
    notes: Mapping[Symbol, Count]
    multipliers: Mapping[Symbol, Distribution[Fraction]]
    step: Fraction = Fraction(0)
    top_over: range = range(0)

    @property
    def reel_count(self) -> int:
        """The number of reels, without any top reel."""
        return len(self.starts) - 1 if self.top_over else len(self.starts)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """Every symbol on the strips, once."""
        return list(dict.fromkeys(symbol for strip in self.strips for draw in strip for symbol in draw))

    @cached_property
    def counted(self) -> list[Symbol]:
        """The symbols whose counts on the last drop matter."""
        mattering = {*self.notes, *self.multipliers}
        if not self.scatters_go:
            mattering.update(self.scatters.table, self.triggers)
        return [symbol for symbol in self.symbols if symbol in mattering]

    @cached_property
    def winning_tables(self) -> PayTable:
        """The part of the pay table whose symbols win something for some count."""
        return {
            symbol: entries
            for symbol, entries in self.paying.table.items()
            if any(entry.credits or entry.plays for entry in entries.values())
        }

    @property
    def is_drawn(self) -> bool:
        """Whether chance still has a part once the reels have stopped."""
        return any(len(draw) > 1 for strip in self.strips for draw in strip)

    @property
    def has_scatters_that_go(self) -> bool:
        return self.scatters_go and bool(self.scatters.table or self.triggers)

    @property
    def start_counts(self) -> list[int]:
        """The number of starts that each reel has."""
        return [len(starts) for starts in self.starts]

    @property
    def reel_weights(self) -> list[int]:
        """The total weight of each reel's starts."""
        return [sum(start.weight for start in starts) for starts in self.starts]

    def triggered(self, symbol: Symbol, count: int) -> Award:
        """Give the plays that so many of a symbol award."""
        return self.triggers[symbol].award(count) if symbol in self.triggers else NO_AWARD

    def as_shown(self, screen: Sequence[Window]) -> tuple[Window, ...]:
        """Give the reels' windows as a player sees them, with each cell of a top reel in row 0 of the reel under it."""
        top_cells = dict(zip(reversed(self.top_over), screen[-1], strict=False))
        reels = enumerate(screen[: self.reel_count])
        return tuple((top_cells[reel], *window) if reel in top_cells else window for reel, window in reels)

    def _own_cell(self, shown: Cell) -> Cell:
        """Give the reel and the row that a cell belongs to, from where it is shown."""
        reel, row = shown
        if reel not in self.top_over:
            return shown
        return (reel, row - 1) if row else (self.reel_count, self.top_over[-1] - reel)

    def drop(self, screen: Sequence[Window]) -> Drop:
        """Give what one screen wins, and the cells that go. The screen has a window for each strip."""
        if not self.top_over:
            return self._drop_as_shown(screen)
        drop = self._drop_as_shown(self.as_shown(screen))
        return drop._replace(cells=frozenset(map(self._own_cell, drop.cells)))

    def _drop_as_shown(self, screen: Sequence[Window]) -> Drop:
        faces = list(map(Face.of, screen))
        credits = _NO_CREDITS
        award = NO_AWARD
        going: set[Cell] = set()
        payers = (self.paying, self.scatters) if self.scatters_go else (self.paying,)
        for payer in payers:
            for win, cells in payer.wins(faces):
                credits += win.credits
                award = award.joined(Award.of(win.plays))
                going.update(cells)
        if self.scatters_go:
            for symbol in self.triggers:
                cells = _cells_showing(symbol, screen)
                triggered = self.triggered(symbol, len(cells))
                if triggered != NO_AWARD:
                    award = award.joined(triggered)
                    going.update(cells)
        return Drop(credits, award, frozenset(going))

    def counts_on(self, screen: Sequence[Window]) -> tuple[int, ...]:
        """Give how many of each `counted` symbol a screen shows."""
        return tuple(sum(window.count(symbol) for window in screen) for symbol in self.counted)

    def scatter_prize(self, counts: Mapping[Symbol, int]) -> Fraction:
        """Give the credits that the scatters pay on a screen with these counts."""
        cells = tuple(symbol for symbol, count in counts.items() for _ in range(count))
        return sum((win.credits for win, _ in self.scatters.wins([Face.of(cells)])), Fraction(0))

    def extras_before_symbols(self, counts: Sequence[int]) -> Extras:
        """Give the prize and the award of a last screen with these counts of the `counted` symbols."""
        # A feature needs its count to be recorded even if the symbol is on no strip.
        shown = dict.fromkeys(self.notes, 0) | dict(zip(self.counted, counts, strict=True))
        prize = Fraction(0) if self.scatters_go else self.scatter_prize(shown)
        award = NO_AWARD
        for symbol, count in shown.items():
            if not self.scatters_go:
                award = award.joined(self.triggered(symbol, count))
            if symbol in self.notes:
                award = award.joined(self.notes[symbol].award(count))
        return Extras(prize, award=award)

    def symbol_sum(self, counts: Sequence[int]) -> SymbolSum:
        """Give the sum of the multiplier symbols, on a last screen with these counts of the `counted` symbols."""
        shown = dict(zip(self.counted, counts, strict=True))
        kinds = (SymbolSum.of(values, shown.get(symbol, 0)) for symbol, values in self.multipliers.items())
        return sum(kinds, SymbolSum())

    def last_drop(self, counts: Sequence[int]) -> Distribution[Extras]:
        """Give all that a last screen with these counts adds: its scatters' prizes and plays, and its multiplier.

        Each multiplier symbol draws its own value, and the values add up. A screen with none has the multiplier 1.
        """
        extras = self.extras_before_symbols(counts)
        sums = self.symbol_sum(counts).distribution()
        return sums.map(lambda times: extras._replace(multiplier=Fraction(times or 1)))

    def multiplier_at(self, multipliers: Sequence[Fraction], drop: int) -> Fraction:
        """Give the multiplier of a drop, counted from 0: its entry in `multipliers`, plus the steps so far."""
        return at_drop(multipliers, drop) + self.step * drop

    def _cells_from(self, reel: int, top: int, count: int) -> Window:
        """Give so many cells of a reel's strip, from the place `top` down. Raises `OddsError` if one is not certain."""
        strip = self.strips[reel]
        draws = [strip[(top + row) % len(strip)] for row in range(count)]
        if any(len(draw) > 1 for draw in draws):
            raise OddsError("a cell is drawn by chance, so the stops don't settle the spin: see spin()")
        return tuple(symbol for draw in draws for symbol in draw)

    def drops(self, starts: Sequence[Start]) -> Iterator[tuple[tuple[Window, ...], Drop]]:
        """Play one spin, and yield each of its screens with what it wins.

        Raises `OddsError` if the reels come back to the same places and cells, since the spin then never ends. Raises
        `LimitError` if it is still going after `_MOST_DROPS_PLAYED` drops.
        """
        tops = [start.top for start in starts]
        screen = [self._cells_from(reel, start.top, start.height) for reel, start in enumerate(starts)]
        seen: set[object] = set()
        while len(seen) <= _MOST_DROPS_PLAYED:
            state = tuple(tops), tuple(screen)
            if state in seen:
                raise self.endless(starts)
            seen.add(state)
            drop = self.drop(screen)
            yield tuple(screen), drop
            if not drop.cells:
                return
            for reel, window in enumerate(screen):
                kept = survivors(window, reel, drop)
                gaps = len(window) - len(kept)
                tops[reel] = (tops[reel] - gaps) % len(self.strips[reel])
                screen[reel] = self._cells_from(reel, tops[reel], gaps) + kept
        raise LimitError(
            f"{self.named(starts)} win more than {_MOST_DROPS_PLAYED:,} drops in a row, and may never end: "
            "change the strips there, so that some drop wins nothing"
        )

    def named(self, starts: Sequence[Start]) -> str:
        """Say in words where the reels stop, and how tall they are if that can vary."""
        words = f"the stops {[start.stop for start in starts]}"
        if any(len({start.height for start in reel_starts}) > 1 for reel_starts in self.starts):
            words += f" with the heights {[start.height for start in starts[: self.reel_count]]}"
        return words

    def endless(self, starts: Sequence[Start]) -> OddsError:
        """Make the error for a spin that tumbles for ever from these starts."""
        if self.is_independent:
            return OddsError("the cells can tumble for ever, with a win on every drop: add a symbol, or ask for more")
        return OddsError(
            f"{self.named(starts)} tumble for ever: change the strips there, so that some drop wins nothing"
        )


def _cells_showing(symbol: Symbol, screen: Sequence[Window]) -> list[Cell]:
    return [(reel, row) for reel, window in enumerate(screen) for row, shown in enumerate(window) if shown == symbol]


def survivors(window: Window, reel: int, drop: Drop) -> Window:
    """Give the cells of a reel's window that stay after a drop."""
    return tuple([symbol for row, symbol in enumerate(window) if (reel, row) not in drop.cells])


def at_drop(multipliers: Sequence[Fraction], drop: int) -> Fraction:
    """Give the multiplier of a drop, counted from 0. The last of the `multipliers` holds for all later drops."""
    return multipliers[min(drop, len(multipliers) - 1)]


def as_one_reel(cascade: Cascade) -> Cascade:
    """Join the reels into one tall reel, if their cells are independent, alike, and pay anywhere.

    It then does not matter which reel shows a symbol, so one reel has the same figures with far fewer states. Its
    height is the sum of theirs, with the weights of that sum. Any other cascade is given back as it is.
    """
    if not cascade.is_independent or not isinstance(cascade.paying, Anywhere):
        return cascade
    if any(strip != cascade.strips[0] for strip in cascade.strips):  # A draw's weights are in their lowest terms.
        return cascade
    heights = Counter({0: 1})
    for starts in cascade.starts:
        taller: Counter[int] = Counter()
        for (cells, weight), start in product(heights.items(), starts):
            taller[cells + start.height] += weight * start.weight
        heights = taller
    starts = tuple(Start(stop=0, top=0, height=cells, weight=weight) for cells, weight in heights.items())
    return replace(cascade, strips=cascade.strips[:1], starts=(starts,))
