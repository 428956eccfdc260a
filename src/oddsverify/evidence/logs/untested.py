"""The ways in which a log can leave a bet's odds untested, or tested on one side only.

A *choice* is one of the wagers that a bet's function gives, and its `table` lists its prizes. A bet's `blanks` are the
empty cells where a lost round does not say what was chosen. If some losses are blank, leaving them out makes the wins
look too many, so only too few wins can be tested for. If every loss is blank, nothing can.

Where the player decides, a log is held only to what is true of every strategy. Bad enough play explains almost any
loss, so a log that pays far less than the best play may pass, and the user is told so.
"""

import math
from enum import Enum
from fractions import Fraction

import numpy as np

from oddsverify.arithmetic.approximating import z_score
from oddsverify.arithmetic.bounds import ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.logs.tally import BetTally

_MARGIN = 100  # A log that is this many times less likely than alpha is refuted, whatever share its test has.
# The part of a round's cost that a player may lose by mistakes, with no doubt raised. With less, honest logs of
# middling play would be doubted. With more, a game could underpay by more unremarked.
_ORDINARY_MISTAKES = Fraction(5, 100)
_TILTS = 2.0 ** np.arange(-14, 6, 0.5)  # The values of t at which Chernoff's bound is tried, for prizes in costs.
_LARGEST_PRIZE = Fraction(10**100)  # In costs. A larger one may not fit a float, and changes no bound.


class Sides(Enum):
    """For which faults a bet's odds can be tested: for paying too seldom, and for paying too often."""

    BOTH = "both"
    TOO_SELDOM = "too seldom"
    NEITHER = "neither"


def sides_to_test(bet: BetTally) -> Sides:
    """The faults for which a bet's odds can be tested, given its empty cells and what is known of its chances."""
    if bet.blanks.in_every_loss or not all(choice.has_known_odds for choice in bet.choices.values()):
        return Sides.NEITHER
    return Sides.TOO_SELDOM if bet.blanks.in_some_losses else Sides.BOTH


def why_untested(bet: BetTally, alpha: Fraction, is_total_tested: bool) -> str | None:
    """A sentence on what was left untested of a bet's odds, with the remedy. None if they were tested in full."""
    untested = f"the odds of {bet.name} went untested"
    one_strategy = "check against the bet of the strategy that was played, such as solution.best"
    if names := bet.blanks.in_every_loss:
        effect = f"{untested}, and the rounds that paid were checked for their payouts alone"
        return f"{effect}, as {bet.blanks.evidence(names[0])}: for a full test, fill them in"
    if sides_to_test(bet) is Sides.NEITHER:
        return f"{untested}, as the wager does not say what its chances can be: check against a Bet with fixed odds"
    if names := bet.blanks.in_some_losses:
        effect = f"the odds of {bet.name} were tested only for paying too seldom"
        return f"{effect}, as {bet.blanks.evidence(names[0])}: for a full test, fill them in"
    has_odds = any(len(choice.table) > 1 for choice in bet.choices.values())
    if has_odds and not bet.tells_prizes_apart and not is_total_tested:
        largest = in_full(max(group.stake for group in bet.groups.values()))
        cause = f"at stakes up to {largest} no payout tells one prize from another"
        return f"{untested}, as {cause}: correct the unit or the cap, or check a log with larger stakes"
    if _could_lose_every_round(bet, alpha) and _falls_short_of_best_play(bet, alpha):
        effect = f"the odds of {bet.name} were tested only for paying too often"
        cause = "it paid far less than the best strategy would, but some strategy could have lost every round"
        return f"{effect}: {cause}. For a full test, {one_strategy}"
    if _only_poor_play_explains(bet, alpha):
        effect = f"the odds of {bet.name} were tested only against the worst play"
        cause = "it paid far less than the best strategy would, which either very poor play or a rigged game explains"
        return f"{effect}: {cause}. For a full test, {one_strategy}"
    return None


def _could_lose_every_round(bet: BetTally, alpha: Fraction) -> bool:
    """Whether the player decides, and can make a win so rare that even a log of losses alone would pass."""
    log_chance = 0.0
    for choice in bet.choices.values():
        if not choice.table.has_decisions or choice.any_win is None:
            return False
        rounds = sum(choice.rounds_by_prizes.values())
        least_chance_of_a_win = choice.any_win.least
        log_chance += rounds * math.log1p(-least_chance_of_a_win)
    return log_chance >= _log_of_far_below(alpha)


def _log_of_far_below(alpha: Fraction) -> float:
    """The logarithm of a chance that is below alpha by the margin."""
    return math.log(alpha.numerator) - math.log(alpha.denominator * _MARGIN)


def _falls_short_of_best_play(bet: BetTally, alpha: Fraction) -> bool:
    """Whether the prizes total less than those of the best strategy, by more than a normal band."""
    shortfall = Fraction(0)
    best_variance = Fraction(0)
    seen_variance = Fraction(0)
    for choice in bet.choices.values():
        mean, variance = PrizeList(choice.table.wager.sides()["best"]).moments
        for prize, rounds in choice.most_won():
            shortfall += rounds * (mean - prize)
            best_variance += rounds * variance
            seen_variance += rounds * (mean - prize) ** 2
    # Where strategies tie, the one that was played may be much wilder than the one that is called the best.
    return shortfall > 0 and shortfall**2 > Fraction(z_score(alpha)) ** 2 * max(best_variance, seen_variance)


def _only_poor_play_explains(bet: BetTally, alpha: Fraction) -> bool:
    """Whether play can be far worse than the best, and the prizes fall short of the best by more than chance explains.

    Ordinary mistakes are allowed for. The test is Chernoff's bound: for any t above 0, the chance that independent
    prizes total s or less is at most exp(t * s) times the product of the means of exp(-t * prize).
    A normal band would not do, since a rare jackpot makes it far too wide on the low side.
    """
    log_bounds = np.zeros(len(_TILTS))
    for choice in bet.choices.values():
        if not choice.table.has_decisions:
            continue
        sides = choice.table.wager.sides()
        best_return, _ = ends(sides["best"].figure("rtp"))
        _, worst_return = ends(sides["worst"].figure("rtp"))
        if best_return - worst_return <= _ORDINARY_MISTAKES:  # The ordinary tests are then about as sharp as this one.
            continue
        best = PrizeList(sides["best"])
        if not best.has_exact_odds:
            continue
        total_weight = best.edges[-1]
        log_chances = np.array([math.log(weight) - math.log(total_weight) for weight in best.weights])
        prizes = [float(min(prize / best.cost, _LARGEST_PRIZE)) for prize in best.prizes]
        log_means = np.logaddexp.reduce(log_chances - np.outer(_TILTS, prizes), axis=1)
        for prize, rounds in choice.most_won():
            credited = float(min(prize / best.cost + _ORDINARY_MISTAKES, _LARGEST_PRIZE))
            log_bounds += rounds * (_TILTS * credited + log_means)
    return bool(log_bounds.min() < _log_of_far_below(alpha))
