"""The weights of a call of `choices`, exactly, where the real generator would honour them."""

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from oddsverify.arithmetic.reading import read_number
from oddsverify.counting.engines.exploring.walks import Options
from oddsverify.counting.engines.guard.known import ATOMS
from oddsverify.errors import OddsError, short_repr

# The real `choices` scales one of 2**53 floats. Below this chance, rounding could move a chance by a thousandth of it.
SMALLEST_CHANCE = Fraction(1, 2**43)
_TOLERANCE = Fraction(1, 1000)
REAL = random.Random(0)  # Unusual arguments are put to it first, for the errors that it raises.


def _exactly(weight: Any) -> Fraction:
    if isinstance(weight, float):
        weight = repr(float(weight))  # Read as the decimal that it prints as.
    return read_number(int(weight) if isinstance(weight, int) else weight, "a weight given to choices")


def weighted(weights: Sequence[Any]) -> Options:
    scale = math.lcm(*(weight.denominator for weight in weights))
    possible = [at for at, weight in enumerate(weights) if weight]
    return possible, [int(weights[at] * scale) for at in possible], int(sum(weights) * scale)


def weighted_choice(length: int, weights: Any, cum_weights: Any) -> tuple[Any, Options]:
    """The shares and the options. Equal weights of other types may be read otherwise, so they are kept apart."""
    kinds = tuple(map(type, weights or cum_weights or ()))
    return (_read if ATOMS.issuperset(kinds) else _read.__wrapped__)(length, weights, cum_weights, kinds)


@lru_cache(maxsize=1024)
def _read(length: int, weights: Any, cum_weights: Any, kinds: tuple[type, ...]) -> tuple[Any, Options]:
    """Raises what the real generator raises, and an `OddsError` where that would draw by other chances."""
    with np.errstate(all="ignore"):
        REAL.choices(range(length), weights, cum_weights=cum_weights, k=0)
        real_totals = list(cum_weights if weights is None else accumulate(weights))
    shares = list(map(_exactly, real_totals if weights is None else weights))
    if weights is None:
        shares = [after - before for before, after in pairwise([Fraction(0), *shares])]
    if any(share < 0 for share in shares):
        raise OddsError("choices was given a negative weight")
    total = sum(shares)
    real_shares = [after - before for before, after in pairwise([Fraction(0), *map(_exactly, real_totals)])]
    for share, real_share in zip(shares, real_shares, strict=True):
        if 0 < share < SMALLEST_CHANCE * total:
            raise OddsError(too_fine(share / total))
        if abs(real_share - share) > _TOLERANCE * share:
            raise OddsError(
                f"the weights {short_repr(list(weights))} overflow in the real choices: give them as Python's int"
            )
    return tuple(int(share) if share.denominator == 1 else share for share in shares), weighted(shares)


def too_fine(chance: Fraction) -> str:
    return (
        f"choices was asked for a chance of 1 in {math.floor(1 / chance):,}, and the real one, which works in floats, "
        "skips or favours values past 1 in 2**43: use randrange, which is exact"
    )
