"""The rows of a log that are rounds of one game."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from oddsverify.readers.tables import selecting
from oddsverify.readers.tables.grids import Column, Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row

_MOST_GAMES = 50
_OTHER_GAMES = "slot title product machine"
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")
_TOTALS_START = frozenset("tTgGsSaAmM")


@lru_cache(maxsize=4096)
def _is_meant(wanted: str, cell: str) -> bool:
    return bool(selecting.value_among(wanted, [cell]))


class Picker:
    """`used` are the columns that have a role, and `bets` the names that a round's first cell may hold."""

    def __init__(self, grid: Grid, where: Mapping[str, str], used: Collection[int], bets: Collection[str]) -> None:
        self._grid, self._bets = grid, bets
        named = selecting.where_columns(grid, where)
        self._wanted = {at: value for at, value in named.items() if value != selecting.ANY}
        self.settled = set(named)
        others = (column for column in grid.columns if column not in {*used, *named})
        self._games = [column for column in others if selecting.names_a_game(column.heading, _OTHER_GAMES)]

    def _is_round(self, cells: list[str]) -> bool:
        first = cells[0]
        is_total = first[:1] in _TOTALS_START and words(first) in _TOTALS
        return cells != self._grid.titles and not (is_total and first not in self._bets)

    def rows(self) -> Iterator[Row]:
        passed_over: dict[Column, dict[str, None]] = {at: {} for at in self._wanted}
        games: dict[Column, dict[str, None]] = {at: {} for at in self._games}
        rounds = 0
        for row in self._grid.rows():
            cells = row[1]
            if not self._is_round(cells):
                continue
            for at, wanted in self._wanted.items():
                if not _is_meant(wanted, cells[at]):
                    if len(passed_over[at]) < _MOST_GAMES:
                        passed_over[at][cells[at]] = None
                    break
            else:
                for at, seen in games.items():
                    if cells[at] not in seen and len(seen) <= _MOST_GAMES:
                        seen[cells[at]] = None
                        self._check_games(at, seen, rounds=0)
                rounds += 1
                yield row
        for at, seen in reversed(passed_over.items()):
            if seen and not rounds:
                raise selecting.nothing_picked(self._grid, at.title, self._wanted[at], seen)
        for at, seen in games.items():
            self._check_games(at, seen, rounds)

    def _check_games(self, at: Column, seen: Collection[str], rounds: int) -> None:
        """Under "Game", codes and numbers that hardly repeat are those of rounds. Words are the names of games."""
        values = list({value.casefold(): value for value in seen if value}.values())
        are_words = all(any(len(word) > 2 and word.isalpha() for word in value.split()) for value in values)
        are_codes_of_rounds = len({value.rstrip("0123456789") for value in values}) == 1
        repeat = len(seen) <= _MOST_GAMES and rounds >= 2 * len(seen)
        if len(values) > 1 and (repeat or (are_words and not are_codes_of_rounds)):
            raise selecting.several_games(self._grid, at, values)
