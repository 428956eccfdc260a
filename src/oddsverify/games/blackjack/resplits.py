"""Bounds on the table of the rounds with a split, from a finite shoe, where resplits put the exact one out of reach.

Three or four hands can share a shoe in too many ways to list. But in an infinite shoe they are independent once the
dealer's total is given, and `mixtures` bounds a finite shoe by many infinite ones. There is one such sum, a *part*,
for each pair, up card and number of hands. It is an array, with the stakes wagered as rows and the gross as columns.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from oddsverify.arithmetic.bounds import Bounds
from oddsverify.counting.progress import working
from oddsverify.games.blackjack.analysis import RoundAnalysis
from oddsverify.games.blackjack.cards import ACE, TEN, VALUES, Array, Counts, copies_of, plus
from oddsverify.games.blackjack.dealer import DEALER_TOTALS, distinct_rows
from oddsverify.games.blackjack.mixtures import DealSizes, FiniteShoeSum, ScaledShoes, shoes_in_level
from oddsverify.games.blackjack.quadrature import TOP_LEVEL
from oddsverify.games.blackjack.results import STAKE_OF_RESULT, RoundOutcome, SplitHands, gross_of_results
from oddsverify.wagers.many_rounds.enclosing import NEGLIGIBLE

# The parts are refined until the bounds on the chance of each prize and of each net win are within both of these. The
# first gives a rare prize its four digits, and the second gives them to a thousand rounds.
_RELATIVE_WIDTH = 5e-5
_ABSOLUTE_WIDTH = 5e-8
_MOST_SHOES = 5_000_000  # Refining stops after so many, which take half a minute. Only small shoes need them all.
_SHOES_AT_ONCE = 256  # The chances of all the hands in so many shoes stay in the processor's cache.
_SHOES_IN_A_PRODUCT = 512  # And so do the polynomials of so many.

# For each outcome, as the stakes wagered and the gross, its chance in each of some shoes.
Polynomial = dict[tuple[int, int], Array]


class _CardSets:
    """Some sets of cards that can be drawn from a shoe, each in so many `orders`, in `groups` to be added up."""

    def __init__(self, copies: Counts, counts: Array, orders: Array, groups: Array) -> None:
        kept = np.flatnonzero((counts <= copies).all(axis=1) & (orders > 0))
        kept = kept[np.argsort(groups[kept], kind="stable")]
        self.counts = counts[kept]
        self.sizes = self.counts.sum(axis=1)
        shares = np.array(copies) / sum(copies)
        self._chances = orders[kept] * (shares**self.counts).prod(axis=1)
        names, firsts = np.unique(groups[kept], return_index=True)
        self._groups = dict(zip(names.tolist(), map(slice, firsts, [*firsts[1:], None]), strict=False))
        # Few sets differ in just the low values, or in just the high ones, so each half has a small table.
        self._halves = [_Half(self.counts, values) for values in (slice(0, 4), slice(4, 10))]

    def chances(self, shoes: ScaledShoes) -> dict[int, Array]:
        """Return each group's chance, with a row for each node of the shrinkage rule and a column for each shoe."""
        (low, low_columns), (high, high_columns) = (half.scales(shoes) for half in self._halves)
        by_shrinkage = self._chances * shoes.shrinkage.nodes[:, None] ** self.sizes
        sums = np.empty((len(self._groups), len(by_shrinkage), len(shoes.weights)), complex)
        for start in range(0, len(shoes.weights), _SHOES_AT_ONCE):
            batch = slice(start, start + _SHOES_AT_ONCE)
            scales = low.take(low_columns[batch], axis=1)[self._halves[0].rows]
            scales *= high.take(high_columns[batch], axis=1)[self._halves[1].rows]
            for place, rows in enumerate(self._groups.values()):
                # Real and imaginary parts are taken as columns of their own, which makes this a real product.
                sums[place, :, batch] = (by_shrinkage[:, rows] @ scales[rows].view(float)).view(complex)
        return dict(zip(self._groups, sums, strict=True))


class _Half:
    """The different counts that some sets of cards have of some `values`. `rows` says which each set has."""

    def __init__(self, counts: Array, values: slice) -> None:
        self._values = values
        self._counts, self.rows = distinct_rows(counts[:, values])

    def scales(self, shoes: ScaledShoes) -> tuple[Array, Array]:
        """Return a table of what the shoes multiply the chance of each row by, and each shoe's column in it."""
        choices, columns = distinct_rows(shoes.choices[:, self._values])
        table = np.ones((len(self._counts), len(choices)), complex)
        for nodes, counts, chosen in zip(shoes.nodes[self._values], self._counts.T, choices.T, strict=True):
            powers = np.vander(nodes[chosen], counts.max(initial=0) + 1, increasing=True)
            table *= np.ascontiguousarray(powers.T)[counts]
        return table, columns


