"""A bet: what each outcome pays, and the figures that follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, about, short_repr, unknown
from oddsverify.wagers.figures import derived_figure
from oddsverify.wagers.payouts import Pay, Settlement, multiplier
from oddsverify.wagers.wager import Ending, Proof, has_raises, in_written_order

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


def wagered_on(outcome: Any, written: Any, cost: Any) -> Fraction | None:
    """All that was wagered on an outcome that pays what is `written`, or None if that is just the cost."""
    for stated in (written, outcome):
        if isinstance(stated, Pay):
            return stated.wagered
    if raised := next((pay for pay in _pays_inside(outcome) if pay.wagered not in (None, cost)), None):
        raise OddsError(
            f"it holds {raised}, but is paid a bare multiplier, so what was wagered is unclear: "
            "have `pays` return that Pay, or Pay(gross) if only the cost was wagered"
        )
    return None


def _pays_inside(outcome: Any) -> Iterable[Pay]:
    if isinstance(outcome, Pay):
        yield outcome
    elif isinstance(outcome, (tuple, frozenset)):
        for part in outcome:
            if type(part) not in (int, str):
                yield from _pays_inside(part)
    elif is_dataclass(type(outcome)):
        yield from _pays_inside(tuple(getattr(outcome, field.name) for field in fields(outcome) if field.compare))


class Bet:
    """`outcomes` and the gross multiplier that each `pays`, by table or function. `cost` is in base stakes.

    Where stakes are raised, an outcome pays a `Pay` that says what was wagered. One that is itself a `Pay` has said so.

    "4 to 1", "4:1", "5 for 1" and 5 are the same prize. `remarks` are sentences for its sheet.

    Raises `OddsError` for a negative prize, a prize for text that is no outcome, and "to 1" at any cost but 1.

    >>> Bet(Distribution(range(37)), pays={17: "35 to 1"}).house_edge
    Fraction(1, 37)
    >>> Bet(Distribution(["fold", "win"]), {"win": Pay(4, wagered=2)}).house_edge
    Fraction(-1, 2)
    """

    outcomes: Distribution[Any]
    cost: Fraction
    remarks: tuple[str, ...] = ()

    def __init__(
        self,
        outcomes: Distribution[Any],
        pays: Callable[[Any], Number | Pay] | Mapping[Any, Number | Pay],
        cost: Number = 1,
    ) -> None:
        self.outcomes, self.cost = outcomes, positive(cost, "the cost")
        self._pays: dict[Any, Fraction] = {}
        self._wagered: dict[Any, Fraction] = {}  # Only where it was stated.
        for outcome, written in paying(outcomes, pays).items():
            try:
                self._pays[outcome] = written.gross if isinstance(written, Pay) else multiplier(written, self.cost)
                if wagered := wagered_on(outcome, written, self.cost):
                    self._wagered[outcome] = wagered
            except OddsError as error:
                raise about(f"the outcome {short_repr(outcome)}", error) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("cost", "outcomes"):
            for worked_out in [key for key in vars(self) if type(getattr(Bet, key, None)) is cached_property]:
                del vars(self)[worked_out]
        super().__setattr__(name, positive(value, "the cost") if name == "cost" else value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_wagered" not in state:  # It was pickled by 0.1.0.
            stated = [outcome for outcome in state["outcomes"] if isinstance(outcome, Pay) and outcome.wagered]
            state["_wagered"] = {outcome: outcome.wagered for outcome in stated}
        vars(self).update(state)

    @staticmethod
    def from_multipliers(multipliers: Mapping[Any, Number] | Iterable[Number], cost: Number = 1) -> Bet:
        """A bet that has this `cost`, from `multipliers`: a table of gross multiplier to count.

        >>> Bet.from_multipliers({0: 70, "2.5": 26, 7: 4}).rtp
        Fraction(93, 100)
        """
        return Bet(Distribution(multipliers), lambda outcome: outcome, cost)

    @staticmethod
    def priced(outcomes: Distribution[Any], wins: Callable[[Any], object], rtp: Number) -> Bet:
        """The bet on `outcomes` that pays one multiplier where `wins` is true, chosen so that it returns `rtp`.

        >>> Bet.priced(Distribution(range(1, 7)), lambda face: face > 4, "96%").max_multiplier
        Fraction(72, 25)
        """
        won = paying(outcomes, wins)
        hits = sum(count for outcome, count in outcomes.items() if won[outcome])
        if not hits:
            raise OddsError("the bet never wins, so no multiplier gives it that return")
        price = positive(rtp, "the return") * Fraction(outcomes.total, hits)
        bet = Bet(outcomes, lambda outcome: price if won[outcome] else 0)
        if has_raises(bet):
            raise OddsError(
                "some outcomes raise the stake, so that price would not give the return: map them to labels"
            )
        return bet

    def multiplier(self, outcome: Any) -> Fraction:
        """What an `outcome` pays, gross, in base stakes."""
        try:
            return self._pays[outcome]
        except (KeyError, TypeError):
            raise unknown("outcome", outcome, self.outcomes) from None

    def payout(self, outcome: Any, stake: Number) -> Fraction:
        """What an `outcome` pays at a base `stake`, gross, in money."""
        value = self.multiplier(outcome)
        money = stake if type(stake) is int and stake > 0 else positive(stake, "the stake")
        top, bottom = value.as_integer_ratio()
        return Fraction(top * money, bottom) if top else value

    def endings(self) -> tuple[Ending, ...]:
        """Each outcome, with what it pays, what was wagered, and its weight."""
        return self._endings

    @cached_property
    def _endings(self) -> tuple[Ending, ...]:
        return tuple(
            Ending(outcome, self.multiplier(outcome), self._staked(outcome), weight)
            for outcome, weight in self.outcomes.items()
        )

    def _staked(self, outcome: Any) -> Fraction:
        return self._wagered.get(outcome, self.cost)

    @cached_property
    def multipliers(self) -> Distribution[Fraction]:
        """The gross multipliers, lowest first."""
        weights: Counter[tuple[int, int]] = Counter()  # Fractions are slow to hash and to sort.
        for outcome, weight in self.outcomes.items():
            weights[self.multiplier(outcome).as_integer_ratio()] += weight
        rising = sorted(weights, key=lambda pair: pair[0] if pair[1] == 1 else Fraction(*pair))
        return Distribution({Fraction(*pair): weights[pair] for pair in rising})

    @cached_property
    def _returns(self) -> Distribution[Fraction]:
        """The cost plus the net win: the multiplier, less whatever was wagered on top of the cost."""
        if not self._wagered:
            return self.multipliers
        return self.outcomes.map(lambda outcome: self._pays[outcome] - self._staked(outcome) + self.cost)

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
        return self.multipliers.mean / self.outcomes.map(self._staked).mean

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

    def _figure_names(self) -> tuple[str, ...]:
        return ("cycle", *FIGURES)

    def figure(self, name: str) -> Figure:
        """The figure called `name`. Besides those listed, it knows "standard_deviation", "element_of_risk",
        and "prizes.LABEL.probability", with ".rtp", ".share" and ".multiplier" likewise.
        """
        if name not in self._figure_names():
            return derived_figure(self, name, self._figure_names())
        return self._listed_figure(name)

    def _listed_figure(self, name: str) -> Fraction:
        return Fraction(self.outcomes.total) if name == "cycle" else getattr(self, name)

    def figures(self) -> dict[str, Fraction]:
        """The bet's figures by name."""
        return {name: self._listed_figure(name) for name in self._figure_names()}

    def sides(self) -> dict[str, Bet]:
        """A bet leaves the player no choice, so it is its own only side."""
        return {"": self}

    def decisions(self) -> Mapping[Any, Any]:
        """There are none to make."""
        return {}

    def proof(self) -> Proof:
        """What a certificate lists: every outcome."""
        rows = [[label(one.outcome), Fraction(one.weight or 0), one.gross, one.wagered] for one in self.endings()]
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

        def pays(outcome: Any) -> Pay:
            return Pay(paid(self.multiplier(outcome)), self._wagered.get(outcome))

        return Bet(self.outcomes, pays, self.cost)

    def __repr__(self) -> str:
        return f"<Bet: {len(self.outcomes):,} outcomes, rtp {described(self.rtp)}>"
