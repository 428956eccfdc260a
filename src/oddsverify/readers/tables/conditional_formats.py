"""The conditional formats of a worksheet that may change what a cell means.

A conditional format applies only while its condition holds. The condition is a formula, and we calculate none. So a
cell that such a format would strike out, or would show as another number, has a flaw. Colours mean nothing to us.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from oddsverify.readers.tables.rich_text import STRUCK_OUT
from oddsverify.readers.tables.sources import Flaw

_MAY_BE_STRUCK = Flaw(
    STRUCK_OUT.doubt,
    "has a conditional format that may strike it out",
    "delete what no longer counts, and clear the conditional format",
)
_MAY_LOOK_OTHERWISE = Flaw(
    "unclear-unit",
    "has a conditional format that may show it as something else",
    "give the cell its number format directly, and clear the conditional format",
)
_TRAILING_ZEROS = re.compile(r"\.0+\b|(\.\d*[1-9])0+")


class ConditionalFormat(NamedTuple):
    """A format for a block of `rows` (from 1) and `columns` (from 0). It `strikes`, or has a `number_format`."""

    rows: range
    columns: range
    strikes: bool
    number_format: str | None

    @property
    def flaw(self) -> Flaw:
        """The flaw of a cell whose meaning this format may change."""
        return _MAY_BE_STRUCK if self.strikes else _MAY_LOOK_OTHERWISE


def are_alike(cell: str, other: str) -> bool:
    """Whether two readings of a cell differ at most in the zeros that end a decimal."""
    return type(cell) is type(other) and _TRAILING_ZEROS.sub(r"\1", cell) == _TRAILING_ZEROS.sub(r"\1", other)


def _blocks(references: str, all_rows: int, all_columns: int) -> Iterator[tuple[range, range]]:
    """Yield the rows and the columns of each block in a list such as "A1:B5 D:D"."""
    from openpyxl.utils.cell import range_boundaries

    for reference in references.split():
        left, top, right, bottom = range_boundaries(reference)
        yield range(top or 1, (bottom or all_rows) + 1), range((left or 1) - 1, right or all_columns)


def conditional_formats(
    sheet: IO[bytes], styles: list[Element], all_rows: int, all_columns: int
) -> Iterator[ConditionalFormat]:
    """Yield the formats in the XML of a `sheet` that strike cells out or have a number format.

    A rule names its style ("dxf") by its place among the workbook's `styles`, or else holds the style itself.
    """
    for _, element in iterparse(sheet):
        if element.tag.endswith("}row"):
            element.clear()
        if not element.tag.endswith("}conditionalFormatting"):
            continue
        named = [styles[int(rule.attrib["dxfId"])] for rule in element.iterfind("{*}cfRule[@dxfId]")]
        references = element.get("sqref") or element.findtext("{*}sqref", "")
        for style in [*named, *element.iterfind("{*}cfRule/{*}dxf")]:
            strike = style.find("{*}font/{*}strike")
            strikes = strike is not None and strike.get("val", "1") in ("1", "true")
            number = style.find("{*}numFmt")
            number_format = None if number is None else number.get("formatCode")
            if strikes or number_format:
                for rows, columns in _blocks(references, all_rows, all_columns):
                    yield ConditionalFormat(rows, columns, strikes, number_format)
