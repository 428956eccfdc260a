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
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from oddsverify.counting.memory import check_fits, within_memory
from oddsverify.counting.progress import progress
from oddsverify.games.slots.engines.grouping import grouped_pairs
from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array, exact_type
from oddsverify.games.slots.engines.tumbles.arrays import MOST_DROPS, SpinTooLong, TableFull, new_table, padded
from oddsverify.games.slots.engines.tumbles.cascade import Cascade
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.engines.tumbles.end_codes import DROP_RADIX
from oddsverify.games.slots.engines.tumbles.history_layout import EDGE_COLUMNS, FACTOR_BITS, LINE_BITS, SCRATCH_ROWS
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures
from oddsverify.games.slots.engines.tumbles.running import run_kernel
from oddsverify.games.slots.paying.lines import TableLines
from oddsverify.games.slots.paying.tables import shortest_win
from oddsverify.games.slots.paying.ways import Ways
from oddsverify.games.slots.work import past_the_limit

_SPINS_A_SECOND = 4_000_000  # Of the first reels. Each is one unit of a limit.
_PLAYS_PER_WORK = 5  # Of one start of a later reel against one history.
_BYTES_PER_ENTRY = 190  # At the peak of a stage, with the copies that merging makes.
_WORK_PER_ENTRY = 20  # For holding one. So the default limit allows a little under 2 GB.
# One piece of work has so many spins of the first reels, or pairs of a history and a start. Larger pieces need fewer
# calls from Python, and more memory. Entries are made and merged in small multiples of it.
_PIECE = 1 << 18
# These size a table of histories at a guess. Too large a table wastes memory, and too small a one restarts its stage.
_SPINS_PER_HISTORY = 4  # Of the first reels.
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
            figures = _HistoryCount(encoding, job.limit, with_pay=job.order > 0).figures()
        except SpinTooLong as error:
            raise encoding.too_long(*error.args) from None
        if job.order > 0:
            return figures
        # The totals held no pay, so the table of wins and the higher moments would say that no spin pays.
        chances_alone = {end: moments[:1] for end, moments in figures.moments.items()}
        return figures._replace(moments=chances_alone, table=None)


class _Tallies(NamedTuple):
    """The spins of the reels so far, with an *entry* for each history and total.

    A total has the code of the spin's end as its low digits, and above those what has been paid. Each entry has its
    weight, and the number of one spin that leads to it.
    """

    histories: Array
    totals: Array
    weights: Array
    examples: Array


def _merged(entries: _Tallies) -> _Tallies:
    """Give one entry for each history and total, in order of the histories."""
    order, firsts = grouped_pairs(entries.histories, entries.totals)
    chosen = order[firsts]  # One entry stands for each group.
    weights = np.add.reduceat(entries.weights[order], firsts)
    return _Tallies(entries.histories[chosen], entries.totals[chosen], weights, entries.examples[chosen])


def _joined(pieces: Iterable[_Tallies]) -> _Tallies:
    """Give the entries of several pieces as one, with equal entries merged."""
    return _merged(_Tallies(*map(np.concatenate, zip(*pieces, strict=True))))


