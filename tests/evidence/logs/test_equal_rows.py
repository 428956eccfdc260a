"""Counting a log's equal rows first changes nothing in its report."""

import gc
import json
import random

import numpy as np
import pytest

import oddsverify as ov
from oddsverify.evidence.logs import betting
from oddsverify.readers.tables import copies, grids

COIN = ov.Bet.from_multipliers([0, 2])
HEADER = "day,stake,payout,status"
ROWS = ["mon,1,0,lost", "mon,1,2,won", "tue,2,0,lost", "tue,2,4,won"]
ODD_ROWS = ["mon,1,3,won", "tue,2,7,won", "mon,1,0,cancelled", "test,1,0,lost", "Total,5,5,", "", HEADER]


@pytest.mark.parametrize("options", [{}, {"leave_out": ["test"]}, {"leave_out": ["row 9"]}, {"where": {"day": "mon"}}])
def test_the_report_is_that_of_a_reading_row_by_row(save, monkeypatch, options):
    rows = random.Random(1).choices(ROWS * 10 + ODD_ROWS, k=600)
    path = save("log.csv", "\n".join([HEADER, *ROWS * 3, *rows, ROWS[0]]))

    def report():
        return json.loads(ov.check_log(COIN, path, accept="wrong-total", **options).render("json"))

    monkeypatch.setattr(copies, "_ROWS_AT_ONCE", 150)
    counted = report()
    monkeypatch.setattr(copies, "_BYTES_AT_ONCE", 3000)
    assert counted == report()
    monkeypatch.setattr(grids, "without_copies", iter)
    assert counted == report()
    assert len(counted["impossible"]) > 10


def test_wide_rows_that_all_differ_are_not_read_far_ahead():
    rows = ((number, [str(number), "x" * 1_000_000]) for number in range(1000))
    next(copies.without_copies(rows))
    assert next(rows)[0] < 20


def test_the_bets_of_a_logs_choices_are_freed_without_the_collector(save):
    class Limbo(ov.Bet):
        pass

    def limbo(target):
        return Limbo(ov.Distribution({"win": 1, "lose": int(target) - 1}), {"win": target})

    path = save("log.csv", "stake,target,payout\n1,2,0\n1,3,3\n1,4,0")
    gc.collect()
    gc.disable()
    try:
        assert ov.check_log({"limbo": limbo}, path).holds
        assert not any(type(kept) is Limbo for kept in gc.get_objects())
    finally:
        gc.enable()


def test_side_bets_settled_in_bulk_are_those_settled_one_by_one(monkeypatch):
    monkeypatch.setattr(betting, "_MOST_WAITING", 20)
    rng = random.Random(0)
    side_bets = betting.SideBets()
    expected = 0
    for _ in range(100):
        top = rng.randint(2, 50)
        mean = rng.randrange(1, top)
        score = rng.randint(0, top)
        side_bets.oppose(score, 3, mean, top)
        side_bets.back(score, 3, mean, top)
        expected += np.array([betting.opposing({score: 3}, mean, top), betting.backing({score: 3}, mean, top)])
    assert side_bets.settle() == pytest.approx(expected)
