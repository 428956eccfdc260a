"""One mode's rules, and what a screen wins under them, in plain Python."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias, TypeVar

from oddsverify.arithmetic.reading import amount
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, about, short_repr

Symbol: TypeAlias = Hashable
Window: TypeAlias = tuple[Symbol, ...]
Plays: TypeAlias = tuple[tuple[str, int], ...]  # Features and their numbers of plays, in order of name.
PayTable: TypeAlias = Mapping[Symbol, Mapping[int, Fraction]]
T = TypeVar("T")

BASE = "base"
COMBINING: dict[str, Callable[[Sequence[Fraction]], Any]] = {"once": max, "add": sum, "multiply": math.prod}


class Won(NamedTuple):
    """A prize on a line: the `symbol` and `length` of its entry in the pay table, and the `credits` that it pays."""

    symbol: Symbol
    length: int
    credits: Fraction


def reached(table: Mapping[int, T], count: int) -> int | None:
    """The greatest entry that a length or a count reaches."""
    return max((entry for entry in table if entry <= count), default=None)


@dataclass(frozen=True)
class Rules:
    """`lines` is empty for ways. `heights` has each reel's, with their weights. `cost` is the total bet."""

    reels: tuple[tuple[tuple[Symbol, int], ...], ...]
    heights: tuple[Mapping[int, int], ...]
    lines: tuple[tuple[int, ...], ...]
    pays: PayTable | Callable[[Window], Any]
    wilds: Mapping[Symbol, Fraction]
    wild_multipliers: str | None
    expanding: frozenset[Symbol]
    both_ways: bool
    scatters: PayTable
    triggers: Mapping[Symbol, Mapping[int, Mapping[str, int]]]
    multiplier: Fraction
    cost: Fraction

    @property
    def table(self) -> PayTable:
        """Empty if a function says what a line pays."""
        return {} if callable(self.pays) else self.pays

    @property
    def counted(self) -> list[Symbol]:
        """The scatters, with or without a prize of their own."""
        return list({**self.scatters, **self.triggers})

    def window(self, reel: int, stop: int, height: int) -> Window:
        strip = self.reels[reel]
        return tuple(strip[(stop + row) % len(strip)][0] for row in range(height))

    def windows(self, reel: int) -> Distribution[Window]:
        weights: Counter[Window] = Counter()
        for height, of_height in self.heights[reel].items():
            for stop, (_, of_stop) in enumerate(self.reels[reel]):
                if of_stop:
                    weights[self.window(reel, stop, height)] += of_stop * of_height
        return Distribution(dict(weights))

    def expanded(self, window: Window) -> Window:
        return next(((symbol,) * len(window) for symbol in window if symbol in self.expanding), window)

    def stands_for(self, shown: Symbol, symbol: Symbol) -> bool:
        return shown == symbol or (shown in self.wilds and symbol not in self.scatters and symbol not in self.triggers)

    def is_one_run(self, symbols: Sequence[Symbol]) -> bool:
        """Whether one symbol, with wilds, fills them."""
        plain = next((symbol for symbol in symbols if symbol not in self.wilds), None)
        return all(symbol in self.wilds for symbol in symbols) or all(self.stands_for(one, plain) for one in symbols)

    def _runs(self, line: Sequence[Symbol]) -> Iterator[Won]:
        for symbol in dict.fromkeys(line):
            run = list(takewhile(partial(self.stands_for, symbol=symbol), line))
            if symbol in run and (length := reached(self.table.get(symbol, {}), len(run))):
                credits = self.table[symbol][length]
                factors = [self.wilds[shown] for shown in run if self.wilds.get(shown, 1) > 1]
                if factors and symbol not in self.wilds:
                    credits *= COMBINING[self.wild_multipliers or "once"](factors)
                yield Won(symbol, length, credits)

    def best_run(self, line: Sequence[Symbol]) -> tuple[Won, ...]:
        """The highest prize from the left, if there is one. Of equal prizes, the longer is named."""
        paying = [won for won in self._runs(line) if won.credits]
        return (max(paying, key=lambda won: (won.credits, won.length)),) if paying else ()

    def line_wins(self, line: Window) -> tuple[Won, ...]:
        if callable(self.pays):
            try:
                credits = amount(self.pays(line), "what it pays")
            except OddsError as error:
                raise about(f"the line {short_repr(line)}", error) from None
            return (Won(None, 0, credits),) if credits else ()
        wins = self.best_run(line) + (self.best_run(line[::-1]) if self.both_ways else ())
        return (max(wins, key=lambda won: won.credits),) if len(wins) > 1 and self.is_one_run(line) else wins

    def ways_in(self, window: Window, symbol: Symbol) -> int:
        """How many of a symbol an expanded window counts as."""
        return sum(int(self.wilds.get(shown, 1)) for shown in window if self.stands_for(shown, symbol))

    def scatter_win(self, counts: Mapping[Symbol, int]) -> Fraction:
        """In credits, before the mode's multiplier."""
        entries = ((prizes, reached(prizes, counts[symbol])) for symbol, prizes in self.scatters.items())
        return self.cost * sum(prizes[entry] for prizes, entry in entries if entry)

    def plays(self, counts: Mapping[Symbol, int]) -> Plays:
        won: Counter[str] = Counter()
        for symbol, awards in self.triggers.items():
            if entry := reached(awards, counts[symbol]):
                won.update(awards[entry])
        return tuple(sorted((+won).items()))

    def outcome(self, screen: Sequence[Window]) -> tuple[Fraction, Plays]:
        """What a screen wins, in credits, and the plays that it awards."""
        counts = Counter(symbol for window in screen for symbol in window)
        credits, windows = self.scatter_win(counts), [self.expanded(window) for window in screen]
        for rows in self.lines:
            line = tuple(window[row] for window, row in zip(windows, rows, strict=True))
            credits += sum(won.credits for won in self.line_wins(line))
        for symbol, prizes in () if self.lines else self.table.items():
            run = list(takewhile(bool, (self.ways_in(window, symbol) for window in windows)))
            if length := reached(prizes, len(run)):
                credits += prizes[length] * math.prod(run)
        return credits * self.multiplier, self.plays(counts)
