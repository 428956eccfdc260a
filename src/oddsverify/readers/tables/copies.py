"""Counting the equal rows of a long table first, so that the later steps handle each of them only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from oddsverify.readers.tables.sources import Row

_ROWS_AT_ONCE = 20_000  # This bounds the memory. Equal rows that are further apart may be passed on separately.


class RepeatedRow(int):
    """The number of a row that stands for its later copies too. `numbers` has its own number, and then theirs."""

    numbers: Sequence[int]


def copies_of(number: int) -> Sequence[int]:
    """Give the numbers of all the rows that the row of this `number` stands for, its own first."""
    return number.numbers if isinstance(number, RepeatedRow) else (number,)


def without_copies(rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the first of each kind of row in a stretch, in order. Its number is a `RepeatedRow`."""
    remaining = iter(rows)
    while True:
        numbers_by_cells: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, cells in islice(remaining, _ROWS_AT_ONCE):
            numbers_by_cells[tuple(cells)].append(number)
        if not numbers_by_cells:
            return
        for alike, numbers in numbers_by_cells.items():
            first = RepeatedRow(numbers[0])
            first.numbers = numbers
            yield first, list(alike)
