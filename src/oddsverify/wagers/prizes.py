"""A bet's prizes, and what each adds to its return."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import lt
from typing import Any, overload

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.arithmetic.bounds import Figure, middle
from oddsverify.arithmetic.locales import Numeric
from oddsverify.arithmetic.printing import digits, in_full, significant
from oddsverify.counting.outcomes import label as outcome_text
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.wager import Ending, Wager
from oddsverify.wagers.weighed_endings import WeighedEndings

MOST_ROWS = 30
OF_A_PRIZE = ("probability", "rtp", "share", "multiplier")


@dataclass(frozen=True)
class Prize:
    """A row of a sheet: a prize's `label`, if it has one, its `multiplier`, its `weight` and its `probability`.

    A table with rounded chances gives `Bounds`; it has no weights, and neither has one whose rows overlap.
    `wagered` is all that was staked on the way to it.
    `rtp` is what the prize pays per unit wagered, and `share` is its part of all that the bet pays.

    >>> import oddsverify as ov
    >>> ov.sheet(ov.Bet.from_multipliers({0: 3, 1: 2, 4: 1})).prizes["game"][-1].share
    Fraction(2, 3)
    """

    label: str
    multiplier: Fraction
    weight: int | None
    probability: Figure
    rtp: Figure
    share: Figure
    wagered: Fraction


def _label(outcome: object, all_named: bool, given: Mapping[Any, str] | None) -> str:
    """The label of an outcome's row: the `given` one, a Pay's own, or the outcome itself if all outcomes are text."""
    if given and outcome in given:
        return given[outcome]
    if isinstance(outcome, Pay):
        return outcome.label or ""
    return str(outcome) if all_named else ""


def row_labels(outcomes: Collection[object], given: Mapping[Any, str] | None = None) -> list[str]:
    """List the label of each outcome's row on a sheet. The `given` labels, by outcome, stand in for their own."""
    all_named = all(isinstance(outcome, str) for outcome in outcomes)
    return [_label(outcome, all_named, given) for outcome in outcomes]


def _rising_rows(endings: WeighedEndings, labels: Sequence[str]) -> tuple[WeighedEndings, Sequence[str]]:
    """Join the endings that are paid alike and have the same one of the `labels`, and put the lowest first.

    Gives the joined endings and their labels.
    """
    gross = endings.gross.numerators
    wagered = endings.wagered.numerators
    if all(map(lt, gross, gross[1:])):  # They rise already, and no two pay alike.
        return endings, labels
    first_places: dict[tuple[object, ...], int] = {}
    weights: dict[int, int] = {}  # Of each row, by the place of its first ending.
    for place, row in enumerate(zip(labels, gross, wagered, strict=True)):
        first = first_places.setdefault(row, place)
        weights[first] = weights.get(first, 0) + endings.weights[place]
    places = sorted(weights, key=lambda place: (gross[place], wagered[place]))
    rows = WeighedEndings(endings.gross.at(places), endings.wagered.at(places), [weights[place] for place in places])
    return rows, [labels[place] for place in places]


class PrizeIndex:
    """Finds some prizes `by_label`, and `by_multiplier` as that is written in full."""

    def __init__(self, prizes: Iterable[Prize]) -> None:
        self.by_label: dict[str, list[Prize]] = {}
        self.by_multiplier: dict[str, list[Prize]] = {}
        self.by_name: dict[str, list[Prize]] = {}  # A sheet names a prize by its label, or else by its multiplier.
        for prize in prizes:
            multiplier = in_full(prize.multiplier)
            self.by_multiplier.setdefault(multiplier, []).append(prize)
            self.by_name.setdefault(prize.label or multiplier, []).append(prize)
            if prize.label:
                self.by_label.setdefault(prize.label, []).append(prize)


