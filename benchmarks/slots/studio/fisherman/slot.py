"""In free spins, each fisherman W collects the values of all the fish F.

Every fourth W adds ten spins at a higher multiplier.
"""

import csv
from pathlib import Path

import oddsverify as ov
from oddsverify.games import Slot

FISH_VALUES = {2: 400, 5: 300, 10: 150, 15: 60, 20: 40, 25: 30, 50: 19, 2000: 1}  # Total bets, with their weights.
LEVEL_MULTIPLIERS = [1, 2, 3, 10]


def read_rows(name):
    with open(Path(__file__).with_name(name), newline="") as file:
        return list(csv.reader(file))


def read_reels(name):
    _header, *rows = read_rows(name)
    return [[symbol for symbol in strip if symbol] for strip in zip(*rows, strict=True)]


FREE_REELS = read_reels("free.csv")


def fish_and_fishermen(window):
    return window.count("F"), window.count("W")


def free_spin(state):
    level, spins_left, collected = state

    def effect(sights):
        fish = sum(fish for fish, _ in sights)
        fishermen = sum(fishermen for _, fishermen in sights)
        now_collected = min(12, collected + fishermen)
        plays = {}
        if fish and fishermen:
            plays[f"fish{fishermen * LEVEL_MULTIPLIERS[level]}"] = fish  # Each fish's value is one play of a bet.
        if spins_left > 1:
            plays["free", (level, spins_left - 1, now_collected)] = 1
        elif level < 3 and now_collected >= 4 * (level + 1):
            plays["free", (level + 1, 10, now_collected)] = 1
        return {"plays": plays}

    return {"reels": FREE_REELS, "wilds": ["W"], "triggers": {}, "watch": fish_and_fishermen, "effect": effect}


def fish_bet(factor):
    return ov.Bet.from_multipliers({value * factor: weight for value, weight in FISH_VALUES.items()})


factors = {multiplier * fishermen for multiplier in LEVEL_MULTIPLIERS for fishermen in range(1, 5)}
game = Slot(
    read_reels("base.csv"),
    {symbol: dict(zip((3, 4, 5), prizes, strict=True)) for symbol, *prizes in read_rows("pays.csv")[1:]},
    lines=[[int(row) for row in line] for line in read_rows("lines.csv")],
    triggers={"S": {count: {("free", (0, 5 * count - 5, 0)): 1} for count in (3, 4, 5)}},
    features={"free": free_spin} | {f"fish{factor}": fish_bet(factor) for factor in factors},
    max_win=2100,
)
