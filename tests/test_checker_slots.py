"""The checker's recount of a slot, against a count of every screen, and each thing that it demands of one."""

import json
import math
import random
from fractions import Fraction as F
from itertools import product, takewhile

import pytest

from oddsverify import checker

# One reel pair that pays 6 credits for A A, in one spin out of four.
SPIN = {
    "value": "3/2",
    "length": "1",
    "reels": [[["A", "1"], ["B", "1"]], [["A", "1"], ["B", "1"]]],
    "heights": [[[1, "1"]], [[1, "1"]]],
    "lines": [[0, 0]],
    "pays": [["A", "2", "6"]],
    "listed": [],
    "wilds": [],
    "combine": "once",
    "expanding": [],
    "both_ways": False,
    "scatters": {},
    "multiplier": "1",
}
BONUS = {"value": "5", "length": "1", "outcomes": [["1", "20"], ["3", "0"], ["0", "7"]]}


def certificate(claims=None, cost="2", plays=None, bonus=BONUS, **changes):
    modes = {"base": SPIN | changes, "bonus": bonus}
    entry = {"kind": "slot", "claims": claims or {"rtp": "3/4"}, "cost": cost, "plays": plays or {"base": "1"}}
    document = {"format": "oddsverify-certificate", "version": 2, "subject": "s"}
    return json.dumps(document | {"entries": {"e": entry | {"modes": modes}}}, default=str).encode()


def random_mode(rng):
    reels, style = rng.randint(1, 4), rng.choice(["lines", "lines", "lines", "ways", "listed"])
    strips = [
        rng.choices("AABSWV" if reel or style != "ways" else "AABS", k=rng.randint(2, 4)) for reel in range(reels)
    ]
    heights = [rng.sample([1, 2, 3], rng.randint(1, 2 if reels < 4 else 1)) for _ in strips]
    lines = [[rng.randrange(min(of_reel)) for of_reel in heights] for _ in range(rng.randint(1, 3))]
    wilds = {"lines": [1, F(3, 2), 3], "ways": [1, 2, 3], "listed": [1]}[style]
    pays = [[symbol, n, rng.randint(0, 9)] for symbol in "ABSW" for n in range(1, 5) if rng.random() < 0.6]
    listed = [[*line, F(rng.randint(1, 9))] for line in product("ABW", repeat=reels) if rng.random() < 0.5]
    return {
        "reels": [[[symbol, F(rng.randint(not at, 3))] for at, symbol in enumerate(strip)] for strip in strips],
        "heights": [[[height, F(rng.randint(1, 3))] for height in of_reel] for of_reel in heights],
        "lines": [] if style == "ways" else lines,
        "pays": [] if style == "listed" else [[symbol, F(n), F(prize)] for symbol, n, prize in pays],
        "listed": listed if style == "listed" else [],
        "wilds": [[wild, F(rng.choice(wilds))] for wild in "WV"],
        "combine": rng.choice(["once", "add", "multiply"]),
        "expanding": rng.choice([[], ["W"]]),
        "both_ways": style == "lines" and rng.random() < 0.5,
        "scatters": {"S": [[F(n), F(rng.randint(0, 5)), {"bonus": F(rng.randint(0, 2))}] for n in (3, 1)]},
        "multiplier": F(rng.randint(1, 5), 2),
    }


def entry_reached(mode, symbol, run):
    return max([(0, 0), *((n, prize) for one, n, prize in mode["pays"] if one == symbol and n <= run)])[1]


def stands_for(shown, symbol):
    return shown == symbol or (shown in "WV" and symbol != "S")


def from_the_left(mode, line):
    prizes, wilds = [0], dict(mode["wilds"])
    for symbol in "ABSW":
        run = list(takewhile(lambda shown, symbol=symbol: stands_for(shown, symbol), line))
        times = [wilds[one] for one in run if one in wilds and wilds[one] != 1 and symbol != "W"] or [1]
        factor = {"once": max(times), "add": sum(times), "multiply": math.prod(times)}[mode["combine"]]
        if symbol in run:
            prizes.append(entry_reached(mode, symbol, len(run)) * factor)
    return max(prizes)


