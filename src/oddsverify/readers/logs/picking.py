"""The rows of a log that are rounds of one game: not totals, not repeated headers, and not left out by the user."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from oddsverify.doubts import Note
from oddsverify.errors import error_at, unknown
from oddsverify.readers.tables import selecting
from oddsverify.readers.tables.copies import copies_of
from oddsverify.readers.tables.grids import Column, Grid
from oddsverify.readers.tables.sources import Row
from oddsverify.readers.tables.totals import Summary, summary_kind

_MOST_GAMES = 50  # So many of a column's values are kept. One with more does not repeat as the names of games do.
_MOST_TOTALS = 100_000  # They are kept in memory to be checked. A log with more has none of them checked.
_SUMS = (Summary.TOTAL, Summary.SUBTOTAL)
_OTHER_GAMES = "slot title product machine"  # Besides "Game" and its like, the headings under which logs name a game.
_LABEL_COLUMNS = 3  # A total's label stands in one of the first so many columns, or in the last.
_HAS_A_WORD = re.compile(r"(?<!\S)[^\s\d]+(?!\S)")  # Ids and times have none, and are too many to look up.
_ROW_NAME = re.compile(r"row \d+")


@lru_cache(maxsize=4096)
def _is_meant(wanted: str, cell: str) -> bool:
    """Whether a cell has the value that the user asked for."""
    return bool(selecting.value_among(wanted, [cell]))


class RowPicker:
    """Picks the rows of a grid by the user's `where` and `leave_out`. The columns in `where` are `settled`.

    A row may be left out as "row 7", by its first cell, or by its cell in one of the `statuses` columns.
    `used` are the columns that have a role. `bets` are the names of the game's bets, which are no totals' labels.
    The rounds start below the row numbered `last_header_row`.

    After a pass through the `rows`, `skipped` counts those that were passed over, by the reason. `totals` has the rows
    of totals and subtotals, and `several_games` has a doubt for each column that seems to tell games apart.
    """

    def __init__(
        self,
        grid: Grid,
        where: Mapping[str, str],
        leave_out: Sequence[str],
        used: Collection[Column],
        statuses: Sequence[Column],
        bets: Collection[str],
        last_header_row: int,
    ) -> None:
        self._grid = grid
        self._last_header_row = last_header_row
        self._bets = {name.casefold() for name in bets}
        named = selecting.where_columns(grid, where)
        self.settled = set(named)
        self._wanted = {column: value for column, value in named.items() if value != selecting.ANY}
        self._leave_out = leave_out
        self._rows_left_out = {int(name.split()[1]): name for name in leave_out if _ROW_NAME.fullmatch(name)}
        self._statuses = statuses
        others = (column for column in grid.columns if column not in used and column not in named)
        self._game_columns = [column for column in others if selecting.names_a_game(column.heading, _OTHER_GAMES)]
        outer_columns = dict.fromkeys([*grid.columns[:_LABEL_COLUMNS], grid.columns[-1]])
        # These may hold a total's label. The first column may even if it has a role.
        self._labels = [column for column in outer_columns if column == 0 or column not in used]
        self._kind_of_label = lru_cache(maxsize=4096)(self._read_label)
        self.skipped: Counter[str] = Counter()
        self.totals: list[Row] = []
        self.several_games: dict[Column, Note] = {}

    def _read_label(self, column: int, cell: str) -> Summary | None:
        """The kind of summary that a cell in this column is the label of, if it is one."""
        if cell.casefold() in self._bets:
            return None
        kind = summary_kind(cell)
        # Past the first column, a word such as "Count" or "Mean" is more likely a prize's name or a player's.
        return kind if column == 0 or kind in _SUMS else None

    def _summary_in(self, cells: list[str]) -> Summary | None:
        """The kind of summary that a row is, or None if it is an ordinary row."""
        for column in self._labels:
            cell = cells[column]
            if _HAS_A_WORD.search(cell) and (kind := self._kind_of_label(column, cell)):
                return kind
        return None

    def _name_left_out(self, number: int, cells: list[str]) -> str | None:
        """The name by which the user left a row out, or None if the row stays."""
        if number in self._rows_left_out:
            return self._rows_left_out[number]
        labels = (selecting.first_cell(cells), *(cells[column] for column in self._statuses))
        return next((name for name in labels if name in self._leave_out), None)

    def unpicked_rows(self) -> Iterator[Row]:
        """All the rows but the summaries, whatever the user has picked or left out."""
        return ((number, cells) for number, cells in self._grid.rows() if not self._summary_in(cells))

    def rows(self, *, counted: bool = False) -> Iterator[Row]:
        """The rows that were picked. Only a pass to the end raises `OddsError` for a setting that picked nothing.

        If they are `counted`, one may stand for its copies too, unless the user has left out a row by its number.
        """
        counted = counted and not self._rows_left_out
        titles = self._grid.titles
        skipped: Counter[str] = Counter()
        totals: list[Row] = []
        names_left_out = set()
        # For each column, the values that it had, in order: where it ruled a row out, and where it may name a game.
        passed_over: dict[Column, dict[str, None]] = {column: {} for column in self._wanted}
        games: dict[Column, dict[str, None]] = {column: {} for column in self._game_columns}
        picked = 0
        for row in self._grid.counted_rows(self._last_header_row) if counted else self._grid.rows():
            number, cells = row
            copies = copies_of(number) if counted else (number,)
            if self._leave_out and (name := self._name_left_out(number, cells)):
                names_left_out.add(name)
                skipped["were left out, as asked"] += len(copies)
            elif number <= self._last_header_row or cells == titles:  # Joined exports repeat their header.
                continue
            elif kind := self._summary_in(cells):
                skipped["are totals or other summaries, and were skipped"] += len(copies)
                if kind in _SUMS and len(totals) < _MOST_TOTALS:
                    totals += ((copy, cells) for copy in copies)
            elif not self._wanted or self._is_wanted(cells, passed_over):
                for column, seen in games.items():
                    if len(seen) <= _MOST_GAMES:
                        seen[cells[column]] = None
                picked += len(copies)
                yield row
        for name in self._leave_out:
            if name not in names_left_out:
                raise error_at(self._grid.place, unknown("row to leave out", name, []), "leave_out")
        # The last condition that ruled a row out is blamed, since that row met all those before it.
        for column, seen in reversed(passed_over.items()):
            if seen and not picked:
                raise selecting.nothing_picked(self._grid, column.title, self._wanted[column], seen)
        self.skipped = skipped
        self.totals = sorted(totals) if len(totals) < _MOST_TOTALS else []
        self.several_games = self._doubts_about_games(games, picked)

    def _is_wanted(self, cells: list[str], passed_over: Mapping[Column, dict[str, None]]) -> bool:
        """Whether a row has all the wanted values. If not, the value that it has instead is noted for a message."""
        for column, wanted in self._wanted.items():
            if not _is_meant(wanted, cells[column]):
                if len(passed_over[column]) < _MOST_GAMES:
                    passed_over[column][cells[column]] = None
                return False
        return True

    def doubts_by(self, top: Sequence[Row]) -> list[Note]:
        """The doubts about several games that the `top` rows alone show.

        Only names in words count here, hence `rows=0`. Whether codes repeat is judged after a whole pass.
        """
        games = {column: dict.fromkeys(cells[column] for _, cells in top) for column in self._game_columns}
        return list(self._doubts_about_games(games, rows=0).values())

    def _doubts_about_games(self, games: Mapping[Column, Collection[str]], rows: int) -> dict[Column, Note]:
        """The doubt about each column whose different cells, in so many `rows`, are those of several games."""
        doubts = {}
        for column, cells in games.items():
            names = list({cell.casefold(): cell for cell in cells if cell}.values())
            # Under "Game", codes and numbers that hardly repeat are those of rounds. Words are the names of games.
            do_repeat = len(cells) <= _MOST_GAMES and rows >= 2 * len(cells)
            stems = {name.rstrip("0123456789") for name in names}
            are_codes_of_rounds = len(stems) == 1  # As "Game 1" and "Game 2" are.
            are_words = all(map(_has_a_long_word, names)) and not are_codes_of_rounds
            if len(names) > 1 and (do_repeat or are_words):
                evidence = f"the column {column.name} tells several games or modes apart"
                doubts[column] = selecting.pooled_games(self._grid, column.key, names, evidence)
        return doubts


def _has_a_long_word(text: str) -> bool:
    """Whether a text has a word of three letters or more."""
    return any(len(word) > 2 and word.isalpha() for word in text.split())
