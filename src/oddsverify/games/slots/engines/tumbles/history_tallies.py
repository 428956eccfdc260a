"""The running totals of the histories route, and how they are merged and carried over one more reel.

A *history* is the list of a spin's wins that reach the next reel, and is known here only by its number. An *edge*
stands for the starts of a reel that give one *parent* history the same new history, pay and code.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.grouping import grouped_pairs
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.threads import OrderedThreads

# The entries of a whole reel are forecast only once so much of it has been played, since a longer reach is less sure.
_LEAST_SHARE = 0.1
# Ever more of the new entries merge with old ones, so their growth slows. It was measured to keep over this much of its
# power, on games of 5 and 6 reels. So a forecast is on the low side, and a count that would fit is seldom refused.
_POWER_KEPT = 0.75


class Tallies(NamedTuple):
    """The spins of the reels so far, with an *entry* for each history and total.

    A total has the code of the spin's end as its low digits, and above those what has been paid. Each entry has its
    weight, and as its example the lowest number of a spin that leads to it.
    """

    histories: Array
    totals: Array
    weights: Array
    examples: Array

    def part(self, some: slice) -> Tallies:
        """Give a slice of the entries."""
        return Tallies(*(column[some] for column in self))


class StagePiece(NamedTuple):
    """Some merged `entries` of a stage, and the share of the stage that is `done` with them."""

    entries: Tallies
    done: float


class Growth:
    """Follows the number of a stage's entries as its pieces come in, to forecast how many there will be in the end."""

    def __init__(self) -> None:
        self._held = 0
        self._done = 0.0

    def forecast(self, held: int, done: float) -> int:
        """Note that so many entries are `held` with a share of the stage `done`, and give a low guess of the whole.

        The number of entries grows about as a power of that share. This count and the last one give the power.

        >>> growth = Growth()
        >>> growth.forecast(1000, 1 / 64), growth.forecast(2000, 1 / 16), growth.forecast(4000, 1 / 4)
        (1000, 2000, 6727)
        """
        power = 0.0
        if self._held and done > self._done and done >= _LEAST_SHARE:
            power = min(1.0, math.log(held / self._held) / math.log(done / self._done))
        self._held = held
        self._done = done
        return round(held * math.pow(done, -power * _POWER_KEPT))


def merged(entries: Tallies) -> Tallies:
    """Give one entry for each history and total, in order of the histories."""
    order, firsts = grouped_pairs(entries.histories, entries.totals)
    chosen = order[firsts]  # One entry stands for each group.
    weights = np.add.reduceat(entries.weights[order], firsts)
    examples = np.minimum.reduceat(entries.examples[order], firsts)
    return Tallies(entries.histories[chosen], entries.totals[chosen], weights, examples)


def _end_to_end(pieces: Iterable[Tallies]) -> Tallies:
    return Tallies(*map(np.concatenate, zip(*pieces, strict=True)))


def _merged_between(pieces: Sequence[Tallies], ends: tuple[int, int]) -> Tallies:
    """Merge the entries of some pieces whose histories are from one number to before another."""
    return merged(_end_to_end(piece.part(slice(*piece.histories.searchsorted(ends))) for piece in pieces))


def join(pieces: list[Tallies], at_once: int, threads: OrderedThreads) -> None:
    """Replace some merged pieces by one, in which equal entries are merged too.

    Each thread takes a range of histories that has about `at_once` entries. Short sorts are quicker than one long one,
    and need far less memory.
    """
    if len(pieces) == 1:
        return
    # Histories are numbered by a hash, so ranges of one width have about as many entries as each other.
    past_the_last = max(int(piece.histories[-1]) for piece in pieces) + 1
    range_count = 1 + sum(len(piece.histories) for piece in pieces) // at_once
    cuts = sorted({past_the_last * number // range_count for number in range(range_count + 1)})
    by_range = list(threads.map(partial(_merged_between, pieces), pairwise(cuts)))
    pieces.clear()  # Their memory is given back before the last copy is made.
    pieces.append(_end_to_end(by_range))


class Crossing(NamedTuple):
    """Some `edges`, as what they add to an entry, with the entries that they are to be followed from.

    A parent's entries stand side by side. For each edge, `firsts` says where they start and `counts` how many they are.
    """

    edges: Tallies
    firsts: Array
    counts: Array

    def pieces(self, at_once: int) -> Iterator[Crossing]:
        """Split the edges, so that each piece has about `at_once` pairs of an edge and an entry."""
        piece_of_edge = np.cumsum(self.counts) // at_once
        cuts = np.flatnonzero(np.diff(piece_of_edge)) + 1
        for first, last in pairwise([0, *cuts.tolist(), len(self.counts)]):
            some = slice(first, last)
            yield Crossing(self.edges.part(some), self.firsts[some], self.counts[some])


def crossed(entries: Tallies, start_count: int, crossing: Crossing) -> StagePiece:
    """Follow each edge from each entry of its parent, and give the new entries, merged.

    The reel has `start_count` starts, and the edge's start becomes the last digit of an example's number.
    """
    edges, firsts, counts = crossing
    pairs_before = np.cumsum(counts) - counts
    # These two have the edge and the entry of every pair.
    edge = np.repeat(np.arange(len(counts)), counts)
    entry = np.arange(len(edge)) + (firsts - pairs_before)[edge]
    pairs = Tallies(
        histories=edges.histories[edge],
        totals=entries.totals[entry] + edges.totals[edge],
        weights=entries.weights[entry] * edges.weights[edge],
        examples=entries.examples[entry] * start_count + edges.examples[edge],
    )
    return StagePiece(merged(pairs), done=int(firsts[-1] + counts[-1]) / len(entries.histories))