class _SplitPart:
    """The rounds in which a `split` against an `up` card ends with so many `hands`.

    The up card and one card of the pair for each hand are set aside, and `copies` are the cards that are left.
    """

    def __init__(self, analysis: RoundAnalysis, up: int, split: SplitHands, hands: int, copies: Counts) -> None:
        self._hands = hands
        self._gross = gross_of_results(analysis.rules).T.tolist()
        self._shape = _shape_of_table(analysis)
        set_aside = plus(copies_of(split.pair, hands), up)
        self._chance_of_set_aside = analysis.shoe.ways(set_aside) / math.perm(sum(analysis.shoe.copies), hands + 1)
        self._ways_by_unmatched = {known: ways for (count, known), ways in split.stops.items() if count == hands}

        first_card = copies_of(split.pair, 1)
        self._matching, self._unmatched = (
            _CardSets(copies, kind.counts - first_card, kind.orders, kind.results)
            for kind in (split.matching, split.unmatched)
        )
        self._dealer = _dealer_draws(analysis, up, copies)

        player_counts = np.vstack([self._matching.counts, self._unmatched.counts])
        most_by_value = hands * player_counts.max(axis=0, initial=0) + self._dealer.counts.max(axis=0, initial=0)
        most = hands * player_counts.sum(axis=1).max(initial=0) + self._dealer.sizes.max(initial=0)
        sizes = DealSizes(hands + 1, 3 * (hands + 1), max(int(most), hands + 1), most_by_value.tolist())
        # A term is rounded with each of its cards, in the sum over each hand, and in the sum over the shoes.
        roundings = 8 * sizes.most + hands * (len(player_counts) + 200) + len(self._dealer.counts) + 10_000
        self.sums = FiniteShoeSum(copies, sizes, self._sum_over, roundings)

    def _sum_over(self, shoes: ScaledShoes) -> Array:
        """Return the chance of each outcome in these infinite shoes, added up with their weights."""
        draws = [kind.chances(shoes) for kind in (self._matching, self._unmatched, self._dealer)]
        weights = np.outer(shoes.shrinkage.weights, shoes.weights) * self._chance_of_set_aside
        table = np.zeros(self._shape)
        for start in range(0, len(shoes.weights), _SHOES_IN_A_PRODUCT):
            batch = slice(start, start + _SHOES_IN_A_PRODUCT)
            matching, unmatched, dealer = (
                {group: chances[:, batch].ravel() for group, chances in kind.items()} for kind in draws
            )
            for ending, chances in dealer.items():
                gross = self._gross[ending]
                shoe_weights = weights[:, batch].ravel() * chances
                table += self._outcomes(_polynomial(matching, gross), _polynomial(unmatched, gross), shoe_weights)
        return table

    def _outcomes(self, matching: Polynomial, unmatched: Polynomial, weights: Array) -> Array:
        """Return the weighted sum, over the shoes, of the chances of the outcomes of all the hands together."""
        free = _plus(matching, unmatched)  # A hand that takes its second card once the splitting is over.

        @cache
        def together(free_hands: int, unmatched_hands: int) -> Polynomial:
            if free_hands + unmatched_hands == 1:
                return free if free_hands else unmatched
            if unmatched_hands:
                return _times(together(free_hands, unmatched_hands - 1), unmatched)
            return _times(together(free_hands - 1, 0), free)

        # The hands are taken in two halves, so that the largest product and the sum over the shoes are one of matrices.
        half = self._hands // 2
        second_halves: dict[int, Polynomial] = defaultdict(dict)  # By the unmatched hands in the first half.
        for known, ways in self._ways_by_unmatched.items():
            in_second = min(known, self._hands - half)
            second = together(self._hands - half - in_second, in_second)
            counted = {outcome: ways * chances for outcome, chances in second.items()}
            second_halves[known - in_second] = _plus(second_halves[known - in_second], counted)
        table = np.zeros(self._shape)
        for in_first, second in second_halves.items():
            first = together(half - in_first, in_first)
            if first and second:
                sums = (np.array(list(first.values())) * weights) @ np.array(list(second.values())).T
                outcomes = np.array(list(first))[:, None] + np.array(list(second))
                np.add.at(table, (outcomes[..., 0], outcomes[..., 1]), sums.real)
        return table


