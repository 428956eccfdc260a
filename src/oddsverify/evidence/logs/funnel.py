"""The picture of a checked log.

A *group* is the rounds of one bet at one stake. Its *tolerance* is how far an honest return may stray from the expected
one. That narrows with the square root of the rounds, and so draws a funnel.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.printing import in_full
from oddsverify.errors import OddsError, short_repr
from oddsverify.evidence.logs.bets import LogBet
from oddsverify.evidence.logs.checking import LogCheck
from oddsverify.evidence.logs.groups import LogGroup
from oddsverify.reports.drawing import MOST_DRAWN, as_label, axes_for, in_percent

_MOST_LABELLED = 12  # With more points than this, their labels would crowd each other.


def _label_stakes(ax: Any, groups: list[LogGroup]) -> None:
    """Write each group's stake beside its point."""
    for group in groups:
        ax.annotate(
            f"stake {in_full(group.stake)}",
            (group.rounds, float(group.rtp)),
            xytext=(8, 2),
            textcoords="offset points",
            fontsize=8,
        )


def _pooled_points(ax: Any, bets: list[LogBet], colours: dict[str, str]) -> None:
    """Draw a diamond for each bet over all its stakes, ringed in red if its stakes fail together."""
    for bet in bets:
        colour = colours[bet.bet]
        name = as_label(f" {bet.bet}")
        ax.errorbar(bet.rounds, float(bet.expected_rtp or 0), bet.tolerance, color=colour, capsize=4)
        ax.plot(bet.rounds, float(bet.rtp), "D", color=colour, markeredgecolor="black", label=f"{name}, all stakes")
    if flagged := [(bet.rounds, float(bet.rtp)) for bet in bets if bet.suspect_stakes]:
        style = {"color": "red", "fillstyle": "none", "markersize": 16}
        ax.plot(*zip(*flagged, strict=True), "o", **style, label="stakes fail together")


def _funnels(ax: Any, groups: list[LogGroup], rounds: NDArray[np.float64], colours: dict[str, str]) -> None:
    """Shade the tolerance around each expected return, at these numbers of `rounds`."""
    # Rounding can give each stake a funnel of its own; equal ones are drawn once.
    funnels = {(group.bet, group.expected_rtp, group.rounds_needed): group for group in groups}
    drawn = list(funnels.values())[:MOST_DRAWN]
    shade = min(0.15, 0.6 / len(drawn))  # Many funnels lie on one another, and must not hide the points.
    for group in drawn:
        centre = float(group.expected_rtp or 0)
        width = (group.tolerance or 0) * np.sqrt(group.rounds / rounds)
        ax.fill_between(rounds, centre - width, centre + width, color=colours[group.bet], alpha=shade)
        ax.plot(rounds, np.full(len(rounds), centre), color=colours[group.bet], linestyle="--", linewidth=0.8)


def _points(ax: Any, groups: list[LogGroup], colours: dict[str, str]) -> None:
    """Draw a point for each group, in its bet's colour."""
    for name, colour in colours.items():
        rounds = [group.rounds for group in groups if group.bet == name]
        returns = [float(group.rtp) for group in groups if group.bet == name]
        ax.plot(rounds, returns, "o", color=colour, label=as_label(f" {name}"))


def _cross_out_failures(ax: Any, groups: list[LogGroup]) -> None:
    """Put a red cross on each group that is not consistent."""
    failed = [group for group in groups if not group.consistent]
    if failed:
        rounds = [group.rounds for group in failed]
        returns = [float(group.rtp) for group in failed]
        ax.plot(rounds, returns, "x", color="red", markersize=12, label="not consistent")


def plot_funnel(log: LogCheck, *, bet: str | None = None, ax: Any = None) -> Any:
    """The tolerance of a measured return as rounds add up, with a point for each stake of a checked `log`.

    It draws every bet, or the one named `bet`, on `ax` if given. A bet with several stakes also has a diamond for
    them all, with its tolerance as a bar.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> import pathlib, oddsverify as ov
    >>> _ = pathlib.Path("log.csv").write_text("stake,payout\\n1,0\\n1,2")
    >>> plot_funnel(ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv")).get_xlabel()
    'Rounds'
    """
    if not isinstance(log, LogCheck):
        raise OddsError(f"plot_funnel draws the result of check_log, not {short_repr(log)}")
    groups = [group for group in log.groups if bet in (None, group.bet) and group.tolerance is not None]
    if not groups:
        raise OddsError(
            "the log has no rounds of such a bet with a tolerance: games with decisions or with rounded chances have "
            "no funnel, and neither have rounds that share their draws"
        )
    ax = axes_for(ax)
    stakes = Counter(group.bet for group in groups)
    pooled = [whole for whole in log.bets if stakes[whole.bet] > 1]
    played = [group.rounds for group in groups] + [whole.rounds for whole in pooled]
    rounds = np.geomspace(max(1, min(played) / 3), 10 * max(played), 200, dtype=np.float64)
    colours = {name: f"C{index}" for index, name in enumerate(stakes)}
    _funnels(ax, groups, rounds, colours)
    _points(ax, groups, colours)
    _pooled_points(ax, pooled, colours)
    _cross_out_failures(ax, groups)
    if len(groups) <= _MOST_LABELLED:
        _label_stakes(ax, groups)
    if bet is None and log.joint_p_value is not None and log.joint_p_value < log.alpha:
        ax.set_title("All bets together are not consistent with the game", color="red")
    ax.set(xscale="log", xlabel="Rounds", ylabel="Measured return")
    ax.legend()
    in_percent(ax.yaxis)
    return ax
