"""A meter against an explicit Markov chain of its levels, and all that is refused because its rounds are dependent."""

import json
import pickle
import random
from collections import Counter, defaultdict
from fractions import Fraction as F

import pytest
import random_slots
import random_tumbles
import tumble_checks
from plain_slots import Meaningless, PlainSlot, TooLarge, count_on, drawn, merged, solved, together
from plain_tumbles import Endless, PlainTumbles, Unbounded

import oddsverify as ov
from oddsverify.games import Slot

REELS = [list("ABCSD"), list("BCWADS"), list("CSDAB"), list("DACBW")]
PAYS = {"A": {3: 4, 4: 10}, "B": {3: 2, 4: 5}, "C": {3: 1, 4: 3}, "D": {3: 1, 4: 2}}
METER = {"symbol": "S", "every": 7, "plays": {"free": 2}, "overflow": "keep"}
DEPENDENT = "needs rounds that are independent, but the slot's meter lasts from round to round"


def metered(meter=None, **keys):
    usual = {"rows": 2, "ways": True, "cost": 5, "wilds": ["W"], "features": {"free": {"multiplier": 2}}}
    return Slot(REELS, PAYS, meter=METER | (meter or {}), **usual | keys)


def after_spin(meter, level, count):
    """Give how often a spin fills the meter, and the level that it leaves."""
    if meter["overflow"] == "keep":
        return divmod(level + count, meter["every"])
    return (1, 0) if level + count >= meter["every"] else (0, level + count)


def long_run_levels(meter, counts):
    """Solve the balance equations of the chain of levels that start from 0."""
    arriving = defaultdict(Counter)
    levels = [0]
    for level in levels:
        for count, chance in counts.items():
            _, following = after_spin(meter, level, count)
            arriving[following]["level", level] += chance
            if following not in levels:
                levels.append(following)
    weights = solved({("level", level): (0, arriving[level]) if level else (1, {}) for level in levels})
    return {level: weight / sum(weights.values()) for (_, level), weight in weights.items()}


class WithMeter:
    """Plays every paid spin from every level of the meter."""

    def each_spin(self, name, *state):
        spins = list(super().each_spin(name, *state))
        if name != "base":
            yield from spins
            return
        meter = self.base["meter"]
        counts = merged((count_on(spin.screen, meter["symbol"]), spin.chance) for spin in spins)
        for level, of_level in long_run_levels(meter, counts).items():
            for spin in spins:
                times, _ = after_spin(meter, level, count_on(spin.screen, meter["symbol"]))
                one_award = [(entry.get("plays", entry), chance) for entry, chance in drawn(meter["plays"])]
                for awards, of_awards in together([one_award] * times):
                    self.spend(0.2)
                    plays = merged([*spin.awards.items(), *(pair for award in awards for pair in award.items())])
                    yield spin._replace(chance=spin.chance * of_level * of_awards, awards=+plays)


class MeteredSlot(WithMeter, PlainSlot):
    pass


class MeteredTumbles(WithMeter, PlainTumbles):
    pass


def random_meter(rng, keys):
    names = [name for name, feature in keys["features"].items() if not callable(feature)]
    plays = {rng.choice(names): rng.choice([1, 1, 2])}
    if rng.random() < 0.3:
        plays = [{"weight": 2, "plays": plays}, {"weight": 1, "plays": {rng.choice(names): 1}}]
    every = rng.choice([1, 2, 3, 4, 6])
    return {"symbol": rng.choice("SSAWP"), "every": every, "plays": plays, "overflow": rng.choice(["keep", "lose"])}


def drawn_slot(family, loops, seed):
    """Give the first slot with a meter from this seed that the loops can play, and its figures by those."""
    rng = random.Random(seed)
    while True:
        keys = family(rng)
        scatters_go = "'go'" in repr([keys.get("tumbles"), keys.get("one_of")])
        if scatters_go or all(map(callable, keys.get("features", {}).values())):
            continue
        keys["meter"] = random_meter(rng, keys)
        try:
            figures = loops(keys, 3000).figures()
        except (TooLarge, Meaningless, Endless, Unbounded):
            continue
        return keys, figures