def _dealer_draws(analysis: RoundAnalysis, up: int, copies: Counts) -> _CardSets:
    """Return the cards that the dealer may add to an up card, grouped by the columns of `gross_of_results`."""
    bust = len(DEALER_TOTALS)
    draws = [
        (plus(hand.cards, up, -1), hand.orders[up - 1], min(hand.total - DEALER_TOTALS.start, bust))
        for hand in analysis.dealer.hands
        if hand.orders[up - 1]
    ]
    if up in (ACE, TEN) and not analysis.rules.peek:
        draws.append((copies_of(ACE + TEN - up, 1), 1, bust + 1))
    counts, orders, endings = ([draw[place] for draw in draws] for place in range(3))
    return _CardSets(copies, np.array(counts, int).reshape(-1, len(VALUES)), np.array(orders), np.array(endings))


def _polynomial(chances_by_result: dict[int, Array], gross: Sequence[int]) -> Polynomial:
    """Return the polynomial of one hand, given what each result is paid."""
    polynomial: Polynomial = {}
    for result, chances in chances_by_result.items():
        outcome = int(STAKE_OF_RESULT[result]), gross[result]
        polynomial[outcome] = polynomial[outcome] + chances if outcome in polynomial else chances
    return polynomial


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    return first | second | {outcome: first[outcome] + second[outcome] for outcome in first.keys() & second.keys()}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    """Return the polynomial of two independent sets of hands together."""
    product: Polynomial = {}
    for (wagered, gross), chances in first.items():
        for (more_wagered, more_gross), other_chances in second.items():
            outcome = wagered + more_wagered, gross + more_gross
            if outcome in product:
                product[outcome] += chances * other_chances
            else:
                product[outcome] = chances * other_chances
    return product


def _shape_of_table(analysis: RoundAnalysis) -> tuple[int, int]:
    """Return the shape of an array with room for every hand to be doubled and won."""
    return 2 * analysis.rules.max_hands + 1, 4 * analysis.rules.max_hands + 1


def _parts(analysis: RoundAnalysis, splits: Sequence[tuple[int, SplitHands]]) -> Iterator[FiniteShoeSum]:
    """Yield the sums of the parts that the shoe has the cards for."""
    for up, split in splits:
        for hands in sorted({hands for hands, _ in split.stops}):
            copies = plus(plus(analysis.shoe.copies, up, -1), split.pair, -hands)
            if min(copies) >= 0 and sum(copies) > hands:
                yield _SplitPart(analysis, up, split, hands, copies).sums


@working("Bounding the resplits")
def bounds_on_splits(analysis: RoundAnalysis, splits: Sequence[tuple[int, SplitHands]]) -> dict[RoundOutcome, Bounds]:
    """Return bounds on the chance of a split with each outcome that may happen, given each up card's `splits`."""
    parts = list(_parts(analysis, splits))
    if not parts:
        return {}
    _refine(parts)

    bounds = {}
    for wagered, gross in np.argwhere(sum(part.high for part in parts)).tolist():
        low = sum(Fraction(part.low[wagered, gross]) for part in parts)
        high = sum(Fraction(part.high[wagered, gross]) for part in parts)
        bounds[RoundOutcome(wagered, gross)] = Bounds(
            max(low - NEGLIGIBLE, Fraction(0)), high + NEGLIGIBLE
        )  # For underflow.
    return bounds


def _refine(parts: Sequence[FiniteShoeSum]) -> None:
    """Raise the levels of the parts until the bounds are close enough, always where that helps most for the work.

    Only the part of a width that a higher level can take away counts here.
    """
    # This matrix adds up a part's outcomes by their prize, and by their net win.
    wagered, gross = np.indices(parts[0].high.shape).reshape(2, -1)
    margins = np.hstack([amounts[:, None] == np.unique(amounts) for amounts in (gross, gross - wagered)]).astype(float)
    spare_shoes = _MOST_SHOES
    while spare_shoes > 0:
        highs = np.array([part.high.ravel() for part in parts]) @ margins
        widths = np.array([np.maximum(part.high - part.low - 2 * part.error, 0).ravel() for part in parts]) @ margins
        allowed = np.minimum(_RELATIVE_WIDTH * highs.sum(axis=0), _ABSOLUTE_WIDTH)
        too_wide = widths.sum(axis=0) > allowed
        harms = (widths[:, too_wide] / allowed[too_wide]).sum(axis=1)
        work = np.array([shoes_in_level(part.level + 1) if part.level < TOP_LEVEL else np.inf for part in parts])
        best = int(np.argmax(harms / work))
        if not harms[best] / work[best]:
            return
        parts[best].raise_level()
        spare_shoes -= work[best]
