"""All the tested rounds of a log are tested together."""

import json
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction as F
from itertools import accumulate, product

import numpy as np
import pytest

import oddsverify as ov
from oddsverify.evidence.logs.classes import ClassCounts
from oddsverify.evidence.logs.joint import Sceptics

TARGETS = range(101, 1001)  # In hundredths. A limbo game that returns 99% wins 99 rounds in so many.


@pytest.fixture(scope="module")
def limbo():
    return {f"x{target}": ov.Bet.from_multipliers({0: target - 99, F(target, 100): 99}) for target in TARGETS}


# A player gives the next target, from the last, whether that won, and the balance.
def at_random(rng, target, won, balance):
    return rng.choice(TARGETS)


def until_it_wins(rng, target, won, balance):
    return rng.choice(TARGETS) if won else target


def chasing_losses(rng, target, won, balance):
    return TARGETS[0] if won else min(target + 37, TARGETS[-1])


def by_the_balance(rng, target, won, balance):
    return TARGETS[round(balance * 10) % len(TARGETS)]


PLAYERS = [at_random, until_it_wins, chasing_losses, by_the_balance]


def play(rng, player, rounds, percent_paid=99):
    target, won, balance = 200, False, 0
    for _ in range(rounds):
        target = player(rng, target, won, balance)
        won = rng.random() * target < percent_paid
        balance += won * target / 100 - 1
        yield target, won


def as_log(rounds, stakes=(1,)):
    rng = random.Random(0)
    staked = ((target, won, rng.choice(stakes)) for target, won in rounds)
    return "bet,stake,payout\n" + "".join(f"x{target},{n},{n * won * target / 100}\n" for target, won, n in staked)


def joint_test(rounds):
    by_target, sceptics = defaultdict(lambda: [0, 0]), Sceptics()
    for target, won in rounds:
        by_target[target][won] += 1
    for target, seen in by_target.items():
        sceptics.add(ClassCounts([0, target - 99, target], dict(enumerate(seen))))
    return sceptics.test()


def test_limbo_that_says_99_percent_and_pays_90_is_caught_and_summarised(limbo, save):
    rounds = list(play(random.Random(1), at_random, 50_000, percent_paid=90))
    result = ov.check_log(limbo, save("log.csv", as_log(rounds, stakes=(1, 2))))
    assert len(result.bets) == 900 and all(bet.consistent for bet in result.bets)
    assert not result.holds and result.joint_p_value < 1e-12
    with pytest.raises(AssertionError, match="900 tested bets together .* against 99% over 50,000 rounds: wins came"):
        result.require()
    lines = str(result).splitlines()
    assert len(lines) < 110 and "wins came too seldom" in lines[4] and "not consistent" in lines[-1]
    document = json.loads(result.render("json"))
    assert (len(document["bets"]), len(document["groups"]), document["together"]["rounds"]) == (900, 1800, 50_000)
    assert "not consistent" in ov.plot_funnel(ov.check_log(limbo, save("lost.csv", as_log(FEW_LOST)))).get_title()


FEW_LOST = [(target, False) for target in range(200, 220)] * 3


def test_the_joint_figures_weigh_by_money_and_leave_out_what_is_not_tested(save):
    game = {
        "coin": ov.Bet.from_multipliers([0, 2]),
        "dear": ov.Bet.from_multipliers([0, 10], cost=10),
        "hidden": lambda target: ov.Bet.from_multipliers([0, target]),
    }
    rows = "bet,stake,target,payout\ncoin,5,,10\nhidden,2,,0\n"
    result = ov.check_log(game, save("log.csv", rows + "dear,2,,0"), accept=["odds-untested"])
    together = {"bets": 2, "rounds": 2, "rtp": "2/5", "expected_rtp": "3/5", "p_value": 1.0, "fault": None}
    assert json.loads(result.render("json"))["together"] == together
    assert "All 2 tested bets together returned 40% against 60%" in str(result)
    assert ov.check_log(game, save("log.csv", rows), accept=["odds-untested"]).joint_p_value is None


def test_the_joint_test_has_a_fifth_of_alpha(limbo, save):
    p_value, log = joint_test(FEW_LOST)[0], save("log.csv", as_log(FEW_LOST))
    assert ov.check_log(limbo, log).joint_p_value == pytest.approx(5 * p_value, rel=1e-9, abs=0)
    assert [ov.check_log(limbo, log, alpha=F(p_value) * times).holds for times in (4, 6)] == [True, False]


