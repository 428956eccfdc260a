"""Pictures, drawn with matplotlib. Each function returns its Axes, and draws on `ax` if given one."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from oddsverify.arithmetic.printing import in_full, percent
from oddsverify.arithmetic.reading import Number
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, optional, short_repr
from oddsverify.evidence.logs.bets import LogBet
from oddsverify.evidence.logs.checking import LogCheck
from oddsverify.games.game import as_game
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.stakes import Stakes, sides
from oddsverify.reports.prizes import grouped, prizes_of
from oddsverify.reports.rendering import one_line
from oddsverify.wagers.bet import Bet, need_bet

_MOST_BARS = 40


def _axes(ax: Any, size: tuple[float, float] = (7, 4)) -> Any:
    if ax is None:
        ax = optional("matplotlib.pyplot", "plot", "drawing").subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _text(text: str) -> str:
    """A user's label, short, and not to be read as mathematics."""
    line = one_line(text)
    return (line if len(line) <= 40 else line[:39] + "…").replace("$", r"\$")


def _in_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{100 * value:.6g}%")


def _bars(ax: Any, shares: list[tuple[str, Fraction]], title: str) -> Any:
    ax = _axes(ax, (7, 1.2 + 0.32 * len(shares)))
    bars = ax.barh(
        range(len(shares)), [float(share) for _, share in shares], tick_label=[_text(name) for name, _ in shares]
    )
    ax.bar_label(bars, [percent(share, 3) for _, share in shares], padding=3)
    ax.invert_yaxis()
    ax.margins(x=0.15)
    ax.set_xlabel(title)
    _in_percent(ax.xaxis)
    return ax


def plot_distribution(distribution: Distribution[Any], *, ax: Any = None) -> Any:
    """The chance of each outcome: along an axis for numbers, and as bars for labels (the 40 likeliest)."""
    if not isinstance(distribution, Distribution):
        raise OddsError(
            f"plot_distribution draws a Distribution, such as a bet's multipliers, not {short_repr(distribution)}"
        )
    chances = {outcome: Fraction(count, distribution.total) for outcome, count in distribution.items()}
    if not all(type(outcome) in (int, Fraction, float) for outcome in chances):
        likeliest = set(sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_BARS])
        shares = [(label(outcome), chance) for outcome, chance in chances.items() if outcome in likeliest]
        if len(chances) > len(shares):
            shares.append(
                (f"{len(chances) - len(shares):,} others", 1 - sum((share for _, share in shares), Fraction(0)))
            )
        return _bars(ax, shares, "Probability")
    ax = _axes(ax)
    places, heights = list(map(float, chances)), list(map(float, chances.values()))
    ax.vlines(places, 0, heights, linewidth=1.5 if len(places) > _MOST_BARS else 2.5)
    if len(places) <= _MOST_BARS:
        ax.plot(places, heights, "o", clip_on=False)
    ax.set(xlabel="Outcome", ylabel="Probability", ylim=(0, None))
    _in_percent(ax.yaxis)
    return ax


def plot_shares(bet: Bet, *, ax: Any = None) -> Any:
    """Each prize's share of the return; a long list of prizes is joined into ranges."""
    paying = [(pays, prize) for pays, prize in grouped(prizes_of(need_bet(bet, "plot_shares"))) if prize.multiplier]
    if not paying:
        raise OddsError("the bet never pays, so its return has no shares")
    shares = [(f"{prize.label} ({pays}×)" if prize.label else f"{pays}×", prize.share) for pays, prize in paying]
    return _bars(ax, shares, f"Share of the return of {percent(bet.return_on_wagered, 2)}")


def plot_stakes(
    game: Any,
    stakes: Iterable[Number],
    *,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    ax: Any = None,
) -> Any:
    """The return of a bet, or of each bet of a game, at each stake; dashed, the return before rounding and cap."""
    subject = as_game(game, "bet")
    settled, ax = Stakes(subject, stakes, unit, rounding, cap), _axes(ax)
    for name, by_stake in settled.returns.items():
        for side, ideal in sides(subject.bets[name]).items():
            returns = [float(at_stake[side]) for at_stake in by_stake.values()]
            ax.plot(list(map(float, by_stake)), returns, marker=".", linewidth=0.8, label=_text(f" {name} {side[:-1]}"))
            ax.axhline(float(ideal.rtp), color="grey", linestyle="--", linewidth=0.8)
    lowest, stake = min(map(settled.worst, settled.returns))
    ax.plot(
        float(stake),
        float(lowest),
        "o",
        color="red",
        fillstyle="none",
        markersize=10,
        label=f"worst: {percent(lowest, 2)} at {in_full(stake)}",
    )
    ax.set(xlabel=f"Stake (payouts {settled.terms})", ylabel="Return to player")
    ax.legend()
    _in_percent(ax.yaxis)
    return ax


