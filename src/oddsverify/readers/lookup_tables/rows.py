"""The rows of a lookup table, `id,weight,payout`, as blocks of unsigned 64-bit integers."""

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
from oddsverify.errors import OddsError, Place, error_at, short_repr
from oddsverify.readers.files import open_bytes, opening
from oddsverify.readers.findings import Doubt
from oddsverify.readers.tables.delimited import text_rows

RowBatch = list[NDArray[np.uint64]]  # The ids, the weights and the payouts.

_BATCH_BYTES = 1 << 19
_PAD = 24
_ROLES = ("id", "weight", "payout")
_HEADINGS = ("id|sim", "weight|prob", "pay|mult|win")
_LOW_DIGITS = np.array([(0x0F0F0F0F0F0F0F0F >> 8 * (8 - n)) << 8 * (8 - n) for n in range(9)], np.uint64)


class NotPlainDigits(Exception):
    """The file is not bare digits and commas, so it must be read the slow way."""


def _eight_digits(words: NDArray[Any]) -> NDArray[Any]:
    """The number in each word of eight digits, the first in its lowest byte. Pairs join, then fours, then all."""
    for scale, width, keep in ((10, 8, 0x00FF00FF00FF00FF), (100, 16, 0x0000FFFF0000FFFF), (10_000, 32, 0xFFFFFFFF)):
        words *= np.uint64(scale << width | 1)
        words >>= np.uint64(width)
        words &= np.uint64(keep)
    return words


def _parse(text: bytes) -> RowBatch:
    """Whole lines, parsed eight bytes at a time. With np.fromstring, a long table takes 40% longer to load."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    padded = b"0" * _PAD + text
    data = np.frombuffer(padded, np.uint8)[_PAD:]
    ends = np.flatnonzero(data < ord("0"))
    if data.max() > ord("9") or data.take(ends).tobytes() != b",,\n" * (len(ends) // 3):
        raise NotPlainDigits
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.min() < 1 or lengths.max() > 20:
        raise NotPlainDigits
    words: NDArray[Any] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    batch = []
    for column in range(3):
        end, length = ends[column::3] + (_PAD - 8), lengths[column::3]
        value = _eight_digits(words[end] & _LOW_DIGITS.take(length, mode="clip"))
        for before in range(8, int(length.max()), 8):
            part = _eight_digits(words[end - before] & _LOW_DIGITS.take(length - before, mode="clip"))
            if before == 16 and ((part > 1844) | ((part == 1844) & (value >= 2**64 % 10**16))).any():
                raise NotPlainDigits  # It does not fit in 64 bits.
            value += part * np.uint64(10**before)
        batch.append(value)
    return batch


def _header(number: int, cells: list[str], path: Path) -> str:
    """The finding on a header. One that puts the columns in another order is refused."""
    for at, cell in enumerate(cells[:3] if len(cells) >= 3 else ()):
        places = [place for place, word in enumerate(_HEADINGS) if re.search(word, cell, re.IGNORECASE)]
        if places and at not in places:
            problem = f"column {at + 1} is headed {short_repr(cell)}, but the order must be id, weight, payout"
            raise error_at(Place(path, row=number), problem)
    return f"{path.name} has a header in row {number}, which the format does not have"


def fast_batches(path: Path, findings: list[str]) -> Iterator[RowBatch]:
    """The fast way, for a file as a program writes it."""
    with warm_heap(), open_bytes(path, "a lookup table") as stream:
        first = stream.readline(1000).removeprefix(b"\xef\xbb\xbf")
        if re.fullmatch(rb"([A-Za-z][\w ]*,){2}[A-Za-z][\w ]*\r?\n", first):
            findings.append(_header(1, first.decode().strip().split(","), path))
            first = b""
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
    if cell.isdecimal() and len(cell) < 20:
        return int(cell)
    # Whether 7.000 is seven or seven thousand would be a guess, and so would 7,000 unless commas part the cells.
    guess = re.fullmatch(r"\d+\.\d{3}" if delimiter == "," else r"\d+[.,]\d{3}", cell)
    with suppress(OddsError):
        value = exact(cell, decimal="." if delimiter == "," or "," not in cell else ",")
        if value.denominator == 1 and 0 <= value < 2**64 and not guess and not re.search("[%x×]", cell):
            return int(value)
    raise OddsError(f"the {role} {short_repr(cell)} is no whole number from 0 to 2**64 - 1: write plain digits")


def _rows(path: Path, findings: list[str]) -> Iterator[list[int]]:
    top = "".join(opening(path, "a lookup table").splitlines(keepends=True)[:50])
    # A row has two delimiters. Commas come last, since they may also stand inside numbers.
    delimiter = max(";\t|,", key=lambda mark: min(top.count(mark), 2 * top.count("\n") or 2))
    if delimiter != ",":
        marks = {";": "semicolons", "\t": "tabs", "|": "bars"}[delimiter]
        findings.append(f"{path.name} parts its cells with {marks}, where the format has commas")
    has_begun = False
    firsts: dict[str, str] = {}  # Of each kind of finding.
    for number, cells in text_rows(path, "a lookup table", delimiter):
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            firsts.setdefault("blank", f"{path.name} has a blank line in row {number}, which the format does not have")
            continue
        if not has_begun and not any(cell[:1].isdigit() for cell in cells):
            findings.append(_header(number, cells, path))
            continue
        has_begun = True
        if odd := [cell for cell in cells if not (cell.isascii() and cell.isdecimal())]:
            found = f"{path.name} has {short_repr(odd[0])} in row {number}"
            firsts.setdefault("odd", f"{found}, where the format has plain digits")
            if "e" in "".join(odd).lower():
                problem = f"{path.name} has an exponent in row {number}, so a spreadsheet may have cut digits from it"
                firsts.setdefault("exponent", Doubt(f"{problem}: export it again in plain digits"))
        try:
            if len(cells) != 3:
                raise OddsError(f"it has {len(cells)} cells, where id, weight and payout are wanted")
            yield [_number(cell, role, delimiter) for cell, role in zip(cells, _ROLES, strict=True)]
        except OddsError as error:
            raise error_at(Place(path, row=number), error) from None
    findings += firsts.values()


def careful_batches(path: Path, findings: list[str]) -> Iterator[RowBatch]:
    """The slow way, which takes a file however it was saved, or says what is wrong with it."""
    rows = _rows(path, findings)
    while batch := list(islice(rows, 20_000)):
        yield list(np.array(batch, np.uint64).T.copy())
