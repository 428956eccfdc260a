"""The tables that a game adds to its sheet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Figure


class Shown(NamedTuple):
    """A figure in a table, in a `form`: "number", "percent" or "odds"."""

    value: Figure
    form: str


Cell = str | Shown


@dataclass(frozen=True)
class Exhibit:
    """A table, with a `note` below it. It `covers` the figures of these names, which a sheet need not list again."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    covers: Collection[str] = ()
