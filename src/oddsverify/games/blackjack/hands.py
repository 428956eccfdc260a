"""Every hand that the player can hold without busting, and what each is worth."""

from typing import NamedTuple

import numpy as np

from oddsverify.games.blackjack.shoe import NO_CARDS, VALUES, Array, Counts, Shoe, plus

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(5)
MOVES = ("stand", "hit", "double", "split", "surrender")


class PlayerHands:
    """Numbered from the shortest. `next[hand, value - 1]` is the hand with one more card, or -1 if there is none."""

    def __init__(self, shoe: Shoe) -> None:
        self.numbers: dict[Counts, int] = {NO_CARDS: 0}
        listed, rows = [(NO_CARDS, 0)], []
        for hand, hard in listed:
            row = [-1] * 10
            for value, held, copies in zip(VALUES[: 21 - hard], hand, shoe.copies, strict=False):
                if held < copies or (copies and shoe.infinite):
                    longer = plus(hand, value)
                    if longer not in self.numbers:
                        self.numbers[longer] = len(listed)
                        listed.append((longer, hard + value))
                    row[value - 1] = self.numbers[longer]
            rows.append(row)
        self.next, self.counts = np.array(rows), np.array(list(self.numbers))
        self.sizes, self.hard = self.counts.sum(axis=1), self.counts @ VALUES
        self.totals = self.hard + 10 * ((self.counts[:, 0] > 0) & (self.hard <= 11))


class Table(NamedTuple):
    """Some `rows` of the hands, played with other cards `gone` from the shoe too."""

    rows: Array
    gone: Counts


def up_card_weights(shoe: Shoe, left: Array, gone: Array) -> tuple[Array, Array]:
    """The weight of each up card, and the part of that in which the dealer has a natural.

    Each row has the copies that are `left` once so many cards are `gone`.
    """
    left, rests = left.astype(object), np.array(shoe.rests, object)
    naturals = np.zeros(left.shape, object)
    naturals[:, 0] = naturals[:, 9] = left[:, 0] * left[:, 9] * rests[gone + 2]
    return left * rests[gone + 1, None], naturals


class MoveValues:
    """For a table's hands, the net win of each move with each up card, over the shoe's denominator.

    `at_stake` is the weight of the deals in which the hand's own play decides the bet.
    """

    def __init__(self, hands: PlayerHands, table: Table, shoe: Shoe, standing: Array, peek: bool) -> None:
        self._hands, self._shoe, self._peek, self.rows = hands, shoe, peek, table.rows
        self.places = np.full(len(hands.counts) + 1, -1)  # The last is for a hand that has bust.
        self.places[table.rows] = np.arange(len(table.rows))
        self.left, self._standing = shoe.left(hands.counts[table.rows] + table.gone), standing
        self._sizes = hands.sizes[table.rows] + sum(table.gone)
        self._best = standing.copy()  # Gross, and without doubling.
        self.hits = np.zeros(standing.shape, bool)

    def _after_a_card(self, places: Array, values: Array) -> Array:
        total = np.zeros((len(places), 10), object)
        for value, after in enumerate(self.places[self._hands.next[self.rows[places]]].T):
            alive = np.flatnonzero(after >= 0)
            total[alive] += values[after[alive]] * self.left[places[alive], value, None].astype(object)
        return total

    def play_out(self, hits: Array | None = None) -> None:
        """Hit where that is better, or where `hits` says so for the table's rows."""
        may_hit = self._hands.hard[self.rows] < 21 if hits is None else hits.any(axis=1)
        for size in sorted(set(self._sizes[may_hit].tolist()), reverse=True):
            places = np.flatnonzero(may_hit & (self._sizes == size))
            hitting = self._after_a_card(places, self._best)
            self.hits[places] = hitting > self._standing[places] if hits is None else hits[places]
            self._best[places] = np.where(self.hits[places], hitting, self._standing[places])

    def at_stake(self, places: Array) -> Array:
        ups, naturals = up_card_weights(self._shoe, self.left[places], self._sizes[places])
        return ups - naturals if self._peek else ups

    def moves(self, places: Array) -> Array:
        """Standing, hitting and doubling, along a first axis."""
        staked = self.at_stake(places)
        hitting, doubling = (self._after_a_card(places, values) for values in (self._best, self._standing))
        return np.stack([self._standing[places] - staked, hitting - staked, 2 * (doubling - staked)])
