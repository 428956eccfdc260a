"""Reading a log's rows as rounds. Rows with the same cells are read once, and only counted after that.

A *play* is what a row says was chosen, staked and paid. A *draw* is one outcome of the game, on which several rows may
have bet. The rows are never all in memory, so each *pass* through them reads the file again.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import exact, whole
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import Note, announce
from oddsverify.errors import OddsError
from oddsverify.games.bet_functions import LoggedBet
from oddsverify.readers.logs.cross_checks import CrossChecks
from oddsverify.readers.logs.draws import IdColumn, PlayedRow, RepeatedIds, repeated_ids_in
from oddsverify.readers.logs.layout import DRAW_IDS, LogLayout, read_names
from oddsverify.readers.logs.picking import RowPicker
from oddsverify.readers.logs.plays import MOST_PLAYS, LoggedPlay, LogRow
from oddsverify.readers.logs.roles import RESULTS, log_scheme
from oddsverify.readers.logs.stated_totals import doubts_about_totals
from oddsverify.readers.logs.statuses import Statuses, doubts_about_unread_statuses, status_columns
from oddsverify.readers.logs.units import notes_on_units, row_of_units
from oddsverify.readers.logs.values import PlayReader
from oddsverify.readers.tables.accounting import doubts_about_cells
from oddsverify.readers.tables.cells import read_cell
from oddsverify.readers.tables.columns import Columns
from oddsverify.readers.tables.copies import copies_of
from oddsverify.readers.tables.grids import Column
from oddsverify.readers.tables.headers import open_grid
from oddsverify.readers.tables.selecting import conditions, read_where
from oddsverify.readers.tables.sources import Row, SheetLayout
from oddsverify.wagers.payouts import Settlement

_TOP_ROWS = 200  # So many rows are kept, to judge from their cells what the columns hold without another pass.
_SEARCHED_ROWS = 20_000  # So many rows are searched for ids under a heading that does not say that it has any.

_VOID = "are void or unsettled, and were left out"
_NO_RESULT = "with no result were counted as lost"

_Remark = str | Column  # What is said of some rounds, or a column that disagrees with them.


class LogOptions(NamedTuple):
    """How the user asks for a log to be read. With `wallets`, a column that says whose rounds they are is used.

    The `settlement` says how the game rounds and caps its payouts. The rest are as in `check_log`.
    """

    decimal: str | None
    worksheet: str | None
    encoding: str | None
    columns: Mapping[str, str] | None
    where: Mapping[str, object] | None
    leave_out: Sequence[str] | str | None
    rounded: Sequence[str] | str | None
    missing_is_loss: bool
    wallets: bool
    settlement: Settlement


class _Remarks:
    """How many rounds each remark is true of, and the first row of those."""

    def __init__(self) -> None:
        self.rounds: Counter[_Remark] = Counter()
        self.first_rows: dict[_Remark, int] = {}

    def add(self, remark: _Remark, row: int, rounds: int) -> None:
        """Note that a remark is true of so many `rounds`, which are in this `row`."""
        self.rounds[remark] += rounds
        self.first_rows.setdefault(remark, row)


class Log:
    """A log of play of some `bets`. After a pass through its `rows`, it can give its `notes` and its `reading`.

    `top` has its first rows. `steps` has the columns that are rounded, each with what it is rounded to.
    `left_over` has the columns that were not used and may hold data, each with its values in the top rows.
    Opening it raises `OddsError` if it lacks a column that is needed.
    """

    def __init__(self, path: Path, bets: Mapping[str, LoggedBet], options: LogOptions) -> None:
        self._options = options
        self._where = read_where(options.where)
        leave_out = read_names("leave_out", options.leave_out, "row 7")
        parameters = [name for bet in bets.values() for name in bet.parameters]

        # Which column holds what.
        columns = Columns(log_scheme(options.wallets, parameters), options.columns)
        self.grid = grid = open_grid(path, columns, options.worksheet, options.encoding)
        self.layout = layout = LogLayout(grid, columns, parameters)
        layout.check_bets(len(bets))
        self._units_row = row_of_units(layout)

        # Which rows are rounds.
        statuses = status_columns(layout)
        last_header_row, _ = self._units_row or grid.header
        picker = RowPicker(grid, self._where, leave_out, layout.with_roles, statuses, bets.keys(), last_header_row)
        self._picker = picker
        self._statuses = Statuses(grid, statuses, picker.settled, is_named=layout.named_status is not None)
        self.top = list(islice(picker.rows(), _TOP_ROWS))
        announce(picker.doubts_by(self.top))  # The rows of another game may well be unreadable as this one's.

        # What their cells say.
        has_picked_bets = layout.bet in picker.settled
        self.plays = PlayReader(
            layout, bets, picker.rows, self.top, options.decimal, options.missing_is_loss, has_picked_bets
        )
        self._count = layout.count_column(self.top)
        self._rounds_in = lru_cache(maxsize=4096, typed=True)(self._read_count)
        rounded = layout.rounded_columns(read_names("rounded", options.rounded, "Bonus"))
        self.steps = {column: self.plays.step_of(column) for column in rounded}
        self._cross_checks = CrossChecks(layout, self.plays, self.top, options.settlement, bool(rounded))
        used = [*statuses, *picker.settled, *self._count_columns]
        self._unused = [column for column in layout.others if column not in used]
        self.left_over = layout.may_hold_data(self.top, used)

        # What the latest pass through the rows found.
        self._ids: list[IdColumn] = []
        self._remarks = _Remarks()
        self._used_rows: set[int] | range = set()
        self.reading: list[str] = []

    @property
    def _count_columns(self) -> list[Column]:
        """The column of counts, if there is one."""
        return [] if self._count is None else [self._count]

    def rows(self, shared_draws: RepeatedIds | None = None, *, in_order: bool = True) -> Iterator[LogRow]:
        """The rows whose rounds were played. Of those that have `shared_draws`, one for each bet is tested.

        Unless they are wanted `in_order`, a row may stand for its later copies too.
        """
        wallets = self.layout.wallet
        remarks = _Remarks()
        id_columns = [IdColumn(column) for column in self.layout.id_columns()]
        source = self.grid.source
        # Only where a cell may look other than it reads does it matter just which rows were used.
        may_mislead = source.is_styled or source.is_garbled or source.sheet_layout() != SheetLayout()
        used_rows = set()
        all_rounds = 0
        first = 0
        last = 0
        # A carry, an id and a flaw each belong to a single row, so with any of those the rows are taken one by one.
        is_order_needed = in_order or self._options.wallets or id_columns or shared_draws or may_mislead
        counted = not is_order_needed and source.delimiter is not None
        for number, cells, play, rounds in self._played(remarks, counted=counted):
            first = first or number
            last = max(last, copies_of(number)[-1]) if counted else number
            all_rounds += rounds
            if may_mislead:
                used_rows.add(number)
            for ids in id_columns:
                ids.add(cells)
            wallet = None if wallets is None else cells[wallets]
            if rounds > 1:
                wallet = ""  # The order of these rounds is not known, so no carry can be followed through them.
            is_tested = shared_draws is None or shared_draws.is_tested(number, cells, play)
            yield LogRow(number, play, rounds, wallet, is_tested)
        self._ids = id_columns
        self._remarks = remarks
        self._used_rows = used_rows or range(first, last + 1)  # The doubts about cells look only at these.
        self.reading = list(self._how_read(all_rounds, first, last))

    def lowest_stake(self) -> Fraction:
        """Find the least that any round may have staked, by a pass of its own through the rows."""
        plays = (play for _, _, play, _ in self._played(_Remarks()))
        return min(play.leeway.stakes[0] if play.leeway else play.stake for play in plays)

    def _played(self, remarks: _Remarks, *, counted: bool = False) -> Iterator[PlayedRow]:
        """Each row that was played. What is to be said of the rows is added to the `remarks`.

        If the rows are `counted`, one may stand for its copies too, and then has all their rounds.
        """
        statuses = self._statuses
        # The result is listed twice, since `itemgetter` gives no tuple for a single column.
        key_of = itemgetter(
            self.layout.result, *self.layout.play_columns, *statuses.columns, *self._cross_checks.columns
        )
        is_text = self.grid.source.delimiter is not None  # Elsewhere, a text and a number may look alike.
        known: dict[object, tuple[LoggedPlay, tuple[_Remark, ...]]] = {}
        for number, cells in self._picker.rows(counted=counted):
            rounds = 1 if self._count is None else self._count_in(number, cells[self._count])
            if counted:
                rounds *= len(copies_of(number))
            if not rounds:
                continue
            if statuses.columns and statuses.is_void(number, cells):
                remarks.add(_VOID, number, rounds)
                continue
            key = key_of(cells)
            if not is_text:  # So the cells' types are part of the key.
                key = key, *map(type, key)
            reading = known.get(key)
            if reading is None:
                reading = self._read(number, cells)
                if len(known) < MOST_PLAYS:
                    known[key] = reading
            play, remarks_on_play = reading
            for remark in remarks_on_play:
                remarks.add(remark, number, rounds)
            yield number, cells, play, rounds

    def _played_rows(self) -> Iterator[Row]:
        """The cells of each row that was played."""
        return ((number, cells) for number, cells, _, _ in self._played(_Remarks()))

    def _read(self, number: int, cells: list[str]) -> tuple[LoggedPlay, tuple[_Remark, ...]]:
        """The play in a row that is the first of its kind, and the remarks on it."""
        play = self.plays.play(number, cells, self.steps)
        if self._statuses.columns:
            self._statuses.add(number, cells, play)
        remarks: tuple[_Remark, ...] = ()
        if self._options.missing_is_loss and self.plays.is_missing(cells[self.layout.result]):
            remarks += (_NO_RESULT,)
        if self._cross_checks.columns:
            remarks += self._cross_checks.disagreeing(play)
        return play, remarks

    def _read_count(self, cell: str) -> int:
        """The number of rounds in a cell of counts."""
        count = read_cell(lambda text, decimal: exact(text, decimal=decimal), cell, self.plays.mark_for(cell))
        return whole(count, "a count of rounds", 0)

    def _count_in(self, number: int, cell: str) -> int:
        """The number of rounds that a row stands for. Raises `OddsError` with the cell's place."""
        try:
            return self._rounds_in(cell)
        except OddsError as error:
            raise self.grid.error(number, self._count, error) from None

    def repeats(self) -> Iterator[RepeatedIds]:
        """After a pass through the rows, the repeated ids of each column that has any. Each takes one more pass."""
        for ids in self._ids:
            if hashes := ids.repeated_hashes():
                repeats = RepeatedIds(ids.column, hashes, with_progress(self._played(_Remarks()), "rows"))
                is_of_draws = ids.column == self.layout.named_round or ids.column.heading.name in DRAW_IDS
                if repeats.count and (is_of_draws or not repeats.is_one_value):  # One "id" for all is the game's.
                    yield repeats

    def unheaded_draws(self) -> RepeatedIds | None:
        """The ids in an unused column, such as a time or a hash, whose first rows behave like those of shared draws."""
        if not self._unused:
            return None

        def first_rows() -> Iterator[PlayedRow]:
            return islice(self._played(_Remarks()), _SEARCHED_ROWS)

        candidates = [IdColumn(column) for column in self._unused]
        for _, cells, _, _ in first_rows():
            for ids in candidates:
                ids.add(cells)
        for ids in candidates:
            hashes = ids.repeated_hashes()
            if len(hashes) > 1 and RepeatedIds(ids.column, hashes, first_rows()).behave_like_draws:
                return repeated_ids_in(ids.column, lambda: self._played(_Remarks()))
        return None

    def doubts_about_unread_statuses(self) -> list[Note]:
        """The doubt about rounds that were counted, though a column that was not used calls them void."""
        if not self._unused:
            return []
        return doubts_about_unread_statuses(self.grid, self._unused, self._played_rows())

    def notes(self) -> list[str]:
        """The doubts and the notes on how the log was read, after a pass through its rows."""
        layout = self.layout
        notes: list[str] = [*layout.notes(self.top, self.left_over, follows_wallets=self._options.wallets)]
        for column, doubt in self._picker.several_games.items():
            # A crash site calls each draw a game.
            if not repeated_ids_in(column, lambda: self._played(_Remarks())).behave_like_draws:
                notes.append(doubt)
        notes += self._statuses.doubts()
        notes += notes_on_units(layout, self._units_row, self.plays, self.top, self._played_rows)
        notes += (f"{rows:,} row(s) {reason}" for reason, rows in self._picker.skipped.items())
        for remark, rounds in self._remarks.rounds.items():
            first_row = self._remarks.first_rows[remark]
            if isinstance(remark, Column):
                notes.append(self._cross_checks.doubt(remark, rounds, first_row))
            else:
                notes.append(f"{rounds:,} round(s) {remark}, the first in row {first_row}")
        notes += self._doubts_about_totals()
        about_cells = doubts_about_cells(self.grid, self._used_rows, [*layout.play_columns, *self._count_columns])
        # A payout is matched to a prize in spite of a float's last digits, so a formula's cut result does no harm.
        notes += (note for note in about_cells if note.doubt != "lost-digits")
        return notes

    def _doubts_about_totals(self) -> list[Note]:
        """The doubt about a total that the rows do not bear out. In a table of counts, only those are added up.

        Multipliers have no meaningful sum, and rounded cells need not add up to the true one, so neither is checked. A
        total may count the rows that were played, or the void ones too, or even those that the user left out.
        """
        layout = self.layout
        money = [layout.stake] if layout.result_role == "multiplier" else [layout.stake, layout.result]
        exact_money = [column for column in money if column is not None and column not in self.steps]
        ways_to_count = [self._played_rows, self._picker.rows, self._picker.unpicked_rows]
        columns = self._count_columns or exact_money
        return doubts_about_totals(self.grid, self._picker.totals, columns, ways_to_count, self.plays.number_in)

    def _how_read(self, rounds: int, first: int, last: int) -> Iterator[str]:
        """The sentences that say how the log was read. It has so many `rounds`, from its `first` row to its `last`."""
        layout = self.layout
        yield f"Rounds: {rounds:,}, from {self.grid.extent(first, last)}{conditions(self._where)}."
        yield f"Stakes: {'no column, so 1 in every round' if layout.stake is None else layout.stake.in_full}."
        yield f"Results: {layout.result.in_full}, as {RESULTS[layout.result_role]}."
        if self._units_row:
            row_number, _ = self._units_row
            yield f"Units: row {row_number}."
        for what, column in {"Bets": layout.bet, "Wallets": layout.wallet, "Counts of rounds": self._count}.items():
            if column is not None:
                yield f"{what}: {column.in_full}."
        for name, column in layout.choices.items():
            yield f"The choice of {name}: {column.in_full}."
        for column, step in self.steps.items():
            yield f"Rounded to {in_full(step)}: {column.in_full}."
