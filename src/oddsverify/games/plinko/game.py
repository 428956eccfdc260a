"""Plinko: a ball bounces left or right at each row of pegs, and is paid by the pocket that it falls into."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from math import comb
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import Accept, accepting
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.fixed_odds import FixedOddsGame
from oddsverify.games.plinko.boards import ONLY_BET, PegBoard, doubts_about_symmetry, read_boards
from oddsverify.wagers.bet import Bet


def _bet_on(board: PegBoard) -> Bet:
    # A ball reaches pocket k by bouncing to the right at k of the rows.
    paths = {f"pocket{pocket}": comb(board.rows, pocket) for pocket in range(board.rows + 1)}
    return Bet(Distribution(paths), dict(zip(paths, board.multipliers, strict=True)))


def _words(name: str) -> list[str]:
    """The words and numbers of a name, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())


def _risk_words(board: PegBoard) -> list[str]:
    """The words of a board's name, without those that give its rows."""
    return [word for word in _words("_".join(board.keys)) if word not in (str(board.rows), "row", "rows")]


class Plinko(FixedOddsGame):
    """`pays` lists the gross multiplier of each pocket, from left to right. There is one row fewer than pockets.

    A mapping of such lists gives a bet for each, and nested names are joined with `_`, like `8_low`. Prizes are
    named from `pocket0` on the left. `accept` has the names of the doubts to accept.

    Raises `OddsError` for a list whose length does not fit the number of rows in its name, and `DoubtError` for one
    that is not the same from both ends.

    >>> low = ["5.6", "2.1", "1.1", 1, "0.5", 1, "1.1", "2.1", "5.6"]
    >>> Plinko(low).figure("rtp"), Plinko({8: {"low": low}}).figure("8_low.prizes.pocket0.probability")
    (Fraction(1267, 1280), Fraction(1, 256))
    """

    name = "plinko"
    assumptions = ("At each row the ball goes left or right with equal chances, whatever it did before.",)

    def __init__(self, pays: Sequence[Number] | Mapping[Any, Any], *, accept: Accept = ()) -> None:
        self._boards = read_boards(pays)
        self._bets = {name: _bet_on(board) for name, board in self._boards.items()}
        if not isinstance(pays, Mapping):
            self._main = ONLY_BET
        self._choices = ("rows", "risk") if any(map(_risk_words, self._boards.values())) else ("rows",)
        doubts = [note for board in self._boards.values() for note in doubts_about_symmetry(board)]
        with accepting(accept):
            self._note(*doubts)

    def bet(self, rows: Number | None = None, risk: str | None = None) -> Bet:
        """The one bet with so many `rows` at a `risk` level. Either may be left out if the other is enough."""
        boards = list(self._boards.values())
        if rows is not None:
            count = whole(rows, "the number of rows", 1)
            boards = [board for board in boards if board.rows == count]
        if risk is not None:
            boards = [board for board in boards if _risk_words(board) == _words(str(risk))]
        if len(boards) != 1:
            problem = f"{len(boards) or 'no'} bets have rows={short_repr(rows)} and risk={short_repr(risk)}"
            raise OddsError(f"{problem}: give those of one of {short_repr(list(self._boards), 200)}")
        return self.bets[boards[0].name]

    def __repr__(self) -> str:
        return f"<Plinko: bets {list(self._bets)}>"
