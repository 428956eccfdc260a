"""Blackjack's table of outcomes, against whole rounds that are dealt card by card in the order of a real table."""

import pickle
import random
from fractions import Fraction as F
from functools import cache

import pytest
from blackjack_rounds import SMALL_SHOE, dealt_out, game_with, random_rules, random_shoe, table_of, total

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.games import Blackjack
from oddsverify.games.blackjack import finite_table, mixtures, outcomes, quadrature, resplits
from oddsverify.wagers.many_rounds.grid import round_on_grid
from oddsverify.wagers.many_rounds.sums import SumOfRounds

DEEP_SHOE = {5: 24, 8: 30, 10: 60}  # It has as many copies as a real shoe, and few enough values to deal out.


def random_house(seed):
    rng = random.Random(seed)
    max_hands = [4, 3, 2, 4, 1, 3, 5][seed % 7]
    rules = random_rules(rng, max_hands)
    return random_shoe(rng, max_hands), rules


def assert_bounded(wager, table):
    """Each outcome's true chance is within its bounds. Gives the bounds."""
    bounds = {outcome: ends(chance) for outcome, chance in wager.bets["base"].outcomes.table().items()}
    assert table.keys() <= bounds.keys()
    assert all(low <= table.get(outcome, 0) <= high for outcome, (low, high) in bounds.items())
    return bounds


def random_strategy(seed):
    @cache
    def strategy(hand, up, moves):
        likelier = ["split"] * 4 if "split" in moves else []
        return random.Random(f"{seed} {hand} {up} {moves}").choice([*moves, *likelier])

    return lambda hand, up, moves: strategy(hand, up, moves)


def figures_of(table):
    mean = sum((gross - wagered) * chance for (wagered, gross), chance in table.items())
    staked = sum(wagered * chance for (wagered, _), chance in table.items())
    return {
        "house_edge": -mean,
        "variance": sum((gross - wagered - mean) ** 2 * chance for (wagered, gross), chance in table.items()),
        "return_on_wagered": 1 + mean / staked,
        "hit_rate": sum(chance for (_, gross), chance in table.items() if gross),
    }


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]


@pytest.mark.parametrize("seed", seeds(6, 28))
def test_a_random_strategy_on_a_small_shoe(seed, monkeypatch):
    shoe, rules = random_house(seed)
    strategy = random_strategy(seed)
    table = dealt_out(shoe, rules, lambda hand, up, moves, pair: strategy(hand, up, moves))
    expected = figures_of(table)
    wager = game_with(rules, shoe=shoe).following(strategy)
    assert table_of(wager) == table
    assert {name: wager.figure(name) for name in expected} == expected

    # The same round by the routes for a shoe whose exact table is out of reach.
    monkeypatch.setattr(outcomes.RoundOutcomes, "_exact_table", None)
    monkeypatch.setattr(resplits, "_MOST_SHOES", 15_000)
    monkeypatch.setattr(outcomes, "_WIDEST_BOUNDS", 1)
    wager = game_with(rules, shoe=shoe).following(strategy)
    assert (wager.variance, wager.return_on_wagered) == (expected["variance"], expected["return_on_wagered"])
    assert_bounded(wager, table)
    low, high = ends(wager.hit_rate)
    assert low <= expected["hit_rate"] <= high


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_bounds_on_a_deep_shoe_hold_and_give_each_prize_four_digits(seed, monkeypatch):
    monkeypatch.setattr(outcomes.RoundOutcomes, "_exact_table", None)
    rules = random_rules(random.Random(seed), [3, 4, 4][seed]) | {"double": "any", "double_after_split": True}

    def strategy(hand, up, moves):
        if "split" in moves and hand[0] != 10:
            return "split"
        if "double" in moves and total(hand) in (13, 15):
            return "double"
        return "hit" if "hit" in moves and total(hand) < 17 else "stand"

    table = dealt_out(DEEP_SHOE, rules, lambda hand, up, moves, pair: strategy(hand, up, moves))
    wager = game_with(rules, shoe=DEEP_SHOE).following(strategy)
    assert_bounded(wager, table)
    top = max(gross for _, gross in table)
    assert wager.max_multiplier == top
    for prize in (0, 2, 6, top):
        low, high = ends(wager.figure(f"prizes.{prize}.probability"))
        assert low <= sum(chance for (_, gross), chance in table.items() if gross == prize) <= high
        assert 0 < high - low < low / 20_000


