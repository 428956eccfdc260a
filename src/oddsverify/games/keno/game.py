"""Keno: pick some numbers, and be paid by how many of them are drawn."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import Accept, accepting
from oddsverify.errors import LimitError, OddsError, short_repr, unknown
from oddsverify.games.fixed_odds import FixedOddsGame
from oddsverify.games.keno.pays import Blower, Ticket, doubts_about_order, read_pays
from oddsverify.wagers.bet import Bet

MOST_BALLS = 1000


def read_blower(balls: Number, drawn: Number) -> Blower:
    """The machine that a user describes. Raises `OddsError` unless it leaves some of its balls undrawn."""
    blower = Blower(whole(balls, "the number of balls", 2), whole(drawn, "the number of balls drawn", 1))
    if blower.balls > MOST_BALLS:
        raise LimitError(f"there are more balls than the limit of {MOST_BALLS:,}: write such a lottery as a Bet")
    if blower.drawn >= blower.balls:
        raise OddsError(f"drawn must be less than the {blower.balls} balls: most games draw 20 of 80, or 10 of 40")
    return blower


class Keno(FixedOddsGame):
    """Of so many `balls`, so many are `drawn`. There is a bet for each number of picks, named like `picks3`.

    `pays` maps the picks to their gross multipliers: a mapping from the number of catches, or a list that starts at
    no catches. The names of risk levels may be nested outside the picks or inside, and give bets like `low_picks3`.
    A prize is named like `catch2`. `accept` has the names of the doubts to accept.

    Raises `OddsError` for more catches than picks, more picks than balls, a prize that cannot be won, and a list that
    is too short. Raises `DoubtError` if prizes fall as the catches grow, other than from a prize for catching few.

    >>> keno = Keno({1: {1: "3.8"}, 3: [0, 0, 1, 42]}, balls=80, drawn=20)
    >>> keno.figure("picks1.rtp"), keno.figure("picks3.prizes.catch3.probability")
    (Fraction(19, 20), Fraction(57, 4108))
    """

    name = "keno"
    assumptions = ("Every set of drawn balls is equally likely, and no prize is shared or limited across tickets.",)

    def __init__(self, pays: Mapping[Any, Any], *, balls: Number, drawn: Number, accept: Accept = ()) -> None:
        self._blower = read_blower(balls, drawn)
        tables = read_pays(pays, self._blower)
        self._bets = {ticket.name: self._bet_on(ticket.picks, prizes) for ticket, prizes in tables.items()}
        self._tickets = tuple(tables)
        self._choices = ("picks", "risk") if any(ticket.risk for ticket in tables) else ("picks",)
        doubts = [note for ticket, prizes in tables.items() for note in doubts_about_order(ticket, prizes)]
        with accepting(accept):
            self._note(*doubts)

    def _bet_on(self, picks: int, multipliers: Mapping[int, Fraction]) -> Bet:
        weights = {f"catch{catches}": self._blower.tickets(picks, catches) for catches in multipliers}
        pays = {f"catch{catches}": prize for catches, prize in multipliers.items()}
        return Bet(Distribution(weights), pays)

    def bet(self, picks: Number, risk: str | None = None) -> Bet:
        """The one bet with so many `picks` at a `risk` level, which is not needed where there is only one."""
        if isinstance(picks, str) and len(re.findall(r"\d+(?:\.\d+)?", picks)) > 1:
            raise OddsError(f"picks is how many numbers were picked, and not {short_repr(picks)}: give their count")
        wanted = Ticket("" if risk is None else str(risk), whole(picks, "the number of picks", 1))
        if wanted.name in self._bets:
            return self.bets[wanted.name]
        tickets = [ticket for ticket in self._tickets if ticket.picks == wanted.picks]
        if risk is not None:
            tickets = [ticket for ticket in tickets if ticket.name.casefold() == wanted.name.casefold()]
        elif tickets and len({ticket.risk for ticket in self._tickets}) > 1:
            raise OddsError("the game has several risk levels: give one, which a log has in a column named risk")
        if len(tickets) != 1:
            raise unknown("bet", wanted.name, self._bets)
        return self.bets[tickets[0].name]

    def _facts(self) -> dict[str, int]:
        return {"balls": self._blower.balls, "drawn": self._blower.drawn}

    def __repr__(self) -> str:
        return f"<Keno: {self._blower.drawn} of {self._blower.balls} balls, bets {list(self._bets)}>"
