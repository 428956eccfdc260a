"""A hold-and-win bonus: coins stick, a new coin resets the respins to three, and a full screen adds the grand prize."""

import oddsverify as ov

CELLS, FIRST_COINS, GRAND = 15, 6, 1000
lands = ov.Distribution({1: 1, 0: 14})  # Whether an empty cell gets a coin on a respin.
coin = ov.Distribution({ov.Pay(1): 60, ov.Pay(2): 25, ov.Pay(5): 12, ov.Pay(20): 3})


def step(state):
    if state == "coin":
        return coin
    if state == "trigger":
        return ov.Win(0, then={"coin": FIRST_COINS, (CELLS - FIRST_COINS, 3): 1})
    empty, respins = state
    if not empty or not respins:
        return ov.Pay(0 if empty else GRAND)
    # A coin's value has no bearing on what follows, so each is a play of its own.
    return lands.sum_of(empty).map(
        lambda new: ov.Win(0, then={"coin": new, (empty - new, 3): 1}) if new else (empty, respins - 1)
    )


bonus = ov.solve("trigger", step, cost=50).best
bets = {"bonus": bonus, "capped": bonus.settled(stake=1, cap=500)}


def full_screen(empty):
    """The chance of the grand prize, another way: by the next respin on which any coin lands."""
    new = lands.sum_of(empty)
    tries = sum(new.probability(0) ** misses for misses in range(3))
    return sum(tries * new.probability(k) * full_screen(empty - k) for k in range(1, empty + 1)) if empty else 1


if __name__ == "__main__":
    claims = {"bonus.max_multiplier": 1300, "capped.max_probability": full_screen(CELLS - FIRST_COINS)}
    print(ov.audit(bets, claims).require())
