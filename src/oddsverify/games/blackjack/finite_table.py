"""The exact table of outcomes for a finite shoe, in which each hand changes the chances of the others and the dealer.

A *holding* is the cards of all the player's hands together, with the hands' results. The holdings of a split are made
by adding one hand at a time, and the dealer then draws from what each leaves. All of it is in whole numbers.

Most of a hand's endings are busts, and those are never listed. A hand busts unless it ends in some other way. So every
hand is first counted as lost, whatever follows its first two cards, and cards of which nothing is known may as well
still be in the shoe. Each other ending then counts once for its own outcome, and minus once for that loss.

Two hands have few enough holdings to list. Three or four from a real shoe do not, and `resplits` then gives bounds.
The mean and the variance are exact even so, since those never need more than two hands at a time.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np

from oddsverify.counting.progress import with_progress
from oddsverify.games.blackjack.analysis import RoundAnalysis
from oddsverify.games.blackjack.cards import VALUES
from oddsverify.games.blackjack.dealer import weights_of_dealer_endings
from oddsverify.games.blackjack.holdings import (
    Holdings,
    beside_cards,
    counts_in,
    hands_by_result,
    in_shoe,
    merged,
    of_one_hand,
    paired,
)
from oddsverify.games.blackjack.results import (
    SINGLE_BUST,
    STAKE_OF_RESULT,
    FinishedHands,
    RoundOutcome,
    SplitHands,
    Table,
    gross_of_results,
    splits_made,
    unsplit_hands,
)
from oddsverify.games.blackjack.splits import RoundPlan

# Limits on the pairs of holdings that are put together. A million take under a second.
_MOST_PAIRS_FOR_RESPLITS = 1_000_000  # In all, for an exact table. It is low so that a real shoe fails at once.
_MOST_PAIRS_AT_ONCE = 20_000_000  # These take about 2 GB.


class TooManyHoldings(Exception):
    """The hands of a split can be dealt in too many ways to list."""


class FiniteRound:
    """A round from a finite shoe, played by a plan. Each of its tables has just the part in which hands are played.

    `splits` has each split that the player makes, with the up card against which it is made.
    """

    def __init__(self, analysis: RoundAnalysis, plan: RoundPlan) -> None:
        self._analysis = analysis
        self._plan = plan
        self._shoe = analysis.shoe
        self.splits = [(up, split) for up in VALUES for split in splits_made(analysis.hands, plan, up)]
        # The largest splits come first, so that a table that is out of reach is given up early.
        self.splits.sort(key=lambda made: -len(made[1].unmatched.orders))

    def exact_table(self) -> Table:
        """Return the table. Raises `TooManyHoldings`, before much work is done, if resplits put it out of reach."""
        spare_pairs = _MOST_PAIRS_FOR_RESPLITS

        def holdings_of(split: SplitHands) -> Iterator[Holdings]:
            nonlocal spare_pairs
            unmatched = _with_busts_unlisted(split.unmatched)
            free = merged([_with_busts_unlisted(split.matching), unmatched])
            for (hand_count, known_unmatched), ways in split.stops.items():
                holdings, *other_hands = [unmatched] * known_unmatched + [free] * (hand_count - known_unmatched)
                for hand in other_hands:
                    if hand_count > 2:
                        spare_pairs -= len(holdings.cards) * len(hand.cards)
                    if spare_pairs < 0:
                        raise TooManyHoldings
                    holdings = self._paired(holdings, hand)
                yield beside_cards(holdings, split.pair, 0, ways)

        return self._table(self.splits, holdings_of)

    def unsplit_table(self) -> Table:
        """Return the part of the table in which no pair is split."""
        return self._table([], self._two_at_a_time)

    def moment_table(self) -> Table:
        """Return a stand-in for the table, over which the net win and its square have their true sums.

        Its entries are no chances, and some are negative. Raises `TooManyHoldings` if even two hands are too many.
        """
        return self._table(self.splits, self._two_at_a_time)

    def _paired(self, first: Holdings, second: Holdings) -> Holdings:
        """Return the holdings of two sets of hands together. Raises `TooManyHoldings` if memory would not hold them."""
        if len(first.cards) * len(second.cards) > _MOST_PAIRS_AT_ONCE:
            raise TooManyHoldings
        return in_shoe(paired(first, second), self._shoe)

    def _two_at_a_time(self, split: SplitHands) -> Iterator[Holdings]:
        """Yield holdings of one or two hands, which together have the split's mean net win and its mean square."""
        kinds = [_with_busts_unlisted(split.matching), _with_busts_unlisted(split.unmatched)]
        for watched, terms in _moment_terms(split.ends).items():
            hands = [kinds[kind] for kind in watched]
            holdings = self._paired(*hands) if len(hands) == 2 else hands[0]
            for further, times in terms.items():
                if times:
                    yield in_shoe(beside_cards(holdings, split.pair, further, times), self._shoe)

    def _table(
        self, splits: Sequence[tuple[int, SplitHands]], holdings_of: Callable[[SplitHands], Iterator[Holdings]]
    ) -> Table:
        """Return the table of the hands that are not split, and of the holdings that are given for each split."""
        hands = self._analysis.hands
        unsplit = {up: _with_busts_unlisted(unsplit_hands(hands, self._plan, up)) for up in VALUES}
        holdings = {up: [in_shoe(unsplit[up], self._shoe)] for up in VALUES}
        for up, split in splits:
            holdings[up] += holdings_of(split)
        table: Table = defaultdict(Fraction)
        for up in with_progress(VALUES, "up cards"):
            for outcome, chance in self._against_the_dealer(merged(holdings.pop(up)), up).items():
                table[outcome] += chance
        return table

    def _against_the_dealer(self, holdings: Holdings, up: int) -> dict[RoundOutcome, Fraction]:
        """Return the chance of an up card together with each outcome of these holdings, which are sorted by results."""
        if not len(holdings.cards):
            return {}
        gross = gross_of_results(self._analysis.rules).T.tolist()
        dealer_hands = self._analysis.dealer.hands
        distinct_cards, which_cards = np.unique(holdings.cards, return_inverse=True)
        gone = counts_in(distinct_cards)
        longest_dealer = max((hand.size for hand in dealer_hands), default=2)
        shoe = replace(self._shoe, depth=int(gone.sum(axis=1).max()) + longest_dealer)
        dealer = weights_of_dealer_endings(shoe, dealer_hands, up, gone)[:, : len(gross)]
        chances = shoe.ways_of_rows(gone)[which_cards] * holdings.orders

        firsts = np.flatnonzero(np.diff(holdings.results, prepend=-1))
        stakes = STAKE_OF_RESULT.tolist()
        weights_by_endings: Counter[tuple[int, tuple[tuple[int, int], ...]]] = Counter()
        for hand_counts, rows, ways in zip(
            hands_by_result(holdings.results[firsts]).tolist(),
            np.split(which_cards, firsts[1:]),
            np.split(chances, firsts[1:]),
            strict=True,
        ):
            ended = [result for result, count in enumerate(hand_counts) if result != SINGLE_BUST for _ in range(count)]
            for paid, weight in zip(gross, ways @ dealer[rows], strict=True):
                endings = tuple(sorted((stakes[result], paid[result]) for result in ended))
                weights_by_endings[hand_counts[SINGLE_BUST], endings] += weight

        weights: Counter[RoundOutcome] = Counter()
        for (lost_hands, endings), weight in weights_by_endings.items():
            for outcome, times in _outcomes_counted(lost_hands, endings).items():
                weights[outcome] += times * weight
        return {outcome: Fraction(weight, shoe.denominators[0]) for outcome, weight in weights.items()}


