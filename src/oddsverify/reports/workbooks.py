"""Tables as an xlsx workbook. Each figure is a number with its exact value beside it, and all else is text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

from oddsverify.arithmetic.bounds import Bounds, ends, middle
from oddsverify.arithmetic.printing import agreed_figures, ratio
from oddsverify.counting.progress import progress
from oddsverify.errors import optional
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.reports.rendering import one_line

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters in a cell.
_LONGEST_TITLE = 31  # Excel's limit on the name of a worksheet.
_DIGITS_HELD = 15  # The significant digits that Excel keeps.
_SHOWN_IN_FULL_BELOW = 10**11  # Excel's General format shows eleven digits at most.
_WIDEST_EXPONENT = 996  # Of 2. Much further from 1 than this, which is 10**300, a float becomes 0 or overflows.
_WIDEST_COLUMN = 60
_WIDTH_OF_A_NUMBER = 18
_TEXT = "@"
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_FORMATS = {"number": "General", "percent": "0.0000%", "odds": '"1 in "#,##0.00'}


class _WrittenCell(NamedTuple):
    value: str | float
    number_format: str = _TEXT


def _nearest_float(figure: Shown) -> _WrittenCell:
    """Give what a spreadsheet can hold of a figure. Of bounds, that is the digits on which both ends agree.

    A chance in the form "odds" becomes the N of "1 in N". The cell is left empty where any number would mislead, and
    the exact text beside it then stands alone.
    """
    value, form = figure
    if form == "odds":
        low, high = ends(value)
        if not low:  # The chance is 0, or its bounds allow that, so there is no N.
            return _WrittenCell("" if high else "never")
        value = 1 / value
    top, bottom = (middle(value) if isinstance(value, Bounds) else value).as_integer_ratio()
    if top and abs(top.bit_length() - bottom.bit_length()) > _WIDEST_EXPONENT:
        return _WrittenCell("")
    if isinstance(value, Bounds):
        digits = agreed_figures(value, _DIGITS_HELD)
        if not digits:
            return _WrittenCell("")
        number = float(digits.lstrip("≈").replace(",", ""))
        # A format with fixed decimals would pad the number with zeros that are not proven.
        return _WrittenCell(number, '"1 in "General' if form == "odds" else "General")
    is_count = form == "number" and bottom == 1
    return _WrittenCell(top / bottom, "#,##0" if is_count else _FORMATS[form])


def _exact_text(cell: Cell) -> str:
    """The exact value that stands beside a figure. Text needs none."""
    if isinstance(cell, str):
        return ""
    value = cell.value
    return f"{ratio(value.low)} to {ratio(value.high)}" if isinstance(value, Bounds) else ratio(value)


def _is_held_exactly(cell: Cell) -> bool:
    """Whether a spreadsheet shows all of a cell, as it does text and small whole numbers."""
    if isinstance(cell, str):
        return True
    if cell.form != "number" or isinstance(cell.value, Bounds):
        return False
    return cell.value.denominator == 1 and abs(cell.value.numerator) < _SHOWN_IN_FULL_BELOW


def _row(cells: Sequence[Cell], exact_texts: Iterable[str], needs_exact: Sequence[bool]) -> list[_WrittenCell]:
    """A row's cells, each followed by its exact text in the columns that need one.

    Text that does not fit into one cell goes on at the end of the row.
    """
    whole_cells = []
    for cell, exact_text, is_needed in zip(cells, exact_texts, needs_exact, strict=True):
        whole_cells.append(_WrittenCell(cell) if isinstance(cell, str) else _nearest_float(cell))
        if is_needed:
            whole_cells.append(_WrittenCell(exact_text))
    row = []
    overflow = []
    for written in whole_cells:
        if not isinstance(written.value, str):
            row.append(written)
            continue
        text = one_line(written.value)
        row.append(_WrittenCell(text[:_LONGEST_CELL]))
        for start in range(_LONGEST_CELL, len(text), _LONGEST_CELL):
            overflow.append(_WrittenCell(text[start : start + _LONGEST_CELL]))
    return row + overflow


def _rows(table: Exhibit) -> Iterator[list[_WrittenCell]]:
    """The headers, the rows and then the note of a table."""
    columns = range(len(table.headers))
    needs_exact = [not all(_is_held_exactly(row[column]) for row in table.rows) for column in columns]
    # Beside odds of "1 in 8" the exact text is the chance, 1/8, so its header must not say odds.
    exact_headers = (f"{'Chance' if 'odds' in header.lower() else header}, exact" for header in table.headers)
    yield _row(table.headers, exact_headers, needs_exact)
    for cells in table.rows:
        yield _row(cells, map(_exact_text, cells), needs_exact)
    if table.note:
        yield []
        yield [_WrittenCell(one_line(table.note)[:_LONGEST_CELL])]


def _title(wanted: str, taken: Sequence[str]) -> str:
    """A worksheet's title as near to the `wanted` one as Excel allows, and unlike those that are `taken`."""
    plain = " ".join(re.sub(r"[\\/?*\[\]:'\ufffe\uffff]", " ", one_line(wanted)).split())
    folded = [title.casefold() for title in taken]
    suffixes = ("", *(f" {number}" for number in range(2, len(taken) + 2)))
    titles = (plain[: _LONGEST_TITLE - len(suffix)] + suffix for suffix in suffixes)
    return next(title for title in titles if title.casefold() not in folded)


