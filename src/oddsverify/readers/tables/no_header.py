"""Saying why no header was found, and which options would read the file."""

from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from oddsverify.errors import OddsError, error_at, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.files import FACTOR, scaled
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.columns import Columns, columns_named
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import read_heading
from oddsverify.readers.tables.sources import Row, Source, letters

HEADER_WITHIN = 200
_FURTHER = 50  # How many times as far a header is looked for, to say that it is too far down.


class Top(NamedTuple):
    """The first `rows` of a `source`, and the `error` that ended them, if one did."""

    source: Source
    rows: list[Row]
    error: OddsError | None


class Guess(NamedTuple):
    """Where a table seems to stand. Its `header` is (0, []) if it has none."""

    top: Top
    header: Row
    body: list[Row]


def _filled(row: Row) -> int:
    return sum(map(bool, row[1]))


def _numbers(row: Row) -> int:
    return sum(map(looks_numeric, row[1]))


def _guess(top: Top) -> Guess | None:
    """The body starts at the first row that is about as full as any, and has numbers. A header stands above it."""
    if top.rows and not top.rows[0][0]:
        return Guess(top, top.rows[0], top.rows[1:])
    widest = max((_filled(row) for row in top.rows if _numbers(row)), default=0)
    start = next((at for at, row in enumerate(top.rows) if _numbers(row) and 2 * _filled(row) > widest), None)
    if start is None:
        return Guess(top, max(top.rows, key=_filled), []) if top.rows else None
    above = top.rows[start - 1] if start else (0, [])
    is_header = 2 * _filled(above) > widest
    return Guess(top, above if is_header else (0, []), top.rows[start:])


def best_guess(tops: Sequence[Top], columns: Columns) -> Guess | None:
    def merit(guess: Guess) -> tuple[int, int, int]:
        numbers = sum(map(_numbers, guess.body[:20]))
        return len(columns.candidates(guess.header[1])) * bool(numbers), numbers, _filled(guess.header)

    return max(filter(None, map(_guess, tops)), key=merit, default=None)


def _listed(titles: Sequence[str]) -> str:
    named = [short_repr(title, 40) for title in titles if title]
    return ", ".join(named[:20]) + (f" and {len(named) - 20:,} more" if len(named) > 20 else "")


def _far_header(tops: Sequence[Top], columns: Columns) -> int | None:
    within = scaled(HEADER_WITHIN)
    for top in tops:
        with suppress(OddsError), closing(top.source.rows()) as rows:
            for number, cells in islice(rows, within, _FURTHER * within):
                if not any(cell[:1].isdigit() for cell in cells) and columns.fit(cells):
                    return number
    return None


def _advice(guess: Guess, columns: Columns) -> str:
    """Options that name the likeliest columns, and the other roles that those may have."""
    width = max(len(cells) for _, cells in [guess.header, *guess.body])
    titles = guess.header[1] or [letters(at) for at in range(width)]
    found = columns.candidates(titles) if guess.header[1] else {}
    cells = {at: [row[at] for _, row in guess.body if at < len(row) and row[at]] for at in range(len(titles))}
    numeric = {at: held for at, held in cells.items() if 2 * sum(map(looks_numeric, held)) > len(held)}
    # A column that is taken for words, or that could meet either need, is given out anew.
    ranks = columns.scheme.ranks
    kept = {
        role: places[0]
        for role, places in found.items()
        if role in columns.chosen or (places[0] in numeric and len(ranks(read_heading(titles[places[0]]))) == 1)
    }
    needs = columns.unmet(kept)
    free = {at: held for at, held in numeric.items() if at not in kept.values()}
    picked = columns.scheme.likeliest(needs, titles, free) if len(free) >= len(needs) else {}
    grid = Grid(guess.top.source, (0, titles))
    naming = {role: grid.key(at) for role, at in picked.items()} or {need.roles[0]: "HEADING" for need in needs}
    options = spelt("columns", naming)
    roles = "; ".join(f"for {need.what}, {', '.join(need.roles)}" for need in needs if len(need.roles) > 1)
    advice = f"if that is what they hold, give {options}" if picked else f"name them with {options}"
    return advice + (f" (the roles are: {roles})" if roles else "")


def _cause(guess: Guess, columns: Columns) -> str:
    (number, titles), source = guess.header, guess.top.source
    is_one_column = source.delimiter and max(map(_filled, guess.top.rows)) == 1
    if is_one_column and (not guess.body or " " in guess.body[0][1][0]):
        line = _listed(titles or guess.body[0][1])
        return f"it is no table: no tab, semicolon, comma or bar parts its lines, such as {line}, into cells"
    if not titles:
        first = guess.body[0]
        return f"it has no header, since row {first[0]} holds {_listed(first[1])}: {_advice(guess, columns)}"
    seen = f"the headings{f' in row {number}' if number else ''} are {_listed(titles)}"
    for role, name in columns.chosen.items():
        if not columns_named(name, titles):
            return f"for the {role}, {unknown('heading', name, filter(None, titles))} ({seen})"
    if not guess.body:
        return f"it has no row of numbers; {seen}"
    missing = [f"{need.what} (such as {need.usual})" for need in columns.unmet(columns.candidates(titles))]
    return f"no column is known to hold {' or '.join(missing)}, and {seen}: {_advice(guess, columns)}"


def _is_on_its_side(top: Top, columns: Columns) -> bool:
    first_cells = [cells[0] for _, cells in top.rows if sum(map(looks_numeric, cells[1:])) > 1]
    return columns.fit(first_cells) == 2


def why_no_header(path: Path, tops: Sequence[Top], columns: Columns, hidden: Sequence[Source]) -> OddsError:
    """`hidden` are the hidden sheets that would do."""
    guess = best_guess(tops, columns)
    if error := guess.top.error if guess and guess.body else next((top.error for top in tops if top.error), None):
        return error
    if row := _far_header(tops, columns):
        problem = f"its header is in row {row:,}, past the limit of {scaled(HEADER_WITHIN):,}"
        return error_at(path, f"{problem}: set {FACTOR}={row // HEADER_WITHIN + 1}")
    if guess and _is_on_its_side(guess.top, columns):
        return error_at(guess.top.source.place, "its headings run down the first column: transpose the table")
    problem = _cause(guess, columns) if guess else "it shows nothing"
    for source in hidden[:1]:
        name = source.names[0]
        problem += f". The hidden sheet {short_repr(name)} was not read; {spelt('worksheet', name)} reads it"
    return error_at(guess.top.source.place if guess else path, problem, "columns")
