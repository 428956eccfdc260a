"""JSON and JSON Lines as tables: a record is a row, and its keys are the headings.

Nothing is held but the keys, so a file of any length can be read.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from oddsverify.errors import LimitError, OddsError, Place, error_at, short_repr
from oddsverify.readers.files import LIMITS, MAX_NESTING, pieces, scaled, too_deep, too_large
from oddsverify.readers.json_stream import JsonStream, unique_keys
from oddsverify.readers.tables.sources import Rows, Source, Typed, Unreadable

_MOST_KEYS = 2000
_DECODER = json.JSONDecoder(parse_float=Typed, parse_int=Typed, parse_constant=str, object_pairs_hook=unique_keys)

Keys = tuple[str, ...]  # The way to a value, from the top.
# Each value's way, and its number in its list or the line that it starts on. One that is in no list has 0.
Values = Iterator[tuple[Keys, int, Any]]


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[JsonStream]:
    with closing(pieces(path, kind)) as text:
        yield JsonStream(text, path, scaled(LIMITS["a line of a table"]), _DECODER)


def _within(stream: JsonStream, way: Keys) -> Values:
    if len(way) > MAX_NESTING:
        raise too_deep(stream.place)
    if stream.peek() == "[":
        yield from ((way, number, value) for number, value in enumerate(stream.items(), start=1))
    elif stream.peek() == "{":
        seen: set[str] = set()
        for key in stream.keys():  # noqa: SIM118
            if key in seen:
                raise error_at(stream.place, f"the key {short_repr(key)} stands twice in one object")
            seen.add(key)
            yield from _within(stream, (*way, key))
    else:
        yield way, 0, stream.value()


def _of_document(path: Path, kind: str) -> Values:
    with _opened(path, kind) as stream:
        yield from _within(stream, ())
        stream.finish()


def _of_lines(path: Path, kind: str) -> Values:
    with _opened(path, kind) as stream:
        while stream.peek():
            yield (), stream.line, stream.value()


def _is_lines(path: Path, kind: str) -> bool:
    """Whether the file is a run of records, or a single one with no list of others in it."""
    with _opened(path, kind) as stream:
        if stream.peek() != "{":
            return False
        try:
            first = stream.value()
        except LimitError:
            return False
        if stream.peek():
            return True
    values = list(_cells(first, Place(path)).values())
    return not any(isinstance(cell, Unreadable) for cell in values) or path.suffix.lower() in (".jsonl", ".ndjson")


def _check_depth(value: Any, depth: int, place: Place) -> None:
    if depth > MAX_NESTING:
        raise too_deep(place)
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, (dict, list)):
            _check_depth(inner, depth + 1, place)


def _cells(record: dict[str, Any], place: Place, way: Keys = ()) -> dict[Keys, str]:
    """An object within a record gives a column for each of its keys."""
    cells: dict[Keys, str] = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[*way, key] = value if isinstance(value, Typed) else value.strip()
        elif isinstance(value, (dict, list)):
            _check_depth(value, len(way) + 1, place)
            listed = {(*way, key): Unreadable("a list", "it is a list, where one number is wanted")}
            cells |= _cells(value, place, (*way, key)) if isinstance(value, dict) else listed
        else:
            cells[*way, key] = "" if value is None else json.dumps(value)
    return cells


def _rows(values: Callable[[], Values], path: Path, wanted: Keys, columns: list[Keys]) -> Rows:
    place = Place(path)
    yield 0, [".".join(column) for column in columns]
    for way, number, record in values():
        if way == wanted and number:
            if not isinstance(record, dict):
                raise error_at(Place(path, row=number), f"{short_repr(record)} is no record, such as the others are")
            cells = _cells(record, place)
            yield number, [cells.get(column, "") for column in columns]


def _no_records(path: Path) -> OddsError:
    return error_at(path, 'it has no list of records: it must be like [{"heading": 1, …}, …], perhaps under a key')


def record_sources(path: Path, kind: str) -> list[Source]:
    """A source for each list of records, which goes by the keys that lead to it."""
    is_lines = _is_lines(path, kind)
    values = partial(_of_lines if is_lines else _of_document, path, kind)
    tables: dict[Keys, dict[Keys, str]] = {}
    beside: dict[str, str] = {}
    place, most = Place(path), scaled(_MOST_KEYS)
    for way, number, value in values():
        if number and isinstance(value, dict):
            columns = tables.setdefault(way, {})
            columns.update(dict.fromkeys(_cells(value, place), ""))
            if max(len(columns), len(tables)) > most:
                raise too_large(path, "the number of its different keys", most, "keys")
        elif isinstance(value, list):
            _check_depth(value, len(way) + 1, place)
        elif not number and way and isinstance(value, str) and len(beside) < most:
            beside[".".join(way)] = value
    if not tables:
        raise _no_records(path)
    return [
        Source(
            place,
            partial(_rows, values, path, way, list(columns)),
            noun="list",
            names=(".".join(way),) if way else (),
            row_noun="line" if is_lines else "record",
            beside=beside,
        )
        for way, columns in tables.items()
    ]
