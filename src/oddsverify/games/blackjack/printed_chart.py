"""Cutting a chart into cells where it was saved as it prints, with spaces between the columns."""

import re
from collections.abc import Sequence

_RULE = re.compile(r" *-+(?: +-+){3,} *")  # The line under the header, which shows where the columns start.
_CELL = re.compile(r"\S+(?: \S+)*")


def _cells(line: str, starts: Sequence[int]) -> list[str]:
    """Each goes to the nearest column, since an edit may have shifted it. Two in one column make no play."""
    columns: list[list[str]] = [[] for _ in starts]
    for cell in _CELL.finditer(line):
        distances = [abs(start - cell.start()) for start in starts]
        columns[distances.index(min(distances))].append(cell[0])
    return [" and ".join(cells) for cells in columns]


def printed_rows(text: str) -> list[tuple[int, list[str]]]:
    """The cells of each line, with its number; none if the text is no such table."""
    lines = text.split("\n")
    if (rule := next(filter(_RULE.fullmatch, lines), None)) is None:
        return []
    starts = [dashes.start() for dashes in re.finditer("-+", rule)]
    return [(number, _cells(line, starts)) for number, line in enumerate(lines, start=1) if line != rule]
