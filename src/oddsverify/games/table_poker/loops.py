"""The inner loops. They run as they stand in a small game, and `compiled_loops` compiles them for a large one.

A loop over `each(count)` is written for one state. numba runs it as it would a `range`. Python runs its body just once,
with a slice in place of the index, so that numpy takes all the states at once.

Here a *column* is one of the amounts that may have been raised. Nothing checks an index or a sum: `effort` has made
sure that the sums fit.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from oddsverify.games.poker.array_ranking import Array

# The deals of each state in each band. The length of a tuple is known to the compiler, which unrolls a loop over it.
Bands = tuple[Array, ...]


def each(count: int) -> Iterable[Any]:
    """Give the indices below `count`, all in one slice."""
    return [slice(count)]


def add_at(sums: Array, places: Any, amounts: Any) -> None:
    """Do `sums[places] += amounts`, in such a way that a place may come more than once."""
    np.add.at(sums, places, amounts)


class RankedHands(NamedTuple):
    """One side's hands. For each table, `order` has their numbers from the weakest up, and `levels` their levels.

    `subsets` has a row for each hand, with the place among the counters of each subset of its cards.
    """

    order: Array
    levels: Array
    subsets: Array


def count_weaker(
    player: RankedHands, dealer: RankedHands, signs: Array, qualifier: int, top: int, counters: Array, cuts: Array
) -> None:
    """For each hand of the player's, count the dealer's hands that share no card with it and are below three cuts.

    The cuts are just below the player's level, just above it, and at the `qualifier`. The counts go into
    `cuts[cut, table, hand]`, with the lowest cut first. Hands whose level is `top` cannot be dealt, and are left out.

    The dealer's hands are entered from weak to strong, each by adding 1 to the counter of every subset of its cards.
    By inclusion and exclusion, those entered so far that miss a hand are the sum of the counters of its subsets,
    with the `signs` minus for subsets of odd size.
    """
    for table in range(len(player.order)):
        counters[:] = 0
        weak, entered = compare(player, dealer, table, 0, 0, qualifier, signs, counters, cuts[0:2])
        entered = enter(dealer, table, entered, qualifier, counters)
        if entered:
            read(player, table, 0, weak, signs, counters, cuts[2])
            read(player, table, weak, player.order.shape[1], signs, counters, cuts[0])
        compare(player, dealer, table, weak, entered, top, signs, counters, cuts[1:3])


def compare(
    player: RankedHands,
    dealer: RankedHands,
    table: int,
    start: int,
    entered: int,
    top: int,
    signs: Array,
    counters: Array,
    cuts: Array,
) -> tuple[int, int]:
    """Fill the two `cuts` around each hand of the player's, from the place `start` until the level `top`.

    Return the place reached among the player's hands, and the number of the dealer's that have been `entered`.
    """
    hands = player.order.shape[1]
    while start < hands and player.levels[table, start] < top:
        level = player.levels[table, start]
        end = start + 1
        while end < hands and player.levels[table, end] == level:
            end += 1
        entered = enter(dealer, table, entered, level, counters)
        read(player, table, start, end, signs, counters, cuts[0])
        entered = enter(dealer, table, entered, level + 1, counters)
        read(player, table, start, end, signs, counters, cuts[1])
        start = end
    return start, entered


def enter(dealer: RankedHands, table: int, entered: int, top: int, counters: Array) -> int:
    """Enter the dealer's hands that are below the level `top`, and return how many have now been entered."""
    while entered < dealer.order.shape[1] and dealer.levels[table, entered] < top:
        hand = dealer.order[table, entered]
        for subset in range(dealer.subsets.shape[1]):
            counters[dealer.subsets[hand, subset]] += 1
        entered += 1
    return entered


def read(player: RankedHands, table: int, start: int, end: int, signs: Array, counters: Array, cut: Array) -> None:
    """For the player's hands from the place `start` to `end`, count the entered hands that share no card with each."""
    for place in range(start, end):
        hand = player.order[table, place]
        count = 0
        for subset in range(len(signs)):
            count += signs[subset] * counters[player.subsets[hand, subset]]
        cut[table, hand] = count


def add_net_wins(bands: Bands, steps: Array, net_wins: Array, totals: Array) -> None:
    """Add to each state's totals the net wins of its deals, from its count of each band and its step of the ladders."""
    for column in range(len(totals)):
        for state in each(len(steps)):
            step = steps[state]
            total = totals[column, state]
            for band in range(len(bands)):
                total += bands[band][state] * net_wins[column, band, step]
            totals[column, state] = total


def count_showdowns(bands: Bands, steps: Array, paths: Array, deals: Array) -> None:
    """Add up the deals of all the states, along all their paths, in `deals[column, band, step]`."""
    for column in range(len(paths)):
        for state in each(len(steps)):
            step = steps[state]
            path_count = paths[column, state]
            for band in range(len(bands)):
                add_at(deals[column, band], step, path_count * bands[band][state])


def add_to_earlier(totals: Array, firsts: Array, renamings: Array, hand_maps: Array, earlier_totals: Array) -> None:
    """Add `totals[column, table, hand]` to those of every earlier state to which the state has a link."""
    for table in range(len(firsts)):
        for link in range(firsts.shape[1]):
            hand_map = hand_maps[renamings[table, link]]
            for column in range(len(totals)):
                of_table = earlier_totals[column, firsts[table, link] :]
                for hand in each(len(hand_map)):
                    add_at(of_table, hand_map[hand], totals[column, table, hand])


def add_from_earlier(earlier_paths: Array, firsts: Array, renamings: Array, hand_maps: Array, paths: Array) -> None:
    """Add to `paths[column, table, hand]` those of every earlier state to which the state has a link."""
    for table in range(len(firsts)):
        for link in range(firsts.shape[1]):
            hand_map = hand_maps[renamings[table, link]]
            for column in range(len(paths)):
                of_table = earlier_paths[column, firsts[table, link] :]
                for hand in each(len(hand_map)):
                    paths[column, table, hand] += of_table[hand_map[hand]]
