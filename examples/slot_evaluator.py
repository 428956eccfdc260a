"""Catch a fault in a slot's shipped evaluator, by holding it against the rules on every screen."""

import oddsverify as ov
from oddsverify.games import Slot

STRIPS = [list(strip) for strip in ("AWBCBCCB", "BWCACBCA", "CWABCBAC")]
PAYS = {"W": {3: 50}, "A": {3: 6}, "B": {3: 2}, "C": {3: 1}}
LINES = [[1, 1, 1], [0, 1, 2], [2, 1, 0]]
slot = Slot(STRIPS, PAYS, lines=LINES, wilds=["W"])


def shipped(screen, pick=lambda line: line[0]):
    """It pays for the line's first symbol, so a line that starts with a wild pays only if it is all wild."""
    lines = ([window[row] for window, row in zip(screen, rows, strict=True)] for rows in LINES)
    return sum(PAYS[pick(line)][3] for line in lines if set(line) <= {pick(line), "W"})


def mended(screen):
    return shipped(screen, pick=lambda line: next((symbol for symbol in line if symbol != "W"), "W"))


cases = [(screen,) for screen in slot.screens()]  # Each case is a tuple of arguments.
fault = ov.compare(cases, slot.win, shipped)
assert not fault.holds
print(fault)

ov.compare(cases, slot.win, mended).require()
returned = ov.Bet.from_multipliers(slot.screens().tally(mended), cost=len(LINES))
print(ov.audit(returned, {"rtp": slot.rtp}).require())
