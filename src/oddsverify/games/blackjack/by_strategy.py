"""Blackjack as it is played by someone who keeps to a strategy."""

from __future__ import annotations

from collections.abc import Mapping

from oddsverify.doubts import Note
from oddsverify.errors import OddsError
from oddsverify.games.blackjack.rounds import ONE_ROUND, RoundByStrategy
from oddsverify.games.blackjack.sheet_tables import exhibit_of_chart, exhibit_of_mistakes, exhibit_of_rules
from oddsverify.games.blackjack.strategies import GivenStrategy
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.wagering import GameAsWager
from oddsverify.wagers.base import with_warnings
from oddsverify.wagers.wager import Wager

_CAVEAT = "Published edges that assume a cut card differ from these in the second decimal of a percent."


class BlackjackByStrategy(GameAsWager):
    """What `Blackjack.following` gives. It is a game as well as a wager, so its sheet can have tables of its own.

    >>> from oddsverify.games import Blackjack
    >>> game = Blackjack(decks=None)
    >>> game.following(lambda hand, up, moves: "stand").house_edge > game.house_edge
    True
    """

    name = "blackjack by a strategy"
    assumptions = (
        ONE_ROUND,
        "Each hand is played by the strategy, which sees its cards, the up card and the moves allowed, and no others.",
        "Equal values split. Split aces get one card, and 21 after a split is no natural.",
        _CAVEAT,
    )
    _main = "base"
    _caveats = (_CAVEAT,)

    def __init__(self, played: RoundByStrategy, strategy: GivenStrategy, notes_on_rules: tuple[Note, ...]) -> None:
        self.provenance = strategy.provenance
        self._chart = strategy.chart
        self._notes = notes_on_rules
        self._round = with_warnings(played, self.warnings)

    @property
    def bets(self) -> Mapping[str, Wager]:
        """The one bet, `base`."""
        return {self._main: self._round}

    def as_bet(self) -> Wager:
        """The round as a bet that lists all its figures, and what each outcome wagers and pays. It takes seconds.

        It is a plain `Bet` if the table is exact. With resplits from a finite shoe, its chances are `Bounds`.
        """
        return self._round.as_bet()

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        """Return the tables for the sheet, and a sentence on any table that had to be left out."""
        exhibits = [exhibit_of_rules(self._round.rules)]
        omissions = []
        try:
            exhibits.append(exhibit_of_mistakes(self._round.analysis, self._round.play))
        except OddsError as error:
            omissions.append(f"The mistakes are not listed, as the best play cannot be worked out: {error}")
        if self._chart is not None:
            exhibits.append(exhibit_of_chart("The chart", self._chart))
        return exhibits, omissions

    def __repr__(self) -> str:
        return f"<{self.name}>"
