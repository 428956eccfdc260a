import json
import math
import random
import tracemalloc
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.games import BendRegister, Mines
from oddsverify.readers.tables import copies

PRIZES = {0: 700, 1: 200, 5: 99, 200: 1}
BET, BEND = ov.Bet.from_multipliers(PRIZES), BendRegister()


def simulate(rng, stake, rounds, weights=None):
    return "".join(
        f"{stake},{stake * prize}\n" for prize in rng.choices(list(PRIZES), weights or PRIZES.values(), k=rounds)
    )


@pytest.mark.slow
def test_honest_logs_are_flagged_at_about_alpha_however_many_groups(save):
    rng, flagged = random.Random(2), 0
    for _ in range(200):
        log = save("log.csv", "stake,payout\n" + "".join(simulate(rng, stake, 300) for stake in (1, 2, 5, 10)))
        flagged += not ov.check_log(BET, log, alpha="10%")
    assert 8 <= flagged <= 28  # 20 are expected; with no correction for the four groups, about 65.


def test_a_rigged_small_stake_is_not_drowned_by_a_large_one(save):
    rng = random.Random(3)
    log = save("log.csv", "stake,payout\n" + simulate(rng, 1000, 5000) + simulate(rng, 1, 5000, [730, 200, 69, 1]))
    small, large = ov.check_log(BET, log).groups
    assert (small.consistent, large.consistent) == (False, True)
    spread = 2.807034 * math.sqrt(BET.variance)  # z at 1%, shared by two groups.
    assert large.tolerance == pytest.approx(spread / math.sqrt(5000))
    assert large.rounds_needed == pytest.approx((spread / 0.01) ** 2, rel=1e-5)


def test_every_impossible_payout_is_listed_by_row(save, command):
    save("prizes.csv", "Weight,Payout\n1,0\n1,2")
    log = save("log.csv", "Export\n\nStake;Payout\n1,5;3\n1,5;0\n" + "2;5\n" * 3000)
    status, output, _ = command("log", "prizes.csv", log, "--format", "json", "--accept", "mostly-impossible")
    assert (status, [one["row"] for one in json.loads(output)["impossible"]]) == (1, list(range(6, 3006)))
    text = command("log", "prizes.csv", log, "--accept", "mostly-impossible")[1]
    assert "row 15: base at stake 2 cannot pay 5\n- and 2,990 more such rounds" in text and len(text.splitlines()) < 65


def test_declared_rounding_carry_and_floats(save):
    rng, wallet, logs = random.Random(4), ov.Wallet(10**6), {"float": "", "down": "", "carry": ""}
    for _ in range(600):
        ticket = rng.choice(list(BEND.bets))
        gross = BEND.payout([rng.randrange(13) for _ in range(4)], ticket, 20)
        before, wallet = wallet.balance - 20, wallet.stake(20).settle(gross)
        for name, paid in {
            "float": 20 * float(gross / 20),
            "down": math.floor(gross),
            "carry": wallet.balance - before,
        }.items():
            logs[name] += f"{ticket.title()},20,{paid}\n"
    declared = [{}, {"unit": 1}, {"carry": True}]
    found = {
        name: [ov.check_log(BEND, save("log.csv", "bet,stake,payout\n" + log), **terms).holds for terms in declared]
        for name, log in logs.items()
    }
    assert found == {"float": [True, False, False], "down": [False, True, False], "carry": [False, False, True]}


def test_a_cost_and_a_cap(save):
    log = save("log.csv", "stake,payout\n2,0\n2,300\n")
    (group,) = ov.check_log(ov.Bet.from_multipliers([0, 190], cost=100), log, cap=300).require().groups
    assert group.rtp == group.expected_rtp == F(3, 4)


def test_with_decisions_a_payout_must_be_one_that_some_strategy_reaches(save):
    result = ov.check_log(Mines(ov.Boards(2, 2, 1), "75%"), save("log.csv", "stake,payout\n2,0\n2,2\n2,3\n2,6\n2,5"))
    assert ([one.row for one in result.impossible], result.groups[0].expected_rtp) == ([6], None)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_log(save, monkeypatch):
    monkeypatch.setattr(copies, "_ROWS_AT_ONCE", 2000)  # Both logs are then longer than what is read ahead.
    peaks = []
    for rounds in (6000, 30_000):  # Kept in memory, the extra rounds would take megabytes.
        log = save(
            "log.csv", "stake,payout,note\n" + "".join(f"1,{1000 + row % 200},{'x' * 400}\n" for row in range(rounds))
        )
        tracemalloc.start()
        assert len(ov.check_log(BET, log, accept=["mostly-impossible"]).impossible) == rounds
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 500_000


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("bet,stake,payout\n", "no rounds"),
        ("stake,payout\n1,0", "column named bet"),
        ("bet,stake,payout\nuper,1,0", "cell A2.*did you mean 'upper'"),
        ("bet,stake,payout\neven,0,0", "cell B2"),
        ("bet,stake,payout\neven,1,-1", "cell C2.*gross"),
        ("bet,stake,payout\neven,1,2x", "money"),
        ("bet;stake;payout\neven;1.000;0", "cell B2.*decimal="),
    ],
)
def test_bad_logs(save, log, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.check_log(BEND, save("log.csv", log))