def line_pays(mode, line):
    left, right = from_the_left(mode, line), from_the_left(mode, line[::-1]) * mode["both_ways"]
    is_filled = any(all(stands_for(shown, symbol) for shown in line) for symbol in "ABS")
    listed = sum(prize for *symbols, prize in mode["listed"] if symbols == line)
    return listed + (max(left, right) if is_filled else left + right)


def screen_pays(mode, screen):
    """Credits, and plays of the bonus."""
    scatters = sum(window.count("S") for window in screen)
    _, won, awards = max([[0, 0, {"bonus": 0}], *(entry for entry in mode["scatters"]["S"] if entry[0] <= scatters)])
    screen = ["W" * len(window) if mode["expanding"] and "W" in window else window for window in screen]
    for rows in mode["lines"]:
        won += line_pays(mode, [window[row] for window, row in zip(screen, rows, strict=True)])
    for symbol in "" if mode["lines"] else "ABSW":
        worth = [sum(dict(mode["wilds"]).get(one, 1) for one in window if stands_for(one, symbol)) for window in screen]
        run = list(takewhile(bool, worth))
        won += entry_reached(mode, symbol, len(run)) * math.prod(run)
    return won * mode["multiplier"], awards["bonus"]


def by_every_screen(mode):
    reels = [
        [
            ("".join(symbol for symbol, _ in (strip * 3)[stop : stop + height]), of_stop * of_height)
            for stop, (_, of_stop) in enumerate(strip)
            for height, of_height in heights
        ]
        for strip, heights in zip(mode["reels"], mode["heights"], strict=True)
    ]
    total = credits = plays = 0
    for stops in product(*reels):
        weight = math.prod(weight for _, weight in stops)
        won, awarded = screen_pays(mode, [window for window, _ in stops])
        total, credits, plays = total + weight, credits + weight * won, plays + weight * awarded
    return credits / total, plays / total


@pytest.mark.parametrize("seeds", [range(start, start + 30) for start in range(0, 150, 30)], ids=str)
def test_a_spin_is_worth_what_its_screens_pay(seeds):
    for seed in seeds:
        mode = random_mode(random.Random(seed))
        credits, plays = by_every_screen(mode)
        value = credits + 5 * plays
        claims = {"rtp": value / 2, "uncapped_rtp": value / 2, "house_edge": 1 - value / 2}
        assert len(checker.check(certificate(claims, value=value, length=1 + plays, **mode))) == 3, seed


def test_the_output_says_that_claims_are_before_any_cap(save, capsys):
    assert checker.main([str(save("slot.json", certificate()))]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == [
        "e.rtp = 3/4",
        "A slot's claims are before any cap, such as a maximum win.",
    ]


RETRIGGER = {"scatters": {"B": [["2", "0", {"base": "2"}]]}, "value": "3", "length": "2", "claims": {"rtp": "3/2"}}


@pytest.mark.parametrize(
    "changes",
    [
        RETRIGGER,
        {"plays": {"base": "2", "bonus": "3"}, "claims": {"rtp": "9"}},
        {"heights": [[[100, "1"]]] * 2},
        {"pays": [], "listed": [["A", "A", "3"]], "expanding": ["A"], "heights": [[[2, "1"]], [[1, "1"]]]},
        # Two expanding wilds stand together only at a stop that never comes up.
        {
            "reels": [[["A", "1"], ["B", "1"]], [["A", "1"], ["B", "1"], ["B", "0"], ["W", "0"], ["V", "0"]]],
            "heights": [[[2, "1"]]] * 2,
            "wilds": [["W", "1"], ["V", "1"]],
            "expanding": ["W", "V"],
        },
    ],
)
def test_a_true_slot_is_proved(changes):
    assert checker.check(certificate(**changes))


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"value": "1", "claims": {"rtp": "1/2"}}, "the mode 'base' is not worth its value"),
        ({"bonus": BONUS | {"value": "6"}}, "the mode 'bonus' is not worth its value"),
        ({"length": "99/100"}, "the mode 'base' is expected to last longer than its length allows"),
        (RETRIGGER | {"length": "199/100"}, "the mode 'base' is expected to last longer than its length allows"),
        ({"claims": {"rtp": "1"}}, "'rtp' is not 1"),
        ({"cost": "0"}, "'cost': it must be more than 0"),
        ({"plays": {"base": "1/2"}}, "'plays': 'base': 1/2 is not whole"),
        ({"multiplier": "0"}, "'modes': 'base': 'multiplier': it must be more than 0"),
        ({"pays": [["A", "3/2", "6"]]}, "'modes': 'base': 'pays': 0: 1: 3/2 is not whole"),
        ({"pays": [], "listed": [["A", "A", "-1"]]}, "'modes': 'base': 'listed': 0: 2: -1 is below 0"),
        ({"scatters": {"B": [["0", "1", {}]]}}, "'modes': 'base': 'scatters': 'B': 0: 0: it must be 1 or more"),
        ({"bonus": BONUS | {"outcomes": [["1/2", "5"]]}}, "'modes': 'bonus': 'outcomes': 0: 0: 1/2 is not whole"),
    ],
)
def test_a_false_slot_is_refuted(changes, complaint):
    with pytest.raises(checker.Refuted) as refuted:
        checker.check(certificate(**changes))
    assert str(refuted.value) == f"'e': {complaint}"


