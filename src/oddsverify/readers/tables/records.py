"""JSON, JSON Lines and YAML as tables: a record is a row, and its keys are the headings.

The keys make a header with the number 0. A *dotted path*, such as "modes.base", leads from key to key to a table within
a document, and "." is the whole document. A document's *members* are its values by their dotted paths.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from oddsverify.counting.progress import with_progress
from oddsverify.errors import Place, error_at, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.documents import DECODER, documents_of, is_yaml, json_values
from oddsverify.readers.files import MAX_NESTING, TextFile, scaled, too_deep, too_large
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Rows, Source, Typed, Unreadable

_MOST_KEYS = 2000  # Every row gets a cell for every key, so records that each have their own keys would fill memory.
_MOST_ITEMS = 100  # A longer list is not a row of cells, and stays whole.
_BARE = "item"  # The key of a value that stands where a record should.
_ODDS = re.compile(r"(.* )?(weights?|probabilit(y|ies)|probs|chances?)")
_RECORD_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")

Records = Callable[[], Iterable[tuple[int, Any]]]  # Each with its number in its list, or the line that it starts on.


class _Field(NamedTuple):
    """What fills a column: the value of a `key`, or the item at one `place` of the list that it holds."""

    key: str
    place: int | None = None

    @property
    def title(self) -> str:
        return self.key if self.place is None else f"{self.key}.{self.place}"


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
    """Give a JSON value as a cell: empty for null, and `Unreadable` for a list or an object."""
    if isinstance(value, (list, dict)):
        why = "it is a list or an object, where one value is wanted: name the path to what is meant"
        return Unreadable("a list", why, value if isinstance(value, list) else [value])
    if isinstance(value, str):
        return value if isinstance(value, Typed) else value.strip()
    return "" if value is None else json.dumps(value)


def _item(value: Any, place: int) -> Any:
    return value[place] if isinstance(value, list) and place < len(value) else None


def _rows(records: Records, path: Path, fields: list[_Field]) -> Rows:
    """Yield the header and then a row for each record. Raises `OddsError` for an entry that is no record."""
    yield 0, [field.title for field in fields]
    for number, record in records():
        if not isinstance(record, dict):
            raise error_at(Place(path, row=number), f"{short_repr(record)} is no record, such as the others are")
        values = _flattened(record, path)
        cells = [_cell(values.get(key) if place is None else _item(values.get(key), place)) for key, place in fields]
        yield number, cells


def _is_flat_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, (list, dict)) for item in value)


def _fields(records: Records, path: Path) -> list[_Field]:
    """A column for each key of the records. A key that holds only lists of values has one for each place in them."""
    longest: dict[str, int] = {}  # The length of each key's longest list.
    whole: set[str] = set()  # The keys that somewhere hold anything else, and so keep one column.
    most = scaled(_MOST_KEYS)
    for _, record in with_progress(records(), "records"):
        for key, value in _flattened(record, path).items() if isinstance(record, dict) else ():
            if key in whole:
                continue
            longest.setdefault(key, 0)
            if _is_flat_list(value) and len(value) <= _MOST_ITEMS:
                longest[key] = max(longest[key], len(value))
            elif value is not None:
                whole.add(key)
        if len(longest) > most:
            raise too_large(path, "the number of its different keys", most, "keys")
    fields = []
    for key, length in longest.items():
        if key in whole or not length:
            fields.append(_Field(key))
        else:
            fields += [_Field(key, place) for place in range(length)]
    return fields


def _source(records: Records, path: Path, **about: Any) -> Source:
    """Give the source of some records, with `about` for its other fields.

    Its `rows` have a cell for each item of a list, and its `with_lists` keep each list in one cell, for `spread`.
    """
    fields = _fields(records, path)
    keys = list(dict.fromkeys(_Field(field.key) for field in fields))
    rows = partial(_rows, records, path)
    return Source(Place(path), partial(rows, fields), with_lists=partial(rows, keys), noun="list", **about)


def _json_lines(file: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), start=1):
        yield from json_values(line, file.path, DECODER, number)


def _members(value: Any) -> dict[str, Any]:
    """Give what a path can reach from a value in one step, by the key of that step.

    A step into a list is a place from 0, or a key that all its records have, which gives the list of their values.
    """
    if not isinstance(value, list):
        return value if isinstance(value, dict) else {}
    members = {str(place): item for place, item in enumerate(value)}
    if value and all(isinstance(item, dict) for item in value):
        shared = [key for key in value[0] if all(key in record for record in value)]
        members |= {key: [record[key] for record in value] for key in shared}
    return members


def _records_at(value: Any, dotted: str, path: Path) -> list[Any]:
    """The records of the list or the object to which a path leads. An object's keys are a first column."""
    for key in filter(None, dotted.split(".")):
        members = _members(value)
        if key not in members:
            raise error_at(path, unknown("key", key, members), "worksheet")
        value = members[key]
    if not isinstance(value, (list, dict)) or not value:
        raise error_at(path, f"{short_repr(dotted)} leads to no table, but to {short_repr(value)}", "worksheet")
    items = value.values() if isinstance(value, dict) else value
    records = [item if isinstance(item, dict) else {_BARE: item} for item in items]
    if isinstance(value, list):
        return records
    return [{"": key, **record} for key, record in zip(value, records, strict=True)]


