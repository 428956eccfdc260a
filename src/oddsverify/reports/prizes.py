"""A bet's prizes, and what each adds to its return."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from oddsverify.arithmetic.printing import digits, significant
from oddsverify.wagers.bet import Bet

MOST_ROWS = 30


@dataclass(frozen=True)
class Prize:
    """`rtp` is what the prize pays per unit wagered, and `share` is its part of all that the bet pays."""

    label: str
    multiplier: Fraction
    weight: int
    probability: Fraction
    rtp: Fraction
    share: Fraction


def prizes_of(bet: Bet) -> tuple[Prize, ...]:
    """Lowest first. Outcomes that have names keep their own rows; others are joined by multiplier."""
    if all(isinstance(outcome, str) for outcome in bet.outcomes):
        rows = sorted(
            ((name, bet.multiplier(name), count) for name, count in bet.outcomes.items()), key=lambda row: row[1]
        )
    else:
        rows = [("", value, count) for value, count in bet.multipliers.items()]
    total, paid, returned = bet.outcomes.total, bet.multipliers.mean, bet.return_on_wagered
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
        chance, rtp, share = (
            sum((getattr(prize, part) for prize in group), Fraction(0)) for part in ("probability", "rtp", "share")
        )
        label = group[0].label if len(group) == 1 else f"{len(group):,} prizes"
        rows.append(
            (
                " to ".join(ends),
                Prize(label, group[-1].multiplier, sum(prize.weight for prize in group), chance, rtp, share),
            )
        )
    return rows
