"""Holding a printed figure against the true value."""

from __future__ import annotations

import math
import operator
import re
import sys
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from oddsverify.arithmetic.bounds import MORE_DIGITS, Bounds, Figure, ends
from oddsverify.arithmetic.printing import brief, described, fixed, ratio
from oddsverify.arithmetic.reading import Number, Printed, exact, printed, tidy, without_decimal_advice
from oddsverify.arithmetic.rounding import round_to
from oddsverify.arithmetic.ties import Tie, tie_of
from oddsverify.errors import LimitError, OddsError, reworded, short_repr
from oddsverify.result import Result

UNDECIDED = "undecided"

_ABOUT = re.compile(r"(?:about|approximately|approx\.?|≈|~) ?(.+)")
_TRUNCATED = re.compile(r"(.+?) ?\(?truncated\)?")
_INEQUALITIES = {"at most": "≤", "at least": "≥", "less than": "<", "more than": ">", "<=": "≤", ">=": "≥"}
_INEQUALITIES |= {sign: sign for sign in "≤≥<>"}
_TESTS = {"≤": operator.le, "≥": operator.ge, "<": operator.lt, ">": operator.gt}
_NEAR_MISSES = {
    "rounded": "the true value rounds to it",
    "float-noise": "it is the true value as floating point would print it",
    "truncated": "it is the true digits cut short",
}


@dataclass(frozen=True, repr=False)
class Judgement(Result):
    """How a `claim` stands to the true `value`: its `verdict`, and the `reason` in words.

    >>> print(judge("0.956", "about 96%"))
    'about 96%' holds for 239/250 (0.956): the true value rounds to it
    """

    value: Figure
    claim: str
    verdict: str
    reason: str
    _holds: bool

    @property
    def holds(self) -> bool:
        return self._holds

    @property
    def undecided(self) -> bool:
        """Whether the claim is neither upheld nor refuted, as bounds are too wide or best moves tie."""
        return self.verdict == UNDECIDED

    def __str__(self) -> str:
        if self.holds:
            stands = "holds"
        elif self.undecided:
            stands = "is undecided"
        else:
            stands = "does not hold"
        return f"{short_repr(self.claim)} {stands} for {described(self.value)}: {self.reason}"


@dataclass(frozen=True)
class Claim:
    """A claim taken apart: its whole `text`, and the `body` that is its `number`.

    Its `kind` is "bare", "about", "truncated" or the sign of an inequality.
    """

    text: str
    kind: str
    body: str
    number: Printed


class _Verdict(NamedTuple):
    """How a claim stands to a value. The `word` is the `verdict` of a `Judgement`."""

    word: str
    reason: str
    holds: bool


def _written(claim: Number) -> str:
    """A claim as text. A `Decimal` keeps its trailing zeros, which say how precise it is."""
    if isinstance(claim, str):
        return claim.strip()
    if isinstance(claim, Decimal):
        return str(claim)
    return ratio(exact(claim))


def _kind_and_body(text: str) -> tuple[str, str]:
    """Split a tidied claim into its kind, as in `Claim`, and the text of its number."""
    if match := _ABOUT.fullmatch(text):
        return "about", match[1]
    if match := _TRUNCATED.fullmatch(text):
        return "truncated", match[1]
    for words, sign in _INEQUALITIES.items():
        if text.startswith(words):
            return sign, text.removeprefix(words).strip()
    return "bare", text


def read_claim(claim: Number) -> Claim:
    """Take apart a claim such as "about 96%". Raises `OddsError` if there is no number in it."""
    text = _written(claim)
    kind, body = _kind_and_body(tidy(text))
    try:
        return Claim(text, kind, body, printed(body))
    except OddsError as error:
        hint = '; a claim may start with "about", "at least" or "at most"' if re.match("[a-z]", body) else ""
        raise without_decimal_advice(reworded(error, f"{error}{hint}"), text) from None


def is_float_noise(number: Printed, true: Fraction) -> bool:
    """Whether the digits are as near to `true` as a few operations in binary64 would leave them."""
    if number.significant < 15:
        return False
    if abs(true) < sys.float_info.min:  # Below this, floats lose their digits, and any tiny number is near any other.
        return False
    try:
        return abs(number.digits - true) <= 4 * Fraction(math.ulp(true))
    except OverflowError:
        return False


def without_float_noise(value: Fraction, significant: int, computed: bool) -> Fraction:
    """The decimal of ten digits or fewer that a float with so many `significant` ones stands for; else the value.

    It is that decimal's own float, or if it may have been `computed`, one of the next few.

    >>> without_float_noise(Fraction("2.0099999999999998"), 17, computed=False)
    Fraction(201, 100)
    """
    if significant < 15 or value.denominator == 1:
        return value
    short = Fraction(Context(prec=10).divide(value.numerator, value.denominator))
    is_near = is_float_noise(Printed(value, "plain", None, significant), short)
    return short if is_near and (computed or float(value) == float(short)) else value


