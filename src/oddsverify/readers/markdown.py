"""Parsing Markdown as GitHub does: CommonMark, with tables and struck-out text."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from oddsverify.errors import Place
from oddsverify.readers.files import MAX_NESTING, too_deep

if TYPE_CHECKING:
    from markdown_it.token import Token


def markdown_tokens(text: str, path: Path) -> list[Token]:
    from markdown_it import MarkdownIt

    # The parser drops in silence what lies past its own limit, so ours is the lower.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 4}).enable(["table", "strikethrough"])
    tokens = parser.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        if token.level > MAX_NESTING and token.map:
            raise too_deep(Place(path, line=token.map[0] + 1))
    return tokens
