"""No key of a slot is ignored in silence: a change to it changes a result, or is noted, or is refused.

Each key in the signature is changed on the paid spin, in a feature and in an entry of `one_of`, for each way to pay.
"""

import inspect
import random
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.doubts import DOUBTS
from oddsverify.games import Slot

REELS = [[("A", 1), ("B", 2), ("S", 1), ("C", 3)], list("BWACA"), list("ASWBC")]
PAYS = {"A": {2: 1, 3: 10}, "B": {3: 3}, "C": {3: 1}}
LINES = [[0, 0, 0], [1, 1, 0]]
HOLD = {"coin": "S", "respins": 3, "lands": "1/20", "values": {1: 3, 2: 1}, "full": 50}
BONUS = ov.Bet.from_multipliers([1, 2])


def two_of_a(line):
    return 2 * (line.count("A") >= 2)


def prize_for_a_sight(seen):
    return {"prize": 1} if any(seen[1]) else None


STYLES = {
    "lines": {"pays": PAYS, "lines": LINES, "wilds": ["W"]},
    "ways": {"pays": PAYS, "ways": True, "cost": 2, "wilds": ["W"]},
    "function": {"pays": two_of_a, "lines": LINES},
}
COMMON = {"reels": REELS, "rows": 2, "stop_row": 0, "triggers": {"S": {2: {"free": 2}}}}

# Each key's new value, and the keys beside which it is changed.
CHANGES = {
    "reels": ([list("ABS"), *REELS[1:]], {}),
    "pays": (PAYS | {"B": {3: 4}}, {}),
    "rows": (3, {"scatters": {"S": {2: 1}}}),
    "lines": ([[0, 0, 0]], {}),
    "ways": (None, {}),
    "cost": (7, {}),
    "wilds": (["W", "B"], {}),
    "wild_multipliers": ("add", {"wilds": {"W": 3}, "wild_multipliers": "once"}),
    "expanding": (["W"], {"wilds": ["W"]}),
    "both_ways": (True, {}),
    "scatters": ({"S": {1: 1}}, {}),
    "triggers": ({"S": {2: {"free": 1}}}, {}),
    "multiplier": (2, {}),
    "features": ({"free": BONUS}, {}),
    "buys": ({"bonus": {"cost": 5, "plays": {"free": 1}}}, {}),
    "max_win": (2, {}),
    "stop_row": (1, {}),
    "independent": (True, {}),
    "one_of": ([{"weight": 1, "multiplier": 2}, {"weight": 1}], {}),
    "mystery": ({"C": {"A": 1, "B": 1}}, {}),
    "becomes": ({"C": {"A": 1, "B": 1}}, {}),
    "multiplier_symbols": ({"C": 2}, {}),
    "accumulate": (True, {"multiplier_symbols": {"C": 2}}),
    "watch": (["B"], {"watch": ["A"], "effect": prize_for_a_sight}),
    "effect": (lambda seen: {"prize": 2}, {"watch": ["A"], "effect": prize_for_a_sight}),
    "special": ({"A": 1}, {}),
    "sticky": (["A"], {}),
    "max_plays": (1, {}),
    "hold": (HOLD, {}),
    "anywhere": (True, {"lines": None, "ways": False, "clusters": True}),
    "clusters": (True, {"lines": None, "ways": False, "anywhere": True}),
    "tumbles": (True, {}),
    "top_reel": ({"strip": list("AWB"), "over": [1, 2]}, {"lines": None, "ways": True, "cost": 2, "tumbles": True}),
    "meter": ({"symbol": "S", "every": 3, "plays": {"free": 1}, "overflow": "keep"}, {}),
}
# These say where the work is done, how much of it, and what is no slip. They have a test each.
ROUTES = {"limit", "executor", "accept"}


def on_the_paid_spin(base, keys):
    return base | {"features": {"free": {"triggers": {}}}} | keys


def in_a_feature(base, keys):
    return base | {"features": {"free": {"triggers": {}} | keys}}


def in_an_entry(base, keys):
    return on_the_paid_spin(base, {"one_of": [{"weight": 1} | keys, {"weight": 2}]})


