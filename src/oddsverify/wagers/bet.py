"""A bet: what each outcome pays, and the figures that follow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any, cast

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.arithmetic.bounds import Figure, middle
from oddsverify.arithmetic.many_fractions import rising_weights
from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.doubts import Accept, accepting, announce
from oddsverify.errors import OddsError, unknown
from oddsverify.wagers.base import FIGURES, BaseWager, with_warnings
from oddsverify.wagers.pay_tables import BetTable, MultiplierPays, OutcomePays, RepricedPays, paying
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.prizes import Prize, WeighedPrizes, figure_of_prize, index_of, weighed_prizes
from oddsverify.wagers.stated_return import doubts_about_return
from oddsverify.wagers.wager import Ending, Proof, has_raises, in_written_order
from oddsverify.wagers.weighed_endings import WeighedEndings


class Bet(BaseWager[Fraction]):
    """`outcomes` and the gross multiplier that each `pays`, by table or function. `cost` is in base stakes.

    Where stakes are raised, an outcome pays a `Pay` that says what was wagered. One that is itself a `Pay` has said so.

    "4 to 1", "4:1", "5 for 1" and 5 are the same prize. `remarks` are sentences for its sheet.

    Raises `OddsError` for a negative prize, a prize for text that is no outcome, and "to 1" at any cost but 1.

    >>> Bet(Distribution(range(37)), pays={17: "35 to 1"}).house_edge
    Fraction(1, 37)
    >>> Bet(Distribution(["fold", "win"]), {"win": Pay(4, wagered=2)}).house_edge
    Fraction(-1, 2)
    """

    remarks: tuple[str, ...] = ()
    _table: BetTable

    def __init__(
        self,
        outcomes: Distribution[Any],
        pays: Callable[[Any], Number | Pay] | Mapping[Any, Number | Pay],
        cost: Number = 1,
    ) -> None:
        self._cost = positive(cost, "the cost")
        self._table = outcomes if isinstance(outcomes, BetTable) else OutcomePays(outcomes, pays, self.cost)

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""
        return self._cost

    @property
    def outcomes(self) -> Distribution[Any]:
        """What can happen, with its weights."""
        return self._table.outcomes

    @staticmethod
    def from_multipliers(multipliers: Mapping[Any, Number] | Iterable[Number], cost: Number = 1) -> Bet:
        """A bet that has this `cost`, from `multipliers`: a table of gross multiplier to count.

        >>> Bet.from_multipliers({0: 70, "2.5": 26, 7: 4}).rtp
        Fraction(93, 100)
        """
        return Bet(Distribution(multipliers), lambda outcome: outcome, cost)

    @staticmethod
    def priced(outcomes: Distribution[Any], wins: Callable[[Any], object], rtp: Number, *, accept: Accept = ()) -> Bet:
        """The bet on `outcomes` that pays one multiplier where `wins` is true, chosen so that it returns `rtp`.

        A return of 200% or more is a doubt, unless its name is given in `accept`.

        >>> Bet.priced(Distribution(range(1, 7)), lambda face: face > 4, "96%").max_multiplier
        Fraction(72, 25)
        """
        target = positive(rtp, "the return")
        doubts = doubts_about_return(target)
        with accepting(accept):
            announce(doubts)
        verdicts = paying(outcomes, wins)
        won = dict(zip(outcomes, verdicts, strict=True))
        hits = sum(count for outcome, count in outcomes.items() if won[outcome])
        if not hits:
            raise OddsError("the bet never wins, so no multiplier gives it that return")
        price = target * Fraction(outcomes.total, hits)
        bet = Bet(outcomes, lambda outcome: price if won[outcome] else 0)
        if has_raises(bet):
            raise OddsError(
                "some outcomes raise the stake, so that price would not give the return: map them to labels"
            )
        return with_warnings(bet, doubts)

    def multiplier(self, outcome: Any) -> Fraction:
        """What an `outcome` pays, gross, in base stakes."""
        try:
            return self._gross_by_outcome[outcome]
        except (KeyError, TypeError):
            raise unknown("outcome", outcome, self.outcomes) from None

    @cached_property
    def _gross_by_outcome(self) -> dict[Any, Fraction]:
        return dict(zip(self.outcomes, self._table.gross, strict=True))

    def payout(self, outcome: Any, stake: Number) -> Fraction:
        """What an `outcome` pays at a base `stake`, gross, in money."""
        value = self.multiplier(outcome)
        money = stake if type(stake) is int and stake > 0 else positive(stake, "the stake")
        top, bottom = value.as_integer_ratio()
        return Fraction(top * money, bottom) if top else value  # Much quicker than multiplying fractions.

    def endings(self) -> tuple[Ending, ...] | None:
        """Each outcome, with what it pays, what was wagered, and its weight. None if the outcomes have no end."""
        return self._endings

    @cached_property
    def _endings(self) -> tuple[Ending, ...]:
        return tuple(map(Ending, self.outcomes, self._table.gross, self._all_wagered(), self.outcomes.values()))

    def _all_wagered(self) -> list[Fraction]:
        """List all that was wagered on the way to each outcome."""
        if not self._table.wagered:
            return [self.cost] * len(self.outcomes)
        return [self._table.wagered.get(outcome, self.cost) for outcome in self.outcomes]

    def _weighed_endings(self) -> WeighedEndings | None:
        has_other_endings = type(self).endings is not Bet.endings  # A subclass may give its own, or none.
        return None if has_other_endings else self._columns

    @cached_property
    def _columns(self) -> WeighedEndings:
        weights = self._table.weight_column()
        if self._table.wagered:
            wagered = Amounts.of(self._all_wagered())
        else:
            wagered = Amounts([self.cost.numerator] * len(weights), self.cost.denominator)
        return WeighedEndings(self._table.gross_column(), wagered, weights)

    def _weight_of(self, numerator: int | Fraction) -> int:
        """Give the weight of the multiplier that has this `numerator` in the column of multipliers."""
        is_paid = [gross == numerator for gross in self._columns.gross.numerators]
        return sum(compress(self._columns.weights, is_paid))

    @cached_property
    def multipliers(self) -> Distribution[Fraction]:
        """The gross multipliers, lowest first."""
        return Distribution(dict(rising_weights(zip(self._table.gross, self.outcomes.values(), strict=True))))

    @cached_property
    def _known_figures(self) -> dict[str, Fraction]:
        return {}

    def _figure_names(self) -> Sequence[str]:
        return ("cycle", *FIGURES)

    def _own_figure(self, name: str) -> Figure:
        if name not in self._known_figures:
            self._known_figures[name] = self._worked_out(name)
        return self._known_figures[name]

    def _worked_out(self, name: str) -> Fraction:
        columns = self._columns
        match name:
            case "cycle":
                return Fraction(columns.total)
            case "rtp":
                return 1 + columns.net_moment(1) / self.cost
            case "return_on_wagered":
                return columns.paid / (columns.paid - columns.net_moment(1) * columns.total)
            case "variance":
                return (columns.net_moment(2) - columns.net_moment(1) ** 2) / self.cost**2
            case "hit_rate":
                return Fraction(columns.total - self._weight_of(0), columns.total)
        top = max(compress(columns.gross.numerators, columns.weights))
        if name == "max_multiplier":
            return Fraction(top, columns.gross.denominator)
        return Fraction(self._weight_of(top), columns.total)

    def _listed_prizes(self) -> Sequence[Prize] | None:
        return self._prizes

    @cached_property
    def _prizes(self) -> Sequence[Prize]:
        if self._weighed_endings() is None:
            return weighed_prizes(self, self._table.labels)
        returned = middle(self.figure("return_on_wagered"))
        return WeighedPrizes(self._columns, self._table.label_column(), returned, self.endings)

    @cached_property
    def _prizes_by_outcome(self) -> Sequence[Prize]:
        """The prizes as they would be without the labels that the pay table gives."""
        return weighed_prizes(self)

    def _figure_of_prize(self, prize: str, figure: str) -> Figure:
        # An outcome with a label still answers to its name.
        if prize in self._table.labels and prize not in index_of(self._prizes).by_label:
            return figure_of_prize(self._prizes_by_outcome, prize, figure)
        return super()._figure_of_prize(prize, figure)

    def proof(self) -> Proof:
        """What a certificate lists: every outcome."""
        rows = [
            [label(outcome), Fraction(weight or 0), gross, wagered] for outcome, gross, wagered, weight in self._endings
        ]
        evidence = {"cost": self.cost, "total": Fraction(self.outcomes.total), "outcomes": in_written_order(rows)}
        return Proof("bet", self.figures(), evidence)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Bet:
        """The bet as really paid at one base `stake`: each payout rounded to `unit`, never above `cap`, with no carry.

        `rounding` is "down" (the default), "up", "half-up" or "half-even". A cap between two units pays the lower.

        >>> Bet.from_multipliers({0: 1, "1.94": 1}).settled(17, unit=1).rtp
        Fraction(16, 17)
        """
        paid = Settlement.read(unit, rounding, cap).repricing(stake)
        return with_warnings(_bet_of_table(RepricedPays(self._table, paid), self.cost), self.warnings)

    def __repr__(self) -> str:
        return f"<Bet: {len(self.outcomes):,} outcomes, rtp {described(self.rtp)}>"


def bet_of_amounts(multipliers: Amounts, weights: Sequence[int], cost: Fraction) -> Bet:
    """Give the bet that `Bet.from_multipliers` would, without reading each number again.

    The `multipliers` must all differ, no number may be negative, and some weight must be above 0.
    """
    return _bet_of_table(MultiplierPays(multipliers, weights), cost)


def _bet_of_table(table: BetTable, cost: Fraction) -> Bet:
    """Give the bet that keeps this `table`. `Bet` takes one, but its public signature does not show that."""
    return Bet(cast(Distribution[Any], table), {}, cost)
