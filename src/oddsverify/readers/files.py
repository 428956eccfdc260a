"""Opening a user's file: its limits, its encoding and its digest."""

import hashlib
import io
import math
import os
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
    "a JSON document": 4 * GIB,
    "a line of a table": MIB,
    "a line of books": 64 * MIB,
    "an unpacked workbook": 512 * MIB,
}
MAX_NESTING = 64
FACTOR = "ODDSVERIFY_LIMIT_FACTOR"

UTF_8, WINDOWS = "UTF-8", "Windows-1252"
_ENCODINGS = {"utf_8": UTF_8, "cp1252": WINDOWS} | {
    f"utf_{bits}_{order}": f"UTF-{bits}-{order.upper()}" for bits in (16, 32) for order in ("le", "be")
}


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
            raise error_at(path, "it is not an ordinary file" if path.exists() else "there is no such file")
        if (size := path.stat().st_size) > (limit := scaled(LIMITS[kind])):
            raise too_large(path, f"{kind} of {size:,} bytes", limit)
        return path.open("rb")
    except OSError as error:
        raise error_at(path, f"it cannot be read: {error.strerror}") from None


def digest(path: Path, kind: str) -> str:
    with open_bytes(path, kind) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _ascii_share(text: str) -> float:
    return 0 if "\0" in text or not text else len(text.encode("ascii", "ignore")) / len(text)


def encoding_of(path: Path, kind: str) -> str:
    """The encoding of the file's first megabyte, by a name that both people and Python know."""
    from charset_normalizer import from_bytes

    with open_bytes(path, kind) as stream:
        head = stream.read(MIB)
        while not head[-2:].isascii() and len(head) < 2 * MIB and (more := stream.read(4)):  # Cut no character in two.
            head += more
    matches = from_bytes(head, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    # The library ranks its matches as prose. Our files are digits and delimiters, which the right one leaves as ASCII.
    shares = {_ENCODINGS[match.encoding]: _ascii_share(str(match)) for match in matches}
    if b"\0" in head and not any(shares.values()):
        raise error_at(path, "it is not a text file, as it holds zero bytes: save it again as plain text")
    return max([WINDOWS, *shares], key=lambda name: shares.get(name, 0))


def encoding_reading(path: Path, kind: str) -> list[str]:
    """A line for "How it was read", unless the file is UTF-8."""
    encoding = encoding_of(path, kind)
    return [] if encoding == UTF_8 else [f"Encoding: {path.name} was read as {encoding}."]


def _open_text(path: Path, kind: str, encoding: str | None) -> io.TextIOWrapper:
    encoding = encoding or encoding_of(path, kind)
    # A byte that fits no character is written out, as \x81, so that different symbols stay different.
    return io.TextIOWrapper(open_bytes(path, kind), encoding, errors="backslashreplace")


def lines(path: Path, kind: str, encoding: str | None = None) -> Generator[str, None, None]:
    """The lines, each ending in "\\n" however it was saved, without a byte-order mark."""
    longest = scaled(LIMITS["a line of a table"])
    with _open_text(path, kind, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), start=1):
            if len(line) > longest:
                raise too_large(Place(path, line=number), "its length", longest, "characters")
            yield line.lstrip("\ufeff").rstrip("\x1a")  # DOS programs end a file with Ctrl-Z.


def opening(path: Path, kind: str) -> str:
    """The start of the text, by which a file's format is told."""
    with _open_text(path, kind, None) as text:
        return text.read(1 << 16).lstrip("\ufeff")


def read_text(path: Path, kind: str = "a text file") -> str:
    with _open_text(path, kind, None) as stream:
        text = stream.read().replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")
    if not text or text.isspace():
        raise error_at(path, "the file is empty")
    return text
