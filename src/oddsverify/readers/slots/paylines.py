"""Paylines, from a table with a row for each."""

import re
from collections.abc import Sequence

from oddsverify.errors import short_repr
from oddsverify.readers.slots.references import Reference
from oddsverify.readers.slots.series import counts_up, names_a_reel, whole_number
from oddsverify.readers.tables.sources import Row

SETTINGS = ("header", "first_row")

_PACKED = re.compile(r"[\[({]?\d\d?(?:[ ,;-]+\d\d?)+[\])}]?")  # A whole line in one cell.


def _unpacked(cells: Sequence[str]) -> list[str]:
    return [
        part for cell in cells if cell for part in (re.findall(r"\d+", cell) if _PACKED.fullmatch(cell) else [cell])
    ]


class Paylines:
    """`lines`, with rows counted from 0. Each reel is sure to show so many rows as `heights` says."""

    def __init__(self, table: Reference, heights: Sequence[int]) -> None:
        self._table, self._heights = table, heights
        rows = [(number, _unpacked(cells)) for number, cells in table.rows if any(cells)]
        self._body = self._below_header(rows)
        if all(names_a_reel(cells[0]) for _, cells in self._body):
            raise table.error(self._body[0][0], None, "its lines seem to run down the columns: give each line a row")
        has_index = len(self._body[0][1]) == len(heights) + 1 and self._is_index([cells[0] for _, cells in self._body])
        lines = [self._line(number, cells[has_index:]) for number, cells in self._body]
        self.first_row = self._first_row(lines)
        self.lines = [[row - self.first_row for row in line] for line in lines]
        for (number, _), line in zip(self._body, self.lines, strict=True):
            for reel, (row, height) in enumerate(zip(line, heights, strict=True), start=1):
                if not 0 <= row < height:
                    shown = f"which is sure to show only rows {self.first_row} to {height - 1 + self.first_row}"
                    raise table.error(number, None, f"this line is off the screen on reel {reel}, {shown}")

    @staticmethod
    def _is_index(cells: Sequence[str]) -> bool:
        numbers = [re.sub(r"(?i)^(?:(?:pay ?)?line|l|#)[ _]*|[:.]$", "", cell) for cell in cells]
        return counts_up(numbers) or all(whole_number(cell) is None for cell in cells)

    def _below_header(self, rows: Sequence[Row]) -> Sequence[Row]:
        reels, said = len(self._heights), self._table.setting("header")
        is_numeric = [
            2 * sum(whole_number(cell) is not None for cell in cells) > max(len(cells), reels) for _, cells in rows
        ]
        if not any(is_numeric):
            raise self._table.error(rows[0][0], None, f"it has no line of {reels} rows, written as numbers")
        start = is_numeric.index(True)
        number, cells = rows[start]
        has_words_above = start > 0 and len(set(rows[start - 1][1])) >= max(reels, 2)  # Not "Reel" over each number.
        may_be_header = reels > 1 and counts_up(cells[-reels:]) and not has_words_above and len(rows) > start + 1
        if said is None and may_be_header:
            below = [later[0] for _, later in rows[start + 1 :]]
            is_indexed = len(rows[start + 1][1]) > reels
            is_off_screen = (whole_number(cells[-1]) or 0) > self._heights[-1]
            if is_indexed and (len(cells) == reels or (counts_up(below) and whole_number(cells[0]) is None)):
                said = True
            elif is_off_screen or (is_indexed and self._is_index([cells[0], *below])):
                said = is_off_screen
            else:
                problem = f"this row, {short_repr(', '.join(cells))}, may be the reels' numbers or a line"
                raise self._table.unclear(number, problem, "header", {True: "it is a header", False: "it is a line"})
        body = rows[start + bool(said and not has_words_above) :]
        if not body:
            raise self._table.error(number, None, "there is no line below the header")
        for above, cells in rows[:start]:
            if len(cells) >= reels and any(whole_number(cell) is not None for cell in cells[-reels:]):
                raise self._table.error(above, None, "this row has both rows and words: write each row as a number")
        return body

    def _line(self, number: int, cells: Sequence[str]) -> list[int]:
        rows = [row for row in map(whole_number, cells) if row is not None]
        if not len(rows) == len(cells) == len(self._heights):
            problem = f"a line has a row for each of the {len(self._heights)} reels, as a whole number"
            raise self._table.error(number, None, f"{problem}, but this is {short_repr(', '.join(cells))}")
        return rows

    def _first_row(self, lines: Sequence[Sequence[int]]) -> int:
        if (said := self._table.setting("first_row", (0, 1))) is not None:
            return int(said)
        if any(0 in line for line in lines):
            return 0
        if any(row >= height for line in lines for row, height in zip(line, self._heights, strict=True)):
            return 1
        problem = "no line has a row 0, or one that only counting from 1 allows"
        choices = {0: "the top row is 0", 1: "it is 1"}
        raise self._table.unclear(self._body[0][0], problem, "first_row", choices)

    def reading(self) -> str:
        rows = self._table.grid().extent(self._body[0][0], self._body[-1][0])
        return f"{len(self.lines)} line(s), from {rows}; the top row is {self.first_row}."
