"""Rewriting the citation marks of Markdown files, and nothing around them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from oddsverify.counting.progress import with_progress
from oddsverify.doubts import Accept, accepting
from oddsverify.errors import OddsError, Place, error_at, errors_at, short_repr
from oddsverify.evidence.citations.filling import MarkFiller
from oddsverify.evidence.citations.marks import find_marks
from oddsverify.evidence.citations.requests import as_mark_option, read_request
from oddsverify.options import spelling
from oddsverify.readers.files import Location, TextFile, as_path, open_bytes
from oddsverify.reports.rendering import warning_label
from oddsverify.reports.writing import write_atomically
from oddsverify.result import Result


@dataclass(frozen=True, repr=False)
class Citations(Result):
    """How many `marks` were read, and those that were `stale`. It holds if they were `written`, or none was.

    >>> _ = Path("odds.md").write_text("<!-- oddsverify: teen-patti hands count -->22,000<!-- /oddsverify -->")
    >>> print(cite("odds.md", check=True))
    odds.md, line 1: teen-patti hands count: it says '22,000', and should say '22,100'
    1 mark(s), 1 stale.
    """

    marks: int
    stale: tuple[str, ...]
    written: bool
    _warnings: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        return self.written or not self.stale

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._warnings

    def __str__(self) -> str:
        state = "updated" if self.written else "stale"
        warnings = (f"{warning_label(warning)}: {warning}" for warning in self.warnings)
        return "\n".join([*warnings, *self.stale, f"{self.marks} mark(s), {len(self.stale)} {state}."])


class _Page(NamedTuple):
    """A page's `content` with its `marks` filled in, and a line about each of those that was `stale`."""

    content: bytes
    marks: int
    stale: list[str]


def _refreshed(path: Path, filler: MarkFiller) -> _Page:
    """The page at `path` with its marks filled in, and every other byte as it was. Nothing is written."""
    file = TextFile(path)
    encoding = file.encoding
    with open_bytes(path, file.kind) as stream:
        content = stream.read()
    # Bytes that fit no character come back as they were, and so do line ends and a byte-order mark.
    errors = "surrogatepass" if encoding.startswith(("UTF-16", "UTF-32")) else "surrogateescape"
    try:
        text = content.decode(encoding, errors)
    except UnicodeDecodeError:
        raise error_at(path, f"it starts as {encoding} text but does not go on so: save it again") from None
    first_line_end = re.search(r"\r\n|\r|\n", text)
    newline = first_line_end[0] if first_line_end else "\n"
    marks = list(find_marks(text, path))
    pieces = []
    stale = []
    copied = 0
    for mark in with_progress(marks, "marks"):
        old = text[mark.start : mark.end]
        with errors_at(Place(path, line=mark.line)), spelling(as_mark_option):
            request = read_request(mark.request)
            new = filler.fill(request, path.parent, old).replace("\n", newline)
        if old == _with_entities(new, encoding):
            continue
        # Code pages agree only on ASCII, and which one the page is in is a guess.
        new = _with_entities(new, "ascii" if file.is_guessed else encoding)
        if new == old:
            continue
        if request.subject == "sheet":
            change = "the sheet has changed"
        elif newline in new:
            change = "the table has changed"
        else:
            change = f"it says {short_repr(old)}, and should say {short_repr(new)}"
        stale.append(f"{path}, line {mark.line}: {mark.request}: {change}")
        pieces += [text[copied : mark.start], new]
        copied = mark.end
    return _Page("".join([*pieces, text[copied:]]).encode(encoding, errors), len(marks), stale)


def _with_entities(text: str, encoding: str) -> str:
    """The text with an HTML entity for each character that the encoding lacks, such as "≈"."""
    return text.encode(encoding, "xmlcharrefreplace").decode(encoding)


def cite(
    *paths: Location,
    check: bool = False,
    models: Iterable[Location] = (),
    accept: Accept = (),
    locale: str | None = None,
) -> Citations:
    """Fill in the citation marks of the Markdown files at `paths` or, with `check`, only find the stale ones.

    Marks may name the Python files in `models`. No file is written unless every mark in every file can be filled in.
    The doubts named in `accept` are accepted for every mark. `locale`, as in `format_number`, is for the marks that
    give none.

    Raises `OddsError` for a mark that is not closed, or names an unknown game, figure, form or locale. So it does
    for a mark with no locale whose figure is written in a locale's way, such as in Bengali digits.

    >>> _ = Path("odds.md").write_text("<!-- oddsverify: teen-patti hands count --><!-- /oddsverify --> hands")
    >>> cite("odds.md").marks, Path("odds.md").read_text()
    (1, '<!-- oddsverify: teen-patti hands count -->22,100<!-- /oddsverify --> hands')
    """
    filler = MarkFiller(models, locale)
    with accepting(accept):
        pages = {path: _refreshed(path, filler) for path in with_progress(list(map(as_path, paths)), "files")}
    marks = sum(page.marks for page in pages.values())
    if not marks:
        raise OddsError(
            "no mark was found outside code, and checking nothing proves nothing: write <!-- oddsverify: GAME "
            "FIGURE --><!-- /oddsverify -->"
        )
    for path, page in pages.items():
        if page.stale and not check:
            write_atomically(path, page.content)
    all_stale = tuple(line for page in pages.values() for line in page.stale)
    return Citations(marks, all_stale, not check, tuple(filler.warnings))
