"""What the numbers in a prize table's cells mean: as weights, as chances, and as payouts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Printed, amount, bare_number, exact, printed, tidy
from oddsverify.errors import OddsError, short_repr
from oddsverify.options import naming
from oddsverify.readers.tables.cells import bare, looks_numeric, signed
from oddsverify.readers.tables.grids import Column
from oddsverify.wagers.payouts import multiplier

LOSS = re.compile(r"(you )?(lose|loses|loser|losing|loss|lost|nothing|none|no (win|prize|pay|payout)|miss|bust)")
PUSH = re.compile(r"push|(stake|bet|money) (back|returned)|refund|break[ -]?even")

_PRAISE = re.compile(
    r"jackpot|(top|grand|max|big|small) (prize|win)|win|top|max|(double|triple)( your (money|bet|stake))?"
)
_WITH_A_GLOSS = re.compile(r"(.+?)(?: ?\((.+)\)| [-–—] (\D+))")
_SAYS_IT_PAYS = re.compile(r"^(?:wins?|pays?) (?=\W?x?\d)|(?<=\d[x×]) (?:payout|multiplier|win)$", re.IGNORECASE)
_ROUGHLY = re.compile(r"(?:^|(?<=in ))(?:[~≈∼]|about|approx\.?|approximately|ca?\.) ?| ?\(?approx\.?\)?$")
_ODDS = re.compile(r"\d[ -]?(to|for|:)|^even")


def is_chance(cell: str) -> bool:
    """Whether a cell is written as a chance, like 4% or 1 in 25."""
    return "%" in cell or (not cell.isdecimal() and bool(re.search(r"\d ?in ?[~≈]?\d", tidy(cell))))


def is_approximate(cell: str) -> bool:
    """Whether a chance is marked as rounded, like ~60%."""
    return bool(_ROUGHLY.search(tidy(cell)))


def looks_paid(cell: str) -> bool:
    """Whether a cell is written as a payout, in digits or in words."""
    text = tidy(cell)
    return looks_numeric(cell.partition(" (")[0]) or bool(
        LOSS.fullmatch(text) or PUSH.fullmatch(text) or "even" in text
    )


def writes_a_loss(cell: str) -> bool:
    """Whether a cell among net wins is certainly a loss."""
    return bool(LOSS.fullmatch(tidy(cell)) or re.match(r"- ?\d", tidy(signed(bare(cell)))))


def read_weight(text: str, decimal: str) -> Fraction:
    """A weight, which need not be whole."""
    return amount(exact(text, decimal=decimal), "a weight")


@dataclass(frozen=True)
class Chances:
    """How to read chances whose bare numbers have a `form`: "plain", "percent" or "one-in". A cell's own form wins.

    Plain ones may be `per` so many.
    """

    form: str
    per: int = 1

    @classmethod
    def of(cls, column: Column, role: str) -> Self:
        """The form that a column's role gives it, or else its heading."""
        for form in (role, column.heading.unit):
            if form in ("one-in", "percent"):
                return cls(form)
        return cls("plain", column.heading.per or 1)

    def written(self, text: str, decimal: str) -> Printed:
        """Give the chance in a cell's text, with how finely it is written. Raises `OddsError` if it is negative."""
        one_in = r"^(?:1|one) ?(?:in|:) ?" if self.form == "one-in" else r"^(?:1|one) ?in ?"
        text = re.sub(one_in, "1 in ", _ROUGHLY.sub("", tidy(text)))
        if "/" in text and self.form != "percent":  # Nobody writes an exact fraction with places below the bar.
            text = re.sub(rf"^1 ?/ ?(?=[\d.,]*{re.escape(decimal)}\d+$)", "1 in ", text)
        number = printed(text, decimal)
        if number.digits < 0:
            raise OddsError(f"a probability cannot be negative, but is {short_repr(text)}")
        # Nothing is "1 in 0" or "1 in 1/25", so under such a heading these are the chances themselves.
        is_a_chance_already = number.digits == 0 or ("/" in text and number.digits <= 1)
        if is_chance(text) or (self.form == "one-in" and is_a_chance_already):
            return number
        step = number.step and number.step / self.per
        return replace(number, digits=number.digits / self.per, step=step, form=self.form)

    def __call__(self, text: str, decimal: str) -> Fraction:
        return self.written(text, decimal).value


