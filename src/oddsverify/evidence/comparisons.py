"""Running someone's implementation against the exact one."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.printing import brief, described, significant
from oddsverify.arithmetic.reading import Number, amount, exact, read_number
from oddsverify.counting.outcomes import native
from oddsverify.counting.progress import with_progress
from oddsverify.counting.purity import ImpureFunction, pure
from oddsverify.errors import OddsError, short_repr
from oddsverify.result import Result

_NO_GAP = Fraction(0)


@dataclass(frozen=True)
class Mismatch:
    """A `case`, what was `expected`, and the `actual` result, or the exception raised in its place.

    >>> print(compare([(2,), (3,)], lambda n: n * n, lambda n: 2 * n).first)
    (3,) should give 9, but gives 6
    """

    case: tuple[Any, ...]
    expected: Any
    actual: Any

    def __str__(self) -> str:
        expected = described(self.expected) if isinstance(self.expected, Fraction) else short_repr(self.expected)
        return f"{short_repr(self.case, 200)} should give {expected}, but gives {short_repr(self.actual)}"


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """How many cases were `checked`, the number of `mismatches`, the `first` of them, and the `max_error` seen.

    It holds if every case agrees within the `tolerance`.

    >>> compare([(2,), (3,)], lambda n: n * n, lambda n: 2 * n).max_error
    Fraction(3, 1)
    """

    checked: int
    mismatches: int
    first: Mismatch | None
    max_error: Fraction
    tolerance: Fraction

    @property
    def holds(self) -> bool:
        return not self.mismatches

    @property
    def assumptions(self) -> tuple[str, ...]:
        return ("The cases given are all that matter, and both functions depend on their arguments alone.",)

    def __str__(self) -> str:
        within = f"within {significant(self.tolerance)}" if self.tolerance else "exactly"
        if self.holds:
            return f"all {self.checked:,} cases agree {within}"
        return f"{brief(self.mismatches)} of {self.checked:,} cases do not agree {within}; the first: {self.first}"


def _as_number(value: Any) -> Fraction | None:
    """A result as a number, or None if it is none. A float counts as the binary number that it is."""
    if isinstance(value, float):
        return Fraction(value) if math.isfinite(value) else None
    try:
        return exact(value)
    except OddsError:
        return None


def _gap(expected: Any, actual: Any) -> Fraction | None:
    """How far apart two results are, or None if they differ in a way that no tolerance covers."""
    if isinstance(expected, (tuple, list)):
        if not isinstance(actual, (tuple, list)) or len(actual) != len(expected):
            return None
        gaps = [_gap(*pair) for pair in zip(expected, map(native, actual), strict=True)]
        return None if None in gaps else max(filter(None, gaps), default=_NO_GAP)
    if isinstance(expected, (numbers.Real, Decimal)) and not isinstance(expected, bool):
        expected = read_number(expected, "the truth, which comes first, must be exact")  # type: ignore[arg-type]
    if (actual == expected) is True:
        return _NO_GAP
    true_number = _as_number(expected)
    claimed_number = _as_number(actual)
    if true_number is None or claimed_number is None:
        return None
    return abs(claimed_number - true_number)


def compare(
    cases: Iterable[tuple[Any, ...]], truth: Callable[..., Any], claim: Callable[..., Any], tolerance: Number = 0
) -> Comparison:
    """Call `truth` and `claim` on each of the `cases`, a tuple of arguments. `claim` may return floats.

    Numbers agree within `tolerance`, which is absolute and inclusive. Tuples and lists are compared
    item by item, and other results must be equal.

    Raises `OddsError` if there are no cases. An exception raised by `claim` counts as a mismatch.

    >>> print(compare([(n,) for n in range(4)], lambda n: exact(n) / 10, lambda n: n * 0.1, tolerance="1e-9"))
    all 4 cases agree within 1e-9
    """
    allowed = amount(tolerance, "the tolerance")
    checked = 0
    mismatches = 0
    first = None
    max_error = Fraction(0)
    truth = pure(truth, "the truth")
    claim = pure(claim, "the claim")
    for case in with_progress(cases, "cases"):
        if not isinstance(case, tuple):
            raise OddsError(f"a case is a tuple of arguments, not {short_repr(case)}: write ({short_repr(case)},)")
        checked += 1
        expected = native(truth(*case))
        try:
            actual = native(claim(*case))
        except ImpureFunction:
            raise
        except Exception as error:
            actual = error
        if gap := _gap(expected, actual):
            max_error = max(max_error, gap)
        if gap is None or (gap and gap > allowed):
            mismatches += 1
            first = first or Mismatch(case, expected, actual)
    if not checked:
        raise OddsError("there are no cases, and checking nothing proves nothing")
    return Comparison(checked, mismatches, first, max_error, allowed)
