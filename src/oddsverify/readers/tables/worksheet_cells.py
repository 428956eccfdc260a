"""The cells of a worksheet, as the text that each means."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from oddsverify.readers.tables.conditional_formats import ConditionalFormat, are_alike
from oddsverify.readers.tables.number_formats import shown_number, shown_text
from oddsverify.readers.tables.rich_text import STRUCK_OUT, TextRun, text_of
from oddsverify.readers.tables.sources import Flaw, Flawed, Rows, Typed, Unreadable, column_of, flawed

MAX_ROWS = 1 << 20
MAX_COLUMNS = 1 << 14

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# The built-in formats of dates and times: the Western ones, those of China, Japan and Korea, and the Thai.
_DATE_FORMATS = {*range(14, 23), *range(45, 48), *range(27, 37), *range(50, 59), *range(71, 82)}
_MOST_DIGITS_MEANT = 12  # A number that needs more digits than this may have been cut to fit a spreadsheet.
_QUOTIENT = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?)/([1-9][0-9]{0,14})")
# LibreOffice keeps the stored results when it opens such a workbook, and saves them as if it had calculated them.
_RESAVE = "recalculate all formulas (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice), and save the workbook again"
_ERROR = Flaw("error-value", "is a spreadsheet's error value", "mend the formula, or type what the cell should hold")
_DATE = Flaw("date-cell", "may be what a spreadsheet made of other text", "format the cell as text, and type it again")
_STALE = Flaw("stale-formula", "is a formula's saved result, which the workbook says may be out of date", _RESAVE)
_ONLY_ZEROS = Flaw(
    "stale-formula", "is the saved result of every formula on its sheet, as if none had been calculated", _RESAVE
)
_CUT_RESULT = Flaw(
    "lost-digits",
    "is a formula's result, which a spreadsheet cuts to about 15 digits",
    "type the exact number as text, such as '1/3, or round it in the formula as the game does",
)

_column_of = cache(column_of)


class _Style(NamedTuple):
    number_format: str
    is_date: bool
    is_struck: bool


def _digits(stored: str) -> str:
    """Give a stored number's digits without the noise of binary, as a spreadsheet shows 0.30000000000000004 as 0.3.

    It is rounded to a spreadsheet's 15 digits only if that leaves 12 or fewer, which shows that a short decimal was
    meant. Any other number, such as a third, keeps all its digits.
    """
    if re.fullmatch(r"-?\d+", stored):
        return stored
    value = float(stored)
    shorter = f"{value:.15g}"
    return shorter if len(Decimal(shorter).as_tuple().digits) <= _MOST_DIGITS_MEANT else repr(value)


def _is_cut(stored: str) -> bool:
    """Whether a stored number has so many digits that it may have lost more. One that binary holds exactly has not."""
    number = Decimal(_digits(stored))
    if not number.is_finite() or number == number.to_integral_value():
        return False
    return len(number.as_tuple().digits) > _MOST_DIGITS_MEANT and number != Decimal(float(stored))


def _uncut(result: Typed, formula: str) -> str:
    """Give the cell for a formula's `result` that was cut: the quotient if it is one like =1/3, or else a flawed cell.

    A format that adds a sign or a unit to the digits gives a flawed cell too, since the quotient would lack it.
    """
    quotient = _QUOTIENT.fullmatch(formula.replace(" ", ""))
    if quotient and result.replace(".", "").isdigit():
        value = Fraction(quotient[1]) / int(quotient[2])
        if math.isclose(value, float(result), rel_tol=1e-14):
            return Typed(value)
    return flawed(result, _CUT_RESULT)


def has_formula_results(xml: IO[bytes]) -> bool:
    """Whether any formula of a sheet has a saved result other than 0, which shows that a program calculated them."""
    for _, element in iterparse(xml):
        if element.tag == f"{_MAIN}c":
            if element.find(f"{_MAIN}f") is not None and element.findtext(f"{_MAIN}v") != "0":
                return True
        elif element.tag == f"{_MAIN}row":
            element.clear()
    return False


def _run(block: Any, style: _Style) -> TextRun:
    """A stretch of rich text, which has the cell's font unless it has its own."""
    if isinstance(block, str):
        return TextRun(block, style.is_struck)
    font = block.font
    return TextRun(block.text, bool(font.strike), font.vertAlign == "superscript", font.vertAlign == "subscript")


def _text(value: Any, style: _Style) -> str:
    """The cell for a string, which openpyxl gives as a list if it is in several styles."""
    blocks = value if isinstance(value, list) else [value]
    text = text_of([_run(block, style) for block in blocks])
    return text if isinstance(text, (Flawed, Unreadable)) else shown_text(text, style.number_format)


def _inline_string(element: Any) -> Any:
    """A string that stands in its cell, in the form that openpyxl gives a shared one."""
    if element is None:
        return ""
    if element.find(f"{_MAIN}r") is None:
        return element.findtext(f"{_MAIN}t", "")
    from openpyxl.cell.rich_text import CellRichText

    return CellRichText.from_tree(element)


