"""The rows of a lookup table, `id,weight,payout`, as blocks of unsigned 64-bit integers.

`fast_batches` parses bare digits and commas with NumPy, a *word* of eight bytes at a time. At anything else it raises
`NotPlainDigits`, and the caller starts again with `careful_batches`. Each adds to the `findings`, which are the notes
and doubts about how the file strays from the format.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.reading import exact
from oddsverify.counting.memory import warm_heap
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import doubt
from oddsverify.errors import OddsError, Place, error_at, short_repr
from oddsverify.readers.files import TextFile, open_bytes
from oddsverify.readers.tables.delimited import text_rows

RowBatch = list[NDArray[np.uint64]]  # The ids, the weights and the payouts.

_BATCH_BYTES = 1 << 19
_MOST_DIGITS = 20  # Those of 2**64 - 1.
_PAD = 24  # A number is read as up to three words that end where it does, so these may start before the text.
_ROLES = ("id", "weight", "payout")
_HEADINGS = ("id|sim", "weight|prob", "pay|mult|win")
_DELIMITERS = {";": "semicolons", "\t": "tabs", "|": "bars", ",": "commas"}
_EXPONENT = re.compile(r"\d*[.,]?(?P<places>\d*)e\+?(?P<exponent>\d{1,5})", re.IGNORECASE)
# By how many digits a word ends in, the mask that keeps their values and clears the bytes before them.
_LOW_DIGITS = np.array([(0x0F0F0F0F0F0F0F0F >> 8 * (8 - n)) << 8 * (8 - n) for n in range(9)], np.uint64)


class NotPlainDigits(Exception):
    """The file is not bare digits and commas, so it must be read the slow way."""


def _eight_digits(words: NDArray[Any]) -> NDArray[Any]:
    """The number in each word of eight digits, the first in its lowest byte. Pairs join, then fours, then all.

    The lanes of 8, 16 and 32 bits come to at most 99, 9,999 and 99,999,999, so none carries into the next. What a
    product loses past 64 bits belongs to no lane that is kept.
    """
    for scale, width, keep in ((10, 8, 0x00FF00FF00FF00FF), (100, 16, 0x0000FFFF0000FFFF), (10_000, 32, 0xFFFFFFFF)):
        words *= np.uint64(scale << width | 1)
        words >>= np.uint64(width)
        words &= np.uint64(keep)
    return words


def _passes_64_bits(high: NDArray[Any], low: NDArray[Any]) -> bool:
    """Whether any high * 10**16 + low is 2**64 or more. Each `low` is below 10**16, and so always fits."""
    most_high, most_low = divmod(2**64 - 1, 10**16)
    return bool(((high > most_high) | ((high == most_high) & (low > most_low))).any())


def _parse(text: bytes) -> RowBatch:
    """Give the ids, weights and payouts of some whole lines. Raises `NotPlainDigits` unless each is three numbers.

    Each number is put together from the words that end 0, 8 and 16 bytes before its own end. With np.fromstring in
    place of this, a long table takes 40% longer to load.
    """
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    padded = b"0" * _PAD + text
    data = np.frombuffer(padded, np.uint8)[_PAD:]
    ends = np.flatnonzero(data < ord("0"))  # Both the comma and the line feed come before the digits in ASCII.
    if data.max() > ord("9") or data.take(ends).tobytes() != b",,\n" * (len(ends) // 3):
        raise NotPlainDigits
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.min() < 1 or lengths.max() > _MOST_DIGITS:
        raise NotPlainDigits
    # These words overlap: one starts at every byte, and nothing is copied.
    words: NDArray[Any] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    batch = []
    for column in range(3):
        end = ends[column::3] + (_PAD - 8)
        length = lengths[column::3]
        value = _eight_digits(words[end] & _LOW_DIGITS.take(length, mode="clip"))
        for before in range(8, int(length.max()), 8):
            part = _eight_digits(words[end - before] & _LOW_DIGITS.take(length - before, mode="clip"))
            if before == 16 and _passes_64_bits(part, value):
                raise NotPlainDigits
            value += part * np.uint64(10**before)
        batch.append(value)
    return batch


def _header(number: int, cells: list[str], path: Path) -> str:
    """The finding on a header. One that puts the columns in another order is refused."""
    for column, cell in enumerate(cells[:3] if len(cells) >= 3 else ()):
        places = [place for place, word in enumerate(_HEADINGS) if re.search(word, cell, re.IGNORECASE)]
        if places and column not in places:
            problem = f"column {column + 1} is headed {short_repr(cell)}, but the order must be id, weight, payout"
            raise error_at(Place(path, row=number), problem)
    return f"{path.name} has a header in row {number}, which the format does not have"


def fast_batches(path: Path, findings: list[str]) -> Iterator[RowBatch]:
    """Yield the rows of a file as a program writes it, in batches. Raises `NotPlainDigits` for any other file."""
    with warm_heap(), open_bytes(path, "a lookup table") as stream:
        first = stream.readline(1000).removeprefix(b"\xef\xbb\xbf")
        if re.fullmatch(rb"([A-Za-z][\w ]*,){2}[A-Za-z][\w ]*\r?\n", first):
            findings.append(_header(1, first.decode().strip().split(","), path))
            first = b""
        # A batch is read on to the end of its last line. Three numbers of 20 digits are well within 100 bytes.
        while text := first + stream.read(_BATCH_BYTES) + stream.readline(100):
            first = b""
            if not stream.peek(1):
                if (body := text.rstrip(b"\r\n")) and text.count(b"\n", len(body)) > 1:
                    findings.append(f"{path.name} ends in a blank line, which the format does not have")
                text = body + b"\n"
            if not text.endswith(b"\n"):
                raise NotPlainDigits
            yield _parse(text)


def _number(cell: str, role: str, delimiter: str) -> int:
    """The number in a cell, which must fit in 64 bits."""
    if cell.isdecimal() and len(cell) < _MOST_DIGITS:
        return int(cell)
    # Whether 7.000 is seven or seven thousand would be a guess, and so would 7,000 unless commas separate cells.
    guess = re.fullmatch(r"\d+\.\d{3}" if delimiter == "," else r"\d+[.,]\d{3}", cell)
    with suppress(OddsError):
        value = exact(cell, decimal="." if delimiter == "," or "," not in cell else ",")
        if value.denominator == 1 and 0 <= value < 2**64 and not guess and not re.search("[%x×]", cell):
            return int(value)
    raise OddsError(f"the {role} {short_repr(cell)} is no whole number from 0 to 2**64 - 1: write plain digits")


def _lacks_digits(cell: str) -> bool:
    """Whether a number's exponent stands for digits that are not written: 1.23E+11 does, and 1.90e2 does not."""
    parts = _EXPONENT.fullmatch(cell)
    return parts is not None and int(parts["exponent"]) > len(parts["places"])


