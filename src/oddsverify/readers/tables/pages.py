"""Markdown as GitHub parses it, CommonMark with tables and struck-out text, and the tables of a page.

markdown-it gives a flat list of *tokens*. A block is an opening token, such as "paragraph_open", then its content, and
then a closing one. Text is in "inline" tokens, whose children are its stretches and changes of style.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from oddsverify.counting.memory import uncollected
from oddsverify.errors import Place, error_at
from oddsverify.readers.files import MAX_NESTING, TextFile, open_bytes, too_deep
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.rich_text import TextRun, text_of
from oddsverify.readers.tables.sources import Row, Rows, Source

if TYPE_CHECKING:
    from markdown_it.token import Token

RULE = re.compile(r"(?=.*\|)[ \t>|]*:?-+:?(?:[ \t]*\|[ \t]*:?-+:?)*[ \t|]*\n?")  # The line under a table's header.
_STYLING = re.compile(r"<!--.*-->|</?(?:a|b|i|u|em|strong|span|font|mark|code|kbd|center)\b[^>]*>", re.I | re.S)
_BAR = re.compile(r"(?<!\\)\|")
_CUT_OFF = "this row is cut off from the table above it: take out what stands between them"
_BLOCKS_BELOW = 3  # How far such a row is looked for: past a remark or two, but not through the rest of the page.
_SEAM = "\0"  # Stands where styling was taken out. The parser leaves none of these in its text.
_STYLES = {"s": "is_struck", "del": "is_struck", "strike": "is_struck", "sup": "is_raised", "sub": "is_lowered"}
_STYLE_TAG = re.compile(rf"<(?P<closing>/?)(?P<name>{'|'.join(_STYLES)})(?:\s[^>]*)?>", re.IGNORECASE)
# The parser makes a link of [^1] if the note is a single word.
_FOOTNOTE = re.compile(rf"[\[{_SEAM}]\^([^]\s{_SEAM}]+)[]{_SEAM}]")


def markdown_tokens(text: str, path: Path) -> list[Token]:
    """The tokens of the page at `path`, which has this text. Raises `LimitError` if it is nested too deeply."""
    from markdown_it import MarkdownIt

    # The parser drops in silence what lies past its own limit, so ours is the lower.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 4}).enable(["table", "strikethrough"])
    with uncollected():
        tokens = parser.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        if token.level > MAX_NESTING and token.map:
            raise too_deep(Place(path, line=token.map[0] + 1))
    return tokens


def _piece(token: Token) -> str:
    """The text that a token adds to its cell."""
    if token.type in ("text", "code_inline"):
        return token.content
    if token.type == "image":
        return f"[{token.content}]"
    if token.type != "html_inline" or _STYLING.fullmatch(token.content):
        return _SEAM
    # Other HTML is kept, so that 5<br>100 is no number.
    return "; " if re.match(r"<br\b", token.content, re.IGNORECASE) else token.content


def _style_change(token: Token) -> tuple[str, bool] | None:
    """The field of a `TextRun` that a token sets, and whether it turns it on."""
    if token.type in ("s_open", "s_close"):
        return "is_struck", token.type == "s_open"
    if token.type == "html_inline" and (tag := _STYLE_TAG.fullmatch(token.content)):
        return _STYLES[tag["name"].lower()], not tag["closing"]
    return None


def _runs(inline: Token) -> Iterator[TextRun]:
    """A cell's runs. Other styling is dropped, except between digits: 2*3*4 is not 234."""
    style: dict[str, bool] = {}
    for change, tokens in groupby(inline.children or (), _style_change):
        if change:
            style.update([change])
            continue
        text = "".join(map(_piece, tokens))
        for place, part in enumerate(_FOOTNOTE.split(text)):
            part = re.sub(rf"(?<=\d){_SEAM}+(?=\d)", "*", part).replace(_SEAM, "")
            is_footnote = place % 2 == 1
            yield TextRun(f"[{part}]", is_raised=True) if is_footnote else TextRun(part, **style)


def _text(inline: Token) -> str:
    """The text of a cell or a paragraph. Most cells are bare numbers, which have no styles to look for."""
    if inline.content.replace(".", "").isdecimal():
        return inline.content
    return text_of(list(_runs(inline)))


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _cells_written(line: str) -> list[str]:
    """The cells of a row as its line has them, before the parser adds or drops any to fit the header."""
    cells = _BAR.split(line.lstrip(" \t>").removeprefix("|").rstrip())
    return cells if cells[-1] else cells[:-1]


