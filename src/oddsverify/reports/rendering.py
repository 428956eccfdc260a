"""Reports as headings, sentences and tables, written as text, Markdown or HTML. Whatever is in them stays text."""

from __future__ import annotations

import html
import re
import unicodedata
from abc import abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from oddsverify.arithmetic.locales import NumberStyle, Numeric
from oddsverify.doubts import as_notes, names_of
from oddsverify.errors import unknown
from oddsverify.result import Result


@dataclass(frozen=True)
class Heading:
    """A heading, of the `level` that it has in Markdown."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Bullets:
    """A list of sentences under a title."""

    title: str
    items: Iterable[str]


@dataclass(frozen=True)
class Table:
    """A table whose cells are already text. Those that hold figures are `Numeric`, and the others are labels."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Bullets | Table | str


def labelled_row(label: str, *figures: str) -> list[str]:
    """Make a table's row from a label, which a locale leaves as it is, and the texts of some figures."""
    return [label, *map(Numeric, figures)]


def in_locale(blocks: Iterable[Block], style: NumberStyle) -> Iterator[Block]:
    """Give the blocks with the figures in their tables in a locale's `style`. Labels and sentences stay as they are."""

    def rewritten(cells: Sequence[str]) -> list[str]:
        return [style.rewrite(cell) if isinstance(cell, Numeric) else cell for cell in cells]

    for block in blocks:
        if isinstance(block, Table):
            yield Table(rewritten(block.headers), list(map(rewritten, block.rows)))
        else:
            yield block


def warning_lists(warnings: Iterable[str]) -> list[Bullets]:
    """What stands above a report's figures: the doubts that were accepted, and then the other warnings."""
    notes = as_notes(warnings)
    return [
        Bullets("Accepted doubts", [note for note in notes if note.doubt]),
        Bullets("Warnings", [note for note in notes if not note.doubt]),
    ]


def finding_list(findings: Iterable[str], warnings: Container[str]) -> Bullets:
    """What stands below a report's figures: the notes that do not stand above them."""
    return Bullets("Findings", [finding for finding in findings if finding not in warnings])


def warning_label(warning: str) -> str:
    """What to call a warning where it stands alone."""
    return "accepted doubt" if names_of([warning]) else "warning"


_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@")
_AFTER_SEPARATOR = re.compile(r"(?<=[;|])")  # `one_line` leaves no tab.
_FORMULA = re.compile(r'[\s"]*[=+\-@]')
_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def one_line(text: str) -> str:
    """Text that cannot break a line, steer a terminal, or turn its neighbours around."""
    if text.isprintable():
        return text
    spaced = re.sub(r"[\t\n\r\u2028\u2029]+", " ", text)
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or char in _REORDERING else char
        for char in spaced
    )


def markdown(text: str) -> str:
    """Text that Markdown shows as it is, and takes for no markup, link or HTML."""
    return html.escape(_MARKDOWN.sub(r"\\\g<0>", one_line(text)), quote=False)


def _html(text: str) -> str:
    return html.escape(one_line(text))


def csv_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.

    One that splits on another separator than the comma takes no notice of our quotes, and starts a cell after each.
    """
    cells = _AFTER_SEPARATOR.split(one_line(text))
    return "".join(f"'{cell}" if _FORMULA.match(unicodedata.normalize("NFKC", cell)) else cell for cell in cells)


def _block(block: Block, style: str) -> Iterator[str]:
    """The lines of one block, in the `style` "text", "markdown" or "html"."""
    escape = {"text": one_line, "markdown": markdown, "html": _html}[style]
    if isinstance(block, str):
        yield f"<p>{escape(block)}</p>" if style == "html" else escape(block)
    elif isinstance(block, Heading):
        yield _heading(escape(block.text), block.level, style)
    elif isinstance(block, Bullets):
        yield from _bullets(escape(block.title), map(escape, block.items), style)
    else:
        yield _table(list(map(escape, block.headers)), [list(map(escape, row)) for row in block.rows], style)


def _heading(text: str, level: int, style: str) -> str:
    if style == "html":
        return f"<h{level}>{text}</h{level}>"
    if style == "markdown":
        return f"{'#' * level} {text}"
    rule = "-" if level > 2 else "="
    return f"{text}\n{rule * min(len(text), 100)}"


def _bullets(title: str, items: Iterable[str], style: str) -> Iterator[str]:
    if style == "html":
        yield f"<p>{title}:</p><ul>"
        yield from (f"<li>{item}</li>" for item in items)
        yield "</ul>"
    else:
        yield f"{title}:\n" if style == "markdown" else f"{title}:"
        yield from (f"- {item}" for item in items)


def _table(headers: list[str], rows: list[list[str]], style: str) -> str:
    from tabulate import tabulate

    form = {"text": "simple", "markdown": "github", "html": "unsafehtml"}[style]
    drawn = tabulate(rows, headers, form, disable_numparse=True)
    return "\n".join(line.rstrip() for line in drawn.split("\n"))


def _is_empty(block: Block) -> bool:
    if isinstance(block, Table):
        return not block.rows
    return isinstance(block, Bullets) and not block.items


def written(blocks: Iterable[Block], style: str) -> Iterator[str]:
    """The lines of a report, one block after another. An empty table or list is left out."""
    begun = False
    for block in blocks:
        if not _is_empty(block):
            if begun:
                yield ""
            begun = True
            yield from _block(block, style)


class Report(Result):
    """A result that can be written in several formats, and shows as tables in a notebook."""

    _formats: ClassVar[tuple[str, ...]] = ("text", "markdown", "json")

    @abstractmethod
    def _blocks(self) -> Iterable[Block]: ...

    @abstractmethod
    def _data(self, format: str) -> Iterator[str]:
        """The lines of a format that is for programs."""

    def render(self, format: str = "text") -> str:
        """The whole report in a `format`: "text", "markdown" or "json"; a sheet also as "csv"."""
        return "\n".join(lines_of(self, format))

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> Any:
        return "\n".join(written(self._blocks(), "html"))


def lines_of(report: Report, format: str) -> Iterator[str]:
    """The report a piece at a time, since it can be too long to hold."""
    if format not in report._formats:
        raise unknown("format", format, report._formats)
    return written(report._blocks(), format) if format in ("text", "markdown") else report._data(format)
