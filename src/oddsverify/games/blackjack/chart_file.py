"""A chart from a table, which has a row for each hand and a column for each up card.

The library's one reader of tables cuts the file into cells. Here is only what the cells mean in blackjack.
"""

import re
from collections.abc import Iterator, Sequence

from oddsverify.arithmetic.reading import tidy
from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.games.blackjack.chart import ROWS, Chart, Play, as_play, read_play
from oddsverify.games.game import Provenance
from oddsverify.readers.files import as_path, digest
from oddsverify.readers.findings import provenance_of
from oddsverify.readers.tables.formats import sources_of
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headers import top_of
from oddsverify.readers.tables.sources import Row

_KIND = "a text file"  # Whose limit on size holds.
_CARD = r"10|[2-9]|ace|ten|[atjqk]"
_UP_CARD = re.compile(rf"(?:dealer|up|vs?\.?)?[ _]?(11?|{_CARD})")
_SECTION = re.compile(r"(hard|soft|pair|split)(?:s|ting)?(?: (?:totals?|hands?|splitting|pairs))?:?")
_TWO_CARDS = re.compile(rf"({_CARD}) ?[-,/ ]? ?({_CARD})")
_NAMED = re.compile(rf"(hard|soft|pair|[hsp])?(?:s? of)?[ _]?(\d+|{_CARD})(?:'?s)?")
_RANGE = re.compile(r"(.+?)(?: to | - |(?!.* (?:to|-) )-)(.+)")  # A bare dash may be one of "A-2 to A-3".
_AND_UP = re.compile(r"(.+?) ?(?:\+|(?:or|and) (?:more|up|higher|over))")
_AND_DOWN = re.compile(r"(.+?) ?(?:or|and) (?:less|lower|under)")
_KINDS = {"h": "hard", "s": "soft", "p": "pair", "split": "pair"}


def _card(text: str) -> str:
    if text in ("a", "ace", "1", "11"):
        return "A"
    return "T" if text in ("10", "t", "ten", "j", "q", "k") else text


def _up_cards(cells: Sequence[str]) -> dict[int, str]:
    """By column, if the row is a header."""
    found = {at: _card(match[1]) for at, cell in enumerate(cells) if (match := _UP_CARD.fullmatch(tidy(cell)))}
    return found if len(found) > 2 and not any(as_play(cell) for cell in cells[min(found) :]) else {}


def _section(texts: Sequence[str]) -> str | None:
    """The kind of hand that one of these names, as "Soft totals" does."""
    named = (match[1] for text in texts if (match := _SECTION.fullmatch(tidy(text))))
    return next((_KINDS.get(kind, kind) for kind in named), None)


def _one_row(text: str, kind: str) -> str | None:
    """A bare number is a hand of this `kind`."""
    row = None
    if cards := _TWO_CARDS.fullmatch(text):
        first, second = sorted(map(_card, cards.groups()), key=lambda card: card != "A")
        if first == second:
            row = f"pair {first}"
        elif first == "A":
            row = f"soft {21 if second == 'T' else 11 + int(second)}"
    if row is None and (named := _NAMED.fullmatch(text)):
        kind = _KINDS.get(named[1], named[1]) or kind
        row = f"{kind} {_card(named[2]) if kind == 'pair' else named[2]}"
    return row if row in ROWS else None


def rows_named(label: str, kind: str) -> list[str]:
    """The rows of a chart that a label stands for, such as "A,7", "13-16" or "17+"; none if it is no hand."""
    text = tidy(label).replace("–", "-")
    if row := _one_row(text, kind):
        return [row]
    found = _RANGE.fullmatch(text) or _AND_UP.fullmatch(text) or _AND_DOWN.fullmatch(text)
    if not found or not (start := _one_row(found[1], kind)):
        return []
    kind = start.split()[0]
    alike = [row for row in ROWS if row.startswith(kind)]
    end = _one_row(found[2], kind) if found.re is _RANGE else alike[-1 if found.re is _AND_UP else 0]
    if end not in alike:
        return []
    low, high = alike.index(start), alike.index(end)
    # A range runs upward, since "10-6" may as well be two cards.
    return alike[: low + 1] if found.re is _AND_DOWN else alike[low : high + 1]


def _label_column(grid: Grid, rows: Sequence[Row]) -> int:
    """The one in which the most cells name hands."""
    others = [at for at in range(len(grid.titles)) if at not in _up_cards(grid.titles)]
    if not others:
        raise grid.error(grid.header[0], None, "every column is an up card's: add one that names the hands")
    return max(others, key=lambda at: sum(bool(rows_named(cells[at], "hard")) for _, cells in rows))


def _plays(grid: Grid, rows: Sequence[Row], labels: int) -> Iterator[tuple[int, int, tuple[str, str], Play]]:
    """Each with the row and column that it stands in, and its cell of the chart."""
    ups, kind = _up_cards(grid.titles), _section(grid.source.names) or "hard"
    for number, cells in [*grid.above, grid.header, *rows]:
        is_title = sum(map(bool, cells)) == 1
        kind = _section([cell for at, cell in enumerate(cells) if is_title or at not in ups]) or kind
        if number <= grid.header[0]:
            continue
        if header := _up_cards(cells):
            ups = header
            continue
        filled = {at: cells[at] for at in ups if at < len(cells) and cells[at]}
        names = rows_named(cells[labels], kind)
        if not names and sum(bool(as_play(cell)) for cell in filled.values()) > len(ups) / 2:
            advice = 'write it like "hard 16", "13-16", "soft 18", "A,7", "pair 8" or "8,8"'
            raise grid.error(number, labels, f"{short_repr(cells[labels])} names no {kind} hand: {advice}")
        for name in names:
            for at, cell in filled.items():
                try:
                    yield number, at, (name, ups[at]), read_play(cell, name)
                except OddsError as error:
                    raise grid.error(number, at, error) from None


def read_chart(location: object) -> tuple[Chart, Provenance]:
    """From all the file's tables that have up cards for headings, since hard, soft and pairs often have one each."""
    path = as_path(location)
    tops = [top_of(source) for source in sources_of(path, _KIND, None) if not source.is_hidden]
    plays: dict[tuple[str, str], Play] = {}
    reading, findings = list[str](), list[str]()
    for top in tops:
        if (start := next((at for at, (_, cells) in enumerate(top.rows) if _up_cards(cells)), None)) is None:
            continue
        grid = Grid(top.source, top.rows[start], len(tops) > 1 and bool(top.source.names), top.rows[:start])
        rows = list(grid.rows())
        labels, used = _label_column(grid, rows), []
        for number, column, cell, play in _plays(grid, rows, labels):
            if (earlier := plays.setdefault(cell, play)).letters != play.letters:
                problem = f"{cell[0]} against {cell[1]} is {play.letters} here, and {earlier.letters} earlier"
                raise grid.error(number, column, f"{problem}: keep one chart in a file, and say which hands are soft")
            used.append(number)
        if used:
            reading.append(f"Chart: {grid.extent(used[0], used[-1])}, with the hands in {grid.column(labels)}.")
            findings += grid.doubts(dict.fromkeys(used), _up_cards(grid.titles))
    if not plays:
        shape = "a header with the up cards, 2 to 10 and A, and under it a row for each hand"
        raise next((top.error for top in tops if top.error), error_at(path, f"it has no chart, which is {shape}"))
    return Chart(plays), provenance_of({path.name: digest(path, _KIND)}, findings, reading)
