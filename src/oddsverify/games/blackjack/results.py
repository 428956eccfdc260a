"""How a hand can end, and what it is then paid.

All that matters of a finished hand is its *result*: its total and its stake. A round's *outcome* is what was wagered
on all its hands and what they were paid. A *table* has the chance of each outcome.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.games.blackjack.analysis import NET_FOR_SURRENDER, RoundAnalysis
from oddsverify.games.blackjack.cards import ACE, VALUES, Array, copies_of, is_natural
from oddsverify.games.blackjack.dealer import DEALER_TOTALS
from oddsverify.games.blackjack.hands import DOUBLE, HIT, SPLIT, STAND, SURRENDER, PlayerHands
from oddsverify.games.blackjack.plans import HandPlan
from oddsverify.games.blackjack.rules import HouseRules
from oddsverify.games.blackjack.splits import PlannedSplit, RoundPlan, ends_of_splitting

_LOWEST = 16  # Any lower total fares as this does: it wins only if the dealer busts.
_BUST = 22
_TOTALS = range(_LOWEST, _BUST + 1)

# A result is an index into these two: first the totals with one stake, and then those with two.
_TOTAL_OF_RESULT = np.tile(_TOTALS, 2)
STAKE_OF_RESULT = np.repeat([1, 2], len(_TOTALS))
RESULTS = range(len(STAKE_OF_RESULT))
SINGLE_BUST = _BUST - _LOWEST  # The result of a hand that busts with one stake on it.


class RoundOutcome(NamedTuple):
    """All that was `wagered` in a round, and the `gross` that was paid, in units of the first bet."""

    wagered: int
    gross: Fraction | int


Table = defaultdict[RoundOutcome, Fraction]


class FinishedHands(NamedTuple):
    """The ways for one hand to end: its `counts` of cards, its result, and the `orders` in which it comes to that.

    `first_counts` and `first_orders` list the two cards with which it may begin, in the same way.
    """

    counts: Array
    results: Array
    orders: Array
    first_counts: Array
    first_orders: Array


class SplitHands(NamedTuple):
    """The hands of a split against one up card, by whether their second card is `matching` the pair, or `unmatched`.

    `stops` counts the ways for the splitting to stop, by the number of hands and of those known to be unmatched. The
    other hands take their second card once the splitting is over, so they may be of either kind.
    """

    pair: int
    matching: FinishedHands
    unmatched: FinishedHands
    stops: Counter[tuple[int, int]]

    @property
    def ends(self) -> Counter[tuple[int, int]]:
        """The ways for the splitting to end, by the numbers of hands whose second card matches, and does not."""
        ends: Counter[tuple[int, int]] = Counter()
        for (hand_count, known_unmatched), ways in self.stops.items():
            free = hand_count - known_unmatched
            for matching in range(free + 1):
                ends[matching, hand_count - matching] += ways * math.comb(free, matching)
        return ends


def gross_of_results(rules: HouseRules) -> Array:
    """Return what each result is paid, with a column for each way for the dealer to end.

    The columns are `DEALER_TOTALS`, a bust and, only if there is no peek, a natural.
    """
    totals = _TOTAL_OF_RESULT
    columns = [
        np.select([totals > dealer, totals == dealer], [2, rules.gross_for_a_tie], 0) for dealer in DEALER_TOTALS
    ]
    columns.append(np.full(len(RESULTS), 2))
    if not rules.peek:
        columns.append(np.zeros(len(RESULTS), int))
    live_stakes = np.where(totals == _BUST, 0, STAKE_OF_RESULT)
    return np.asarray(np.column_stack(columns) * live_stakes[:, None])


def outcomes_of_played_hands(rules: HouseRules) -> set[RoundOutcome]:
    """Return every outcome that the rules allow when hands are played out. A small shoe may not deal them all."""

    def of_one_hand(may_double: bool) -> list[RoundOutcome]:
        stakes = (1, 2) if may_double else (1,)
        return [RoundOutcome(stake, stake * gross) for stake in stakes for gross in (0, rules.gross_for_a_tie, 2)]

    outcomes = set(of_one_hand(rules.allows_doubling))
    split_hand = of_one_hand(rules.allows_doubling and rules.double_after_split)
    totals = set(split_hand)
    for _ in range(rules.max_hands - 1):
        totals = {
            RoundOutcome(total.wagered + hand.wagered, total.gross + hand.gross)
            for total in totals
            for hand in split_hand
        }
        outcomes |= totals
    return outcomes


def table_of_unplayed_rounds(analysis: RoundAnalysis, unsplit: HandPlan) -> Table:
    """Return the part of the table in which no hand is played out: naturals, surrenders and what a peek ends."""
    rules = analysis.rules
    table: Table = defaultdict(Fraction)
    for hand, ways in analysis.deals.items():
        up_cards, naturals = analysis.weights_beside(hand)
        unopposed = up_cards - naturals
        scale = Fraction(ways, analysis.shoe.denominators[0])
        if rules.peek or is_natural(hand):
            table[RoundOutcome(1, 1 + analysis.net_against_a_natural(hand))] += scale * naturals.sum()
        if is_natural(hand):
            table[RoundOutcome(1, rules.natural)] += scale * unopposed.sum()
        surrenders = unsplit.moves[analysis.hands.rows[hand]] == SURRENDER
        table[RoundOutcome(1, 1 + NET_FOR_SURRENDER)] += scale * unopposed[surrenders].sum()
    return table


def finished_hands(hands: PlayerHands, moves: Array, starts: Array) -> FinishedHands:
    """Return how a hand ends against one up card, given each row's move and the orders in which play starts there.

    Hands that are split or surrendered are left out. Some may take more cards of a value than the shoe has.
    """
    orders = np.append(starts, 0)  # The extra entry is the one that NO_HAND looks up.
    for size in range(2, hands.sizes.max() + 1):
        hitting = np.flatnonzero((hands.sizes == size) & (moves == HIT))
        np.add.at(orders, hands.after_drawing[hitting], orders[hitting, None])
    orders = orders[:-1]

    stands = np.flatnonzero((orders > 0) & (moves == STAND))
    parts = [(hands.counts[stands], _results(hands.counts[stands], stake=1), orders[stands])]
    for value in VALUES:
        busts = (moves == HIT) & (hands.hard_totals + value > 21)
        for stake, takes_a_last_card in ((1, busts), (2, moves == DOUBLE)):
            rows = np.flatnonzero((orders > 0) & takes_a_last_card)
            counts = hands.counts[rows] + copies_of(value, 1)
            parts.append((counts, _results(counts, stake), orders[rows]))
    last_counts, results, last_orders = map(np.concatenate, zip(*parts, strict=True))
    firsts = np.flatnonzero((starts > 0) & np.isin(moves, [STAND, HIT, DOUBLE]))
    return FinishedHands(last_counts, results, last_orders, hands.counts[firsts], starts[firsts])


def _results(counts: Array, stake: int) -> Array:
    """Return the result of each row of counts, with this stake on it."""
    hard = counts @ VALUES
    totals = np.where((counts[:, ACE - 1] > 0) & (hard <= 11), hard + 10, hard)
    return np.asarray(np.clip(totals, _LOWEST, _BUST) - _LOWEST + (stake - 1) * len(_TOTALS))


def unsplit_hands(hands: PlayerHands, plan: RoundPlan, up: int) -> FinishedHands:
    """Return how a hand that is played out with no split ends against an up card."""
    starts = np.where(hands.sizes == 2, plan.unsplit.orders[:, up - 1], 0)
    return finished_hands(hands, plan.unsplit.moves[:, up - 1], starts)


def splits_made(hands: PlayerHands, plan: RoundPlan, up: int) -> Iterator[SplitHands]:
    """Yield the hands of each split that the player makes against an up card."""
    for planned in plan.splits:
        pair_row = hands.rows[copies_of(planned.split.pair, 2)]
        if plan.unsplit.moves[pair_row, up - 1] == SPLIT and planned.plan.is_reached[:, up - 1].any():
            yield _split_hands(hands, planned, up)


def _split_hands(hands: PlayerHands, planned: PlannedSplit, up: int) -> SplitHands:
    split, plan = planned
    moves = plan.moves[:, up - 1]
    starts = np.where(hands.sizes == 2, plan.orders[:, up - 1], 0)
    is_matching = hands.counts[:, split.pair - 1] == 2
    return SplitHands(
        split.pair,
        matching=finished_hands(hands, moves, np.where(is_matching, starts, 0)),
        unmatched=finished_hands(hands, moves, np.where(is_matching, 0, starts)),
        stops=Counter(ends_of_splitting(split.allowed_hands)),
    )
