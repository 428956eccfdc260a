"""The states of each street, and the links from them to the states of the street before.

One table stands for all that differ only by renaming suits. A table's *mark* in a suit is the mask of the board's ranks
in it, with the rank of any shown card above that. The table that is kept has falling marks, so a shown card is of the
first suit. Suits with the same mark are a *group*, which the table cannot tell apart. One hand of the player's then
stands for all that differ only by renaming suits within those groups.

States are numbered table by table. Tables with the same groups have the same list of hands, and are worked on together.
That list takes no account of the table's cards, so a hand that shares a card with the table is there with no weight.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np

from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.poker.ranking import RANK_COUNT
from oddsverify.games.poker.shapes import SuitGroups, class_examples
from oddsverify.games.table_poker.card_sets import CardRows, SuitClasses, bits_of, joined_levels
from oddsverify.games.table_poker.rules import TableRules

_STATES_AT_ONCE = 1 << 16  # A larger batch takes fewer calls of NumPy, and falls out of the processor's cache.


class StateLinks(NamedTuple):
    """Where the states of some tables come from. Each table has a *link* for each way to pick the earlier board.

    Along a link, a hand comes from the state `firsts[table, link] + hand_maps[renamings[table, link], hand]`.
    """

    firsts: Array
    renamings: Array
    hand_maps: Array


@dataclass(frozen=True)
class TableBatch:
    """Some tables with the same groups of suits: their `shown` cards, their `boards` and their `table_weights`.

    Each table has a state for each of the `hands`. The states are numbered from `first_state`.
    """

    shown: Array
    boards: Array
    table_weights: Array
    hands: SuitClasses
    first_state: int
    links: StateLinks

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.boards) * len(self.hands)

    @property
    def states(self) -> slice:
        """The numbers of the states."""
        return slice(self.first_state, self.first_state + self.size)

    def part(self, tables: slice) -> "TableBatch":
        """Return the batch of some of these tables. It starts with nothing worked out."""
        links = StateLinks(self.links.firsts[tables], self.links.renamings[tables], self.links.hand_maps)
        first_state = self.first_state + tables.start * len(self.hands)
        return TableBatch(
            self.shown[tables], self.boards[tables], self.table_weights[tables], self.hands, first_state, links
        )

    def cards_of(self, place: int) -> tuple[tuple[int, ...], ...]:
        """Return the hand, the shown cards and the board of the state at this place in the batch."""
        table, hand = divmod(place, len(self.hands))
        return tuple(tuple(cards.tolist()) for cards in (self.hands.cards[hand], self.shown[table], self.boards[table]))

    @cached_property
    def tables(self) -> CardRows:
        """The cards that everybody sees."""
        return CardRows(np.hstack([self.shown, self.boards]), self.hands.ranking)

    def clashes(self, hands: CardRows) -> Array:
        """Return whether each hand shares a card with each table, in a row for each table."""
        shared: Array = self.tables.bits[:, None] & hands.bits
        return shared.astype(bool)

    def levels(self, common: CardRows, hands: CardRows) -> Array:
        """Return the level of each hand with each table's `common` cards. A clash is one above the highest level."""
        levels = joined_levels(common, hands)
        return np.maximum(levels, self.clashes(hands) * np.uint16(hands.ranking.level_count), out=levels)

    @cached_property
    def player_levels(self) -> Array:
        """The level of the player's hand with the board so far, in a row for each table."""
        return self.levels(CardRows(self.boards, self.hands.ranking), self.hands)

    @cached_property
    def weights(self) -> Array:
        """The number of situations that each state stands for."""
        can_be_dealt = self.player_levels < self.hands.ranking.level_count
        weights: Array = self.table_weights[:, None] * self.hands.weights * can_be_dealt
        return weights.ravel().astype(np.int64)


