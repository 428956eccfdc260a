"""Keeping the games of one file apart: picking the rows of one, and refusing to pool several."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.layout import Layout
from oddsverify.readers.prize_tables.row_kinds import Line
from oddsverify.readers.tables import selecting
from oddsverify.readers.tables.columns import columns_named
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.selecting import ANY, how_to_pick, names_a_game, several_games

SECTION = "section"  # Picks by a row's section, unless a column has this heading.

_OTHER_GAMES = (
    "bet wager stake price cost ticket ticketprice ticketcost denomination denom coinsbet coinsplayed betlevel betsize "
    "betamount table machine title slot rows pins mines picks spots spotsplayed decks phase edition "
    "case box chest crate banner wheel pool sidebet"
)
_PARTS_OF_A_ROUND = re.compile(r"colou?r|suit|symbol|segment|sector|side|reel|die\b|dice|card|coin|first|second|\d")
_GROUPS = ("category", "type", "kind", "group", "class", "tier", "feature", "source", "rarity")
_MODE_TITLE = re.compile(r"\b(games?|modes?|variant|version|free spins|pay ?table|risk|volatility|difficulty)\b")


class Entry(NamedTuple):
    """A prize: its `line`, its `label`, its `share` (a weight or a chance) and its gross `payout`."""

    line: Line
    label: str
    share: Fraction
    payout: Fraction


def _filled_down(lines: Sequence[Line], at: int) -> dict[int, str]:
    """Each row's value in a column. Where every value is written just once, it holds until the next, as if merged."""
    written = [line.cells[at] for line in lines if line.kind == "entry"]
    is_merged = bool(written and written[0]) and max(Counter(filter(None, written)).values()) == 1
    values, above = {}, ""
    for line in lines:
        above = (line.cells[at] or above) if line.kind == "entry" else above
        values[line.row] = above if is_merged and line.kind == "entry" else line.cells[at]
    return values


def _grouped(entries: Iterable[Entry], values: Mapping[int, str]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(values[entry.line.row], []).append(entry)
    return groups


class Selection:
    """The `lines` that `where` leaves, and the columns or the sections that it has `settled`."""

    def __init__(self, grid: Grid, lines: Sequence[Line], where: Mapping[str, str]) -> None:
        self._grid, self._every, self.lines = grid, lines, list(lines)
        self._sections = {line.row: str(line.section) for line in lines}
        by_column = dict(where)
        names = [name for name in where if name.casefold() == SECTION and not columns_named(name, grid.titles)]
        self.settles_sections = bool(names)
        for name in names:
            self._keep(name, by_column.pop(name), self._sections)
        wanted = selecting.where_columns(grid, by_column)
        self.settled = set(wanted)
        for column, value in wanted.items():
            values = _filled_down(lines, column)
            unclear = [line for line in self.lines if line.kind == "entry" and not values[line.row]]
            if unclear and value not in ("", ANY):
                problem = f"the cell is empty, so the row may or may not belong to {short_repr(value)}: fill it in"
                raise grid.error(unclear[0].row, column, problem)
            self._keep(column.title, value, values)

    def _keep(self, name: str, wanted: str, values: Mapping[int, str]) -> None:
        if wanted == ANY:
            return
        seen = [values[line.row] for line in self.lines if line.kind == "entry"]
        if not (meant := selecting.value_among(wanted, seen)):
            raise selecting.nothing_picked(self._grid, name, wanted, seen)
        # A total that names no game may be of several, so it goes too.
        self.lines = [line for line in self.lines if values[line.row] in meant]

    def check_headings(self, layout: Layout, loses: bool) -> None:
        """Refuse a column that is headed like "Game" or "Mode", and has several values."""
        rows = [line.row for line in self.lines if line.kind == "entry"]
        for column in self._grid.columns:
            if column in {layout.share, layout.payout, *self.settled} or not names_a_game(column.heading, _OTHER_GAMES):
                continue
            values = _filled_down(self._every, column)
            counts = Counter(values[row] for row in rows if values[row])
            # With a value for each row, it only names the prizes: unless each row is a bet with one way to win.
            are_bets = not loses and names_a_game(column.heading, "bet wager")
            if len(counts) > 1 and (are_bets or max(counts.values()) > 1):
                raise several_games(self._grid, column, list(counts))

    def check_shape(self, layout: Layout, entries: Sequence[Entry], by_chance: bool) -> Iterator[str]:
        """Refuse a column or sections that part the prizes into what look like whole games, by any name.

        Under a heading that usually groups one game's prizes, that is only a warning.
        """
        for column in self._grid.columns:
            if column in {layout.share, layout.payout, *self.settled}:
                continue
            groups = _grouped(entries, _filled_down(self._every, column))
            is_part = bool(_PARTS_OF_A_ROUND.search(" ".join(column.heading.nouns))) and not by_chance
            if len(groups) > 1 and "" not in groups and not is_part and _are_games(groups.values(), by_chance):
                if by_chance or column.heading.head not in _GROUPS:
                    raise several_games(self._grid, column, list(groups))
                problem = f"each group under {column.name} has a losing row of its own, and all were counted"
                yield Doubt(f"{problem}: {how_to_pick(column.key, next(iter(groups)))}")
                return
        sections = _grouped(entries, self._sections)
        if len(sections) > 1 and not self.settles_sections and self._are_tables(list(sections.values()), by_chance):
            raise self.several_sections(entries, "each look like a game or mode of its own")

    def _are_tables(self, sections: Sequence[Sequence[Entry]], by_chance: bool) -> bool:
        if sum(_are_games([section], by_chance) for section in sections) > 1:
            return True
        between = [line for line in self.lines if sections[0][0].line.row < line.row < sections[-1][0].line.row]
        if any(line.kind == "note" and _MODE_TITLE.search(words(line.text[:100])) for line in between):
            return not by_chance or sum(entry.share for section in sections for entry in section) != 1
        labels = [[entry.label for entry in section] for section in sections]
        has_groups = any(column.heading.head in _GROUPS for column in self._grid.columns)
        if all(labels[0]) and len(labels[0]) > 1 and labels[0] == labels[1] and not (has_groups or self.settled):
            return True
        names = [{entry.label or entry.payout for entry in section} for section in sections]
        return any(line.kind == "header" for line in between) and sum(map(len, names)) > len(set().union(*names))

    def several_sections(self, entries: Sequence[Entry], problem: str) -> OddsError:
        sections = _grouped(entries, self._sections)
        listed = [f"{name} (from row {section[0].line.row})" for name, section in sections.items()]
        advice = how_to_pick(SECTION, next(iter(sections)))
        return error_at(self._grid.place, f"the sections {', '.join(listed[:8])} {problem}: {advice}", "where")


def _are_games(groups: Iterable[Sequence[Entry]], by_chance: bool) -> bool:
    """Whether each group has chances that total about 1, or weights with one losing row beside its prizes."""
    if by_chance:
        return all(len(group) > 1 and 49 < 50 * sum(entry.share for entry in group) < 51 for group in groups)
    return all(len(group) > 1 and sum(not entry.payout for entry in group) == 1 for group in groups)
