"""One round as a wager, under the best play or by a strategy."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.arithmetic.reading import Number
from oddsverify.errors import OddsError, errors_about
from oddsverify.games.blackjack.analysis import NET_FOR_SURRENDER, RoundAnalysis
from oddsverify.games.blackjack.logged_rounds import RoundAsCounted, RoundByAnyPlay
from oddsverify.games.blackjack.outcomes import RoundOutcomes
from oddsverify.games.blackjack.rules import HouseRules
from oddsverify.games.blackjack.splits import RoundPlan
from oddsverify.games.blackjack.strategy_play import Situation, StrategyPlay
from oddsverify.wagers.base import FIGURES, BaseWager, doubt_of_other_play, for_a_log, with_warnings
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.prize_names import PrizeName
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.wager import Ending, Proof, TruncatedTable, Wager

ONE_ROUND = "One round is dealt from a fresh, fairly shuffled shoe, and no insurance is taken."
_ON_REQUEST = (
    "The variance, the hit rate, the prizes and the bands take much longer than the edge, and are left out. To add "
    'them, give the sheet a number of rounds. Or ask for a figure by its name, such as "variance".'
)
_BOUNDED = "Split hands can share a finite shoe in too many ways to list, so their chances are proven bounds."
_OTHER_PLAY = (
    "the log does not fit the best play of blackjack, which either another way of playing or a rigged game explains: "
    "check against the strategy that was played, as game.following(chart), and accept this only if it was the best"
)


class BlackjackRound(BaseWager[Figure]):
    """One round under the best play. It is worked out when a figure is first asked for.

    The table of outcomes takes far longer than the edge. So `figures` and a sheet leave out all that rests on it.
    """

    cost = Fraction(1)
    remarks = (_ON_REQUEST,)
    _doubt_of_other_play: str | None = _OTHER_PLAY

    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules

    def __getstate__(self) -> dict[str, Any]:
        """The working is large and can be done again, so it is left out of a pickle."""
        return {name: value for name, value in vars(self).items() if name not in ("analysis", "play", "outcomes")}

    @cached_property
    def analysis(self) -> RoundAnalysis:
        """The working behind the figures."""
        return RoundAnalysis(self.rules)

    @cached_property
    def _edge(self) -> Fraction:
        return self.analysis.house_edge()

    def _round_plan(self) -> RoundPlan:
        return self.analysis.best_round_plan()

    @cached_property
    def outcomes(self) -> RoundOutcomes:
        """The working behind the figures that need more than the edge."""
        _ = self._edge  # Working it out refuses a shoe that may run out.
        return RoundOutcomes(self.analysis, self._round_plan())

    def as_bet(self) -> Wager:
        """Return the round as a wager that lists its prizes and all its figures: a `Bet`, if the table is exact."""
        listed = self.outcomes.bet() if self.outcomes.is_exact else RoundWithBoundedPrizes(self)
        return with_warnings(listed, self.warnings)

    def _in_detail(self) -> Wager:
        return self.as_bet()

    def endings(self) -> Sequence[Ending] | None:
        """Return all that can be wagered and paid, with its weights. Raises `LimitError` if that is out of reach."""
        return self.outcomes.bet().endings()

    def _figure_names(self) -> Sequence[str]:
        return ("rtp", "house_edge", "cost")

    def _own_figure(self, name: str) -> Figure:
        return 1 - self._edge if name == "rtp" else self.outcomes.figure(name)

    def _named_figure(self, name: PrizeName) -> Figure:
        return self.as_bet().figure(str(name))

    def _listed_prizes(self) -> Sequence[Prize]:
        """Return no prizes, so that a sheet does not wait for the table."""
        return ()

    def _truncated_table(self) -> TruncatedTable:
        """Raise `OddsError` with the remedy. A picture asks for this once it has found no prizes listed."""
        raise OddsError("blackjack lists its prizes only on request: pass its as_bet()")

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket:
        """Return tables below and above the round, for when its exact table is out of reach. They have one depth."""
        return self.outcomes.bracket()

    def _for_a_log(self, by_any_play: bool) -> Wager:
        """Return the round with its chances as bounds, which are wide if it may have been played in any way."""
        form = RoundByAnyPlay if by_any_play and self._doubt_of_other_play else RoundAsCounted
        return form(self, self.rules, lambda: self.outcomes)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """Return the round as really paid. Rounding and a cap act on the total that all its hands are paid.

        Raises `LimitError` if the terms may change a payout, and the exact table is out of reach.
        """
        terms = Settlement.read(unit, rounding, cap)
        paid = terms.repricing(stake)
        # Every payout is one of these, or a whole number of stakes.
        prizes = [Fraction(1), self.rules.natural]
        if self.rules.surrender:
            prizes.append(1 + NET_FOR_SURRENDER)
        if not terms.cap and all(paid(prize) == prize for prize in prizes):
            return self
        with errors_about("rounding and caps need the table of outcomes, unless natural= is set to what is paid"):
            bet = with_warnings(self.outcomes.bet(), self.warnings)
        return bet.settled(stake, unit, rounding, cap)

    def proof(self) -> Proof:
        """Raise `OddsError`, since a round has no certificate."""
        raise OddsError("blackjack has no certificate: its edge is a sum over the shoe, and no list of outcomes")

    def __repr__(self) -> str:
        return "blackjack"


class RoundWithBoundedPrizes(BaseWager[Figure]):
    """A round that is `played` with resplits from a finite shoe. It lists all its figures, and its prizes as bounds."""

    cost = Fraction(1)
    remarks = (_BOUNDED,)

    def __init__(self, played: BlackjackRound) -> None:
        self._round = played
        self._doubt_of_other_play = doubt_of_other_play(played)

    def _figure_names(self) -> Sequence[str]:
        if isinstance(self.figure("max_multiplier"), Bounds):  # The bounds do not show that the top prize can happen.
            return [name for name in FIGURES if name != "max_probability"]
        return FIGURES

    def _own_figure(self, name: str) -> Figure:
        return self._round.figure(name)

    def _listed_prizes(self) -> Sequence[Prize]:
        return self._round.outcomes.bounded_prizes

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket:
        return self._round.outcomes.bracket()

    def _for_a_log(self, by_any_play: bool) -> Wager:
        return for_a_log(self._round, by_any_play)

    def endings(self) -> Sequence[Ending] | None:
        """Return all that may be wagered and paid, with no weights."""
        return for_a_log(self._round, by_any_play=False).endings()

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """Return the round as really paid. Raises `LimitError` if the terms may change a payout."""
        settled = self._round.settled(stake, unit, rounding, cap)
        return self if settled is self._round else settled

    def proof(self) -> Proof:
        """Raise `OddsError`, since a round has no certificate."""
        return self._round.proof()

    def __repr__(self) -> str:
        return repr(self._round)


class RoundByStrategy(BlackjackRound):
    """One round by a strategy. It keeps the strategy's `answers` and not its code, so it pickles whatever that was."""

    _doubt_of_other_play = None

    def __init__(self, rules: HouseRules, answers: Mapping[Situation, str]) -> None:
        super().__init__(rules)
        self._answers = answers

    @cached_property
    def play(self) -> StrategyPlay:
        """The round as the answers play it."""
        return StrategyPlay(self.analysis, lambda hand, up, allowed: self._answers[hand, up, allowed])

    @cached_property
    def _edge(self) -> Fraction:
        return self.play.house_edge()

    def _round_plan(self) -> RoundPlan:
        return self.play.round_plan()

    def __repr__(self) -> str:
        return "blackjack by a strategy"
