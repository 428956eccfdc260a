"""What the coins of a hold and win pay at its end, where some of them multiply the values of the others.

Given how many of the coins multiply, their multiplier is independent of the sum of the other coins' values. So each
moment of the win is a sum over that number, of a moment of the one times a moment of the other. That needs no table of
wins, which matters because a product of multipliers can take very many values.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from operator import add, mul

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.rounds.plays import SummedPlay, power_sums
from oddsverify.games.slots.work import LIMIT, past_the_limit

_WORK_PER_PAIR = 1000  # What joining two amounts for a table of wins counts for against the slot's `limit`.

Moments = Sequence[Fraction]  # The expectation of each power of something, from the 0th up.
Weights = Counter[Fraction]


def _moments_of_sum(first: Moments, second: Moments) -> Moments:
    """Give the moments of the sum of two independent amounts, by the binomial theorem."""
    moments = []
    for power in range(len(first)):
        terms = (math.comb(power, part) * first[part] * second[power - part] for part in range(power + 1))
        moments.append(sum(terms, Fraction(0)))
    return moments


def _moments_of_product(first: Moments, second: Moments) -> Moments:
    return list(map(mul, first, second))


class CoinDraws:
    """The draws of a `hold`'s coins, in credits. It keeps what is the same for every number of coins."""

    def __init__(self, hold: HoldAndWin, total_bet: Fraction, limit: int) -> None:
        self._hold = hold
        self._values = hold.values.map(lambda pay: pay.gross * total_bet)
        self._multipliers = Distribution(dict(hold.multipliers))
        self._most_pairs = max(limit, LIMIT) // _WORK_PER_PAIR
        self._pairs = 0
        self._moments_of_values = cache(self._new_moments_of_values)
        self._moments_of_multiplier = cache(self._new_moments_of_multiplier)
        self._sums_of_values = cache(self._new_sums_of_values)
        self._total_multipliers = cache(self._new_total_multipliers)

    def _splits(self, coins: int) -> Iterator[tuple[int, int, Fraction]]:
        """Yield each way to split some coins into those with values and those that multiply, with its chance."""
        chance = self._hold.chance_of_multiplier
        for multiplying in range(coins + 1):
            valued = coins - multiplying
            yield valued, multiplying, math.comb(coins, multiplying) * chance**multiplying * (1 - chance) ** valued

    def _new_moments_of_values(self, coins: int, order: int) -> Moments:
        """Give the moments of the sum of so many values."""
        if not coins:
            return power_sums({0: 1}, 1, order)
        of_one = power_sums(self._values, self._values.total, order)
        return _moments_of_sum(self._moments_of_values(coins - 1, order), of_one)

    def _new_moments_of_multiplier(self, coins: int, order: int) -> Moments:
        """Give the moments of what so many multiplying coins come to. With none, that is 1."""
        if not coins:
            return power_sums({1: 1}, 1, order)
        of_one = power_sums(self._multipliers, self._multipliers.total, order)
        if coins == 1:
            return of_one
        combined = _moments_of_sum if self._hold.multipliers_add else _moments_of_product
        return combined(self._moments_of_multiplier(coins - 1, order), of_one)

    def moments(self, coins: int, order: int) -> Moments:
        """Give the moments of what so many coins win, up to the power `order`."""
        moments = [Fraction(0)] * (order + 1)
        for valued, multiplying, chance in self._splits(coins):
            of_win = _moments_of_product(
                self._moments_of_values(valued, order), self._moments_of_multiplier(multiplying, order)
            )
            moments = [so_far + chance * moment for so_far, moment in zip(moments, of_win, strict=True)]
        return moments

    def miss_rate(self, coins: int) -> Fraction:
        """Give the chance that so many coins win nothing, which is that none of them has a value above 0."""
        chance_of_a_value = (1 - self._hold.chance_of_multiplier) * (1 - self._values.probability(Fraction(0)))
        return (1 - chance_of_a_value) ** coins

    def _joined(
        self,
        first: Weights,
        second: Weights,
        operation: Callable[[Fraction, Fraction], Fraction],
        cap: Fraction | None = None,
    ) -> Weights:
        """Give the weights of an `operation` on two independent amounts. Raises `LimitError` after too many pairs."""
        self._pairs += len(first) * len(second)
        if self._pairs > self._most_pairs:
            raise past_the_limit(f"coins that multiply can end in more than {self._most_pairs:,} ways")
        weights: Weights = Counter()
        for left, left_weight in first.items():
            for right, right_weight in second.items():
                amount = operation(left, right)
                weights[amount if cap is None else min(amount, cap)] += left_weight * right_weight
        return weights

    def _new_sums_of_values(self, coins: int) -> Weights:
        if not coins:
            return Counter([Fraction(0)])
        return self._joined(self._sums_of_values(coins - 1), Counter(self._values), add)

    def _new_total_multipliers(self, coins: int) -> Weights:
        if coins <= 1:
            return Counter(self._multipliers) if coins else Counter([Fraction(1)])
        operation = add if self._hold.multipliers_add else mul
        return self._joined(self._total_multipliers(coins - 1), Counter(self._multipliers), operation)

    def wins(self, coins: int, cap: Fraction | None) -> Distribution[Fraction]:
        """Give the table of what so many coins win, with all wins above any `cap` given as the cap."""
        weights: Weights = Counter()
        for valued, multiplying, _ in self._splits(coins):
            # Each weight is out of all the weights of a coin, values and multipliers together, to the power `coins`.
            wins = self._joined(self._sums_of_values(valued), self._total_multipliers(multiplying), mul, cap)
            orders = math.comb(coins, multiplying)
            weights.update({win: weight * orders for win, weight in wins.items()})
        return Distribution(dict(weights))


class MultipliedCoins(SummedPlay):
    """The draws of all the `coins` with which the hold and win called `mode` ends, and what they win together."""

    def __init__(self, mode: str, draws: CoinDraws, coins: int) -> None:
        super().__init__(mode)
        self._draws = draws
        self._coins = coins
        self._wins = cache(lambda cap: draws.wins(coins, cap))

    def mean(self) -> Fraction:
        return self.power_bounds(1)[1]

    def mean_square(self) -> Fraction:
        return self.power_bounds(2)[2]

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        return self._draws.moments(self._coins, order)  # They are exact.

    def miss_rate(self) -> Fraction:
        return self._draws.miss_rate(self._coins)

    def wins(self, cap: Fraction | None = None) -> Distribution[Fraction]:
        return self._wins(cap)
