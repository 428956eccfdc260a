"""The entries of a table: a grid, a row for each prize, or a list in each row, in one block or in several."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from oddsverify.errors import error_at, short_repr, unknown
from oddsverify.options import naming
from oddsverify.readers.multipliers.entries import KIND, CellPosition, FileEntry, MakersFile, is_blank, items_in
from oddsverify.readers.multipliers.labels import (
    Content,
    Label,
    LabelAxis,
    Role,
    labels_in,
    names_a_prize,
    names_a_risk,
    numbered_labels,
    risk_label,
    title_labels,
    without_exponent,
)
from oddsverify.readers.multipliers.prizes import read_prize
from oddsverify.readers.tables.accounting import check_no_number_is_cut, doubts_about_cells
from oddsverify.readers.tables.cells import decimal_mark, looks_numeric, whole_number
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headers import only_source, tops_of
from oddsverify.readers.tables.selecting import first_cell
from oddsverify.readers.tables.sources import Row, Source, letters

_LONGEST_NAME = 4  # In words. A longer text that has a row to itself is a remark.


class _TableColumn(NamedTuple):
    """A column's `title`, its `role` if it has one, and the `labels` that it gives each number under it."""

    title: str
    role: Role | None
    labels: tuple[Label, ...] = ()


def _has_numbers(cell: str) -> bool:
    return looks_numeric(cell) or bool(items_in(cell))


def _count_by_one(numbers: Sequence[int]) -> bool:
    steps = {after - before for before, after in pairwise(numbers)}
    return steps in ({1}, {-1})


def read_tables(file: MakersFile) -> None:
    """Add the entries of a file's one table, or of all its tables if their titles tell them apart, as "Pick 3" does."""
    reference = file.reference
    tops = tops_of(reference.path, KIND, reference.part, file.encoding)
    titled = [top.source for top in tops if top.rows and top.source.names and not top.is_prose]
    sections = [tuple(title_labels(source.names[0])) for source in titled]
    if len(set(sections)) == len(sections) > 1 and all(sections):
        for source, labels in zip(titled, sections, strict=True):
            _MultiplierTable(file, source, labels).read()
    else:
        source = only_source(reference.path, KIND, "the pays", reference.part, file.encoding)
        sizes = [label for name in source.names[:1] for label in title_labels(name) if label.axis is LabelAxis.SIZE]
        _MultiplierTable(file, source, sizes).read()


