"""The total of several independent copies of one draw.

Write the draw as a polynomial, with a term `count * x**value` for each value. The total of n copies is then the
polynomial's n-th power.
"""

import math
from collections.abc import Mapping
from fractions import Fraction

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.memory import check_fits
from oddsverify.errors import LimitError

_FEW_OPERATIONS = 100_000  # With fewer, importing FLINT would take longer than the work.


def add_copies(counts: Mapping[Fraction | int, int], copies: int, limit: int) -> dict[Fraction | int, int]:
    """Return the count of each possible total of so many copies, in ascending order of the totals.

    Raises `LimitError` if the answer may take more than `limit` bits, or more memory than is free.

    >>> add_copies({10: 1, 30: 2}, 2, limit=1000)
    {20: 1, 40: 4, 60: 4}
    """
    possible = {value: count for value, count in counts.items() if count}
    # Exponents must be whole and not negative, so each value is written as lowest + exponent * step / scale.
    lowest = min(possible)
    scale = math.lcm(*(value.denominator for value in possible))
    distances = {int((value - lowest) * scale): count for value, count in possible.items()}
    step = math.gcd(*distances) or 1
    polynomial = {distance // step: count for distance, count in distances.items()}

    bits = _bits_of_power(polynomial, copies)
    if bits > limit:
        raise LimitError(
            f"the sum of {copies:,} copies may take {brief(bits)} bits, past the limit of {limit:,}: raise limit=",
            option="limit",
        )
    # FLINT ends the whole process if it runs out of memory. The answer is held twice, by FLINT and by Python.
    check_fits(f"the sum of {brief(copies)} copies is too large", 2 * bits // 8, "add fewer copies")
    terms = _power(polynomial, copies)
    if scale == 1:
        return {int(lowest) * copies + exponent * step: count for exponent, count in terms}
    return {lowest * copies + Fraction(exponent * step, scale): count for exponent, count in terms}


def _bits_of_power(polynomial: Mapping[int, int], power: int) -> int:
    """Return a bound on the bits in the coefficients of a polynomial's power. Each takes at least a machine word."""
    exponents = max(polynomial) * power + 1
    multisets_of_terms = math.comb(power + len(polynomial) - 1, len(polynomial) - 1)
    bits_per_coefficient = power * (sum(polynomial.values()) - 1).bit_length()
    return min(exponents, multisets_of_terms) * max(64, bits_per_coefficient)


def _power(polynomial: Mapping[int, int], power: int) -> list[tuple[int, int]]:
    """Return the exponent and the coefficient of each term of a polynomial's power, in ascending order."""
    if max(polynomial) * power * len(polynomial) < _FEW_OPERATIONS:
        return _small_power(polynomial, power)
    from flint import fmpz_mpoly_ctx

    # FLINT's type for several variables stores only the terms that are there. A prize table has few, far apart.
    ring = fmpz_mpoly_ctx.get(("x",), "lex")
    result = ring.from_dict({(exponent,): count for exponent, count in polynomial.items()}) ** power
    descending = [(int(exponent), int(count)) for (exponent,), count in result.terms()]
    return descending[::-1]


def _small_power(polynomial: Mapping[int, int], power: int) -> list[tuple[int, int]]:
    """Do what `_power` does without FLINT. The polynomial must have a constant term.

    If q is p**n, then p·q' = n·p'·q, which gives each coefficient of q from the earlier ones (J. C. P. Miller).
    """
    coefficients = [polynomial[0] ** power]
    for degree in range(1, max(polynomial) * power + 1):
        total = sum(
            ((power + 1) * exponent - degree) * count * coefficients[degree - exponent]
            for exponent, count in polynomial.items()
            if 0 < exponent <= degree
        )
        coefficients.append(total // (degree * polynomial[0]))
    return [(degree, count) for degree, count in enumerate(coefficients) if count]