def _first_wrong_digit(number: Printed, true: Fraction, step: Fraction) -> str:
    """Say where a printed `number`, whose last digit is worth `step`, first differs from the `true` digits."""
    places = max(0, round(math.log10(step.denominator)))
    claimed_digits, _ = fixed(number.digits, places, grouped=False)
    true_digits, is_complete = fixed(true, places + 3, "down", grouped=False)

    truth = true_digits.rstrip("0").rstrip(".") if is_complete else true_digits + "…"
    if len(truth) > 80:
        truth = brief(true)
    truth = {"plain": "{}", "percent": "{}%", "one-in": "1 in {}"}[number.form].format(truth)

    pairs = enumerate(zip(claimed_digits, true_digits, strict=False))
    index = next((index for index, (claimed, right) in pairs if claimed != right), 0)
    decimal_place = index - true_digits.index(".")
    if decimal_place < 1:
        return f"the true value is {truth}"
    slip = f"{claimed_digits[index]} for {true_digits[index]}"
    return f"wrong from decimal place {decimal_place} ({slip}): the true value is {truth}"


def _verdict_on_number(value: Fraction, claim: Claim) -> _Verdict:
    """Judge a claim against an exact value."""
    number = claim.number
    if claim.kind in _TESTS:
        holds = _TESTS[claim.kind](value, number.value)
        tested = f"{brief(value)} {claim.kind} {brief(number.value)} is {str(holds).lower()}"
        return _Verdict("within" if holds else "wrong", tested, holds)
    if value == number.value:
        return _Verdict("exact", "exact", True)
    true = number.in_form(value)
    if true is None or number.step is None:
        return _Verdict("wrong", f"the true value is {described(value)}", False)

    is_cut_short = round_to(true, number.step, "down") == number.digits
    if 2 * abs(true - number.digits) <= number.step:
        word = "rounded"
    elif is_float_noise(number, true):
        word = "float-noise"
    elif is_cut_short:
        word = "truncated"
    else:
        return _Verdict("wrong", _first_wrong_digit(number, true, number.step), False)

    # The digits are near the truth. The claim holds only if it admits to being near in that way.
    reason = _NEAR_MISSES[word]
    if (claim.kind == "about" and word != "truncated") or (claim.kind == "truncated" and is_cut_short):
        return _Verdict(word, reason, True)
    remedy = f"{claim.body} truncated" if word == "truncated" else f"about {claim.body}"
    return _Verdict(word, f'{reason}, which is not what is claimed: write "{remedy}"', False)


def _verdict_on_bounds(bounds: Bounds, claim: Claim) -> _Verdict:
    """Judge a claim against bounds.

    The values for which a claim holds are a ray, or a stretch around the claimed value. So the ends decide, unless
    that stretch lies wholly between them.
    """
    at_low = _verdict_on_number(bounds.low, claim)
    if bounds.low == bounds.high:
        return at_low
    at_high = _verdict_on_number(bounds.high, claim)
    if at_low.holds and at_high.holds:
        word = at_high.word if at_low.word == "exact" else at_low.word
        return _Verdict(word, "it holds for every value within the bounds", True)
    lies_between = claim.kind not in _TESTS and bounds.low <= claim.number.value <= bounds.high
    if at_low.holds or at_high.holds or lies_between:
        remedy = 'write "about" and fewer digits' if claim.kind == "bare" else "claim fewer digits"
        reason = f"it holds for only some values within {bounds!r}: {remedy}, or {MORE_DIGITS}"
        return _Verdict(UNDECIDED, reason, False)
    return _Verdict("wrong", f"the true value is {described(bounds)}", False)


def _verdict_on(value: Figure, claim: Claim) -> _Verdict:
    return _verdict_on_bounds(value, claim) if isinstance(value, Bounds) else _verdict_on_number(value, claim)


def _may_hold_in_another_play(tie: Tie, value: Figure, claim: Claim) -> bool:
    """Whether a claim that is false of the first listed moves may be true of others that tie with them."""
    try:
        others = [other for other in tie.values() if not _lies_within(other, value)]
    except LimitError:
        return True
    verdicts = (_verdict_on(other, claim) for other in others)
    return any(verdict.holds or verdict.word == UNDECIDED for verdict in verdicts)


def _lies_within(inner: Figure, outer: Figure) -> bool:
    inner_low, inner_high = ends(inner)
    outer_low, outer_high = ends(outer)
    return outer_low <= inner_low and inner_high <= outer_high


def judge(value: Number | Bounds, claim: Number) -> Judgement:
    """Hold a `claim`, a figure as it was printed, against the true `value`.

    A bare claim holds only if it is exact. Against `Bounds`, one that holds for only some of the values within them
    is "undecided". So is one that is false of a solution's best play, but may be true of another that ties with it.

    Raises `OddsError` for a claim that it cannot read.

    >>> judge("0.956", "96%").holds, judge("0.956", "about 96%").verdict, judge("0.846", "at least 85%").reason
    (False, 'rounded', '423/500 ≥ 17/20 is false')
    """
    read = read_claim(claim)
    true = value if isinstance(value, Bounds) else exact(value)
    verdict, reason, holds = _verdict_on(true, read)
    tie = tie_of(value)
    if tie and not holds and verdict != UNDECIDED and _may_hold_in_another_play(tie, true, read):
        verdict = UNDECIDED
        reason = (
            f"{reason}, where the first of tied moves is taken; but it may be true of {tie.words()}. "
            "To decide it, claim it of the play that is meant, which `following` gives"
        )
    return Judgement(true, read.text, verdict, reason, holds)
