"""Whether a range of cells cuts through a table."""

import re
from collections.abc import Iterable, Iterator

from oddsverify.readers.findings import Doubt
from oddsverify.readers.slots.labels import counts_up
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.selecting import first_cell
from oddsverify.readers.tables.sources import Row, Source, letters

Cells = dict[tuple[int, int], str]  # The filled ones, by row and column.

TOTALS = r"(reel |strip )?(totals?|length|count|sum|size|stops)"


def filled_cells(rows: Iterable[Row]) -> Cells:
    return {(number, at): cell for number, cells in rows for at, cell in enumerate(cells) if cell}


def cut_off(source: Source, used: Cells) -> Iterator[Doubt]:
    """A table goes on where a cell just outside is like those `used`. Totals are not, nor is an index before it."""
    outside = filled_cells(row for row in source.whole() if not re.fullmatch(TOTALS, words(first_cell(row[1]))))
    inside, values = filled_cells(source.rows() if outside else ()), set(used.values())
    numeric = {at for (_, at), cell in used.items() if outside and looks_numeric(cell)}
    for down, right in ((1, 0), (0, 1), (0, -1), (-1, 0)):
        beside = ((number + down, at + right) for number, at in used)
        edge = {place: outside[place] for place in beside if place in outside and place not in inside}
        is_index = min(down, right) < 0 and counts_up([*edge.values()])
        for (number, at), cell in () if is_index else edge.items():
            is_alike = (right or at in numeric) if looks_numeric(cell) else cell in values
            if is_alike:
                problem = f"the table seems to go on in cell {letters(at)}{number}, outside the range"
                yield Doubt(f"{source.place.file.name}: {problem}: widen it, and use columns or leave_out for any rest")
                return
