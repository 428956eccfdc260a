"""A small slot whose free spins may carry a multiplier, and plain loops that count it and share no code with it."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from oddsverify.games import Slot

PAYS = {"A": {3: 5, 4: 9}, "B": {3: 2}}
BOMB = {"x2": 2, "x5": 1, "dud": 1}
VALUES = {"x2": 2, "x5": 5}
REELS = [list("AABMSB"), ["A", "B", "S", "x2", "A"]]
BASE_REELS = [list("AB"), list("AAB")]
COST = 2
WHEEL = {1: 2, 4: 1}  # In total bets.
RETRIGGER = {"S": {2: {"free": 1}}}
CARRIED_STEP = {"step": 2, "carry": True}


def buy(feature, plays=2, **keys):
    """Make a slot that pays anywhere on two reels of two rows, and whose free spins can be bought for one total bet."""
    return Slot(
        BASE_REELS,
        PAYS,
        rows=2,
        anywhere=True,
        cost=COST,
        features={"free": feature, **keys.pop("features", {})},
        buys={"free": {"cost": 1, "plays": {"free": plays}}},
        **keys,
    )


def orbs(**keys):
    return {"reels": REELS, "becomes": {"M": BOMB}, "multiplier_symbols": VALUES, "accumulate": True, **keys}


def prize(symbol, screen):
    count = screen.count(symbol)
    return max((credits for least, credits in PAYS[symbol].items() if count >= least), default=0)


def drops_and_last_screen(stops, tumbles):
    """Give the credits of each winning drop, and the cells of the last screen."""
    tops = list(stops)
    windows = [[strip[top], strip[(top + 1) % len(strip)]] for strip, top in zip(REELS, tops, strict=True)]
    drops = []
    while True:
        screen = windows[0] + windows[1]
        winners = [symbol for symbol in PAYS if prize(symbol, screen)]
        if winners:
            drops.append(sum(prize(symbol, screen) for symbol in winners))
        if not winners or not tumbles:
            return drops, screen
        for reel, strip in enumerate(REELS):
            windows[reel] = [symbol for symbol in windows[reel] if symbol not in winners]
            while len(windows[reel]) < 2:
                tops[reel] -= 1
                windows[reel].insert(0, strip[tops[reel] % len(strip)])


def plain_spins(tumbles):
    """Give the chance of each spin: its drops, the sum of its multiplier symbols, and its number of scatters."""
    chances = Counter()
    for stops in product(*(range(len(strip)) for strip in REELS)):
        drops, screen = drops_and_last_screen(stops, tumbles)
        for drawn in product(*(BOMB.items() if symbol == "M" else [(symbol, 4)] for symbol in screen)):
            total = sum(VALUES.get(symbol, 0) for symbol, _ in drawn)
            weight = math.prod(weight for _, weight in drawn)
            chances[tuple(drops), total, screen.count("S")] += Fraction(weight, 30 * 4**4)
    return chances


def plain_series(feature, plays, retriggers=None, wheels=False):
    """Give the chance of each total of a series, in total bets. Two scatters draw one of the `retriggers`."""
    tumbles = feature.get("tumbles")
    rules = tumbles if isinstance(tumbles, dict) else {}
    scatter_prize = COST * feature.get("scatters", {}).get("S", {}).get(2, 0)
    spins = plain_spins(tumbles)

    def multiplier(place):
        listed = rules.get("multipliers", [1])
        return listed[min(place, len(listed) - 1)] + place * rules.get("step", 0)

    @cache
    def rest(left, allowed, carried, place):
        if not left or not allowed:
            return {0: Fraction(1)}
        totals = defaultdict(Fraction)
        for (drops, symbols, scatters), chance in spins.items():
            win = sum(credits * multiplier(place + drop) for drop, credits in enumerate(drops))
            win = (win + (scatter_prize if scatters == 2 else 0)) * feature.get("multiplier", 1)
            times = carried + symbols if symbols else 1
            new_sum = carried + symbols if win and feature.get("accumulate") else carried
            new_place = place + len(drops) if rules.get("carry") else 0
            awards = retriggers if retriggers and scatters == 2 else {0: 1}
            bonuses = {COST * bets: Fraction(weight, 3) for bets, weight in WHEEL.items()}
            for (more, more_chance), (bonus, bonus_chance) in product(
                awards.items(), (bonuses if wheels and scatters == 2 else {0: 1}).items()
            ):
                for later, later_chance in rest(left - 1 + more, allowed - 1, new_sum, new_place).items():
                    totals[win * times + bonus + later] += chance * more_chance * bonus_chance * later_chance
        return totals

    totals = rest(plays, feature.get("max_plays", plays), 0, 0)
    return {Fraction(credits, COST): chance for credits, chance in totals.items()}


def expected(totals, function):
    return sum(function(total) * chance for total, chance in totals.items())
