"""Blackjack by a strategy, against small shoes that are dealt card by card, and against published edges."""

import copy
import json
import pickle
import random
from fractions import Fraction as F

import pytest
from blackjack_rounds import dealt_out, game_with, random_rules, random_shoe, total

import oddsverify as ov
from oddsverify.games import Blackjack, Chart
from oddsverify.games.blackjack import strategies

UPS = ["2", "3", "4", "5", "6", "7", "8", "9", "T", "A"]


def mean_net_win(copies, rules, strategy):
    table = dealt_out(copies, rules, lambda hand, up, moves, pair: strategy(hand, up, moves))
    return sum((gross - wagered) * chance for (wagered, gross), chance in table.items())


def random_house(rng):
    max_hands = rng.choice([1, 2, 3, 3, 4])
    rules = random_rules(rng, max_hands)
    shoe = random_shoe(rng, max_hands)
    return game_with(rules, shoe=shoe), shoe, rules


def noting(questions, strategy):
    return lambda *question: questions.append(question) or strategy(*question)


def sheet_of_mistakes(wager):
    (table,) = (one for one in json.loads(ov.sheet(wager).render("json"))["tables"] if "mistakes" in one["title"])
    return [(*row[:-1], F(row[-1])) for row in table["rows"]]


@pytest.mark.parametrize("seed", [*range(10), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(10, 60))])
def test_a_random_strategy_on_a_small_shoe(seed, monkeypatch):
    # The check for impure functions repeats some calls, and this test counts them.
    monkeypatch.setattr(strategies, "pure", lambda function, what: function)

    def strategy(hand, up, moves):
        return random.Random(f"{seed} {hand} {up} {moves}").choice([*moves, *["split"] * 3 * ("split" in moves)])

    game, shoe, rules = random_house(random.Random(seed))
    asked, met = [], []
    wager = game.following(noting(asked, strategy))
    assert wager.house_edge == -mean_net_win(shoe, rules, noting(met, strategy))
    assert len(asked) == len(set(asked))
    assert set(met) <= set(asked)
    # A split hand may be asked about although the other split hands have taken the last copies of its card.
    other_hands = rules["max_hands"] - 1
    for hand, _, _ in set(asked) - set(met):
        assert any(hand.count(card) >= 2 and hand.count(card) + other_hands > shoe[card] for card in hand)
    *listed, (*_, mistakes), (*_, best) = sheet_of_mistakes(wager)
    assert (sum(row[-1] for row in listed), best) == (mistakes, game.house_edge)
    assert best + mistakes == wager.house_edge


def by_letters(letters):
    """A chart as a player reads it."""
    names = dict(zip([*range(2, 11), 1], UPS, strict=True))
    words = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}

    def strategy(hand, up, moves):
        rows = [f"pair {names[hand[0]]}"] if hand == hand[:1] * 2 else []
        rows.append(f"{'soft' if total(hand) > sum(hand) else 'hard'} {total(hand)}")
        tried = "".join({"D": "DH", "R": "RH"}.get(cell, cell) for cell in (letters[row, names[up]] for row in rows))
        return next((words[one] for one in tried.upper() if words[one] in moves), "stand")

    return strategy


def as_csv(letters):
    rows = dict.fromkeys(row for row, _ in letters)
    return "\n".join([",".join(["Hand", *UPS]), *(",".join([row, *(letters[row, up] for up in UPS)]) for row in rows)])


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 40))])
def test_a_random_chart_on_a_small_shoe(seed, save):
    rng = random.Random(f"chart {seed}")
    game, shoe, rules = random_house(rng)
    plays = ["H", "S", "S", "D", "Ds", "R", "Rs"]
    totals = [f"hard {n}" for n in range(4, 22)] + [f"soft {n}" for n in range(12, 22)]
    letters = {(row, up): rng.choice(plays) for row in totals for up in UPS}
    letters |= {(f"pair {card}", up): rng.choice([*plays, *["P", "Rp"] * 5]) for card in UPS for up in UPS}
    edge = -mean_net_win(shoe, rules, by_letters(letters))
    assert game.following(save("chart.csv", as_csv(letters))).house_edge == edge
    assert game.following(Chart(letters)).house_edge == edge
    assert game.following(game.chart()).house_edge < edge  # Its own chart has no gap, though the shoe lacks values.


@pytest.fixture(scope="module")
def six():
    return Blackjack()