class WeighedPrizes(Sequence[Prize]):
    """The prizes of some `endings` with these `labels`, in a wager that has `returned` so much of all it took.

    A table may have a great many `rows`, of which a sheet shows only ranges. So a `Prize` is made only when needed,
    and `list_endings` is called only to find an outcome by its name.
    """

    def __init__(
        self,
        endings: WeighedEndings,
        labels: Sequence[str],
        returned: Fraction,
        list_endings: Callable[[], Sequence[Ending] | None],
    ) -> None:
        self.rows, self._labels = _rising_rows(endings, labels)
        self._list_endings = list_endings
        self._returned = returned

    @cached_property
    def by_names(self) -> PrizeIndex:
        """The index of the prizes."""
        return PrizeIndex(self)

    @cached_property
    def _endings_by_outcome(self) -> dict[str, list[Ending]]:
        """The endings by the text of their outcomes. One whose outcome is just a `Pay` has no such name."""
        by_outcome: dict[str, list[Ending]] = {}
        for ending in self._list_endings() or ():
            if not isinstance(ending.outcome, Pay):
                by_outcome.setdefault(outcome_text(ending.outcome), []).append(ending)
        return by_outcome

    def of_outcome(self, text: str) -> list[Prize]:
        """Give the outcomes that print as this `text`, as prizes of their own."""
        endings = WeighedEndings.of(self._endings_by_outcome.get(text))
        if endings is None:
            return []
        return list(self._each_prize(*_rising_rows(endings, [text] * len(endings.weights))))

    def _prize(self, label: str, multiplier: Fraction, wagered: Fraction, weight: int, paid: Fraction) -> Prize:
        """Make the prize of a row that has `paid` so much in a cycle."""
        share = paid / self.rows.paid if paid else paid
        chance = Fraction(weight, self.rows.total)
        return Prize(label, multiplier, weight, chance, share * self._returned, share, wagered)

    def _each_prize(self, rows: WeighedEndings, labels: Sequence[str]) -> Iterator[Prize]:
        for place, weight in enumerate(rows.weights):
            multiplier = rows.gross[place]
            yield self._prize(labels[place], multiplier, rows.wagered[place], weight, multiplier * weight)

    def joined(self, start: int, stop: int) -> Prize:
        """Give the prizes from `start` to just before `stop` as one, with the label and multiplier of the last."""
        rows = self.rows
        weights = rows.weights[start:stop]
        paid = rows.gross.at(range(start, stop)).weighted_sum(weights)
        last = stop - 1
        return self._prize(self._labels[last], rows.gross[last], rows.wagered[last], sum(weights), paid)

    @cached_property
    def _prizes(self) -> tuple[Prize, ...]:
        return tuple(self._each_prize(self.rows, self._labels))

    def __len__(self) -> int:
        return len(self.rows.weights)

    def __iter__(self) -> Iterator[Prize]:
        return iter(self._prizes)

    @overload
    def __getitem__(self, index: int) -> Prize: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Prize]: ...
    def __getitem__(self, index: int | slice) -> Prize | Sequence[Prize]:
        return self._prizes[index]


def with_weights(prizes: Sequence[Prize]) -> WeighedPrizes | None:
    """Give the prizes as a table with weights, or None if their chances are rounded or can come together."""
    return prizes if isinstance(prizes, WeighedPrizes) else None


def amounts_wagered(prizes: Sequence[Prize]) -> set[Fraction]:
    """Give the different amounts that are wagered on the way to some prizes, without working out their figures."""
    if isinstance(prizes, WeighedPrizes):
        wagered = prizes.rows.wagered
        return {Fraction(numerator, wagered.denominator) for numerator in set(wagered.numerators)}
    return {prize.wagered for prize in prizes}


def _multipliers_of(prizes: Sequence[Prize]) -> Amounts:
    """Give each prize's multiplier, without working out its other figures."""
    if isinstance(prizes, WeighedPrizes):
        return prizes.rows.gross
    return Amounts.of([prize.multiplier for prize in prizes])


def weighed_prizes(side: Wager, labels: Mapping[Any, str] | None = None) -> Sequence[Prize]:
    """The prizes of a wager whose endings have weights, lowest first. Any other wager has none.

    Outcomes that have names or labels keep their own rows, and others are joined if they pay alike.
    The `labels`, by outcome, stand in for the outcomes' own.
    """
    endings = side.endings() or ()
    weighed = WeighedEndings.of(endings)
    if weighed is None:
        return ()
    each_label = row_labels([ending.outcome for ending in endings], labels)
    return WeighedPrizes(weighed, each_label, middle(side.figure("return_on_wagered")), side.endings)