def in_an_entry_of_a_feature(base, keys):
    return in_a_feature(base, {"one_of": [{"weight": 1} | keys, {"weight": 2}]})


def result(keys):
    """The returns of a slot's bets and its warnings; or why it is refused."""
    with warnings.catch_warnings(action="ignore"):
        try:
            slot = Slot(**keys, accept=list(DOUBTS))
            returns = {name: repr(bet.rtp) for name, bet in slot.bets.items()}
        except ov.OddsError as error:
            return str(error)
    return returns, set(slot.warnings)


def slot_keys(**keys):
    return COMMON | STYLES["lines"] | {"features": {"free": {"triggers": {}}}} | keys


def with_feature(**keys):
    return slot_keys(features={"free": keys})


def with_effect(returned):
    return slot_keys(watch=["W"], effect=lambda seen: returned if any(seen[1]) else None, features={"free": BONUS})


def with_award(*entries):
    return slot_keys(triggers={"S": {2: list(entries)}})


def test_every_key_has_a_change():
    assert set(inspect.signature(Slot).parameters) == CHANGES.keys() | ROUTES


@pytest.mark.slow
@pytest.mark.parametrize("place", [on_the_paid_spin, in_a_feature, in_an_entry, in_an_entry_of_a_feature])
@pytest.mark.parametrize("style", STYLES)
def test_a_change_to_any_key_is_seen(style, place):
    base = COMMON | STYLES[style]
    unseen = []
    assert result(place(base, {}))[1] == set()
    for key, (value, beside) in CHANGES.items():
        value = style != "ways" if key == "ways" else value
        after = result(place(base, beside | {key: value}))
        if isinstance(after, str) or any(f"{key} was not used" in warning for warning in after[1]):
            continue
        if after == result(place(base, beside)):
            unseen.append(key)
    assert unseen == []


def test_an_iterator_in_an_inherited_entry_serves_every_mode():
    def returns(expanding):
        return result(slot_keys(one_of=[{"weight": 1, "expanding": expanding}, {"weight": 1}]))

    assert returns(iter(["W"])) == returns(["W"])


def test_sticky_cells_need_one_height_in_every_entry():
    with pytest.raises(ov.OddsError, match="heights"):
        Slot(**with_feature(sticky=["W"], triggers={}, one_of=[{"weight": 1, "rows": 3}, {"weight": 1}])).figure("rtp")


def test_the_limit_only_refuses():
    assert Slot(**slot_keys(limit=10**5)).variance == Slot(**slot_keys()).variance
    with pytest.raises(ov.LimitError):
        Slot(**slot_keys(limit=1)).spin()


def test_an_executor_changes_nothing():
    with ThreadPoolExecutor(2) as pool:
        assert Slot(**slot_keys(executor=pool)).figures() == Slot(**slot_keys()).figures()


NOTHING = {"weight": 1, "plays": {}}
# For each key that has keys of its own: the slot that has them, their first values, and their second.
PARTS = {
    "hold": (
        lambda part: with_feature(hold=part),
        HOLD,
        {"coin": "A", "respins": 4, "lands": "1/10", "values": {1: 1, 2: 1}, "full": 60},
    ),
    "buy": (
        lambda part: slot_keys(buys={"bonus": part}),
        {"cost": 5, "plays": {"free": 1}},
        {"cost": 6, "plays": {"free": 2}},
    ),
    "award": (
        lambda part: with_award(part, NOTHING),
        {"weight": 1, "plays": {"free": 1}},
        {"weight": 2, "plays": {"free": 2}},
    ),
    "effect": (
        lambda part: with_effect([part, {"weight": 1}]),
        {"weight": 1, "cells": {(2, 0): "W"}, "prize": 1, "multiplier": 2, "plays": {"free": 1}},
        {"weight": 2, "cells": {(2, 1): "W"}, "prize": 2, "multiplier": 3, "plays": {"free": 2}},
    ),
    "one_of": (lambda part: slot_keys(one_of=[part, {"weight": 1}]), {"weight": 1, "multiplier": 2}, {"weight": 2}),
    "line win": (
        lambda part: slot_keys(pays=PAYS | {"B": {3: part}}, features={"free": BONUS}),
        {"credits": 3, "plays": {"free": 1}},
        {"credits": 4, "plays": {"free": 2}},
    ),
}


