"""Open draws against brute force, on ranges that are small enough to list."""

import math
import os
import random
from collections import Counter
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.counting.engines.exploring import answers, explorer

PROGRAMS = int(os.environ.get("PROGRAMS", 300))


@pytest.fixture
def always_open(monkeypatch):
    monkeypatch.setattr(explorer, "WIDE", 2)  # The most values that are ever listed.


def random_formula(rng, depth):
    if not depth:
        return "h"
    inner, other = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    whole, number = rng.choice([1, 2, 3, 7, 12, 16, 100, -5]), rng.choice([3, -2, 0.3, 250, "F(1, 3)", 0, 1e300])
    forms = [f"({inner} {sign} {other})" for sign in ("+", "-", "*", "//", "/")]
    forms += [f"({inner} {sign} {number})" for sign in "+-*/"] + [f"({number} {sign} {inner})" for sign in "-/"]
    forms += [f"({inner} {sign} {whole})" for sign in ("%", "%", "//", "//", "*", "&")] + [f"({whole} & {inner})"]
    forms += [f"({inner} {sign} {rng.randrange(4)})" for sign in (">>", "<<", "**")]
    forms += [f"{name}({inner})" for name in ("abs", "math.floor", "round", "-")] + [f"min({inner}, {other})"]
    return rng.choice(forms)


def random_program(rng):
    def question():
        right = rng.choice([0, 1, 3, 40, 0.5, -7, random_formula(rng, 1)])
        return f"{random_formula(rng, rng.randint(1, 3))} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {right}"

    answer = rng.choice([question(), random_formula(rng, 2), "h"])
    source = f"def rule(h):\n    return ({question()}, {question()}, {answer} if {question()} else None)"
    exec(source, names := {"math": math, "F": F})
    return source, names["rule"]


@pytest.mark.slow
@pytest.mark.parametrize("steps", [20_000, 30])
def test_random_formulas_are_right_or_fail_as_the_real_code_does(always_open, monkeypatch, steps):
    monkeypatch.setattr(answers, "_STEPS", steps)
    counted = 0
    for seed in range(steps, steps + PROGRAMS):
        source, rule = random_program(rng := random.Random(seed))
        values = rng.choice([range(1, 200), range(256), range(-90, 90), range(500, 3, -7), range(11, 900, 6)])

        def play(rng, rule=rule, values=values):
            return rule(rng.choice(values))

        try:
            expected = Counter(map(rule, values))
        except (ArithmeticError, TypeError, ValueError):
            with pytest.raises(ov.OddsError):
                ov.explore(play)
            continue
        if all(last == last for *_, last in expected):  # Not a NaN.
            assert dict(ov.explore(play)) == expected, source
            counted += 1
    assert counted > PROGRAMS / 3


def test_a_draw_that_is_only_compared_costs_a_path_for_each_answer():
    def rolls(rng):
        return next((at for at in range(30) if rng.randint(1, 1000) == 777), None)

    assert ov.explore(rolls, limit=31).probability(None) == F(999, 1000) ** 30
    assert ov.explore(lambda rng: rng.getrandbits(64) % 10**9 == 5, limit=2)[True] == (2**64 - 6) // 10**9 + 1


@pytest.mark.parametrize("bits", [12, 52])
@pytest.mark.parametrize("target", [100, 101, 200, 99_999])
def test_crash_against_its_closed_form(always_open, bits, target):
    e = 2**bits

    def crash(rng):
        h = rng.getrandbits(bits)
        return h % 33 != 0 and (100 * e - h) // (e - h) >= target

    least = math.ceil(F((target - 100) * e, target - 1))
    assert ov.explore(crash).get(True, 0) == (e - least) - ((e - 1) // 33 - (least - 1) // 33)


def test_formulas_that_turn_and_wrap_on_a_wide_draw():
    def arch(rng):
        x = rng.getrandbits(40)
        return x * (2**40 - x) >= 3 * 2**76

    assert ov.explore(arch)[True] == 2**39 + 1
    assert dict(ov.explore(lambda rng: (rng.getrandbits(64) >> 62) % 3)) == {0: 2**63, 1: 2**62, 2: 2**62}
    assert ov.explore(lambda rng: (rng.getrandbits(64) >> 32) % 10)[9] == 2**32 // 10 * 2**32


def test_narrow_draws_are_real_again_for_code_that_cannot_take_an_open_one():
    from decimal import Decimal

    assert ov.explore(lambda rng: Decimal(rng.randrange(600)) < 200).probability(True) == F(1, 3)


def biased_shuffle(rng, cards=52):
    deck = list(range(cards))
    for at in range(cards):
        other = rng.randrange(cards)
        deck[at], deck[other] = deck[other], deck[at]
    return deck[0]


def rarely_short(rng):
    return rng.randrange(3) and tuple(str(rng.randrange(200)) for _ in range(3))


@pytest.mark.parametrize(
    ("play", "advice", "not_advised"),
    [
        (biased_shuffle, "smaller deck", "sample"),
        (rarely_short, "about .* paths", "more than"),
        (lambda rng: int.from_bytes(rng.randbytes(4)) % 37, "Provably fair bytes", "sample"),
        (lambda rng: rng.getrandbits(64).to_bytes(8)[0], "Provably fair bytes", "sample"),
        (lambda rng: (h := rng.getrandbits(52)) * h - h * h == 0, "very value", "sample"),
        (lambda rng: 100 * 2**52 // (2**52 - rng.getrandbits(52)), "cap it with min", "sample"),
        (lambda rng: math.log(1 - rng.random()) < -2, "compare x itself", "sample"),
    ],
)
def test_a_refusal_gives_advice_that_fits(play, advice, not_advised):
    with pytest.raises(ov.OddsError, match=advice) as caught:
        ov.explore(play)
    assert not_advised not in str(caught.value)


def test_a_cap_and_a_comparison_of_the_draw_itself_are_followed():
    capped = ov.explore(lambda rng: min(2**52 // (2**52 - rng.getrandbits(52)), 4))
    assert (capped.probability(1), capped.probability(4)) == (F(1, 2), F(1, 4))
    rare = ov.explore(lambda rng: 1 - rng.random() < math.exp(-2)).probability(True)
    assert abs(rare - F(math.exp(-2))) <= F(1, 2**53)


def test_a_smaller_deck_shows_the_bias():
    assert dict(ov.explore(lambda rng: biased_shuffle(rng, 3))) == {0: 9, 1: 10, 2: 8}


def test_an_item_that_never_drops():
    with pytest.raises(ov.OddsError, match="'epic' never happens.*'epic' not in counts"):
        ov.explore(lambda rng: rng.choice(["common", "rare"])).probability("epic")
