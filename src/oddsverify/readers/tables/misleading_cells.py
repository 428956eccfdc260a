"""Cells that a person would not read as the program does.

They are hidden, garbled by a wrong encoding, or `Flawed`: marked by the file's reader as struck out, footnoted or the
like. Only the cells that a figure comes from are doubted.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from oddsverify.doubts import Note, doubt
from oddsverify.errors import Place, short_repr
from oddsverify.options import spelt
from oddsverify.readers.tables.rich_text import STRUCK_OUT
from oddsverify.readers.tables.sources import Flaw, Flawed, Row, Source, letters

_MOST_LEFT_OUT = 12  # Advice lists all the rows to leave out, or none.
_TIMES = re.compile("×[\xa0¼½¾]")  # Ordinary in Windows-1252, and by chance Hebrew in UTF-8.
_LOST = Flaw("garbled-text", "has lost a character to a wrong encoding", "type it again")


@dataclass
class _Sighting:
    """The first cell with some flaw, and the `count` of cells with the same doubt."""

    flaw: Flaw
    place: Place
    cell: str
    count: int = 0

    def as_doubt(self) -> Note:
        more = f" (the first of {self.count:,} such cells)" if self.count > 1 else ""
        problem = f"{short_repr(self.cell)} {self.flaw.evidence}{more}: {self.flaw.remedy}"
        return doubt(self.flaw.doubt, problem, self.place)


def _garbling(cell: str, encoding: str) -> Flaw | None:
    """The flaw of a cell that has lost a character, or whose bytes are UTF-8 and were read as something else."""
    if "\ufffd" in cell:
        return _LOST
    if cell.isascii() or encoding.startswith("UTF") or _TIMES.search(cell):
        return None
    pieces = re.split(r"\\x([89][0-9a-f])", cell)  # The bytes that Windows-1252 lacks were written out.
    try:
        saved = b"".join(
            bytes.fromhex(piece) if place % 2 else piece.encode(encoding) for place, piece in enumerate(pieces)
        )
        meant = saved.decode()
    except UnicodeError:
        return None
    evidence = f"was read as {encoding}, and would be {short_repr(meant)} in UTF-8"
    remedy = f"save the whole file again as UTF-8, or name its true encoding with {spelt('encoding')}"
    return Flaw("garbled-text", evidence, remedy)


def _used_rows(source: Source, numbers: Collection[int], titles: Sequence[str]) -> Iterator[Row]:
    """The header, which has the number 0 here, and then the rows with these `numbers`."""
    yield 0, list(titles)
    last = max(numbers, default=0)
    with closing(source.rows()) as rows:
        for number, cells in rows if numbers else ():
            if number in numbers:
                yield number, cells
            if number >= last:
                return


def _place(source: Source, row: int, column: int, titles: Sequence[str]) -> Place:
    if not row:
        return source.place
    heading = titles[column] if column < len(titles) else None
    return replace(source.place, row=row, column=letters(column), heading=heading)


def _struck_labels(cells: list[str], columns: list[int]) -> list[int]:
    """The places of the struck-out labels before the used `columns`. Such a label withdraws its whole row."""
    before = cells[: min(columns, default=0)]
    flaws = {column: cell.flaw for column, cell in enumerate(before) if isinstance(cell, Flawed)}
    return [column for column, flaw in flaws.items() if flaw.doubt == STRUCK_OUT.doubt]


def _flawed_cells(source: Source, rows: Collection[int], columns: list[int], titles: Sequence[str]) -> list[Note]:
    """One doubt of each kind, at the first cell that has it."""
    by_doubt: dict[str, _Sighting] = {}
    for number, cells in _used_rows(source, rows, titles):
        for column in [*_struck_labels(cells, columns), *columns] if number else columns:
            cell = cells[column] if column < len(cells) else ""
            flaw = cell.flaw if isinstance(cell, Flawed) else _garbling(cell, source.encoding)
            if flaw is None:
                continue
            if flaw.doubt not in by_doubt:
                by_doubt[flaw.doubt] = _Sighting(flaw, _place(source, number, column, titles), cell)
            by_doubt[flaw.doubt].count += 1
    return [sighting.as_doubt() for sighting in by_doubt.values()]


def _hidden_rows(source: Source, hidden: list[int]) -> Note:
    way_out = "delete them"
    if len(hidden) <= _MOST_LEFT_OUT:
        way_out = f"give {spelt('leave_out', [f'row {number}' for number in hidden])} or delete them"
    problem = f"{len(hidden):,} hidden row(s) would be counted, and this is the first"
    remedy = f"if they do not count, {way_out}; if they do, show them"
    return doubt("hidden-cells", f"{problem}: {remedy}", replace(source.place, row=hidden[0]), "leave_out")


def _hidden_column(source: Source, column: int, titles: Sequence[str]) -> Note:
    heading = f" ({short_repr(titles[column])})" if column < len(titles) and titles[column] else ""
    remedy = f"if another column is meant, name it with {spelt('columns')} or delete this one; if not, show it"
    return doubt(
        "hidden-cells", f"column {letters(column)}{heading} is hidden, but would be used: {remedy}", source.place
    )


def misleading_cells(
    source: Source, rows: Iterable[int], columns: Iterable[int], titles: Sequence[str] = ()
) -> Iterator[Note]:
    """The doubts about the cells that were used: those in these `rows` (from 1) and `columns` (from 0).

    The `titles` over those columns count as used too.
    """
    layout = source.sheet_layout()
    may_be_flawed = source.is_styled or source.is_garbled
    if not (may_be_flawed or layout.hidden_rows or layout.hidden_columns):
        return
    used_rows = set(rows)
    used_columns = sorted(set(columns))
    if hidden := sorted(used_rows & layout.hidden_rows):
        yield _hidden_rows(source, hidden)
    yield from (_hidden_column(source, column, titles) for column in used_columns if column in layout.hidden_columns)
    if may_be_flawed:
        yield from _flawed_cells(source, used_rows, used_columns, titles)
