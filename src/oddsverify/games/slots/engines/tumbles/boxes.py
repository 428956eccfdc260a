"""The route for pay anywhere from strips, which sets half a screen against the other half.

A *box* is some stops of the left reels by some stops of the right reels. Sorting both by one symbol's count *cuts* it
into boxes in which that symbol surely wins one prize. If eight of A win, for instance, the left halves with five by the
right halves with three are such a box. Once it is known what wins, each half tumbles by itself, so the work grows with
the sum of the two sides and not with their product.

Boxes are not cut on "nothing else won", which has no such shape. That is checked when a box is counted, for many pairs
of halves at a time, as bits. The pairs of a small box are simply played out.

A *half* is one way for the left reels, or the right reels, to stop. A *field* is the few bits of a word that hold the
count of one symbol, and a half's *sums* are two words with a byte for each field. `box_layout` has the details.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array
from oddsverify.games.slots.engines.tumbles import box_layout as layout
from oddsverify.games.slots.engines.tumbles.arrays import KernelSums, SpinTooLong, new_table
from oddsverify.games.slots.engines.tumbles.box_layout import BoxRoom, FieldArrays, field_arrays
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Start
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures
from oddsverify.games.slots.engines.tumbles.running import PieceSums, run_with_room, sum_on_every_core
from oddsverify.games.slots.paying.anywhere import Anywhere
from oddsverify.games.slots.paying.tables import shortest_win
from oddsverify.games.slots.screens import Symbol

_SPINS_A_SECOND = 1_000_000_000
_SPINS_PER_WORK = 2500  # For each unit of a limit.
_MOST_HALVES = 1 << 21  # On one side. They are all held in memory, several times over.
_PIECE = 1 << 30  # Pairs of halves in one piece of work, which is about a second.
_QUICKER_WITHOUT_WINS = 8  # Pairs that win nothing are counted so many times as fast.
# A cut costs work for each half, and saves work for each pair. So a box is cut if it has so many pairs for each half.
_LEAST_TO_CUT = 60
# A piece is counted again if its table fills. In real games, its keys are about twice the square root of its pairs.
_KEYS_PER_ROOT = 2
# The next four trade memory for speed, and change no result. With less room, the kernel lists the right halves in
# smaller batches, or stops cutting sooner and plays out more pairs.
_WORDS = 128  # A batch of right halves fills at most so many words, with a bit for each half.
_KINDS = 32  # A batch has at most so many different pairs of a weight and the counts that matter on a last screen.
_KIND_TABLE_ROWS = 64  # A search goes through so many rows, so it finds room for one kind more than a batch may have.
_POOL_ROWS_PER_HALF = 12  # Each cut and each tumble copies a box's halves to new rows of the pool.
_CUTS_ON_THE_STACK = 16  # Each cut stacks at most one box for each pair of a left count and a right count.

_SUM_WORDS = 2  # A half's sums at one drop: one word for the even fields, and one for the odd.
_EMPTY_REEL = (Start(stop=0, top=0, height=0, weight=1),)  # It makes an odd number of reels even.


def _fields(cascade: Cascade) -> dict[Symbol, int]:
    """Give the field of each symbol that is wild, pays or is counted. The wilds share field 0."""
    wilds = cascade.paying.wilds
    plain = [symbol for symbol in cascade.symbols if symbol not in wilds]
    followed = [symbol for symbol in plain if symbol in cascade.winning_tables or symbol in cascade.counted]
    return dict.fromkeys(wilds.times, 0) | {symbol: field for field, symbol in enumerate(followed, start=1)}


def _most_wilds(encoding: Encoding) -> int:
    """Give the most wilds that a screen can show. They go with every win, so they never pile up."""
    wilds = encoding.cascade.paying.wilds
    most = 0
    for strip in encoding.strips():
        windows = ([strip[(top + row) % len(strip)] for row in range(encoding.height)] for top in range(len(strip)))
        most += max(sum(symbol in wilds for symbol in window) for window in windows)
    return most


class BoxesRoute:
    """It suits pay anywhere, if a symbol's count together with the wilds is all that decides its prize."""

    name = "boxes: half a screen against the other half, in blocks that win alike"
    needs_numba = True

    def check_suits(self, job: TumbleJob) -> None:
        """Raise `Unsuited` unless one sum for each field settles every drop, and the numbers fit compiled code.

        All the wilds are one count, which is added to every paying field. So they cannot multiply or be counted apart,
        and no paying symbol may be a scatter, for which they do not stand.
        """
        cascade = job.cascade
        wilds = cascade.paying.wilds
        need(isinstance(cascade.paying, Anywhere), "it does not pay anywhere")
        need(len(cascade.starts) > 1, "it has only one reel")
        need(not wilds.multiply, "its wilds multiply")
        need(wilds.times.keys().isdisjoint(cascade.counted), "a wild is counted on the last drop")
        need(not cascade.has_scatters_that_go, "its scatters go")
        need(wilds.scatters.isdisjoint(cascade.winning_tables), "a scatter pays as a symbol too")
        need(max(_fields(cascade).values(), default=0) < layout.FIELDS, "it has too many symbols")
        encoding = Encoding.of(job)
        most_wilds = _most_wilds(encoding)
        # The kernel takes a field to win once its sum is high enough. It cannot see a sum that is all wilds.
        for entries in cascade.winning_tables.values():
            shortest = shortest_win(entries)
            need(shortest is not None and shortest > most_wilds, "wilds alone can be enough, or more may win nothing")
        middle = (len(cascade.starts) + 1) // 2
        halves = math.prod(cascade.start_counts[:middle]), math.prod(cascade.start_counts[middle:])
        need(max(halves) <= _MOST_HALVES, "one half of its screen has too many stops")
        # A kernel may add up weight times pay over all the spins.
        cycle = math.prod(cascade.reel_weights)
        need(cycle * encoding.most_pay < INT64_BELOW, "its weights are too large for compiled code")

    def workload(self, job: TumbleJob) -> Workload:
        spins = math.prod(job.cascade.start_counts)
        return Workload(
            units=Fraction(spins, _SPINS_PER_WORK),
            seconds=Fraction(spins, _SPINS_A_SECOND),
            words=f"its tumbles need {spins:,} spins played, by boxes",
        )

    def count(self, job: TumbleJob) -> DropFigures:
        encoding = Encoding.of(job)
        starts = list(job.cascade.starts)
        if len(starts) % 2:
            starts.append(_EMPTY_REEL)
        boxes = _BoxCount(field_arrays(encoding, _fields(job.cascade)), starts)
        pieces = list(boxes.pieces())
        try:
            sums = sum_on_every_core(boxes, pieces, sum(size for _, size in pieces), job.executor)
        except SpinTooLong as error:
            raise encoding.too_long(*error.args) from None
        return encoding.figures(sums.rows(), sums.pay_by_drop)


