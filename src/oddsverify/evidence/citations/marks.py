"""Finding citation marks in Markdown, outside its code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from oddsverify.errors import OddsError, Place, error_at

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_QUOTES = re.compile(r"(?: {0,3}> ?)*")
_ITEM = re.compile(r" *(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?=\S)| |$)")
_FENCE = re.compile(r"(`{3,})[^`]*|(~{3,}).*")
_HEADING = re.compile(r"#{1,6}( .*)?|(?:[-*_=] *){3,}")
_TOKEN = re.compile(
    r"\\[\\`<]|(?P<ticks>`+)|<(?P<tag>pre|code)[ >]|(?P<mark><!--\s*(?P<closing>/)?\s*oddsverify\b(?=\s*(?::|-->)))",
    re.IGNORECASE,
)
_PARAGRAPH_END = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t>]*(?:[\r\n|#\0]|[-+*] |\d+[.)] )|\0")


class Mark(NamedTuple):
    line: int
    request: str
    start: int  # Of what stands between the opening and the closing comment.
    end: int


def _without_blocks(text: str) -> str:
    """The text with each line of a fenced or indented code block blanked out, place for place."""
    kept, margins = [], [0]  # The column at which the content of each open list item starts.
    fence, fence_quotes, in_paragraph = "", 0, False
    for line in _LINE.findall(text):
        body = line.lstrip("\ufeff").rstrip().expandtabs(4)
        quotes = _QUOTES.match(body)[0]  # type: ignore[index]
        depth = quotes.count(">")
        content = body[len(quotes) :] if not fence or fence_quotes else body
        indent, words = len(content) - len(content.lstrip()), content.strip()
        if fence and (depth < fence_quotes or (words and indent < margins[-1])):
            fence = ""  # The quotation or list item that held it has ended.
        is_code = bool(fence)
        if fence:
            if indent < margins[-1] + 4 and words.startswith(fence) and not words.strip(fence[0]):
                fence = ""
        elif words:
            while indent < margins[-1] and (not in_paragraph or _ITEM.match(content) or _FENCE.fullmatch(words)):
                margins.pop()
            if indent >= margins[-1] + 4:
                is_code = not in_paragraph
            else:
                if not _HEADING.fullmatch(words) and (item := _ITEM.match(content)):
                    margins.append(item.end())
                    words = content[item.end() :].strip()
                if opening := _FENCE.fullmatch(words):
                    fence, fence_quotes, is_code = opening[1] or opening[2], depth, True
        in_paragraph = bool(words) and not is_code and not _HEADING.fullmatch(words)
        kept.append(re.sub(r"[^\r\n]", "\0", line) if is_code else line)
    return "".join(kept)


def find_marks(text: str, path: Path) -> Iterator[Mark]:
    prose, at = _without_blocks(text), 0
    opened: Mark | None = None

    def error(line: int, problem: str) -> OddsError:
        return error_at(Place(path, line=line), problem)

    line = 1
    counted = 0
    while token := _TOKEN.search(prose, at):
        at = token.end()
        if token["ticks"]:
            limit = _PARAGRAPH_END.search(prose, at)
            twin = re.compile(f"(?<!`){token['ticks']}(?!`)").search(prose, at, limit.start() if limit else len(prose))
            at = twin.end() if twin else at
        elif token["tag"]:
            twin = re.compile(f"</{token['tag']}>", re.IGNORECASE).search(prose, at)
            at = twin.end() if twin else at
        elif token["mark"]:
            line, counted = line + len(re.findall(r"\r\n|\r|\n", prose[counted:at])), at
            end = prose.find("-->", at)
            if end < 0 or "<!--" in prose[at:end]:
                raise error(line, "this comment is not closed: end it with -->")
            request, at = prose[at:end].strip().removeprefix(":").strip(), end + 3
            if token["closing"]:
                if opened is None:
                    raise error(line, "this closing mark has no opening one, such as <!-- oddsverify: GAME FIGURE -->")
                yield opened._replace(end=token.start())
                opened = None
            elif opened:
                break
            else:
                opened = Mark(line, request, at, at)
    if opened:
        raise error(opened.line, "this mark is not closed: put <!-- /oddsverify --> after the figure")
