"""What the player can be left holding at the end of a round, over all the hands, against one up card.

In a finite shoe, the chance of some cards in a given order depends only on their counts, and so do the dealer's chances
after them. So all that matters of several hands is their *holding*: their cards taken together, and how many of the
hands came to each result. Holdings that are alike are merged, and their numbers of orders are added.

The counts of a holding are the digits of one number, and so are its results. To put two hands together is then to add
those numbers.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from oddsverify.games.blackjack.cards import VALUES, Array
from oddsverify.games.blackjack.dealer import integer_type
from oddsverify.games.blackjack.results import RESULTS
from oddsverify.games.blackjack.rules import MOST_HANDS
from oddsverify.games.blackjack.shoe import Shoe

# A hand has no more cards of a value than fit in 21, and one that busts it. The product of the bases fits an int64.
_CARD_BASES = np.array([MOST_HANDS * (21 // value + 1) + 1 for value in VALUES])
_CARD_PLACES = np.cumprod([1, *_CARD_BASES[:-1]])
_RESULT_BASE = MOST_HANDS + 1
_RESULT_PLACES = _RESULT_BASE ** np.array(RESULTS)


class Holdings(NamedTuple):
    """Some holdings: the `cards` and the `results` of each, as one number, and the `orders` in which it can come."""

    cards: Array
    results: Array
    orders: Array


def counts_in(cards: Array) -> Array:
    """Return a row of counts for each number that stands for a holding's cards."""
    return np.asarray(cards[:, None] // _CARD_PLACES % _CARD_BASES)


def hands_by_result(results: Array) -> Array:
    """Return, for each number that stands for a holding's results, how many of its hands came to each result."""
    return np.asarray(results[:, None] // _RESULT_PLACES % _RESULT_BASE)


def of_one_hand(counts: Array, results: Array, orders: Array) -> Holdings:
    """Return the holdings of a single hand, given the counts, the result and the orders of each."""
    return Holdings(counts @ _CARD_PLACES, _RESULT_PLACES[results], orders)


def beside_cards(holdings: Holdings, value: int, copies: int, times: int) -> Holdings:
    """Return the holdings with more cards of a value, which are in none of their hands, each counted so many times."""
    orders = holdings.orders.astype(integer_type(_largest(holdings.orders) * abs(times))) * times
    return Holdings(holdings.cards + copies * _CARD_PLACES[value - 1], holdings.results, orders)


def _largest(orders: Array) -> int:
    """Return the greatest size of some numbers of orders, and 1 if there are none."""
    return int(np.abs(orders).max(initial=1))


def merged(parts: Iterable[Holdings]) -> Holdings:
    """Return all these holdings, sorted by their results, with those that are alike made one."""
    cards, results, orders = map(np.concatenate, zip(*parts, strict=True))
    if not len(cards):
        return Holdings(cards, results, orders)
    by_results = _sorting_order(cards, results)
    cards = cards[by_results]
    results = results[by_results]
    differs = (cards[1:] != cards[:-1]) | (results[1:] != results[:-1])
    firsts = np.flatnonzero(np.append(True, differs))
    most_alike = int(np.diff(firsts, append=len(cards)).max())
    orders = orders[by_results].astype(integer_type(_largest(orders) * most_alike))
    return Holdings(cards[firsts], results[firsts], np.add.reduceat(orders, firsts))


def _sorting_order(cards: Array, results: Array) -> Array:
    """Return the indices that sort holdings by results and then by cards. It is quicker than `np.lexsort`."""
    by_cards = np.argsort(cards)
    distinct_results = np.unique(results[np.flatnonzero(np.diff(results, prepend=-1))])
    # NumPy sorts numbers of up to 16 bits by their digits, in linear time.
    ranks = np.searchsorted(distinct_results, results).astype(np.min_scalar_type(len(distinct_results)))
    return by_cards[np.argsort(ranks[by_cards], kind="stable")]


def in_shoe(holdings: Holdings, shoe: Shoe) -> Holdings:
    """Return the holdings for which the shoe has the cards."""
    fits = np.ones(len(holdings.cards), bool)
    for place, base, copies in zip(_CARD_PLACES, _CARD_BASES, shoe.copies, strict=True):
        if copies < base:
            fits &= holdings.cards // place % base <= copies
    return Holdings(*(column[fits] for column in holdings))


def paired(first: Holdings, second: Holdings) -> Holdings:
    """Return the holdings that one of the `first` makes together with one of the `second`, in every way."""
    if first is second:  # Each two are then taken in one order only, and counted twice.
        lefts, rights = np.triu_indices(len(first.cards))
        times = np.where(lefts == rights, 1, 2)
    else:
        lefts, rights = np.indices((len(first.cards), len(second.cards))).reshape(2, -1)
        times = np.ones_like(lefts)
    dtype = integer_type(2 * _largest(first.orders) * _largest(second.orders))
    pairs = Holdings(
        first.cards[lefts] + second.cards[rights],
        first.results[lefts] + second.results[rights],
        first.orders.astype(dtype)[lefts] * second.orders.astype(dtype)[rights] * times,
    )
    return merged([pairs])
