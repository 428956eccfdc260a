"""A round's table of outcomes and the figures that rest on it, each by the best route that is within reach."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.blackjack.analysis import NET_FOR_SURRENDER, RoundAnalysis
from oddsverify.games.blackjack.finite_table import FiniteRound, TooManyHoldings
from oddsverify.games.blackjack.results import RoundOutcome, Table, table_of_unplayed_rounds
from oddsverify.games.blackjack.splits import RoundPlan
from oddsverify.wagers.base import payout_bracket_of
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.listings import Listed, Listing
from oddsverify.wagers.many_rounds.enclosing import shortened
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.prizes import Prize

_WIDEST_BOUNDS = Fraction(1, 10_000)  # The most that the bounds on all the outcomes' chances may leave unknown.
# Bounds for many rounds are rounded outwards to so many parts of 1, to keep their weights short.
_CHANCE_UNITS = 2**128


def listing_of(table: Mapping[RoundOutcome, Figure], multiplier: Callable[[RoundOutcome], Fraction | int]) -> Listing:
    """Return a table of bounds as a list of prizes, which has a row for each `multiplier` that some outcomes have."""
    chances: dict[Fraction, Figure] = defaultdict(Fraction)
    for outcome, chance in table.items():
        chances[Fraction(multiplier(outcome))] += chance
    rows = [Listed(in_full(prize), prize, *ends(chances[prize])) for prize in sorted(chances)]
    return Listing(rows, Fraction(1), overlapping=False)


class RoundOutcomes:
    """The outcomes of a round that is played by a plan. Nothing is worked out before it is needed."""

    def __init__(self, analysis: RoundAnalysis, plan: RoundPlan) -> None:
        self._analysis = analysis
        self._plan = plan

    @property
    def is_exact(self) -> bool:
        """Whether the exact table is within reach."""
        return self._exact_table is not None

    def bet(self) -> Bet:
        """Return the exact table as a bet. Raises `LimitError` if it is out of reach."""
        if not self.is_exact:
            raise self._out_of_reach("exact table of outcomes")
        return self._exact_bet

    def table(self) -> Mapping[RoundOutcome, Figure]:
        """Return each outcome's chance, or bounds on it. Raises `LimitError` if those would be too far apart."""
        if self._exact_table is not None:
            return self._exact_table
        if 1 - sum(ends(chance)[0] for chance in self._bounded_table.values()) > _WIDEST_BOUNDS:
            raise self._out_of_reach("table of outcomes")
        return self._bounded_table

    @cached_property
    def bounded_prizes(self) -> Sequence[Prize]:
        """A row for each outcome, lowest payout first. As in any bet with raises, its return is per unit wagered."""
        table = self.table()
        mean_wagered = shortened(sum((chance * outcome.wagered for outcome, chance in table.items()), Fraction(0)))
        mean_paid = shortened(sum((chance * outcome.gross for outcome, chance in table.items()), Fraction(0)))
        prizes = []
        for outcome in sorted(table, key=lambda outcome: (outcome.gross, outcome.wagered)):
            chance = shortened(table[outcome])
            paid = chance * outcome.gross
            rtp = shortened(paid / mean_wagered)
            share = shortened(paid / mean_paid) if outcome.gross else Fraction(0)
            prizes.append(Prize("", Fraction(outcome.gross), None, chance, rtp, share, Fraction(outcome.wagered)))
        return prizes

    def figure(self, name: str) -> Figure:
        """Return a figure of the table, by its name as a bet's. Raises `LimitError` if it is out of reach."""
        if self.is_exact:
            return self.bet().figure(name)
        if name not in ("variance", "return_on_wagered"):
            # The other figures depend on the payouts alone, and not on what was wagered.
            return listing_of(self.table(), lambda outcome: outcome.gross).figure(name)
        try:
            return self._variance() if name == "variance" else self._return_on_wagered()
        except TooManyHoldings:
            raise self._out_of_reach(name) from None

    def rounds_without_a_move(self) -> dict[RoundOutcome, Fraction]:
        """Return the part of the table that no strategy changes: naturals, and what a peek ends."""
        table = table_of_unplayed_rounds(self._analysis, self._plan.unsplit)
        surrendered = RoundOutcome(1, 1 + NET_FOR_SURRENDER)
        return {outcome: chance for outcome, chance in table.items() if chance and outcome != surrendered}

    def bracket(self) -> PayoutBracket:
        """Return the meanest and the most generous table of 1 plus the net win that the bounds allow.

        Raises `LimitError` if the bounds are too far apart, or if the most that a round can cost is not certain.
        """
        table = {outcome: _rounded_outwards(chance) for outcome, chance in self.table().items()}
        most_wagered = max(outcome.wagered for outcome in table)
        if not any(ends(chance)[0] for outcome, chance in self.table().items() if outcome.wagered == most_wagered):
            raise self._out_of_reach("table of outcomes")
        net_wins = listing_of(table, lambda outcome: 1 + outcome.gross - outcome.wagered)
        return replace(payout_bracket_of(net_wins, BracketDepth()), most_wagered=Fraction(most_wagered))

    def _out_of_reach(self, wanted: str) -> LimitError:
        """Return the error for a figure or a table that needs too many holdings, with the rules that need fewer."""
        problem = f"this round's {wanted} is out of reach, as split hands can share a finite shoe in too many ways"
        fewer_hands = 2 if self._analysis.rules.max_hands > 2 else 1
        return LimitError(f"{problem}: decks=None or max_hands={fewer_hands} is a game near it that has far fewer")

    @cached_property
    def _finite(self) -> FiniteRound:
        return FiniteRound(self._analysis, self._plan)

    def _with_unplayed_rounds(self, played: Table) -> dict[RoundOutcome, Fraction]:
        """Return the table of whole rounds, given the part in which hands are played out. No entry is 0."""
        table = table_of_unplayed_rounds(self._analysis, self._plan.unsplit)
        for outcome, chance in played.items():
            table[outcome] += chance
        return {outcome: chance for outcome, chance in sorted(table.items()) if chance}

    @cached_property
    def _exact_table(self) -> dict[RoundOutcome, Fraction] | None:
        """The exact table, or None if it is out of reach."""
        if self._analysis.rules.infinite:
            from oddsverify.games.blackjack.infinite_table import infinite_table  # It imports FLINT, which is slow.

            return self._with_unplayed_rounds(infinite_table(self._analysis, self._plan))
        try:
            return self._with_unplayed_rounds(self._finite.exact_table())
        except TooManyHoldings:
            return None

    @cached_property
    def _exact_bet(self) -> Bet:
        """The exact table as a bet. It must be within reach."""
        table = self._exact_table or {}
        total = math.lcm(*(chance.denominator for chance in table.values()))
        weights = {Pay(gross, wagered=wagered): int(chance * total) for (wagered, gross), chance in table.items()}
        return Bet(Distribution(weights), lambda outcome: outcome)

    @cached_property
    def _bounded_table(self) -> dict[RoundOutcome, Figure]:
        """The table with the rounds that have no split counted exactly, and the others between bounds."""
        from oddsverify.games.blackjack.resplits import bounds_on_splits  # It imports FLINT too.

        table: dict[RoundOutcome, Figure] = dict(self._with_unplayed_rounds(self._finite.unsplit_table()))
        for outcome, chance in bounds_on_splits(self._analysis, self._finite.splits).items():
            table[outcome] = table.get(outcome, Fraction(0)) + chance
        return table

    @cached_property
    def _moments(self) -> dict[RoundOutcome, Fraction]:
        """A stand-in for the table, with the true means of what is wagered and paid, and of the net win's square."""
        return self._with_unplayed_rounds(self._finite.moment_table())

    def _variance(self) -> Fraction:
        net_wins = [(gross - wagered, weight) for (wagered, gross), weight in self._moments.items()]
        mean = sum(net * weight for net, weight in net_wins)
        mean_square = sum(net**2 * weight for net, weight in net_wins)
        return Fraction(mean_square - mean**2)

    def _return_on_wagered(self) -> Fraction:
        paid = sum(outcome.gross * weight for outcome, weight in self._moments.items())
        wagered = sum(outcome.wagered * weight for outcome, weight in self._moments.items())
        return Fraction(paid, wagered)


def _rounded_outwards(chance: Figure) -> Bounds:
    low, high = ends(chance)
    return Bounds(math.floor(low * _CHANCE_UNITS), math.ceil(high * _CHANCE_UNITS)) / _CHANCE_UNITS
