"""The rows of a CSV, TSV or xlsx file, from its header on."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, Place, error_at, optional, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.files import LIMITS, encoding_of, lines, open_bytes, scaled, too_large

HEADER_WITHIN = 200
_MAX_SHEET_ROWS = 1 << 20

Row = tuple[int, list[str]]  # The row's number in the file, and its cells.
Rows = Generator[Row, None, None]


class Typed(str):
    """The text of a cell that the workbook holds as a number, so its decimal mark is certainly a point."""


@dataclass(frozen=True)
class Grid:
    place: Place
    delimiter: str | None
    header: Row
    _rows: Callable[[], Rows]

    def rows(self) -> Iterator[Row]:
        """The rows below the header that hold anything, each at least as wide as it."""
        start, titles = self.header
        headed = max(at for at, title in enumerate(titles) if title) + 1
        for number, cells in self._rows():
            if number <= start or not any(cells):
                continue
            if self.delimiter:
                self._check_split(number, cells, headed)
            yield number, cells + [""] * (len(titles) - len(cells))

    def _check_split(self, number: int, cells: list[str], headed: int) -> None:
        """Refuse a row that the delimiter or a stray quotation mark has cut in the wrong places."""
        for at in range(headed, len(cells)):
            beyond = at >= len(self.header[1])
            could_be_cut = self.delimiter == "," and any(
                re.fullmatch(r"\D{0,4}\d+(\.\d+)*,\d[\d.]*\D{0,3}", f"{a},{b}") for a, b in pairwise(cells[: at + 1])
            )
            if cells[at] and (could_be_cut or (beyond and re.match(r"[\d.]", cells[at]))):
                raise self.error(
                    number,
                    at,
                    f"{short_repr(cells[at])} stands under no heading, so a {self.delimiter!r} may have cut "
                    "a cell in two: put that cell in quotes, or give the column a heading",
                )
        for at, cell in enumerate(cells):
            # A cell may hold several lines of words, but hardly a line with a number that stands between delimiters.
            later = [line.split(self.delimiter) for line in cell.split("\n")[1:]] if "\n" in cell else ()
            if any(len(parts) > 1 and any(re.fullmatch(r"\W*\d[\W\d]*x?", part) for part in parts) for parts in later):
                raise self.error(number, at, "a quotation mark is not closed, so the cell runs on into the next rows")

    def error(self, row: int, column: int | None, problem: str | OddsError, option: str | None = None) -> OddsError:
        place = replace(self.place, row=row)
        if column is not None:
            headings = self.header[1]
            place = replace(place, column=letters(column), heading=headings[column] if column < len(headings) else None)
        return error_at(place, problem, option)


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def text_rows(path: Path, kind: str, delimiter: str, encoding: str | None = None) -> Rows:
    with closing(lines(path, kind, encoding=encoding)) as text:
        reader, start = csv.reader(text, delimiter=delimiter, skipinitialspace=True), 1
        try:
            for cells in reader:
                yield start, [cell.strip() for cell in cells]
                start = reader.line_num + 1
        except csv.Error as error:
            raise error_at(
                Place(path, row=start), f"it cannot be read as CSV ({error}): is a quotation mark left open?"
            ) from None


def _cell_text(cell: Any, formula: Any) -> str:
    value = cell.value
    if value is None:
        unsaved = formula.data_type == "f" and cell.data_type != "str"
        return "a formula with no saved result (open the workbook and save it again)" if unsaved else ""
    if type(value) not in (int, float):
        return str(value).strip() if isinstance(value, (str, bool)) else f"the date {value}"
    text = repr(value)
    # A spreadsheet keeps 15 digits. Past those, 0.30000000000000004 is its own noise, and it shows 0.3.
    if type(value) is float and len(Decimal(shorter := f"{value:.15g}").as_tuple().digits) <= 12:
        text = shorter
    # A format can change what the number means: it may show 0.7 as 70%, 35 as "35 to 1", or 425 as "1 in 425".
    shape = (cell.number_format or "").partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|\\.', "", shape):
        return Typed(f"{Decimal(text).scaleb(2):f}%")
    shape = re.sub(r'["\\]', "", shape).lower()
    before, after = re.search(r"1 in ", shape), re.search(r"(?: ?to | ?for |:)1|%", shape)
    return Typed(f"{before[0] if before else ''}{Decimal(text):f}{after[0] if after else ''}")


def _workbook(path: Path, kind: str, values: bool) -> Any:
    openpyxl = optional("openpyxl", "files", "reading a workbook")
    stream = open_bytes(path, kind)
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(stream).infolist())
        if unpacked > (limit := scaled(LIMITS["an unpacked workbook"])):
            raise too_large(path, f"a workbook that unpacks to {unpacked:,} bytes", limit)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which we don't read.
            return stream, openpyxl.load_workbook(stream, read_only=True, data_only=values)
    except Exception as error:
        stream.close()
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> OddsError:
    # openpyxl lets errors of many kinds out of a damaged file.
    return error if isinstance(error, OddsError) else error_at(path, f"it is not a sound xlsx workbook ({error})")


def _sheet_rows(path: Path, kind: str, title: str) -> Rows:
    (first, values), (second, formulas) = _workbook(path, kind, True), _workbook(path, kind, False)
    with first, second:
        try:
            sheets = values[title], formulas[title]
            for sheet in sheets:
                sheet.reset_dimensions()  # Some writers record too small a size, which would drop rows.
            for number, pair in enumerate(zip(*(sheet.iter_rows() for sheet in sheets), strict=True), start=1):
                if number > _MAX_SHEET_ROWS:
                    raise error_at(path, "it has more rows than a worksheet can hold")
                yield number, [_cell_text(*cells) for cells in zip(*pair, strict=True)]
        except Exception as error:
            raise _unreadable(path, error) from None


def open_grid(
    path: Path, kind: str, is_header: Callable[[list[str]], bool], wanted: str, worksheet: str | None
) -> Grid:
    """Find the header: in a workbook on whichever sheet, in a text file with whichever delimiter."""
    with open_bytes(path, kind) as stream:
        start = stream.read(4)
    if not start:
        raise error_at(path, "the file is empty")
    if start == b"\xd0\xcf\x11\xe0":
        raise error_at(path, "it is an old or password-protected Excel file: save it as xlsx or CSV")
    is_workbook = start == b"PK\x03\x04"
    if is_workbook:
        stream, book = _workbook(path, kind, True)
        stream.close()
        titles = [sheet.title for sheet in book.worksheets]
        if worksheet is not None and worksheet not in titles:
            raise error_at(path, str(unknown("worksheet", worksheet, titles)), "worksheet")
        ways = {title: partial(_sheet_rows, path, kind, title) for title in titles if worksheet in (None, title)}
    elif worksheet is not None:
        raise error_at(path, f"it is no workbook, so it has no worksheet {short_repr(worksheet)}")
    else:
        # Found once: it takes a pass over the file, and the rows are read often.
        with open_bytes(path, kind) as stream:
            encoding = encoding_of(stream, path)
        ways = {delimiter: partial(text_rows, path, kind, delimiter, encoding) for delimiter in "\t;,|"}
    found = []
    for name, rows in ways.items():
        with closing(rows()) as top:
            if header := next((row for row in islice(top, HEADER_WITHIN) if is_header(row[1])), None):
                place, delimiter = (Place(path, worksheet=name), None) if is_workbook else (Place(path), name)
                found.append((name, Grid(place, delimiter, header, rows)))
    if not found:
        raise error_at(path, f"no header was found in its first {HEADER_WITHIN} rows: {wanted}", "columns")
    if is_workbook and len(found) > 1:
        sheets = ", ".join(repr(name) for name, _ in found)
        raise error_at(path, f"the sheets {sheets} each hold a table: pick one with {spelt('worksheet')}", "worksheet")
    return max((grid for _, grid in found), key=lambda grid: len(grid.header[1]))
