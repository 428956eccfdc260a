"""Tables as an xlsx workbook. Each figure is a number with its exact value beside it, and all else is text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, ends, middle
from oddsverify.arithmetic.printing import agreed_figures, ratio
from oddsverify.errors import optional
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.reports.rendering import one_line

_LONGEST_CELL, _LONGEST_TITLE, _WIDEST = 32_000, 31, 60
_FORMATS = {"number": "General", "percent": "0.0000%", "odds": '"1 in "#,##0.00'}

Written = tuple[str | float, str]  # A cell's value and its number format.


def _near(figure: Shown) -> Written:
    """What a spreadsheet can hold of a figure. Of bounds, that is the digits on which both ends agree."""
    value, form = figure
    if form == "odds":
        if not ends(value)[0]:
            return "never" if not ends(value)[1] else "", "@"
        value = 1 / value
    if not (middle(value) == 0 or 1e-300 < abs(middle(value)) < 1e300):
        return "", "@"
    if isinstance(value, Bounds):
        digits = agreed_figures(value, 15)
        return (
            (float(digits.lstrip("≈").replace(",", "")), "General" if form != "odds" else '"1 in "General')
            if digits
            else ("", "@")
        )
    return float(value), "#,##0" if form == "number" and value.denominator == 1 else _FORMATS[form]


def _exactly(figure: Shown) -> str:
    value = figure.value
    return f"{ratio(value.low)} to {ratio(value.high)}" if isinstance(value, Bounds) else ratio(value)


def _rows(table: Exhibit) -> Iterator[list[Written]]:
    """The headers, then the rows. A column of small whole numbers is exact as it is, so it has no twin."""

    def is_exact(cell: Cell) -> bool:
        if isinstance(cell, str):
            return True
        return (
            cell.form == "number"
            and not isinstance(cell.value, Bounds)
            and cell.value.denominator == 1
            and abs(cell.value) < 10**11
        )

    twinned = [not all(is_exact(row[at]) for row in table.rows) for at in range(len(table.headers))]

    def written(cells: Sequence[Cell], twins: Iterable[str]) -> list[Written]:
        row: list[Written] = []
        rest: list[Written] = []  # What does not fit into one cell goes on at the end of the row.
        for cell, twin, has_twin in zip(cells, twins, twinned, strict=True):
            for value, form in [(cell, "@") if isinstance(cell, str) else _near(cell), *[(twin, "@")] * has_twin]:
                text = one_line(value) if isinstance(value, str) else ""
                row.append((text[:_LONGEST_CELL] or value, form))
                rest += ((text[at : at + _LONGEST_CELL], "@") for at in range(_LONGEST_CELL, len(text), _LONGEST_CELL))
        return row + rest

    yield written(
        table.headers, (f"{'Chance' if 'odds' in header.lower() else header}, exact" for header in table.headers)
    )
    for cells in table.rows:
        yield written(cells, ("" if isinstance(cell, str) else _exactly(cell) for cell in cells))
    if table.note:
        yield []
        yield [(one_line(table.note)[:_LONGEST_CELL], "@")]


def _title(wanted: str, taken: Sequence[str]) -> str:
    plain = " ".join(re.sub(r"[\\/?*\[\]:'\ufffe\uffff]", " ", one_line(wanted)).split())
    folded = [title.casefold() for title in taken]
    suffixes = ("", *(f" {number}" for number in range(2, len(taken) + 2)))
    titles = (plain[: _LONGEST_TITLE - len(suffix)] + suffix for suffix in suffixes)
    return next(title for title in titles if title.casefold() not in folded)


def _put(cell: Any, value: str | float, form: str) -> None:
    if isinstance(value, str):
        # A spreadsheet would read _x0041_ as "A", and XML has no place for the last two code points of the plane.
        cell.value = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", re.sub("[\ufffe\uffff]", "\ufffd", value))
        cell.data_type, cell.quotePrefix = "s", value.startswith(("=", "+", "-", "@"))  # Never a formula or an error.
    else:
        cell.value = value
    cell.number_format = form


def as_workbook(tables: Iterable[Exhibit]) -> bytes:
    openpyxl = optional("openpyxl", "files", "writing a workbook")
    book = openpyxl.Workbook()
    book.remove(book.active)
    book.properties.creator = "oddsverify"
    for table in (table for table in tables if table.rows):
        sheet, widths = book.create_sheet(_title(table.title, book.sheetnames)), dict[str, int]()
        for number, row in enumerate(_rows(table), start=1):
            for column, (value, form) in enumerate(row, start=1):
                if value != "":
                    _put(cell := sheet.cell(number, column), value, form)
                    width = (len(value) if isinstance(value, str) else 18) if number <= len(table.rows) + 1 else 0
                    widths[cell.column_letter] = max(widths.get(cell.column_letter, 8), width + 2)
        for cell in sheet[1]:
            cell.font = openpyxl.styles.Font(bold=True)
        for letter, width in widths.items():
            sheet.column_dimensions[letter].width = min(width, _WIDEST)
        sheet.freeze_panes = "A2"
    book.save(content := io.BytesIO())
    return content.getvalue()
