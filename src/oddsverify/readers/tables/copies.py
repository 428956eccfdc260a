"""Counting the equal rows of a long table first, so that the later steps handle each of them only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from oddsverify.readers.tables.sources import Row

# A stretch ends at either of these, which bound the memory. Equal rows of two stretches are passed on separately.
_ROWS_AT_ONCE = 250_000
_BYTES_AT_ONCE = 16_000_000  # Of the different rows.
_BYTES_PER_CELL = 150  # Besides its text. This includes a share of what its row takes.


class RepeatedRow(int):
    """The number of a row that stands for its later copies too. `numbers` has its own number, and then theirs."""

    numbers: Sequence[int]


def copies_of(number: int) -> Sequence[int]:
    """Give the numbers of all the rows that the row of this `number` stands for, its own first."""
    return number.numbers if isinstance(number, RepeatedRow) else (number,)


def _next_stretch(rows: Iterator[Row]) -> dict[tuple[str, ...], list[int]]:
    """Take a stretch of the `rows`, and give the numbers of each kind of row in it."""
    numbers_by_cells: dict[tuple[str, ...], list[int]] = defaultdict(list)
    bytes_held = 0
    for number, cells in islice(rows, _ROWS_AT_ONCE):
        numbers = numbers_by_cells[tuple(cells)]
        numbers.append(number)
        if len(numbers) == 1:
            bytes_held += sum(map(len, cells)) + _BYTES_PER_CELL * len(cells)
            if bytes_held > _BYTES_AT_ONCE:
                break
    return numbers_by_cells


def without_copies(rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the first of each kind of row in a stretch, in order. If it has copies, its number is a `RepeatedRow`.

    After a stretch with few copies, as where each row has a time, the other rows are passed on as they are.
    """
    remaining = iter(rows)
    while True:
        numbers_by_cells = _next_stretch(remaining)
        if not numbers_by_cells:
            return
        for alike, numbers in numbers_by_cells.items():
            first = numbers[0]
            if len(numbers) > 1:
                first = RepeatedRow(first)
                first.numbers = numbers
            yield first, list(alike)
        if 4 * len(numbers_by_cells) > 3 * sum(map(len, numbers_by_cells.values())):
            yield from remaining