def _goes_on(header: str, above: list[str]) -> bool:
    """Whether the next table's header is more like one more row of this one."""
    cells = [cell.strip() for cell in _BAR.split(header.strip(" \t>|"))]
    return list(map(looks_numeric, cells)) == list(map(looks_numeric, above)) and any(map(looks_numeric, cells))


def _caption(tokens: Sequence[Token], table: slice) -> str:
    """The paragraphs just before a table, and just after it."""
    # The slice stops at the table's closing token. A paragraph's own closing or opening token is next to the table.
    beside = (place for place in (table.start - 2, table.stop + 2) if 0 < place < len(tokens))
    return " ".join(_text(tokens[place]) for place in beside if tokens[place - 1].type == "paragraph_open")


def _prose(tokens: Sequence[Token]) -> Iterator[str]:
    """The lines of a page's paragraphs and headings."""
    for opening, inline in pairwise(tokens):
        if opening.type in ("paragraph_open", "heading_open"):
            yield from inline.content.splitlines()


def _rows(tokens: Sequence[Token], table: slice, lines: list[str], path: Path) -> Rows:
    """Yield a table's rows, each as short as it was written. Then raise `OddsError` if Markdown drops any of it.

    Markdown silently drops the cells that the header has no room for, and ends a table at an empty line.
    """
    rows: list[Row] = []
    overfull = []
    for token in tokens[table]:
        if token.type == "tr_open":
            rows.append((_line(token), []))
        elif token.type == "inline":
            rows[-1][1].append(_text(token))
        elif token.type == "tr_close":
            number, cells = rows[-1]
            written = _cells_written(lines[number - 1])
            if len(rows) > 1 and any(map(str.strip, written[len(cells) :])):
                overfull.append(number)
            yield number, cells[: len(written)]
    if overfull:
        raise error_at(Place(path, row=overfull[0]), "it has more cells than the header: write a bar as \\|")
    _check_is_not_cut_off(rows, tokens[table.stop :], lines, path)


def _check_is_not_cut_off(rows: Sequence[Row], following: Sequence[Token], lines: list[str], path: Path) -> None:
    """Raise `OddsError` if the tokens `following` a table seem to have more of its `rows`.

    Those are a line of text with bars and a number, or the header of a table that starts after one empty line.
    """
    _, header = rows[0]
    last_row, last_cells = rows[-1]
    blocks = (token for token in following if token.content or token.type == "table_open")
    for token in islice(blocks, _BLOCKS_BELOW):
        start = _line(token)
        if token.type == "table_open":
            if start == last_row + 2 and _goes_on(lines[start - 1], last_cells):
                raise error_at(Place(path, row=start), _CUT_OFF)
            return
        if token.type == "fence":  # A block of code.
            continue
        for number, line in enumerate(token.content.split("\n"), start):
            has_as_many_cells = len(header) > 1 and len(_BAR.findall(line)) == len(header) - 1
            is_row = line.lstrip().startswith("|") or has_as_many_cells
            if is_row and re.search(r"\d", line):
                raise error_at(Place(path, row=number), _CUT_OFF)


def page_sources(file: TextFile) -> list[Source]:
    """Give a source for each table of a page. It goes by its number, and by its heading if no other has that."""
    path = file.path
    open_bytes(path, "a text file").close()  # A page has that limit, even if it is a log.
    text = file.read()
    tokens = markdown_tokens(text, path)
    lines = text.split("\n")
    tables = []
    title = ""
    start = 0
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _text(tokens[place + 1])
        elif token.type == "table_open":
            start = place
        elif token.type == "table_close":
            tables.append((title, slice(start, place)))
    uses = Counter(title for title, _ in tables)
    sources = []
    for number, (title, table) in enumerate(tables, start=1):
        is_telling = title and uses[title] == 1 and not title.isdecimal()
        names = (title, str(number)) if is_telling else (str(number),)
        rows = partial(_rows, tokens, table, lines, path)
        caption = _caption(tokens, table)
        prose = partial(_prose, tokens)
        sources.append(Source(Place(path), rows, names=names, caption=caption, prose=prose, is_styled=True))
    return sources
