"""A strategy chart: a play for each total and each pair, against each up card.

A *play* is the moves to try in turn, and is written as letters: "Ds" is to double, or else to stand.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from oddsverify.errors import OddsError, errors_about, short_repr
from oddsverify.games.blackjack.cards import ACE, NAMES, best_total

ChartCell = tuple[str, str]  # The name of a row, and that of an up card.

UP_CARDS = (*NAMES[1:], NAMES[0])
ROWS = (
    *(f"hard {total}" for total in range(4, 22)),
    *(f"soft {total}" for total in range(12, 22)),
    *(f"pair {card}" for card in UP_CARDS),
)
# A pair that may not be split is played as its total.
PLAYS = {
    "S": ("stand",),
    "H": ("hit",),
    "D": ("double", "hit"),
    "Ds": ("double", "stand"),
    "P": ("split",),
    "R": ("surrender", "hit"),
    "Rs": ("surrender", "stand"),
    "Rp": ("surrender", "split"),
}
# Most charts have no row for these totals, since nobody plays them otherwise.
OBVIOUS_MOVES = {"hard 4": "hit", "soft 12": "hit", "hard 20": "stand", "hard 21": "stand", "soft 21": "stand"}

_SPELLINGS = {
    **{letters.lower(): letters for letters in PLAYS},
    "dh": "D",
    "rh": "R",
    "stand": "S",
    "hit": "H",
    "double": "D",
    "split": "P",
    "surrender": "R",
}


class ChartPlay(str):
    """A play. As text it is its first move, and its `letters` also say what to do where that move is not allowed."""

    letters: str

    def __new__(cls, letters: str) -> Self:
        play = super().__new__(cls, PLAYS[letters][0])
        play.letters = letters
        return play

    def __getnewargs__(self) -> tuple[str]:
        return (self.letters,)


def as_play(written: object) -> ChartPlay | None:
    """Return the play that has these letters or this first move, or None if there is none."""
    if isinstance(written, ChartPlay):
        return written
    if not isinstance(written, str):
        return None
    text = re.sub(r"\s", "", written.lower())
    if text == "sp":  # This comes before slashes are dropped, since "S/P" would be two moves.
        return ChartPlay("P")
    letters = _SPELLINGS.get(text.replace("/", ""))
    return ChartPlay(letters) if letters else None


def read_play(written: object, row: str) -> ChartPlay:
    """Return the play in a cell of this row. Raises `OddsError` if it is no play, or splits a hand that is no pair."""
    play = as_play(written)
    if play is None:
        raise OddsError(f"{short_repr(written)} is no play: write one of {', '.join(PLAYS)}")
    if "split" in PLAYS[play.letters] and not row.startswith("pair"):
        raise OddsError(f"{play.letters} splits, and {row} is no pair: give each pair a row of its own")
    return play


def _as_cell(key: object) -> ChartCell | None:
    """Return the cell that a user's key names, or None if there is none. A ten may be "T" or 10, and an ace 1."""
    if not isinstance(key, tuple) or len(key) != 2:
        return None
    row = str(key[0]).replace("pair 10", "pair T")
    up = str(key[1])
    up = {"10": "T", "1": "A"}.get(up, up)
    return (row, up) if row in ROWS and up in UP_CARDS else None


def _no_such_cell(key: object) -> str:
    return f"no cell {key!r}: give a row and an up card, such as ('hard 11', '6') or ('pair T', 'A')"


class Chart(Mapping[tuple[str, str], str]):
    """The first `moves` of a strategy by total and up card, as in `chart["hard 11", "6"]`. It prints as a table.

    Each cell also keeps what to do where its move is not allowed, which its letters show.

    >>> from oddsverify.games import Blackjack
    >>> Blackjack(decks=None).chart()["pair 8", "T"]
    'split'
    """

    def __init__(self, moves: Mapping[tuple[str, str], str]) -> None:
        self._plays: dict[ChartCell, ChartPlay] = {}
        for key, move in moves.items():
            cell = _as_cell(key)
            if cell is None:
                raise OddsError(f"a chart has {_no_such_cell(key)}")
            row, up = cell
            with errors_about(f"{row} against {up}"):
                self._plays[cell] = read_play(move, row)

    def __getitem__(self, key: tuple[str, str]) -> str:
        cell = _as_cell(key)
        if cell not in self._plays:
            raise KeyError(_no_such_cell(key))
        return self._plays[cell]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._plays)

    def __len__(self) -> int:
        return len(self._plays)

    def _table(self, table_format: str) -> str:
        from tabulate import tabulate

        return tabulate(chart_rows(self), ["", *UP_CARDS], table_format, disable_numparse=True)

    def __repr__(self) -> str:
        return f"{self._table('simple')}\n\n{legend(self)}"

    def _repr_html_(self) -> str:
        return f"{self._table('html')}<p>{legend(self)}</p>"


def letters_in(chart: Chart, row: str, up: str) -> str:
    """Return the letters of the play in a cell, or empty text where the chart has a gap."""
    play = chart._plays.get((row, up))
    return play.letters if play else ""


def chart_rows(chart: Chart) -> list[list[str]]:
    """Return the chart as a table. Each row has its name, and then the letters for each up card."""
    names = dict.fromkeys(row for row, _ in chart)
    return [[row, *(letters_in(chart, row, up) for up in UP_CARDS)] for row in names]


def legend(chart: Chart) -> str:
    """Return what the letters in a chart mean, as in "S stand, D double or else hit"."""
    used = {letters_in(chart, row, up) for row, up in chart}
    return ", ".join(f"{letters} {' or else '.join(moves)}" for letters, moves in PLAYS.items() if letters in used)


def row_of_total(cards: Sequence[int]) -> str:
    """Return the name of the row for the total of these values, such as "soft 18"."""
    hard = sum(cards)
    total = best_total(hard, ACE in cards)
    return f"hard {total}" if total == hard else f"soft {total}"


def row_of(cards: Sequence[int]) -> str:
    """Return the name of the row for a hand of these values: that of its pair if it is one, or else of its total."""
    if len(cards) == 2 and cards[0] == cards[1]:
        return f"pair {NAMES[cards[0] - 1]}"
    return row_of_total(cards)
