"""The rows of a CSV or TSV file."""

import csv
import re
from collections.abc import Sequence
from contextlib import closing
from itertools import chain, pairwise

from oddsverify.errors import Place, error_at, short_repr
from oddsverify.readers.files import TextFile
from oddsverify.readers.tables.sources import Rows

DELIMITERS = "\t;,|"

_END = "\ud800"  # No decoded text has this. It follows the last line, where an open quotation would take it in.
_NUMBER = re.compile(r"\W*\d[\W\d]*x?")
_ROUND_THOUSANDS = re.compile(r"(?<=\d),(?=0\d\d\b)")  # No cell starts like the 000 of 1,000.
_CUT_NUMBER = re.compile(r"\D{0,4}\d+(\.\d+)*,\d[\d.]*\D{0,3}")


def text_rows(file: TextFile, delimiter: str) -> Rows:
    """The file's rows, cut at the `delimiter`. A row has the number of the line that it starts on."""
    with closing(file.lines()) as lines:
        reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
        start = 1
        try:
            for cells in reader:
                if cells and _END in cells[-1]:
                    if cells == [_END]:
                        return
                    problem = "the file ends inside a quoted cell: it was cut short, or a quotation mark is not closed"
                    raise error_at(Place(file.path, row=start), problem)
                is_fence = len(cells) == 1 and cells[0].startswith("```")  # What copying from a page leaves behind.
                yield start, [] if is_fence else [*map(str.strip, cells)]
                start = reader.line_num + 1
        except csv.Error as error:
            problem = f"it cannot be read as CSV ({error}): is a quotation mark left open?"
            raise error_at(Place(file.path, row=start), problem) from None


def _numbers_at(cells: Sequence[str]) -> set[int]:
    return {column for column, cell in enumerate(cells) if _NUMBER.fullmatch(cell)}


def _runs_on(cells: list[str], column: int, headed: int, delimiter: str) -> bool:
    """Whether a cell's lines, cut as if it had no quotation marks, would make rows that look alike.

    That tells a stray quotation mark, which has swallowed the next rows, from a label that really has line breaks. A
    later line is like the first if it is as wide, up to the `headed` columns, and has a number in the same column. If
    the first is short, all their numbers must be in the same columns.
    """
    lines = _ROUND_THOUSANDS.sub("", cells[column]).split("\n")
    first_row, *later_rows = (line.split(delimiter) for line in lines)
    first_row = cells[:column] + first_row
    later_rows[-1] += cells[column + 1 :]
    numeric = _numbers_at(first_row)
    is_whole = len(first_row) >= headed
    for row in later_rows:
        is_wide_enough = len(row) >= min(len(first_row), headed)
        numeric_here = _numbers_at(row)
        if is_wide_enough and numeric & numeric_here and (is_whole or numeric == numeric_here):
            return True
    return False


def miscut(cells: list[str], headed: int, width: int, delimiter: str) -> tuple[int, str] | None:
    """Give the column and the problem where a row was cut in the wrong place, or None if it seems sound.

    The header has `width` cells, of which the first `headed` reach to its last heading. A cell beyond those may be a
    harmless remark. It is a fault if two of the row's cells would join into one number, as 1 and 500 do at a comma, or
    if it is a number beyond the header's width. So is a cell that an open quotation mark runs on into the next rows.
    """
    for column in range(headed, len(cells)):
        pairs = (f"{left},{right}" for left, right in pairwise(cells[: column + 1]))
        could_be_cut = delimiter == "," and any(map(_CUT_NUMBER.fullmatch, pairs))
        if cells[column] and (could_be_cut or (column >= width and re.match(r"[\d.]", cells[column]))):
            problem = (
                f"{short_repr(cells[column])} stands under no heading, so a {delimiter!r} may have cut a cell in two"
            )
            return column, f"{problem}: put that cell in quotes, or give the column a heading"
    for column, cell in enumerate(cells):
        if "\n" in cell and _runs_on(cells, column, headed, delimiter):
            return column, "a quotation mark is not closed, so the cell runs on into the next rows"
    return None
