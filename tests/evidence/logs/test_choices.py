"""Logs in which a bet is a function of the player's choices."""

import json
import math
import pickle
import random
from fractions import Fraction as F
from functools import cache, partial, wraps
from itertools import product

import pytest

import oddsverify as ov
from oddsverify.evidence.logs import tally
from oddsverify.evidence.logs.betting import BACKED, OPPOSED
from oddsverify.evidence.logs.matching import Matcher
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.logs.ranges import ChoiceRanges
from oddsverify.evidence.logs.sums import LongSum
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.logs.trials import CERTAIN, TrialCounts
from oddsverify.games import Mines, Slot
from oddsverify.wagers.payouts import Settlement


@cache
def limbo(target):
    chance = ov.exact("99%") / target
    return ov.Bet(ov.Distribution.from_probabilities({"win": chance, "lose": 1 - chance}), {"win": target})


def wheel(target):
    """Its prizes merge at small stakes and under a cap, and its cost depends on the choice."""
    return ov.Bet.from_multipliers({0: 5, target / 7: 2, target: 2, 3 * target: 1}, cost=1 + (target > 3))


@pytest.fixture
def check(save):
    return lambda text, game=None, **options: ov.check_log(game or {"limbo": limbo}, save("log.csv", text), **options)


def rows_of(result):
    return [one.row for one in result.impossible]


TERMS = [
    {},
    {"cap": 9},
    {"unit": "0.5"},
    {"unit": 1, "rounding": "half-even", "cap": "9.5"},
    {"carry": True},
    {"carry": True, "unit": "0.1", "cap": "9.55"},
]


@pytest.mark.parametrize("terms", TERMS)
def test_a_function_agrees_with_a_named_bet_for_each_choice(check, terms, monkeypatch):
    monkeypatch.setattr(tally, "MOST_PLAYS", 17)
    rng, rows = random.Random(0), []
    settlement = Settlement.read(terms.get("unit", terms.get("carry") and 1), terms.get("rounding"), terms.get("cap"))
    for _ in range(400):
        target, stake = F(rng.choice([3, 5, 7, 14]), 2), F(rng.choice([1, 2, 10]), 2)
        prize = rng.choice([*wheel(target).multipliers, target, target + 4 * (rng.random() < 0.2)])
        rows.append(f"{target},{stake},{settlement.pay(stake * prize)}")
    named = check(
        "\n".join(["bet,stake,payout", *rows]), {str(F(n, 2)): wheel(F(n, 2)) for n in (3, 5, 7, 14)}, **terms
    )
    chosen = check("\n".join(["target,stake,payout", *rows]), wheel, **terms)
    ours, theirs = (json.loads(result.render("json")) for result in (chosen, named))
    assert rows_of(chosen) == rows_of(named) != []
    assert ours["together"] == theirs["together"] | {"p_value": pytest.approx(named.joint_p_value, rel=1e-6, abs=0)}
    assert (ours["first_carry_breaks"], bool(ours["money_fault"])) == (
        theirs["first_carry_breaks"],
        bool(theirs["money_fault"]),
    )


def test_the_figures_of_a_bet_and_its_stakes(check):
    result = check("stake,target,payout\n1,1.5,1\n1,3,0\n4,1.5,6", unit=1)
    (bet,), (small, large) = result.bets, result.groups
    assert (bet.rounds, bet.rtp, bet.expected_rtp) == (3, F(7, 6), (F("0.66") + F("0.99") + 4 * F("0.99")) / 6)
    assert (small.rounds, small.expected_rtp, large.stake, large.rtp) == (2, F("0.825"), 4, F(3, 2))
    variance = 0.66 * 0.34 * (1 + 36) + 0.33 * 0.67 * 9
    assert bet.tolerance == pytest.approx(2.5758 * math.sqrt(variance) / 6, rel=1e-4)
    assert "The choice of target: column B ('target')" in str(result)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize("terms", TERMS)
