"""What the numbers in a prize table's cells mean, in each unit."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Printed, amount, exact, printed, tidy
from oddsverify.errors import OddsError, short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.tables.cells import bare, looks_numeric, signed
from oddsverify.readers.tables.grids import Column
from oddsverify.wagers.payouts import multiplier

_LOSSES = ("lose", "loss", "loses", "nothing")


def is_chance(cell: str) -> bool:
    return "%" in cell or bool(re.search(r"\d ?in ?\d", tidy(cell)))


def looks_paid(cell: str) -> bool:
    return looks_numeric(cell) or tidy(cell) in (*_LOSSES, "push", "evens", "even money")


def writes_a_loss(cell: str) -> bool:
    """Whether a cell among net wins is certainly a loss."""
    return tidy(cell) in _LOSSES or bool(re.match(r"- ?\d", tidy(signed(bare(cell)))))


def read_weight(text: str, decimal: str) -> Fraction:
    return amount(exact(text, decimal=decimal), "a weight")


def span(number: Printed, above: Fraction = Fraction(1, 2)) -> tuple[Fraction, Fraction]:
    """The least and the most that a number stands for, from half a last digit below it to so many `above`."""
    step = number.step or 0
    if number.significant >= 15:  # Its last digits may be a float's noise.
        step = max(step, number.digits / 10**14)
    low, high = max(number.digits - Fraction(step, 2), Fraction(0)), number.digits + above * step
    if number.form == "one-in":
        return 1 / high, 1 / max(low, Fraction(1))
    return replace(number, digits=low).value, replace(number, digits=high).value


@dataclass(frozen=True)
class ChanceColumn:
    """A column of chances whose bare numbers are in a `unit`: "plain", "percent" or "one-in". A cell's own wins.

    Plain ones may be `per` so many.
    """

    unit: str
    per: int = 1

    def written(self, text: str, decimal: str) -> Printed:
        """The chance, with how finely it is written."""
        one_in = r"^(?:1|one) ?(?:in|:) ?" if self.unit == "one-in" else r"^(?:1|one) ?in ?"
        text = re.sub(one_in, "1 in ", tidy(text))
        if self.unit != "percent":  # Nobody writes an exact fraction with places below the bar.
            text = re.sub(rf"^1 ?/ ?(?=[\d.,]*{re.escape(decimal)}\d+$)", "1 in ", text)
        number = printed(text, decimal)
        if number.digits < 0:
            raise OddsError(f"a probability cannot be negative, but is {short_repr(text)}")
        is_already_a_chance = self.unit == "one-in" and "/" in text and number.digits <= 1
        if is_chance(text) or is_already_a_chance or (self.unit == "one-in" and not number.digits):
            return number
        step = number.step and number.step / self.per
        return replace(number, digits=number.digits / self.per, step=step, form=self.unit)

    def __call__(self, text: str, decimal: str) -> Fraction:
        return self.written(text, decimal).value


@dataclass(frozen=True)
class PayoutColumn:
    """A `column` of payouts whose bare numbers are in a `unit`: "gross", "percent", "net" or "to-one"."""

    column: Column
    unit: str
    cost: Fraction
    zero_is_push: bool  # Among net wins.

    def __call__(self, text: str, decimal: str) -> Fraction:
        text, tidied = signed(text), tidy(signed(text))
        if tidied in _LOSSES or re.fullmatch(r"-1[ -]?(to|:)[ -]?1", tidied):
            return Fraction(0)
        if tidied == "push":
            return self.cost
        if re.search(r"\d in \d", tidied):
            advice = f"name the payouts with {naming('payout')}"
            raise OddsError(f"{short_repr(text)} is a chance, not a payout: {advice}", option="columns")
        if re.search(r"\d[ -]?(to|for|:)|^even", tidied):
            return multiplier(text, self.cost, decimal)
        value = exact(text, decimal=decimal)
        if self.unit in ("net", "to-one"):
            return self._gross(value, text)
        as_net = f"if these are net wins, give {self.column.naming('net')}"
        if "/" in tidied and self.column.heading.head == "odds":
            problem = f'{short_repr(text)} may be net odds or a gross multiplier: write "5 to 1" or "5 for 1", or'
            raise OddsError(f"{problem} {as_net}", option="columns")
        if value < 0:
            raise OddsError(f"{short_repr(text)} is negative, but payouts are gross: {as_net}", option="columns")
        return value / 100 if self.unit == "percent" and "%" not in tidied else value

    def _gross(self, net: Fraction, text: str) -> Fraction:
        if net == 0 and not self.zero_is_push:
            advice = f'write "lose" for a loss; for a push, give {self.column.naming("net")}'
            raise OddsError(f"under a heading of net wins, 0 may be a loss or a push: {advice}", option="columns")
        if net < -self.cost:
            advice = f"if a round costs that, give {spelt('cost', in_full(-net))}; a bet with raises needs a model"
            raise OddsError(f"{short_repr(text)} loses more than the cost of a round: {advice}", option="cost")
        if self.unit == "to-one" and self.cost != 1:
            advice = f"if these are net wins in base stakes, give {self.column.naming('net')}"
            problem = f'"to 1" is ambiguous for a bet that costs {in_full(self.cost)}'
            raise OddsError(f"{problem}: {advice}", option="columns")
        return net + self.cost
