"""Pictures of particular games. Each function returns its Axes, and draws on `ax` if given one."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from oddsverify.arithmetic.bounds import middle
from oddsverify.arithmetic.printing import format_number, percent
from oddsverify.games.blackjack.chart import UP_CARDS, Chart, legend, letters_in
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.plot_subjects import chart_to_draw, ranges_to_draw, round_to_draw
from oddsverify.games.slots.game import Slot
from oddsverify.reports.drawing import axes_for, in_percent

_COLOURS = {"stand": "#f6e27f", "hit": "#f4f4f4", "double": "#8fd3b6", "split": "#9cc3ee", "surrender": "#eda6a0"}


def plot_board(position: Mines | MinesRound, *, ax: Any = None) -> Any:
    """A mines `position`, at the start or in play, shaded by each cell's chance of being safe; on `ax` if given.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> plot_board(Mines.no_three_square(3).start().reveal((0, 0))).get_ylabel()
    'Row'
    """
    play = round_to_draw(position)
    boards = play.game.boards
    revealed = play.revealed
    available = play.available
    chances = {cell: play.safe_probability(cell) for cell in boards.cells}
    ax = axes_for(ax, (1.6 + 0.9 * boards.columns, 0.6 + 0.9 * boards.rows))
    shades = np.ma.masked_array([float(chance) for chance in chances.values()], [cell in revealed for cell in chances])
    palest = max(0, float(shades.min()) - 0.02)
    darkest = min(1, float(shades.max()) + 0.02)
    image = ax.imshow(shades.reshape(boards.rows, -1), cmap="YlGn", vmin=palest, vmax=darkest)
    for (row, column), chance in chances.items():
        note = "revealed" if (row, column) in revealed else percent(chance, 1)
        if (row, column) not in (*revealed, *available):
            note += "\ndisabled"
        dark = (row, column) not in revealed and image.norm(float(chance)) > 0.6
        ax.text(column, row, note, ha="center", va="center", color="white" if dark else "black", fontsize=9)
    ax.hlines(np.arange(boards.rows + 1) - 0.5, -0.5, boards.columns - 0.5, color="grey", linewidth=0.8)
    ax.vlines(np.arange(boards.columns + 1) - 0.5, -0.5, boards.rows - 0.5, color="grey", linewidth=0.8)
    ax.set(xticks=range(boards.columns), yticks=range(boards.rows), xlabel="Column", ylabel="Row")
    in_percent(ax.figure.colorbar(image, ax=ax, label="Chance of being safe").ax.yaxis)
    return ax


def plot_wins(slot: Slot, *, ax: Any = None, buy: str | None = None) -> Any:
    """The return and the odds of each range of wins in a whole round of a `slot`, drawn on the Axes `ax` if given.

    With the name of a `buy`, the round is the one that it starts.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> plot_wins(Slot([["A", "B", "B"]] * 3, {"A": {3: 10}, "B": {3: 2}}, rows=1)).get_ylabel()
    'Win, in total bets'
    """
    subject, ranges = ranges_to_draw(slot, buy)
    ax = axes_for(ax, (7, 1.2 + 0.32 * len(ranges)))
    returns = [middle(wins.rtp) for wins in ranges]
    bars = ax.barh(range(len(ranges)), list(map(float, returns)), tick_label=[wins.name for wins in ranges])
    odds = [format_number(middle(wins.chance), "one-in", 1) for wins in ranges]
    ax.bar_label(bars, [f"{percent(rtp, 2)}, won {won}" for rtp, won in zip(returns, odds, strict=True)], padding=3)
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.55)
    ax.set(xlabel=f"Return of {subject}, {percent(sum(returns, Fraction(0)), 2)} in all", ylabel="Win, in total bets")
    in_percent(ax.xaxis)
    return ax


def plot_chart(game: Blackjack | Chart, *, ax: Any = None) -> Any:
    """The strategy chart of a blackjack `game`, with a colour for each move; on `ax` if given.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> plot_chart(Blackjack(decks=None)).get_xlabel()
    "Dealer's up card"
    """
    chart = chart_to_draw(game)
    totals = list(dict.fromkeys(total for total, _ in chart))
    ax = axes_for(ax, (4.6, 1 + 0.21 * len(totals)))
    for (total, up), move in chart.items():
        row = totals.index(total)
        column = UP_CARDS.index(up)
        ax.barh(row, 1, height=1, left=column - 0.5, color=_COLOURS[move], edgecolor="white")
        ax.text(column, row, letters_in(chart, total, up), ha="center", va="center_baseline", fontsize=9)
    kinds = [total.split()[0] for total in totals]
    for row in range(1, len(totals)):
        if kinds[row] != kinds[row - 1]:
            ax.axhline(row - 0.5, color="black", linewidth=0.8)
    ax.set_xticks(range(len(UP_CARDS)), UP_CARDS)
    ax.set_yticks(range(len(totals)), totals)
    ax.set(xlabel="Dealer's up card", xlim=(-0.5, len(UP_CARDS) - 0.5), ylim=(len(totals) - 0.5, -0.5))
    keys = ", ".join(key.replace(" ", "\N{NO-BREAK SPACE}") for key in legend(chart).split(", "))
    ax.set_title(keys, fontsize=9, wrap=True)
    ax.tick_params(length=0, labeltop=True)
    ax.spines[:].set_visible(False)
    return ax
