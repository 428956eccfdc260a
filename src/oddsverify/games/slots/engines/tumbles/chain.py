"""Small cascades, by the plain rule on every state that they can reach.

A *state* has, for each reel, its place on the strip, its height and the cells that survive; so the new cells are yet
to be drawn. Where no state can come again the whole distribution follows, and otherwise equations give its moments.
"""

from __future__ import annotations

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import NO_AWARD, Award
from oddsverify.games.slots.engines.tumbles.cascade import (
    LISTED_DROPS,
    Cascade,
    Chains,
    Draw,
    Ending,
    Start,
    Summary,
    at_drop,
)
from oddsverify.games.slots.paying.anywhere import Anywhere
from oddsverify.games.slots.screens import Window
from oddsverify.games.slots.work import past_the_limit
from oddsverify.solver.graph import LIMIT
from oddsverify.solver.linear import fixed_point

WORK_PER_SCREEN = 1000  # In the units of a limit.

Column = tuple[int, int, Window]
Chance = Fraction | int


class Move(NamedTuple):
    """A drop's `credits` and `award`, and the number of the state `after` it; or, if it is the last, its `counts`."""

    credits: Fraction
    award: Award
    after: int | None
    counts: tuple[int, ...]


def as_one_reel(cascade: Cascade) -> Cascade:
    """Independent cells that pay anywhere, by the same weights on every reel, are one tall reel."""
    if not cascade.is_independent or not isinstance(cascade.paying, Anywhere):
        return cascade
    if any(strip != cascade.strips[0] for strip in cascade.strips):  # A draw's weights are in their lowest terms.
        return cascade
    heights = Counter({0: 1})
    for starts in cascade.starts:
        before, heights = heights, Counter()
        for (cells, weight), start in product(before.items(), starts):
            heights[cells + start.height] += weight * start.weight
    starts = tuple(Start(0, 0, cells, weight) for cells, weight in heights.items())
    return replace(cascade, strips=cascade.strips[:1], starts=(starts,))


def first_screens(cascade: Cascade) -> int:
    """About how many the chain has."""

    def windows(reel: int, start: Start) -> int:
        strip = cascade.strips[reel]
        if cascade.is_independent and not cascade.paying.reads_rows:
            return math.comb(len(strip[0]) + start.height - 1, start.height)
        return math.prod(len(strip[(start.top + row) % len(strip)]) for row in range(start.height))

    return math.prod(sum(windows(reel, start) for start in starts) for reel, starts in enumerate(cascade.starts))


def _chance(weight: int, draw: Draw) -> Chance:
    return 1 if len(draw) == 1 else Fraction(weight, sum(draw.values()))


def _with_more(moments: Sequence[Chance], credits: Fraction, power: int) -> Chance:
    """A moment of what is paid, once so many more credits are."""
    return sum(math.comb(power, at) * moments[at] * credits ** (power - at) for at in range(power + 1))


