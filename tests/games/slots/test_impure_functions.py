"""A function of a slot that draws random numbers, reads the clock or keeps a counter has no exact figures."""

import itertools
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from functools import cache, partial

import pytest

import oddsverify as ov
from oddsverify.counting.purity import ImpureFunction
from oddsverify.games import Slot

KEYS = {"reels": [list("AABS"), list("ABBS")], "pays": {"A": {2: 5}, "B": {2: 1}}, "rows": 1}
CALLS = itertools.count()


def drawn():
    return 1 + (random.random() < 1e-9)


def timed():
    return 1 + (time.time() % 1 < 1e-9)


def counted():
    return 1 + next(CALLS) // 10**9


@cache
def cached():
    return 1


def as_pays(number, line):
    return number() * (line[0] == line[1])


def as_effect(number, seen):
    return {"prize": number()}


def as_watch(number, window):
    return number()


def as_feature(number, state):
    return {"triggers": {}, "multiplier": number(), "watch": [], "effect": lambda seen: {"prize": 1}}


PLACES = {
    "pays": lambda number: {"pays": partial(as_pays, number)},
    "effect": lambda number: {"watch": ["A"], "effect": partial(as_effect, number)},
    "watch": lambda number: {"watch": partial(as_watch, number), "effect": partial(as_effect, cached)},
    "feature": lambda number: {
        "triggers": {"S": {2: {("free", 0): 1}}},
        "features": {"free": partial(as_feature, number)},
    },
}


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
@pytest.mark.parametrize("number", [drawn, timed, counted])
def test_an_impure_function_is_refused(place, number):
    with pytest.raises(ImpureFunction):
        Slot(**KEYS | place(number)).figures()


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_a_function_with_a_cache_is_counted_by_both_routes(place):
    slot = Slot(**KEYS | place(cached))
    fast = slot.rtp
    with ov.plainly():
        assert slot.rtp == fast


@pytest.mark.filterwarnings("ignore:a worker holds another value")
@pytest.mark.parametrize("make_pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_impure_function_is_refused_on_an_executor(make_pool):
    with make_pool(2) as pool, ov.plainly(), pytest.raises(ImpureFunction):
        Slot(**KEYS | PLACES["pays"](drawn), executor=pool).figures()


def test_an_impure_function_is_refused_for_one_screen():
    with pytest.raises(ImpureFunction):
        Slot(**KEYS | PLACES["pays"](drawn)).win([["A"], ["A"]])


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_pure_effect_is_counted_plainly_in_other_processes():
    keys = KEYS | PLACES["effect"](cached)
    with ProcessPoolExecutor(2) as pool, ov.plainly():
        rtp = Slot(**keys, executor=pool).rtp
    assert rtp == Slot(**keys).rtp


def test_a_feature_may_fill_in_one_dict_for_every_state():
    """The watch repeats earlier calls, which must not leave an earlier state's keys in the dict."""
    keys = {"triggers": {}}

    def free(multiplier):
        keys["multiplier"] = multiplier
        return keys

    plays = {("free", multiplier): 1 for multiplier in (1, 2, 10)}
    slot = Slot(**KEYS, triggers={"S": {2: plays}}, features={"free": free})
    one_spin = Fraction(2 * 5 + 2 * 1, 16)
    assert slot.rtp == one_spin + Fraction(1, 16) * (1 + 2 + 10) * one_spin


def test_an_effect_may_fill_in_one_dict_for_every_sight():
    result = {}

    def effect(counts):
        result["prize"] = sum(counts)
        return result

    slot = Slot(**KEYS, watch=lambda window: window.count("S"), effect=effect)
    assert slot.rtp == Fraction(2 * 5 + 2 * 1, 16) + Fraction(2, 4)
