"""Reading the weights of a call of `choices` exactly, and refusing those that the real generator would not honour."""

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from oddsverify.arithmetic.reading import read_number
from oddsverify.counting.engines.exploring.fork_options import ForkOptions
from oddsverify.counting.engines.guard.known import ATOMS
from oddsverify.errors import OddsError, short_repr

# The real `choices` scales one of 2**53 floats. Below this chance, rounding could move a chance by a thousandth of it.
SMALLEST_CHANCE = Fraction(1, 2**43)
# The real running totals may be off by this share of a weight, which allows for rounding and not for an overflow.
_TOLERANCE = Fraction(1, 1000)
REAL_GENERATOR = random.Random(0)  # Unusual arguments are put to it first, for the errors that it raises.

GivenWeights = tuple[Any, ...] | None  # The `weights` or the `cum_weights` of a call, if it has them.


class WeightedChoice(NamedTuple):
    """One call of `choices`: the exact weight of each index, and the fork among the indices."""

    weights: tuple[int | Fraction, ...]
    options: ForkOptions


def weighted_options(weights: Sequence[int | Fraction]) -> ForkOptions:
    """Give a fork among the indices whose weight is not zero, with the weights scaled to whole numbers."""
    scale = math.lcm(*(weight.denominator for weight in weights))
    indices = [index for index, weight in enumerate(weights) if weight]
    return ForkOptions(indices, [int(weights[index] * scale) for index in indices], int(sum(weights) * scale))


def weighted_choice(length: int, weights: GivenWeights, cum_weights: GivenWeights) -> WeightedChoice:
    """Read the weights of a choice among `length` things.

    Raises what the real generator raises, and an `OddsError` where that would draw by other chances than these.
    """
    kinds = tuple(map(type, weights or cum_weights or ()))
    can_be_cached = ATOMS.issuperset(kinds)  # Only values that cannot change are safe as keys.
    read = _read_weights if can_be_cached else _read_weights.__wrapped__
    return read(length, weights, cum_weights, kinds)


def too_fine(chance: Fraction) -> str:
    """Give the complaint about a chance that is below `SMALLEST_CHANCE`."""
    return (
        f"choices was asked for a chance of 1 in {math.floor(1 / chance):,}, and the real one, which works in floats, "
        "skips or favours values past 1 in 2**43: use randrange, which is exact"
    )


@lru_cache(maxsize=1024)
def _read_weights(length: int, weights: Any, cum_weights: Any, kinds: tuple[type, ...]) -> WeightedChoice:
    """Give the exact weights of a call, after checking that the real generator would draw by them.

    Raises `OddsError` for a weight that is negative, too small a share, or changed by the real generator's adding up.
    `kinds` only keeps 0.1 and the Fraction that equals it apart in the cache.
    """
    with np.errstate(all="ignore"):
        REAL_GENERATOR.choices(range(length), weights, cum_weights=cum_weights, k=0)
        # The real generator adds the weights up in their own type, which may round or overflow.
        real_totals = list(cum_weights if weights is None else accumulate(weights))
    meant_weights = _differences(real_totals) if weights is None else list(map(_exact_weight, weights))
    if any(weight < 0 for weight in meant_weights):
        raise OddsError("choices was given a negative weight: each must be 0 or more, and cum_weights must not fall")
    total = sum(meant_weights)
    for meant, real in zip(meant_weights, _differences(real_totals), strict=True):
        if 0 < meant < SMALLEST_CHANCE * total:
            raise OddsError(too_fine(meant / total))
        if abs(real - meant) > _TOLERANCE * meant:
            raise OddsError(
                f"the weights {short_repr(list(weights))} overflow in the real choices: give them as Python's int"
            )
    as_shown = tuple(int(weight) if weight.denominator == 1 else weight for weight in meant_weights)
    return WeightedChoice(as_shown, weighted_options(meant_weights))


def _differences(running_totals: Sequence[Any]) -> list[Fraction]:
    """Give the exact weights that have these running totals."""
    totals = [Fraction(0), *map(_exact_weight, running_totals)]
    return [after - before for before, after in pairwise(totals)]


def _exact_weight(weight: Any) -> Fraction:
    """Give a weight as the fraction that the user meant, so that 0.1 is one tenth."""
    if isinstance(weight, float):
        weight = repr(float(weight))  # A float is read as the decimal that it prints as.
    elif isinstance(weight, int):
        weight = int(weight)  # It may be a bool.
    return read_number(weight, "a weight given to choices")
