"""The sheets of an xlsx workbook."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from oddsverify.errors import OddsError, Place, error_at, optional
from oddsverify.readers.files import LIMITS, open_bytes, scaled, too_large
from oddsverify.readers.tables.number_formats import shown_number, shown_text
from oddsverify.readers.tables.sources import Looks, Merged, Rows, Source, Unreadable

_MAX_ROWS, _MAX_COLUMNS = 1 << 20, 1 << 14
_YES = ("1", "true")
_RESAVE = "open the workbook in a spreadsheet program, and save it again"


def _digits(value: float) -> str:
    # A spreadsheet keeps 15 digits. Past those, 0.30000000000000004 is its own noise, and it shows 0.3.
    if type(value) is float and len(Decimal(shorter := f"{value:.15g}").as_tuple().digits) <= 12:
        return shorter
    return repr(value)


def _run_text(run: Any) -> str:
    """A raised 1 after a 7 is a footnote, and does not make 71."""
    font = getattr(run, "font", None)
    is_apart = font is not None and (font.strike or font.vertAlign in ("superscript", "subscript"))
    return f"[{run}]" if is_apart else str(run)


def _cell_text(cell: Any, formula: Any, is_uncalculated: bool) -> str:
    value, is_formula = cell.value, formula.data_type == "f"
    if value is None:
        if is_formula and cell.data_type != "str":
            return Unreadable("a formula", f"it is a formula with no saved result: {_RESAVE}")
        return ""
    if isinstance(value, list):  # Text in several styles.
        value = "".join(map(_run_text, value))
    if isinstance(value, str):
        return shown_text(value.strip(), cell.number_format or "General")
    if type(value) not in (int, float):
        return str(value) if isinstance(value, bool) else f"the date {value}"
    if is_formula and is_uncalculated and value == 0:  # What programs write that cannot calculate.
        why = "the workbook asks to be recalculated, so the 0 stored with this formula is no result"
        return Unreadable("0", f"{why}: {_RESAVE}")
    return shown_number(_digits(value), cell.number_format or "General")


@contextmanager
def _opened(path: Path, kind: str, values: bool = True) -> Iterator[Any]:
    """openpyxl's reader of the `values`, or else of the formulas. It has the `archive`, and has read none of it yet."""
    excel = optional("openpyxl", "files", "reading a workbook").reader.excel
    with open_bytes(path, kind) as stream:
        try:
            reader = excel.ExcelReader(stream, read_only=True, data_only=values, rich_text=values)
            unpacked = sum(part.file_size for part in reader.archive.infolist())
            if unpacked > (limit := scaled(LIMITS["an unpacked workbook"])):
                raise too_large(path, f"a workbook that unpacks to {unpacked:,} bytes", limit)
            yield reader
        except OddsError:
            raise
        except Exception as error:  # openpyxl lets errors of many kinds out of a damaged file.
            raise error_at(path, f"it is not a sound xlsx workbook ({error})") from None


def _workbook(reader: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, which we don't read.
        reader.read()
    return reader.wb


def _sheet_rows(path: Path, kind: str, title: str, is_uncalculated: bool) -> Rows:
    with _opened(path, kind) as values, _opened(path, kind, values=False) as formulas:
        sheets = _workbook(values)[title], _workbook(formulas)[title]
        for sheet in sheets:
            sheet.reset_dimensions()  # Some writers record too small a size, which would drop rows.
        for number, pair in enumerate(zip(*(sheet.iter_rows() for sheet in sheets), strict=True), start=1):
            if number > _MAX_ROWS:
                raise error_at(path, "it has more rows than a worksheet can hold")
            yield number, [_cell_text(cell, formula, is_uncalculated) for cell, formula in zip(*pair, strict=True)]


def _looks(path: Path, kind: str, part: str) -> Looks:
    """openpyxl tells none of this unless it holds the whole sheet in memory."""
    from openpyxl.worksheet.cell_range import CellRange

    looks, number = Looks(), 0

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal number
        name, is_hidden = tag.rpartition(":")[2], attributes.get("hidden") in _YES
        if name == "row":
            number = int(attributes.get("r", number + 1))
            if is_hidden or float(attributes.get("ht", 1)) == 0:
                looks.hidden_rows.add(number)
        elif name == "col" and is_hidden:
            looks.hidden_columns.update(range(int(attributes["min"]) - 1, min(int(attributes["max"]), _MAX_COLUMNS)))
        elif name == "mergeCell":
            block = CellRange(attributes["ref"])
            covered = Merged(range(block.min_col - 1, block.max_col), block.max_row)
            looks.merged.setdefault(block.min_row, []).append(covered)

    with _opened(path, kind) as reader, reader.archive.open(part) as sheet:
        parser = expat.ParserCreate()
        parser.StartElementHandler = note
        parser.ParseFile(sheet)
    return looks


def workbook_sources(path: Path, kind: str) -> list[Source]:
    with _opened(path, kind) as reader:
        sheets = _workbook(reader).worksheets
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        # openpyxl takes a workbook that is silent on this to ask for recalculation.
        book = ElementTree.fromstring(reader.archive.read(reader.parser.workbook_part_name))
        is_uncalculated = any(setting.get("fullCalcOnLoad") in _YES for setting in book.iterfind("{*}calcPr"))
        return [
            Source(
                Place(path, worksheet=sheet.title),
                partial(_sheet_rows, path, kind, sheet.title, is_uncalculated),
                noun="sheet",
                names=(sheet.title,),
                is_hidden=sheet.sheet_state != "visible",
                looks=cache(partial(_looks, path, kind, parts[sheet.title])),
            )
            for sheet in sheets
        ]