def test_the_bounds_rest_on_no_rule_being_right(monkeypatch):
    """Weights that are too large make the bounds wider, and never false."""
    table = table_of(Blackjack(shoe=DEEP_SHOE, max_hands=2))
    right = quadrature._weights_for
    caches = (quadrature.depletion_rule, quadrature.shrinkage_rule, quadrature.misfit, mixtures._rules_in_a_row)
    monkeypatch.setattr(quadrature, "_weights_for", lambda nodes, moments: 1.001 * right(nodes, moments))
    monkeypatch.setattr(outcomes.RoundOutcomes, "_exact_table", None)
    monkeypatch.setattr(outcomes, "_WIDEST_BOUNDS", 1)
    monkeypatch.setattr(resplits, "_MOST_SHOES", 30_000)
    try:
        for known in caches:
            known.cache_clear()
        assert_bounded(Blackjack(shoe=DEEP_SHOE, max_hands=2), table)
        monkeypatch.setattr(mixtures, "_SAFETY", 0)  # The bounds then allow for no error.
        with pytest.raises((AssertionError, ov.OddsError)):
            assert_bounded(Blackjack(shoe=DEEP_SHOE, max_hands=2), table)
    finally:
        for known in caches:
            known.cache_clear()


@pytest.mark.slow
def test_a_strategy_with_very_long_split_hands_has_close_bounds():
    def greedy(hand, up, moves):
        if "split" in moves and hand[0] == up == 2:
            return "split"
        return "hit" if "hit" in moves and sum(hand) < 19 else "stand"

    wager = Blackjack().following(greedy)
    table = wager.bets["base"].outcomes.table()
    mean = sum((gross - wagered) * chance for (wagered, gross), chance in table.items())
    assert mean.low <= -wager.house_edge <= mean.high < mean.low + F(1, 10**6)


@pytest.mark.slow
def test_the_default_game_has_its_prizes_and_bankrolls_to_four_digits():
    game = Blackjack()
    table = game.bets["base"].outcomes.table()
    mean = sum((gross - wagered) * chance for (wagered, gross), chance in table.items())
    assert mean.low <= -game.house_edge <= mean.high
    assert game.max_multiplier == 16
    play = ov.bankroll(game, start=50, rounds=1000)
    for figure in (
        game.hit_rate,
        game.max_probability,
        play.figure("ruin_probability"),
        play.figure("ahead_probability"),
    ):
        assert figure.high - figure.low < figure.low / 20_000


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_an_infinite_shoe_dealt_card_by_card(seed):
    rules = random_rules(random.Random(seed), [2, 4, 3][seed]) | {"peek": seed != 1, "surrender": seed == 0}

    def strategy(hand, up, moves):
        if "split" in moves and hand[0] in (1, 8) and up in (1, 9):
            return "split"
        if "surrender" in moves and total(hand) == 15:
            return "surrender"
        if "double" in moves and total(hand) == 11:
            return "double"
        return "hit" if "hit" in moves and total(hand) < 13 else "stand"

    one_suit = dict.fromkeys(range(1, 10), 1) | {10: 4}
    table = dealt_out(one_suit, rules, lambda hand, up, moves, pair: strategy(hand, up, moves), infinite=True)
    assert table_of(game_with(rules, decks=None).following(strategy)) == table


@pytest.mark.parametrize("rules", [{}, {"max_hands": 8, "resplit_aces": True, "peek": False, "hits_soft_17": True}])
def test_the_mean_of_an_infinite_shoe_is_its_edge(rules):
    game = Blackjack(decks=None, **rules)
    assert game.as_bet().house_edge == game.house_edge
    assert game.max_multiplier == 4 * rules.get("max_hands", 4)


@pytest.mark.slow
@pytest.mark.parametrize(("decks", "published"), [(1, "1.33699"), (6, "1.31455")])
def test_the_variance_is_that_of_eric_farmers_analyzer(decks, published):
    """It plays a split hand as it would the same cards with no split."""
    game = Blackjack(decks=decks, max_hands=2)
    wager = game.following(lambda hand, up, moves: next(move for move in game.values(hand, up) if move in moves))
    assert round(wager.variance, 5) == F(published)
    assert game.as_bet().house_edge == game.house_edge


def test_the_edge_and_the_sheet_do_not_wait_for_the_table(monkeypatch):
    monkeypatch.setattr(outcomes.RoundOutcomes, "__init__", lambda *_: pytest.fail("the table was asked for"))
    game = Blackjack(shoe=SMALL_SHOE)
    for wager in (game, game.following(lambda hand, up, moves: "stand")):
        assert list(wager.figures()) == ["rtp", "house_edge", "cost"]
        assert ov.audit(wager, {"house_edge": wager.house_edge}).holds
        assert "are left out" in str(ov.sheet(wager, stakes=[2], unit=1))


def test_the_sheets_way_to_the_band_works():
    game = Blackjack(decks=None)
    assert "give the sheet a number of rounds" in str(ov.sheet(game))
    low = 1 + ov.bankroll(game, rounds=1000).net_quantile("2.5%") / 1000
    assert ov.format_number(low, "percent", 2) in str(ov.sheet(game.as_bet(), rounds=1000))