class Chain:
    def __init__(self, cascade: Cascade, limit: int) -> None:
        self._cascade, self._most_screens = cascade, max(2000, limit // WORK_PER_SCREEN)
        self._filled, self._drop = cache(self._fill), cache(cascade.drop)
        self._numbers: dict[tuple[Column, ...], int] = {}
        self._states: list[tuple[Column, ...]] = []
        self._origins: list[Sequence[Start]] = []  # For each state, some starts that lead to it.
        self.firsts: dict[int, int] = defaultdict(int)
        self._check_size(first_screens(cascade))
        for starts in product(*cascade.starts):
            state = tuple((start.top, start.height, ()) for start in starts)
            self.firsts[self._number(state, starts)] += math.prod(start.weight for start in starts)
        self.total, self._screens = sum(self.firsts.values()), 0
        self.moves = [self._moves(number) for number, _ in enumerate(self._states)]  # The list grows meanwhile.
        self._check_ends()

    def _check_size(self, screens: int) -> None:
        if screens > self._most_screens:
            raise past_the_limit(f"playing them plainly takes more than the {self._most_screens:,} screens allowed")

    def _number(self, state: tuple[Column, ...], origin: Sequence[Start]) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
            self._origins.append(origin)
        return self._numbers[state]

    def _in_order(self, window: Window) -> Window:
        """Where rows don't matter, windows that hold the same symbols are one."""
        return window if self._cascade.paying.reads_rows else tuple(sorted(window, key=label))

    def _fill(self, reel: int, column: Column) -> dict[Window, Chance]:
        """The chance of each window, once the gaps are filled."""
        (top, height, window), strip = column, self._cascade.strips[reel]
        windows: dict[Window, Chance] = {window: 1}
        for row in reversed(range(height - len(window))):
            draw, before, windows = strip[(top + row) % len(strip)], windows, defaultdict(int)
            for (below, chance), (symbol, weight) in product(before.items(), draw.items()):
                windows[self._in_order((symbol, *below))] += chance * _chance(weight, draw)
        return windows

    def _after(self, state: tuple[Column, ...], screen: tuple[Window, ...]) -> Iterator[Column]:
        gone = self._drop(screen).cells
        for reel, ((top, height, _), window) in enumerate(zip(state, screen, strict=True)):
            kept = tuple([symbol for row, symbol in enumerate(window) if (reel, row) not in gone])
            yield (top - height + len(kept)) % len(self._cascade.strips[reel]), height, kept

    def _moves(self, number: int) -> dict[Move, Chance]:
        state, moves = self._states[number], defaultdict[Move, Chance](int)
        reels = [self._filled(reel, column) for reel, column in enumerate(state)]
        self._screens += math.prod(map(len, reels))
        self._check_size(self._screens // 3)  # A spin has a few drops.
        for picked in product(*(windows.items() for windows in reels)):
            screen, chances = zip(*picked, strict=True)
            credits, award, cells = self._drop(screen)
            after = self._number(tuple(self._after(state, screen)), self._origins[number]) if cells else None
            moves[Move(credits, award, after, () if cells else self._cascade.counts_on(screen))] += math.prod(chances)
        return moves

    @cached_property
    def _sources(self) -> dict[int | None, list[int]]:
        sources: dict[int | None, list[int]] = defaultdict(list)
        for number, moves in enumerate(self.moves):
            for after in {move.after for move in moves}:
                sources[after].append(number)
        return dict(sources)

    def _check_ends(self) -> None:
        can_end, found = list[int | None]([None]), set[int]()
        for state in can_end:
            new = [source for source in self._sources.get(state, ()) if source not in found]
            found.update(new)
            can_end += new
        if stuck := [number for number in range(len(self.moves)) if number not in found]:
            raise self._cascade.endless(self._origins[stuck[0]])

    @cached_property
    def loops(self) -> bool:
        try:
            TopologicalSorter(self._sources).prepare()
        except CycleError:
            return True
        return False

    def chains(self, multipliers: Sequence[Fraction]) -> Chains:
        """If it has no loops."""
        playing = {
            (state, Fraction(0), NO_AWARD): (Fraction(n), self._origins[state]) for state, n in self.firsts.items()
        }
        ended: defaultdict[tuple[Fraction, Ending], Fraction] = defaultdict(Fraction)
        tops: dict[Ending, tuple[Fraction, Sequence[Start]]] = {}
        by_drop: list[Fraction] = []
        while playing:
            before, playing, drop, credits = playing, {}, len(by_drop), Fraction(0)
            for (state, paid, award), (weight, starts) in before.items():
                for move, chance in self.moves[state].items():
                    if move.after is None:
                        ending = Ending(drop, move.counts, award)
                        ended[paid, ending] += weight * chance
                        tops[ending] = max(tops.get(ending, (paid, starts)), (paid, starts))
                        continue
                    key = move.after, paid + move.credits * at_drop(multipliers, drop), award.joined(move.award)
                    playing[key] = playing.get(key, (0, starts))[0] + weight * chance, starts
                    credits += weight * chance * move.credits
            by_drop.append(credits / self.total)
        scale = math.lcm(*{paid.denominator for paid, _ in ended})
        draws = math.lcm(*{weight.denominator for weight in ended.values()})
        weights = {(int(paid * scale), ending): int(weight * draws) for (paid, ending), weight in ended.items()}
        in_units = {ending: (int(paid * scale), starts) for ending, (paid, starts) in tops.items()}
        return Chains(weights, self.total * draws, Fraction(1, scale), by_drop, in_units)

    def _played(self, moments: Sequence[dict[int, Fraction]], times: Fraction) -> list[dict[int, Fraction]]:
        """The chance of each state after one more drop, and its parts in the mean and mean square of what is paid."""
        after: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in moments]
        for state in {state for measure in moments for state in measure}:
            own = [measure.get(state, 0) for measure in moments]
            for move, chance in self.moves[state].items():
                if move.after is not None:
                    for power, measure in enumerate(after):
                        measure[move.after] += chance * _with_more(own, move.credits * times, power)
        return after

    def _for_ever(self, moments: Sequence[dict[int, Fraction]], times: Fraction) -> list[dict[int, Fraction]]:
        """The same, summed over this drop and all that follow."""
        arrivals: dict[int, dict[int, Fraction]] = {state: defaultdict(Fraction) for state in range(len(self.moves))}
        for state, moves in enumerate(self.moves):
            for move, chance in moves.items():
                if move.after is not None:
                    arrivals[move.after][state] += chance
        sums: list[dict[int, Fraction]] = []
        for measure in moments:
            of_lower = self._played([*sums, {}], times)[-1]
            constants = {state: measure.get(state, Fraction(0)) + of_lower.get(state, 0) for state in arrivals}
            sums.append(fixed_point(arrivals, constants, LIMIT))
        return sums

    def summary(self, multipliers: Sequence[Fraction], order: int) -> Summary:
        """If it has loops: the moments up to some `order`. The endings after the listed drops count as one more."""
        if any(move.award != NO_AWARD for moves in self.moves for move in moves):
            problem = "its drops award plays, and a spin has no longest length, so it has no finite table of awards"
            raise LimitError(f"{problem}: award them by scatters that stay")
        moments = [{state: Fraction(n, self.total) for state, n in self.firsts.items()}, *({} for _ in range(order))]
        ends: dict[Ending, list[Fraction]] = {}
        wins, pays, listed = [], [], max(len(multipliers), LISTED_DROPS)
        for drop in range(listed + 1):
            if drop == listed:
                moments = self._for_ever(moments, multipliers[-1])
            pays.append(Fraction(0))
            for state in (state for state, chance in moments[0].items() if chance):
                for move, chance in self.moves[state].items():
                    parts = [chance * measure.get(state, Fraction(0)) for measure in moments]
                    pays[-1] += parts[0] * move.credits
                    if move.after is None:
                        earlier = ends.get(Ending(drop, move.counts), [0] * len(parts))
                        ends[Ending(drop, move.counts)] = list(map(operator.add, earlier, parts))
            moments = self._played(moments, at_drop(multipliers, drop))
            wins.append(sum(moments[0].values(), Fraction(0)))
        return Summary(ends, wins[:-1], pays[:-1], pays[-1])