class _MultiplierTable:
    """Adds the entries of one `source`, whose title gives them some `labels`, to a maker's `file`.

    It goes down the rows. A title such as "Pick 3" or "High risk" labels the rows below it, and a header holds until
    the next one.
    """

    def __init__(self, file: MakersFile, source: Source, labels: Sequence[Label]) -> None:
        self._file = file
        self._source = source
        self._grid = Grid(source, (0, []), is_named=bool(file.reference.part or labels))
        written = [row for row in self._source.unmerged(self._source.rows()) if any(row[1]) and row[1][0] != "sep="]
        self._width = max((len(cells) for _, cells in written), default=0)
        file.check_size(self._width * len(written))
        self._rows = [(number, cells + [""] * (self._width - len(cells))) for number, cells in written]
        self._columns: list[_TableColumn] = []
        self._section = {label.axis: label for label in labels}
        self._labels_above: dict[int, list[Label]] = {}  # By column. An empty cell repeats them.
        self._across_axis = LabelAxis.ACROSS
        self._used: dict[int, list[int]] = {}  # The columns of the prizes, by row.
        self._unused_columns: dict[int, CellPosition] = {}  # Each with its first number.

    def read(self) -> None:
        """Read every row, and account for the cells."""
        file = self._file
        for number, cells in self._rows:
            if not self._is_left_out(number, cells):
                self._read_row(number, cells)
        if not self._used:
            raise error_at(self._source.place, "it has no prizes: give a header, and the multipliers under it")
        self._check_named_columns(min(self._used))
        for text in (self._source.caption, *self._source.names[:1]):
            if not file.leaves_out(text):
                file.remarks.append((text, CellPosition(self._source.place, text)))
        self._account_for_cells()
        file.clauses.append(f"from {self._grid.extent(min(self._used), max(self._used))}")

    def _is_left_out(self, number: int, cells: list[str]) -> bool:
        """Whether the user leaves out a row. The first cell of a header names its column, and not its row."""
        names = [f"row {number}"]
        if not self._is_header(cells, [cell for cell in cells if cell]):
            names.append(first_cell(cells))
        return self._file.leaves_out(*names)

    def _account_for_cells(self) -> None:
        """Tell the decimal mark, and note the doubts about the cells that were used and those around them."""
        file = self._file
        prize_columns = {at for columns in self._used.values() for at in columns}
        label_columns = {at for at, column in enumerate(self._columns) if isinstance(column.role, LabelAxis)}
        prize_rows = [
            (number, [cell if at in self._used[number] else "" for at, cell in enumerate(cells)])
            for number, cells in self._rows
            if number in self._used
        ]
        readers = dict.fromkeys(prize_columns, read_prize)
        if decimal_mark(self._grid, prize_rows, readers, {}, file.reference.setting("decimal", ())) == ",":
            file.decimal = ","  # Another table of the file may have only whole numbers, which show no mark.
        check_no_number_is_cut(self._grid, [row for row in self._rows if row[0] in self._used], prize_columns)
        for position in self._unused_columns.values():
            file.doubt_unused(position, "this column was not used, but it may hold prizes")
        file.notes += doubts_about_cells(self._grid, self._used, prize_columns | label_columns, any_width=True)

    def _position(self, number: int, at: int | None = None) -> CellPosition:
        """Where a row lies, or its cell in the column `at`."""
        place = replace(self._source.place, row=number)
        if at is not None:
            place = replace(place, column=letters(at), heading=self._columns[at].title if self._columns else None)
        return CellPosition(place, f"row {number}")

    def _read_row(self, number: int, cells: list[str]) -> None:
        filled = [cell for cell in cells if cell]
        if self._read_title(number, cells, filled):
            return
        if self._is_header(cells, filled):
            self._read_header((number, cells))
        elif not any(map(_has_numbers, filled)) and not self._has_prizes_in_words(cells):
            self._file.add_remark(" ".join(filled), self._position(number))
        elif (statement := self._statement_in(cells)) is not None:
            self._read_statement(number, cells, statement)
        elif self._columns:
            self._read_prizes(number, cells)
        else:
            self._read_list(number, cells)

    def _has_prizes_in_words(self, cells: list[str]) -> bool:
        """Whether a row below a header belongs to the table, though it has no number: "Match 1, Free ticket" does."""
        has_a_label = bool(numbered_labels(first_cell(cells), LabelAxis.DOWN))
        return bool(self._columns) and (has_a_label or any(map(names_a_prize, cells[1:])))

    def _read_title(self, number: int, cells: list[str], filled: list[str]) -> bool:
        """Read a row like "Pick 3", "High risk" or "Rows, 8", or "Catches" over a header. False for any other row."""
        texts = list(dict.fromkeys(filled))  # A merged cell is repeated.
        text = texts[0]
        role = self._file.role_of(text)
        if len(texts) == 2 and role in (LabelAxis.SIZE, LabelAxis.RISK) and len(filled) == 2:
            is_its_value = without_exponent(texts[1]).isdecimal() if role is LabelAxis.SIZE else names_a_risk(texts[1])
            if not is_its_value:
                return False
            labels = labels_in(texts[1], LabelAxis.SIZE)
        elif len(texts) > 1 or _has_numbers(text):
            return False
        elif role in (LabelAxis.SIZE, LabelAxis.OUTCOME) and not cells[0] and not self._columns:
            self._across_axis = LabelAxis.SIZE if role is LabelAxis.SIZE else LabelAxis.OUTCOME
            return True
        else:
            labels = numbered_labels(text, LabelAxis.SIZE)
            if not labels and len(text.split()) <= _LONGEST_NAME:
                # "High Roller Keno" is a game's name, and no risk level.
                labels = [label for label in title_labels(text) if not label.name or "risk" in text.lower()]
            is_next_risk = LabelAxis.RISK in self._section and not role and len(text.split()) <= _LONGEST_NAME
            if not labels and (names_a_risk(text) or is_next_risk):
                labels = [risk_label(text)]
        if not labels or any(label.axis is LabelAxis.OUTCOME or label.last is not None for label in labels):
            return False
        self._section |= {label.axis: label for label in labels}
        self._labels_above.clear()
        self._file.remarks.append((text, self._position(number)))
        return True

    def _is_header(self, cells: list[str], filled: list[str]) -> bool:
        """Whether a row has headings: words such as "Picks" or "Payout", or numbers that count, or both."""
        roles = set(map(self._file.role_of, filled))
        has_axis = any(isinstance(role, LabelAxis) for role in roles)
        if not any(map(_has_numbers, filled)):
            has_labels = sum(bool(numbered_labels(cell, LabelAxis.ACROSS)) or names_a_risk(cell) for cell in filled) > 1
            if self._columns:
                return has_axis or [column.title for column in self._columns] == cells
            is_a_title = len(filled) == 1 and any(sum(map(bool, row)) > 1 for _, row in self._rows)
            return not is_a_title and (has_labels or has_axis or Content.PRIZE in roles)
        labels = [numbered_labels(cell, LabelAxis.ACROSS) for cell in filled if _has_numbers(cell)]
        numbers = [label[0].number for label in labels if label]
        if len(numbers) < len(labels) or len(set(numbers)) < len(numbers) or looks_numeric(cells[0]):
            return False
        if has_axis:
            return True
        if numbered_labels(cells[0], LabelAxis.DOWN):
            return False
        if self._columns:
            has_corner_alike = cells[0] == self._columns[0].title or names_a_risk(self._columns[0].title)
            return has_corner_alike and [column.title for column in self._columns[1:]] == cells[1:]
        return not cells[0] or _count_by_one(numbers)

    def _read_header(self, header: Row) -> None:
        number, titles = header
        columns = [self._column(title, at) for at, title in enumerate(titles)]
        self._name_columns_by_cells(number, columns)
        prize_places = [at for at, column in enumerate(columns) if column.role is Content.PRIZE]
        if Content.PRIZE in self._file.named.values():
            named = [heading.casefold() for heading, role in self._file.named.items() if role is Content.PRIZE]
            for at, column in enumerate(columns):
                if column.role in (None, Content.PRIZE) and column.title.casefold() not in named:
                    columns[at] = _TableColumn(column.title, Content.REMARK)
        elif any(label.axis is not LabelAxis.RISK for column in columns for label in column.labels):
            self._name_first_columns(number, columns)
        elif not prize_places:
            self._name_unknown_columns(columns)
        self._columns = columns
        self._check_named_columns(number)
        self._labels_above.clear()
        self._check_columns(number)
        is_a_list = len(prize_places) == 1 and not any(column.role is LabelAxis.OUTCOME for column in columns)
        self._grid = replace(self._grid, header=(number, [] if is_a_list else titles))

    def _column(self, title: str, at: int) -> _TableColumn:
        """A column as its heading alone shows it."""
        if self._file.leaves_out(title, f"column {letters(at)}"):
            return _TableColumn(title, Content.REMARK)
        if role := self._file.role_of(title):
            return _TableColumn(title, role)
        labels = [risk_label(title)] if names_a_risk(title) else numbered_labels(title, self._across_axis)
        return _TableColumn(title, Content.PRIZE if labels else None, tuple(labels))

    def _name_columns_by_cells(self, number: int, columns: list[_TableColumn]) -> None:
        """Where a heading in this row is unknown, let the cell below it say what it counts, as "3 Spot" does."""
        cells_below = next((cells for row, cells in self._rows if row > number), [])
        for at, cell in enumerate(cells_below):
            axes = [label.axis for label in numbered_labels(cell, LabelAxis.DOWN)]
            is_counted = axes in ([LabelAxis.SIZE], [LabelAxis.OUTCOME])
            if columns[at].role is None and is_counted and all(column.role is not axes[0] for column in columns):
                columns[at] = _TableColumn(columns[at].title, axes[0])

    def _name_first_columns(self, number: int, columns: list[_TableColumn]) -> None:
        """In a grid, let the columns before the first number hold labels, whatever stands in the corner."""
        first = next(
            at for at, column in enumerate(columns) if any(label.axis is not LabelAxis.RISK for label in column.labels)
        )
        for at, column in enumerate(columns[:first]):
            if column.labels:  # The corner names a risk level.
                self._section[LabelAxis.RISK] = column.labels[0]
            if column.role in (None, Content.PRIZE):
                columns[at] = _TableColumn(column.title, LabelAxis.DOWN)
                self._file.remarks.append((column.title, self._position(number)))  # It may name a unit.

    def _name_unknown_columns(self, columns: list[_TableColumn]) -> None:
        """Where no heading says that it has the prizes, let the unknown ones have them. Several are risk levels."""
        unknown_places = [at for at, column in enumerate(columns) if column.title and column.role is None]
        for at in unknown_places:
            title = columns[at].title
            labels = (risk_label(title),) if len(unknown_places) > 1 else ()
            columns[at] = _TableColumn(title, Content.PRIZE, labels)

    def _check_named_columns(self, number: int) -> None:
        """Refuse a heading that `columns` names, if the header that holds for this row does not have it."""
        titles = [column.title for column in self._columns if column.title]
        for heading in self._file.named:
            if heading.casefold() not in map(str.casefold, titles):
                raise self._position(number).error(unknown("heading", heading, titles), "columns")

    def _check_columns(self, number: int) -> None:
        """Refuse a header that has no column of prizes, or two columns for one thing."""
        columns = self._columns
        if not any(column.role is Content.PRIZE for column in columns):
            problem = f"no column is known to hold the prizes: name it with {naming('payout')}"
            raise self._position(number).error(problem, "columns")
        meanings: dict[object, int] = {}
        for at, column in enumerate(columns):
            if column.role in (Content.PRIZE, LabelAxis.SIZE, LabelAxis.OUTCOME):
                first = meanings.setdefault((column.role, column.labels), at)
                if first != at:
                    rivals = f"{short_repr(columns[first].title)} and {short_repr(column.title)}"
                    advice = f"name {self._grid.range_advice()}"
                    if column.role is Content.PRIZE and column.title != columns[first].title:
                        advice = f"name the prizes with {naming('payout')}, or {advice}"
                    problem = f"columns {letters(first)} and {letters(at)} ({rivals}) hold the same thing"
                    raise self._position(number).error(f"{problem}: {advice}", "columns")

    def _statement_in(self, cells: list[str]) -> tuple[Content, str] | None:
        """What a row like "RTP, 99%" or "Total, 1" states, and its label. None for a row of prizes."""
        for cell in cells:
            role = None if _has_numbers(cell) else self._file.role_of(cell)
            if isinstance(role, Content) and role is not Content.PRIZE:
                is_in_remarks = self._columns and self._columns[cells.index(cell)].role in (None, Content.REMARK)
                return None if is_in_remarks else (role, cell)
        return None

    def _read_statement(self, number: int, cells: list[str], statement: tuple[Content, str]) -> None:
        content, heading = statement
        if content is Content.REMARK:
            self._file.add_remark(" ".join(filter(None, cells)), self._position(number))
            return
        is_one_prize_a_row = sum(column.role is Content.PRIZE for column in self._columns) == 1
        labels = list(self._section.values())
        if is_one_prize_a_row and content is Content.TOTAL:  # It closes the bet above it.
            labels += (
                label for above in self._labels_above.values() for label in above if label.axis is not LabelAxis.OUTCOME
            )
        start = cells.index(heading) + 1
        numbered = [at for at in range(start, self._width) if looks_numeric(cells[at]) or "in" in cells[at].split()]
        for at in numbered:
            column = self._columns[at] if self._columns else _TableColumn("", None)
            is_a_sum_of_labels = content is Content.TOTAL and isinstance(column.role, LabelAxis)
            if column.role is Content.REMARK or is_a_sum_of_labels:
                continue
            stated = content
            if content is Content.TOTAL and column.role in (Content.RETURN, Content.CHANCE):
                stated = Content.RETURN if column.role is Content.RETURN else Content.TOTAL_CHANCE
            own_labels = (*labels, *column.labels)
            self._file.add(FileEntry(stated, cells[at], own_labels, self._position(number, at), heading))

    def _row_labels(self, cells: list[str]) -> list[Label]:
        """The labels of a row of prizes. An empty cell repeats the one above it, unless it is for the outcome."""
        labels = list(self._section.values())
        for at, column in enumerate(self._columns):
            if not isinstance(column.role, LabelAxis):
                continue
            if self._file.role_of(cells[at]) is Content.PRIZE:  # The row is headed like "Payout".
                self._labels_above[at] = []
            elif cells[at]:
                self._labels_above[at] = labels_in(cells[at], column.role)
            elif column.role is LabelAxis.OUTCOME:
                self._labels_above[at] = []
            labels += self._labels_above.get(at, [])
        return labels

    def _read_prizes(self, number: int, cells: list[str]) -> None:
        labels = self._row_labels(cells)
        last_headed = max(at for at, column in enumerate(self._columns) if column.title)
        last_column = self._columns[last_headed]
        has_outcomes = any(label.axis is LabelAxis.OUTCOME for label in labels)
        is_a_list = last_column.role is Content.PRIZE and not last_column.labels and not has_outcomes
        if is_a_list and any(cells[last_headed + 1 :]):
            self._add_list(number, cells, last_headed, labels)
            cells = cells[:last_headed]
        for at, cell in enumerate(cells):
            column = self._columns[at]
            position = self._position(number, at)
            if column.role is Content.PRIZE:
                self._used.setdefault(number, []).append(at)
            elif is_blank(cell) or isinstance(column.role, LabelAxis) or column.role is Content.REMARK:
                continue
            else:
                position = position._replace(leave_out=column.title or f"column {letters(at)}")
            if isinstance(column.role, Content):
                self._file.add(FileEntry(column.role, cell, (*labels, *column.labels), position, column.title))
            elif _has_numbers(cell) or names_a_prize(cell):
                self._unused_columns.setdefault(at, position)

    def _read_list(self, number: int, cells: list[str]) -> None:
        """Read a row that has no header over it: any labels, and then a list of prizes."""
        start = next(at for at, cell in enumerate(cells) if _has_numbers(cell))
        named = [cell for cell in cells[:start] if cell and self._file.role_of(cell) is not Content.PRIZE]
        labels = [*self._section.values(), *(label for cell in named for label in labels_in(cell, LabelAxis.DOWN))]
        rest = [cell for cell in cells[start + 1 :] if cell]
        risks = [cell for cell in rest[:1] if not _has_numbers(cell) and not is_blank(cell)]
        prizes = [item for cell in rest[len(risks) :] for item in items_in(cell) or [cell]]
        size = whole_number(without_exponent(cells[start]))
        is_one_list = cells[start] == cells[start:][len(rest)] and prizes[:-1] == prizes[:-1][::-1]
        if size and (risks or (size + 1 == len(prizes) and not is_one_list)):  # The row starts with its picks or rows.
            labels += [Label(LabelAxis.SIZE, size), *map(risk_label, risks)]
            start += 1 + len(risks)
        if any(cells[start + 1 :]):
            self._add_list(number, cells, start, [*labels, Label(LabelAxis.LIST, len(self._used))])
        else:
            self._used[number] = [start]
            if items_in(cells[start]):
                labels.append(Label(LabelAxis.LIST, len(self._used) - 1))
            self._file.add(FileEntry(Content.PRIZE, cells[start], tuple(labels), self._position(number, start)))

    def _add_list(self, number: int, cells: list[str], start: int, labels: Sequence[Label]) -> None:
        """Add the cells of a row from the column `start` to the last that is filled, as a list of prizes."""
        end = max(at for at, cell in enumerate(cells) if cell) + 1
        heading = self._columns[start].title if self._columns else ""
        self._used[number] = list(range(start, end))
        for place, at in enumerate(self._used[number]):
            own_labels = (*labels, Label(LabelAxis.PLACE, place))
            self._file.add(FileEntry(Content.PRIZE, cells[at], own_labels, self._position(number, at), heading))
