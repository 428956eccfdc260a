"""The picture of a bankroll over time."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from oddsverify.games.bankroll.game import Bankroll, net_paths, rounds_to_draw
from oddsverify.reports.drawing import axes_for

_LEVELS = [Fraction(1, 40), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(39, 40)]
_MOMENTS_BETWEEN_WALLS = 200  # They all come from one pass through the rounds.
_MOMENTS_WITHOUT_WALLS = 25  # Each is a sum of its own.


def plot_bankroll(play: Bankroll, *, ax: Any = None) -> Any:
    """The balance of a `play` from `bankroll` as the rounds go by, on `ax` if given. With no start, it is the profit.

    A line is the median. Bands hold the middle 50% and 95% of players, including those who have stopped.
    A player who has passed the goal is drawn at it.

    Returns the matplotlib `Axes`. Raises `OddsError` if the play has no number of rounds.

    >>> import oddsverify as ov
    >>> plot_bankroll(ov.bankroll(ov.Bet.from_multipliers({0: 1, 2: 1}), start=5, rounds=20)).get_ylabel()
    'Balance'
    """
    rounds = rounds_to_draw(play)
    count = _MOMENTS_WITHOUT_WALLS if play.start is None else _MOMENTS_BETWEEN_WALLS
    moments = sorted({rounds * part // count for part in range(count + 1)})
    paths = net_paths(play, moments, _LEVELS)
    start = float(play.start or 0)
    top = np.inf if play.goal is None else float(play.goal)
    lowest, low_quartile, low_median, _, _ = np.minimum(start + paths.low, top).T
    _, _, high_median, high_quartile, highest = np.minimum(start + paths.high, top).T

    ax = axes_for(ax)
    ax.fill_between(moments, lowest, highest, color="C0", alpha=0.15, linewidth=0, label="95% of players")
    ax.fill_between(moments, low_quartile, high_quartile, color="C0", alpha=0.35, linewidth=0, label="50% of players")
    ax.plot(moments, low_median, color="C0", label="Median")
    if not np.array_equal(low_median, high_median):  # Payouts were rounded, and the median lies between two lines.
        ax.plot(moments, high_median, color="C0")
    ax.axhline(start, color="grey", linewidth=0.8, linestyle=":")
    if play.goal is not None:
        ax.axhline(top, color="C2", linewidth=1, linestyle="--", label="Goal")
    ax.set(xlabel="Rounds", ylabel="Profit" if play.start is None else "Balance", xlim=(0, rounds))
    ax.xaxis.get_major_locator().set_params(integer=True)
    if play.start is not None:
        ax.set_ylim(bottom=0)
    ax.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax
