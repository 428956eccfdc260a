import pytest
from matplotlib import pyplot

import oddsverify as ov
from oddsverify.games import Blackjack, Mines, Slot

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


def test_a_slots_wins_are_in_total_bets():
    slot = Slot([["A", "B", "B"]] * 3, {"A": {3: 20}, "B": {3: 4}}, rows=1, cost=2)
    ax = ov.plot_wins(slot)
    assert [bar.get_width() for bar in ax.patches] == [16 / 27, 10 / 27]
    assert [name.get_text() for name in ax.get_yticklabels()] == ["2 to under 5", "10 to under 20"]
    assert ax.texts[1].get_text() == "≈37.04%, won 1 in 27.0"


@pytest.mark.slow
def test_each_cell_of_a_chart_has_its_move():
    ax = ov.plot_chart(Blackjack(decks=None, surrender=True))
    rows, columns = ([name.get_text() for name in names] for names in (ax.get_yticklabels(), ax.get_xticklabels()))
    cells = {(rows[text.get_position()[1]], columns[text.get_position()[0]]): text.get_text() for text in ax.texts}
    asked = [("hard 11", "6"), ("hard 16", "T"), ("soft 18", "9"), ("pair 8", "A"), ("pair 9", "7")]
    assert [cells[cell] for cell in asked] == ["D", "R", "H", "P", "S"]


@pytest.mark.parametrize(
    ("plot", "subject", "message"),
    [
        (ov.plot_wins, BET, "use plot_shares"),
        (ov.plot_wins, Slot([["A"], ["B"]], {"A": {2: 1}}, rows=1), "never wins"),
        (ov.plot_chart, BET, "draws a Blackjack game"),
    ],
)
def test_a_picture_of_the_wrong_thing_is_refused(plot, subject, message):
    with pytest.raises(ov.OddsError, match=message):
        plot(subject)
