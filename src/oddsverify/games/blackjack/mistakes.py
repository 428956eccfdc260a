"""What a strategy's mistakes cost, beside the best play.

A mistake costs the chance that the strategy comes to it, times what the move gives up if the best play follows.
Summed over a round those differences telescope, so the costs add up to the whole difference in the house edge.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.games.blackjack.analysis import Analysis
from oddsverify.games.blackjack.chart import row_of
from oddsverify.games.blackjack.following import Following
from oddsverify.games.blackjack.hands import MOVES, SPLIT
from oddsverify.games.blackjack.shoe import NAMES, Counts, cards_of, written
from oddsverify.games.exhibits import Cell, Exhibit, Shown

_MOST_LISTED = 20
_AFTER_SPLIT = "the play of the split hands"


class Mistake(NamedTuple):
    """In a `row` of a chart against an `up` card, the move `played` where another is `best`."""

    row: str
    up: str
    played: str
    best: str


def _costs_by_hand(analysis: Analysis, following: Following) -> Iterator[tuple[Mistake, Counts, Fraction]]:
    plan, hands, shoe = following.unsplit, list(analysis.hands.numbers), analysis.shoe
    for row in np.flatnonzero(plan.orders.any(axis=1)).tolist():
        hand = hands[row]
        worth, _ = analysis.moves(hand)
        for up in np.flatnonzero(plan.orders[row]).tolist():
            played = MOVES[plan.moves[row, up]]
            best = max(worth, key=lambda move: worth[move][up])
            losses = {(played, best): worth[best][up] - worth[played][up]}
            if played == MOVES[SPLIT]:
                losses[_AFTER_SPLIT, ""] = worth[played][up] - following.first_values[hand][up]
            for moves, loss in losses.items():
                if loss:
                    cost = Fraction(int(plan.orders[row, up]) * shoe.ways(hand), shoe.rests[0]) * loss
                    yield Mistake(row_of(cards_of(hand)), NAMES[up], *moves), hand, cost


def mistakes(analysis: Analysis, following: Following) -> list[tuple[Mistake, Counts, Fraction]]:
    """Dearest first, each with the hand in which it costs the most, and its cost in all hands."""
    costs: dict[Mistake, dict[Counts, Fraction]] = defaultdict(dict)
    for mistake, hand, cost in _costs_by_hand(analysis, following):
        costs[mistake][hand] = cost
    listed = [(one, max(own, key=own.__getitem__), sum(own.values(), Fraction(0))) for one, own in costs.items()]
    return sorted(listed, key=lambda found: -found[2])


def exhibit_of_mistakes(analysis: Analysis, following: Following) -> Exhibit:
    found = mistakes(analysis, following)
    rows: list[list[Cell]] = [
        [*mistake, written(cards_of(hand)), Shown(cost, "percent")] for mistake, hand, cost in found[:_MOST_LISTED]
    ]

    def add_sum(title: str, value: Fraction) -> None:
        rows.append([title, "", "", "", "", Shown(value, "percent")])

    if others := [cost for _, _, cost in found[_MOST_LISTED:]]:
        add_sum(f"{len(others):,} more", sum(others, Fraction(0)))
    add_sum("all mistakes", sum((cost for _, _, cost in found), Fraction(0)))
    add_sum("the edge under the best play", analysis.house_edge())
    note = (
        "A cost is what the mistake adds to the house edge. The best play looks at the cards and not just at their "
        "total, so even the best chart has some. All that goes wrong after a split is counted under its pair."
    )
    return Exhibit("What the mistakes cost", ["Hand", "Up card", "Played", "Best", "Dearest with", "Cost"], rows, note)
