"""The move that a player makes with each hand, and the hands that those moves lead to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from oddsverify.games.blackjack.hands import DOUBLE, HIT, STAND, PlayerHands
from oddsverify.games.blackjack.shoe import Array


@dataclass(frozen=True)
class Plan:
    """Each array has a row for each hand and a column for each up card.

    `orders` counts the orders of a hand's cards in which the player comes to decide on it, and `moves` has what is
    decided there. `reached` also has the hands that a double ends in.
    """

    moves: Array
    orders: Array
    reached: Array

    @property
    def hits(self) -> Array:
        hits: Array = self.moves == HIT
        return hits

    @property
    def draws(self) -> Array:
        draws: Array = self.hits | (self.moves == DOUBLE)
        return draws

    @property
    def held(self) -> Array:
        """Whether each hand is reached with any up card."""
        held: Array = np.logical_or.reduce(self.reached, axis=1)
        return held


def plan_from(hands: PlayerHands, starts: Array, decide: Callable[[Array, Array], Array]) -> Plan:
    """Play on from the orders in `starts`, which are of hands of two cards.

    `decide` is given some rows and where each is in play, and gives the moves there.
    """
    orders = np.vstack([starts, np.zeros(10)]).astype(np.int64)  # The last row is for a hand that has bust.
    moves, doubled = np.full(starts.shape, STAND), np.zeros(orders.shape, bool)
    for size in range(2, hands.sizes.max() + 1):
        rows = np.flatnonzero((hands.sizes == size) & orders[:-1].any(axis=1))
        in_play = orders[rows] > 0
        moves[rows] = np.where(in_play, decide(rows, in_play), STAND)
        hitting, doubling = orders[rows] * (moves[rows] == HIT), moves[rows] == DOUBLE
        for after in hands.next[rows].T:
            orders[after] += hitting
            doubled[after] |= doubling
    return Plan(moves, orders[:-1], ((orders > 0) | doubled)[:-1])
