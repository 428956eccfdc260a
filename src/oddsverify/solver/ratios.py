"""Numbers that are kept as a numerator and a denominator, because reducing a Fraction at every step is slow."""

import math

# Finding a common factor takes time as the square of the length. A ratio that has grown to so many bits, in spite of
# being reduced at every step, seldom has a factor that is worth that.
_LONGEST_REDUCED = 2000


def shortened(numerator: int, denominator: int) -> tuple[int, int]:
    """Give the same ratio in lowest terms, or as it is if it is very long.

    >>> shortened(6, 8)
    (3, 4)
    """
    if denominator.bit_length() > _LONGEST_REDUCED:
        return numerator, denominator
    common = math.gcd(numerator, denominator)
    return numerator // common, denominator // common
