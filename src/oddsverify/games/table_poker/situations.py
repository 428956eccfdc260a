"""Turning the cards that a user names into a state, and states into cards."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.arithmetic.reading import Number
from oddsverify.counting.cards import DECK, Card, Hand, cards
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.table_poker.betting import Amount, TableMove, listed, read_amount
from oddsverify.games.table_poker.engine import TableEngine
from oddsverify.games.table_poker.ladders import LETTERS
from oddsverify.games.table_poker.rules import TableCards
from oddsverify.games.table_poker.streets import TableBatch

Cards = tuple[Card, ...]


class StartingHand(NamedTuple):
    """What the player sees at the first decision: the `hand`, any `shown` card of the dealer's, and the `board` so far.

    It stands for `weight` equally likely situations, which differ only by renaming suits. `move` is the best move, and
    `value` is the expected net win with it, in antes.

    >>> import oddsverify as ov
    >>> next(ov.load("mississippi-stud").starting_hands())[:5]
    ((2d, 3c), (), (), 12, 'fold')
    """

    hand: Cards
    shown: Cards
    board: Cards
    weight: int
    move: TableMove
    value: Fraction


class FoundState(NamedTuple):
    """A state as its `place` in the `batch` of its table, on some `street`, with the amount `raised` before it."""

    street: int
    batch: TableBatch
    place: int
    raised: Amount


def as_cards(indices: Sequence[int], deck: Sequence[Card] = DECK) -> Cards:
    """Return the cards at these indices of the usual deck, or of a stand-in for it."""
    return tuple([deck[index] for index in indices])


def find_state(engine: TableEngine, hand: Hand, shown: Hand, board: Hand, raised: Number) -> FoundState:
    """Return the state of a player who has a decision to make. Raises `OddsError` if the game has no such situation."""
    rules = engine.rules
    held = cards(hand)
    turned_up = cards(shown)
    shared = cards(board)
    cards([*held, *turned_up, *shared])  # This refuses a card that is in two places.
    if len(held) != rules.cards.player:
        raise OddsError(f"the player has {rules.cards.player} cards, but the hand {short_repr(held)} has {len(held)}")
    if len(turned_up) != rules.cards.shown:
        raise OddsError(f"the player sees {rules.cards.shown} of the dealer's cards, but shown has {len(turned_up)}")
    street = rules.street_of(len(shared))
    deciding = rules.rounds[street].deciding
    antes = read_amount(raised, "raised")
    if antes not in deciding:
        amounts = " or ".join(listed([amount]) for amount in deciding)
        raise OddsError(f"at this decision the player has raised {amounts}, but raised is {listed([antes])}")
    indices = [_indices(part, rules.cards) for part in (held, turned_up, shared)]
    return FoundState(street, *engine.streets[street].locate(*indices), antes)


def _indices(held: Cards, table: TableCards) -> Array:
    """Return the indices of some cards in the usual deck. Raises `OddsError` for one that the game's deck lacks."""
    suits = "cdhs"[: table.suits]
    for card in held:
        if card.rank not in table.ranks or card not in DECK or card.suit not in suits:
            ranks = "".join(LETTERS[rank] for rank in table.ranks)
            raise OddsError(f"the card {card} is not in this game's deck, which has {ranks} in the suits {suits}")
    return np.array([DECK.index(card) for card in held], np.int8)
