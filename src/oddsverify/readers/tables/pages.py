"""Markdown as GitHub parses it, CommonMark with tables and struck-out text, and the tables of a page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from oddsverify.errors import Place, error_at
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


def _caption(tokens: Sequence[Token], table: slice) -> str:
    """The paragraphs just before a table, and just after it."""
    beside = (at for at in (table.start - 2, table.stop + 2) if 0 < at < len(tokens))
    return " ".join(_text(tokens[at]) for at in beside if tokens[at - 1].type == "paragraph_open")


def _rows(tokens: Sequence[Token], table: slice, lines: list[str], path: Path) -> Rows:
    """A table's rows, and after them an error if Markdown leaves out some of what was written."""
    rows: list[Row] = []
    for token in tokens[table]:
        if token.type == "tr_open":
            rows.append((_line(token), []))
        elif token.type == "inline":
            rows[-1][1].append(_text(token))
    yield from rows
    for number, cells in rows[1:]:
        if _cells_written(lines[number - 1]) > len(cells):
            raise error_at(Place(path, row=number), "it has more cells than the header: write a bar as \\|")
    for token in islice((token for token in tokens[table.stop :] if token.content or token.type == "table_open"), 3):
        if token.type == "table_open":
            if _line(token) == rows[-1][0] + 2 and _goes_on(lines[_line(token) - 1], rows[-1][1]):
                raise error_at(Place(path, row=_line(token)), _CUT_OFF)
            break
        for number, line in enumerate(token.content.split("\n") if token.type != "fence" else (), _line(token)):
            is_row = line.lstrip().startswith("|") or len(_BAR.findall(line)) == len(rows[0][1]) - 1 > 0
            if is_row and re.search(r"\d", line):
                raise error_at(Place(path, row=number), _CUT_OFF)


def page_sources(path: Path) -> list[Source]:
    """Each table goes by its number, and by the heading above it if no other has that."""
    text = read_text(path)
    tokens, lines = markdown_tokens(text, path), text.split("\n")
    tables, title, start = [], "", 0
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _text(tokens[at + 1])
        elif token.type == "table_open":
            start = at
        elif token.type == "table_close":
            tables.append((title, slice(start, at)))
    uses = Counter(title for title, _ in tables)
    sources = []
    for number, (title, table) in enumerate(tables, start=1):
        is_telling = title and uses[title] == 1 and not title.isdecimal()
        names = (title, str(number)) if is_telling else (str(number),)
        rows = partial(_rows, tokens, table, lines, path)
        sources.append(Source(Place(path), rows, names=names, caption=_caption(tokens, table)))
    return sources
