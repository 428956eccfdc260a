"""Finding a table's header: on whichever sheet, in whichever list, with whichever delimiter."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.options import spelt
from oddsverify.readers.files import scaled
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.columns import Columns
from oddsverify.readers.tables.formats import sources_of
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.no_header import HEADER_WITHIN, Top, best_guess, why_no_header
from oddsverify.readers.tables.sources import Row, Source, letters

_LOOK_BELOW = 20


def top_of(source: Source) -> Top:
    """The first rows that hold anything, as far as they can be read."""
    rows: list[Row] = []
    try:
        with closing(source.rows()) as every:
            rows.extend(row for row in islice(every, scaled(HEADER_WITHIN) + 1) if any(row[1]))
    except OddsError as error:  # It may come of trying the wrong delimiter.
        return Top(source, rows, error)
    return Top(source, rows, None)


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


def _by_letters(tops: Sequence[Top], columns: Columns) -> Grid | None:
    """A table that has no header, if the user has named all that it needs by letters."""
    if not (guess := best_guess(tops, columns)) or guess.header[0] or columns.unmet(columns.chosen):
        return None
    titles = [letters(at) for at in range(len(guess.body[0][1]))]
    return Grid(guess.top.source, (0, titles)) if set(columns.chosen.values()) <= set(titles) else None


def open_grid(path: Path, columns: Columns, worksheet: str | None) -> Grid:
    sources = sources_of(path, columns.scheme.kind, worksheet)
    tops = [top_of(source) for source in sources if worksheet is not None or not source.is_hidden]
    fitting = [(*found, top) for top in tops if (found := _header_in(top.rows, columns))]
    best = max((fit for fit, _, _ in fitting), default=0)
    grids = [
        Grid(top.source, header, above=top.rows[: top.rows.index(header)])
        for fit, header, top in fitting
        if fit == best
    ]
    if not grids and (lettered := _by_letters(tops, columns)):
        grids = [lettered]
    if not grids:
        hidden = [source for source in sources if source.is_hidden and _header_in(top_of(source).rows, columns)]
        raise why_no_header(path, tops, columns, hidden)
    if len(grids) > 1 and grids[0].source.names:
        noun, names = grids[0].source.noun, [grid.source.names[0] for grid in grids]
        listed = ", ".join(map(short_repr, names[:12]))
        advice = f"pick one, as with {spelt('worksheet', names[0])}"
        raise error_at(path, f"each of the {noun}s {listed} could be {columns.scheme.kind}: {advice}", "worksheet")
    grid = max(grids, key=lambda grid: len(grid.titles))
    return replace(grid, is_named=bool(grid.source.names) and (worksheet is not None or len(sources) > 1))
