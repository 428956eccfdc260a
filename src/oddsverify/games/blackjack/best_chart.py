"""The chart of the best first moves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from oddsverify.games.blackjack.analysis import Analysis
from oddsverify.games.blackjack.chart import PLAYS, ROWS, UP_CARDS, WITHOUT_A_ROW, Chart, row_of, total_of
from oddsverify.games.blackjack.shoe import NAMES, Array, Counts, cards_of


def _best_play(worth: Mapping[str, int]) -> str:
    """The letters of the best move, and of the best that may stand in for it."""
    first = max(worth, key=worth.__getitem__)
    plays = {moves[-1]: letters for letters, moves in PLAYS.items() if moves[0] == first}
    return plays[max((move for move in worth if move in plays), key=worth.__getitem__)]


def _cells(
    analysis: Analysis, hands: Iterable[tuple[Counts, int]], row_for: Callable[[tuple[int, ...]], str], is_first: bool
) -> dict[tuple[str, str], str]:
    """The `hands` of one row count by their ways. Unless it `is_first`, a hand may only hit or stand."""
    worth: dict[str, dict[str, Array]] = defaultdict(dict)
    possible: dict[str, Array] = {}
    for hand, ways in hands:
        row, (moves, staked) = row_for(cards_of(hand)), analysis.moves(hand)
        for move in moves if is_first else ("stand", "hit"):
            worth[row][move] = worth[row].get(move, 0) + ways * moves[move]
        possible[row] = possible.get(row, 0) + staked
    return {
        (row, NAMES[up]): _best_play({move: values[up] for move, values in worth[row].items()})
        for row in worth
        for up in np.flatnonzero(possible[row]).tolist()
    }


def best_chart(analysis: Analysis) -> Chart:
    """Pairs have rows of their own, and a natural has none."""
    deals = ((hand, ways) for hand, ways in analysis.deals() if not analysis.is_natural(hand))
    cells = _cells(analysis, deals, row_of, is_first=True)
    # In an odd shoe, only a pair or a longer hand may make some total.
    lacking = {row for row in ROWS for up in UP_CARDS if (row, up) not in cells} - WITHOUT_A_ROW.keys()
    hands = (hand for hand in analysis.hands.numbers if sum(hand) > 1 and total_of(cards_of(hand)) in lacking)
    later = _cells(analysis, ((hand, analysis.shoe.ways(hand)) for hand in hands), total_of, is_first=False)
    cells = later | cells
    return Chart({(row, up): cells[row, up] for row in ROWS for up in UP_CARDS if (row, up) in cells})
