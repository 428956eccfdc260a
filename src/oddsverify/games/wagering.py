"""A game that can be used wherever its main bet can."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, cast

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.reading import Number
from oddsverify.games.game import Game
from oddsverify.wagers.base import BaseWager
from oddsverify.wagers.wager import Ending, Proof, Wager


class GameAsWager(Game, BaseWager[Figure]):
    """A game that is also a `Wager`, so that a user can write `slot.rtp` without picking a bet.

    It answers for its main bet, which is the first of its `bets`. It may have others, such as a slot's bonus buys.
    """

    @property
    def _main_bet(self) -> Wager:
        return next(iter(self.bets.values()))

    def _member(self, name: str) -> Figure:
        """Give the main bet's figure of this name. `BaseWager` calls this for each property, such as `rtp`."""
        # A user's own wager need not extend `BaseWager`, and may then have `figure("rtp")` but no `.rtp`.
        wager = self._main_bet
        return cast(Figure, getattr(wager, name) if isinstance(wager, BaseWager) else wager.figure(name))

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""
        return self._main_bet.cost

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet says beside the figures."""
        return self._main_bet.remarks

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """The main bet as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`."""
        return self._main_bet.settled(stake, unit, rounding, cap)

    def sides(self) -> Mapping[str, Wager]:
        """Give, by name, the wagers that the main bet leaves once the player's choices are fixed."""
        return self._main_bet.sides()

    def endings(self) -> Sequence[Ending] | None:
        """Every way for a round to end, or None if there is no finite table of them."""
        return self._main_bet.endings()

    def decisions(self) -> Mapping[Any, Any]:
        """The moves that the main bet has fixed."""
        return self._main_bet.decisions()

    def proof(self) -> Proof:
        """What a certificate lists for the main bet."""
        return self._main_bet.proof()
