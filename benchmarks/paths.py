"""Work whose time goes to the paths around the engines, each piece beside the plain program that one would write.

The plain programs check nothing, so they show the least that the work can take in Python.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import oddsverify as ov

DICE = 7
PEGS = 14


def seven_dice(rng):
    return sum(rng.randint(1, 6) for _ in range(DICE))


def floored_pegs(rng):
    return sum(int(rng.random() * 2) for _ in range(PEGS))


def plain_pegs(rng):
    return sum(rng.randrange(2) for _ in range(PEGS))


def explored(play):
    counts = ov.explore(play)
    return {result: counts.probability(result) for result in counts}


class ScriptedDice:
    """A generator whose rolls are given in advance."""

    def __init__(self, rolls):
        self.rolls = iter(rolls)

    def randint(self, low, high):
        return next(self.rolls)


def seven_dice_by_hand():
    """Run the same function on every script. Unlike `explore`, this must be told what the function draws."""
    counts = Counter(seven_dice(ScriptedDice(rolls)) for rolls in product(range(1, 7), repeat=DICE))
    return {total: Fraction(count, 6**DICE) for total, count in counts.items()}


# A race of so many turns. A state is the turns left and the points so far, and each point above the number of turns
# pays a tenth. With 110 turns there are about 12,000 states.
PACES = {"steady": {1: 9, 0: 1}, "bold": {2: 3, 0: 4}}  # The weight of each gain in points.


def race(turns):
    def step(state):
        left, points = state
        if not left:
            return ov.Pay(Fraction(max(0, points - turns), 10))
        return ov.Choice(
            {
                pace: ov.Distribution({(left - 1, points + gain): weight for gain, weight in gains.items()})
                for pace, gains in PACES.items()
            }
        )

    return ov.solve((turns, 0), step).best.rtp


def race_by_hand(turns):
    @cache
    def value(left, points):
        if not left:
            return Fraction(max(0, points - turns), 10)
        return max(
            sum(weight * value(left - 1, points + gain) for gain, weight in gains.items()) / sum(gains.values())
            for gains in PACES.values()
        )

    return value(turns, 0)


def higher_hand(deal):
    (first, second), (third, fourth) = deal
    return first.rank + second.rank > third.rank + fourth.rank


def two_hands():
    return dict(ov.Deals(ov.DECK, [2, 2]).tally(higher_hand))


def two_hands_by_hand():
    counts = Counter()
    for mine in combinations(ov.DECK, 2):
        rest = [card for card in ov.DECK if card not in mine]
        for yours in combinations(rest, 2):
            counts[higher_hand((mine, yours))] += 1
    return dict(counts)


# A title, our program, the plain one, and the most times as long that ours should take.
CASES = [
    ("explore, seven dice", ("paths.explored", seven_dice), ("paths.seven_dice_by_hand",), 5),
    ("explore, a floored draw", ("paths.explored", floored_pegs), ("paths.explored", plain_pegs), 3),
    ("solve, the return of 12,000 states", ("paths.race", 110), ("paths.race_by_hand", 110), 4),
    ("Deals, two hands of two", ("paths.two_hands",), ("paths.two_hands_by_hand",), 1),
]