def _delimiter(file: TextFile) -> str:
    """The delimiter of which the first rows have two each. Commas come last, since they may also be in numbers."""
    top = "".join(file.opening().splitlines(keepends=True)[:50])
    wanted = 2 * max(top.count("\n"), 1)
    return max(_DELIMITERS, key=lambda mark: min(top.count(mark), wanted))


def _rows(file: TextFile, findings: list[str]) -> Iterator[list[int]]:
    """Each row's three numbers. The first case of each way in which the file strays is added to the `findings`."""
    path = file.path
    delimiter = _delimiter(file)
    if delimiter != ",":
        findings.append(f"{path.name} separates its cells with {_DELIMITERS[delimiter]}, where the format has commas")
    has_begun = False
    firsts: dict[str, str] = {}  # Of each kind of finding.
    for number, cells in text_rows(file, delimiter):
        while cells and not cells[-1]:
            cells.pop()
        if len(filled := list(filter(None, cells))) == len(_ROLES):  # Any others are empty columns.
            cells = filled
        if not cells:
            firsts.setdefault("blank", f"{path.name} has a blank line in row {number}, which the format does not have")
            continue
        if not has_begun and not any(cell[:1].isdigit() for cell in cells):
            findings.append(_header(number, cells, path))
            continue
        has_begun = True
        if odd := [cell for cell in cells if not (cell.isascii() and cell.isdecimal())]:
            sighting = f"{path.name} has {short_repr(odd[0])} in row {number}"
            firsts.setdefault("odd", f"{sighting}, where the format has plain digits")
            if "cut" not in firsts and (cut := next(filter(_lacks_digits, cells[1:]), None)):
                problem = f"{short_repr(cut)} has an exponent, so a spreadsheet may have cut digits from it"
                remedy = "export the table again in plain digits"
                firsts["cut"] = doubt("lost-digits", f"{problem}: {remedy}", Place(path, row=number))
        try:
            if len(cells) != 3:
                raise OddsError(f"it has {len(cells)} cells, where id, weight and payout are wanted")
            yield [_number(cell, role, delimiter) for cell, role in zip(cells, _ROLES, strict=True)]
        except OddsError as error:
            raise error_at(Place(path, row=number), error) from None
    findings += firsts.values()


def careful_batches(file: TextFile, findings: list[str]) -> Iterator[RowBatch]:
    """Yield the rows of a file however it was saved, in batches. Raises `OddsError` at a row that is wrong."""
    rows = with_progress(_rows(file, findings), "rows")
    while batch := list(islice(rows, 20_000)):
        yield list(np.array(batch, np.uint64).T.copy())