def test_matching_in_integers_agrees_with_matching_in_fractions(terms):
    declared = PayoutTerms(terms.get("unit"), terms.get("rounding"), terms.get("cap"), "carry" in terms)
    matcher = Matcher(PrizeList(wheel(F(7, 4))), declared)
    cases = [(F(stake, 5), F(payout, 20)) for stake in (1, 4, 5, 8, 9, 20, 60) for payout in range(1, 220)]
    quick = {case: match for case in cases if (match := matcher.match_in_integers(*case))}
    assert quick == {case: matcher.match_in_fractions(*case) for case in quick}
    assert quick or "cap" in terms


def test_a_long_sum_stays_short_and_near():
    short, long = LongSum(), LongSum()
    for bottom in range(1, 3000):
        short.add_times(1, (99 * bottom, 100 * bottom))
        long.add_times(1, (1, bottom))
    assert short.total() == F(99, 100) * 2999
    assert abs(long.total() - sum(F(1, bottom) for bottom in range(1, 3000))) < F(1, 10**56)
    assert long.total().denominator < 10**80


def test_no_limit_on_groups_stops_it(check, monkeypatch):
    monkeypatch.setattr(tally, "MAX_GROUPS", 3)
    assert len(check("stake,target,payout\n" + "".join(f"{n},{n}00,0\n" for n in range(1, 9))).groups) == 8


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Stake;Target (x);Win\n2;1,50;3\n2;2,5;4", {}),
        ("Bet,Multiplier,Profit\n2,1.50x,1\n2,2.5×,2", {"columns": {"target": "Multiplier"}}),
        ("stake,target,multiplier\n2,1.5,1.5\n2,2.5,2", {}),
        ("stake\ttarget\tpayout\n2\t1.500\t3\n2\t2.500\t4", {"decimal": "."}),
    ],
)
def test_ways_to_write_a_target(check, text, options):
    assert rows_of(check(text, **options)) == [3]


def test_parameters_of_every_kind(check):
    seen = []

    def dice(side, /, win_chance, *, multiplier, risk="low", edge=1, **others):
        seen.append((side, win_chance, multiplier, risk, edge))
        return limbo(multiplier)

    text = "bet,side,Win Chance,multiplier,risk,stake,payout\ndice,over,49.5%,2,high,3,6\ndice,1-18,1/4,4,,3,12\n"
    text += "dice,over,49.5%,2,high,1,0\ndice,none,1/4,4,,3,0\ncoin,,,,,1,2"
    result = check(text, {"dice": partial(dice, edge=2), "coin": ov.Bet.from_multipliers([0, 2])})
    assert seen == [("over", F("0.495"), 2, "high", 2), ("1-18", F(1, 4), 4, "low", 2), ("none", F(1, 4), 4, "low", 2)]
    assert result.holds and [bet.p_value for bet in result.bets] == [1, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stake,target,payout\n1,2,0\n1,0,0", r"row 3: limbo\(target=0\) raised ZeroDivisionError"),
        ("stake,target,payout\n1,2,0\n1,0.5,0", r"row 3: limbo\(target=0.5\): .*negative"),
        ("stake,target,payout\n1,auto,0", r"row 2: limbo\(target='auto'\) raised TypeError"),
        ("stake,cashout,payout\n1,2,0", r"no column of that name: name it with columns=\{'target'"),
        ("stake,target,payout\n1,,2", "row 2.*paid, but has no target"),
        ("stake;target;payout\n1;1,500;0", "decimal mark or a thousands mark"),
        ("stake;target;payout\n1.5;2;0\n1;2,5;0", "row 3.*decimal mark"),
    ],
)
def test_a_bad_choice_names_its_row(check, text, cause):
    with pytest.raises(ov.OddsError, match=cause):
        check(text)


def test_a_bad_function(check):
    with pytest.raises(ov.OddsError, match=r"row 2: x\(target=2\) gives None"):
        check("stake,target,payout\n1,2,0", {"x": lambda target: None})
    with pytest.raises(ov.OddsError, match="names no column"):
        check("stake,target,payout\n1,2,0", {"x": lambda: limbo(2)})
    with pytest.raises(ov.OddsError, match="did you mean 'target'"):
        check("stake,cashout,payout\n1,2,0", columns={"tagret": "cashout"})