def test_among_many_bets_a_failing_one_comes_first(limbo, save):
    rounds = [*play(random.Random(2), at_random, 300), *[(999, True)] * 12]
    lines = [line for line in str(ov.check_log(limbo, save("log.csv", as_log(rounds)))).splitlines() if "x" in line[:3]]
    assert lines[0].startswith("- x999 at stake 1") and lines[1].endswith("NOT CONSISTENT") and len(lines) == 31


def test_every_sceptics_fortune_is_fair_however_bets_follow_results():
    """Every way that four rounds can go, where each result picks the next table."""
    tables, mean = [[5, 3, 1, 1], [1, 9], [900, 60, 30, 9, 1]], 0
    paths = [((), 0, F(1))]
    for _ in range(4):
        paths = [
            ((*played, (table, prize)), (table + prize + 1) % 3, chance * F(weight, sum(tables[table])))
            for played, table, chance in paths
            for prize, weight in enumerate(tables[table])
        ]
    for played, _, chance in paths:
        sceptics, seen = Sceptics(), Counter(played)
        for table, weights in enumerate(tables):
            sceptics.add(
                ClassCounts([0, *accumulate(weights)], {prize: seen[table, prize] for prize in range(len(weights))})
            )
        mean += float(chance) * np.exp(sceptics.fortunes)
    assert mean == pytest.approx(np.ones_like(mean))


def test_a_p_value_is_never_too_small():
    weights, law = [90, 9, 1], Counter()
    for seen in (seen for seen in product(range(13), repeat=3) if sum(seen) == 12):
        sceptics = Sceptics()
        sceptics.add(ClassCounts([0, 90, 99, 100], dict(enumerate(seen))))
        ways = math.factorial(12) // math.prod(map(math.factorial, seen))
        law[sceptics.test()[0]] += F(ways * math.prod(map(pow, weights, seen)), 100**12)
    assert min(law) < 0.01
    assert all(sum(chance for p_value, chance in law.items() if p_value <= level) <= level for level in law)


@pytest.mark.parametrize(
    ("played", "suspicion"),
    [
        ([6000, 2000, 1000, 900, 90, 10], None),
        ([6400, 1800, 900, 810, 81, 9], "wins came too seldom"),
        ([5600, 2200, 1100, 990, 99, 11], "wins came too often"),
        ([6000, 2400, 600, 900, 90, 10], "prizes that are reached 1 time in 4 to 16 came too seldom"),
        ([6000, 2000, 1000, 990, 0, 10], "prizes that are reached 1 time in 64 to 256 came too seldom"),
        ([6000, 2000, 1000, 900, 40, 60], "prizes that are reached 1 time in 256 to 1,024 came too often"),
    ],
)
def test_a_fault_anywhere_in_a_table_is_caught_in_a_few_rounds_of_each_of_many_bets(played, suspicion):
    rng, sceptics = np.random.default_rng(3), Sceptics()
    for seen in rng.multinomial(20, np.array(played) / 10_000, 1000).tolist():
        sceptics.add(ClassCounts([0, 6000, 8000, 9000, 9900, 9990, 10_000], dict(enumerate(seen))))
    p_value, found = sceptics.test()
    assert (found if p_value < 0.002 else None) == suspicion


def test_chances_beyond_floats():
    sceptics = Sceptics()
    sceptics.add(ClassCounts([0, 1, 10**400, 10**400 + 1], {1: 5}))
    assert sceptics.test()[0] > 0.99
    sceptics.add(ClassCounts([0, 1, 10**400], {0: 1}))
    assert sceptics.test()[0] < 1e-90


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
def test_the_rigged_game_is_always_caught(player):
    rng = random.Random(4)
    assert max(joint_test(play(rng, player, 50_000, percent_paid=90))[0] for _ in range(20)) < 0.01 / 5


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
def test_honest_logs_are_flagged_at_alpha_or_less_by_all_tests_together(limbo, save, player):
    rng = random.Random(5)
    logs = (save("log.csv", as_log(play(rng, player, 300))) for _ in range(60))
    assert sum(not ov.check_log(limbo, log, alpha="20%") for log in logs) <= 12
