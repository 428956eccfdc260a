"""The ranking of hands of any size, on decks that are too large for whole games by plain loops."""

import random

import numpy as np
import pytest
from plain_table_poker import LETTERS, ORDERS, PlainTable

import oddsverify as ov
from oddsverify.games.poker.ranking import HandForm
from oddsverify.games.poker.shapes import class_examples
from oddsverify.games.poker.variants import VariantRanking
from oddsverify.games.table_poker.card_sets import CardRows, joined_levels

SHORT_DECK = "high_card pair two_pair straight three_of_a_kind full_house flush four_of_a_kind straight_flush"
LOW_SETS = "high_card four_of_a_kind flush straight straight_flush two_pair three_of_a_kind pair"


@pytest.mark.parametrize(
    ("size", "ranks", "suits", "order"),
    [
        *((size, LETTERS, 4, ORDERS[size]) for size in ORDERS),
        (5, "6789TJQKA", 4, SHORT_DECK),
        (5, "234567JQK", 2, ORDERS[5]),
        (4, "89TJQK", 4, LOW_SETS),
    ],
)
def test_the_best_hand_of_a_table_and_a_hand_together(size, ranks, suits, order):
    plain = PlainTable({"hand": size, "ranks": ranks, "suits": suits, "order": order.split()})
    ranking = VariantRanking(HandForm(size, tuple(plain.ranks)), suits, order.split())
    rng = random.Random(0)
    for _ in range(150):
        cards = rng.sample(plain.deck, rng.randint(1, 7))
        indices = np.array([[ov.DECK.index(card) for card in cards]], np.int8)
        table, hand = np.split(indices, [rng.randrange(len(cards))], axis=1)
        category, leading = ranking.described(joined_levels(CardRows(table, ranking), CardRows(hand, ranking)).item())
        assert (ranking.order.index(category), *leading) == plain.strength(frozenset(cards))


@pytest.mark.parametrize(("groups", "shown"), [((4,), []), ((1, 3), ["c"]), ((1, 1, 2), ["c", "d"])])
def test_classes_within_groups_of_suits_are_those_of_a_deck_that_tells_the_groups_apart(groups, shown):
    hands, weights = class_examples(range(2, 7), 3, groups)
    marks = [ov.Card(14 - place, suit) for place, suit in enumerate(shown)]
    classes = ov.Hands([*ov.DECK[:20], *marks], 3).classes()
    assert sorted(weights.tolist()) == sorted(count for hand, count in classes.items() if not {*hand} & {*marks})
    assert len(np.unique(hands, axis=0)) == len(hands)
