"""Pictures, drawn with matplotlib. Each function returns its Axes, and draws on `ax` if given one."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import middle
from oddsverify.arithmetic.printing import in_full, percent
from oddsverify.arithmetic.reading import Number
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.assembling import GameLike, as_game
from oddsverify.games.stakes import Stakes
from oddsverify.reports.drawing import MOST_DRAWN, as_label, axes_for, in_percent
from oddsverify.wagers.base import prizes_of, truncated_table_of
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.prizes import Prize, grouped, truncated_prizes
from oddsverify.wagers.wager import Wager, fixed_odds, side_prefixes


def _bars(ax: Any, shares: list[tuple[str, Fraction]], title: str) -> Any:
    """Draw a labelled bar for each share, the first at the top."""
    ax = axes_for(ax, (7, 1.2 + 0.32 * len(shares)))
    bars = ax.barh(
        range(len(shares)), [float(share) for _, share in shares], tick_label=[as_label(name) for name, _ in shares]
    )
    ax.bar_label(bars, [percent(share, 3) for _, share in shares], padding=3)
    ax.yaxis.set_inverted(True)
    ax.margins(x=0.15)
    ax.set_xlabel(title)
    in_percent(ax.xaxis)
    return ax


def plot_distribution(distribution: Distribution[Any], *, ax: Any = None) -> Any:
    """The chance of each outcome of a `distribution`, on `ax` if given. Labels get bars, for the 40 likeliest.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> plot_distribution(Distribution(range(1, 7)).sum_of(2)).get_ylabel()
    'Probability'
    """
    if not isinstance(distribution, Distribution):
        raise OddsError(
            f"plot_distribution draws a Distribution, such as a bet's multipliers, not {short_repr(distribution)}"
        )
    chances = {outcome: Fraction(count, distribution.total) for outcome, count in distribution.items()}
    if not all(type(outcome) in (int, Fraction, float) for outcome in chances):
        likeliest = set(sorted(chances, key=chances.__getitem__, reverse=True)[:MOST_DRAWN])
        shares = [(label(outcome), chance) for outcome, chance in chances.items() if outcome in likeliest]
        if len(chances) > len(shares):
            rest = 1 - sum((share for _, share in shares), Fraction(0))
            shares.append((f"{len(chances) - len(shares):,} others", rest))
        return _bars(ax, shares, "Probability")
    ax = axes_for(ax)
    places = list(map(float, chances))
    heights = list(map(float, chances.values()))
    ax.vlines(places, 0, heights, linewidth=1.5 if len(places) > MOST_DRAWN else 2.5)
    if len(places) <= MOST_DRAWN:
        ax.plot(places, heights, "o", clip_on=False)
    ax.set(xlabel="Outcome", ylabel="Probability", ylim=(0, None))
    in_percent(ax.yaxis)
    return ax


def _prize_ranges(bet: Wager) -> list[tuple[str, Prize]]:
    """A bet's prizes as `grouped` gives them. If it has no top prize, the last row stands for all from there up."""
    if isinstance(bet, Wager) and len(bet.sides()) > 1:
        raise OddsError(f"plot_shares needs a Bet, not {short_repr(bet)}: pass its {' or its '.join(bet.sides())}")
    if isinstance(bet, Wager) and (prizes := prizes_of(bet)):
        return grouped(prizes)
    if not isinstance(bet, Wager) or bet.endings() is not None:
        fixed_odds(bet, "plot_shares")  # It says what is wanted.
    weights = truncated_table_of(bet, "plot_shares").weights
    *lowest, rest = truncated_prizes(weights, middle(bet.figure("rtp")) * bet.cost, bet.cost)
    return [*grouped(lowest), (f"at least {in_full(rest.multiplier)}", rest)]


def plot_shares(bet: Wager, *, ax: Any = None) -> Any:
    """Each prize's share of the return of a `bet`, on `ax` if given. A long list of prizes is joined into ranges.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> import oddsverify as ov
    >>> plot_shares(ov.Bet.from_multipliers({0: 3, 1: 2, 2: 1})).get_xlabel()
    'Share of the return of ≈66.67%'
    """
    paying = [(pays, prize) for pays, prize in _prize_ranges(bet) if prize.multiplier]
    if not paying:
        raise OddsError("the bet never pays, so its return has no shares")
    names = (f"{prize.label} ({pays}×)" if prize.label else f"{pays}×" for pays, prize in paying)
    shares = [(name, middle(prize.share)) for name, (_, prize) in zip(names, paying, strict=True)]
    return _bars(ax, shares, f"Share of the return of {percent(bet.figure('return_on_wagered'), 2)}")


def plot_stakes(
    game: GameLike,
    stakes: Iterable[Number],
    *,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    ax: Any = None,
    stake_is: str | None = None,
) -> Any:
    """The return of a `game` or a bet at each of the `stakes`, on `ax` if given.

    Payouts are settled by `unit`, `rounding` and `cap` as in `Bet.settled`. The return before that is dashed.
    For a slot, `stake_is` is as in `sheet`.

    Returns the matplotlib `Axes`. Raises `OddsError` if the `plot` extra is not installed.

    >>> import oddsverify as ov
    >>> plot_stakes(ov.Bet.from_multipliers([0, "1.94"]), range(1, 50), unit=1).get_xlabel()
    'Stake (payouts rounded down to 1)'
    """
    subject = as_game(game, "bet")
    settled = Stakes(subject, stakes, Settlement.read(unit, rounding, cap), stake_is)
    ax = axes_for(ax)
    for name, by_stake in settled.returns.items():
        for side, ideal in side_prefixes(subject.bets[name]).items():
            returns = [float(middle(at_stake[side])) for at_stake in by_stake.values()]
            title = as_label(f" {name} {side.removesuffix('.')}")
            ax.plot(list(map(float, by_stake)), returns, marker=".", linewidth=0.8, label=title)
            ax.axhline(float(middle(ideal.figure("rtp"))), color="grey", linestyle="--", linewidth=0.8)
    lowest, stake = min(map(settled.worst, settled.returns), key=lambda worst: (middle(worst[0]), worst[1] or 0))
    if stake is not None:
        title = f"worst: {percent(lowest, 2)} at {in_full(stake)}"
        ax.plot(float(stake), float(middle(lowest)), "o", color="red", fillstyle="none", markersize=10, label=title)
    ax.set(xlabel=f"Stake (payouts {settled.terms})", ylabel="Return to player")
    ax.legend()
    in_percent(ax.yaxis)
    return ax
