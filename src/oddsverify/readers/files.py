"""Opening a user's file: its limits, its encoding and its digest."""

import codecs
import hashlib
import io
import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from oddsverify.arithmetic.reading import positive
from oddsverify.errors import LimitError, OddsError, Place, error_at, short_repr
from oddsverify.options import spelt
from oddsverify.readers.inputs import remember_input

Location = str | os.PathLike[str]

MIB = 1 << 20
GIB = 1 << 30
LIMITS = {
    "a text file": 16 * MIB,
    "a prize table": 64 * MIB,
    "a lookup table": 8 * GIB,
    "a log": 64 * GIB,
    "a file of books": 64 * GIB,
    "a JSON document": 4 * GIB,
    "a YAML document": 64 * MIB,
    "a line of a table": MIB,
    "a line of books": 64 * MIB,
    "an unpacked workbook": 512 * MIB,
}
MAX_NESTING = 64
FACTOR = "ODDSVERIFY_LIMIT_FACTOR"

UTF_8 = "UTF-8"
WINDOWS = "Windows-1252"
# Tables have too few words to tell one code page from another: with more of them here, "£2" comes out as "Ł2".
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")
_NAMES = {"utf-8": UTF_8, "utf-8-sig": UTF_8, "cp1252": WINDOWS}
_BYTE_ORDER_MARK = "\ufeff"
_END_OF_FILE = "\x1a"  # DOS programs end a file with Ctrl-Z.
_OPENING = 1 << 16
_EXAMINED = MIB + _OPENING  # Less than a long sample has, so that chardet knows that its last character may be cut.


def scaled(limit: int) -> int:
    """A limit, times the factor that the user has set in the environment."""
    return int(limit * positive(os.environ.get(FACTOR) or 1, FACTOR))


def too_large(where: Place | Path, what: str, limit: int, unit: str = "bytes") -> OddsError:
    """The error for something, `what`, that is past a limit which the user can raise."""
    advice = f"set {FACTOR}=10 to allow ten times that"
    return error_at(where, LimitError(f"{what} is past the limit of {limit:,} {unit}: {advice}"))


def too_deep(where: Place | Path) -> OddsError:
    """The error for a document that is nested past the limit."""
    return error_at(where, LimitError(f"it is nested more than {MAX_NESTING} levels deep, which is past the limit"))


def as_path(location: object) -> Path:
    """The path that a user gave. Raises `OddsError` for anything that is no path."""
    if not isinstance(location, (str, os.PathLike)) or "\0" in os.fspath(location):
        raise OddsError(f"{short_repr(location)} is not the path of a file")
    return Path(location)


def open_bytes(path: Path, kind: str) -> io.BufferedReader:
    """Open a file, unless it is past the limit for its `kind`, which is a key of `LIMITS`."""
    try:
        if not path.is_file():
            raise error_at(path, "it is not an ordinary file" if path.exists() else "there is no such file")
        if (size := path.stat().st_size) > (limit := scaled(LIMITS[kind])):
            raise too_large(path, f"{kind} of {size:,} bytes", limit)
        return path.open("rb")
    except OSError as error:
        raise error_at(path, f"it cannot be read: {error.strerror}") from None


def digest(path: Path, kind: str) -> str:
    """The SHA-256 of an input, for its report. From now on no output may replace the file."""
    remember_input(path)
    with open_bytes(path, kind) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_encoding(name: object) -> None:
    """Raise `OddsError` unless the user's setting is None or names an encoding of text."""
    if name is None:
        return
    try:
        "text".encode(name)  # type: ignore[arg-type]
    except (LookupError, TypeError, ValueError):
        advice = "give one such as utf-8, utf-16, cp1251, cp932 or gbk"
        raise OddsError(f"{short_repr(name)} is not the name of an encoding: {advice}", option="encoding") from None