class CellReader:
    """Reads the XML of one of openpyxl's sheets, given the workbook's shared `strings`.

    The workbook may say that the sheet `is_uncalculated`. `has_results` tells if any of its formulas gave other than 0.
    """

    def __init__(
        self,
        sheet: Any,
        strings: list[Any],
        is_uncalculated: bool,
        has_results: Callable[[], bool],
        conditional_formats: list[ConditionalFormat],
    ) -> None:
        self._conditional_formats = conditional_formats
        self._has_results = has_results
        self._sheet = sheet
        self._strings = strings
        self._is_uncalculated = is_uncalculated
        self._styles: dict[str, _Style] = {}

    def rows(self, xml: IO[bytes]) -> Rows:
        """Every row up to the last that the sheet lists. Raises `ValueError` if the sheet is damaged."""
        last = 0
        for _, element in iterparse(xml):
            if element.tag != f"{_MAIN}row":
                continue
            number = int(float(element.get("r", last + 1)))
            if not last < number <= MAX_ROWS:
                raise ValueError(f"row {number} is out of order, or past the last that a worksheet can hold")
            yield from ((skipped, []) for skipped in range(last + 1, number))
            yield number, self._cells(element, number)
            element.clear()
            last = number

    def _cells(self, row: Element, number: int) -> list[str]:
        conditionals = [conditional for conditional in self._conditional_formats if number in conditional.rows]
        cells: list[str] = []
        for element in row.findall(f"{_MAIN}c"):
            name = element.get("r")
            column = _column_of(name.rstrip("0123456789")) if name else len(cells)
            if not 0 <= column < MAX_COLUMNS:
                raise ValueError(f"no worksheet has a cell {name}")
            cells += [""] * (column + 1 - len(cells))
            style = self._style(element.get("s") or "0")
            cell = self._cell(element, style)
            for conditional in conditionals:
                if column in conditional.columns and self._may_change(conditional, cell, element, style):
                    cell = flawed(cell, conditional.flaw)
            cells[column] = cell
        return cells

    def _may_change(self, conditional: ConditionalFormat, cell: str, element: Element, style: _Style) -> bool:
        """Whether a conditional format would change the meaning of a `cell` that has no flaw yet."""
        if isinstance(cell, Flawed):
            return False
        if conditional.strikes:
            return True
        other_style = style._replace(number_format=conditional.number_format or style.number_format)
        return not are_alike(cell, self._cell(element, other_style))

    def _cell(self, element: Element, style: _Style) -> str:
        """Give the text that a cell's XML means. A formula gives its saved result, and is `Unreadable` without one.

        In the XML, "s" is the number of the cell's style, "t" the kind of its value, "v" that value, "f" a formula, and
        "is" a string that stands in the cell.
        """
        kind = element.get("t", "n")
        stored = element.findtext(f"{_MAIN}v")
        if kind == "inlineStr":
            return _text(_inline_string(element.find(f"{_MAIN}is")), style)
        formula = element.findtext(f"{_MAIN}f")
        if formula is None:
            return self._value(stored, kind, style) if stored else ""
        if not stored and kind != "str":
            return Unreadable("a formula", f"it is a formula with no saved result: {_RESAVE}")
        if self._is_uncalculated and stored == "0":  # What programs write that cannot calculate.
            why = "the workbook asks to be recalculated, so the 0 stored with this formula is no result"
            return Unreadable("0", f"{why}: {_RESAVE}")
        result = self._value(stored, kind, style) if stored else ""
        if isinstance(result, Flawed):
            return result
        if self._is_uncalculated:
            return flawed(result, _STALE)
        if stored == "0" and not self._has_results():
            return flawed(result, _ONLY_ZEROS)
        if stored and isinstance(result, Typed) and _is_cut(stored.strip()):
            return _uncut(result, formula)
        return result

    def _value(self, stored: str, kind: str, style: _Style) -> str:
        """Give the cell for a `stored` value of some `kind`.

        The kinds are "s" for the place of a shared string, "str" for a formula's text, "b" for a boolean, "e" for an
        error, and "d" for a date. Any other is a number, which its style may show as a date.
        """
        match kind:
            case "s":
                return _text(self._strings[int(stored)], style)
            case "str":
                return _text(stored, style)
            case "b":
                return str(stored in ("1", "true"))
            case "e":
                return flawed(stored, _ERROR)
            case "d":
                return flawed(f"the date {stored}", _DATE)
        if style.is_date:
            return flawed(f"the date {self._date(stored)}", _DATE)
        number = shown_number(_digits(stored.strip()), style.number_format)
        return flawed(number, STRUCK_OUT) if style.is_struck else number

    def _date(self, serial: str) -> object:
        from openpyxl.utils.datetime import from_excel

        with suppress(OverflowError, ValueError):
            return from_excel(float(serial), self._sheet.parent.epoch)
        return f"number {serial}"

    def _style(self, number: str) -> _Style:
        if number not in self._styles:
            from openpyxl.cell.read_only import ReadOnlyCell
            from openpyxl.styles.numbers import is_date_format

            cell = ReadOnlyCell(self._sheet, 1, 1, None, style_id=int(number))
            code = cell.number_format or "General"
            is_date = cell.style_array.numFmtId in _DATE_FORMATS or is_date_format(code)
            self._styles[number] = _Style(code, is_date, bool(cell.font.strike))
        return self._styles[number]
