"""Telling a table's format by its content, and picking among the tables of one file."""

import re
from dataclasses import replace
from pathlib import Path

from oddsverify.errors import error_at, short_repr, unknown
from oddsverify.readers.files import UTF_8, WINDOWS, encoding_of, open_bytes, opening
from oddsverify.readers.tables.delimited import delimited_sources
from oddsverify.readers.tables.pages import RULE, page_sources
from oddsverify.readers.tables.records import record_sources
from oddsverify.readers.tables.sources import Source
from oddsverify.readers.tables.workbooks import workbook_sources

_JSON = re.compile(r'\s*(\[\s*[\[{\]]|\{\s*["}])')
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|table|\?xml)", re.IGNORECASE)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Excel file: save it as xlsx or CSV",
    b"%PDF": "it is a PDF file: copy its table into a spreadsheet, and save that as xlsx or CSV",
    b"\x1f\x8b": "it is compressed: unpack it first",
}


def _all_sources(path: Path, kind: str) -> list[Source]:
    with open_bytes(path, kind) as stream:
        start = stream.read(4)
    if not start:
        raise error_at(path, "the file is empty")
    for mark, problem in _OTHER_FORMATS.items():
        if start.startswith(mark):
            raise error_at(path, problem)
    if start == b"PK\x03\x04":
        return workbook_sources(path, kind)
    encoding, top = encoding_of(path, kind), opening(path, kind)
    is_garbled = encoding == WINDOWS and not top.encode(WINDOWS).decode(UTF_8, "ignore").isascii()
    sources = _text_sources(path, kind, encoding, top)
    return [replace(source, encoding=encoding, is_garbled=is_garbled) for source in sources]


def _text_sources(path: Path, kind: str, encoding: str, top: str) -> list[Source]:
    suffix = path.suffix.lower()
    if _JSON.match(top) or (suffix in (".json", ".jsonl", ".ndjson") and re.search(r"[{\[]", top)):
        return record_sources(path, kind)
    is_page = suffix in (".md", ".markdown", ".mdx") or any(RULE.fullmatch(line[:2000]) for line in top.split("\n"))
    if is_page and (tables := page_sources(path)):
        return tables
    if _WEB_PAGE.match(top):
        raise error_at(path, "it is HTML or XML: open it in a spreadsheet program, and save it as xlsx or CSV")
    return delimited_sources(path, kind, encoding)


def sources_of(path: Path, kind: str, worksheet: str | None) -> list[Source]:
    """Every place in the file where a table may stand, or the one that goes by the name `worksheet`."""
    sources = _all_sources(path, kind)
    if worksheet is None:
        return sources
    names = [name for source in sources for name in source.names]
    if not names:
        raise error_at(path, f"it holds one table, so it has no worksheet {short_repr(worksheet)}", "worksheet")
    for fold in (str, str.casefold):
        if named := [source for source in sources if fold(str(worksheet)) in map(fold, source.names)]:
            return named
    raise error_at(path, str(unknown("worksheet", worksheet, names)), "worksheet")