def index_of(prizes: Sequence[Prize]) -> PrizeIndex:
    """Give the index of some prizes. A table with weights may be long, so it keeps its own."""
    return prizes.by_names if isinstance(prizes, WeighedPrizes) else PrizeIndex(prizes)


def figure_of_prize(prizes: Sequence[Prize], name: str, figure: str) -> Figure:
    """A figure of the prizes that a sheet lists under this `name`, which is a label or a multiplier.

    A multiplier names the prizes that pay it and have no label or, if all have one, those.
    """
    if figure not in OF_A_PRIZE:
        raise unknown("figure of a prize", figure, OF_A_PRIZE)
    index = index_of(prizes)
    named = index.by_name.get(name) or index.by_multiplier.get(name)
    if not named:
        raise unknown("prize", name, index.by_name)
    value, *others = values_of(named, figure)
    if others:
        raise OddsError(f"the endings named {short_repr(name)} pay several multipliers: give each its own label")
    return value


def values_of(prizes: Sequence[Prize], figure: str) -> list[Figure]:
    """A figure of some prizes together. It has one value, unless they pay several multipliers."""
    if figure == "multiplier":
        return list(dict.fromkeys(row.multiplier for row in prizes))
    return [sum((getattr(row, figure) for row in prizes), Fraction(0))]


def truncated_prizes(weights: Mapping[Fraction, int], mean: Fraction, cost: Fraction) -> tuple[Prize, ...]:
    """The prizes of a `TruncatedTable` with these `weights`.

    The last prize stands for all from there up, and has what the others leave of the `mean` multiplier.
    """
    total = sum(weights.values())
    last = max(weights)
    paid = {gross: gross * weight / total for gross, weight in weights.items() if gross != last}
    paid[last] = max(Fraction(0), mean - sum(paid.values()))
    return tuple(
        Prize("", gross, weight, Fraction(weight, total), paid[gross] / cost, paid[gross] / mean, cost)
        for gross, weight in weights.items()
    )


def _range_start(multiplier: Fraction) -> Fraction | int:
    """What names the range of a multiplier: 0 for a loss, 1/2 for all below 1, and else 1, 2, 5, 10, 20 and so on."""
    if multiplier < 1:
        return Fraction(1, 2) if multiplier else 0
    whole_part = multiplier.numerator // multiplier.denominator
    power_of_ten: int = 10 ** (len(digits(whole_part)) - 1)
    if whole_part >= 5 * power_of_ten:
        return 5 * power_of_ten
    return 2 * power_of_ten if whole_part >= 2 * power_of_ten else power_of_ten


def _joined(prizes: Sequence[Prize], start: int, stop: int) -> Prize:
    """Give the prizes from `start` to just before `stop` as one, with the label and multiplier of the last."""
    if isinstance(prizes, WeighedPrizes):
        return prizes.joined(start, stop)
    group = prizes[start:stop]
    return replace(
        group[-1],
        weight=sum(prize.weight or 0 for prize in group),
        probability=sum((prize.probability for prize in group), Fraction(0)),
        rtp=sum((prize.rtp for prize in group), Fraction(0)),
        share=sum((prize.share for prize in group), Fraction(0)),
    )


def grouped(prizes: Sequence[Prize], unit: Fraction = Fraction(1)) -> list[tuple[str, Prize]]:
    """Give rising prizes with their multipliers as text, in some `unit`. A long list is joined into ranges."""
    multipliers = _multipliers_of(prizes)
    places = range(len(prizes))

    def range_of(place: int) -> Fraction | int:
        return _range_start(multipliers[place] / unit)

    groups = []
    start = 0
    while start < len(places):
        stop = bisect_right(places, range_of(start), key=range_of) if len(places) > MOST_ROWS else start + 1
        joined = _joined(prizes, start, stop)
        if stop - start > 1:
            joined = replace(joined, label=Numeric(f"{stop - start:,} prizes"))
        ends = dict.fromkeys(significant(multipliers[place] / unit, 9) for place in (start, stop - 1))
        groups.append((" to ".join(ends), joined))
        start = stop
    return groups
