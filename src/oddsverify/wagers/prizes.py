"""A bet's prizes, and what each adds to its return."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, overload

from oddsverify.arithmetic.bounds import Figure, middle
from oddsverify.arithmetic.locales import Numeric
from oddsverify.arithmetic.many_fractions import sort_key, sum_of_ratios, weighted_sum
from oddsverify.arithmetic.printing import digits, in_full, significant
from oddsverify.counting.outcomes import label as outcome_text
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.wager import Ending, Wager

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


class WeighedRow(NamedTuple):
    """What is known of a prize before any division: its `label`, `multiplier`, `wagered` and `weight`."""

    label: str
    multiplier: Fraction
    wagered: Fraction
    weight: int


def _rising_rows(endings: Iterable[Ending], labels: Iterable[str]) -> list[WeighedRow]:
    """Join the endings that are paid alike and have the same one of the `labels`, and put the lowest first."""
    rows: dict[tuple[object, ...], WeighedRow] = {}
    for (_, gross, wagered, weight), label in zip(endings, labels, strict=True):
        key = label, *gross.as_integer_ratio(), *wagered.as_integer_ratio()  # A Fraction is slow to hash.
        earlier = rows.get(key)
        rows[key] = WeighedRow(label, gross, wagered, (weight or 0) + (earlier.weight if earlier else 0))
    return sorted(rows.values(), key=lambda row: (*sort_key(row.multiplier), row.wagered))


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

    A table may have a great many `rows`, of which a sheet shows only ranges. So a `Prize` is made only when needed.
    """

    def __init__(self, endings: Sequence[Ending], labels: Iterable[str], returned: Fraction) -> None:
        self.rows = _rising_rows(endings, labels)
        self._endings = endings
        self._returned = returned
        self._total = sum(row.weight for row in self.rows)
        self._paid = weighted_sum((row.multiplier, row.weight) for row in self.rows)

    @cached_property
    def by_names(self) -> PrizeIndex:
        """The index of the prizes."""
        return PrizeIndex(self)

    @cached_property
    def _endings_by_outcome(self) -> dict[str, list[Ending]]:
        """The endings by the text of their outcomes. One whose outcome is just a `Pay` has no such name."""
        by_outcome: dict[str, list[Ending]] = {}
        for ending in self._endings:
            if not isinstance(ending.outcome, Pay):
                by_outcome.setdefault(outcome_text(ending.outcome), []).append(ending)
        return by_outcome

    def of_outcome(self, text: str) -> list[Prize]:
        """Give the outcomes that print as this `text`, as prizes of their own."""
        endings = self._endings_by_outcome.get(text, [])
        return [self._prize(row, row.multiplier * row.weight) for row in _rising_rows(endings, [text] * len(endings))]

    def _prize(self, row: WeighedRow, paid: Fraction) -> Prize:
        """Make the prize of a row that has `paid` so much in a cycle."""
        share = paid / self._paid if paid else paid
        chance = Fraction(row.weight, self._total)
        return Prize(row.label, row.multiplier, row.weight, chance, share * self._returned, share, row.wagered)

    def joined(self, start: int, stop: int) -> Prize:
        """Give the prizes from `start` to just before `stop` as one, with the label and multiplier of the last."""
        rows = self.rows[start:stop]
        together = rows[-1]._replace(weight=sum(row.weight for row in rows))
        return self._prize(together, weighted_sum((row.multiplier, row.weight) for row in rows))

    def net_moment(self, power: int) -> Fraction:
        """Give the mean of the net win, in base stakes, raised to a power."""

        def terms() -> Iterator[tuple[int, int]]:
            for _, multiplier, wagered, weight in self.rows:
                paid_top, paid_bottom = multiplier.as_integer_ratio()
                staked_top, staked_bottom = wagered.as_integer_ratio()
                net_top = paid_top * staked_bottom - staked_top * paid_bottom
                yield weight * net_top**power, (paid_bottom * staked_bottom) ** power

        return sum_of_ratios(terms()) / self._total

    @cached_property
    def _prizes(self) -> tuple[Prize, ...]:
        return tuple(self._prize(row, row.multiplier * row.weight) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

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


def rows_of(prizes: Sequence[Prize]) -> Sequence[Prize | WeighedRow]:
    """Give each prize's label, multiplier and amount wagered, without working out its other figures."""
    return prizes.rows if isinstance(prizes, WeighedPrizes) else prizes


def weighed_prizes(side: Wager, labels: Mapping[Any, str] | None = None) -> Sequence[Prize]:
    """The prizes of a wager whose endings have weights, lowest first. Any other wager has none.

    Outcomes that have names or labels keep their own rows, and others are joined if they pay alike.
    The `labels`, by outcome, stand in for the outcomes' own.
    """
    endings = side.endings()
    if not endings or any(ending.weight is None for ending in endings):
        return ()
    all_named = all(isinstance(ending.outcome, str) for ending in endings)
    row_labels = (_label(ending.outcome, all_named, labels) for ending in endings)
    return WeighedPrizes(endings, row_labels, middle(side.figure("return_on_wagered")))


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
    rows = rows_of(prizes)

    def range_of(row: Prize | WeighedRow) -> Fraction | int:
        return _range_start(row.multiplier / unit)

    groups = []
    start = 0
    while start < len(rows):
        stop = bisect_right(rows, range_of(rows[start]), key=range_of) if len(rows) > MOST_ROWS else start + 1
        joined = _joined(prizes, start, stop)
        if stop - start > 1:
            joined = replace(joined, label=Numeric(f"{stop - start:,} prizes"))
        ends = dict.fromkeys(significant(row.multiplier / unit, 9) for row in (rows[start], rows[stop - 1]))
        groups.append((" to ".join(ends), joined))
        start = stop
    return groups
