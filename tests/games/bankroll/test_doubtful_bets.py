"""Bankrolls of bets whose moves tie, or whose chances are known only as bounds."""

import pickle
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.arithmetic.ties import possible_values
from oddsverify.wagers.listings import Listed, Listing
from oddsverify.wagers.many_rounds.absorbed import AbsorbedChain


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


def roughly(chances, width):
    """A bet whose `chances`, by multiplier, are known only to within a `width`."""
    rows = [Listed("", F(gross), chance - width, chance + width) for gross, chance in chances.items()]
    return Listing(rows, F(1), overlapping=False)


CHANCES = {0: F(5, 10), F(1, 2): F(1, 10), 2: F(4, 10)}


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_endless_play_of_a_bounded_bet_has_means(shift):
    width = F(1, 10**6)
    true_chances = {0: CHANCES[0] + shift * width, F(1, 2): CHANCES[F(1, 2)] - shift * width, 2: CHANCES[2]}
    true_bet = ov.Bet.from_multipliers({gross: int(chance / width) for gross, chance in true_chances.items()})
    for name in ("mean_net", "mean_rounds"):
        bounds = ov.bankroll(roughly(CHANCES, width), start=5).figure(name)
        low, high = ends(ov.bankroll(true_bet, start=5).figure(name))
        assert bounds.low <= low <= high <= bounds.high < bounds.low + abs(low) / 1000


def test_a_system_with_no_goal_never_reaches_one():
    play = ov.bankroll(roughly(CHANCES, F(1, 10**6)), start=5, rounds=3, per_round=lambda balance: 1)
    assert play.figure("goal_probability") == 0


def test_a_quantile_on_a_fine_grid_takes_few_solutions(monkeypatch):
    solved = []
    solve = AbsorbedChain.mean_at_end
    monkeypatch.setattr(AbsorbedChain, "mean_at_end", lambda chain, value: solved.append(value) or solve(chain, value))
    fine = ov.Bet.from_multipliers({0: 50, "1.9800001": 49, "0.3333337": 1})
    quantile = ov.bankroll(fine, start=3, goal=5, limit=10**9).net_quantile("10%")
    assert quantile.low == -3 < quantile.high <= -2  # One player in eight loses the first three rounds.
    assert len(solved) <= 4


def test_a_sheet_says_why_no_round_is_played():
    raised = ov.Bet(ov.Distribution([ov.Pay(0, wagered=8), pay(2)]), lambda outcome: outcome)
    finding = "no round is played, as one can cost 200 and the start is only 100"
    assert finding in str(ov.sheet(ov.bankroll(raised, start=100, per_round=25, rounds=3)))
    enough = str(ov.sheet(ov.bankroll(raised, start=200, per_round=25, rounds=3)))
    assert "no round is played" not in enough
    assert "the most that a round can cost (200)" in enough