class _FirstBox(NamedTuple):
    """The spins in which one paying field is the first that wins on the first drop, and wins one prize.

    `winner` is that field's place among the paying ones, or None for the spins that win nothing. The left half has
    `left_count` of the field, and the right half has one of the `right_counts`.
    """

    winner: int | None
    left_count: int = 0
    right_counts: range = range(1)


_Piece = tuple[_FirstBox, slice]  # A box, and the part of its left halves that is taken.


@dataclass(frozen=True)
class _BoxCount:
    """One count of a game with an even number of reels, which have these `starts`."""

    game: FieldArrays
    starts: Sequence[Sequence[Start]]

    def __getstate__(self) -> dict[str, object]:
        """A worker makes the halves for itself, which is quicker than sending them."""
        return {"game": self.game, "starts": self.starts}

    def _halves_from(self, first_reel: int) -> Array:
        """Give a row for each way in which half of the reels, from `first_reel` on, can stop.

        A row has the half's weight and number, each reel's counts and top, and last its sums on the first drop.
        """
        game = self.game
        start_counts = [len(starts) for starts in self.starts]
        after_last = first_reel + game.half_reels
        picks = np.indices(start_counts[first_reel:after_last]).reshape(game.half_reels, -1)
        halves = np.zeros((picks.shape[1], layout.HALF_REELS + 2 * game.half_reels + _SUM_WORDS), np.int64)
        halves[:, layout.HALF_WEIGHT] = 1
        halves[:, layout.HALF_NUMBER] = np.arange(len(halves)) * math.prod(start_counts[after_last:])
        sums = halves[:, -_SUM_WORDS:]
        for reel_in_half, picked in enumerate(picks):
            _, tops, heights, weights = np.array(self.starts[first_reel + reel_in_half], np.int64)[picked].T
            tops += game.first_places[first_reel + reel_in_half]
            counts = (game.running_counts[tops + heights] - game.running_counts[tops]) & layout.ALL_FIELDS
            halves[:, layout.HALF_REELS + 2 * reel_in_half] = counts
            halves[:, layout.HALF_REELS + 2 * reel_in_half + 1] = tops
            halves[:, layout.HALF_WEIGHT] *= weights
            sums += np.stack([counts, counts >> 4], axis=1) & layout.EVEN_FIELDS
        wilds = sums[:, :1] & 255  # Field 0 is the lowest byte of the even word.
        sums += wilds * game.takes_wilds
        return halves

    @cached_property
    def _lefts(self) -> Array:
        return self._halves_from(0)

    @cached_property
    def _rights(self) -> Array:
        return self._halves_from(self.game.half_reels)

    def _counts(self, halves: Array, winner: int) -> Array:
        """Give how many of a paying field, wilds included, each half shows at first."""
        byte, word = divmod(int(self.game.paying[winner]), 2)
        sums = halves[:, -_SUM_WORDS:]
        counts: Array = (sums[:, word] >> 8 * byte) & 255
        return counts

    def _first_boxes(self) -> Iterator[_FirstBox]:
        """Yield the boxes among which all the spins are shared out on the first drop.

        One has the spins that win nothing. Then there is one for each paying field, each count of it on the left, and
        each run of counts on the right that makes the same prize. A pair of halves may lie in several, and the kernel
        counts it only in that of its first winning field.
        """
        yield _FirstBox(winner=None)
        for winner, field in enumerate(self.game.paying.tolist()):
            right_counts = range(int(self._counts(self._rights, winner).max()) + 1)
            for left_count in np.unique(self._counts(self._lefts, winner)).tolist():
                pay_by_right_count = self.game.pays[field, left_count:]
                for pay, alike in groupby(right_counts, key=pay_by_right_count.__getitem__):
                    if pay:
                        counts = list(alike)
                        yield _FirstBox(winner, left_count, range(counts[0], counts[-1] + 1))

    def _rows_in(self, box: _FirstBox) -> tuple[Array, Array]:
        """Give the rows of a box's left halves, and those of its right halves."""
        if box.winner is None:
            return np.arange(len(self._lefts)), np.arange(len(self._rights))
        right_counts = self._counts(self._rights, box.winner)
        is_left = self._counts(self._lefts, box.winner) == box.left_count
        is_right = (box.right_counts.start <= right_counts) & (right_counts < box.right_counts.stop)
        return np.flatnonzero(is_left), np.flatnonzero(is_right)

    def pieces(self) -> Iterator[tuple[_Piece, int]]:
        """Yield each piece of the work, with a size that is in proportion to the time that it takes."""
        for box in self._first_boxes():
            lefts, rights = map(len, self._rows_in(box))
            if not rights:
                continue
            speed = _QUICKER_WITHOUT_WINS if box.winner is None else 1
            at_once = max(1, _PIECE * speed // rights)
            for first in range(0, lefts, at_once):
                pairs = min(at_once, lefts - first) * rights
                yield (box, slice(first, first + at_once)), pairs // speed

    def _as_row(self, box: _FirstBox, lefts: int, rights: int) -> Array:
        """Lay out a box whose left halves, and then right halves, stand at the start of the pool.

        A field is *closed* once the box says whether it wins. At first those are the winner and the fields before it,
        which do not win. If there is no winner, all are closed.
        """
        paying = self.game.paying
        closed = len(paying) if box.winner is None else box.winner + 1
        row = np.zeros(layout.BOX_COLUMNS, np.int64)
        row[layout.LAST_LEFT] = row[layout.FIRST_RIGHT] = lefts
        row[layout.LAST_RIGHT] = row[layout.FREE_ROW] = lefts + rights
        row[layout.NEXT_FIELD] = closed
        row[layout.CLOSED] = (1 << 4 * paying[:closed]).sum()  # A set of fields has every fourth bit.
        if box.winner is not None:
            field = paying[box.winner]
            row[layout.WINNERS] = 1 << 4 * field
            row[layout.PAYS] = self.game.pays[field, box.left_count + box.right_counts.start]
        return row

    def _room(self, halves: int) -> BoxRoom:
        """Make room for a box of so many halves. The kernel cuts a box only while the pool and stack have room."""
        game = self.game
        possible_counts = game.pays.shape[1]
        half_columns = layout.HALF_REELS + 2 * game.half_reels + _SUM_WORDS * layout.DEEPEST
        return BoxRoom(
            pool=np.empty((_POOL_ROWS_PER_HALF * halves, half_columns), np.int64),
            stack=np.empty((_CUTS_ON_THE_STACK * possible_counts**2, layout.BOX_COLUMNS), np.int64),
            listed_sums=np.zeros((_SUM_WORDS, 64 * _WORDS), np.int64),
            listed_bytes=np.zeros(64 * _WORDS, np.int8),
            at_least=np.zeros((layout.DEEPEST, layout.FIELDS, int(game.shortest.max()) + 1, _WORDS), np.int64),
            most_sums=np.zeros((layout.DEEPEST, _SUM_WORDS), np.int64),
            kinds=np.zeros((_KINDS, 2), np.int64),
            kind_numbers=new_table(_KIND_TABLE_ROWS),
            of_kind=np.zeros((_KINDS, _WORDS), np.int64),
            marks=np.zeros((3, _WORDS), np.int64),
            sorted_rows=np.zeros((2, possible_counts + 1), np.int64),
            played=np.zeros((2, half_columns), np.int64),
        )

    def __call__(self, piece: _Piece) -> PieceSums:
        """Count one piece."""
        from oddsverify.games.slots.engines.tumbles.kernels.boxes import count_box

        box, some = piece
        left_rows, right_rows = self._rows_in(box)
        left_rows = left_rows[some]
        halves = np.concatenate([self._lefts[left_rows], self._rights[right_rows]])

        # The kernel writes over its room, so each try with a larger table starts with a new one.
        def count(sums: KernelSums) -> None:
            room = self._room(len(halves))
            room.pool[: len(halves), : halves.shape[1]] = halves
            room.stack[0] = self._as_row(box, len(left_rows), len(right_rows))
            count_box(self.game, room, _LEAST_TO_CUT, sums)

        pairs = len(left_rows) * len(right_rows)
        return run_with_room(count, expected_keys=_KEYS_PER_ROOT * math.isqrt(min(pairs, _PIECE)))
