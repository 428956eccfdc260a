"""Logs of limbo, in which the player sets a target in each round."""

import random
from pathlib import Path

import oddsverify as ov

CASES = [  # Each with its number of stakes, and the terms of its check.
    ("one stake", 1, {}),
    ("1,000 stakes, rounded to cents", 1000, {"unit": "0.01"}),
]


def limbo(target):
    chance = ov.exact("99%") / target
    return ov.Bet(ov.Distribution.from_probabilities({"win": chance, "lose": 1 - chance}), {"win": target})


def write(folder, targets, stakes, rounds=1_000_000):
    """Targets from 2.00 and stakes from 1.00, in steps of a hundredth."""
    rng, path = random.Random(0), Path(folder, f"{targets}.csv")
    with path.open("w") as log:
        log.write("stake,target,payout\n")
        for _ in range(rounds):
            stake, target = 100 + rng.randrange(stakes), 200 + rng.randrange(targets)
            payout = stake * target // 100 if rng.randrange(target) < 99 else 0
            log.write(f"{stake / 100:.2f},{target / 100:.2f},{payout / 100:.2f}\n")
    return path


def check(path, terms):
    return ov.check_log({"limbo": limbo}, path, **terms).holds
