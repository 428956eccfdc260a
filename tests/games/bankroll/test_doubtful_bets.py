"""Bankrolls of bets whose moves tie, or whose chances are known only as bounds."""

import pickle
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.arithmetic.ties import possible_values


def pay(gross):
    return ov.Pay(gross, wagered=1)


FLIP = ov.Distribution([pay(0), pay(2)])


def offer(other_move, weight):
    """A game that now and then offers a sure 1, or another move."""
    states = {
        "deal": ov.Distribution({pay(0): 500, pay(2): 450, "offer": weight}),
        "offer": ov.Choice({"collect": pay(1), "other": other_move}),
    }
    return ov.solve("deal", states.get)


def test_a_claim_about_another_best_play_is_not_refuted():
    game = ov.solve("offer", lambda _: ov.Choice({"collect": pay(1), "double": FLIP}))
    play = ov.bankroll(game.best, start=1, rounds=1)
    assert [ov.judge(play.figure("ruin_probability"), claim).verdict for claim in ("0%", "50%")] == [
        "exact",
        "undecided",
    ]
    assert ov.judge(play.figures()["ahead_probability"], "50%").verdict == "undecided"
    doubling = ov.bankroll(game.following({"offer": "double"}), start=1, rounds=1)
    assert ov.judge(doubling.figure("ruin_probability"), "50%").verdict == "exact"
    assert pickle.loads(pickle.dumps(play)).figures() == play.figures()


@pytest.mark.parametrize("other_move", [FLIP, ov.Distribution([ov.Pay(1, wagered=2), ov.Pay(3, wagered=2)])])
@pytest.mark.parametrize("terms", [{"rounds": 5}, {"start": 2, "rounds": 5}, {"start": 1, "goal": 3, "rounds": 9}])
def test_the_range_over_tied_moves_covers_the_other_play(other_move, terms):
    game = offer(other_move, 50)
    other = ov.bankroll(game.following({"offer": "other"}), **terms)
    for name, figure in ov.bankroll(game.best, **terms).figures().items():
        [values] = possible_values(figure)
        low, high = ends(values)
        assert low <= other.figure(name) <= high, name


def test_a_rare_tie_does_not_excuse_a_claim_that_is_far_off():
    play = ov.bankroll(offer(FLIP, 1).best, start=2, rounds=5)
    for name, claim in {"ruin_probability": "5%", "mean_rounds": 2, "mean_net": 1}.items():
        assert ov.judge(play.figure(name), claim).verdict == "wrong"


def test_moves_that_do_not_tie_excuse_nothing():
    play = ov.bankroll(offer(pay(0), 50).best, start=1, rounds=1)
    assert ov.judge(play.figure("ruin_probability"), "50.01%").verdict == "wrong"


@pytest.fixture
def rounded_flip(tmp_path):
    table = tmp_path / "flip.csv"
    table.write_text("Prize,Probability,Payout\nwin,0.50,2\nloss,0.50,0\n")
    return ov.load(table, rounded=True)


@pytest.mark.parametrize("wins", [495, 500, 505])
def test_rounded_chances_bound_the_means_with_a_goal(rounded_flip, wins):
    truth = ov.bankroll(ov.Bet.from_multipliers({2: wins, 0: 1000 - wins}), start=3, goal=6)
    for name in ("mean_net", "mean_rounds"):
        low, high = ends(ov.bankroll(rounded_flip, start=3, goal=6).figure(name))
        assert low <= truth.figure(name) <= high


def test_the_refusals_for_rounded_chances_can_be_followed(rounded_flip):
    play = ov.bankroll(rounded_flip, start=20, goal=40)
    with pytest.raises(ov.OddsError, match=r"chances are known only as bounds.*a number of rounds with no goal"):
        play.figure("mean_net")
    assert ends(ov.bankroll(rounded_flip, start=20, rounds=10).figure("mean_net")) == (F(-1, 10), F(1, 10))
    assert ends(play.net_quantile("10%")) == (-20, -19)
    assert ends(play.net_quantile("50%")) == (-20, 21)  # A bound cannot tell that no win passes the goal.
    with pytest.raises(ov.OddsError, match=r"a profit of at least -19 and at most 20"):
        play.figure("net_at_least.-19.5")
    assert ov.bankroll(rounded_flip, rounds=10).net_quantile("50%") == 0
    for profit in (-19, 20):
        low, high = ends(play.figure(f"net_at_least.{profit}"))
        assert low < F(1, 2) < high