FAMILIES = {
    "everything": (random_slots.everything, MeteredSlot, "plain"),
    "effects": (random_slots.effects, MeteredSlot, "plain"),
    "holds": (random_slots.holds, MeteredSlot, "plain"),
    "groups": (random_tumbles.groups, MeteredTumbles, "plain"),
    "tumbles": (random_tumbles.with_features, MeteredTumbles, "plain"),
    "tumbling holds": (random_tumbles.holds, MeteredTumbles, "plain"),
}
COMPILED = {
    "scan": (random_tumbles.with_features, MeteredTumbles, "scan"),
    "histories": (random_tumbles.for_histories, MeteredTumbles, "histories"),
    "boxes": (random_tumbles.for_boxes, MeteredTumbles, "boxes"),
}
CASES = [(name, 0) for name in FAMILIES]
CASES += [pytest.param(name, seed, marks=pytest.mark.slow) for name in FAMILIES | COMPILED for seed in range(1, 4)]


@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")
@pytest.mark.parametrize(("name", "seed"), CASES)
def test_random_slots_agree_with_a_chain_of_levels(name, seed, monkeypatch):
    family, loops, route = (FAMILIES | COMPILED)[name]
    if route != "plain":
        pytest.importorskip("numba")
    tumble_checks.take(monkeypatch, route)
    keys, expected = drawn_slot(family, loops, seed)
    assert tumble_checks.wrong_figures(Slot(**keys).figures(), expected) == {}
    with ov.plainly():
        assert tumble_checks.agrees(Slot(**keys).rtp, expected["rtp"])


def test_the_figures_of_a_small_tumbling_slot():
    kept = metered(tumbles=True)
    assert kept.rtp == F(25454, 21875)
    assert kept.figure("modes.free.trigger_probability") == F(227, 1050)
    assert metered({"overflow": "lose"}, tumbles=True).rtp == F(11310559990852486, 10044948614140625)


def test_a_meter_that_rises_in_twos_is_never_at_an_odd_level():
    meter = METER | {"every": 4, "plays": {"free": 1}}
    slot = Slot([list("SSAA")], {"A": {1: 1}}, rows=4, ways=True, cost=1, meter=meter, features={"free": {}})
    assert slot.figure("modes.free.trigger_probability") == F(1, 2)


def test_a_large_meter_that_keeps_its_overflow_takes_no_more_work():
    symbols_a_spin = F(2, 5) + F(2, 6) + F(2, 5)
    assert metered({"every": 10**12}).figure("modes.free.plays") == 2 * symbols_a_spin / 10**12


def test_a_large_meter_that_loses_its_overflow_is_counted_or_refused():
    plays = metered({"every": 500, "overflow": "lose"}).figure("modes.free.plays")
    symbols_a_spin = F(17, 15)
    assert 2 * symbols_a_spin / 502 < plays < 2 * symbols_a_spin / 500  # At most two symbols are lost.
    with pytest.raises(ov.LimitError, match="1,000,000 levels of the meter"):
        metered({"every": 10**6, "overflow": "lose"}).figure("rtp")


def test_a_buy_leaves_the_meter_alone_and_has_independent_rounds(tmp_path):
    buys = {"bonus": {"cost": 3, "plays": {"free": 2}}}
    slot = metered(buys=buys)
    without = Slot(REELS, PAYS, rows=2, ways=True, cost=5, wilds=["W"], features={"free": {"multiplier": 2}}, buys=buys)
    assert slot.bets["buys.bonus"].endings() == without.bets["buys.bonus"].endings()
    assert list(ov.sheet(slot).bands) == ["buys.bonus"]
    (tmp_path / "log.csv").write_text("bet,stake,payout\nbuys.bonus,1,0\n")
    assert not ov.check_log(slot, tmp_path / "log.csv", stake_is="credit").impossible


def log_of(slot, folder):
    (folder / "log.csv").write_text("bet,stake,payout\nspin,1,0\nspin,1,4\n")
    return ov.check_log(slot, folder / "log.csv", stake_is="credit")


@pytest.mark.parametrize("cap", [None, 3])
@pytest.mark.parametrize(
    "use",
    [
        lambda slot, folder: ov.session(slot, ov.Wallet(10), 1, 2),
        lambda slot, folder: ov.session(slot.settled(1, cap=20), ov.Wallet(10), 1, 2),
        lambda slot, folder: ov.bankroll(slot, start=100, rounds=10).figures(),
        lambda slot, folder: ov.check_sample(slot, {0: 5}),
        lambda slot, folder: ov.certify(slot, folder / "slot.json"),
        lambda slot, folder: slot.figure("volatility_index"),
        lambda slot, folder: slot.bets["spin"].figure("volatility_index.90%"),
        lambda slot, folder: metered(features={"free": slot.bets["spin"]}),
        log_of,
    ],
)
def test_what_takes_rounds_to_be_independent_is_refused(use, cap, tmp_path):
    with pytest.raises(ov.OddsError, match=DEPENDENT):
        use(metered(max_win=cap), tmp_path)


