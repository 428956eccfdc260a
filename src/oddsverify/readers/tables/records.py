"""JSON and JSON Lines as tables: a record is a row, and its keys are the headings."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from oddsverify.errors import Place, error_at, short_repr
from oddsverify.readers.files import MAX_NESTING, lines, opening, read_text, scaled, too_deep, too_large
from oddsverify.readers.json_text import json_values, unique_keys
from oddsverify.readers.tables.sources import Rows, Source, Typed, Unreadable

_MOST_KEYS = 2000
_RECORD_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_NUMBER = lru_cache(maxsize=4096)(Typed)  # A log's numbers repeat, and need be held only once.
DECODER = json.JSONDecoder(parse_float=_NUMBER, parse_int=_NUMBER, parse_constant=str, object_pairs_hook=unique_keys)

Records = Callable[[], Iterable[tuple[int, Any]]]  # Each with its number in its list, or the line that it starts on.


def _flattened(record: dict[str, Any], path: Path, prefix: str = "", depth: int = 1) -> dict[str, Any]:
    """An object's values by their keys. Those of an object within it are named like win.amount."""
    if depth > MAX_NESTING:
        raise too_deep(path)
    flat: dict[str, Any] = {}
    for key, value in record.items():
        name = prefix + key
        inner = _flattened(value, path, f"{name}.", depth + 1) if isinstance(value, dict) else {name: value}
        if not flat.keys().isdisjoint(inner):
            raise error_at(path, f"two values both go by the name {short_repr(min(flat.keys() & inner))}: rename one")
        flat |= inner
    return flat


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return Unreadable("a list", "it is a list, where one number is wanted")
    if isinstance(value, str):
        return value if isinstance(value, Typed) else value.strip()
    return "" if value is None else json.dumps(value)


def _rows(records: Records, path: Path, titles: list[str]) -> Rows:
    yield 0, titles
    for number, record in records():
        if not isinstance(record, dict):
            raise error_at(Place(path, row=number), f"{short_repr(record)} is no record, such as the others are")
        values = _flattened(record, path)
        yield number, [_cell(values.get(title)) for title in titles]


def _titles(records: Records, path: Path) -> list[str]:
    titles: dict[str, Any] = {}
    most = scaled(_MOST_KEYS)
    for _, record in records():
        if isinstance(record, dict):
            titles |= _flattened(record, path)
            if len(titles) > most:
                raise too_large(path, "the number of its different keys", most, "keys")
    return list(titles)


def _of_lines(path: Path, kind: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines(path, kind), start=1):
        yield from json_values(line, path, DECODER, number)


def record_sources(path: Path, kind: str) -> list[Source]:
    """A source for each list of records, which goes by the keys that lead to it. JSON Lines are streamed."""

    def source(records: Records, **about: Any) -> Source:
        return Source(Place(path), partial(_rows, records, path, _titles(records, path)), noun="list", **about)

    if _RECORD_A_LINE.match(opening(path, kind)):
        return [source(partial(_of_lines, path, kind), row_noun="line")]
    values = list(json_values(read_text(path, "a JSON document"), path, DECODER))
    document = values[0][1]
    members = _flattened(document, path) if isinstance(document, dict) else {"": document}
    lists = {name: value for name, value in members.items() if isinstance(value, list)}
    if isinstance(document, dict) and (values[1:] or not lists or path.suffix.lower() in (".jsonl", ".ndjson")):
        return [source(lambda: values, row_noun="line")]
    if values[1:]:
        raise error_at(Place(path, line=values[1][0]), "it is not valid JSON: something follows its end")
    beside = {name: value for name, value in members.items() if isinstance(value, str)}
    sources = [
        source(partial(enumerate, records, 1), names=(name,) if name else (), row_noun="record", beside=beside)
        for name, records in lists.items()
        if any(isinstance(record, dict) for record in records)
    ]
    if not sources:
        raise error_at(path, 'it has no list of records: it must be like [{"heading": 1, …}, …], perhaps under a key')
    return sources
