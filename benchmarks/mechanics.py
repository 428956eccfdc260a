"""Slot mechanics on long strips, beside the headline figures of the same strips without them."""

from fractions import Fraction

from reels import FOLDER, LINES, PAYS, STRIPS

import oddsverify as ov
from oddsverify.games import Slot

# By separate computation.
RETURNS = {
    "mystery": "29232936077/25516428030",
    "book": "1442231408797925301917/1250403644721492597888",
    "sticky": "about 1.985765449102",
    "hold": "about 0.885436580807",
}


def spreads(seen):
    """Each wild turns the cells beside it, above it and below it wild."""
    wilds = [(reel, row) for reel, window in enumerate(seen) for row, cell in enumerate(window) if cell]
    steps = (-1, 0), (1, 0), (0, -1), (0, 1)
    cells = [(reel + across, row + down) for reel, row in wilds for across, down in steps]
    return {"cells": {(reel, row): "W" for reel, row in cells if 0 <= reel < 5 and 0 <= row < 3}}


def _slot(name):
    if name == "effect":
        return Slot(STRIPS, PAYS, lines=LINES, wilds=["W"], watch=["W"], effect=spreads)
    if name == "line Win":
        awarding = {length: ov.Win(credits, then={"free": 1}) for length, credits in PAYS["H1"].items()}
        return Slot(STRIPS, PAYS | {"H1": awarding}, lines=LINES, wilds=["W"], features={"free": {"multiplier": 2}})
    return ov.load(FOLDER / "long-reels" / f"{name}.toml")


def figures(name, *wanted):
    slot = _slot(name)
    found = [slot.figure(figure) for figure in wanted]
    if name in RETURNS:
        ov.judge(found[0], RETURNS[name]).require()
    return found


def whole_round(total_bets):
    return ov.load(FOLDER / "long-reels" / "slot.toml").figure(f"win_at_least.{Fraction(total_bets)}")
