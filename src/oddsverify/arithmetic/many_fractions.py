"""Adding, joining and sorting very many fractions.

A `Fraction` is slow to add, to hash and to compare, so these functions work on numerators and denominators.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

Ratio = tuple[int, int]  # A numerator and a positive denominator.


def sum_of_ratios(ratios: Iterable[Ratio]) -> Fraction:
    """Add up some ratios exactly. They need not be in lowest terms.

    >>> sum_of_ratios([(1, 2), (2, 6), (1, 6)])
    Fraction(1, 1)
    """
    numerators: dict[int, int] = defaultdict(int)
    for numerator, denominator in ratios:
        numerators[denominator] += numerator
    terms = [Fraction(numerator, denominator) for denominator, numerator in numerators.items()]
    # Unlike denominators make a sum grow long. Adding in pairs keeps most of the additions short.
    while len(terms) > 1:
        odd_one = [terms.pop()] if len(terms) % 2 else []
        terms = [left + right for left, right in zip(terms[::2], terms[1::2], strict=True)] + odd_one
    return terms[0] if terms else Fraction(0)


def sum_of_fractions(values: Iterable[Fraction]) -> Fraction:
    """Add up some fractions."""
    return sum_of_ratios(value.as_integer_ratio() for value in values)


def weighted_sum(weighted: Iterable[tuple[Fraction | int, int]], power: int = 1) -> Fraction:
    """Add up some values, each raised to a `power` and multiplied by its weight."""
    ratios = ((value.as_integer_ratio(), weight) for value, weight in weighted)
    return sum_of_ratios((top**power * weight, bottom**power) for (top, bottom), weight in ratios)


def sort_key(value: Fraction) -> tuple[int, Fraction]:
    """Give a key that sorts as the value does. Only values within 2**-64 of each other are compared as fractions."""
    top, bottom = value.as_integer_ratio()
    return (top << 64) // bottom, value


def rising_weights(weighted: Iterable[tuple[Fraction, int]]) -> list[tuple[Fraction, int]]:
    """Give each different value with the total of its weights, lowest value first."""
    joined: dict[Ratio, tuple[Fraction, int]] = {}
    for value, weight in weighted:
        ratio = value.as_integer_ratio()
        earlier = joined.get(ratio)
        joined[ratio] = (value, weight + earlier[1] if earlier else weight)
    return sorted(joined.values(), key=lambda pair: sort_key(pair[0]))