def test_the_sheet_is_for_the_long_run_and_has_no_bands():
    slot = pickle.loads(pickle.dumps(metered(max_win=20)))
    sheet = ov.sheet(slot, stakes=[1, 3], unit=1, stake_is="total")
    text = " ".join(str(sheet).split())
    assert "those of a round in the long run" in text
    assert "Each time that the meter reaches 7, it awards 2 of free." in text
    assert sheet.bands == {}
    assert sheet.approximate.keys() - {"skewness"} == {"standard_deviation"}
    assert sum(prize.probability for prize in sheet.prizes["spin"]) == 1
    assert sheet.figures()["stakes.1.rtp"] < slot.rtp
    assert "long run" in json.dumps(json.loads(sheet.render("json")))


def test_its_wins_can_be_drawn():
    pytest.importorskip("matplotlib")
    assert "a whole round" in ov.plot_wins(metered()).get_xlabel()


@pytest.mark.parametrize(
    ("meter", "keys", "message"),
    [
        ({"overflow": "carry"}, {}, "meter: unknown rule for overflow"),
        ({"every": 0}, {}, "meter: every"),
        ({"plays": {}}, {}, "meter: it awards nothing"),
        ({"plays": {"bonus": 1}}, {}, "unknown feature 'bonus'"),
        ({"evry": 1}, {}, "meter: unknown key"),
        ({"symbol": "Z"}, {}, "meter names 'Z', which never shows"),
        ({}, {"tumbles": {"scatters": "go"}}, "meter cannot go with tumbles whose scatters go"),
        ({}, {"features": {"free": {"meter": METER}}}, "may not set meter"),
        ({}, {"one_of": [{"weight": 1, "meter": METER}]}, "may not set meter"),
        ({}, {"triggers": {"S": {3: {"base": 1}}}}, "meter cannot go with plays of 'base'"),
        ({}, {"buys": {"more": {"cost": 2, "plays": {"base": 2}}}}, "meter cannot go with plays of 'base'"),
        ({}, {"features": {"free": {"max_plays": 1}}}, "2 plays are awarded, but max_plays is 1"),
    ],
)
def test_a_meter_with_no_meaning_is_refused(meter, keys, message):
    with pytest.raises(ov.OddsError, match=message):
        metered(meter, **keys)


def test_overflow_has_no_default():
    with pytest.raises(ov.OddsError, match="it has no overflow"):
        Slot(REELS, PAYS, ways=True, cost=5, meter={"symbol": "S", "every": 7, "plays": {"free": 2}})


ORBS = [["A", "B", "x2", "C", "D"], list("BCWAD"), ["C", "x3", "D", "A", "B"], list("DACBW")]


@pytest.mark.parametrize(
    ("keys", "free"),
    [
        ({"top_reel": {"strip": list("ASWBSSC"), "over": [1, 2]}}, {}),
        ({"top_reel": {"strip": list("ASWBSSC"), "over": [1, 2]}, "tumbles": True}, {}),
        ({"tumbles": {"step": 1}}, {"tumbles": {"step": 1, "carry": True}}),
        ({"tumbles": True}, {"reels": ORBS, "multiplier_symbols": {"x2": 2, "x3": 3}, "accumulate": True}),
    ],
)
@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")
def test_a_meter_that_keeps_its_overflow_is_a_trigger_whose_award_is_drawn(keys, free):
    """No screen has 12 of the symbol, and from 12 equally likely levels, a count fills the meter from so many."""
    features = {"free": {"triggers": {}, **free}}
    drawn_awards = {
        count: [{"weight": count, "plays": {"free": 2}}, {"weight": 12 - count, "plays": {}}] for count in range(1, 12)
    }
    usual = {"rows": 2, "ways": True, "cost": 5, "wilds": ["W"], "features": features}
    triggered = Slot(REELS, PAYS, triggers={"S": drawn_awards}, **usual, **keys)
    slot = metered({"every": 12}, features=features, **keys)
    assert (slot.rtp, slot.variance, slot.hit_rate) == (triggered.rtp, triggered.variance, triggered.hit_rate)
