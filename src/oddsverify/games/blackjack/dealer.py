"""What standing pays, against every hand that the dealer can end with.

The ways to draw a set of cards are a product with a factor for each value, whatever else has left the shoe. So the
worth of standing is a product of two matrices:

    (ways to draw each dealer's hand, for each player's hand) × (orders times payout, for each up card)

Dealer's hands of different sizes have different denominators, so each size is a group with a product of its own.

Cards are held as *counts*, by value. A hand's *orders* are the sequences of its values in which the dealer would draw
just those cards. A *worth* has an entry for each up card: the chance of that card, times the expected payout against
it, times `shoe.denominators[cards gone]`, which makes it a whole number.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from oddsverify.counting.progress import with_progress
from oddsverify.games.blackjack.cards import VALUES, Array, Counts
from oddsverify.games.blackjack.dealer_hands import DealerHand, final_hands
from oddsverify.games.blackjack.shoe import DEALER_NEEDS, Shoe, too_small

DEALER_TOTALS = range(17, 22)  # Those on which the dealer stands.

# Few hands differ in just the low values, or in just the high ones, so each part has a small table of products.
_LOW_VALUES = slice(0, 3)
_HIGH_VALUES = slice(3, 10)
_STANDING_TOTALS = range(16, 22)  # Any lower total fares as 16 does: it wins only if the dealer busts.
_CELLS_AT_ONCE = 40_000  # So many ways to draw stay in the processor's cache.
_FEWEST_ROWS_AT_ONCE = 96  # Smaller batches would fit the cache better, but take more calls of NumPy.
_MOST_ROWS_AT_ONCE = 30_000  # Larger batches would share more of their tables, but take more memory.
_FLOAT_BOUND = 1 << 53  # Floats hold every whole number below this, and NumPy multiplies their matrices fastest.
_INT64_BOUND = 1 << 63


class _SizeGroup(NamedTuple):
    """The dealer's hands of one `size`, which are these `columns` among all of them."""

    size: int
    columns: slice
    dtype: DTypeLike  # The quickest type that is exact for all its sums.
    payouts: dict[int, Array]  # By the player's total, each hand's orders times what it pays, for each up card.
    factor: int  # What was divided out of the payouts to keep them small.


class _WaysToDraw(NamedTuple):
    """The ways to draw some values of the dealer's hands: `by_group[group][rows[player's hand], dealer's hand]`."""

    rows: Array
    by_group: list[Array]


class Dealer:
    """The dealer of a shoe. A player whose total equals the dealer's is paid `gross_for_a_tie`."""

    def __init__(self, shoe: Shoe, hits_soft_17: bool, gross_for_a_tie: int) -> None:
        self._shoe = shoe
        self.hands = list(final_hands(shoe, hits_soft_17))
        dealer_totals = np.array([hand.total for hand in self.hands])
        gross_by_total = {}
        for total in _STANDING_TOTALS:
            player_wins = (dealer_totals > 21) | (dealer_totals < total)
            gross_by_total[total] = np.select([player_wins, dealer_totals == total], [2, gross_for_a_tie], 0)
        self._sums = _SumsOverHands(shoe, self.hands, gross_by_total, width=len(VALUES))

    def standing(self, gone: Array, totals: Array) -> Array:
        """Return the gross worth of standing, for each row of counts that are `gone` and the player's total then.

        A dealer's natural pays nothing here. Raises `OddsError` if the dealer may run out of cards.
        """
        if not self._shoe.infinite and (self._shoe.left(gone) @ VALUES < DEALER_NEEDS).any():
            raise too_small("the player's cards may leave the dealer short of 17")
        return self._sums.worth(gone, np.maximum(totals, min(_STANDING_TOTALS)))