def test_it_serves_as_any_other_bet(save):
    game = Blackjack(shoe=SMALL_SHOE)
    table = table_of(game)
    assert game.figure("prizes.2.5.probability") == table[1, F(5, 2)]
    assert ov.audit(game, {"variance": figures_of(table)["variance"]}).holds
    assert game.settled(1, unit=1).house_edge == game.house_edge + table[1, F(5, 2)] / 2
    assert game.settled(1, cap=3).max_multiplier == 3
    assert "Variance" in str(ov.sheet(game.as_bet()))
    assert pickle.loads(pickle.dumps(game)).variance == game.variance
    assert ov.check_log(game, save("fair.csv", "stake,payout\n2,5\n2,0\n2,4\n2,2\n2,8")).holds
    assert not ov.check_log(game, save("short.csv", "stake,payout\n10,22\n10,0\n10,20")).holds


def test_resplits_from_a_real_shoe_are_refused_with_advice_that_works():
    game = Blackjack()
    for use in (lambda: game.settled(1, cap=3), game.endings):
        with pytest.raises(ov.OddsError, match="too many ways: decks=None or max_hands=2"):
            use()
    assert Blackjack(decks=None).endings()


def test_many_rounds_lie_between_bounds_where_the_exact_table_is_out_of_reach(monkeypatch):
    exact = Blackjack(shoe=DEEP_SHOE).as_bet()
    monkeypatch.setattr(finite_table, "_MOST_PAIRS_FOR_RESPLITS", 0)
    game = Blackjack(shoe=DEEP_SHOE)
    assert round_on_grid(game, F(5)).most_cost == round_on_grid(exact, F(5)).most_cost > 5
    for net in map(F, range(-15, 16, 3)):
        bounds = SumOfRounds(game, 5).at_least(net)
        assert bounds.low <= SumOfRounds(exact, 5).at_least(net) <= bounds.high < bounds.low + F(1, 10**6)

    # No round with the most stakes is sure to happen, so the point of ruin is in doubt.
    monkeypatch.setattr(resplits, "_MOST_SHOES", 0)
    monkeypatch.setattr(outcomes, "_WIDEST_BOUNDS", 1)
    with pytest.raises(ov.LimitError, match="table of outcomes is out of reach"):
        round_on_grid(Blackjack(shoe=DEEP_SHOE))


def test_bounded_prizes_have_the_figures_of_the_exact_ones(monkeypatch, save):
    exact = Blackjack(shoe=DEEP_SHOE).as_bet()
    monkeypatch.setattr(finite_table, "_MOST_PAIRS_FOR_RESPLITS", 0)
    game = Blackjack(shoe=DEEP_SHOE)
    listed = pickle.loads(pickle.dumps(game.as_bet()))
    assert isinstance(listed.hit_rate, ov.Bounds)
    names = [f"prizes.{gross}.{figure}" for gross in (0, 2, 4, 6) for figure in ("probability", "rtp", "share")]
    for wager, asked in ((game, names), (listed, [*names, *listed.figures()])):
        for name in asked:
            low, high = ends(wager.figure(name))
            assert low <= exact.figure(name) <= high < low + F(1, 10**5), name

    report = ov.sheet(listed, rounds=10)
    exact_report = ov.sheet(exact, rounds=10)
    assert report.bands == exact_report.bands
    rows = {(prize.wagered, prize.multiplier): ends(prize.probability) for prize in report.prizes["game"]}
    for prize in exact_report.prizes["game"]:
        low, high = rows[prize.wagered, prize.multiplier]
        assert low <= prize.probability <= high
    assert listed.settled(2, unit=1) is listed
    assert not ov.check_log(listed, save("odd.csv", "stake,payout\n10,22\n10,0\n10,20")).holds


def test_what_is_out_of_reach_is_refused(monkeypatch):
    monkeypatch.setattr(finite_table, "_MOST_PAIRS_FOR_RESPLITS", 0)
    monkeypatch.setattr(resplits, "_MOST_SHOES", 0)
    with pytest.raises(ov.LimitError, match="table of outcomes is out of reach"):
        Blackjack(shoe=SMALL_SHOE).figure("hit_rate")
    monkeypatch.setattr(finite_table, "_MOST_PAIRS_AT_ONCE", 0)
    with pytest.raises(ov.LimitError, match="variance is out of reach.*max_hands=1"):
        Blackjack(shoe=SMALL_SHOE, max_hands=2).figure("variance")
    assert Blackjack(shoe=SMALL_SHOE, max_hands=1).variance > 0
