"""What every format of table gives: rows of cells, as text."""

from collections.abc import Callable, Container, Generator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from oddsverify.errors import Place

Row = tuple[int, list[str]]  # The row's number in the file, and its cells.
Rows = Generator[Row, None, None]


class Typed(str):
    """The text of a cell that the file holds as a number, so its decimal mark is certainly a point."""


class Unreadable(str):
    """A cell that may serve as a label, but never as a number, and `why`."""

    why: str

    def __new__(cls, text: str, why: str) -> Self:
        cell = super().__new__(cls, text)
        cell.why = why
        return cell


class Hidden(NamedTuple):
    """The rows (from 1) and the columns (from 0) that a worksheet does not show."""

    rows: Container[int] = ()
    columns: Container[int] = ()


@dataclass(frozen=True)
class Source:
    """One place where a table may stand: a worksheet, a table of a page, a JSON list, or text cut at a delimiter."""

    place: Place
    rows: Callable[[], Rows]
    delimiter: str | None = None
    noun: str = "table"  # What the file has several of, if it has.
    names: tuple[str, ...] = ()  # What picks this one among them, the most telling first.
    is_hidden: bool = False
    hidden: Callable[[], Hidden] = Hidden
    row_noun: str = "row"
    caption: str = ""  # What a page says just before and after its table.
    beside: Mapping[str, str] = field(default_factory=dict)  # The single values that stand beside a JSON list.


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
