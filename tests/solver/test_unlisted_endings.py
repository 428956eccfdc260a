"""A best play knows its return from solving, and lists its endings only when they are asked for."""

import pickle
from fractions import Fraction

import pytest

import oddsverify as ov
from oddsverify.solver import bets


def raising_game(state):
    if state == "start":
        return ov.Choice({"fold": ov.Pay(0, wagered=2), "raise": ov.Distribution({"start": 1, "showdown": 2})})
    return ov.Distribution({ov.Pay(9, wagered=4): 2, ov.Pay(0, wagered=4): 3})


def test_the_return_needs_no_table_and_agrees_with_it(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(bets, "chances_of_pays")
        best = ov.solve("start", raising_game, cost=2).best
        assert best.rtp == 1 + (Fraction(18, 5) - 4) / 2
    assert ov.Bet(best.outcomes, lambda pay: pay, cost=2).rtp == best.rtp
    assert best.return_on_wagered == Fraction(9, 10)


def test_a_pickle_has_the_table():
    best = pickle.loads(pickle.dumps(ov.solve("start", raising_game, cost=2).best))
    assert (best.hit_rate, best.return_on_wagered) == (Fraction(2, 5), Fraction(9, 10))


def test_explore_can_ask_for_the_table():
    best = ov.solve("start", raising_game, cost=2).best
    assert ov.explore(lambda rng: len(best.outcomes) * rng.randint(1, 2)) == {2: 1, 4: 1}


@pytest.mark.parametrize("last_prize, returns", [(1, (1, 1)), (3, (2, 1))])
def test_the_worst_play_is_the_best_only_if_every_move_ties(last_prize, returns):
    def step(state):
        if state == "start":
            return ov.Choice(dict.fromkeys(["left", "right"], ov.Distribution([ov.Pay(1), "last"])))
        return ov.Choice({"one": ov.Pay(1), "other": ov.Pay(last_prize)})

    solution = ov.solve("start", step)
    assert (solution.best.rtp, solution.worst.rtp) == returns


def test_ratios_too_long_to_reduce_stay_exact():
    turns = 400

    def step(turn):
        if turn == turns:
            return ov.Pay(5)
        return ov.Choice({"stop": ov.Pay(0), "go": ov.Distribution({turn + 1: 2 * 999, ov.Pay(0): 2})})

    best = ov.solve(0, step).best
    survival = Fraction(999, 1000) ** turns
    assert (best.rtp, best.hit_rate) == (5 * survival, survival)