def _pooled_points(ax: Any, bets: list[LogBet], colours: dict[str, str]) -> None:
    for bet in bets:
        colour, name = colours[bet.bet], _text(f" {bet.bet}")
        ax.errorbar(bet.rounds, float(bet.expected_rtp or 0), bet.tolerance, color=colour, capsize=4)
        ax.plot(bet.rounds, float(bet.rtp), "D", color=colour, markeredgecolor="black", label=f"{name}, all stakes")
    if flagged := [(bet.rounds, float(bet.rtp)) for bet in bets if bet.suspect_stakes]:
        style = {"color": "red", "fillstyle": "none", "markersize": 16}
        ax.plot(*zip(*flagged, strict=True), "o", **style, label="stakes fail together")


def plot_funnel(log: LogCheck, *, bet: str | None = None, ax: Any = None) -> Any:
    """The tolerance of a measured return as rounds add up, with a point for each stake of a checked log.

    It draws every bet of the log, or the one named. A bet with several stakes also has a diamond for them all,
    with its tolerance as a bar.
    """
    if not isinstance(log, LogCheck):
        raise OddsError(f"plot_funnel draws the result of check_log, not {short_repr(log)}")
    groups = [group for group in log.groups if bet in (None, group.bet) and group.tolerance is not None]
    if not groups:
        raise OddsError("the log has no rounds of such a bet, or only of games with decisions, which have no funnel")
    ax = _axes(ax)
    stakes = Counter(group.bet for group in groups)
    pooled = [whole for whole in log.bets if stakes[whole.bet] > 1]
    played = [group.rounds for group in groups] + [whole.rounds for whole in pooled]
    rounds = np.geomspace(max(1, min(played) / 3), 10 * max(played), 200)
    colours = {name: f"C{at}" for at, name in enumerate(dict.fromkeys(group.bet for group in groups))}
    # Rounding can give each stake a funnel of its own; equal ones are drawn once.
    funnels = {(group.bet, group.expected_rtp, group.rounds_needed): group for group in groups}
    drawn = list(funnels.values())[:_MOST_BARS]
    shade = min(0.15, 0.6 / len(drawn))  # Many funnels lie on one another, and must not hide the points.
    for group in drawn:
        centre, width = float(group.expected_rtp or 0), (group.tolerance or 0) * np.sqrt(group.rounds / rounds)
        ax.fill_between(rounds, centre - width, centre + width, color=colours[group.bet], alpha=shade)
        ax.plot(rounds, np.full(len(rounds), centre), color=colours[group.bet], linestyle="--", linewidth=0.8)
    for name, colour in colours.items():
        own = [group for group in groups if group.bet == name]
        ax.plot(
            [group.rounds for group in own],
            [float(group.rtp) for group in own],
            "o",
            color=colour,
            label=_text(f" {name}"),
        )
    _pooled_points(ax, pooled, colours)
    if flagged := [(group.rounds, float(group.rtp)) for group in groups if not group.consistent]:
        ax.plot(*zip(*flagged, strict=True), "x", color="red", markersize=12, label="not consistent")
    for group in groups if len(groups) <= 12 else ():
        ax.annotate(
            f"stake {in_full(group.stake)}",
            (group.rounds, float(group.rtp)),
            xytext=(8, 2),
            textcoords="offset points",
            fontsize=8,
        )
    ax.set(xscale="log", xlabel="Rounds", ylabel="Measured return")
    ax.legend()
    _in_percent(ax.yaxis)
    return ax


def plot_board(position: Mines | MinesRound, *, ax: Any = None) -> Any:
    """A mines board, at the start or in play, shaded by each cell's chance of being safe."""
    play = position.start() if isinstance(position, Mines) else position
    if not isinstance(play, MinesRound):
        raise OddsError(f"plot_board draws a Mines game or a round of one, not {short_repr(position)}")
    boards, revealed, available = play.game.boards, play.revealed, play.available
    chances = {cell: play.safe_probability(cell) for cell in boards.cells}
    ax = _axes(ax, (1.6 + 0.9 * boards.columns, 0.6 + 0.9 * boards.rows))
    shades = np.ma.masked_array([float(chance) for chance in chances.values()], [cell in revealed for cell in chances])
    low, high = float(shades.min()) - 0.02, float(shades.max()) + 0.02
    image = ax.imshow(shades.reshape(boards.rows, -1), cmap="YlGn", vmin=max(0, low), vmax=min(1, high))
    for (row, column), chance in chances.items():
        note = (
            "revealed"
            if (row, column) in revealed
            else percent(chance, 1) + "\ndisabled" * ((row, column) not in available)
        )
        dark = (row, column) not in revealed and image.norm(float(chance)) > 0.6
        ax.text(column, row, note, ha="center", va="center", color="white" if dark else "black", fontsize=9)
    ax.hlines(np.arange(boards.rows + 1) - 0.5, -0.5, boards.columns - 0.5, color="grey", linewidth=0.8)
    ax.vlines(np.arange(boards.columns + 1) - 0.5, -0.5, boards.rows - 0.5, color="grey", linewidth=0.8)
    ax.set(xticks=range(boards.columns), yticks=range(boards.rows), xlabel="Column", ylabel="Row")
    _in_percent(ax.figure.colorbar(image, ax=ax, label="Chance of being safe").ax.yaxis)
    return ax
