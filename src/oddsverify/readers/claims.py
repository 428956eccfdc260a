"""Claims files: published figures, in TOML."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.printing import ratio
from oddsverify.counting.outcomes import label
from oddsverify.doubts import read_accept
from oddsverify.errors import OddsError, Place, error_at, short_repr, unknown
from oddsverify.readers.files import read_text
from oddsverify.readers.toml import parsed_toml, toml_line

FORMAT = 1
READING = (
    "total",
    "cost",
    "decimal",
    "encoding",
    "worksheet",
    "columns",
    "where",
    "leave_out",
    "rounded",
    "overlapping",
)
"""The options that say how to read a game's file."""

SETTLING = ("stakes", "stake_is", "unit", "rounding", "cap")
"""The options that say at which stakes a game is played, and how its payouts are rounded."""

_DOT_BETWEEN_KEYS = r"""["'\s]*\.["'\s]*"""
_KEYS = ("format", "game", "source", "claims", "errata", "samples", "accept", *READING, *SETTLING)


@dataclass
class Claims:
    """What is claimed of a `game`, and how to read and settle that game.

    Each of the `claims` is a figure's name and what is claimed of it. `errata` and `samples` are the file's tables of
    those names. `reading` has the options of `load`, and `settling` those on stakes and rounding. Claims from a file
    have its `path` and its `text`, so that an error can give the line.
    """

    claims: list[tuple[str, Any]]
    errata: list[dict[str, Any]] = field(default_factory=list)
    samples: list[dict[str, Any]] = field(default_factory=list)
    game: str = ""
    source: str = ""
    reading: dict[str, Any] = field(default_factory=dict)
    settling: dict[str, Any] = field(default_factory=dict)
    accept: frozenset[str] = frozenset()
    path: Path | None = None
    text: str = ""

    def error(self, name: str, problem: str | OddsError) -> OddsError:
        """An error about the key or the figure of this `name`, with its file and its line if there is a file."""
        if self.path is None:
            return OddsError(problem) if isinstance(problem, str) else problem
        return error_at(Place(self.path, line=self._line_of(name)), problem)

    def _line_of(self, name: str) -> int | None:
        """The first line that has a dotted name as a key or as a value. tomllib keeps no lines, so this searches."""
        parts = name.split(".")
        for start in range(len(parts)):  # The first parts of a name may stand in a table's header instead.
            dotted = _DOT_BETWEEN_KEYS.join(map(re.escape, parts[start:]))
            as_key = rf"""^[ \t\["']*{dotted}["' \t]*[=\]]"""
            as_value = rf"""^[^#\n]*=\s*["']{dotted}["']"""
            if match := re.search(f"{as_key}|{as_value}", self.text, re.MULTILINE):
                return self.text.count("\n", 0, match.start()) + 1
        return None


def as_claims_key(name: str, value: Any) -> str | None:
    """An option as it is written in a claims file, or None if a claims file has no such key."""
    if name not in ("accept", *READING, *SETTLING):
        return None
    return f"the key {name}" if value is None else toml_line(name, value)


def flattened(claims: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each claim with the name of its figure, in which nested keys are joined with dots. A list is several claims.

    >>> list(flattened({"upper": {"rtp": ["at least 85%", "at most 96%"]}}))
    [('upper.rtp', 'at least 85%'), ('upper.rtp', 'at most 96%')]
    """
    for key, value in claims.items():
        name = prefix + label(key)
        if isinstance(value, (Mapping, list, tuple)) and not value:
            raise OddsError(f"{short_repr(name)} claims nothing: give it a value, or remove it")
        if isinstance(value, Mapping):
            yield from flattened(value, f"{name}.")
        elif isinstance(value, (list, tuple)):
            yield from ((name, claim) for claim in value)
        else:
            yield name, value


def _entries(claims: Claims, key: str, entries: Any, needed: set[str], optional: set[str]) -> list[dict[str, Any]]:
    """The `entries` under a key such as [[errata]]. Raises `OddsError` unless each has the right keys."""
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise claims.error(key, f"start each entry of {key} with [[{key}]]")
    for number, entry in enumerate(entries, start=1):
        if unknown_keys := sorted(entry.keys() - needed - optional):
            raise claims.error(unknown_keys[0], unknown(f"key in {key}", unknown_keys[0], sorted(needed | optional)))
        if missing := sorted(needed - entry.keys()):
            raise claims.error(key, f"entry {number} of {key} has no {missing[0]!r}: add it")
    return entries


def _check_top_keys(claims: Claims, document: Mapping[str, Any]) -> None:
    """Raise `OddsError` unless the document is in our format, and has only keys that we know, of the right kinds."""
    version = document.get("format", FORMAT)
    if version not in (FORMAT, str(FORMAT)):
        problem = f"this version reads claims of format {FORMAT}, not {short_repr(version)}"
        raise claims.error("format", f"{problem}: upgrade oddsverify")
    for key in document:
        if key not in _KEYS:
            raise claims.error(key, f"{unknown('key', key, _KEYS)} (claims go under [claims])")
    for key in ("game", "source"):
        if not isinstance(document.get(key, ""), str):
            raise claims.error(key, f"{key} must be text in quotes")
    if not isinstance(document.get("claims", {}), dict):
        raise claims.error("claims", "claims must be a table: start it with [claims]")


@contextmanager
def _errors_at_key(claims: Claims, key: str) -> Iterator[None]:
    """Give any error that is raised meanwhile the line of this key."""
    try:
        yield
    except OddsError as error:
        raise claims.error(key, error) from None


def read_claims(path: Path) -> Claims:
    """The claims of a file. Its key `encoding` is that of the game's files, and not its own.

    Raises `OddsError`, with the line, for a file that is not in the format.
    """
    text = read_text(path)
    document = parsed_toml(path, text)
    claims = Claims([], path=path, text=text)
    _check_top_keys(claims, document)
    if "game" not in document:
        raise error_at(path, 'it names no game: start it with game = "NAME", for a built-in game, a model or a file')
    claims.game = document["game"].strip()
    claims.source = document.get("source", "")
    with _errors_at_key(claims, "claims"):
        for name, claim in flattened(document.get("claims", {})):
            # TOML gives other numbers as their text, and a claim is judged by how it was written.
            claims.claims.append((name, ratio(claim) if type(claim) is int else claim))
    claims.errata = _entries(claims, "errata", document.get("errata", []), {"figure", "published", "correct"}, set())
    claims.samples = _entries(claims, "samples", document.get("samples", []), {"bet", "rounds", "hits"}, {"rtp"})
    with _errors_at_key(claims, "accept"):
        claims.accept = read_accept(document.get("accept"))
    claims.reading = {key: document[key] for key in READING if key in document}
    claims.settling = {key: document[key] for key in SETTLING if key in document}
    return claims
