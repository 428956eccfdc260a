"""Reading TOML as people paste it, with its numbers kept as text, and writing a line of it for advice."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.judging import read_claim
from oddsverify.errors import OddsError, Place, error_at

_BARE = re.compile(r"""(\s*[\w."' -]+=\s*)[“”‘’]?([^"'“”‘’#]+?)[“”‘’]?\s*(#.*)?""")


def toml_line(key: str, value: Any) -> str:
    """A key and its value, with tables inline."""
    quoted = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)
    if isinstance(value, Mapping):
        return f"{quoted} = {{ {', '.join(toml_line(*pair) for pair in value.items())} }}"
    return f"{quoted} = {json.dumps(value, ensure_ascii=False, default=str)}"


def parsed_toml(path: Path, text: str) -> dict[str, Any]:
    rows = text.split("\n")
    for _ in range(1000):
        try:
            # A bare number is kept as its text, which holds its precision too.
            return tomllib.loads("\n".join(rows), parse_float=lambda number: number.replace("_", ""))
        except tomllib.TOMLDecodeError as error:
            # Before Python 3.14, tomllib gives the line only in its message.
            at = re.search(r"line (\d+)", str(error))
            line = int(at[1]) if at else len(text.rstrip().split("\n"))
            problem = error_at(Place(path, line=line), f"it is not valid TOML: {str(error).partition(' (at ')[0]}")
        except (ValueError, RecursionError):
            advice = "put a long number in quotes"
            raise error_at(path, f"a value is too long or too deeply nested for TOML: {advice}") from None
        pasted = "" if rows[line - 1].startswith("```") else rows[line - 1].replace("\xa0", " ")
        if pasted != rows[line - 1]:  # What copying from a web page leaves behind.
            rows[line - 1] = pasted
            continue
        # TOML has no bare 96%, 24/25 or ০.৯৬, but what is meant is beyond doubt.
        if not (bare := _BARE.fullmatch(rows[line - 1])):
            break
        try:
            read_claim(bare[2])
        except OddsError:
            break
        rows[line - 1] = bare[1] + json.dumps(bare[2], ensure_ascii=False)
    raise problem