def _with_busts_unlisted(finished: FinishedHands) -> Holdings:
    """Return the holdings of one hand, with its first two cards, as lost, in place of its busts on a single stake."""
    is_listed = finished.results != SINGLE_BUST
    lost = np.full(len(finished.first_orders), SINGLE_BUST)
    return merged(
        [
            of_one_hand(finished.counts[is_listed], finished.results[is_listed], finished.orders[is_listed]),
            of_one_hand(finished.first_counts, lost, finished.first_orders),
        ]
    )


@cache
def _outcomes_counted(lost_hands: int, endings: tuple[tuple[int, int], ...]) -> dict[RoundOutcome, int]:
    """Return how often a holding counts for each outcome, given its hands that count as lost and the others' endings.

    An ending is a stake and a gross. It counts once for itself, and minus once for the loss of a single stake.

    >>> _outcomes_counted(1, ((2, 4),))
    {RoundOutcome(wagered=3, gross=4): 1, RoundOutcome(wagered=2, gross=0): -1}
    """
    if not endings:
        return {RoundOutcome(lost_hands, 0): 1}
    stake, gross = endings[0]
    counted: Counter[RoundOutcome] = Counter()
    for others, times in _outcomes_counted(lost_hands, endings[1:]).items():
        counted[RoundOutcome(others.wagered + stake, others.gross + gross)] += times
        counted[RoundOutcome(others.wagered + 1, others.gross)] -= times
    return dict(counted)


def _moment_terms(ends: dict[tuple[int, int], int]) -> dict[tuple[int, ...], Counter[int]]:
    """Return how often one or two watched hands count, by their kinds and by the further cards of the pair gone.

    Kind 0 is a hand whose second card matches the pair, and kind 1 is any other. The net win of n hands is the sum of
    the net wins of each two, less n - 2 times that of each one, and the same is true of its square.

    A hand that is not watched matters only by its first two cards. Those are two of the pair if it matches. If not,
    they are one of the pair and anything, less two of the pair, which gives binomial coefficients of alternating sign.
    """
    terms: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for (matches, others), ways in ends.items():
        for watched in ((0,), (1,), (0, 0), (0, 1), (1, 1)):
            choices = math.comb(matches, watched.count(0)) * math.comb(others, watched.count(1))
            times = ways * choices * (1 if len(watched) == 2 else 2 - matches - others)
            if not times:
                continue
            unwatched_others = others - watched.count(1)
            known_cards = 2 * (matches - watched.count(0)) + unwatched_others
            for more in range(unwatched_others + 1):
                terms[watched][known_cards + more] += times * (-1) ** more * math.comb(unwatched_others, more)
    return terms