class TextFile:
    """A file of text, in the encoding that the user has `given`, or else in the one that chardet finds."""

    def __init__(self, path: Path, kind: str = "a text file", given: str | None = None) -> None:
        check_encoding(given)
        self.path = path
        self.kind = kind
        self._given = given

    @cached_property
    def _sample(self) -> bytes:
        """The first stretch of the file that says something of its encoding. Plain ASCII says nothing."""
        with open_bytes(self.path, self.kind) as stream:
            while block := stream.read(MIB):
                if not block.isascii() or b"\0" in block:
                    return (block + stream.read(MIB)).removesuffix(_END_OF_FILE.encode())
        return b""

    @cached_property
    def _detected(self) -> str | None:
        """The codec that chardet finds, or None if the file is no text."""
        if not self._sample:
            return "utf-8"
        import chardet

        detection = chardet.detect(self._sample, max_bytes=_EXAMINED, include_encodings=_DETECTED, compat_names=False)
        return detection["encoding"]

    @property
    def _keeps_its_own_encoding(self) -> bool:
        """Whether this is a slot file or an index in Unicode. The user's encoding is then that of its tables."""
        names_others = self.path.suffix.lower() == ".toml" or self.path.stem.lower() == "index"
        return names_others and self._detected not in (None, "cp1252")

    @cached_property
    def encoding(self) -> str:
        """The file's encoding, by a name that both people and Python know."""
        codec = self._given if self._given and not self._keeps_its_own_encoding else self._detected
        if codec is None:
            raise self._not_text(self.path)
        codec = codecs.lookup(codec).name
        if codec in ("utf-16", "utf-32"):  # With its byte order spelt out, a text is written back as it was.
            codec += "-be" if self._sample.startswith((codecs.BOM_UTF16_BE, b"\0")) else "-le"
        return _NAMES.get(codec, codec.upper())

    @property
    def is_guessed(self) -> bool:
        """Whether it is in some code page that the user has not named, which is then taken for Windows-1252."""
        return self._given is None and self.encoding == WINDOWS

    @property
    def may_be_garbled(self) -> bool:
        """Whether it may have UTF-8 that is read as something else, or characters that a program has lost."""
        if self.encoding.startswith("UTF"):
            return "\ufffd".encode(self.encoding) in self._sample
        return self.is_guessed or (bool(self._sample) and self._detected in ("utf-8", "utf-8-sig"))

    def reading(self) -> list[str]:
        """A line for "How it was read", unless the file is UTF-8."""
        return [] if self.encoding == UTF_8 else [f"Encoding: {self.path.name} was read as {self.encoding}."]

    def lines(self) -> Generator[str, None, None]:
        """The lines, each ending in "\\n" however it was saved, without a byte-order mark."""
        longest = scaled(LIMITS["a line of a table"])
        with self._opened() as text:
            for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), start=1):
                if "\0" in line:
                    raise self._not_text(Place(self.path, line=number))
                if len(line) > longest:
                    raise too_large(Place(self.path, line=number), "its length", longest, "characters")
                yield line.lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE)

    def opening(self) -> str:
        """The start of the text, by which a file's format is told."""
        with self._opened() as text:
            return self._checked(text.read(_OPENING))

    def read(self) -> str:
        """The whole text. Raises `OddsError` if there is none."""
        with self._opened() as stream:
            text = self._checked(stream.read())
        if not text or text.isspace():
            raise error_at(self.path, "the file is empty")
        return text

    def _misfit(self, error: UnicodeError) -> OddsError:
        """The error for bytes that are not text in the file's encoding."""
        what = f"the byte 0x{error.object[error.start]:02X}" if isinstance(error, UnicodeDecodeError) else "its text"
        advice = f"name the encoding that it has with {spelt('encoding')}, or save it again as UTF-8"
        return error_at(self.path, f"{what} does not fit the encoding {self.encoding}: {advice}", "encoding")

    @contextmanager
    def _opened(self) -> Iterator[io.TextIOWrapper]:
        # Five bytes are not in Windows-1252. Written out, as \x81, they keep another code page's symbols apart.
        errors = "backslashreplace" if self.is_guessed else "strict"
        with open_bytes(self.path, self.kind) as stream, io.TextIOWrapper(stream, self.encoding, errors) as text:
            try:
                yield text
            except UnicodeError as error:
                raise self._misfit(error) from None

    def _checked(self, text: str) -> str:
        """The text without the marks at its ends. Files that were joined have a byte-order mark at each seam."""
        if (zero := text.find("\0")) >= 0:
            raise self._not_text(Place(self.path, line=text.count("\n", 0, zero) + 1))
        return text.replace("\n" + _BYTE_ORDER_MARK, "\n").lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE)

    def _not_text(self, where: Place | Path) -> OddsError:
        cause = "a zero byte" if isinstance(where, Place) or b"\0" in self._sample else "control characters"
        advice = f"export it again as plain text, or if it is UTF-16 give {spelt('encoding', 'utf-16')}"
        return error_at(where, f"it holds {cause}, so it is damaged or is not a text file: {advice}", "encoding")


def read_text(path: Path, kind: str = "a text file", encoding: str | None = None) -> str:
    """The whole text of a file. Raises `OddsError` if it is empty, past the limit for its `kind`, or no text."""
    return TextFile(path, kind, encoding).read()
