"""Parsing JSON, with errors that say where it is wrong."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, Place, error_at
from oddsverify.readers.files import too_deep

_NO_SPACE = re.compile(r"[^ \t\r\n\ufeff\x1a]")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise OddsError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice in one object")
    return members


def json_values(text: str, path: Path, decoder: json.JSONDecoder, line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each value of a text that starts at this `line` of a file, with the line at which the value does."""
    start = end = 0
    while found := _NO_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            line += text.count("\n", start, error.pos)
            problem = error.msg if _NO_SPACE.search(text, error.pos) else "it stops short"
            raise error_at(Place(path, line=line), f"it is not valid JSON: {problem}") from None
        except RecursionError:
            raise too_deep(Place(path, line=line)) from None
        except (ValueError, ArithmeticError) as error:
            raise error_at(Place(path, line=line), str(error)) from None
        yield line, value


def json_document(text: str, path: Path, decoder: json.JSONDecoder, line: int = 1) -> Any:
    values = [value for _, value in json_values(text, path, decoder, line)]
    if len(values) != 1:
        raise error_at(Place(path, line=line), f"it is not valid JSON: it has {len(values)} values, and not one")
    return values[0]
