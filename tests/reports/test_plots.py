import pytest
from matplotlib import pyplot

import oddsverify as ov
from oddsverify.games import Mines

BET = ov.Bet(ov.Distribution({"nothing": 70, "$\\small$": 26, "big": 4}), {"$\\small$": 2, "big": 10})


@pytest.fixture(autouse=True)
def drawn():
    yield
    for number in pyplot.get_fignums():
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")


def test_distributions():
    assert [bar.get_width() for bar in ov.plot_distribution(BET.outcomes).patches] == [0.7, 0.26, 0.04]
    assert ov.plot_distribution(BET.multipliers).lines[0].get_xydata().tolist() == [[0, 0.7], [2, 0.26], [10, 0.04]]
    assert ov.plot_distribution(ov.Distribution(ov.DECK)).patches[-1].get_width() == 12 / 52


def test_shares():
    assert [bar.get_width() for bar in ov.plot_shares(BET).patches] == [52 / 92, 40 / 92]


def test_stakes():
    ax = ov.plot_stakes(ov.Bet.from_multipliers([0, "1.94"]), [1, 17], unit=1)
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.5], [17, 16 / 17]]


def test_the_funnel_carries_the_log(save):
    ax = ov.plot_funnel(ov.check_log(BET, save("log.csv", "stake,payout\n1,0\n1,2\n5,7")))
    points = {line.get_label().strip(): line.get_xydata().tolist() for line in ax.lines}
    assert (points["game"], points["not consistent"]) == ([[2, 1], [1, 1.4]], [[1, 1.4]])


def test_the_funnel_shows_stakes_that_fail_only_together(save):
    log = ov.check_log(BET, save("log.csv", "stake,payout\n" + "".join(f"{stake},0\n" for stake in range(1, 61))))
    points = {line.get_label().strip(): line.get_xydata().tolist() for line in ov.plot_funnel(log).lines}
    assert points["game, all stakes"] == points["stakes fail together"] == [[60, 0]]
    assert "not consistent" not in points


def test_a_board():
    game = Mines.no_three_square(5)
    assert ov.plot_board(game).images[0].get_array()[0, 0] == 1607 / 2508
    assert ov.plot_board(game.start().reveal((0, 1))).texts[1].get_text() == "revealed"


@pytest.mark.parametrize("plot", [ov.plot_distribution, ov.plot_shares, ov.plot_funnel, ov.plot_board])
def test_the_wrong_subject(plot):
    with pytest.raises(ov.OddsError, match=plot.__name__):
        plot("bend-register")


def test_drawing_twice_on_one_axes_does_not_flip_it():
    bet = ov.Bet.from_multipliers({0: 3, 1: 2, 2: 1})
    assert ov.plot_shares(bet, ax=ov.plot_shares(bet)).yaxis_inverted()
