"""The route for lines and ways, which takes the later reels one at a time.

With no wild on the first reel, the first few reels tumble on their own: a later reel changes a win's length, never
whether there is one. All that a later reel needs to know of them is their *history*, the runs that reach it at each
drop. Played against a history, each of its starts pays the runs that end, and leaves a shorter history.

Say that three of a kind win, and the first three reels give the history "A on drop 1, B on drop 2". A fourth reel that
shows no A pays three of A, and does not move on drop 1. If it shows a B, it hands on the history "B on drop 2". Very
many stops lead to that same history, and the fifth reel is played against it only once.

A *start* is one way for a reel to stop, and a spin's *number* has a digit for each reel's start. A *code* is one number
that holds a spin's count of drops, and the counts of the symbols that matter on its last screen. A reel is played
against *parent* histories, and an *edge* stands for its starts that give one parent the same new history, pay and code.

Threads play the pieces of a reel, each with its own small table of histories. The calling thread copies those into one
table, which numbers them for all the pieces. The threads then sort and merge the pieces' totals.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from oddsverify.counting.memory import check_fits, within_memory
from oddsverify.counting.progress import progress
from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array, exact_type
from oddsverify.games.slots.engines.tumbles.arrays import MOST_DROPS, SpinTooLong, TableFull, new_table, padded
from oddsverify.games.slots.engines.tumbles.cascade import Cascade
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.engines.tumbles.end_codes import DROP_RADIX
from oddsverify.games.slots.engines.tumbles.history_layout import EDGE_COLUMNS, FACTOR_BITS, LINE_BITS, SCRATCH_ROWS
from oddsverify.games.slots.engines.tumbles.history_tallies import (
    Crossing,
    Growth,
    StagePiece,
    Tallies,
    crossed,
    join,
    merged,
)
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures
from oddsverify.games.slots.engines.tumbles.running import PieceSums, run_kernel
from oddsverify.games.slots.engines.tumbles.threads import OrderedThreads, ordered_threads
from oddsverify.games.slots.paying.lines import TableLines
from oddsverify.games.slots.paying.tables import shortest_win
from oddsverify.games.slots.paying.ways import Ways
from oddsverify.games.slots.work import past_the_limit

T = TypeVar("T")

_SPINS_A_SECOND = 4_000_000  # Of the first reels. Each is one unit of a limit.
_PLAYS_PER_WORK = 5  # Of one start of a later reel against one history.
_BYTES_PER_ENTRY = 190  # At the peak of a stage, with the copies that merging makes.
_WORK_PER_ENTRY = 20  # For holding one. So the default limit allows a little under 2 GB.
# One piece of work has so many spins of the first reels, or pairs of a history and a start. Larger pieces need fewer
# calls from Python, and more memory. Entries are made and merged in small multiples of it.
_PIECE = 1 << 17
# These size a table of histories at a guess. Too large a table wastes memory, and too small a one restarts its stage.
_SPINS_PER_HISTORY = 4  # Of the first reels.
_PLAYS_PER_HISTORY = 4  # Of a later reel, within one piece.
_GROWTH = 16  # From one reel to the next.
_MOST_TABLE_BITS = 23  # At first, the table of histories has at most 2 to this power of rows.
# The work on the later reels is forecast from a sample of entries. The two shares were measured on games of 5 and 6
# reels, and are on the low side, so that a count which would fit is seldom refused.
_SAMPLE = 128
_REELS_FORECAST = 3
_ENTRIES_PER_PAIR = Fraction(1, 2)  # Of an entry and an edge, once equal entries have merged.
_EDGES_LEFT = Fraction(2, 3)  # For each entry, from one reel to the next.


def deciding_reels(cascade: Cascade) -> int:
    """Give how many reels decide whether there is a win. Raises `Unsuited` if any later reel has a say.

    That is the longest of the symbols' shortest wins: a run that crosses so many reels wins, however it goes on. A wild
    on the first reel would leave it to later reels which symbol a line pays as, and scatters that go are counted on all
    the reels. Lines that award plays are refused because the kernels keep no awards.
    """
    paying = cascade.paying
    pays_from_the_left = isinstance(paying, Ways) or (isinstance(paying, TableLines) and not paying.both_ways)
    need(pays_from_the_left, "it does not pay from the left alone")
    first_symbols = {symbol for draw in cascade.strips[0] for symbol in draw}
    need(first_symbols.isdisjoint(paying.wilds.times), "a wild is on the first reel")
    need(not paying.may_award, "its lines award plays")
    need(not cascade.has_scatters_that_go, "its scatters go")
    lengths = [shortest_win(entries) for entries in cascade.winning_tables.values()]
    need(None not in lengths, "a longer run may win nothing")
    return max((length or 0 for length in lengths), default=1)


def _line_rows(cascade: Cascade) -> Array:
    """Give the row of each line on each reel. Ways have one line, whose rows are not looked at."""
    if isinstance(cascade.paying, TableLines):
        return padded(cascade.paying.lines)
    return np.zeros((1, len(cascade.starts)), np.int64)


class HistoriesRoute:
    """It suits lines from the left and ways, if the first few reels decide whether there is a win."""

    name = "histories: the first reels together, then one later reel at a time"
    needs_numba = True

    def check_suits(self, job: TumbleJob) -> None:
        cascade = job.cascade
        deciding = deciding_reels(cascade)
        need(deciding < cascade.reel_count, "every reel decides whether there is a win")
        encoding = Encoding.of(job)
        # A kernel adds up weight times pay, over all the deciding reels together or over one later reel.
        most_weight = max(math.prod(cascade.reel_weights[:deciding]), *cascade.reel_weights)
        need(most_weight * encoding.most_pay < INT64_BELOW, "its weights are too large for compiled code")
        most_worth = max(cascade.paying.wilds.times.get(symbol, 1) for symbol in cascade.symbols)
        # A kernel packs each run into one word, with so many bits for its number of ways and so many for its line.
        most_ways = (encoding.height * most_worth) ** len(cascade.starts)
        need(most_ways < 1 << FACTOR_BITS, "it has too many ways")
        need(len(_line_rows(cascade)) <= 1 << LINE_BITS, "it has too many lines")

    def workload(self, job: TumbleJob) -> Workload:
        """Give the work on the deciding reels. That on the later reels is forecast as the count goes on."""
        spins = math.prod(job.cascade.start_counts[: deciding_reels(job.cascade)])
        return Workload(
            units=Fraction(spins),
            seconds=Fraction(spins, _SPINS_A_SECOND),
            words=f"its tumbles need {spins:,} spins played, by histories",
            is_partial=True,
        )

    @within_memory("following the histories", "lower the slot's limit")
    def count(self, job: TumbleJob) -> DropFigures:
        encoding = Encoding.of(job)
        try:
            with ordered_threads(job.executor) as threads:
                figures = _HistoryCount(encoding, job.limit, threads, with_pay=job.order > 0).figures()
        except SpinTooLong as error:
            raise encoding.too_long(*error.args) from None
        if job.order > 0:
            return figures
        # The totals held no pay, so the table of wins and the higher moments would say that no spin pays.
        chances_alone = {end: moments[:1] for end, moments in figures.moments.items()}
        return figures._replace(moments=chances_alone, table=None)


class _PlayedReel(NamedTuple):
    """A reel played against some parents. Its `edges` are as what they add to an entry, with histories in `own_table`.

    `sources` has the place of each edge's parent, and `pays` has each parent's pay by drop.
    """

    sources: Array
    edges: Tallies
    own_table: Array
    pays: Array


def _renumbered(entries: Tallies, own_table: Array, histories: Array) -> Tallies:
    """Copy the histories of some entries from their own table to that of all `histories`, and number them as there."""
    from oddsverify.games.slots.engines.tumbles.kernels.histories import copy_histories

    path = np.empty(len(own_table), np.int64)
    numbers = np.zeros(len(own_table) + 1, np.int64)
    copy_histories(own_table, entries.histories, path, numbers, histories)
    return entries._replace(histories=numbers[entries.histories])


def _first_entries(entries: Tallies) -> Array:
    """Give the place at which each history starts, among entries that are in order of their histories."""
    return np.flatnonzero(np.diff(entries.histories, prepend=-1))


class _HistoryCount:
    """One count, in *stages*: first the deciding reels, and then each later reel.

    Unless it is `with_pay`, the totals hold only their codes, so there are far fewer entries. Arrays of weights,
    totals and examples hold Python's integers wherever their bound is too large for a word.
    """

    def __init__(self, encoding: Encoding, limit: int, threads: OrderedThreads, with_pay: bool) -> None:
        cascade = encoding.cascade
        self._encoding = encoding
        self._limit = limit
        self._threads = threads
        self._with_pay = with_pay
        self._deciding = deciding_reels(cascade)
        self._start_counts = cascade.start_counts
        self._reel_weights = cascade.reel_weights
        self._reels = encoding.reels()
        self._prizes = encoding.prizes()
        self._lines = _line_rows(cascade)
        self._spent = 0
        self._most_drops = 0
        self._histories = new_table(1)  # The table that the last stage made.
        self._pay_by_drop = [0] * (MOST_DROPS + 1)

    def figures(self) -> DropFigures:
        """Run every stage, and give the figures of the drops. Raises `LimitError` or `SpinTooLong` on the way."""
        first_spins = math.prod(self._start_counts[: self._deciding])
        entries = self._run_stage(self._play_deciding_reels, self._deciding, first_spins // _SPINS_PER_HISTORY)
        last_reel = len(self._start_counts) - 1
        for reel in range(self._deciding, last_reel + 1):
            # The last reel pays every run, and so hands on no history.
            expected = 0 if reel == last_reel else _GROWTH * len(_first_entries(entries))
            entries = self._run_stage(partial(self._play_later_reel, reel, entries), reel + 1, expected)
        columns = zip(entries.totals.tolist(), entries.weights.tolist(), entries.examples.tolist(), strict=True)
        return self._encoding.figures(self._as_kernel_rows(columns), self._pay_by_drop)

    def _as_kernel_rows(self, entries: Iterable[tuple[int, int, int]]) -> Iterator[tuple[int, ...]]:
        """Turn each total, with its weight and its example spin, into a row of the kind that `Encoding` reads."""
        code_count = self._encoding.codes.size
        awards_code = 0  # No drop awards plays on this route.
        for total, weight, spin in entries:
            paid, code = divmod(total, code_count)
            yield paid, code, awards_code, weight, spin

    def _check_limit(self, entries_held: int = 0) -> None:
        """Raise `LimitError` if the work done, or the memory for so many entries, is past the limit."""
        if max(self._spent, entries_held * _WORK_PER_ENTRY) > self._limit:
            raise past_the_limit(f"following the histories takes more than {self._limit:,} steps of work")

    def _spend(self, work: int) -> None:
        """Add to the work done, and raise `LimitError` if that is past the limit."""
        self._spent += work
        self._check_limit()

    def _with_room(self, play: Callable[[int], T], expected_histories: int) -> T:
        """Play a piece with tables of ever more rows, until they are enough."""
        table_rows = 2 << (expected_histories - 1).bit_length()
        while True:
            try:
                return play(table_rows)
            except TableFull:
                table_rows *= 4
                self._check_limit(entries_held=table_rows // 2)

    def _check_forecast(self, reel: int, entries: Tallies, histories: Array, expected: int) -> None:
        """Raise `LimitError` if the reels from this one on look like too much work, or too much memory.

        The `entries`, with their table of `histories`, may be only some of the `expected` number that come to the reel.
        """
        reels = range(reel, len(self._start_counts))[:_REELS_FORECAST]
        if not reels or len(entries.histories) < _SAMPLE:
            return
        sample = entries.histories[:: len(entries.histories) // _SAMPLE]
        edges_per_entry = Fraction(len(self._edges(reel, histories, sample).sources), len(sample))
        entry_count = Fraction(expected)
        work = Fraction(self._spent)
        for later_reel in reels:
            work += entry_count * edges_per_entry
            if later_reel < len(self._start_counts) - 1:  # After the last reel, only the different totals are left.
                # Totals without pay merge about twice as well.
                entry_count *= edges_per_entry * _ENTRIES_PER_PAIR / (1 if self._with_pay else 2)
            edges_per_entry *= _EDGES_LEFT
        needed = round(max(work, entry_count * _WORK_PER_ENTRY))
        if needed > self._limit:
            problem = f"following every total of the histories takes {needed:,} steps of work or more"
            memory = f"{math.ceil(entry_count * _BYTES_PER_ENTRY / 2**30):,} GB"
            raise past_the_limit(f"{problem}, and about {memory}, past the limit of {self._limit:,}")
        totals = f"its histories have about {round(entry_count):,} totals"
        check_fits(totals, round(entry_count * _BYTES_PER_ENTRY), "shorten the strips")

    def _run_stage(
        self, stage: Callable[[Array, list[int]], Iterator[StagePiece]], next_reel: int, expected_histories: int
    ) -> Tallies:
        """Give the entries after a stage, which fills a new table of histories and adds to the pay by drop.

        If the table turns out too small, the stage starts again with a larger one.
        """
        # A hash table is quick while it is at most half full, and its size must be a power of two.
        table_rows = 1 << min(_MOST_TABLE_BITS, (2 * expected_histories).bit_length())
        spent_before = self._spent
        while True:
            histories = new_table(table_rows)
            pay_by_drop = self._pay_by_drop.copy()
            try:
                entries = self._gathered(stage(histories, pay_by_drop), next_reel, histories)
            except TableFull:
                table_rows *= 4
                self._check_limit(entries_held=table_rows // 2)
                self._spent = spent_before  # A wrong guess at the size is not held against the limit.
            else:
                self._histories = histories
                self._pay_by_drop = pay_by_drop
                return entries

    def _gathered(self, pieces: Iterator[StagePiece], next_reel: int, histories: Array) -> Tallies:
        """Join a stage's pieces into one, merging from time to time so that they do not fill the memory.

        Each merge is a chance to see that the count is hopeless. The deciding reels give few entries for the time that
        they take, so theirs are merged early.
        """
        fewest_to_merge = _PIECE // 4 if next_reel == self._deciding else 4 * _PIECE
        waiting: list[Tallies] = []
        held = 0
        held_at_last_join = 0
        growth = Growth()
        for piece, done in pieces:
            waiting.append(piece)
            held += len(piece.histories)
            # Joining only once the entries have doubled takes only a few times as long as joining them once.
            if held > 2 * held_at_last_join + fewest_to_merge:
                join(waiting, _PIECE, self._threads)
                held = len(waiting[0].histories)
                held_at_last_join = held
                self._check_limit(entries_held=held)
                self._check_forecast(next_reel, waiting[0], histories, growth.forecast(held, done))
        join(waiting, _PIECE, self._threads)
        (entries,) = waiting
        self._check_forecast(next_reel, entries, histories, len(entries.histories))
        return entries

    def _totals(self, paid: Array, codes: Array) -> Array:
        """Pack pays and codes into totals, of a type that also holds all that later reels can add."""
        most_paid = self._encoding.most_pay * int(self._prizes.multipliers[: self._most_drops].sum())
        code_count = self._encoding.codes.size
        place_of_pay = code_count if self._with_pay else 0
        totals: Array = paid.astype(exact_type((most_paid + 1) * code_count)) * place_of_pay + codes
        return totals

    def _play_spins(self, spins: range) -> tuple[PieceSums, Array]:
        """Play some spins of the deciding reels. Give their sums, and the table of their histories."""
        from oddsverify.games.slots.engines.tumbles.kernels.histories import play_first_reels

        def play(table_rows: int) -> tuple[PieceSums, Array]:
            scratch = np.zeros((SCRATCH_ROWS, self._deciding), np.int64)
            own_table = new_table(table_rows)
            game = self._reels, self._prizes, self._lines
            kernel = partial(play_first_reels, *game, spins.start, spins.stop, scratch, own_table)
            return run_kernel(kernel, table_rows), own_table

        try:
            return self._with_room(play, expected_histories=len(spins))
        except SpinTooLong as error:
            # The later reels may as well have their first starts.
            (long_spin,) = error.args
            raise SpinTooLong(long_spin * math.prod(self._start_counts[self._deciding :])) from None

    def _deciding_entries(self, histories: Array, pay_by_drop: list[int]) -> Iterator[Tallies]:
        """Play every spin of the deciding reels, and yield the entries of each piece in no order.

        It fills the table of `histories`, and adds to `pay_by_drop` the runs that end within these reels. Those are
        paid whatever the later reels show, so they count with the whole weight of the later reels.
        """
        spins = range(math.prod(self._start_counts[: self._deciding]))
        pieces = [spins[first : first + _PIECE] for first in spins[::_PIECE]]
        later_weight = math.prod(self._reel_weights[self._deciding :])
        weight_type = exact_type(math.prod(self._reel_weights))
        example_type = exact_type(math.prod(self._start_counts))
        with progress(len(spins), "spins") as advance:
            for piece, (sums, own_table) in zip(pieces, self._threads.map(self._play_spins, pieces), strict=True):
                for drop, pay in enumerate(sums.pay_by_drop.tolist()):
                    pay_by_drop[drop] += pay * later_weight
                reached, paid, codes, weights, examples = sums.rows.T.copy()
                drop_counts = codes % DROP_RADIX
                self._most_drops = max(self._most_drops, int(drop_counts.max()))
                totals = self._totals(paid, codes)
                entries = Tallies(reached, totals, weights.astype(weight_type), examples.astype(example_type))
                yield _renumbered(entries, own_table, histories)
                advance(len(piece))

    def _play_deciding_reels(self, histories: Array, pay_by_drop: list[int]) -> Iterator[StagePiece]:
        """Yield the entries of the deciding reels piece by piece, each in order of its histories."""
        for entries in self._threads.map(merged, self._deciding_entries(histories, pay_by_drop)):
            # Spins in the order of their stops are no fair sample, so no growth is forecast from them.
            yield StagePiece(entries, done=1)

    def _edges(self, reel: int, earlier: Array, parents: Array) -> _PlayedReel:
        """Play a reel against some `parents` from the `earlier` table of histories."""
        from oddsverify.games.slots.engines.tumbles.kernels.histories import play_later_reel

        edges = np.empty((len(parents) * self._start_counts[reel], EDGE_COLUMNS), np.int64)
        # A drop has at most one run for each line, or in ways one for each symbol.
        most_runs_in_a_drop = max(len(self._lines), len(self._encoding.numbers))
        runs = np.empty(self._most_drops * most_runs_in_a_drop, np.int64)

        def play(table_rows: int) -> _PlayedReel:
            own_table = new_table(table_rows)
            pays = np.zeros((len(parents), self._most_drops), np.int64)
            game = self._reels, self._prizes, self._lines
            edge_count = play_later_reel(*game, reel, earlier, parents, runs, own_table, edges, pays)
            sources, reached, paid, codes, weights, starts = edges[:edge_count].T.copy()
            return _PlayedReel(sources, Tallies(reached, self._totals(paid, codes), weights, starts), own_table, pays)

        return self._with_room(play, expected_histories=len(edges) // _PLAYS_PER_HISTORY)

    def _crossings(self, reel: int, entries: Tallies, histories: Array, pay_by_drop: list[int]) -> Iterator[Crossing]:
        """Play one more reel against the histories of some entries, and yield its edges piece by piece.

        Each history is played once, however many entries have it. This fills the table of new `histories`, and adds to
        `pay_by_drop` the runs that this reel ends.
        """
        first_entries = _first_entries(entries)
        entry_counts = np.diff(first_entries, append=len(entries.histories))
        parents = entries.histories[first_entries]
        parent_weights = np.add.reduceat(entries.weights, first_entries)
        later_weight = math.prod(self._reel_weights[reel + 1 :])
        start_count = self._start_counts[reel]
        self._spend(len(parents) * start_count // _PLAYS_PER_WORK)
        at_once = max(1, _PIECE // start_count)
        pieces = [slice(first, first + at_once) for first in range(0, len(parents), at_once)]
        played = self._threads.map(partial(self._edges, reel, self._histories), (parents[some] for some in pieces))
        with progress(len(parents), "histories") as advance:
            for some, (sources, edges, own_table, pays) in zip(pieces, played, strict=True):
                pay_type = exact_type(int(parent_weights[some].sum()) * int(pays.max(initial=1)))
                weighted_pays = parent_weights[some].astype(pay_type) @ pays.astype(pay_type)
                for drop, pay in enumerate(weighted_pays.tolist()):
                    pay_by_drop[drop] += pay * later_weight
                firsts = first_entries[some][sources]
                counts = entry_counts[some][sources]
                self._spend(int(counts.sum()))
                yield from Crossing(_renumbered(edges, own_table, histories), firsts, counts).pieces(4 * _PIECE)
                advance(len(pays))

    def _play_later_reel(
        self, reel: int, entries: Tallies, histories: Array, pay_by_drop: list[int]
    ) -> Iterator[StagePiece]:
        """Yield the entries after one more reel piece by piece, each in order of its histories."""
        cross = partial(crossed, entries, self._start_counts[reel])
        return self._threads.map(cross, self._crossings(reel, entries, histories, pay_by_drop))
