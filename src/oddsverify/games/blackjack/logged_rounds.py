"""A round as a log is tested against it, where the chances of its payouts may be known only within limits.

That is so if resplits put the exact table out of reach, and if it is not known how the player played.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.arithmetic.reading import Number
from oddsverify.games.blackjack.analysis import NET_FOR_SURRENDER
from oddsverify.games.blackjack.outcomes import RoundOutcomes, listing_of
from oddsverify.games.blackjack.results import RoundOutcome, outcomes_of_played_hands
from oddsverify.games.blackjack.rules import HouseRules
from oddsverify.wagers.base import BaseWager, prizes_of, warnings_of
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.wager import Ending, Proof, Wager


class RoundWithinLimits(BaseWager[Figure]):
    """A round that is `played` under some `rules`, of which a subclass gives the table.

    `outcomes` gives the working behind the table. It is not called before a log has a row of this round.
    """

    cost = Fraction(1)

    def __init__(self, played: Wager, rules: HouseRules, outcomes: Callable[[], RoundOutcomes]) -> None:
        self._round = played
        self._rules = rules
        self._outcomes = outcomes
        self._warnings = warnings_of(played)

    def _table(self) -> Mapping[RoundOutcome, Figure]:
        """Return bounds on the chance of each outcome that may happen."""
        raise NotImplementedError

    def endings(self) -> Sequence[Ending] | None:
        """Return all that may be wagered and paid, with no weights."""
        return [Ending(gross, Fraction(gross), Fraction(wagered), None) for wagered, gross in sorted(self._table())]

    def _listed_prizes(self) -> Sequence[Prize]:
        """Return each payout, with bounds on its chance."""
        return prizes_of(listing_of(self._table(), lambda outcome: outcome.gross))

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """Return the round as really paid."""
        return self._round.settled(stake, unit, rounding, cap)

    def proof(self) -> Proof:
        """Raise `OddsError`, since a round has no certificate."""
        return self._round.proof()


class RoundAsCounted(RoundWithinLimits):
    """A round by its own plan: with its exact table if that is within reach, and otherwise with bounds."""

    def _table(self) -> Mapping[RoundOutcome, Figure]:
        return self._outcomes().table()

    def endings(self) -> Sequence[Ending] | None:
        """Return all that may be wagered and paid, with weights if the table is exact."""
        return self._round.endings() if self._outcomes().is_exact else super().endings()


class RoundByAnyPlay(RoundWithinLimits):
    """A round however it is played. Only what happens before the player's first move is certain.

    What that leaves of 1 may belong to any outcome that the house rules allow.
    """

    def _table(self) -> Mapping[RoundOutcome, Figure]:
        certain = self._outcomes().rounds_without_a_move()
        uncertain = outcomes_of_played_hands(self._rules)
        if self._rules.surrender:
            uncertain.add(RoundOutcome(1, 1 + NET_FOR_SURRENDER))
        rest = Bounds(0, 1 - sum(certain.values()))
        return {**certain, **{outcome: certain.get(outcome, 0) + rest for outcome in uncertain}}
