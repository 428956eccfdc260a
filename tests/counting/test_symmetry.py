from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsverify as ov


def pattern(hand):
    """All that can be known of a hand without naming a suit."""
    holdings = {}
    for card in sorted(hand):
        holdings.setdefault(card.suit, []).append(card.rank)
    return tuple(sorted(map(tuple, holdings.values())))


@settings(max_examples=40)
@given(st.lists(st.integers(1, 2), min_size=1, max_size=3), st.integers(1, 4), st.integers(0, 2), st.data())
def test_equals_the_plain_engine(copies, suits, jokers, data):
    deck = Counter({ov.Card(rank, suit): n for rank, n in enumerate(copies, start=2) for suit in "cdhs"[:suits]})
    deck.update(ov.cards("joker " * jokers))
    hands = ov.Hands(deck, data.draw(st.integers(0, min(5, deck.total()))))
    assert hands.tally(pattern, symmetry="suits") == hands.tally(pattern)


def test_the_rule_runs_once_for_each_of_the_134459_classes_of_poker_hands():
    seen = set()

    def suits(hand):
        if type(hand[0]) is not ov.Card:
            seen.add(tuple(card.position for card in hand))
        return len({card.suit for card in hand})

    counts = ov.Hands(ov.DECK, 5).tally(suits, symmetry="suits")
    assert (counts[1], counts.total, len(seen), counts.engine) == (5148, 2598960, 134459, "symmetry")


RED, MINI_ROYAL = {"d", "h"}, frozenset(ov.cards("As Ks Qs"))


@pytest.mark.parametrize(
    "rule",
    [
        lambda hand: hand[0].suit == "s",
        lambda hand: hand[0].suit in "dh",
        lambda hand: hand[0].suit.upper() == "S",
        lambda hand: hand[0].rank == hand[2].rank == 14 and hand[2].suit in RED,
        lambda hand: set(hand) == MINI_ROYAL,
        lambda hand: str(hand[0]),
        lambda hand: repr(hand[0])[-1],
        lambda hand: hand[0] if hand[0].rank == 14 else None,
        lambda hand: hand[0].suit,
        lambda hand: hand[0].suit < hand[1].suit,
        lambda hand: hand[0].suit == hand[1].suit,
    ],
)
def test_a_rule_that_tells_suits_apart_is_refused(rule):
    with pytest.raises(ov.OddsError, match="leave symmetry out"):
        ov.Hands(ov.DECK, 3).tally(rule, symmetry="suits")


def test_a_deck_whose_suits_differ_is_refused():
    with pytest.raises(ov.OddsError, match="different cards"):
        ov.Hands(ov.DECK[1:], 2).tally(len, symmetry="suits")
