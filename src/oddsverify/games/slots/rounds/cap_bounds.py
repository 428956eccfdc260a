"""Bounds on a capped round from its moments, for where its distribution is out of reach.

For a total x and a cap c, each of the excess, the excess of the square, and whether the cap is reached, is at most a
multiple of a power of x. The least such multiple is found where the two curves touch.
"""

from fractions import Fraction

from oddsverify.arithmetic.bounds import DIGITS, Figure, between, ends

_NOTHING = Fraction(0)


def mean_under(cap: Fraction, mean: Figure, square: Figure | None, fourth: Fraction | None) -> Figure:
    """From the uncapped `mean`, and the expected `square` and `fourth` power, where those are known."""
    low, high = ends(mean)
    excesses = [high]
    if square is not None:
        excesses.append(ends(square)[1] / (4 * cap))
    if fourth is not None:
        excesses.append(27 * fourth / (256 * cap**3))
    return between(max(low - min(excesses), _NOTHING), min(high, cap), DIGITS)


def variance_under(cap: Fraction, variance: Figure, fourth: Fraction | None) -> Figure:
    """A cap cannot raise the variance, and takes from it no more than from the expected square."""
    low, high = ends(variance)
    return between(_NOTHING if fourth is None else max(low - fourth / (4 * cap**2), _NOTHING), high, DIGITS)


def chance_of_reaching(cap: Fraction, square: Figure, fourth: Fraction | None) -> Figure:
    most = min(Fraction(1), ends(square)[1] / cap**2, Fraction(1) if fourth is None else fourth / cap**4)
    return between(_NOTHING, most, 2 * DIGITS)
