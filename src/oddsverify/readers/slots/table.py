"""What a slot's three kinds of table share: their cells, the columns that the slot file names, and their totals.

A row is its number in the file, and its cells. The keys of JSON records make a header that has the number 0. A symbol
is *known* if the slot's other tables or keys name it. `header` and `leave_out` are settings beside the table's name.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsverify.errors import OddsError, error_at, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.files import WINDOWS
from oddsverify.readers.references import Reference
from oddsverify.readers.slots.labels import as_symbol, names_a_reel, names_weights
from oddsverify.readers.tables.accounting import doubts_about_cells
from oddsverify.readers.tables.cells import DASHES, counts_up, stated_number, whole_number
from oddsverify.readers.tables.columns import columns_named
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headers import only_source
from oddsverify.readers.tables.records import spread
from oddsverify.readers.tables.remedies import give_one_value
from oddsverify.readers.tables.selecting import first_cell, leaving_out
from oddsverify.readers.tables.sources import Row, Source, Unreadable, filled_rows, letters
from oddsverify.readers.tables.totals import Summary, agrees, summary_kind, wrong_total

KIND = "a text file"  # A slot's table has the limit on size that this kind of file has.

# Examples of the setting `columns` for each kind of table, which advice shows.
_LAYOUTS: dict[str, list[object]] = {
    "reels": [["FIRST", "SECOND"]],
    "lines": [["FIRST", "SECOND"]],
    "pays": [{"symbol": "HEADING", "3": "HEADING"}, dict.fromkeys(("symbol", "length", "prize"), "HEADING")],
}


def _written_rows(source: Source) -> list[Row]:
    """Give every row from the first that holds anything. Raises `OddsError` if none does.

    Empty rows are kept, since among stops they may be blanks.
    """
    rows = list(source.rows())
    last_merged = max(
        (block.last_row for blocks in source.sheet_layout().merged.values() for block in blocks), default=0
    )
    rows += [(number, []) for number in range(len(rows) + 1, last_merged + 1)]  # A file may leave these out.
    if source.delimiter and not any(cells for _, cells in rows[1::2]):  # It was saved with doubled line ends.
        rows = rows[::2]
    # Excel's line "sep=;" names the delimiter. Once it is cut at that delimiter, "sep=" is its first cell.
    rows = [(number, cells) for number, cells in rows if cells[:1] != ["sep="]]
    first = next((place for place, (_, cells) in enumerate(rows) if any(cells)), None)
    if first is None:
        raise error_at(source.place, "it is empty")
    return rows[first:]


def _states_lengths(cells: Sequence[str], known: Collection[str]) -> bool:
    """Whether a row is like "Length, 40, 42", and its label is no `known` symbol."""
    label, *numbers = [cell for cell in cells if cell] or [""]
    is_labelled = label not in known and summary_kind(label) in (Summary.COUNT, Summary.TOTAL)
    return is_labelled and bool(numbers) and all(map(whole_number, numbers))


def _is_another_number(cell: str, totals: Sequence[Fraction | int]) -> bool:
    """Whether a cell holds a number that is none of the `totals`, with either decimal mark."""
    readings = [] if cell in DASHES else [stated_number(cell, mark) for mark in ".,"]
    stated = [reading for reading in readings if reading]
    return bool(stated) and not any(agrees(reading, total) for reading in stated for total in totals)


class SlotTable:
    """The `rows` of the table that a `reference` names, all equally wide, and the `columns` that it names, by role.

    Its `kind` is "reels", "pays" or "lines".

    Its reader sets the `header`, takes the `body`, and adds to the `notes` and to the `clauses` that say how it was
    read. Use it only while the reference spells the options, so that each remedy is a line of the slot file.
    """

    def __init__(self, reference: Reference, kind: str, encoding: str | None) -> None:
        self.reference = reference
        self.kind = kind
        self.setting = reference.setting
        self.notes: list[str] = []
        self.clauses: list[str] = []
        self.left_out: set[int] = set()
        self._totals: list[Row] = []
        encoding = reference.setting("encoding", ()) or encoding
        source = only_source(reference.path, KIND, f"the {reference.key}", reference.part, encoding)
        self.is_encoding_guessed = encoding is None and source.encoding == WINDOWS
        named = reference.settings.get("columns")
        has_counts = isinstance(named, dict) and "symbol" in named
        source = spread(source, as_columns=kind == "reels" and not has_counts)
        written = _written_rows(source)
        width = max(column for _, cells in written for column, cell in enumerate(cells) if cell) + 1
        self.rows = [(number, (cells + [""] * width)[:width]) for number, cells in written]
        # A worksheet has no short rows: every cell stands under its heading.
        self.written_widths = {} if source.noun == "sheet" else {number: len(cells) for number, cells in written}
        self.grid = Grid(source, (0, [""] * width), is_named=bool(reference.part))
        self.columns = {} if named is None else self._named_columns()

    @property
    def header(self) -> Row:
        """The row of headings. Its number is 0 if it stands in no row, and its cells are empty if there is none."""
        return self.grid.header

    @header.setter
    def header(self, row: Row) -> None:
        self.grid = replace(self.grid, header=row)

    def _named_columns(self) -> dict[str, int]:
        """Give the column of each role in the settings `columns` and `weights`, and set the header.

        A role is a key of `columns`, a reel's number, or like "weight 2". The header is the first row that has all the
        named headings. Letters point to no row, so with letters alone the setting `header` must say whether there is
        one, or a row of stops or a line might be lost. Raises `OddsError` if it does not, or if no row fits.
        """
        given = self.reference.settings["columns"]
        names = self.reference.names("columns")
        roles = list(given) if isinstance(given, dict) else [str(reel) for reel in range(1, len(names) + 1)]
        wanted = dict(zip(roles, names, strict=True))
        wanted |= {f"weight {reel}": name for reel, name in enumerate(self.reference.names("weights"), 1) if name}
        by_letter = {letters(column): [column] for column in range(len(self.grid.titles))}
        has_header = self.setting("header")
        if has_header is None:
            first_row, _ = self.rows[0]
            are_all_letters = by_letter.keys() >= set(wanted.values())
            are_records = first_row == 0
            has_header = are_records or not are_all_letters
            if not has_header and self.kind != "pays":
                choices = {True: "its first row is one", False: "it has none"}
                raise self.unclear(first_row, "letters do not say whether it has a header", "header", choices)
        for number, titles in self.rows if has_header else [self.header]:
            headings = list(map(as_symbol, titles))
            by_role = {role: columns_named(name, headings) or by_letter.get(name, []) for role, name in wanted.items()}
            # A row that is empty in a named column is a title, though the corner over the symbols may be empty.
            are_headed = all(
                titles[column] or role == "symbol" for role, places in by_role.items() for column in places
            )
            if all(by_role.values()) and (are_headed or not has_header):
                self.header = number, titles
                return self._one_column_each(by_role)
        cells = {cell: None for _, cells in self.rows[:3] for cell in cells if cell}
        missing = next((name for name in wanted.values() if name not in {*cells, *by_letter}), names[-1])
        raise self.grid.error(0, None, f"no row has all the headings of columns: {unknown('heading', missing, cells)}")

    def _one_column_each(self, by_role: Mapping[str, list[int]]) -> dict[str, int]:
        """Give each role its one column. Raises `OddsError` if it has several, or shares one that it may not.

        Reels may share their counts or their weights, or all have one strip. Nothing else shares a column.
        """
        if not by_role:
            raise OddsError(f"the key columns of {self.reference.key} names no column")
        for places in by_role.values():
            if places[1:]:
                rivals = " and ".join(map(letters, places))
                raise self.grid.error(self.header[0], None, f"columns {rivals} have one heading: use letters")
        columns = {role: places[0] for role, places in by_role.items()}
        reels = [column for role, column in columns.items() if role.isdecimal()]
        weights = {column for role, column in columns.items() if role.startswith("weight ")}
        may_share = self.kind == "reels" and ("symbol" in columns or len(set(reels)) == 1)
        others = [column for role, column in columns.items() if not role.isdecimal() and not role.startswith("weight ")]
        must_differ = [*(set(reels) if may_share else reels), *weights, *others]
        if len(set(must_differ)) < len(must_differ):
            raise self.grid.error(self.header[0], None, "columns names a column twice: give each role one of its own")
        return columns

    def reel_columns(self, beside: Collection[str] = ()) -> list[int]:
        """The named columns in the order of their reels, without the roles that stand `beside` those."""
        reels = [role for role in self.columns if role.partition(" ")[0] not in beside]
        reels.sort(key=lambda role: whole_number(role) or 0)
        if not counts_up(reels):
            key = self.reference.key
            raise OddsError(f"the key columns of {key} lists a column for each reel, or numbers them from 1")
        return [self.columns[role] for role in reels]

    def body(self, given: Iterable[Row], known: Collection[str] = (), label: int | None = None) -> list[Row]:
        """Give those of the `given` rows that stand between the header and the footer, and are not left out.

        `leave_out` names a row by its cell in the `label` column, or else by its first. A row with a `known` symbol is
        no total. Rows of totals and of strips' lengths are kept aside for `check_totals`. Raises `OddsError` if no row
        is left.
        """
        below = (row for row in given if row[0] > self.header[0])
        rows = self._lengths_over_header()
        rows += self.grid.source.unmerged(below, has_notes=self.kind != "reels")
        if self.columns:
            rows = self._within_named_columns(rows)
        names = self.reference.names("leave_out")
        every_number = {number for number, _ in rows}
        rows = leaving_out(rows, names, label, self.grid.place)
        self.left_out = every_number - {number for number, _ in rows}
        self.clauses += (f"{short_repr(name)} is left out" for name in names)
        filled = filled_rows(rows)
        while filled and self.kind == "reels" and _states_lengths(filled[0][1], known):
            self._totals.append(filled.pop(0))
        if (end := self._footer(filled, known)) is not None:
            self.clauses.append(f"the table ends above row {end}")
            filled = [row for row in filled if row[0] < end]
        if not filled:
            raise self.grid.error(self.rows[0][0], None, "there is nothing below the header, or every row is left out")
        first_row, _ = filled[0]
        last_row, _ = filled[-1]
        return [(number, cells) for number, cells in rows if first_row <= number <= last_row]

    def _within_named_columns(self, rows: Sequence[Row]) -> list[Row]:
        """Give the rows with other tables' cells emptied, so that a neighbour's total or length does not count.

        Beside the named columns, it keeps the one before them, for labels, and any weights that follow a reel.
        """
        named = self.columns.values()
        titles = self.grid.titles
        in_table = {*named, min(named) - 1}
        in_table |= {column + 1 for column in named if column + 1 < len(titles) and names_weights(titles[column + 1])}
        return [
            (number, [cell if column in in_table else "" for column, cell in enumerate(cells)])
            for number, cells in rows
        ]

    def _lengths_over_header(self) -> list[Row]:
        """The rows above the header that are labelled like "Length", and have a number over each reel's heading."""
        header, titles = self.header
        reels = [column for column, title in enumerate(titles) if names_a_reel(title)]
        if self.kind != "reels" or not reels:
            return []
        above = [(number, cells) for number, cells in self.rows if number < header and _states_lengths(cells, ())]
        return [(number, cells) for number, cells in above if all(whole_number(cells[column]) for column in reels)]

    def _footer(self, rows: Sequence[Row], known: Collection[str]) -> int | None:
        """Give the number of the footer's first row, or None if there is no footer, and keep its totals.

        With `footer = true` it is the last row. With no setting it starts at the first total or statistic. Raises
        `OddsError` if the table seems to go on below that, since those rows would be lost.
        """
        if (has_footer := self.setting("footer")) is not None:
            return rows[-1][0] if has_footer and rows else None
        end = None
        for number, cells in rows:
            label = as_symbol(first_cell(cells))
            has_a_symbol = any(cell in known and not cell.isdecimal() for cell in cells)
            if not has_a_symbol and (kind := summary_kind(label)):
                end = end or number
                if kind is not Summary.STATISTIC:
                    self._totals.append((number, cells))
            elif end:
                _, first_cells = rows[0]
                is_as_full_as_the_first = sum(map(bool, cells)) >= sum(map(bool, first_cells))
                if label in known or label.isdecimal() or is_as_full_as_the_first:
                    raise self.refusal(number, None, f"the totals in row {end} seem to end it, but this row goes on")
        return end

    def check_totals(self, columns: Collection[int], sums: Callable[[int], Sequence[Fraction | int]]) -> None:
        """Check each number in a row of totals against the `sums` that its column may have, the likeliest first.

        A label that stands in one of the `columns` may have pushed the numbers one place to the right.
        """
        for number, cells in self._totals:
            is_pushed = cells.index(first_cell(cells)) in columns
            for column, cell in enumerate(cells):
                may_be_for = [column - 1, column] if is_pushed else [column]
                possible = [total for summed in may_be_for if summed in columns for total in sums(summed)]
                if possible and _is_another_number(cell, possible):
                    self.notes.append(wrong_total(self.grid, number, column, cell, possible[0]))
                    return

    def account_for(self, body: Sequence[Row], columns: Collection[int]) -> None:
        """Note the doubts about the used cells and those around them. Raises for one that holds no single value."""
        for number, cells in body:
            for column in columns:
                if isinstance(cell := cells[column], Unreadable):
                    raise self.grid.error(number, column, cell.why)
        rows = [number for number, cells in body if any(cells)]
        self.notes += doubts_about_cells(self.grid, rows, columns, any_width=not self.columns)

    def how_to_pick(self) -> str:
        """Give advice on the settings that pick the table out of a file that holds more."""
        layouts = " or ".join(spelt("columns", layout) for layout in _LAYOUTS[self.kind])
        columns = f"its columns, by heading or letter, as in {layouts}"
        if self.kind == "reels":
            columns += ', and beside that any weights, as in weights = ["B", "D"]'
        rows = f"rows to leave out, as in {spelt('leave_out', ['row N'])}"
        return f"name {self.grid.range_advice()}; or {columns}; or {rows}"

    def refusal(self, row: int, column: int | None, problem: str) -> OddsError:
        """Make an error that ends with `how_to_pick`, for a problem that may come of cells outside the table."""
        return self.grid.error(row, column, f"{problem}. You can {self.how_to_pick()}")

    def unclear(self, row: int, problem: str, setting: str, choices: Mapping[Any, str]) -> OddsError:
        """Make the error for cells that fit several layouts equally well.

        The `choices` are the values of the `setting` that settles it, each with the condition under which it is right.
        """
        return self.grid.error(row, None, f"{problem}: {give_one_value(setting, choices)}", setting)

    def describe(self, what: str, body: Sequence[Row]) -> None:
        """Open the clauses with `what` was read, and from where."""
        header = [f"row {self.header[0]} is the header"] if self.header[0] else []
        named = [f"column {letters(column)} is named {role}" for role, column in self.columns.items()]
        self.clauses = [f"{what}, from {self.grid.extent(body[0][0], body[-1][0])}", *header, *named, *self.clauses]
