"""Opening a user's file: its limits, its encoding and its digest."""

import codecs
import hashlib
import io
import os
import re
from collections.abc import Generator
from pathlib import Path

from oddsverify.arithmetic.reading import positive
from oddsverify.errors import LimitError, OddsError, Place, error_at, short_repr

Location = str | os.PathLike[str]

MIB, GIB = 1 << 20, 1 << 30
LIMITS = {
    "a text file": 16 * MIB,
    "a prize table": 64 * MIB,
    "a lookup table": 8 * GIB,
    "a log": 64 * GIB,
    "a file of books": 64 * GIB,
    "a line of a table": MIB,
    "a line of books": 64 * MIB,
    "an unpacked workbook": 512 * MIB,
}
MAX_NESTING = 64
FACTOR = "ODDSVERIFY_LIMIT_FACTOR"

_MARKS = (  # UTF-32's mark starts like UTF-16's, so it is tried first.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def scaled(limit: int) -> int:
    return int(limit * positive(os.environ.get(FACTOR) or 1, FACTOR))


def too_large(where: Place | Path, what: str, limit: int, unit: str = "bytes") -> OddsError:
    advice = f"set {FACTOR}=10 to allow ten times that"
    return error_at(where, LimitError(f"{what} is past the limit of {limit:,} {unit}: {advice}"))


def too_deep(where: Place | Path) -> OddsError:
    return error_at(where, LimitError(f"it is nested more than {MAX_NESTING} levels deep, which is past the limit"))


def as_path(location: object) -> Path:
    if not isinstance(location, (str, os.PathLike)) or "\0" in os.fspath(location):
        raise OddsError(f"{short_repr(location)} is not the path of a file")
    return Path(location)


def open_bytes(path: Path, kind: str) -> io.BufferedReader:
    try:
        if not path.is_file():
            raise error_at(path, "" + ("it is not an ordinary file" if path.exists() else "there is no such file"))
        if (size := path.stat().st_size) > (limit := scaled(LIMITS[kind])):
            raise too_large(path, f"{kind} of {size:,} bytes", limit)
        return path.open("rb")
    except OSError as error:
        raise error_at(path, f"it cannot be read: {error.strerror}") from None


def digest(path: Path, kind: str) -> str:
    with open_bytes(path, kind) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def encoding_of(stream: io.BufferedReader, path: Path) -> str:
    """By byte-order mark; else UTF-16 by its zero bytes; else UTF-8 if that fits; else Windows' western one."""
    head = stream.read(4096)
    stream.seek(0)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) // 8 or min(even, odd) > len(head) // 32:
            raise error_at(path, "it is not a text file, as it holds zero bytes: save it again as plain text")
        return "utf-16-le" if odd > even else "utf-16-be"
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while block := stream.read(MIB):
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return "cp1252"
    finally:
        stream.seek(0)
    return "utf-8"


def lines(path: Path, kind: str, longest: int | None = None, encoding: str | None = None) -> Generator[str, None, None]:
    """The lines, each ending in "\\n" however it was saved, without a byte-order mark."""
    longest = longest or scaled(LIMITS["a line of a table"])
    with open_bytes(path, kind) as stream:
        # A byte that fits no character becomes U+FFFD, which no number or name that we look for contains.
        text = io.TextIOWrapper(stream, encoding or encoding_of(stream, path), errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
            if len(line) > longest:
                raise too_large(Place(path, line=number), "its length", longest, "characters")
            yield line.lstrip("\ufeff").rstrip("\x1a")  # DOS programs end a file with Ctrl-Z.


def pieces(path: Path, kind: str) -> Generator[str, None, None]:
    """The text, a little at a time, however long its lines are."""
    with open_bytes(path, kind) as stream:
        text = io.TextIOWrapper(stream, encoding_of(stream, path), errors="replace")
        yield from iter(lambda: text.read(1 << 16), "")


def read_text(path: Path) -> str:
    text = "".join(lines(path, "a text file", scaled(LIMITS["a text file"])))
    if not re.search(r"\S", text):
        raise error_at(path, "the file is empty")
    return text