@pytest.mark.parametrize("bet", [limbo, lambda target=2: limbo(target)])
@pytest.mark.parametrize("blank", ["", "-", "NA"])
def test_a_target_that_is_logged_only_when_it_was_reached(check, blank, bet):
    text = "stake,target,payout\n" + f"2,5,10\n2,{blank},0\n" * 200
    with pytest.raises(ov.DoubtError, match="odds-untested"):
        check(text, {"limbo": bet})
    result = check(text, {"limbo": bet}, accept=["odds-untested"])
    assert result.holds and (result.bets[0].p_value, result.bets[0].rtp, result.joint_p_value) == (None, F(5, 2), None)
    assert "odds of limbo went untested" in str(result) and "200 lost round(s) have no target" in result.render("json")
    assert rows_of(check(text + "2,5,9", {"limbo": bet})) == [402]


def test_the_carry_is_followed_past_rounds_with_no_target(check):
    head = "stake,target,payout\n"
    assert check(head + "1,1.5,1\n1,,0\n1,1.5,2\n" * 9, carry=True, accept=["odds-untested"]).holds
    assert check(head + "1,1.5,1\n1,,0\n" * 9, carry=True).carry_breaks


def test_the_total_paid_is_tested_where_a_carry_hides_the_prizes(check):
    rows = "".join(f"0.1,{2 + n % 3},0\n" for n in range(3000))
    assert (
        "do not explain" in json.loads(check(f"stake,target,payout\n{rows}", carry=True).render("json"))["money_fault"]
    )


def test_choices_that_leave_decisions_or_are_slots(check):
    def mines(mines):
        return Mines(ov.Boards(2, 2, mines), "75%").solve()

    result = check("stake,mines,payout\n4,1,4\n4,2,6\n4,2,4", mines)
    assert (rows_of(result), result.bets[0].expected_rtp) == ([4], None)

    def slot(cost):
        return Slot([["A", "B"]], {"A": {1: 4}}, rows=1, cost=cost)

    assert rows_of(check("stake,cost,payout\n2,2,4\n2,4,4", slot, stake_is="total")) == [3]
    with pytest.raises(ov.OddsError, match="row 2.*one credit or the total bet"):
        check("stake,cost,payout\n2,2,4", slot)


MODEL = """import oddsverify as ov
bets = {"limbo": lambda target: ov.Bet.from_multipliers({0: 100 * target - 99, target: 99})}
"""


def test_a_model_on_the_command_line(save, command):
    model, log = save("model.py", MODEL), save("log.csv", "Stake,Cash out,Payout\n1,2,2\n1,3,2")
    status, output, _ = command("log", model, log, "--log-column", "target=Cash out")
    assert status == 1 and "row 3: limbo(target=3) at stake 1 cannot pay 2" in output
    assert "--log-column target=HEADING" in command("log", model, log)[2]
    claims = save("claims.toml", 'game = "model"\nclaims.limbo.rtp = "99%"')
    for arguments in (["sheet", model], ["certify", model, "-o", "c.json"], ["audit", claims, "--model", model]):
        status, output, errors = command(*arguments)
        assert status == 2 and "is a function of target, which only a log can give" in output + errors


@pytest.mark.parametrize("use", [ov.sheet, partial(ov.certify, path="c.json"), lambda game: ov.sheet(game, stakes=[1])])
@pytest.mark.parametrize("game", [limbo, {"limbo": limbo}, {"site": {"limbo": limbo}}])
def test_elsewhere_it_is_refused(use, game):
    with pytest.raises(ov.OddsError, match="is a function of target, which only a log can give"):
        use(game)


# A player gives the next stake and target, in hundredths, from the last ones, whether they won, and the balance.
def at_random(rng, stake, target, won, balance):
    return rng.choice([100, 250, 1000]), rng.randrange(101, 1001)


def until_it_wins(rng, stake, target, won, balance):
    return stake, rng.randrange(101, 1001) if won else target


def chasing_losses(rng, stake, target, won, balance):
    return (100, 101) if won else (min(2 * stake, 6400), target + 37)


def safe_while_ahead(rng, stake, target, won, balance):
    return 100 + abs(balance) // 500 % 200, 110 if balance > 0 else 900


PLAYERS = [at_random, until_it_wins, chasing_losses, safe_while_ahead]


