"""A round's wins in the forms that a sum of many rounds needs. They are made once, for any number of rounds."""

import math
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

import numpy as np

from oddsverify.wagers.many_rounds.spectrum import Floats, Integers


class PlainRound:
    """A round that pays whole numbers, rising from 0, with these `weights`. A unit is `stride` steps of the grid."""

    def __init__(self, weights: Mapping[int, int], stride: int = 1) -> None:
        self.weights = weights
        self.stride = stride
        self.total = sum(weights.values())
        self.greatest = max(weights)

    @cached_property
    def values(self) -> Integers:
        """What it can pay."""
        return np.array(list(self.weights), np.int64)

    @cached_property
    def chances(self) -> Floats:
        """The float that is nearest to the chance of each value."""
        return np.array([weight / self.total for weight in self.weights.values()])


class Gains:
    """The wins of a table of `weights` out of a `total`, as `sizes` above its `least` win, in rising order."""

    def __init__(self, weights: Mapping[int, int], total: int) -> None:
        self.least = min(weights, default=0)
        self.sizes = [steps - self.least for steps in weights]
        self._weights = list(weights.values())
        self._total = total
        self.weights_below = list(accumulate(self._weights, initial=0))  # By the number of the lowest wins.
        self._lowest_by_count: dict[int, PlainRound] = {}

    def lowest(self, count: int) -> PlainRound:
        """Give the round that has only so many of the lowest wins, on the coarsest grid that has them."""
        if count not in self._lowest_by_count:
            sizes = self.sizes[:count]
            weights = self._weights[:count]
            stride = math.gcd(*sizes) or 1
            common = math.gcd(*weights)
            table = {size // stride: weight // common for size, weight in zip(sizes, weights, strict=True)}
            self._lowest_by_count[count] = PlainRound(table, stride)
        return self._lowest_by_count[count]

    @cached_property
    def as_floats(self) -> tuple[Floats, Floats]:
        """The sizes, as parts of the greatest, and their chances."""
        greatest = self.sizes[-1] or 1
        sizes = np.array([size / greatest for size in self.sizes])
        return sizes, np.array([weight / self._total for weight in self._weights])
