"""Numbers as spreadsheets write them, and which decimal mark a table uses."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from oddsverify.arithmetic.reading import Printed, printed, tidy
from oddsverify.errors import OddsError, short_repr
from oddsverify.options import spelt
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row, Typed, Unreadable

_T = TypeVar("_T")
Reader = Callable[[str, str], Fraction]  # From a cell's text and the decimal mark.
Plausible = Mapping[int, Callable[[Fraction], bool]]  # By column, whether it could hold a number.

_CURRENCIES = "rs|tk|kr|zł|kč|ft|lei|руб|грн|лв|円|元|원|usd|eur|gbp|inr|bdt|chf|cad|aud"
_MONEY = rf"(?:{_CURRENCIES}|coins?|credits?)\.?"
_AROUND = re.compile(rf"^{_MONEY}\s*|\s*{_MONEY}$|^[a-z]{{1,3}}(?=\$)", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+(x. ]*\d(?:[-+\d.,' /:]|e[-+\d]|in|to|for)*[%x)]?")


def bare(cell: str) -> str:
    """A cell without its currency, or the marks that make a spreadsheet keep it as text. Cents are no currency."""
    if cell.replace(".", "").isdigit():
        return cell
    text = re.sub(r"""^'|^="(.*)"$""", r"\1", cell)
    text = "".join(
        char for char in _AROUND.sub("", text) if unicodedata.category(char) != "Sc" or char in "¢￠"
    ).strip()
    return "0" if text in ("-", "–", "—") else text  # The accounting formats show zero as a dash.


def names_money(text: str) -> bool:
    has_sign = any(unicodedata.category(char) == "Sc" for char in text)
    return has_sign or bool(re.search(rf"\b(?:{_CURRENCIES}|cents|dollars|euros?)\b", words(text)))


def looks_numeric(cell: str) -> bool:
    return isinstance(cell, Typed) or bool(_NUMERIC.fullmatch(tidy(bare(cell[:100]))))


def signed(text: str) -> str:
    """With a minus sign for the brackets in which accountants put a loss."""
    return f"-{text[1:-1].strip()}" if text.startswith("(") and text.endswith(")") else text


def read_signed(text: str, decimal: str) -> Printed:
    return printed(signed(text), decimal)


def read_cell(read: Callable[[str, str], _T], cell: str, decimal: str) -> _T:
    if isinstance(cell, Unreadable):
        raise OddsError(cell.why)
    if not cell:
        raise OddsError("the cell is empty: fill it in, with 0 if that is meant")
    return read(bare(cell), "." if isinstance(cell, Typed) else decimal)


def decimal_mark(
    grid: Grid, rows: Iterable[Row], readers: Mapping[int, Reader], plausible: Plausible, given: str | None
) -> str:
    """The mark that the table's numbers show. 1,500 and 1.500 show nothing: they read both ways.

    Between commas they are read the English way. Elsewhere one reading may be ruled out as not
    `plausible` for its column; if not, the user must say.
    """
    if given is not None:
        if given not in (".", ","):
            raise OddsError(f"the decimal mark is '.' or ',', not {short_repr(given)}")
        return given
    certain_mark = hinted = doubt = None
    delimiter = grid.source.delimiter
    for number, cells in rows:
        for at, read in readers.items():
            if ("," not in cells[at] and "." not in cells[at]) or isinstance(cells[at], Typed):
                continue
            values = {}
            for mark in ".,":
                with suppress(OddsError):
                    values[mark] = read_cell(read, cells[at], mark)
            if len(values) == 1:
                certain_mark = certain_mark or next(iter(values))
            elif len(set(values.values())) == 2:
                likely = [mark for mark, value in values.items() if at not in plausible or plausible[at](value)]
                if len(likely) == 1 and hinted in (None, likely[0]) and delimiter != ",":
                    hinted = likely[0]
                else:
                    doubt = doubt or (number, at, cells[at])
        if certain_mark == "." or (certain_mark and delimiter != ","):
            return certain_mark  # A later cell that disagrees is refused when it is read.
    if doubt is None or (delimiter == "," and not certain_mark):
        return certain_mark or hinted or "."
    number, at, cell = doubt
    advice = f"settle it with {spelt('decimal', '.')} or {spelt('decimal', ',')}"
    raise grid.error(number, at, f"{short_repr(cell)} may have a decimal mark or a thousands mark: {advice}", "decimal")
