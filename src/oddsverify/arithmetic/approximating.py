"""Floats from exact numbers, for the figures that are shown as approximate."""

import math
from fractions import Fraction
from statistics import NormalDist


def z_score(outside: Fraction) -> float:
    """How many standard deviations leave a normal chance `outside`, half on each side."""
    return -NormalDist().inv_cdf(max(float(outside) / 2, 1e-300))


def root(value: Fraction) -> float:
    """A square root, even of a number too large or small for a float."""
    shift = (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    return math.ldexp(math.sqrt(value / Fraction(4) ** shift), shift) if shift < 1020 else math.inf