def weights_of_dealer_endings(shoe: Shoe, hands: Sequence[DealerHand], up: int, gone: Array) -> Array:
    """Return the chance that the dealer shows `up` and ends in each way, on the scale of a worth.

    The columns are `DEALER_TOTALS`, a bust and a natural. There is a row for each row of counts that are `gone`.
    `hands` are all that the dealer can end with.
    """
    # Here a hand's orders have a column for each final total, in place of one for each up card.
    by_total = [
        hand._replace(orders=[hand.orders[up - 1] if hand.total == total else 0 for total in DEALER_TOTALS])
        for hand in hands
        if hand.orders[up - 1] and hand.total in DEALER_TOTALS
    ]
    sums = _SumsOverHands(shoe, by_total, {0: np.ones(len(by_total), int)}, width=len(DEALER_TOTALS))
    batches = np.split(gone, range(_MOST_ROWS_AT_ONCE, len(gone), _MOST_ROWS_AT_ONCE))
    stands = np.concatenate([sums.worth(batch, np.zeros(len(batch), int)) for batch in batches])
    shown, naturals = shoe.up_card_weights(shoe.left(gone), gone.sum(axis=1), [up])
    # Most of the dealer's hands bust, so taking those as what is left over saves most of the work.
    busts = shown - naturals - stands.sum(axis=1, keepdims=True)
    return np.column_stack([stands, busts, naturals])