@pytest.fixture(scope="module")
def endless():
    return Blackjack(decks=None, hits_soft_17=True, surrender=True)


def letters_of(chart):
    rows = (line.split() for line in str(chart).splitlines()[2:-2])
    return {(" ".join(row[:2]), up): cell for row in rows for up, cell in zip(UPS, row[2:], strict=True)}


# Hugues Hoppe's figures for basic strategy with no cut card, from github.com/hhoppe/blackjack.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "published"),
    [
        ({}, "0.406%"),
        ({"decks": 1}, "-0.144%"),
        ({"max_hands": 2, "peek": False, "double": (9, 10, 11)}, "0.665%"),
        ({"decks": 2}, "0.193%"),
        ({"decks": 8}, "0.432%"),
        ({"hits_soft_17": True, "surrender": True}, "0.530%"),
    ],
)
def test_published_edges_by_the_total(rules, published, six):
    game = Blackjack(**rules) if rules else six
    assert ov.judge(game.following(game.chart()).house_edge, f"about {published}")


def test_a_chart_prints_what_to_do_where_its_move_is_not_allowed():
    chart = Blackjack(decks=4, hits_soft_17=True, surrender=True, max_hands=2).chart()
    cells = [("soft 18", "4"), ("soft 17", "4"), ("hard 17", "A"), ("hard 16", "T"), ("pair 8", "A")]
    assert [letters_of(chart)[cell] for cell in cells] == ["Ds", "D", "Rs", "R", "Rp"]
    assert [chart[cell] for cell in cells] == ["double", "double", "surrender", "surrender", "surrender"]
    assert "Ds double or else stand" in str(chart)
    for twin in (pickle.loads(pickle.dumps(chart)), copy.deepcopy(chart), Chart(dict(chart))):
        assert str(twin) == str(chart)


@pytest.mark.slow
def test_the_sheet_names_the_dearest_mistakes_first(endless):
    wager = endless.following(dict(endless.chart()) | {("hard 11", "6"): "H", ("pair T", "6"): "P"})
    rows = [row for row in sheet_of_mistakes(wager) if row[2] in ("hit", "split")]
    tens, eleven = endless.values("T T", 6), endless.values("5 6", 6)
    assert rows == [
        ("pair T", "6", "split", "stand", "T T", F(16, 13**3) * (tens["stand"] - tens["split"])),
        ("hard 11", "6", "hit", "double", "2 9", F(8, 13**3) * (eleven["double"] - eleven["hit"])),
    ]


def test_a_strategy_is_not_kept(endless):
    wager = endless.following(lambda hand, up, moves: moves[-1] if sum(hand) < 12 else "stand")
    assert pickle.loads(pickle.dumps(wager)).figures() == wager.figures() == wager.settled(2).figures()
    assert ov.audit({"timid": wager}, {"timid.rtp": wager.rtp}).holds


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (lambda hand, up, moves: "double" if len(hand) > 2 else "hit", "with A A A against A.*'double'.*stand, hit$"),
        (lambda hand, up, moves: "split", "with A 2 against A, the strategy picks 'split'"),
        (lambda hand, up, moves: None, "picks None"),
        (17, "a strategy is a function"),
        ({("hard 22", "2"): "hit"}, "no cell"),
        ({("hard 12", "2"): "fold"}, "hard 12 against 2: 'fold' is no play"),
        ({("hard 12", "2"): "P"}, "hard 12 is no pair"),
        ("missing.csv", "no such file"),
    ],
)
def test_a_bad_strategy(endless, strategy, cause):
    with pytest.raises(ov.OddsError, match=cause):
        endless.following(strategy)


def test_a_strategys_own_error_is_told_the_hand(endless):
    with pytest.raises(KeyError) as raised:
        endless.following(lambda hand, up, moves: {}[up])
    assert raised.value.__notes__ == ["The strategy was asked about A A against A."]


@pytest.mark.parametrize(("row", "hand"), [("hard 16", "6 T"), ("soft 13", "A 2"), ("pair 8", "8 8")])
def test_a_gap_names_the_hand(endless, save, row, hand):
    path = save("chart.csv", as_csv(letters_of(endless.chart()) | {(row, "9"): ""}))
    with pytest.raises(ov.OddsError, match=f"with {hand} against 9: the chart has no play for {row} against 9"):
        endless.following(path)