def played(rng, player, rounds, percent_paid=lambda stake, target: 99):
    stake, target, won, balance, rows = 100, 200, False, 0, ["stake,target,payout"]
    for _ in range(rounds):
        stake, target = player(rng, stake, target, won, balance)
        won = rng.randrange(target) < percent_paid(stake, target)
        payout = won * stake * target // 100
        balance += payout - stake
        rows.append(f"{stake / 100:.2f},{target / 100:.2f},{payout / 100:.2f}")
    return "\n".join(rows)


def with_a_favourite(rng, *last):
    return rng.choice([100] * 30 + [5000, 6000]), 200 if rng.random() < 0.03 else rng.randrange(101, 400)


@pytest.mark.parametrize(
    ("percent_paid", "failure"),
    [
        (lambda stake, target: 92, "tested bets together .* wins came too seldom"),
        (lambda stake, target: 65 if target == 200 else 99, r"limbo\(target=2\) does not pay its prizes"),
        (lambda stake, target: 70 if stake > 100 else 99, "limbo at stakes 50 to 60 together"),
    ],
)
def test_a_game_that_pays_short_is_caught(check, percent_paid, failure):
    assert check(played(random.Random(1), with_a_favourite, 16_384), unit="0.01").holds
    with pytest.raises(AssertionError, match=failure):
        check(played(random.Random(1), with_a_favourite, 16_384, percent_paid), unit="0.01").require()


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
def test_honest_logs_are_flagged_at_alpha_or_less(check, player):
    rng = random.Random(2)
    assert sum(not check(played(rng, player, 300), unit="0.01", alpha="20%") for _ in range(100)) <= 20


@pytest.mark.parametrize("player", PLAYERS)
def test_ranges_of_choices_spare_honest_play(player):
    """Even a player who looks at the test every 50 rounds, and stops once it fails."""
    rng, flagged = random.Random(4), 0
    for _ in range(10):
        ranges, (stake, target, won, balance) = ChoiceRanges("limbo"), (100, 200, False, 0)
        for number in range(1, 301):
            stake, target = player(rng, stake, target, won, balance)
            won = rng.randrange(target) < 99
            balance += won * stake * target // 100 - stake
            ranges.add(str(target), TrialCounts.exact(1, int(won), CERTAIN * 99 // target))
            worst = (ranges.most_suspect(side, 2) for side in (OPPOSED, BACKED))
            if number % 50 == 0 and any(fault and fault.p_value < 0.2 for fault in worst):
                flagged += 1
                break
    assert flagged <= 2


def test_the_fortune_of_the_ranges_is_fair():
    """Over all results of three rounds, by their exact chances, it averages the 1 that it starts with."""
    targets = (110, 300, 5000)
    for side in (OPPOSED, BACKED):
        mean = 0
        for results in product((0, 1), repeat=3):
            ranges, chance = ChoiceRanges("limbo"), 1
            for target, won in zip(targets, results, strict=True):
                ranges.add(str(target), TrialCounts.exact(1, won, CERTAIN * 99 // target))
                chance *= F(99 if won else target - 99, target)
            mean += chance * math.exp(ranges.log_fortune(side)[0])
        assert mean == pytest.approx(1, rel=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("player", PLAYERS)
def test_limbo_that_pays_90_percent_is_always_caught(check, player):
    rng = random.Random(3)
    assert not any(check(played(rng, player, 50_000, lambda *choice: 90), unit="0.01") for _ in range(2))


def with_a_bonus(target, bonus):
    return ov.Bet.from_multipliers({0: 3, target: 1, 10 * bonus: 1})


@pytest.mark.parametrize(
    "wrapper",
    [
        lambda bonus, target: with_a_bonus(target, bonus),
        lambda **keywords: with_a_bonus(**keywords),
        lambda *values: with_a_bonus(*values),
        lambda *values, **keywords: with_a_bonus(values[0], values[1]),
        lambda first, second: with_a_bonus(first, second),
        cache(with_a_bonus),
    ],
)
def test_a_decorated_bet_gets_each_column_as_its_parameter(check, wrapper):
    log = check("stake,target,bonus,payout\n1,2,3,0", {"bet": wraps(with_a_bonus)(wrapper)})
    assert log.bets[0].expected_rtp == F(2 + 30, 5)