def _beside(members: dict[str, Any], dotted: str | None) -> dict[str, str]:
    """The single values of a document, except those that are cells of the table to which the `dotted` path leads."""
    values = {name: value for name, value in members.items() if isinstance(value, str)}
    if dotted is None or dotted in _lists_side_by_side(members):
        return values
    inside = "".join(f"{key}." for key in dotted.split(".") if key)
    return {name: value for name, value in values.items() if not name.startswith(inside)}


def _lists_side_by_side(members: dict[str, Any]) -> dict[str, list[Any]]:
    """The records of each object that is like {"weights": [7, 3], "payouts": [0, 3]}, by the path to that object.

    The list of weights or chances says how many rows there are. A list of another length is no column.
    """
    lists_by_owner: dict[str, dict[str, list[Any]]] = {}
    for name, value in members.items():
        if _is_flat_list(value):
            owner, _, key = name.rpartition(".")
            lists_by_owner.setdefault(owner, {})[key] = value
    tables = {}
    for owner, lists in lists_by_owner.items():
        odds = next((items for key, items in lists.items() if _ODDS.fullmatch(words(key))), [])
        columns = {key: items for key, items in lists.items() if len(items) == len(odds)}
        if odds and len(columns) > 1:
            tables[owner] = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return tables


def _only_path(document: Any) -> str | None:
    """The path to a document's table if it can have no other: a list, one list under a key, or numbered lists."""
    if not isinstance(document, dict):
        return "." if isinstance(document, list) and any(isinstance(item, list) for item in document) else None
    values = list(document.values())
    if len(values) == 1 and isinstance(values[0], list) and all(isinstance(item, list) for item in values[0]):
        return str(next(iter(document)))
    are_numbered = all(key[-1:].isdigit() for key in document)
    are_rows = len(values) > 1 and all(map(_is_flat_list, values))
    return "." if are_numbered and are_rows else None


def _tables(document: Any, members: dict[str, Any], dotted: str | None, path: Path) -> dict[str, list[Any]]:
    """The records of each table in a document, by its path. Raises `OddsError` if it has none.

    Lists of records come first, and then lists side by side. A `dotted` path that names none of those is followed.
    """
    lists = {name: value for name, value in members.items() if isinstance(value, list)}
    tables = {name: items for name, items in lists.items() if any(isinstance(item, dict) for item in items)}
    tables = tables or _lists_side_by_side(members)
    if dotted is not None and dotted.casefold() not in map(str.casefold, tables):
        return {dotted: _records_at(document, dotted, path)}
    if tables:
        return tables
    if only_path := _only_path(document):
        return {only_path: _records_at(document, only_path, path)}
    advice = f"give the dotted path to the table, as in {spelt('worksheet', 'KEY.KEY')}, or '.' for the whole"
    raise error_at(path, f'it has no list of records, like [{{"heading": 1, …}}, …]: {advice}', "worksheet")


