"""Parsing JSON and JSON Lines, and taking them as tables: a record is a row, and its keys are the headings."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, Place, error_at, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.files import MAX_NESTING, lines, opening, read_text, scaled, too_deep, too_large
from oddsverify.readers.tables.sources import Rows, Source, Typed, Unreadable

_MOST_KEYS = 2000
_RECORD_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_NO_SPACE = re.compile(r"[^ \t\r\n\ufeff\x1a]")
_NUMBER = lru_cache(maxsize=4096)(Typed)  # A log's numbers repeat, and need be held only once.

Records = Callable[[], Iterable[tuple[int, Any]]]  # Each with its number in its list, or the line that it starts on.


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise OddsError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice in one object")
    return members


DECODER = json.JSONDecoder(parse_float=_NUMBER, parse_int=_NUMBER, parse_constant=str, object_pairs_hook=_unique_keys)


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
    if isinstance(value, (list, dict)):
        why = "it is a list or an object, where one value is wanted: name the path to what is meant"
        return Unreadable("a list", why, value if isinstance(value, list) else [value])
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


def _records_at(value: Any, dotted: str, path: Path) -> list[Any]:
    """A step into a list is a place in it, from 0, or a key of all its records. An object's keys are a first column."""
    for key in filter(None, dotted.split(".")):
        members = value if isinstance(value, dict) else {}
        if isinstance(value, list):
            is_shared = all(isinstance(one, dict) and key in one for one in value)
            members = {key: [one[key] for one in value]} if is_shared else {str(n): one for n, one in enumerate(value)}
        if key not in members:
            raise error_at(path, unknown("key", key, members), "worksheet")
        value = members[key]
    if not isinstance(value, (list, dict)) or not value:
        raise error_at(path, f"{short_repr(dotted)} leads to no table, but to {short_repr(value)}", "worksheet")
    items = value.values() if isinstance(value, dict) else value
    records = [one if isinstance(one, dict) else {"item": one} for one in items]
    return records if isinstance(value, list) else [{"": key, **one} for key, one in zip(value, records, strict=True)]


def record_sources(path: Path, kind: str, dotted: str | None) -> list[Source]:
    """A source for each list of records, which goes by the keys that lead to it, or for the `dotted` path."""

    def source(records: Records, **about: Any) -> Source:
        return Source(Place(path), partial(_rows, records, path, _titles(records, path)), noun="list", **about)

    if _RECORD_A_LINE.match(opening(path, kind)):  # JSON Lines are streamed.
        return [source(partial(_of_lines, path, kind), row_noun="line")]
    values = list(json_values(read_text(path, "a JSON document"), path, DECODER))
    document = values[0][1]
    members = _flattened(document, path) if isinstance(document, dict) else {"": document}
    lists = {name: value for name, value in members.items() if isinstance(value, list)}
    if isinstance(document, dict):
        is_a_line = path.suffix.lower() in (".jsonl", ".ndjson")
        if dotted is None and not (lists or is_a_line) and all(isinstance(one, dict) for one in document.values()):
            dotted = "."  # Each of its objects is a row.
        if values[1:] or (dotted is None and (not lists or is_a_line)):
            return [source(lambda: values, row_noun="line")]
    if values[1:]:
        raise error_at(Place(path, line=values[1][0]), "it is not valid JSON: something follows its end")
    tables = {name: records for name, records in lists.items() if any(isinstance(one, dict) for one in records)}
    if dotted is not None and str(dotted).casefold() not in map(str.casefold, tables):
        tables = {str(dotted): _records_at(document, str(dotted), path)}
    if not tables:
        advice = f"give the dotted path to the table, as in {spelt('worksheet', 'KEY.KEY')}, or '.' for the whole"
        raise error_at(path, f'it has no list of records, like [{{"heading": 1, …}}, …]: {advice}', "worksheet")
    beside = {name: value for name, value in members.items() if isinstance(value, str)}
    listed = {(name,) if name else (): partial(enumerate, records, 1) for name, records in tables.items()}
    return [source(records, names=names, row_noun="record", beside=beside) for names, records in listed.items()]


def spread(source: Source, as_columns: bool) -> Source:
    """If one key of the records holds lists, their values as cells: further along each row, or each list a reel."""
    if source.noun != "list":
        return source
    (_, titles), *records = source.rows()
    places = {at for _, cells in records for at, cell in enumerate(cells) if isinstance(cell, Unreadable)}
    if len(places) != 1:
        return source
    at = places.pop()
    lists = [list(map(_cell, getattr(cells[at], "items", [cells[at]]))) for _, cells in records]
    others = [cells[:at] + cells[at + 1 :] for _, cells in records]
    if as_columns:
        names = (next((cell for cell in cells if cell[-1:].isdigit()), n) for n, cells in enumerate(others, start=1))
        rows = [[f"Reel {name}" for name in names], *map(list, zip_longest(*lists, fillvalue=""))]
    else:
        items = [f"{titles[at]}[{place}]" for place in range(max(map(len, lists)))]
        rows = [titles[:at] + titles[at + 1 :] + items, *map(list.__add__, others, lists)]
    return replace(source, rows=lambda: (row for row in enumerate(rows)), row_noun="stop" if as_columns else "record")
