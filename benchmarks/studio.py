"""Slots of full size, with their caps. The games in slots/studio/ are invented, and none is tuned to a usual return.

Each program loads a game, works out its headline figures under default settings, checks them against figures from
separate programs, and gives the capped return as its two ends. We know of no peer that computes these.
"""

from fractions import Fraction

from reels import FOLDER

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends

# A simulation's estimate may be off by so many of its standard errors.
MOST_ERRORS = 4


def _load(path):
    return ov.load(FOLDER / "studio" / path)


def _check_estimate(figure, estimate, standard_error):
    """Check that a figure, which may be bounds, is near an estimate from a simulation."""
    low, high = ends(figure)
    margin = MOST_ERRORS * Fraction(standard_error)
    assert low - margin <= Fraction(estimate) <= high + margin, f"{figure} is far from {estimate}"


def _capped_return(slot):
    """Give the ends of the capped return, once the variance too has been worked out."""
    slot.figure("variance")
    low, high = ends(slot.rtp)
    assert low <= slot.figure("uncapped_rtp")
    return float(low), float(high)


def bombs():
    """Six reels of five rows that pay anywhere and tumble, with multiplier symbols in the free spins."""
    slot = _load("bombs/slot.toml")
    _check_estimate(slot.rtp, "0.815", "0.002")
    _check_estimate(slot.figure("standard_deviation"), "8.9", "0.1")
    return _capped_return(slot)


def accumulating_bombs():
    """The same, where the multiplier symbols add up through the series."""
    slot = _load("bombs/accumulating.toml")
    _check_estimate(slot.rtp, "1.353", "0.005")
    return _capped_return(slot)


def sticky():
    """Up to 27 free spins with sticky wilds, whose multipliers add."""
    slot = _load("sticky/slot.toml")
    ov.judge(slot.figure("uncapped_rtp"), "about 1.1015731595").require()
    _check_estimate(slot.figure("standard_deviation"), "20.7", "0.2")
    return _capped_return(slot)


def twelve_sticky_spins():
    """The same, with twelve spins and no cap."""
    slot = _load("sticky/twelve.toml")
    ov.judge(slot.rtp, "about 0.638399885293").require()
    return _capped_return(slot)


def fisherman():
    """Money symbols, a collector, and four levels."""
    slot = _load("fisherman/slot.py")
    ov.judge(slot.figure("uncapped_rtp"), "about 1.0600110789").require()
    _check_estimate(slot.rtp, "0.952", "0.003")
    slot.figure("max_win_probability")
    return _capped_return(slot)


# Each program, with the seconds that it should take at most on two cores.
TARGETS = {"fisherman": 30, "sticky": 60, "twelve_sticky_spins": 60, "bombs": 300, "accumulating_bombs": 300}