@pytest.mark.parametrize(("make", "first", "second"), PARTS.values(), ids=PARTS)
def test_each_key_of_a_part_changes_a_return(make, first, second):
    returns, warned = result(make(first))
    assert not warned
    for key, value in second.items():
        changed, warned = result(make(first | {key: value}))
        assert changed != returns and not warned, key
    assert "extra" in result(make(first | {"extra": 1}))


def counts_up(state):
    return {"triggers": {"S": {2: {("free", state + 1): 1}}}}


WAYS = {"ways": True, "lines": None, "cost": 2}
LONG = [random.Random(reel).choices("ABCDEFGHIW", k=200) for reel in range(10)]
REFUSED = {
    "special with ways": (with_feature(special={"A": 1}) | WAYS, "special .* needs lines"),
    "special with a function": (with_feature(special={"A": 1}) | {"pays": two_of_a, "wilds": ()}, "table of pays"),
    "special without a prize": (with_feature(special={"S": 1}), "special.*'S'"),
    "sticky on the paid spin": (slot_keys(sticky=["W"]), "sticky is for features only"),
    "special on the paid spin": (slot_keys(special={"A": 1}), "special is for features only"),
    "max_plays on the paid spin": (slot_keys(max_plays=3), "max_plays is for features only"),
    "hold on the paid spin": (slot_keys(hold=HOLD), "hold is for features only"),
    "sticky that retriggers": (with_feature(sticky=["W"]), "give it max_plays"),
    "sticky with heights": (with_feature(sticky=["W"], triggers={}, rows={2: 1, 3: 1}), "fixed heights"),
    "hold beside another key": (with_feature(hold=HOLD, multiplier=2), "one key hold"),
    "hold without respins": (with_feature(hold={"coin": "S", "lands": "1/2", "values": {1: 1}}), "no respins"),
    "lands above 1": (with_feature(hold=HOLD | {"lands": 5}), "lands is a chance"),
    "a bought hold that is never won": (
        with_feature(hold=HOLD) | {"triggers": {}, "buys": {"bonus": {"cost": 5, "plays": {"free": 1}}}},
        "no paid spin awards",
    ),
    "a key of an inherited one_of": (
        with_feature(multiplier=3) | {"one_of": [{"weight": 1, "multiplier": 2}, {"weight": 1}]},
        "sets multiplier, and so does the one_of",
    ),
    "an entry without a weight": (slot_keys(one_of=[{"multiplier": 2}]), "entry 1 of one_of has no weight"),
    "an award without a weight": (with_award({"plays": {"free": 1}}), "has no weight"),
    "a result without a weight": (with_effect([{"prize": 1}, {"weight": 1}]), "has no weight"),
    "mystery without weights": (slot_keys(mystery={"C": ["A", "B"]}), "mystery .* a weight"),
    "becomes without weights": (slot_keys(becomes={"C": ["A", "B"]}), "becomes .* a weight"),
    "special without weights": (with_feature(special=["A", "B"]), "special .* a weight"),
    "a negative entry": (slot_keys(one_of=[{"weight": -1}, {"weight": 2}]), "weight .* one_of .* -1"),
    "a negative award": (with_award(NOTHING | {"weight": -1}, NOTHING), "weight .* -1"),
    "a negative result": (with_effect([{"weight": -1}, {"weight": 2}]), "weight .* -1"),
    "a negative mystery": (slot_keys(mystery={"C": {"A": -1, "B": 2}}), "weight .* mystery .* -1"),
    "a negative becomes": (slot_keys(becomes={"C": {"A": -1, "B": 2}}), "weight .* becomes .* -1"),
    "a negative special": (with_feature(special={"A": -1, "B": 2}), "weight .* special .* -1"),
    "a negative value's weight": (with_feature(hold=HOLD | {"values": {1: -1, 2: 2}}), "weight .* -1"),
    "a cell past the reels": (with_effect({"cells": {(3, 0): "W"}}), r"\(3, 0\).* off the screen"),
    "a cell past the rows": (with_effect({"cells": {(1, 2): "W"}}), r"\(1, 2\).* off the screen"),
    "a cell before the reels": (with_effect({"cells": {(-1, 0): "W"}}), r"\(-1, 0\).* off the screen"),
    "a stop off the screen": (slot_keys(stop_row=2), "stop_row 2 is off the screen"),
    "an effect's unknown key": (with_effect({"prise": 1}), "'prise': did you mean 'prize'"),
    "an effect without watch": (slot_keys(effect=prize_for_a_sight), "give watch"),
    "a wild put on the first reel": (with_effect({"cells": {(0, 0): "W"}}) | WAYS, "first reel"),
    "a line Win in ways": (slot_keys(pays={"A": {3: ov.Win(1, then="free")}}) | WAYS, "only a line's"),
    "a Distribution as an award": (slot_keys(triggers={"S": {2: ov.Distribution({"free": 3})}}), "Distribution"),
    "a state that is left out": (slot_keys(features={"free": counts_up}), "function of a state"),
}


