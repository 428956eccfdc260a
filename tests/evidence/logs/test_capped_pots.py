"""A log of a game whose pot can be multiplied without end is checked under its cap."""

import random

import pytest

import oddsverify as ov

SPIN = ov.Distribution({ov.Win(1, then="spin"): 4, ov.Times(2, then="spin"): 1, ov.Pay(0): 5})
WHEEL = ov.solve("spin", lambda state: SPIN)
CAP = 12


def played(stop_weight):
    """A log by a plain simulation. The lowest stake, whose multipliers reach furthest, comes last."""
    rng = random.Random(0)
    rows = ["stake,payout"]
    for stake in [4] * 1000 + [1] * 2000:
        pot = 0
        while (move := rng.choices(["add", "double", "stop"], [4, 1, stop_weight])[0]) != "stop":
            pot = pot + 1 if move == "add" else 2 * pot
        rows.append(f"{stake},{min(stake * pot, CAP)}")
    return "\n".join(rows)


@pytest.mark.parametrize("game", [WHEEL, WHEEL.best])
def test_the_cap_is_applied_at_each_stake(save, game):
    log = ov.check_log(game, save("log.csv", played(5)), cap=CAP)
    assert log.holds
    for group in log.groups:
        assert group.expected_rtp == WHEEL.best.settled(group.stake, cap=CAP).rtp
    assert not ov.check_log(game, save("log.csv", played(7)), cap=CAP).holds
    overpaid = ov.check_log(game, save("log.csv", played(5) + "\n1,13"), cap=CAP)
    assert [impossible.payout for impossible in overpaid.impossible] == [13]


def test_without_a_cap_it_is_refused(save):
    with pytest.raises(ov.OddsError, match="cap"):
        ov.check_log(WHEEL.best, save("log.csv", played(5)))
