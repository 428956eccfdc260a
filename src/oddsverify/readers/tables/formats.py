"""Telling a table's format by its content, and picking among the tables of one file."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from oddsverify.errors import Place, error_at, short_repr, unknown
from oddsverify.readers.documents import is_yaml
from oddsverify.readers.files import TextFile, open_bytes
from oddsverify.readers.tables.delimited import DELIMITERS, text_rows
from oddsverify.readers.tables.pages import RULE, page_sources
from oddsverify.readers.tables.records import record_sources
from oddsverify.readers.tables.sources import Rows, Source, column_of
from oddsverify.readers.tables.workbooks import workbook_sources

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PAGE_SUFFIXES = (".md", ".markdown", ".mdx")
_JSON = re.compile(r'\s*(\[\s*[\[{\]]|\{\s*["}])')
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|table|\?xml)", re.IGNORECASE)
_CORNER = r"\$?([A-Za-z]{1,3})\$?(\d{0,9})"
# The last row may be left open, as in B2:F, and so may both, as in B:F. But "RTP:LOW" alone is a table's name.
_RANGE = re.compile(rf"(?:'?(?P<sheet>.+?)'?!)?(?:(?<=!)|(?=.*\d:|\$?[A-Z]:\$?[A-Z]$)){_CORNER}:{_CORNER}")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Excel file: save it as xlsx or CSV",
    b"%PDF": "it is a PDF file: copy its table into a spreadsheet, and save that as xlsx or CSV",
    b"\x1f\x8b": "it is compressed: unpack it first",
    b"\x28\xb5\x2f\xfd": "it is compressed: unpack it first",
}


def _text_sources(file: TextFile, name: str | None) -> list[Source]:
    """Give the sources of a text: its lists if it is JSON or YAML, and its tables if it is Markdown.

    Any other text has a source for each delimiter, among which the search for a header will choose.
    """
    top = file.opening()
    suffix = file.path.suffix.lower()
    if is_yaml(file.path) or _JSON.match(top) or (suffix in _JSON_SUFFIXES and re.search(r"[{\[]", top)):
        return record_sources(file, name)
    is_page = suffix in _PAGE_SUFFIXES or any(RULE.fullmatch(line[:2000]) for line in top.split("\n"))
    if is_page and (tables := page_sources(file)):
        return tables
    if _WEB_PAGE.match(top):
        raise error_at(file.path, "it is HTML or XML: open it in a spreadsheet program, and save it as xlsx or CSV")
    return [Source(Place(file.path), partial(text_rows, file, delimiter), delimiter) for delimiter in DELIMITERS]


def _all_sources(file: TextFile, name: str | None) -> list[Source]:
    """The sources of a workbook or a text. Raises `OddsError` for a format that we know but cannot read."""
    with open_bytes(file.path, file.kind) as stream:
        start = stream.read(4)
    if not start:
        raise error_at(file.path, "the file is empty")
    for mark, problem in _OTHER_FORMATS.items():
        if start.startswith(mark):
            raise error_at(file.path, problem)
    if start == b"PK\x03\x04":  # A zip archive, as an xlsx workbook is.
        return workbook_sources(file.path, file.kind)
    sources = _text_sources(file, name)
    return [replace(source, encoding=file.encoding, is_garbled=file.may_be_garbled) for source in sources]


def _within(source: Source, corners: re.Match[str]) -> Source:
    """A range of the source's cells, which keep their letters and numbers.

    Cells outside it are emptied. Raises `OddsError` if it has part of a merged cell, but not the part with the value.
    """
    _, left, top, right, bottom = corners.groups()
    columns = range(column_of(left), column_of(right) + 1)
    numbers = range(int(top or 1), int(bottom or 10**18) + 1)
    merged = {}
    for first, blocks in source.sheet_layout().merged.items():
        in_its_rows = [block for block in blocks if first < numbers.stop and block.last_row >= numbers.start]
        inside = [block for block in in_its_rows if set(block.columns) & set(columns)]
        if not inside:
            continue
        if first not in numbers or any(block.columns.start not in columns for block in inside):
            problem = "the range cuts a merged cell off from its value: widen the range, or split the cell"
            raise error_at(replace(source.place, row=first), problem)
        merged[first] = [block._replace(last_row=min(block.last_row, numbers[-1])) for block in inside]

    def cut(rows: Callable[[], Rows]) -> Rows:
        for number, cells in rows():
            is_inside = number in numbers or not number  # The keys of records stand in no row.
            yield number, [cell if column in columns else "" for column, cell in enumerate(cells) if is_inside]

    return replace(
        source,
        rows=partial(cut, source.rows),
        with_lists=partial(cut, source.with_lists) if source.with_lists else None,
        whole=source.rows,
        sheet_layout=lambda: replace(source.sheet_layout(), merged=merged),
    )


def sources_of(path: Path, kind: str, worksheet: str | None, encoding: str | None = None) -> list[Source]:
    """Every place in the file where a table may stand, or the one that goes by the name `worksheet`.

    That may be a dotted path into JSON or YAML, and it may be a range of cells, or end in one: "Reels!B2:F40".
    """
    if corners := _RANGE.fullmatch(str(worksheet)):
        return [_within(source, corners) for source in sources_of(path, kind, corners["sheet"], encoding)]
    sources = _all_sources(TextFile(path, kind, encoding), worksheet)
    if worksheet is None:
        return sources
    names = [name for source in sources for name in source.names]
    if not names:
        raise error_at(path, f"it holds one table, so it has no worksheet {short_repr(worksheet)}", "worksheet")
    for fold in (str, str.casefold):  # The name as it is spelt wins over one in another case.
        if named := [source for source in sources if fold(str(worksheet)) in map(fold, source.names)]:
            return named
    raise error_at(path, unknown("worksheet", worksheet, names), "worksheet")