@pytest.mark.parametrize(("keys", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_has_no_meaning_is_refused_by_name(keys, cause):
    with pytest.raises(ov.OddsError, match=cause):
        Slot(**keys).figure("rtp")


TEN_REELS = {symbol: {n: n * worth for n in range(3, 11)} for worth, symbol in enumerate("ABCDEFGHI", 1)}
TOO_LARGE = {
    "states without end": (
        slot_keys(triggers={"S": {2: {("free", 0): 1}}}, features={"free": counts_up}, limit=10**7),
        "the feature 'free' has more than .* states",
    ),
    "sights": (
        {"reels": LONG[:5], "pays": {"A": {5: 1}}, "lines": [[0] * 5], "watch": tuple, "effect": prize_for_a_sight},
        "sights, past the limit",
    ),
    "a long series": (with_feature(max_plays=10**6) | {"limit": 10**7}, "series of 'free'"),
    "ten reels both ways": (
        {"reels": LONG, "pays": TEN_REELS, "rows": 1, "wilds": {"W": 2}, "wild_multipliers": "add"}
        | {"both_ways": True, "limit": 1000},
        "past the limit",
    ),
}


@pytest.mark.parametrize(("keys", "cause"), TOO_LARGE.values(), ids=TOO_LARGE)
def test_too_much_work_is_refused(keys, cause):
    with pytest.raises(ov.LimitError, match=cause):
        Slot(**keys).figure("rtp")


def test_a_classic_slot_has_its_weights_on_the_centre_line():
    reel = [("seven", 1), ("blank", 9), ("bar", 4), ("blank", 6)]
    keys = {"reels": [reel] * 3, "pays": {"seven": {3: 1000}, "bar": {3: 100}}, "lines": [[1, 1, 1]]}
    assert Slot(**keys, stop_row=1).rtp == F(1000 + 100 * 4**3, 20**3)
    # From the top row, each symbol on the line has the weight of the blank above it.
    from_the_top = F(1000 * 6**3 + 100 * 9**3, 20**3)
    assert Slot(**keys, stop_row=0).rtp == from_the_top
    assert Slot(**keys, accept=["stop-row"]).rtp == from_the_top
    with pytest.raises(ov.DoubtError, match="give stop_row"):
        Slot(**keys)


def test_a_trigger_beside_many_scatters_does_not_count_them_jointly():
    scatters = {f"scatter {number}": {3: 1} for number in range(13)}
    keys = {"scatters": scatters, "triggers": {"S": {5: {"free": 1}}}, "features": {"free": BONUS}}
    slot = Slot([[*scatters, "S", *"A" * 16]] * 5, {"A": {5: 1}}, lines=[[0] * 5], **keys, limit=10**6)
    # Each shows on a reel in 3 stops of 30.
    three_or_more = F(10 * 81 + 5 * 9 + 1, 10**5)
    assert slot.rtp == F(16, 30) ** 5 + 13 * three_or_more + F(3, 2) / 10**5
