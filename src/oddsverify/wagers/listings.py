"""A list of prizes that does not fix a distribution: its chances are rounded, or its rows overlap."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Bounds, Figure, between, ends
from oddsverify.arithmetic.many_fractions import sum_of_fractions
from oddsverify.arithmetic.printing import digits
from oddsverify.arithmetic.reading import Number
from oddsverify.errors import OddsError
from oddsverify.wagers.base import FIGURES, BaseWager, with_warnings
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.wager import Ending, Proof

_DIGITS = 16
_MOST_DENOMINATORS = 100  # The sums of a table with up to so many rows are quick as they stand.
_OVERLAP = (
    "The rows overlap, and the table does not say which win together, so it gives only the return and its shares."
)
_ROUNDED = "The chances are rounded, so each figure is known only to lie between its bounds."


class Listed(NamedTuple):
    """A prize whose chance lies between `low` and `high`."""

    label: str
    multiplier: Fraction
    low: Fraction
    high: Fraction


def _figure(low: Fraction, high: Fraction) -> Figure:
    return between(low, high, _DIGITS)


def _on_one_grid(rows: Sequence[Listed]) -> list[Listed]:
    """Widen each rounded chance a very little, so that all have one denominator. An exact chance stays as it is.

    Odds such as 1 in 123.45 each bring a denominator of their own, and a sum of thousands has a vast one.
    """
    rarest = min((row.low for row in rows if row.low), default=Fraction(1))
    scale = 10 ** (2 * _DIGITS + len(digits(math.ceil(1 / rarest))))

    def widened(row: Listed) -> Listed:
        low = Fraction(math.floor(row.low * scale), scale)
        return row._replace(low=low, high=Fraction(math.ceil(row.high * scale), scale))

    return [row if row.low == row.high else widened(row) for row in rows]


class Listing(BaseWager[Figure]):
    """A wager that is known only by a list of prizes, whose chances are rounded or can come together.

    Unless they are `overlapping`, the chances of the `rows` total 1, which their ranges must allow.
    """

    remarks: tuple[str, ...] = ()

    def __init__(self, rows: Sequence[Listed], cost: Fraction, overlapping: bool) -> None:
        self.cost = cost
        self._rows = tuple(_on_one_grid(rows) if len(rows) > _MOST_DENOMINATORS else rows)
        self._overlapping = overlapping
        if overlapping:
            self.remarks += (_OVERLAP,)
        if any(row.low != row.high for row in rows):
            self.remarks += (_ROUNDED,)

    def _least(self, worth: Callable[[Listed], Fraction]) -> Fraction:
        """The lowest mean that the chances allow: that which favours the cheapest rows."""
        if self._overlapping:
            chances = [(row, row.high if worth(row) < 0 else row.low) for row in self._rows]
        else:
            chances = self._chances_favouring(sorted(self._rows, key=worth))
        return sum_of_fractions(chance * worth(row) for row, chance in chances)

    def _chances_favouring(self, rows: Sequence[Listed]) -> list[tuple[Listed, Fraction]]:
        """Give each of the `rows` a chance. What the lowest chances leave of 1 goes to the first that can take it."""
        left = 1 - sum_of_fractions(row.low for row in rows)
        chances = []
        for row in rows:
            extra = min(left, row.high - row.low)
            chances.append((row, row.low + extra))
            left -= extra
        return chances

    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket | None:
        """Give the meanest and the most generous table that the rounded chances allow."""
        if self._overlapping:
            return None
        total = math.lcm(*(end.denominator for row in self._rows for end in (row.low, row.high)))

        def weights_favouring(rows: Sequence[Listed]) -> Counter[Fraction]:
            weights: Counter[Fraction] = Counter()
            for row, chance in self._chances_favouring(rows):
                if chance:
                    weights[row.multiplier] += int(chance * total)
            return weights

        rising = sorted(self._rows, key=lambda row: row.multiplier)
        return PayoutBracket(weights_favouring(rising), weights_favouring(rising[::-1]), total)

    def _mean(self, worth: Callable[[Listed], Fraction]) -> tuple[Fraction, Fraction]:
        return self._least(worth), -self._least(lambda row: -worth(row))

    @cached_property
    def _chances(self) -> list[tuple[Fraction, Fraction]]:
        """Each row's range, narrowed by what the others leave for it."""
        if self._overlapping:
            return [(row.low, row.high) for row in self._rows]
        spare = 1 - sum_of_fractions(row.low for row in self._rows)
        excess = sum_of_fractions(row.high for row in self._rows) - 1
        return [(max(row.low, row.high - excess), min(row.high, row.low + spare)) for row in self._rows]

    def _variance(self, least_return: Fraction, most_return: Fraction) -> Figure:
        """About any centre, the variance is the mean square less the square of the mean's distance from it."""
        centre = (least_return + most_return) / 2
        furthest = (most_return - least_return) / 2
        low, high = self._mean(lambda row: (row.multiplier / self.cost - centre) ** 2)
        return _figure(max(low - furthest**2, Fraction(0)), high)

    def _top(self) -> dict[str, Figure]:
        """A prize whose chance was rounded to 0 may or may not be the top one."""
        chances = list(zip(self._rows, self._chances, strict=True))
        possible = max(row.multiplier for row, (_, high) in chances if high)
        low, high = self._mean(lambda row: Fraction(row.multiplier == possible))
        if low:
            return {"max_multiplier": possible, "max_probability": _figure(low, high)}
        lowest = min(row.multiplier for row in self._rows)
        certain = max((row.multiplier for row, (low, _) in chances if low), default=lowest)
        return {"max_multiplier": Bounds(certain, possible)}

    @cached_property
    def _figures(self) -> dict[str, Figure]:
        returns = self._mean(lambda row: row.multiplier / self.cost)
        rtp = _figure(*returns)
        figures = {"rtp": rtp, "house_edge": 1 - rtp, "cost": self.cost, "return_on_wagered": rtp}
        if not self._overlapping:
            figures["hit_rate"] = _figure(*self._mean(lambda row: Fraction(row.multiplier > 0)))
            figures |= {"variance": self._variance(*returns), **self._top()}
        return {name: figures[name] for name in FIGURES if name in figures}

    def _figure_names(self) -> Sequence[str]:
        return list(self._figures)

    def _absent(self, name: str) -> OddsError:
        return OddsError(" ".join([f"this table has no figure {name!r}.", *self.remarks]))

    def _own_figure(self, name: str) -> Figure:
        if name not in self._figures:
            raise self._absent(name)
        return self._figures[name]

    def figure(self, name: str) -> Figure:
        if name == "cycle":
            raise self._absent(name)
        return super().figure(name)

    def _listed_prizes(self) -> Sequence[Prize]:
        return self._prizes

    @cached_property
    def _prizes(self) -> tuple[Prize, ...]:
        least, most = ends(self._figures["rtp"])
        prizes = []
        for row, (low, high) in zip(self._rows, self._chances, strict=True):
            least_part = low * row.multiplier / self.cost
            most_part = high * row.multiplier / self.cost
            least_share = least_part / most if least_part else Fraction(0)
            most_share = most_part / max(least, most_part) if most_part else Fraction(0)
            part = _figure(least_part, most_part)
            share = _figure(least_share, most_share)
            prizes.append(Prize(row.label, row.multiplier, None, _figure(low, high), part, share, self.cost))
        return tuple(sorted(prizes, key=lambda prize: prize.multiplier))

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Listing:
        terms = Settlement.read(unit, rounding, cap)
        if self._overlapping and (terms.unit or terms.cap):
            raise OddsError("a unit or a cap acts on a round's total, which a table of overlapping rows does not give")
        paid = terms.repricing(stake)
        rows = [row._replace(multiplier=paid(row.multiplier)) for row in self._rows]
        return with_warnings(Listing(rows, self.cost, self._overlapping), self.warnings)

    def endings(self) -> tuple[Ending, ...] | None:
        if self._overlapping:
            return None
        return tuple(Ending(row.label, row.multiplier, self.cost, None) for row in self._rows)

    def proof(self) -> Proof:
        raise OddsError("a certificate lists every outcome with its exact weight, which this table does not give")

    def __repr__(self) -> str:
        return f"<a table of {len(self._rows):,} {'overlapping' if self._overlapping else 'rounded'} prizes>"
