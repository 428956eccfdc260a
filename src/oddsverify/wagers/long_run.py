"""A wager whose rounds depend on each other, so that its figures are those of one round in the long run."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NoReturn

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.reading import Number
from oddsverify.errors import OddsError
from oddsverify.wagers.base import BaseWager, in_total_bets, prizes_of, total_bet_of, warnings_of, with_warnings
from oddsverify.wagers.brackets import BracketDepth
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.volatility import names_volatility_index
from oddsverify.wagers.wager import Wager, as_played


class LongRunWager(BaseWager[Figure]):
    """Gives the figures of `one_round`, and refuses all that takes rounds to be independent. `why` they are not.

    Whatever adds up or tests many rounds starts from a table of outcomes. So this wager gives no such table, and
    nothing that is written for independent rounds can use it by mistake.
    """

    def __init__(self, one_round: Wager, why: str) -> None:
        self.cost: Fraction = one_round.cost
        self.one_round = one_round
        self._why = why
        self._total_bet = total_bet_of(one_round)
        self._warnings = warnings_of(one_round)

    def __repr__(self) -> str:
        return f"<in the long run, {self.one_round!r}>"

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet says beside the figures."""
        long_run = f"These figures are those of a round in the long run, since {self._why}."
        no_bands = "Rounds depend on each other, so there are no bands and no volatility index."
        return (f"{long_run} {no_bands}", *self.one_round.remarks)

    def figures(self) -> dict[str, Figure]:
        """The figures that exist, by name."""
        return dict(self.one_round.figures())

    def figure(self, name: str) -> Figure:
        """The figure called `name`. Raises `OddsError` for the volatility index, which speaks of many rounds."""
        if names_volatility_index(name):
            self._refuse("a volatility index")
        return self.one_round.figure(name)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """The wager as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`."""
        settled = LongRunWager(self.one_round.settled(stake, unit, rounding, cap), self._why)
        return with_warnings(settled, self.warnings)

    def endings(self) -> NoReturn:
        """Raise `OddsError`, since no one table of outcomes holds for every round."""
        self._refuse("a session, a bankroll, the test of a log or any other use of a table of outcomes")

    def proof(self) -> NoReturn:
        """Raise `OddsError`, since the checker knows only rounds that stand alone."""
        self._refuse("a certificate")

    def _refuse(self, what: str) -> NoReturn:
        problem = f"{what} needs rounds that are independent, but {self._why}"
        raise OddsError(f"{problem}: only the figures of one round in the long run can be given")

    def _listed_prizes(self) -> Sequence[Prize]:
        return prizes_of(self.one_round)

    def _truncated_table(self) -> NoReturn:
        self.endings()

    def _payout_bracket(self, depth: BracketDepth) -> NoReturn:
        self.endings()

    def _in_total_bets(self) -> Wager:
        return LongRunWager(in_total_bets(self.one_round), self._why)


def taken_alone(wager: Wager) -> Wager:
    """Give the wager of which to draw or list a single round: the one within a `LongRunWager`, or else itself."""
    return wager.one_round if isinstance(wager, LongRunWager) else wager


def has_independent_rounds(wager: Wager) -> bool:
    """Say whether each round of a wager stands alone, as bands and the volatility index assume."""
    return not isinstance(as_played(wager), LongRunWager)
