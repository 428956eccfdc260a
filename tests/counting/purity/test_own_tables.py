"""Filling a table that the call has made is no change to the tables from which its items came."""

import pytest

import oddsverify as ov
from oddsverify.counting.purity import ImpureFunction, pure


def defined(*lines):
    variables = {"__name__": __name__}
    exec("\n ".join(["POTS = {1: [0]}\ndef rule(face, given=POTS[1]):", *lines]), variables)
    return variables["rule"]


def test_a_new_table_of_shared_items_needs_no_watch():
    rule = defined("moves = {0: POTS[1]} if face else {}", "moves[face] = 1", "return len(moves) + POTS[1][0]")
    assert pure(rule) is rule


@pytest.mark.parametrize(
    "lines",
    [
        ["moves = [POTS[1]]", "moves[0][0] += 1"],
        ["moves = [POTS[1]]", "pot = moves[0]", "pot[0] += 1"],
        ["moves = [POTS[1]]", "moves = moves[0]", "moves[0] += 1"],
        ["moves = POTS[1] if face else [0]", "moves[0] += 1"],
        ["moves = [0] if not face else POTS[1]", "moves[0] += 1"],
        ["moves = [0]", "for moves in [POTS[1]]: moves[0] += 1"],
        ["moves = [0]", "[moves] = [POTS[1]]", "moves[0] += 1"],
        ["given[0] += 1", "if given[0]: return given[0] // 1000", "given = [0]"],
    ],
)
def test_a_change_to_a_shared_item_is_still_refused(lines):
    with pytest.raises(ImpureFunction):
        ov.Distribution(range(1, 7)).map(defined(*lines, "return POTS[1][0] // 1000"))
