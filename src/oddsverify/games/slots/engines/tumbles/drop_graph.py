"""Every state that a tumbling spin can reach, and the moves between them, found by the plain rule.

A *state* is the moment after a drop's wins have gone and before the gaps are filled. It has, for each reel, its place
on the strip, its height and the cells that survive. A spin starts in a state with no cells at all.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from oddsverify.counting.memory import uncollected
from oddsverify.counting.outcomes import label
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Draw, Start, survivors
from oddsverify.games.slots.screens import Window
from oddsverify.games.slots.work import past_the_limit

_DROPS_PER_SPIN = 3  # At a guess. The limit is on first screens, and allows for the later drops of each.

Chance = Fraction | int  # A certain draw has the whole number 1, which is quicker to multiply by.
ReelState = tuple[int, int, Window]  # The place on the strip of the top row, the height, and the surviving cells.
State = tuple[ReelState, ...]


class DropMove(NamedTuple):
    """One drop from a state.

    If it wins, it has its `credits` and `award`, and the number of the state `after` it. If it does not, `after` is
    None, and it has the `counts` of the symbols that are counted on a last screen.
    """

    credits: Fraction | int  # Most drops pay 0, and an int is far quicker to hash.
    award: Award
    after: int | None
    counts: tuple[int, ...]


def first_screens(cascade: Cascade) -> int:
    """Give about how many different first drops a cascade has."""

    def windows(strip: Sequence[Draw], start: Start) -> int:
        if cascade.is_independent and not cascade.paying.reads_rows:
            # Windows with the same symbols in another order are one, so this counts multisets.
            return math.comb(len(strip[0]) + start.height - 1, start.height)
        return math.prod(len(strip[(start.top + row) % len(strip)]) for row in range(start.height))

    reels = zip(cascade.strips, cascade.starts, strict=True)
    return math.prod(sum(windows(strip, start) for start in starts) for strip, starts in reels)


class DropGraph:
    """The states of a cascade, numbered from 0. Raises `OddsError` if from one of them a spin cannot end.

    `first_weights` has the weight, out of a `total`, with which a spin starts in each state. For each state, `moves`
    has the chance of each move, and `origins` has starts from which a spin can come there.
    """

    @uncollected()
    def __init__(self, cascade: Cascade, most_screens: int) -> None:
        self._cascade = cascade
        self._most_screens = most_screens
        self._screens_played = 0
        self._filled = cache(self._fill)
        self._drop = cache(cascade.drop)
        self._numbers: dict[State, int] = {}
        self._states: list[State] = []
        self.origins: list[Sequence[Start]] = []
        self.first_weights: dict[int, int] = defaultdict(int)
        for starts in product(*cascade.starts):
            state = tuple((start.top, start.height, ()) for start in starts)
            self.first_weights[self._number(state, starts)] += math.prod(start.weight for start in starts)
        self.total = sum(self.first_weights.values())
        self.moves: list[dict[DropMove, Chance]] = []
        while len(self.moves) < len(self._states):
            self.moves.append(self._moves_from(len(self.moves)))
        self._check_ends()

    def _number(self, state: State, origin: Sequence[Start]) -> int:
        """Give a state's number, and list the state if it is new."""
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
            self.origins.append(origin)
        return self._numbers[state]

    def _in_order(self, reel: int, window: Window) -> Window:
        """Sort a window if rows don't matter, so that windows with the same symbols are one."""
        is_top_reel = reel == self._cascade.reel_count
        return window if self._cascade.paying.reads_rows or is_top_reel else tuple(sorted(window, key=label))

    def _fill(self, reel: int, reel_state: ReelState) -> dict[Window, Chance]:
        """Give the chance of each window of a reel, once its gaps are filled."""
        top, height, kept = reel_state
        strip = self._cascade.strips[reel]
        windows: dict[Window, Chance] = {kept: 1}
        for row in reversed(range(height - len(kept))):
            draw = strip[(top + row) % len(strip)]
            taller: dict[Window, Chance] = defaultdict(int)
            for (below, chance), (symbol, weight) in product(windows.items(), draw.items()):
                symbol_chance = 1 if len(draw) == 1 else Fraction(weight, sum(draw.values()))
                taller[self._in_order(reel, (symbol, *below))] += chance * symbol_chance
            windows = taller
        return windows

    def _move(self, number: int, screen: tuple[Window, ...]) -> DropMove:
        """Give the move from a state whose gaps have filled to make this screen."""
        drop = self._drop(screen)
        if not drop.cells:
            return DropMove(0, drop.award, None, self._cascade.counts_on(screen))
        after = []
        for reel, (top, height, _) in enumerate(self._states[number]):
            kept = survivors(screen[reel], reel, drop)
            gaps = height - len(kept)
            after.append(((top - gaps) % len(self._cascade.strips[reel]), height, kept))
        return DropMove(drop.credits, drop.award, self._number(tuple(after), self.origins[number]), ())

    def _moves_from(self, number: int) -> dict[DropMove, Chance]:
        """Give the chance of each move from a state, by playing every way in which its gaps can fill.

        Any new state is listed, to be played in its turn. Raises `LimitError` once too many screens have been played in
        all.
        """
        reels = [self._filled(reel, reel_state) for reel, reel_state in enumerate(self._states[number])]
        self._screens_played += math.prod(map(len, reels))
        if self._screens_played // _DROPS_PER_SPIN > self._most_screens:
            raise past_the_limit(f"playing them plainly takes more than the {self._most_screens:,} screens allowed")
        moves: dict[DropMove, Chance] = defaultdict(int)
        for screen, chances in zip(product(*reels), product(*map(dict.values, reels)), strict=True):
            moves[self._move(number, screen)] += math.prod(chances)
        return moves

    @cached_property
    def _sources(self) -> dict[int | None, list[int]]:
        """For each state, those that have a move to it. Under None are those in which a spin can end."""
        sources: dict[int | None, list[int]] = defaultdict(list)
        for number, moves in enumerate(self.moves):
            for after in {move.after for move in moves}:
                sources[after].append(number)
        return dict(sources)

    def _check_ends(self) -> None:
        """Raise `OddsError` if some state has no way to an end. It searches backward from the moves that end a spin."""
        can_end: set[int] = set()
        waiting: list[int | None] = [None]
        while waiting:
            new_sources = [source for source in self._sources.get(waiting.pop(), ()) if source not in can_end]
            can_end.update(new_sources)
            waiting += new_sources
        for number, origin in enumerate(self.origins):
            if number not in can_end:
                raise self._cascade.endless(origin)

    @cached_property
    def has_loops(self) -> bool:
        """Whether a spin can come back to a state, and so has no longest length."""
        if not self._cascade.is_drawn:  # Each state then has one move, so a loop would have been refused as endless.
            return False
        try:
            TopologicalSorter(self._sources).prepare()
        except CycleError:
            return True
        return False