class _SumsOverHands:
    """Sums, over some of the dealer's `hands`, of the chance of each hand times what it pays.

    Each hand's orders have `width` columns. `gross_by_total` says, for a player's total, what each hand pays: 0 to 2.
    """

    def __init__(self, shoe: Shoe, hands: list[DealerHand], gross_by_total: dict[int, Array], width: int) -> None:
        self._shoe = shoe
        self._gross_by_total = gross_by_total
        self._width = width
        self._counts = np.array([hand.cards for hand in hands], np.intp).reshape(-1, len(VALUES))
        self._groups: list[_SizeGroup] = []
        for _, of_one_size in groupby(hands, key=attrgetter("size")):
            first_column = self._groups[-1].columns.stop if self._groups else 0
            self._groups.append(self._group(list(of_one_size), first_column))

    def _choices(self, copies: int, drawn: int) -> int:
        """Return the ways to draw so many of one value. A finite shoe leaves out their orders, to keep this small."""
        return int(copies**drawn) if self._shoe.infinite else math.comb(copies, drawn)

    def _orders_left_out(self, cards: Counts) -> int:
        """Return the factor that `_choices` leaves out of the ways to draw these cards."""
        return 1 if self._shoe.infinite else math.prod(map(math.factorial, cards))

    def _most_ways(self, cards: Sequence[int], values: slice = slice(None)) -> int:
        """Return the ways to draw these counts of some values from the full shoe. No later shoe has more."""
        return math.prod(map(self._choices, self._shoe.copies[values], cards))

    def _group(self, hands: list[DealerHand], first_column: int) -> _SizeGroup:
        """Return the group of these hands, which have one size."""
        left_out = [self._orders_left_out(hand.cards) for hand in hands]
        factor = math.gcd(*left_out)
        orders = np.array([hand.orders for hand in hands], object) * (np.array(left_out, object) // factor)[:, None]

        # No term is negative, so no partial sum passes the total for the full shoe, with every hand paying 2.
        most_ways = np.array([self._most_ways(hand.cards) for hand in hands], object)
        bound = 2 * (most_ways @ orders).max()
        dtype = np.float64 if bound < _FLOAT_BOUND else integer_type(bound)

        typed_orders = orders.astype(dtype)
        columns = slice(first_column, first_column + len(hands))
        payouts = {
            total: typed_orders * gross[columns, None].astype(dtype) for total, gross in self._gross_by_total.items()
        }
        return _SizeGroup(hands[0].size, columns, dtype, payouts, factor)

    def _ways_to_draw(self, left: Array, values: slice) -> _WaysToDraw:
        """Return the ways to draw just these values of each dealer's hand, from each row of copies that are left."""
        distinct_left, rows = distinct_rows(left[:, values])
        distinct_drawn, columns = distinct_rows(self._counts[:, values])
        bound = max(self._most_ways(drawn, values) for drawn in distinct_drawn.tolist())
        table = np.ones((len(distinct_left), len(distinct_drawn)), integer_type(bound))
        for copies_left, drawn in zip(distinct_left.T, distinct_drawn.T, strict=True):  # One value at a time.
            distinct_copies, which = np.unique(copies_left, return_inverse=True)
            counts = range(drawn.max() + 1)
            choices = [[self._choices(copies, count) for count in counts] for copies in distinct_copies.tolist()]
            table *= np.array(choices, table.dtype)[which][:, drawn]
        return _WaysToDraw(rows, [table[:, columns[group.columns]].astype(group.dtype) for group in self._groups])

    def worth(self, gone: Array, totals: Array) -> Array:
        """Return the sums for each row of counts that are `gone`, and the player's total then."""
        shape = (len(gone), self._width)
        if not self._groups:  # In an odd shoe, the dealer may have no such hand.
            return np.zeros(shape, object)

        left = self._shoe.left(gone)
        low = self._ways_to_draw(left, _LOW_VALUES)
        high = self._ways_to_draw(left, _HIGH_VALUES)
        rows_by_total = {total: np.flatnonzero(totals == total) for total in self._gross_by_total}
        worth = _SumOverSizes(self._shoe, gone.sum(axis=1), self._width)
        groups = with_progress(self._groups, "sizes of the dealer's hand")
        for group, low_ways, high_ways in zip(groups, low.by_group, high.by_group, strict=True):
            paid = np.empty(shape, group.dtype)
            step = max(_FEWEST_ROWS_AT_ONCE, _CELLS_AT_ONCE // low_ways.shape[1])
            for total, rows in rows_by_total.items():
                for start in range(0, len(rows), step):
                    batch = rows[start : start + step]
                    ways = low_ways[low.rows[batch]]
                    ways *= high_ways[high.rows[batch]]
                    paid[batch] = ways @ group.payouts[total]
            worth.add(paid if group.dtype is object else paid.astype(np.int64), group)
        return worth.total()


def integer_type(bound: int) -> DTypeLike:
    """Return the quickest type of array that holds whole numbers up to this bound."""
    return np.int64 if bound < _INT64_BOUND else object


class _SumOverSizes:
    """The sum of what the groups pay, shortest first, over the denominators of the player's hands.

    Each group is over the ways to draw its own number of cards. By Horner's rule, the sum so far is multiplied up to
    the next group's denominator before that group is added. That is done in int64 while it fits. When it would not,
    the sum so far is moved to Python's integers, and a new one is started.
    """

    def __init__(self, shoe: Shoe, gone_sizes: Array, width: int) -> None:
        self._shoe = shoe
        self._gone_sizes = gone_sizes
        self._possible_sizes = range(gone_sizes.max() + 1)
        self._dealt = 0  # The size of the last group that was added.
        self._running: Array = np.zeros((len(gone_sizes), width), np.int64)
        self._moved: Array | int = 0

    def add(self, paid: Array, group: _SizeGroup) -> None:
        """Add what the next group pays."""
        shoe = self._shoe
        more_cards = group.size - self._dealt
        scales = [shoe.orders(shoe.size_after(gone + self._dealt), more_cards) for gone in self._possible_sizes]
        most_added = int(paid.max()) * group.factor
        shoe_runs_out = 0 in scales  # Multiplying by 0 would lose the sum so far.
        if shoe_runs_out or int(self._running.max()) * max(scales) + most_added >= _INT64_BOUND:
            self._move_running_sum()
            scales = [0] * len(scales)
        dtype = integer_type(max(*scales, most_added, group.factor))
        scale_by_row = np.array(scales, dtype)[self._gone_sizes, None]
        self._running = self._running * scale_by_row + paid.astype(dtype) * group.factor
        self._dealt = group.size

    def total(self) -> Array:
        """Return the sum of all the groups."""
        self._move_running_sum()
        return np.asarray(self._moved)

    def _move_running_sum(self) -> None:
        """Bring the running sum to the full denominator, add it to the sum in Python's integers, and start it again."""
        ways_to_go_on = [self._shoe.denominators[gone + self._dealt] for gone in self._possible_sizes]
        self._moved = self._moved + self._running * np.array(ways_to_go_on, object)[self._gone_sizes, None]
        self._running = np.zeros(self._running.shape, np.int64)


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Return the different rows, and for each row the index of its equal among those."""
    offsets = rows - rows.min(axis=0) if len(rows) else rows
    keys = np.ravel_multi_index(tuple(offsets.T), offsets.max(axis=0, initial=0) + 1)  # Each row as one number.
    _, first_rows, which = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first_rows], which