class Street:
    """All the states with so many board cards `seen`, linked to those of the `earlier` street if there is one.

    `hand_lists` has the player's hands for each grouping of suits. The streets of a game share it, and add to it.
    """

    def __init__(
        self, rules: TableRules, seen: int, earlier: "Street | None", hand_lists: dict[SuitGroups, SuitClasses]
    ) -> None:
        self._ranking = rules.ranking
        self._seen = seen
        shown, boards, weights = _tables(rules, seen)
        marks = self._marks(shown, boards)

        # Tables have the same groups if the marks of the same neighbouring suits are equal.
        equal_neighbours = (marks[:, :-1] == marks[:, 1:]) @ (1 << np.arange(rules.cards.suits - 1))
        groupings, self._block_of_table = np.unique(equal_neighbours, return_inverse=True)
        self._table_bits = bits_of(marks)
        self._in_order_of_bits = np.argsort(self._table_bits)
        self._first_states = np.zeros(len(boards), np.int64)

        self._blocks: list[TableBatch] = []  # Each has all the tables of one grouping.
        self.size = 0
        for number in range(len(groupings)):
            tables = np.flatnonzero(self._block_of_table == number)
            tables = tables[np.argsort(self._table_bits[tables])]  # Neighbours then share earlier tables.
            groups = tuple(len(list(alike)) for _, alike in groupby(marks[tables[0]].tolist()))
            if groups not in hand_lists:
                hand_lists[groups] = SuitClasses(rules.cards.player, groups, rules.ranking)
            hands = hand_lists[groups]
            links = earlier.links_from(shown[tables], boards[tables], hands) if earlier else _NO_LINKS
            self._blocks.append(TableBatch(shown[tables], boards[tables], weights[tables], hands, self.size, links))
            self._first_states[tables] = self.size + len(hands) * np.arange(len(tables))
            self.size += len(hands) * len(tables)

    def batches(self) -> Iterator[TableBatch]:
        """Yield all the tables, a few at a time."""
        for block in self._blocks:
            tables_at_once = math.ceil(_STATES_AT_ONCE / len(block.hands))
            for start in range(0, len(block.boards), tables_at_once):
                yield block.part(slice(start, start + tables_at_once))

    def _marks(self, shown: Array, boards: Array) -> Array:
        """Return each table's mark in each suit."""
        marks = CardRows(boards, self._ranking).masks.astype(np.int64)
        for cards in shown.T.astype(np.int64):
            marks[np.arange(len(marks)), cards % 4] += (cards // 4 + 1) << RANK_COUNT
        return marks

    def _find(self, shown: Array, boards: Array) -> tuple[Array, Array]:
        """Return the numbers of the tables that stand for these, and the order into which their suits are renamed."""
        marks = self._marks(shown, boards)
        suit_orders = np.argsort(-marks, axis=1, kind="stable")
        bits = bits_of(np.take_along_axis(marks, suit_orders, axis=1))
        places = np.searchsorted(self._table_bits, bits, sorter=self._in_order_of_bits)
        return self._in_order_of_bits[places], suit_orders

    def links_from(self, shown: Array, boards: Array, hands: SuitClasses) -> StateLinks:
        """Return the links to this street from the states of some later tables, which have these `hands`."""
        picks = list(combinations(range(boards.shape[1]), self._seen))
        earlier_boards = boards[:, np.array(picks, np.intp)].reshape(len(boards) * len(picks), self._seen)
        tables, suit_orders = self._find(shown.repeat(len(picks), axis=0), earlier_boards)

        # A hand's suits are renamed as its table's were. The class of that hand then merges it with those that the
        # earlier table cannot tell from it. Without that, the player could choose by cards that are yet to come.
        blocks = self._block_of_table[tables]
        suits = suit_orders.shape[1]
        codes = blocks * suits**suits + suit_orders @ suits ** np.arange(suits)
        _, examples, renamings = np.unique(codes, return_index=True, return_inverse=True)
        hand_maps = [
            self._blocks[blocks[link]].hands.numbers_of(hands.masks[:, suit_orders[link]]) for link in examples
        ]
        return StateLinks(
            firsts=self._first_states[tables].reshape(len(boards), len(picks)).astype(np.uint64),
            renamings=renamings.reshape(len(boards), len(picks)).astype(np.uint32),
            hand_maps=np.array(hand_maps, np.uint32),
        )

    def locate(self, hand: Array, shown: Array, board: Array) -> tuple[TableBatch, int]:
        """Return the batch of just the table that stands for some cards, and the place of their state in it."""
        (table,), (suit_order,) = self._find(shown[None], board[None])
        block = self._blocks[self._block_of_table[table]]
        row = int(self._first_states[table] - block.first_state) // len(block.hands)
        (place,) = block.hands.numbers_of(CardRows(hand[None], self._ranking).masks[:, suit_order])
        return block.part(slice(row, row + 1)), int(place)


_NO_LINKS = StateLinks(np.zeros((0, 0), np.uint64), np.zeros((0, 0), np.uint32), np.zeros((0, 0), np.uint32))


def _tables(rules: TableRules, seen: int) -> tuple[Array, Array, Array]:
    """Return the shown cards, the boards and the weights of the tables that stand for all with so many board cards."""
    suits = rules.cards.suits
    if not rules.cards.shown:
        boards, weights = class_examples(rules.cards.ranks, seen, groups=(suits,))
        return np.zeros((len(boards), 0), np.int8), boards, weights.astype(np.uint8)
    boards, weights = class_examples(rules.cards.ranks, seen, groups=(1, suits - 1) if suits > 1 else (1,))
    first_suit = 4 * (np.array(rules.cards.ranks, np.int8) - 2)
    ranks, rows = np.nonzero((first_suit[:, None, None] != boards).all(axis=2))
    return first_suit[ranks, None], boards[rows], (weights[rows] * suits).astype(np.uint8)


def streets_of(rules: TableRules) -> list[Street]:
    """Return a street for each round of betting."""
    streets: list[Street] = []
    hand_lists: dict[SuitGroups, SuitClasses] = {}
    for betting in rules.rounds:
        streets.append(Street(rules, betting.seen, streets[-1] if streets else None, hand_lists))
    return streets
