"""Reading what an outcome pays, and what is really paid after rounding and a cap."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, amount, exact, positive, tidy
from oddsverify.arithmetic.rounding import check_rounding, divided
from oddsverify.errors import OddsError, short_repr
from oddsverify.wagers.wager import Wager

_ODDS = re.compile(r"([\d.,' /]+?)[ -]?(to|for|:)[ -]?(.+)")


def multiplier(pays: Number, cost: Fraction | int = 1, decimal: str = ".") -> Fraction:
    """A gross multiplier from a number, from "5 for 1" (gross) or from "4 to 1" (net)."""
    if isinstance(pays, str):
        text = tidy(pays)
        match = _ODDS.fullmatch("1 to 1" if text in ("evens", "even money") else text)
        if not match:
            return amount(exact(pays, decimal=decimal), "a multiplier")
        won = exact(match[1], decimal=decimal)
        staked = positive(exact(match[3], decimal=decimal), f"the stake in {short_repr(pays)}")
        if match[2] == "for":
            return won / staked
        if cost != 1:
            raise OddsError(
                f"{short_repr(pays)} is ambiguous for a bet that costs {in_full(cost)}: give the gross multiplier "
                "in base stakes"
            )
        return won / staked + 1
    return amount(pays, "a multiplier (which is gross, so a loss is 0)")


class Pay:
    """The end of a round: the `gross` multiplier and, where stakes can be raised, all that was `wagered`.

    A `label` keeps an ending apart from others on a sheet, and names its figures.

    In one game, either every `Pay` says what was wagered, or none does.

    Raises `OddsError` for a negative amount.

    >>> Pay("3 to 1"), Pay(0, wagered=2)
    (Pay(4), Pay(0, wagered=2))
    """

    __slots__ = ("_hash", "gross", "label", "wagered")
    gross: Fraction
    wagered: Fraction | None
    label: str | None
    _hash: int

    def __init__(self, gross: Number, wagered: Number | None = None, label: str | None = None) -> None:
        if label is not None and not isinstance(label, str):
            raise OddsError(f"a label is text, not {short_repr(label)}")
        staked = None if wagered is None else positive(wagered, "the amount wagered")
        paid = multiplier(gross, staked or 1)
        object.__setattr__(self, "gross", paid)
        object.__setattr__(self, "wagered", staked)
        object.__setattr__(self, "label", label or None)
        object.__setattr__(self, "_hash", hash((paid.numerator, paid.denominator, staked or 0, label or 0)))

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a Pay cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Pay, (self.gross, self.wagered, self.label)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pay):
            return False
        return self.gross == other.gross and self.wagered == other.wagered and self.label == other.label

    def __repr__(self) -> str:
        wagered = f", wagered={in_full(self.wagered)}" if self.wagered else ""
        label = f", label={self.label!r}" if self.label else ""
        return f"Pay({in_full(self.gross)}{wagered}{label})"


@dataclass(frozen=True)
class Settlement:
    """How a payout becomes money: rounded to a multiple of `unit`, and never above `cap`."""

    unit: Fraction | None
    rounding: str
    cap: Fraction | None

    @classmethod
    def read(cls, unit: Number | None, rounding: str | None, cap: Number | None) -> Self:
        """The terms that a user gave. Raises `OddsError` for a rounding that is unknown or has no unit."""
        if rounding is not None:
            check_rounding(rounding)
        if rounding is not None and unit is None:
            raise OddsError(f'rounding {rounding!r} needs a unit to round to, such as 1 or "0.01"', option="unit")
        return cls(
            None if unit is None else positive(unit, "the unit"),
            rounding or "down",
            None if cap is None else positive(cap, "the cap"),
        )

    def pay(self, gross: Fraction) -> Fraction:
        """The money that is paid where `gross` is due."""
        if self.unit is None:
            return gross if self.cap is None else min(gross, self.cap)
        return self.unit * self.units_paid(*(gross / self.unit).as_integer_ratio())

    def units_paid(self, top: int, bottom: int) -> int:
        """How many units are paid where `top / bottom` are due.

        It takes integers, since a log asks this of each prize at each stake.
        """
        units = divided(top, bottom, self.rounding)
        return units if self._most_units is None else min(units, self._most_units)

    @cached_property
    def _most_units(self) -> int | None:
        # A cap that lies between two units cannot be paid itself, so the unit below it is.
        return self.cap // self.unit if self.cap and self.unit else None

    def changes(self, step: Fraction) -> bool:
        """Whether these terms change any payout that is a multiple of `step`, a sum of money."""
        return self.cap is not None or (self.unit is not None and step % self.unit != 0)

    def repricing(self, stake: Number) -> Callable[[Fraction], Fraction]:
        """The function from a multiplier to the one that is really paid at a base `stake`."""
        money = positive(stake, "the stake")
        if self.unit is None:
            return partial(_capped, None if self.cap is None else self.cap / money)
        return partial(self._rounded, *(money / self.unit).as_integer_ratio())

    def _rounded(self, stake_top: int, stake_bottom: int, multiplier: Fraction) -> Fraction:
        """The multiplier that is really paid at a stake of `stake_top / stake_bottom` units."""
        top, bottom = multiplier.as_integer_ratio()
        units = self.units_paid(top * stake_top, bottom * stake_bottom)
        return Fraction(units * stake_bottom, stake_top)

    def settle(self, wager: Wager, stake: Fraction) -> Wager:
        """The wager as really paid on these terms."""
        return wager.settled(stake, self.unit, self.rounding if self.unit else None, self.cap)

    def __str__(self) -> str:
        rounded = f"rounded {self.rounding} to {in_full(self.unit)}" if self.unit else "not rounded"
        return rounded + (f" and capped at {in_full(self.cap)}" if self.cap else "")


def _capped(highest: Fraction | None, multiplier: Fraction) -> Fraction:
    return Fraction(multiplier if highest is None else min(multiplier, highest))
