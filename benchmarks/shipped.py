"""Game code as it is shipped, for `explore` and for the simulation that would otherwise test it."""

import math
import random
from collections import Counter
from fractions import Fraction

import oddsverify as ov

ROWS, PULLS = 16, 100


def plinko(rng):
    return sum(int(rng.random() * 2) for _ in range(ROWS))


def plinko_by_randrange(rng):
    return sum(rng.randrange(2) for _ in range(ROWS))


def pity(rng):
    """Whether the rare item had to be given for pity."""
    return not any(rng.random() * 100 < 0.7 for _ in range(PULLS))


def craps(rng):
    point = rng.randint(1, 6) + rng.randint(1, 6)
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while True:
        total = rng.randint(1, 6) + rng.randint(1, 6)
        if total in (7, point):
            return total == point


# The chance of True. The pity's is near, since the code compares floats.
CHANCES = {pity: Fraction(993, 1000) ** PULLS, craps: Fraction(244, 495)}


def explored(play):
    counts = ov.explore(play)
    return {result: counts.probability(result) for result in counts}


def simulated(play, rounds):
    rng = random.Random(0)
    return Counter(play(rng) for _ in range(rounds))[True] / rounds


def agree(play, exact, share, rounds):
    """Whether `explore` gave the closed form, and the simulation came within five standard errors of it."""
    chance = CHANCES[play]
    return abs(exact[True] - chance) < 1e-13 and abs(share - chance) < 5 * math.sqrt(chance * (1 - chance) / rounds)