class _HistoryCount:
    """One count, in *stages*: first the deciding reels, and then each later reel.

    Unless it is `with_pay`, the totals hold only their codes, so there are far fewer entries. Arrays of weights,
    totals and examples hold Python's integers wherever their bound is too large for a word.
    """

    def __init__(self, encoding: Encoding, limit: int, with_pay: bool) -> None:
        cascade = encoding.cascade
        self._encoding = encoding
        self._limit = limit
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
            expected = 0 if reel == last_reel else _GROWTH * len(np.unique(entries.histories))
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

    def _spend(self, work: int = 0, entries_held: int = 0) -> None:
        """Add to the work done. Raises `LimitError` if that, or the memory for so many entries, is past the limit."""
        self._spent += work
        if max(self._spent, entries_held * _WORK_PER_ENTRY) > self._limit:
            raise past_the_limit(f"following the histories takes more than {self._limit:,} steps of work")

    def _check_forecast(self, reel: int, entries: _Tallies, histories: Array) -> None:
        """Raise `LimitError` if the reels from this one on look like too much work, or too much memory.

        The `entries`, with their table of `histories`, may be only some of those that come to the reel.
        """
        reels = range(reel, len(self._start_counts))[:_REELS_FORECAST]
        if not reels or len(entries.histories) < _SAMPLE:
            return
        sample = entries.histories[:: len(entries.histories) // _SAMPLE]
        room = new_table(4 << (len(sample) * self._start_counts[reel]).bit_length())
        try:
            sources, _, _ = self._edges(reel, histories, sample, room)
        except TableFull:  # The forecast only saves time, since the count itself keeps to the limit.
            return
        edges_per_entry = Fraction(len(sources), len(sample))
        entry_count = Fraction(len(entries.histories))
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
        self, stage: Callable[[Array, list[int]], Iterator[_Tallies]], next_reel: int, expected_histories: int
    ) -> _Tallies:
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
                self._spend(entries_held=table_rows // 2)
                self._spent = spent_before  # A wrong guess at the size is not held against the limit.
            else:
                self._histories = histories
                self._pay_by_drop = pay_by_drop
                return entries

    def _gathered(self, pieces: Iterator[_Tallies], next_reel: int, histories: Array) -> _Tallies:
        """Join a stage's pieces into one, merging from time to time so that they do not fill the memory.

        Each merge is a chance to see that the count is hopeless. The deciding reels give few entries for the time that
        they take, so theirs are merged early.
        """
        fewest_to_merge = _PIECE // 8 if next_reel == self._deciding else 16 * _PIECE
        waiting: list[_Tallies] = []
        held = 0
        held_at_last_join = 0
        for piece in pieces:
            waiting.append(piece)
            held += len(piece.histories)
            # Joining only once the entries have doubled takes only a few times as long as joining them once.
            if held > 2 * held_at_last_join + fewest_to_merge:
                waiting = [_joined(waiting)]
                held = len(waiting[0].histories)
                held_at_last_join = held
                self._spend(entries_held=held)
                self._check_forecast(next_reel, waiting[0], histories)
        entries = _joined(waiting)
        self._check_forecast(next_reel, entries, histories)
        return entries

    def _totals(self, paid: Array, codes: Array) -> Array:
        """Pack pays and codes into totals, of a type that also holds all that later reels can add."""
        most_paid = self._encoding.most_pay * int(self._prizes.multipliers[: self._most_drops].sum())
        code_count = self._encoding.codes.size
        place_of_pay = code_count if self._with_pay else 0
        totals: Array = paid.astype(exact_type((most_paid + 1) * code_count)) * place_of_pay + codes
        return totals

    def _play_deciding_reels(self, histories: Array, pay_by_drop: list[int]) -> Iterator[_Tallies]:
        """Play every spin of the deciding reels, and yield the entries of each piece.

        It fills the table of `histories`, and adds to `pay_by_drop` the runs that end within these reels. Those are
        paid whatever the later reels show, so they count with the whole weight of the later reels.
        """
        from oddsverify.games.slots.engines.tumbles.kernels.histories import play_first_reels

        spins = math.prod(self._start_counts[: self._deciding])
        later_weight = math.prod(self._reel_weights[self._deciding :])
        weight_type = exact_type(math.prod(self._reel_weights))
        example_type = exact_type(math.prod(self._start_counts))
        scratch = np.zeros((SCRATCH_ROWS, self._deciding), np.int64)
        with progress(spins, "spins") as advance:
            for first in range(0, spins, _PIECE):
                last = min(spins, first + _PIECE)
                play = partial(
                    play_first_reels, self._reels, self._prizes, self._lines, first, last, scratch, histories
                )
                try:
                    # The table has at least four rows for each spin, so it does not fill.
                    piece = run_kernel(play, table_rows=4 << (last - first - 1).bit_length())
                except SpinTooLong as error:
                    # The later reels may as well have their first starts.
                    (long_spin,) = error.args
                    raise SpinTooLong(long_spin * math.prod(self._start_counts[self._deciding :])) from None
                for drop, pay in enumerate(piece.pay_by_drop.tolist()):
                    pay_by_drop[drop] += pay * later_weight
                reached, paid, codes, weights, examples = piece.rows.T
                drop_counts = codes % DROP_RADIX
                self._most_drops = max(self._most_drops, int(drop_counts.max()))
                yield _Tallies(
                    reached, self._totals(paid, codes), weights.astype(weight_type), examples.astype(example_type)
                )
                advance(last - first)

    def _edges(self, reel: int, earlier: Array, parents: Array, histories: Array) -> tuple[Array, _Tallies, Array]:
        """Play a reel against some `parents` from the `earlier` table, and put the new `histories` in theirs.

        Gives the place of each edge's parent, the edges as what they add to an entry, and each parent's pay by drop.
        """
        from oddsverify.games.slots.engines.tumbles.kernels.histories import play_later_reel

        edges = np.empty((len(parents) * self._start_counts[reel], EDGE_COLUMNS), np.int64)
        pays = np.zeros((len(parents), self._most_drops), np.int64)
        # A drop has at most one run for each line, or in ways one for each symbol.
        most_runs_in_a_drop = max(len(self._lines), len(self._encoding.numbers))
        runs = np.empty(self._most_drops * most_runs_in_a_drop, np.int64)
        game = self._reels, self._prizes, self._lines
        edge_count = play_later_reel(*game, reel, earlier, parents, runs, histories, edges, pays)
        sources, reached, paid, codes, weights, starts = edges[:edge_count].T.copy()
        return sources, _Tallies(reached, self._totals(paid, codes), weights, starts), pays

    def _play_later_reel(
        self, reel: int, entries: _Tallies, histories: Array, pay_by_drop: list[int]
    ) -> Iterator[_Tallies]:
        """Play one more reel against the histories of some entries, and yield the new entries piece by piece.

        Each history is played once, however many entries have it. This fills the table of new `histories`, and adds to
        `pay_by_drop` the runs that this reel ends.
        """
        parents, first_entries, entry_counts = np.unique(entries.histories, return_index=True, return_counts=True)
        parent_weights = np.add.reduceat(entries.weights, first_entries)
        later_weight = math.prod(self._reel_weights[reel + 1 :])
        start_count = self._start_counts[reel]
        self._spend(len(parents) * start_count // _PLAYS_PER_WORK)
        at_once = max(1, _PIECE // start_count)
        with progress(len(parents), "histories") as advance:
            for first in range(0, len(parents), at_once):
                some = slice(first, first + at_once)
                sources, edges, pays = self._edges(reel, self._histories, parents[some], histories)
                pay_type = exact_type(int(parent_weights[some].sum()) * int(pays.max(initial=1)))
                weighted_pays = parent_weights[some].astype(pay_type) @ pays.astype(pay_type)
                for drop, pay in enumerate(weighted_pays.tolist()):
                    pay_by_drop[drop] += pay * later_weight
                firsts = first_entries[some][sources]
                counts = entry_counts[some][sources]
                yield from self._crossed(entries, edges, firsts, counts, start_count)
                advance(len(pays))

    def _crossed(
        self, entries: _Tallies, edges: _Tallies, firsts: Array, counts: Array, start_count: int
    ) -> Iterator[_Tallies]:
        """Follow each edge from each entry of its parent, and yield the new entries piece by piece.

        A parent's entries stand side by side. For each edge, `firsts` says where they start and `counts` how many they
        are. The reel has `start_count` starts, and the edge's start becomes the last digit of an example's number.
        """
        self._spend(int(counts.sum()))
        piece_of_edge = np.cumsum(counts) // (4 * _PIECE)
        cuts = np.flatnonzero(np.diff(piece_of_edge)) + 1
        for some in np.split(np.arange(len(counts)), cuts):
            repeats = counts[some]
            pairs_before = np.cumsum(repeats) - repeats
            # These two have the edge and the entry of every pair.
            edge = np.repeat(some, repeats)
            entry = np.arange(len(edge)) + np.repeat(firsts[some] - pairs_before, repeats)
            crossed = _Tallies(
                histories=edges.histories[edge],
                totals=entries.totals[entry] + edges.totals[edge],
                weights=entries.weights[entry] * edges.weights[edge],
                examples=entries.examples[entry] * start_count + edges.examples[edge],
            )
            yield _merged(crossed)