def _escaped(text: str) -> str:
    """Give the text that a spreadsheet reads back as this one. It would read _x0041_ as "A"."""
    # XML has no place for the last two code points of the plane.
    fit_for_xml = text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    return _LIKE_AN_ESCAPE.sub("_x005F_", fit_for_xml)


def _set_widths(worksheet: Any, rows: Sequence[Sequence[_WrittenCell]]) -> None:
    """Make each column wide enough for its cells in these rows."""
    from openpyxl.utils import get_column_letter

    for number, column in enumerate(zip_longest(*rows, fillvalue=_WrittenCell("")), start=1):
        width = max(len(value) if isinstance(value, str) else _WIDTH_OF_A_NUMBER for value, _ in column)
        worksheet.column_dimensions[get_column_letter(number)].width = min(max(width + 2, 8), _WIDEST_COLUMN)


def _fill(worksheet: Any, table: Exhibit) -> None:
    """Write a table to a write-only worksheet, so that text stays the same text."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    @cache
    def styled(column: int, number_format: str, is_header: bool, looks_like_a_formula: bool) -> Any:
        """Styling a cell is slow, and a row is written out at once, so the rows of a column share their cells."""
        cell = WriteOnlyCell(worksheet)
        cell.number_format = number_format
        cell.quotePrefix = looks_like_a_formula  # Without this, editing the cell would turn its text into a formula.
        if is_header:
            cell.font = Font(bold=True)
        return cell

    def filled(column: int, written: _WrittenCell, is_header: bool) -> Any:
        value, number_format = written
        if value == "":
            return None
        if isinstance(value, str):
            cell = styled(column, number_format, is_header, value.startswith(("=", "+", "-", "@")))
            cell.value = _escaped(value)
            cell.data_type = "s"  # Never a formula or an error.
        else:
            cell = styled(column, number_format, is_header, False)
            cell.value = value
        return cell

    with progress(2 * len(table.rows), "steps") as advance:
        rows = []
        for row in _rows(table):
            rows.append(row)
            advance(1)
        _set_widths(worksheet, rows[: len(table.rows) + 1])  # The note may run on over its neighbours.
        worksheet.freeze_panes = "A2"
        for row in rows:
            worksheet.append([filled(column, written, row is rows[0]) for column, written in enumerate(row)])
            advance(1)


def as_workbook(tables: Iterable[Exhibit]) -> bytes:
    """An xlsx file with a worksheet for each table that has rows."""
    openpyxl = optional("openpyxl", "files", "writing a workbook")
    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = "oddsverify"
    for table in tables:
        if table.rows:
            _fill(book.create_sheet(_title(table.title, book.sheetnames)), table)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
