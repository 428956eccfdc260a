"""Markdown as GitHub parses it, CommonMark with tables and struck-out text, and the tables of a page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from oddsverify.errors import OddsError, Place, error_at
from oddsverify.readers.files import MAX_NESTING, read_text, too_deep
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.sources import Row, Rows, Source

if TYPE_CHECKING:
    from markdown_it.token import Token

RULE = re.compile(r"(?=.*\|)[ \t>|]*:?-+:?(?:[ \t]*\|[ \t]*:?-+:?)*[ \t|]*\n?")  # The line under a table's header.
_STYLING = re.compile(r"<!--.*-->|</?(?:a|b|i|u|em|strong|span|font|mark|code|kbd|center)\b[^>]*>", re.I | re.S)
_BAR = re.compile(r"(?<!\\)\|")
_CUT_OFF = "this row is cut off from the table above it: take out what stands between them"
_SEAM = "\0"  # Stands where styling was taken out. The parser leaves none of these in its text.


def markdown_tokens(text: str, path: Path) -> list[Token]:
    from markdown_it import MarkdownIt

    # The parser drops in silence what lies past its own limit, so ours is the lower.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 4}).enable(["table", "strikethrough"])
    tokens = parser.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        if token.level > MAX_NESTING and token.map:
            raise too_deep(Place(path, line=token.map[0] + 1))
    return tokens


def _pieces(inline: Token) -> Iterator[str]:
    for token in inline.children or ():
        if token.type in ("text", "code_inline"):
            yield token.content
        elif token.type == "image":
            yield f"[{token.content}]"
        elif token.type in ("s_open", "s_close"):
            yield token.markup
        elif token.type != "html_inline" or _STYLING.fullmatch(token.content):
            yield _SEAM
        else:  # Kept, so that 5<br>100 and 10<sup>6</sup> are no numbers.
            yield "; " if re.match(r"<br\b", token.content, re.IGNORECASE) else token.content


def _text(inline: Token) -> str:
    """Without its styling, except between digits: 2*3*4 is not 234."""
    return re.sub(rf"(?<=\d){_SEAM}+(?=\d)", "*", "".join(_pieces(inline))).replace(_SEAM, "").strip()


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _cells_written(line: str) -> int:
    cells = _BAR.split(line.lstrip(" \t>").removeprefix("|"))
    return max((at for at, cell in enumerate(cells, start=1) if cell.strip()), default=0)


def _goes_on(header: str, above: list[str]) -> bool:
    """Whether the next table's header is more like one more row of this one."""
    cells = [cell.strip() for cell in _BAR.split(header.strip(" \t>|"))]
    return list(map(looks_numeric, cells)) == list(map(looks_numeric, above)) and any(map(looks_numeric, cells))


def _caption(tokens: Sequence[Token], start: int) -> str:
    """The paragraphs just before a table, and just after it."""
    end = next(at for at in range(start, len(tokens)) if tokens[at].type == "table_close")
    beside = (at for at in (start - 2, end + 2) if 0 < at < len(tokens) and tokens[at - 1].type == "paragraph_open")
    return " ".join(_text(tokens[at]) for at in beside)


def _table_at(tokens: Sequence[Token], start: int, lines: list[str], path: Path) -> tuple[list[Row], OddsError | None]:
    """The rows of the table that opens at `start`, and the error if Markdown leaves out some of what was written."""
    rows: list[Row] = []
    rest = (tokens[at] for at in range(start, len(tokens)))
    for token in rest:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append((_line(token), []))
        elif token.type == "inline":
            rows[-1][1].append(_text(token))
    for number, cells in rows[1:]:
        if _cells_written(lines[number - 1]) > len(cells):
            return rows, error_at(Place(path, row=number), "it has more cells than the header: write a bar as \\|")
    for token in islice((token for token in rest if token.content or token.type == "table_open"), 3):
        if token.type == "table_open":
            if _line(token) == rows[-1][0] + 2 and _goes_on(lines[_line(token) - 1], rows[-1][1]):
                return rows, error_at(Place(path, row=_line(token)), _CUT_OFF)
            break
        for offset, line in enumerate(token.content.split("\n") if token.type != "fence" else ()):
            is_row = line.lstrip().startswith("|") or len(_BAR.findall(line)) == len(rows[0][1]) - 1 > 0
            if is_row and re.search(r"\d", line):
                return rows, error_at(Place(path, row=_line(token) + offset), _CUT_OFF)
    return rows, None


def _rows(rows: list[Row], fault: OddsError | None) -> Rows:
    yield from rows
    if fault:
        raise fault


def page_sources(path: Path) -> list[Source]:
    """Each table goes by its number, and by the heading above it if no other has that."""
    text = read_text(path)
    tokens, lines = markdown_tokens(text, path), text.split("\n")
    tables, title = [], ""
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _text(tokens[at + 1])
        elif token.type == "table_open":
            tables.append((title, partial(_rows, *_table_at(tokens, at, lines, path)), _caption(tokens, at)))
    uses = Counter(title for title, _, _ in tables)
    sources = []
    for number, (title, rows, caption) in enumerate(tables, start=1):
        is_telling = title and uses[title] == 1 and not title.isdecimal()
        names = (title, str(number)) if is_telling else (str(number),)
        sources.append(Source(Place(path), rows, names=names, caption=caption))
    return sources
