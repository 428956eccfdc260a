"""A bet's prizes, and what each adds to its return."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from oddsverify.arithmetic.printing import digits, significant
from oddsverify.wagers.wager import Wager, weighed_multipliers

MOST_ROWS = 30


@dataclass(frozen=True)
class Prize:
    """A row of a sheet: a prize's `label`, if it has one, its `multiplier`, its `weight` and its `probability`.

    `rtp` is what the prize pays per unit wagered, and `share` is its part of all that the bet pays.

    >>> import oddsverify as ov
    >>> ov.sheet(ov.Bet.from_multipliers({0: 3, 1: 2, 4: 1})).prizes["game"][-1].share
    Fraction(2, 3)
    """

    label: str
    multiplier: Fraction
    weight: int
    probability: Fraction
    rtp: Fraction
    share: Fraction


def prizes_of(side: Wager) -> tuple[Prize, ...]:
    """Lowest first. Outcomes that have names keep their own rows; others are joined by multiplier."""
    multipliers, endings = weighed_multipliers(side), side.endings()
    if multipliers is None or endings is None:
        return ()
    if all(isinstance(ending.outcome, str) for ending in endings):
        by_gross = sorted(endings, key=lambda ending: ending.gross)
        rows = [(ending.outcome, ending.gross, ending.weight or 0) for ending in by_gross]
    else:
        rows = [("", value, count) for value, count in multipliers.items()]
    total, paid, returned = multipliers.total, multipliers.mean, side.figure("return_on_wagered")
    prizes = []
    for name, value, count in rows:
        share = value * count / (total * paid) if paid else Fraction(0)
        prizes.append(Prize(name, value, count, Fraction(count, total), share * returned, share))
    return tuple(prizes)


def _range(value: Fraction) -> tuple[int, int]:
    """Ranges start at 0, just above it, and at 1, 2, 5, 10, 20, 50 and so on."""
    if value < 1:
        return -1, bool(value)
    text = digits(value.numerator // value.denominator)
    return len(text), (text[0] >= "2") + (text[0] >= "5")


def grouped(prizes: Sequence[Prize]) -> list[tuple[str, Prize]]:
    """The prizes with their multipliers as text; a long list is joined into ranges."""
    groups = [[prize] for prize in prizes]
    if len(prizes) > MOST_ROWS:
        groups = [list(alike) for _, alike in groupby(prizes, key=lambda prize: _range(prize.multiplier))]
    rows = []
    for group in groups:
        ends = dict.fromkeys(significant(prize.multiplier, 9) for prize in (group[0], group[-1]))
        joined = Prize(
            label=group[0].label if len(group) == 1 else f"{len(group):,} prizes",
            multiplier=group[-1].multiplier,
            weight=sum(prize.weight for prize in group),
            probability=sum((prize.probability for prize in group), Fraction(0)),
            rtp=sum((prize.rtp for prize in group), Fraction(0)),
            share=sum((prize.share for prize in group), Fraction(0)),
        )
        rows.append((" to ".join(ends), joined))
    return rows
