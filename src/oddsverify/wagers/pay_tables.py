"""What each outcome of a bet pays, and what was wagered on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, about, check_known, short_repr
from oddsverify.wagers.payouts import Pay, multiplier
from oddsverify.wagers.prizes import row_labels


def paying(outcomes: object, pays: Callable[[Any], Any] | Mapping[Any, Any]) -> list[Any]:
    """List what each outcome pays, as the user wrote it, in the order of the outcomes."""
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
        checked = pure(pays, "the bet's function", outcomes)
        return [checked(outcome) for outcome in outcomes]
    check_known("outcome", pays, outcomes)
    return [pays.get(outcome, 0) for outcome in outcomes]


def wagered_on(outcome: Any, written: Any, cost: Any) -> Fraction | None:
    """All that was wagered on an outcome that pays what is `written`, or None if that is just the cost."""
    for stated in (written, outcome):
        if isinstance(stated, Pay):
            return stated.wagered
    if type(outcome) in (int, str, Fraction):  # These are the usual outcomes, and they hold nothing.
        return None
    if raised := next((pay for pay in _pays_inside(outcome) if pay.wagered not in (None, cost)), None):
        raise OddsError(
            f"it holds {raised}, but is paid a bare multiplier, so what was wagered is unclear: "
            "have `pays` return that Pay, or Pay(gross) if only the cost was wagered"
        )
    return None


def _pays_inside(outcome: Any) -> Iterable[Pay]:
    """The Pays in an outcome, however deep in tuples, sets and dataclasses."""
    if isinstance(outcome, Pay):
        yield outcome
    elif isinstance(outcome, (tuple, frozenset)):
        for part in outcome:
            if type(part) not in (int, str):
                yield from _pays_inside(part)
    elif is_dataclass(type(outcome)):
        yield from _pays_inside(tuple(getattr(outcome, part.name) for part in fields(outcome) if part.compare))


class BetTable:
    """What a `Bet` keeps: its `outcomes`, the `gross` multiplier of each, what was `wagered` and the `labels`.

    Its figures and its sheet use only the columns that are given here, so a subclass may have those without outcomes.
    """

    wagered: Mapping[Any, Fraction]
    labels: Mapping[Any, str]  # An outcome that is a Pay has its own label.

    @cached_property
    def outcomes(self) -> Distribution[Any]:
        raise NotImplementedError

    @cached_property
    def gross(self) -> Sequence[Fraction]:
        """The multipliers in the order of the outcomes, since an outcome may be slow to hash, as a fraction is."""
        raise NotImplementedError

    def gross_column(self) -> Amounts:
        """Give the gross multiplier of each outcome."""
        return Amounts.of(self.gross)

    def weight_column(self) -> Sequence[int]:
        """Give the weight of each outcome."""
        return list(self.outcomes.values())

    def label_column(self) -> Sequence[str]:
        """Give the label of each outcome's row on a sheet."""
        return row_labels(self.outcomes, self.labels)


class OutcomePays(BetTable):
    """What a user says that each of the `outcomes` `pays`. An error in reading that names the outcome."""

    def __init__(
        self, outcomes: Distribution[Any], pays: Callable[[Any], Any] | Mapping[Any, Any], cost: Fraction
    ) -> None:
        gross = []
        wagered = {}
        labels = {}
        all_written = paying(outcomes, pays)
        for outcome, written in zip(outcomes, all_written, strict=True):
            if isinstance(written, Pay) and written.label and written is not outcome:
                labels[outcome] = written.label
            try:
                gross.append(written.gross if isinstance(written, Pay) else multiplier(written, cost))
                if staked := wagered_on(outcome, written, cost):
                    wagered[outcome] = staked
            except OddsError as error:
                raise about(f"the outcome {short_repr(outcome)}", error) from None
        self.outcomes = outcomes
        self.gross = gross
        self.wagered = wagered
        self.labels = labels


class RepricedPays(BetTable):
    """Another `table`, with what is really `paid` in place of each of its multipliers."""

    def __init__(self, table: BetTable, paid: Callable[[Fraction], Fraction]) -> None:
        self.outcomes = table.outcomes
        self.gross = list(map(paid, table.gross))
        self.wagered = table.wagered
        self.labels = table.labels


class UnlistedPays(BetTable):
    """A table whose outcomes are `Pay`s with no raises. They may be many, so it is made only when it is asked for."""

    def __init__(self, listing: Callable[[], Distribution[Pay]]) -> None:
        self._listing = listing
        self.wagered = {}
        self.labels = {}

    @cached_property
    def outcomes(self) -> Distribution[Pay]:
        return self._listing()

    @cached_property
    def gross(self) -> Sequence[Fraction]:
        return [pay.gross for pay in self.outcomes]


class MultiplierPays(BetTable):
    """A table whose outcomes are different `multipliers` with these `weights`.

    They may be very many, so they become fractions only when they are asked for.
    """

    def __init__(self, multipliers: Amounts, weights: Sequence[int]) -> None:
        self._multipliers = multipliers
        self._weights = weights
        self.wagered = {}
        self.labels = {}

    @cached_property
    def outcomes(self) -> Distribution[Fraction]:
        return Distribution(dict(zip(self.gross, self._weights, strict=True)))

    @cached_property
    def gross(self) -> Sequence[Fraction]:
        return [self._multipliers[place] for place in range(len(self._multipliers))]

    def gross_column(self) -> Amounts:
        return self._multipliers

    def weight_column(self) -> Sequence[int]:
        return self._weights

    def label_column(self) -> Sequence[str]:
        return [""] * len(self._weights)
