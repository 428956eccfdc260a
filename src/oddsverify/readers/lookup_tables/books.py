"""Checking a mode's books, one JSON line a round, against its lookup table."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.progress import progress
from oddsverify.errors import Place, error_at, optional, short_repr
from oddsverify.readers.files import LIMITS, MIB, open_bytes, scaled, too_large

MAX_RATIO = 2000
_ALWAYS_ALLOWED = 64 * MIB


def _unpacked(path: Path) -> Iterator[bytes]:
    with open_bytes(path, "a file of books") as stream:
        start = stream.read(4)
        stream.seek(0)
        if start != b"\x28\xb5\x2f\xfd" and start[1:] != b"\x2a\x4d\x18":  # Neither kind of zstd frame.
            yield from iter(lambda: stream.read(MIB), b"")
            return
        zstandard = optional("zstandard", "files", "reading compressed books")
        frame, packed, unpacked = None, 0, 0
        while data := stream.read(1024):  # Little at a time: a kilobyte can unpack to 32 MB.
            packed += len(data)
            while data:
                frame = frame or zstandard.ZstdDecompressor().decompressobj()
                try:
                    piece = frame.decompress(data)
                except zstandard.ZstdError as error:
                    raise error_at(path, f"the compressed data is damaged ({error})") from None
                if (unpacked := unpacked + len(piece)) > (limit := scaled(_ALWAYS_ALLOWED + MAX_RATIO * packed)):
                    raise too_large(path, f"what its first {packed:,} bytes unpack to", limit)
                yield piece
                data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
        if frame:
            raise error_at(path, "the compressed data stops short, so the file is incomplete")


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    number, longest, rest = 1, scaled(LIMITS["a line of books"]), bytearray()
    for piece in _unpacked(path):
        rest += piece
        if b"\n" in piece and not rest.isspace():
            *whole, rest = rest.split(b"\n")
        elif rest.isspace():
            number, whole, rest = number + rest.count(b"\n"), [], bytearray()
        else:
            whole = []
        if max(map(len, [rest, *whole])) > longest:
            raise too_large(Place(path, line=number), "its length", longest)
        yield from ((at, bytes(line)) for at, line in enumerate(whole, start=number) if line.strip())
        number += len(whole)
    if rest.strip():
        yield number, bytes(rest)


def _books(path: Path) -> Iterator[tuple[int, int]]:
    decoder = json.JSONDecoder(parse_float=Decimal)
    for number, line in _lines(path):
        try:
            book = decoder.decode(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError, ArithmeticError) as error:
            raise error_at(
                Place(path, line=number), f"it is not one JSON value ({getattr(error, 'msg', error)})"
            ) from None
        pair = []
        for key in ("id", "payoutMultiplier"):
            value: Any = book.get(key) if isinstance(book, dict) else None
            if isinstance(value, str) and value.isdecimal():
                value = Decimal(value)
            if type(value) not in (int, Decimal) or not 0 <= value < 2**64 or value != int(value):
                raise error_at(
                    Place(path, line=number),
                    f"{key} must be a whole number from 0 to 2**64 - 1, not {short_repr(value)}",
                )
            pair.append(int(value))
        yield pair[0], pair[1]


def disagreements(path: Path, ids: NDArray[np.uint64], payouts: NDArray[np.uint64]) -> list[str]:
    """Where the books and the table, which is sorted by id, differ. Each kind is counted and its first case named."""
    counts: Counter[str] = Counter()
    first: dict[str, str] = {}

    def note(kind: str, wrong: NDArray[Any], story: str, *columns: NDArray[Any]) -> None:
        if wrong.any():
            counts[kind] += int(wrong.sum())
            first.setdefault(kind, story.format(*(column[wrong.argmax()] for column in columns)))

    seen, books = np.zeros(len(ids), bool), _books(path)
    with progress(len(ids), "books") as advance:
        while batch := list(islice(books, 20_000)):
            their_ids, theirs = np.array(batch, np.uint64).T
            at = np.minimum(np.searchsorted(ids, their_ids), len(ids) - 1)
            listed = ids[at] == their_ids
            note("have an id that the table lacks", ~listed, "id {}", their_ids)
            story = "id {}, which pays {} in the books and {} in the table"
            note(
                "pay other than the table does", listed & (payouts[at] != theirs), story, their_ids, theirs, payouts[at]
            )
            seen[at[listed]] = True
            advance(len(batch))
    # Rows that repeat an id were compared through the first of them.
    repeats = np.concatenate([[False], ids[1:] == ids[:-1]])
    note("are missing", ~seen & ~repeats, "id {}", ids)
    note("cannot match every row of their id", repeats & (payouts != np.roll(payouts, 1)), "id {}", ids)
    return [
        f"{path.name} disagrees with the table: {count:,} book(s) {kind}, the first being {first[kind]}"
        for kind, count in counts.items()
    ]