LISTED, WAYS, TWICE = (
    {"pays": [], "listed": [["A", "A", "6"]]},
    {"lines": []},
    "a key stands twice in one object or table",
)
NO_RULES = "listed lines cannot go with pays, both_ways or multiplying wilds"
NO_LINES = "ways cannot go with listed lines or both_ways"


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"both_ways": "false"}, "'modes': 'base': 'both_ways': expected true or false, not 'false'"),
        ({"expanding": "W"}, "'modes': 'base': 'expanding': expected a list, not 'W'"),
        (LISTED | {"listed": [["A", 1, "6"]]}, "'modes': 'base': 'listed': 0: 1: expected text, not 1"),
        ({"heights": [[[1, "1"]], []], "value": "0", "claims": {"rtp": "0"}}, "a reel has no height that can come up"),
        ({"heights": [[[1, "0"]]] * 2}, "a reel has no height that can come up"),
        ({"heights": [[[1, "1"]]]}, "heights are not listed for just each reel"),
        ({"heights": [[[0, "1"]]] * 2}, "a reel shows 1 to 100 rows"),
        ({"heights": [[[101, "1"]]] * 2}, "a reel shows 1 to 100 rows"),
        ({"reels": [[["A", "1"]], []]}, "a reel has no stop that can come up"),
        ({"reels": [], "heights": [], "lines": []}, "a mode has no reels"),
        ({"bonus": BONUS | {"outcomes": []}}, "a bonus has no outcome that can come up"),
        ({"lines": [[0]]}, "a line does not cross just each reel"),
        ({"lines": [[0, 1]]}, "1 is no place in its list"),
        (LISTED | {"listed": [["A", "6"]]}, "a line does not cross just each reel"),
        ({"combine": "most"}, "combine is one of once, add, multiply"),
        ({"wilds": [["W", "1/2"]]}, "a wild's multiplier is below 1"),
        ({"expanding": ["B"]}, "an expanding symbol is no wild"),
        (
            LISTED | {"expanding": ["A", "B"], "heights": [[[2, "1"]]] * 2},
            "a reel can show two expanding symbols at once",
        ),
        (LISTED | {"pays": SPIN["pays"]}, NO_RULES),
        (LISTED | {"both_ways": True}, NO_RULES),
        (LISTED | {"wilds": [["W", "2"]]}, NO_RULES),
        (WAYS | LISTED, NO_LINES),
        (WAYS | {"both_ways": True}, NO_LINES),
        (WAYS | {"wilds": [["W", "3/2"]]}, "in ways, a wild's multiplier is whole"),
        (WAYS | {"wilds": [["B", "1"]]}, "in ways, reel 1 has no wild"),
        ({"plays": {"free": "1"}}, "a mode is played that is not listed"),
        ({"scatters": {"B": [["9", "0", {"free": "1"}]]}}, "a mode is played that is not listed"),
        ({"pays": SPIN["pays"] * 2}, TWICE),
        ({"wilds": [["W", "1"]] * 2}, TWICE),
        (LISTED | {"listed": LISTED["listed"] * 2}, TWICE),
        ({"scatters": {"B": [["2", "0", {}]] * 2}}, TWICE),
    ],
)
def test_a_malformed_slot_is_not_decided(changes, problem):
    with pytest.raises(ValueError) as error:
        checker.check(certificate(**changes))
    assert str(error.value) == f"'e': {problem}"