def record_sources(file: TextFile, dotted: str | None) -> list[Source]:
    """A source for each list of records, which goes by the keys that lead to it, or for the `dotted` path."""
    path = file.path
    if not is_yaml(path) and _RECORD_A_LINE.match(file.opening()):  # JSON Lines are streamed.
        return [_source(partial(_json_lines, file), path, row_noun="line")]
    documents = documents_of(file)
    _, document = documents[0]
    has_more_documents = len(documents) > 1
    dotted = None if dotted is None else str(dotted)
    members = _flattened(document, path) if isinstance(document, dict) else {"": document}
    if isinstance(document, dict):
        is_a_line = path.suffix.lower() in (".jsonl", ".ndjson")
        has_lists = any(isinstance(value, list) for value in members.values())
        has_only_objects = all(isinstance(value, dict) for value in document.values())
        if dotted is None and has_only_objects and not has_lists and not is_a_line:
            dotted = "."  # Each of its objects is a row.
        # With no list to be the table, the document is itself a row, as each line of JSON Lines is.
        is_one_record = dotted is None and (is_a_line or not has_lists)
        if has_more_documents or is_one_record:
            return [_source(lambda: documents, path, row_noun="line")]
    if has_more_documents:
        problem = "it is not valid JSON: something follows its end"
        if is_yaml(path):
            problem = "a second document starts here"
        line, _ = documents[1]
        raise error_at(Place(path, line=line), f"{problem}: keep one table to a file")
    beside = _beside(members, dotted)
    return [
        _source(partial(enumerate, records, 1), path, names=(name,) if name else (), row_noun="record", beside=beside)
        for name, records in _tables(document, members, dotted, path).items()
    ]


def spread(source: Source, as_columns: bool) -> Source:
    """Give a source in which the items of the records' lists are cells, however long those lists are.

    With `as_columns` each list is a reel. Otherwise each list ends its record's row, which is as short as the list is.
    The source is given back as it is unless it has records, and just one of their keys holds lists.
    """
    if source.with_lists is None:
        return source
    (_, titles), *records = source.with_lists()
    list_columns = {column for _, cells in records for column, cell in enumerate(cells) if isinstance(cell, Unreadable)}
    if len(list_columns) != 1:
        return source
    column = list_columns.pop()
    lists = [_items_of(cells[column]) for _, cells in records]
    other_cells = [cells[:column] + cells[column + 1 :] for _, cells in records]
    if as_columns:
        headings = [_reel_heading(number, cells) for number, cells in enumerate(other_cells, start=1)]
        rows = [headings, *map(list, zip_longest(*lists, fillvalue=""))]
    else:
        key = titles.pop(column)
        titles += [_Field(key, place).title for place in range(max(map(len, lists)))]
        rows = [titles, *(cells + items for cells, items in zip(other_cells, lists, strict=True))]
    row_noun = "stop" if as_columns else "record"
    return replace(source, rows=lambda: (row for row in enumerate(rows)), row_noun=row_noun, with_lists=None)


def _items_of(cell: str) -> list[str]:
    """A cell for each item of the list that a cell holds. A single value is a list of one."""
    return list(map(_cell, cell.items)) if isinstance(cell, Unreadable) else [cell]


def _reel_heading(place: int, other_cells: list[str]) -> str:
    """The heading of a record's list as a reel, with the number that the record gives it, or else with its place."""
    name = next((cell for cell in other_cells if cell[-1:].isdigit()), place)
    return f"Reel {name}"
