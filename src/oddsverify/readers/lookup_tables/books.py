"""Reading a mode's books: one JSON value a round, plain or compressed."""

import codecs
import json
from collections.abc import Generator, Iterator
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from oddsverify.errors import Place, error_at, optional, short_repr
from oddsverify.readers.files import LIMITS, MIB, open_bytes, scaled, too_large
from oddsverify.readers.json_text import json_document

MAX_RATIO = 2000
_ALWAYS_ALLOWED = 64 * MIB


def _unpacked(path: Path) -> Generator[bytes, None, None]:
    with open_bytes(path, "a file of books") as stream:
        if not is_compressed(path):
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


class Book(NamedTuple):
    id: int
    payout: int
    lists_events: bool
    id_is_an_integer: bool
    pays_an_integer: bool


def _whole(book: Any, key: str, place: Place) -> int:
    value: Any = book.get(key) if isinstance(book, dict) else None
    if isinstance(value, str) and value.isdecimal():
        value = Decimal(value)
    if type(value) not in (int, Decimal) or not 0 <= value < 2**64 or value != int(value):
        raise error_at(place, f"{key} must be a whole number from 0 to 2**64 - 1, not {short_repr(value)}")
    return int(value)


def _without_events(members: dict[str, Any]) -> dict[str, Any]:
    """Events are nearly all of a book, and only their being a list is checked."""
    return members | {"events": []} if isinstance(members.get("events"), list) else members


def _placed_books(path: Path) -> Iterator[tuple[Place, Any]]:
    if is_one_array(path):
        text, limit = bytearray(), scaled(LIMITS["a JSON document"])
        for piece in _unpacked(path):
            text += piece
            if len(text) > limit:
                raise too_large(path, "its one JSON array", limit)
        decoder = json.JSONDecoder(parse_float=Decimal, object_hook=_without_events)
        books = json_document(text.decode(errors="replace"), path, decoder)
        yield from ((Place(path, row=number), book) for number, book in enumerate(books, start=1))
        return
    decoder = json.JSONDecoder(parse_float=Decimal)
    for number, line in _lines(path):
        yield Place(path, line=number), json_document(line.decode(errors="replace"), path, decoder, number)


def is_compressed(path: Path) -> bool:
    with open_bytes(path, "a file of books") as stream:
        start = stream.read(4)
    return start == b"\x28\xb5\x2f\xfd" or start[1:] == b"\x2a\x4d\x18"  # Either kind of zstd frame.


def is_one_array(path: Path) -> bool:
    with closing(_unpacked(path)) as pieces:
        starts = (piece.removeprefix(codecs.BOM_UTF8).lstrip()[:1] for piece in pieces)
        return next(filter(None, starts), b"") == b"["


def read_books(path: Path) -> Iterator[Book]:
    for place, book in _placed_books(path):
        number, payout = _whole(book, "id", place), _whole(book, "payoutMultiplier", place)
        lists_events = isinstance(book.get("events"), list)
        yield Book(number, payout, lists_events, type(book["id"]) is int, type(book["payoutMultiplier"]) is int)
