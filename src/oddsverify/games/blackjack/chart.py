"""The strategy chart: the best first move for each two-card total."""

from collections.abc import Iterator, Mapping

from oddsverify.games.blackjack.analysis import Analysis
from oddsverify.games.blackjack.shoe import NAMES, Array, Counts, best_total, pips

UP_CARDS = (*NAMES[1:], NAMES[0])
LETTERS = {"stand": "S", "hit": "H", "double": "D", "split": "P", "surrender": "R"}


class Chart(Mapping[tuple[str, str], str]):
    """What `Blackjack.chart` gives: `moves` by total and up card, as in `chart["hard 11", "6"]`. It prints as a table.

    >>> from oddsverify.games import Blackjack
    >>> Blackjack(decks=None).chart()["pair 8", "T"]
    'split'
    """

    def __init__(self, moves: Mapping[tuple[str, str], str]) -> None:
        self._moves = dict(moves)

    def __getitem__(self, cell: tuple[str, str]) -> str:
        if isinstance(cell, tuple) and len(cell) == 2:
            total, up = (str(part).replace("pair 10", "pair T") for part in cell)
            if move := self._moves.get((total, {"10": "T", "1": "A"}.get(up, up))):
                return move
        raise KeyError(f"no cell {cell!r}: give a row and an up card, such as ('hard 11', '6') or ('pair T', 'A')")

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._moves)

    def _table(self, form: str) -> str:
        from tabulate import tabulate

        return tabulate(chart_rows(self), ["", *UP_CARDS], form, disable_numparse=True)

    def __repr__(self) -> str:
        return f"{self._table('simple')}\n\n{legend(self)}"

    def _repr_html_(self) -> str:
        return f"{self._table('html')}<p>{legend(self)}</p>"


def chart_rows(chart: Chart) -> list[list[str]]:
    totals = dict.fromkeys(total for total, _ in chart)
    return [[total, *(LETTERS.get(chart.get((total, up), ""), "") for up in UP_CARDS)] for total in totals]


def legend(chart: Chart) -> str:
    return ", ".join(f"{letter} {move}" for move, letter in LETTERS.items() if move in chart.values())


def _row(hand: Counts) -> tuple[int, int, str]:
    """Its place in the chart, and its name."""
    if 2 in hand:
        return 2, (hand.index(2) - 1) % 10, f"pair {NAMES[hand.index(2)]}"
    total = best_total(pips(hand), hand[0])
    return hand[0], total, f"{'soft' if hand[0] else 'hard'} {total}"


def chart_of(analysis: Analysis) -> Chart:
    """The hands of one total count by their chances. Pairs have rows of their own, and a natural has none."""
    worth: dict[tuple[int, int, str], dict[str, Array]] = {}
    possible: dict[tuple[int, int, str], Array] = {}
    for hand, ways in analysis.deals():
        moves, staked = analysis.moves(hand)
        if len(moves) > 1:
            row = _row(hand)
            sums = worth.setdefault(row, {})
            sums |= {move: sums.get(move, 0) + ways * values for move, values in moves.items()}
            possible[row] = possible.get(row, 0) + staked
    cells = ((row, up, NAMES.index(up)) for row in sorted(worth) for up in UP_CARDS)
    return Chart(
        {
            (row[2], up): max(worth[row], key=lambda move: worth[row][move][at])
            for row, up, at in cells
            if possible[row][at]
        }
    )