def chances_in(column: Column, role: str, cells: Iterable[str]) -> Chances | None:
    """How to read the column of odds, which has this `role` and these `cells`; None if it holds weights.

    A column that is headed as weights holds chances all the same if its heading or a cell has a chance's unit.
    """
    if role != "weight" or column.heading.unit == "percent":
        return Chances.of(column, role)
    return Chances("plain") if any(map(is_chance, cells)) else None


def payout_form(column: Column, role: str, is_named: bool) -> str:
    """What the bare numbers in a column of payouts are: "gross", "percent", "net" or "to-one".

    "Profit" is net, unless the column `is_named` by the user as the payouts.
    """
    heading = column.heading
    if role == "net" or ("profit" in heading.nouns and not is_named):
        return "net"
    return heading.unit if heading.unit in ("net", "to-one", "percent") else "gross"


@dataclass(frozen=True)
class Payouts:
    """How to read a `column` whose bare numbers have a `form`, as gross payouts for a round of this `price`.

    A result may be negative. Only the whole table can say what that means.
    """

    column: Column
    form: str
    price: Fraction

    @property
    def are_net(self) -> bool:
        return self.form in ("net", "to-one")

    def __call__(self, text: str, decimal: str) -> Fraction:
        number = bare_number(text, decimal)
        if number is not None and self.form == "gross":  # Most cells are like this, and nothing below applies to them.
            return number
        text = signed(text)
        if _SAYS_IT_PAYS.search(text):
            return self(bare(_SAYS_IT_PAYS.sub("", text)), decimal)
        if glossed := _WITH_A_GLOSS.fullmatch(text[:200]):
            return self._with_gloss(bare(glossed[1]), bare(glossed[2] or glossed[3]), decimal)
        tidied = tidy(text)
        if LOSS.fullmatch(tidied) or re.fullmatch(r"-1[ -]?(to|:)[ -]?1", tidied):
            return Fraction(0)
        if PUSH.fullmatch(tidied):
            return self.price
        if _ODDS.search(tidied):
            return multiplier(text, self.price, decimal)
        self._check_is_a_payout(text)
        value = exact(text, decimal=decimal)
        if self.are_net:
            return value + self.price
        return value / 100 if self.form == "percent" and "%" not in tidied else value

    def _with_gloss(self, payout: str, gloss: str, decimal: str) -> Fraction:
        """Give the payout of a cell with a `gloss` after it, like "0x (lose)" or "500 (jackpot)".

        Raises `OddsError` unless the two parts say the same, or one is mere praise: "5 (plus a free spin)" is not 5.
        """
        if _PRAISE.fullmatch(tidy(gloss)):
            return self(payout, decimal)
        if _PRAISE.fullmatch(tidy(payout)):
            return self(gloss, decimal)
        value = self(payout, decimal)
        if not looks_paid(gloss) or self(gloss, decimal) != value:
            raise OddsError(f"{short_repr(gloss)} may change the payout: write the amount alone")
        return value

    def _check_is_a_payout(self, text: str) -> None:
        """Raise `OddsError` for a text that is a chance, has no number, or may be either net or gross."""
        as_net = f"give {self.column.naming('net')} if these are net wins"
        if re.search(r"\d in \d", tidy(text)):
            problem = f"{short_repr(text)} is a chance, not a payout: name the payouts with {naming('payout')}"
        elif not re.search(r"\d", text):
            problem = (
                f"{short_repr(text)} is not a number: write the amount, or give {naming('payout')} for another column"
            )
        elif "/" in text and self.column.heading.head == "odds" and not self.are_net:
            problem = f'{short_repr(text)} may be net odds or a gross multiplier: write "5 for 1", or {as_net}'
        elif self.form == "to-one" and self.price != 1:
            problem = f'"to 1" is ambiguous for a bet that costs {in_full(self.price)}: {as_net} in base stakes'
        else:
            return
        raise OddsError(problem, option="columns")
