"""A game that can be used wherever its main bet can."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.reading import Number
from oddsverify.games.game import Game
from oddsverify.wagers.base import BaseWager
from oddsverify.wagers.wager import Ending, Proof, Wager


class SoleWager(Game, BaseWager):
    """Its bet `_main` has figures with no prefix, and the game is a `Wager` that stands for it."""

    _main: str

    @property
    def _wager(self) -> Wager:
        return self.bets[self._main]

    @property
    def rtp(self) -> Figure:
        """The return to player."""
        return self._wager.figure("rtp")

    @property
    def house_edge(self) -> Figure:
        """The expected loss per unit of cost."""
        return self._wager.figure("house_edge")

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""
        return self._wager.cost

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet says beside the figures."""
        return self._wager.remarks

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """The main bet as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`."""
        return self._wager.settled(stake, unit, rounding, cap)

    def sides(self) -> Mapping[str, Wager]:
        """Those of the main bet."""
        return self._wager.sides()

    def endings(self) -> Sequence[Ending] | None:
        """Every way for a round to end, or None if there is no finite table of them."""
        return self._wager.endings()

    def decisions(self) -> Mapping[Any, Any]:
        """The moves that the main bet has fixed."""
        return self._wager.decisions()

    def proof(self) -> Proof:
        """What a certificate lists for the main bet."""
        return self._wager.proof()
