"""A bet is tested over all its stakes together."""

import json
import math
import random
import tracemalloc
from collections import Counter, defaultdict
from fractions import Fraction as F
from itertools import pairwise, product

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.evidence.logs.classes import ClassCounts, at_stake, count_by_class
from oddsverify.evidence.logs.matching import Matcher
from oddsverify.evidence.logs.pooling import PooledStakes, runs_of, trials_of
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.samples.binomial import chernoff_test, uneven_binomial_test
from oddsverify.games import BendRegister

# Multipliers in hundredths, to their weights. At a stake of one cent, rounding merges SLOT's lowest two and next two.
COIN = {0: 50, 194: 50}
SLOT = {0: 600, 50: 150, 120: 100, 194: 100, 500: 49, 5000: 1}
LONG = {0: 2000} | {7 * step: 1 + 300 // step for step in range(1, 200)}


def bet_of(table):
    return ov.Bet.from_multipliers({F(prize, 100): weight for prize, weight in table.items()})


def play(rng, table, rounds, cents=(1, 2000), cap=math.inf):
    """Rounds at stakes in whole cents, with payouts rounded down to the cent."""
    rows = []
    for prize in rng.choices(list(table), table.values(), k=rounds):
        stake = rng.randint(*cents)
        rows.append(f"{stake / 100:.2f},{min(stake * prize // 100, cap) / 100:.2f}\n")
    return "".join(rows)


@pytest.fixture
def check(save):
    def check(table, rows, **terms):
        return ov.check_log(bet_of(table), save("log.csv", "stake,payout\n" + rows), **{"unit": "0.01"} | terms)

    return check


def test_a_coin_that_wins_46_percent_is_caught_over_thousands_of_stakes(check):
    result = check(COIN, play(random.Random(1), {0: 54, 194: 46}, 10_000))
    (bet,) = result.bets
    assert len(result.groups) > 1900 and all(group.consistent for group in result.groups)
    assert (result.holds, bet.consistent, bet.suspect_stakes) == (False, False, (F("0.01"), 20))
    with pytest.raises(AssertionError, match=r"at stakes 0.01 to 20 together .*p ≈ .*10,000 rounds"):
        result.require()
    document = json.loads(result.render("json"))
    assert (document["bets"][0]["suspect_stakes"], len(document["groups"])) == (["1/100", "20"], len(result.groups))
    text = str(result)
    assert len(text.splitlines()) < 70 and text.index("NOT CONSISTENT") < text.index("0 of 1,9")
    assert "at stakes 0.01 to 20 together" in text


@pytest.mark.slow
def test_honest_play_at_thousands_of_stakes_is_flagged_at_alpha_or_less(check):
    rng = random.Random(2)
    results = [check(COIN, play(rng, COIN, 2500, (1, 10_000)), alpha="10%") for _ in range(6)]
    assert min(len(result.groups) for result in results) > 2000
    assert sum(not result for result in results) <= 2


def pooled_p_value(edges, counts_by_stake):
    runs = runs_of(edges)
    pool = PooledStakes([sum(counts.seen.values()) for counts in counts_by_stake], len(runs), edges[-1])
    for counts in counts_by_stake:
        pool.add(trials_of(runs, counts))
    return pool.test()[0]


def test_the_pooled_test_keeps_its_level_where_most_stakes_merge_prizes():
    rng, table, terms = random.Random(3), PrizeList(bet_of(SLOT)), PayoutTerms(1, None, 12, carry=False)
    starts = [at_stake(table, terms, F(stake, 4)).starts for stake in range(1, 33, 2)]
    classes = [count_by_class(table, of_a_stake, {}).edges for of_a_stake in starts]
    assert len(set(map(tuple, classes))) >= 4
    flagged = 0
    for _ in range(300):
        counts = []
        for edges in classes:
            seen = Counter(rng.choices(range(len(edges) - 1), cum_weights=edges[1:], k=20))
            counts.append(ClassCounts(edges, seen))
        flagged += pooled_p_value(table.edges, counts) < 0.2
    assert 5 <= flagged <= 60


@pytest.mark.parametrize("chances", [(1, 1, 1, 1, 1, 1), (1, 2, 50, 50, 97, 99), (1, 1, 1, 2, 30), (99, 98, 90), (3,)])
@pytest.mark.parametrize("test", [uneven_binomial_test, chernoff_test])
def test_uneven_chances_never_give_a_p_value_too_small(chances, test):
    law = Counter()
    for hits in product((0, 1), repeat=len(chances)):
        law[sum(hits)] += math.prod(F(one if hit else 100 - one, 100) for one, hit in zip(chances, hits, strict=True))
    p_values = {hits: test(hits, len(chances), sum(chances), 100 * len(chances)) for hits in law}
    assert min(p_values.values()) < 0.1
    for level in p_values.values():
        assert sum(chance for hits, chance in law.items() if p_values[hits] <= level) <= level


def test_stakes_that_follow_the_balance_keep_the_level():
    rng, flagged = random.Random(8), 0
    for _ in range(500):
        step, by_stake = 0, defaultdict(lambda: [0, 0])
        for won in rng.choices((0, 1), k=400):
            by_stake[step][won] += 1
            step += 1 if won else -1
        counts = [ClassCounts([0, 1, 2], dict(enumerate(by_stake[step]))) for step in sorted(by_stake)]
        flagged += pooled_p_value([0, 1, 2], counts) < 0.1
    assert 5 <= flagged <= 50


def test_tiny_stakes_that_merge_prizes_hide_nothing(check):
    rng, swapped = random.Random(4), SLOT | {120: 140, 194: 60}
    tiny = play(rng, SLOT, 2000, (1, 1))
    assert check(SLOT, tiny + play(rng, SLOT, 3000, (2, 500)))
    assert check(SLOT, tiny + play(rng, swapped, 3000, (2, 500))).bets[0].p_value < 1e-6


@pytest.mark.parametrize(("honest", "rigged"), [((1, 300), (301, 900)), ((601, 900), (1, 600))])
def test_rigging_only_the_largest_or_the_smallest_stakes_is_caught(check, honest, rigged):
    rng = random.Random(5)
    (bet,) = check(COIN, play(rng, COIN, 9700, honest) + play(rng, {0: 70, 194: 30}, 300, rigged)).bets
    lowest, highest = bet.suspect_stakes
    assert highest - lowest < 7 and lowest <= F(sum(rigged), 200) <= highest


def test_a_long_table_with_rounding_and_a_cap(check):
    rng = random.Random(6)
    assert check(LONG, play(rng, LONG, 3000, (1, 300), cap=1000), cap=10)
    assert check(LONG, play(rng, LONG | {0: 2600}, 3000, (1, 300), cap=1000), cap=10).bets[0].suspect_stakes


def test_the_shares_of_alpha(save):
    game = BendRegister()
    rows = "upper,1,0\n" * 40 + "even,1,0\n" * 12 + "even,2,0\n" * 3
    result = ov.check_log(game, save("log.csv", "bet,stake,payout\n" + rows))
    alone = {name: ov.check_sample(game.bets[name], {0: n}).p_value for name, n in {"upper": 40, "even": 12}.items()}
    (even, upper), (even_at_1, _, upper_at_1) = result.bets, result.groups
    assert upper.p_value == upper_at_1.p_value == pytest.approx(2.5 * alone["upper"])  # Two bets share four fifths.
    assert even_at_1.p_value == pytest.approx(2.5 * 2 * 2 * alone["even"])  # Half for single stakes, two of those.
    both_tails = 2 * float(1 - game.bets["even"].hit_rate) ** 15
    assert even.p_value == pytest.approx(2.5 * 2 * both_tails)


def test_the_pooled_figures_weigh_by_money_and_name_their_level(check):
    result = check(COIN, "1,1\n1,0\n10,19\n", unit=1)
    (bet,) = result.bets
    assert (bet.rounds, bet.rtp, bet.expected_rtp) == (3, F(20, 12), F("10.5") / 12)
    assert bet.tolerance == pytest.approx(2.575829 * math.sqrt(2 * 0.5**2 + 9.5**2) / 12)
    assert str(result).index("Tolerance (99%)") < str(result).index("Tolerance (99.5%)")
    assert json.loads(result.render("json"))["tolerance_levels"] == {"bets": "99/100", "groups": "199/200"}
    assert "Tolerance (99.9999999%)" in str(check(COIN, "1,0", alpha="1e-9"))


def test_a_failing_stake_is_shown_among_many_and_fails_its_bet(check):
    result = check(COIN, play(random.Random(7), COIN, 4000, (1, 100)) + "7.77,0\n" * 20)
    assert not result.bets[0].consistent
    assert next(line for line in str(result).splitlines() if " 7.77  " in line).endswith("NOT CONSISTENT")


def test_every_digit_of_a_vast_number_of_rounds_is_true(save):
    bet = ov.Bet.from_multipliers({0: 10**20 - 1, 10**20: 1})
    result = ov.check_log(bet, save("log.csv", "stake,payout\n1,0"))
    with mpmath.workdps(60):
        z = mpmath.findroot(lambda z: mpmath.ncdf(z) - mpmath.mpf("0.995"), 2.5)
        assert result.groups[0].rounds_needed == int(mpmath.ceil(z**2 * (10**20 - 1) * 10_000))
    assert "±2.58e+12 points" in str(result) and "≈6.63489660102e+24" in str(result)


def test_memory_does_not_grow_with_stakes_times_prizes(check):
    check(LONG, "1,0\n2,0")  # What is imported on first use is not counted.
    tracemalloc.start()
    groups = check(LONG, "".join(f"{stake},0\n" for stake in range(1, 101))).groups
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(groups) == 100 and peak < 2_500_000  # A table of payouts for each stake takes over 5 MB.


amounts = st.fractions(F(1, 8), 12, max_denominator=8)


@given(
    st.dictionaries(amounts | st.just(0), st.integers(1, 9), min_size=1, max_size=6),
    amounts,
    st.none() | st.tuples(amounts, st.sampled_from(["down", "up", "half-up", "half-even"])),
    st.none() | amounts,
)
def test_the_classes_at_a_stake_are_the_prizes_of_the_settled_bet(table, stake, rounded, cap):
    bet, terms = ov.Bet.from_multipliers(table, cost=2), (*(rounded or (None, None)), cap)
    prizes, declared, settled = PrizeList(bet), PayoutTerms(*terms, carry=False), bet.settled(stake, *terms)
    match = Matcher(prizes, declared).match_in_fractions
    seen = {match(stake, paid * stake).lowest: weight for paid, weight in settled.multipliers.items()}
    classes = at_stake(prizes, declared, stake)
    mean, variance = classes.money
    counts = count_by_class(prizes, classes.starts, seen)
    assert (F(*mean) / (2 * stake), F(*variance) / (2 * stake) ** 2) == (settled.rtp, settled.variance)
    assert [high - low for low, high in pairwise(counts.edges)] == list(settled.multipliers.values())
    assert counts.seen == dict(enumerate(settled.multipliers.values()))
