"""An open draw beside numpy's numbers, Decimals and ranges, against a plain loop or a closed form."""

import bisect
import copy
import functools
import math
import operator
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest

import oddsverify as ov
from oddsverify.counting.engines.exploring import explorer

TOTALS = np.cumsum([0.1, 0.2, 0.7])
TICKETS = np.cumsum([100, 200, 700])
BANDS = {range(100): "rare", range(100, 900, 3): "odd", range(2000, 0, -2): "even"}
TESTS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


@pytest.fixture(autouse=True)
def always_open(monkeypatch):
    monkeypatch.setattr(explorer, "WIDE", 2)


def check(rule, values=range(-40, 1000), paths=12):
    """The limit shows that the draw's values were not tried one by one."""
    counts = ov.explore(lambda rng: rule(rng.choice(values)), limit=paths)
    assert dict(counts) == Counter(map(rule, values))


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    "number",
    [np.float64(30.1), np.float32(30.1), np.float16(90.1), np.int64(30), np.uint8(30), Decimal("30.1"), F(61, 2)],
    ids=repr,
)
def test_a_comparison_with_any_kind_of_number_on_either_side(test, number):
    check(lambda h: test(h / 10, number))
    check(lambda h: test(number, h / 10))
    check(lambda h: test(h, number))


def test_a_decimal_or_a_fraction_on_the_left_of_a_whole_draw():
    check(lambda h: (Decimal("30.5") > h, Decimal(70) == h, F(201, 2) <= h, F(500) != h))


def test_numpy_rounds_the_draw_to_its_own_precision():
    """Draws just below a float32 round up to it, so the chance is less than that number, by half a step of 2**-25."""
    least_rounded_up = F(float(np.float32(0.3))) - F(1, 2**26)  # A tie goes up here, to the even neighbour.
    assert ov.explore(lambda rng: rng.random() < np.float32(0.3)).probability(True) == least_rounded_up
    check(lambda h: h == np.float16(4096), range(4000, 4200))


def test_numpys_truth_values_stay_numpys():
    check(lambda h: int((h < np.float64(500)) + (h < np.float64(300))))  # The sum of two is their `or`.


@pytest.mark.parametrize(
    "rule",
    [
        lambda h: bisect.bisect(TOTALS, h / 1000),
        lambda h: bisect.bisect_left(TOTALS, h / 1000 * TOTALS[-1]),
        lambda h: bisect.bisect(TICKETS, h),
        lambda h: bisect.bisect_left(TICKETS, h / 1000 * TICKETS[-1]),
        lambda h: (2**60 / (1001 - h)) // 1 >= 2**55,
        lambda h: (-(2**60) / (1001 - h)) // 1.0 / 100 < -(2**50),
        lambda h: h**2 < 100,
        lambda h: h % 1e1,
        lambda h: repr(h * 3 % np.float64(4)),
        lambda h: h in range(10, 700),
        lambda h: h not in range(700, 10, -7),
        lambda h: h in range(5, 5),
        lambda h: h / 300 in range(1, 3),
        lambda h: h / 200 // 1 in range(0, 9, 2),
        lambda h: next((name for band, name in BANDS.items() if h in band), None),
    ],
)
def test_a_question_costs_a_few_paths(rule):
    check(rule)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    "rule",
    [
        lambda h: h * np.int64(2**56) > 0,
        lambda h: F(1, 2**62) * h < np.int64(3),
        lambda h: (h + 2**53) % 1e1,
        lambda h: repr(h % -5.0),
        lambda h: h % 2.5,
        lambda h: h * 1e17 // 3 > 1e18,
    ],
)
def test_what_may_wrap_round_or_round_twice_is_tried_value_by_value(rule):
    check(rule, range(-40, 300), paths=400)


def test_a_bound_that_numpy_cannot_take_decides_nothing():
    def rule(h):
        try:
            return h * 10**307 < np.float64(0)
        except OverflowError:
            return None

    check(rule, range(-30, 30), paths=100)


def test_wide_draws_against_closed_forms():
    assert ov.explore(lambda rng: rng.random() < Decimal("0.1"))[True] == math.ceil(F(2**53, 10))
    assert ov.explore(lambda rng: rng.getrandbits(64) in range(5, 10**18, 7))[True] == len(range(5, 10**18, 7))
    assert dict(ov.explore(lambda rng: rng.getrandbits(20) % 1e3)) == Counter(n % 1e3 for n in range(2**20))
    floored = ov.explore(lambda rng: (99 / (1 - rng.random())) // 1 >= 200)
    assert floored == ov.explore(lambda rng: 99 / (1 - rng.random()) >= 200)


@functools.cache
def total_of(band):
    return sum(band)


@pytest.mark.parametrize(
    "use",
    [
        lambda band: band,
        lambda band: (len(band), band[1], band[1:], next(reversed(band)), bool(band), bool(band[:0]), repr(band)),
        lambda band: (band.start, band.stop, band.step, band.index(5), band.count(5), 5.0 in band, "5" in band),
        lambda band: (isinstance(band, range), type(band) is range, isinstance(band, Sequence), hasattr(band, "real")),
        lambda band: (band == range(2, 12, 3), band != range(2, 13, 3), band == [2, 5, 8, 11], band in BANDS),
        lambda band: isinstance(copy.deepcopy([band])[0], range),
        lambda band: (int(np.array(band).sum()), bytes(band), total_of(band), ov.Distribution(band).mean),
    ],
)
def test_a_range_behaves_in_a_trial_as_it_really_does(use):
    assert dict(ov.explore(lambda rng: use(range(2, 12, 3)))) == {use(range(2, 12, 3)): 1}


def test_a_cache_keyed_by_a_range_is_still_seen_to_keep_state():
    @functools.cache
    def deck(values):
        return list(values)

    with pytest.raises(ov.OddsError, match="state"):
        ov.explore(lambda rng: deck(range(10**4)).pop() < 5 or rng.randrange(2))


def test_a_draw_still_has_a_numbers_attributes_and_gives_numpy_none():
    check(lambda h: ((h // 400).bit_length(), (h // 400 / 2).is_integer(), complex(h // 400)))
    with pytest.raises(ov.OddsError, match="asks for __(array|buffer)"):
        ov.explore(lambda rng: np.array([rng.random()]).dtype.kind)


@pytest.mark.parametrize("test", TESTS[:4])
@pytest.mark.parametrize(
    "formula",
    [lambda x: x * 0.1 - 3, lambda x: 7 - x // 9, lambda x: 500 / (x + 41), lambda x: x * 0, lambda x: -x >> 3],
)
def test_a_number_that_only_rises_or_falls_is_split_where_a_plain_loop_splits_it(formula, test):
    for other in (-1000, -5, 0, 0.5, F(7, 3), np.float64(4), 1000):
        check(lambda x, other=other: bool(test(formula(x), other)))


def test_a_scan_down_a_table_gives_each_entry_its_weight():
    weights = [1 + entry % 7 for entry in range(60)]

    def scan(rng):
        left = rng.randrange(sum(weights))
        for entry, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return entry

    assert ov.explore(scan) == dict(enumerate(weights))


def test_the_advice_for_a_table_too_long_to_scan_works():
    totals = list(range(1, 1101))

    def scan(rng):
        roll = rng.randrange(totals[-1] * 100)
        for entry, total in enumerate(totals):
            if roll < total * 100:
                return entry

    with pytest.raises(ov.LimitError, match="bisect"):
        ov.explore(scan)
    counts = ov.explore(lambda rng: bisect.bisect(totals, rng.randrange(totals[-1] * 100) // 100))
    assert counts == dict.fromkeys(range(1100), 100)
