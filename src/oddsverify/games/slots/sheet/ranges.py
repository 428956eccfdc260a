"""Wins joined into the ranges of total bets that a PAR sheet lists: a spin's own, or those of a whole round."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.slots.rounds.round import own_wins
from oddsverify.games.slots.rounds.wager import SlotBet

# Ranges start at 1, 2, 5, 10, 20, 50 and so on, in total bets. The last is open, so no win is too high for them.
_RANGE_STARTS = [start * 10**power for power in range(15) for start in (1, 2, 5)]
# Where a round's last range may start. With no cap, it is the first of these that a round hardly ever reaches.
# A higher start shows more of the tail, but every total below it must be worked out.
_LAST_STARTS = (Fraction(100), Fraction(1000), Fraction(5000))
_NEGLIGIBLE = Fraction(1, 10**9)  # A tail that is rarer than this is not worth splitting into more ranges.
_NO_WIN = -1  # The number of the range that holds only 0. Range 0 has the other wins below the first start.


class WinRange(NamedTuple):
    """A range of wins, with its `chance` and its part of the return, `rtp`.

    A round's range also has the chance of so much `or_more`.
    """

    name: str
    chance: Figure
    rtp: Figure
    or_more: Figure | None = None


def _amount(total_bets: Fraction) -> str:
    """Write an amount for a range's name, with commas between the thousands if it is whole."""
    return f"{int(total_bets):,}" if total_bets.denominator == 1 else in_full(total_bets)


def _range_name(number: int) -> str:
    """Name a range by its number, which is how many starts its wins have reached: range 2 is "2 to under 5"."""
    if number == _NO_WIN:
        return "nothing"
    if number == 0:
        return "under 1"
    start = _RANGE_STARTS[number - 1]
    return f"{start:,} to under {_RANGE_STARTS[number]:,}" if number < len(_RANGE_STARTS) else f"{start:,} or more"


def win_ranges(wins: Distribution[Any], cost: Fraction) -> list[WinRange]:
    """Give the ranges that hold any of the `wins`, lowest first. Wins and `cost` are in credits."""
    hits: Counter[int] = Counter()
    paid: defaultdict[int, Fraction] = defaultdict(Fraction)
    for credits, weight in wins.items():
        number = bisect_right(_RANGE_STARTS, credits / cost) if credits else _NO_WIN
        hits[number] += weight
        paid[number] += credits * weight
    ranges = []
    for number in sorted(hits):
        chance = Fraction(hits[number], wins.total)
        ranges.append(WinRange(_range_name(number), chance, paid[number] / (wins.total * cost)))
    return ranges


def _is_within_reach(bet: SlotBet, total_bets: Fraction) -> bool:
    """Say whether a round's wins can be followed up to so many total bets."""
    try:
        bet.totals.prepare(total_bets * bet.total_bet)
    except LimitError:
        return False
    return True


def _last_start_with_cap(bet: SlotBet, cap: Fraction) -> Fraction:
    """Give the start of the last range, in total bets: the `cap`, or else the highest usual start within reach.

    If none is within reach it gives the lowest, and asking for that range then raises `LimitError`.
    """
    starts = [cap, *(start for start in reversed(_LAST_STARTS) if start < cap)]
    return next((start for start in starts if _is_within_reach(bet, start)), starts[-1])


def _last_start_without_cap(bet: SlotBet) -> Fraction:
    """Give the start of the last range, in total bets: as far as wins are worth following and within reach."""
    for start, further in pairwise(_LAST_STARTS):
        chance_of_more, _ = bet.totals.between(start * bet.total_bet, None)
        _, at_most = ends(chance_of_more)
        if at_most < _NEGLIGIBLE or not _is_within_reach(bet, further):
            return start
    return _LAST_STARTS[-1]


def _last_range(bet: SlotBet, start: Fraction) -> WinRange:
    """Give the range of all the wins of a round from a `start` on, in total bets."""
    if start * bet.total_bet == bet.max_win:
        chance = bet.totals.at_least(bet.max_win)
        return WinRange(f"{_amount(start)}, the max_win", chance, chance * bet.max_win / bet.cost, or_more=chance)
    chance, paid = bet.totals.between(start * bet.total_bet, None)
    # The totals are before the cap, and all that the cap takes away comes out of this range.
    cut_by_the_cap = 0 if bet.max_win is None else bet.uncapped_rtp() - bet.figure("rtp")
    return WinRange(f"{_amount(start)} or more", chance, paid / bet.cost - cut_by_the_cap, or_more=chance)


def _ranges_from_totals(bet: SlotBet) -> Iterator[WinRange]:
    """Yield the ranges of a round that has features or a cap, from the chances of its total wins."""
    total_bet = bet.total_bet
    last = _last_start_without_cap(bet) if bet.max_win is None else _last_start_with_cap(bet, bet.max_win / total_bet)
    starts = [*(Fraction(start) for start in _RANGE_STARTS if start < last), last]
    hit_rate = bet.figure("hit_rate")
    yield WinRange("nothing", 1 - hit_rate, Fraction(0), or_more=Fraction(1))
    chance, paid = bet.totals.between(Fraction(0), starts[0] * total_bet)  # That has the rounds with no win too.
    yield WinRange(f"under {_amount(starts[0])}", chance - (1 - hit_rate), paid / bet.cost, or_more=hit_rate)
    for low, high in pairwise(starts):
        chance, paid = bet.totals.between(low * total_bet, high * total_bet)
        or_more, _ = bet.totals.between(low * total_bet, None)
        yield WinRange(f"{_amount(low)} to under {_amount(high)}", chance, paid / bet.cost, or_more=or_more)
    yield _last_range(bet, last)


def _ranges_of_one_spin(bet: SlotBet, wins: Distribution[Any]) -> Iterator[WinRange]:
    """Yield the ranges of a round that is just one spin, with these `wins` in credits."""
    or_more: Figure = Fraction(1)
    for win_range in win_ranges(wins, bet.total_bet):
        yield win_range._replace(rtp=win_range.rtp * bet.total_bet / bet.cost, or_more=or_more)
        or_more -= win_range.chance


def _is_surely_possible(win_range: WinRange) -> bool:
    """Say whether a range's chance is proven to be above 0."""
    least_chance, _ = ends(win_range.chance)
    return least_chance > 0


def round_ranges(bet: SlotBet) -> list[WinRange]:
    """Give the ranges of a whole round, lowest first, without any that are too rare to tell from none."""
    with bet.round.features.work.lock:
        top = bet.totals.top()
        spin = bet.round.sole_spin()
        is_never_capped = top is not None and (bet.max_win is None or top < bet.max_win)
        if spin and is_never_capped:
            return list(_ranges_of_one_spin(bet, own_wins(spin.outcomes())))
        return [win_range for win_range in _ranges_from_totals(bet) if _is_surely_possible(win_range)]
