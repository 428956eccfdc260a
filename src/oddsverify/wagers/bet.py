"""A bet: what each outcome pays, and the figures that follow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import in_order
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.wagers.payouts import Pay, as_paid, multiplier

FIGURES = (
    "rtp",
    "house_edge",
    "hit_rate",
    "variance",
    "max_multiplier",
    "max_probability",
    "cost",
    "return_on_wagered",
)


def paying(outcomes: object, pays: Callable[[Any], Any] | Mapping[Any, Any]) -> dict[Any, Any]:
    """What each outcome pays, as the user wrote it."""
    if not isinstance(outcomes, Distribution):
        raise OddsError(
            f"the outcomes are a Distribution, not {short_repr(outcomes)}: tally a space, or wrap a table of counts"
        )
    if not isinstance(pays, Mapping):
        if not callable(pays):
            raise OddsError(
                f"what is paid is a table from outcome to multiplier, or a function, not {short_repr(pays)}"
            )
        check_rule(pays)
        return {outcome: pays(outcome) for outcome in outcomes}
    for key in pays:
        if key not in outcomes:
            raise unknown("outcome", key, outcomes)
    return {outcome: pays.get(outcome, 0) for outcome in outcomes}


class Bet:
    """`outcomes` and the gross multiplier that each `pays`, by table or function. `cost` is in base stakes.

    >>> Bet(Distribution(range(37)), pays={17: "35 to 1"}).house_edge
    Fraction(1, 37)
    """

    def __init__(
        self, outcomes: Distribution[Any], pays: Callable[[Any], Number] | Mapping[Any, Number], cost: Number = 1
    ) -> None:
        self.outcomes = outcomes
        self.cost = positive(cost, "the cost")
        self._pays: dict[Any, Fraction] = {}
        for outcome, written in paying(outcomes, pays).items():
            try:
                self._pays[outcome] = multiplier(written, self.cost)
            except OddsError as error:
                raise type(error)(f"the outcome {short_repr(outcome)}: {error}") from None

    @staticmethod
    def from_multipliers(multipliers: Mapping[Any, Number] | Iterable[Number], cost: Number = 1) -> Bet:
        """A bet from a table of gross multiplier to count."""
        return Bet(Distribution(multipliers), lambda outcome: outcome, cost)

    @staticmethod
    def priced(outcomes: Distribution[Any], wins: Callable[[Any], object], rtp: Number) -> Bet:
        """The bet that pays one multiplier on a win, chosen so that it returns `rtp`."""
        won = paying(outcomes, wins)
        hits = sum(count for outcome, count in outcomes.items() if won[outcome])
        if not hits:
            raise OddsError("the bet never wins, so no multiplier gives it that return")
        price = positive(rtp, "the return") * Fraction(outcomes.total, hits)
        return Bet(outcomes, lambda outcome: price if won[outcome] else 0)

    def multiplier(self, outcome: Any) -> Fraction:
        """What an outcome pays, gross, in base stakes."""
        try:
            return self._pays[outcome]
        except (KeyError, TypeError):
            raise unknown("outcome", outcome, self.outcomes) from None

    def payout(self, outcome: Any, stake: Number) -> Fraction:
        """What an outcome pays, gross, in money."""
        value = self.multiplier(outcome)
        money = stake if type(stake) is int and stake > 0 else positive(stake, "the stake")
        top, bottom = value.as_integer_ratio()
        return Fraction(top * money, bottom) if top else value

    def _wagered(self, outcome: Any) -> Fraction:
        return (outcome.wagered if isinstance(outcome, Pay) else None) or self.cost

    @cached_property
    def _raises(self) -> bool:
        """Whether the total wagered is ever other than the cost."""
        return any(isinstance(outcome, Pay) and self._wagered(outcome) != self.cost for outcome in self.outcomes)

    @cached_property
    def multipliers(self) -> Distribution[Fraction]:
        """The gross multipliers, lowest first."""
        return Distribution(in_order(self.outcomes.map(self._pays.__getitem__)))

    @cached_property
    def _returns(self) -> Distribution[Fraction]:
        """The cost plus the net win: the multiplier, less whatever was wagered on top of the cost."""
        if not self._raises:
            return self.multipliers
        return self.outcomes.map(lambda outcome: self._pays[outcome] - self._wagered(outcome) + self.cost)

    @cached_property
    def rtp(self) -> Fraction:
        """The return to player: 1 less the house edge."""
        return self._returns.mean / self.cost

    @property
    def house_edge(self) -> Fraction:
        """The expected loss per unit of cost."""
        return 1 - self.rtp

    @cached_property
    def return_on_wagered(self) -> Fraction:
        """Expected gross over expected total wagered. It differs from `rtp` only where stakes are raised."""
        return self.multipliers.mean / self.outcomes.map(self._wagered).mean

    @cached_property
    def variance(self) -> Fraction:
        """The variance of the net win per unit of cost."""
        return self._returns.variance / self.cost**2

    @property
    def hit_rate(self) -> Fraction:
        """The chance of getting anything back."""
        return 1 - self.multipliers.probability(Fraction(0))

    @cached_property
    def max_multiplier(self) -> Fraction:
        """The largest multiplier that can happen."""
        return max(value for value, count in self.multipliers.items() if count)

    @property
    def max_probability(self) -> Fraction:
        """The chance of `max_multiplier`."""
        return self.multipliers.probability(self.max_multiplier)

    def figures(self) -> dict[str, Fraction]:
        """The bet's figures by name."""
        return {"cycle": Fraction(self.outcomes.total)} | {name: getattr(self, name) for name in FIGURES}

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Bet:
        """The bet as really paid at one base stake: each payout rounded to `unit`, never above `cap`, with no carry.

        `rounding` is "down" (the default), "up", "half-up" or "half-even".

        >>> Bet.from_multipliers({0: 1, "1.94": 1}).settled(17, unit=1).rtp
        Fraction(16, 17)
        """
        paid = as_paid(stake, unit, rounding, cap)
        return Bet(self.outcomes, lambda outcome: paid(self._pays[outcome]), self.cost)

    def __repr__(self) -> str:
        return f"<Bet: {len(self.outcomes):,} outcomes, rtp {described(self.rtp)}>"


def need_bet(bet: object, purpose: str) -> Bet:
    if not isinstance(bet, Bet):
        hint = ": pass its best or its worst" if hasattr(bet, "best") else ""
        raise OddsError(f"{purpose} needs a Bet, not {short_repr(bet)}{hint}")
    return bet
