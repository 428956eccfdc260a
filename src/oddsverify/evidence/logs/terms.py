"""How a log's payouts are declared to be rounded, capped and carried."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction

from oddsverify.arithmetic.reading import Number
from oddsverify.arithmetic.rounding import round_to
from oddsverify.errors import LimitError, OddsError
from oddsverify.evidence.logs.prize_lists import PrizeList, Ratio
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.wager import Wager


class PayoutTerms:
    """How a game pays what is due, as a `settlement` with a `unit` and a `cap`, either of which may be None.

    If there is a unit, payouts are either `rounded` to it, or what rounding down leaves is `carried` to later rounds.
    Once a log is open, `lowest_stake` finds the lowest stake in it.
    """

    def __init__(self, unit: Number | None, rounding: str | None, cap: Number | None, carry: bool) -> None:
        if carry and unit is None:
            unit = 1
        self.settlement = Settlement.read(unit, rounding, cap)
        if carry and self.settlement.rounding != "down":
            raise OddsError("a carry keeps what rounding down leaves, so it cannot go with another rounding")
        self.unit = self.settlement.unit
        self.cap = self.settlement.cap
        self.carried = carry
        self.rounded = self.unit is not None and not carry
        self.unit_ratio: Ratio = (self.unit or 1).as_integer_ratio()
        self.lowest_stake: Callable[[], Fraction] | None = None

    def prizes_of(self, wager: Wager) -> PrizeList:
        """List a wager's prizes. If they cannot all be listed, those past the cap are joined into one.

        The cap is furthest off at the lowest stake, so a list that is cut there serves every stake.
        """
        try:
            return PrizeList(wager)
        except OddsError as unlisted:
            if self.cap is None or self.lowest_stake is None:
                raise
            stake = self.lowest_stake()
            try:
                return PrizeList(wager.settled(stake, cap=self.cap))
            except LimitError:
                raise
            except OddsError:  # The cap is no help, and the first error says what would be.
                raise unlisted from None

    def least_paid(self, due: Fraction) -> Fraction:
        """The least that a round pays when so much money is `due`. A carry may round it down or up."""
        return self._paid(due, "down")

    def most_paid(self, due: Fraction) -> Fraction:
        """The most that a round pays when so much money is `due`."""
        return self._paid(due, "up")

    def _paid(self, due: Fraction, way: str) -> Fraction:
        """What a round pays when so much is `due`, if a carry rounds it this `way`."""
        if self.carried and self.unit:
            return round_to(due if self.cap is None else min(due, self.cap), self.unit, way)
        return self.settlement.pay(due)

    def in_units(self, money: Fraction) -> Ratio:
        """A sum of money as a number of units, or as it is if there is no unit."""
        top, bottom = money.as_integer_ratio()
        unit_top, unit_bottom = self.unit_ratio
        return top * unit_bottom, bottom * unit_top

    def count_uncapped(self, prizes: Sequence[Ratio], stake: Fraction) -> int:
        """How many of the `prizes` are due less than the cap at this stake."""
        if self.cap is None:
            return len(prizes)
        cap_top = self.cap.numerator * stake.denominator
        cap_bottom = self.cap.denominator * stake.numerator

        def reaches_cap(prize: Ratio) -> bool:
            prize_top, prize_bottom = prize
            return prize_top * cap_bottom >= cap_top * prize_bottom

        return bisect_left(prizes, True, key=reaches_cap)  # The prizes rise, so this finds the first that reaches it.

    def __str__(self) -> str:
        return f"{self.settlement}, with the rest carried" if self.carried else str(self.settlement)
