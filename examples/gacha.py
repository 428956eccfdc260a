"""A gacha with soft and hard pity. Each pull "wins" 1, so a round's total is the number of pulls that it took."""

import oddsverify as ov

BASE, SOFT_PITY, RISE, HARD_PITY = ov.exact("0.6%"), 74, ov.exact("6%"), 90


def chance_on(pull):
    return 1 if pull == HARD_PITY else min(1, BASE + RISE * max(0, pull - SOFT_PITY + 1))


def step(state):
    """Half of the rare items are the featured one. After another, the next rare item is sure to be."""
    pull, is_guaranteed = state
    rare = chance_on(pull)
    featured = rare if is_guaranteed else rare / ov.exact(2)
    return ov.Distribution.from_probabilities(
        {
            ov.Pay(1): featured,
            ov.Win(1, then=(1, True)): rare - featured,
            ov.Win(1, then=(pull + 1, is_guaranteed)): 1 - rare,
        }
    )


pulls = ov.solve((1, False), step).best.multipliers


def figures():
    return {"mean": pulls.mean, "most": max(pulls), "within_90": pulls.probability(lambda count: count <= 90)}


if __name__ == "__main__":
    # One rare item takes the sum of the chances of getting as far as each pull; the featured one, half as long again.
    waiting, reached = 0, 1
    for pull in range(1, HARD_PITY + 1):
        waiting, reached = waiting + reached, reached * (1 - chance_on(pull))
    print(ov.audit(figures(), {"mean": [waiting * 3 / 2, "about 93.45"], "most": 180}).require())
