"""Finding a table's header: on whichever sheet, in whichever list, with whichever delimiter."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path

from oddsverify.errors import OddsError, error_at, short_repr, unknown
from oddsverify.options import naming, spelt
from oddsverify.readers.files import FACTOR, scaled
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.columns import Columns, columns_named
from oddsverify.readers.tables.formats import sources_of
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.sources import Row, Source, letters

_HEADER_WITHIN = 200
_LOOK_BELOW = 20
_MOST_LISTED = 20


class Top:
    """The first `rows` of a `source` that hold anything, and the `error` that ended them, if one did."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.rows: list[Row] = []
        self.error: OddsError | None = None
        try:
            with closing(source.rows()) as every:
                self.rows.extend(row for row in islice(every, scaled(_HEADER_WITHIN) + 1) if any(row[1]))
        except OddsError as error:  # It may come of trying the wrong delimiter.
            self.error = error


def _header_in(rows: Sequence[Row], columns: Columns) -> tuple[int, Row] | None:
    """The first row that fits best, with its fit. A title may fit too, but has no numbers under it."""
    fits = [columns.fit(cells) for _, cells in rows]
    if not (best := max(fits, default=0)):
        return None
    fitting = [at for at, fit in enumerate(fits) if fit == best]
    for at, stop in zip(fitting, [*fitting[1:], len(rows)], strict=True):
        found = columns.candidates(rows[at][1])
        places = [found[role][0] for need in columns.scheme.needs for role in need.roles if role in found]
        below = rows[at + 1 : min(stop, at + _LOOK_BELOW)]
        if any(looks_numeric(cells[place]) for _, cells in below for place in places if place < len(cells)):
            return best, rows[at]
    return best, rows[fitting[0]]


def _filled(row: Row) -> int:
    return sum(map(bool, row[1]))


def _numbers(row: Row) -> int:
    return sum(map(looks_numeric, row[1]))


def _header_and_body(rows: list[Row]) -> tuple[Row, list[Row]]:
    """By shape alone: the body starts at the first row that is about as full as any, and has numbers."""
    if rows and not rows[0][0]:  # The keys of records.
        return rows[0], rows[1:]
    widest = max((_filled(row) for row in rows if _numbers(row)), default=0)
    for at, row in enumerate(rows):
        if _numbers(row) and 2 * _filled(row) > widest:
            return rows[at - 1] if at > 0 and 2 * _filled(rows[at - 1]) > widest else (0, []), rows[at:]
    return (0, []), []


def _why_unknown(top: Top, header: Row, body: list[Row], columns: Columns) -> str:
    """The table's columns, and how to name them. Which to name is for the user alone to say."""
    if not body or all(_filled(row) == 1 and " " in row[1][0] for row in body):
        problem = f"no table starts in its first {scaled(_HEADER_WITHIN):,} rows (set {FACTOR}=10 to look further)"
        return f"{problem}: a table has numbers, in cells parted by tabs, semicolons, commas or bars"
    if columns.fit([cells[0] for _, cells in top.rows if sum(map(looks_numeric, cells[1:])) > 1]) == 2:
        return "its headings run down the first column: transpose the table"
    titles, (number, first) = header[1], body[0]
    listed = []
    for at, (title, cell) in enumerate(zip_longest(titles, first, fillvalue="")):
        if title or cell:
            listed.append(f"{letters(at)}{title and f' {short_repr(title, 40)}'} (such as {short_repr(cell, 20)})")
    seen = f"its columns are {', '.join(listed[:_MOST_LISTED])}" + (" and more" if listed[_MOST_LISTED:] else "")
    for role, name in columns.chosen.items():
        if titles and not columns_named(name, titles):
            return f"for the {role}, {unknown('heading', name, filter(None, titles))} ({seen})"
    needs = columns.unmet(columns.candidates(titles))
    missing = " or ".join(need.what for need in needs)
    problem = f"no column is known to hold {missing}" if titles else f"it has no header above row {number}"
    advice = f"Name each that is needed, by its heading or letter, with {naming('ROLE')}"
    roles = (f"{role} ({holds})" for need in columns.scheme.needs for role, holds in need.roles.items())
    return f"{problem}; {seen}. {advice}. The roles are {', '.join(roles)}"


def _by_letters(path: Path, sources: Sequence[Source], tops: Sequence[Top], columns: Columns) -> Grid:
    """A table with no header that fits. It is refused unless it has none, and the user has named columns by letters."""
    if not tops:
        raise error_at(path, f"all its sheets are hidden: name one with {spelt('worksheet')}", "worksheet")
    shapes = ((top, *_header_and_body(top.rows)) for top in tops)
    top, header, body = max(shapes, key=lambda shape: (sum(map(_numbers, shape[2][:20])), _filled(shape[1])))
    if body and not header[0] and not columns.unmet(columns.chosen):
        titles = [letters(at) for at in range(len(body[0][1]))]
        if set(columns.chosen.values()) <= set(titles):
            return Grid(top.source, (0, titles))
    if top.error:
        raise top.error
    problem = _why_unknown(top, header, body, columns)
    if names := [one.names[0] for one in sources if one.is_hidden and _header_in(Top(one).rows, columns)]:
        problem += f". The hidden sheet {short_repr(names[0])} was not read; {spelt('worksheet', names[0])} reads it"
    raise error_at(top.source.place, problem, "columns")


def check_is_one(sources: Sequence[Source], kind: str) -> None:
    if len(sources) > 1 and sources[0].names:
        listed = ", ".join(short_repr(source.names[0]) for source in sources[:12])
        problem = f"each of the {sources[0].noun}s {listed} could be {kind}"
        advice = f"pick one, as with {spelt('worksheet', sources[0].names[0])}"
        raise error_at(sources[0].place.file, f"{problem}: {advice}", "worksheet")


def open_grid(path: Path, columns: Columns, worksheet: str | None) -> Grid:
    sources = sources_of(path, columns.scheme.kind, worksheet)
    tops = [Top(source) for source in sources if worksheet is not None or not source.is_hidden]
    fitting = [(*found, top) for top in tops if (found := _header_in(top.rows, columns))]
    best = max((fit for fit, _, _ in fitting), default=0)
    headers = ((top, header) for fit, header, top in fitting if fit == best)
    grids = [Grid(top.source, header, above=top.rows[: top.rows.index(header)]) for top, header in headers]
    check_is_one([grid.source for grid in grids], columns.scheme.kind)
    grid = max(grids, key=lambda grid: len(grid.titles)) if grids else _by_letters(path, sources, tops, columns)
    return replace(grid, is_named=worksheet is not None or len(sources) > 1)
