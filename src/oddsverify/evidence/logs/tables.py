"""The tables and sentences in which a checked log's bets and groups are shown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from oddsverify.arithmetic.printing import in_full, percent, significant
from oddsverify.evidence.logs.bets import LogBet
from oddsverify.evidence.logs.groups import Levels, LogGroup
from oddsverify.reports.rendering import Block, Table

_MOST_GROUPS = 30
_LEAST_P = 1e-300  # Below this a float loses its digits.
_MOST_POINTS = 1e9  # Above this, two decimals would be more digits than a float is sure of.


def _p(value: float, space: str = "") -> str:
    return f"<{space}{_LEAST_P}" if value < _LEAST_P else f"≈{space}{value:.3g}"


def _points(tolerance: float) -> str:
    points = 100 * tolerance
    return f"±{points:,.2f} points" if points < _MOST_POINTS else f"±{points:.2e} points"


def _level(outside: Fraction) -> str:
    """The confidence that leaves `outside`, to enough places that it never reads as 100%."""
    zeros = (outside.denominator // outside.numerator).bit_length() * 3 // 10
    return percent(1 - outside, max(2, zeros + 1))


def _verdict(row: LogBet | LogGroup) -> str:
    if row.impossible:
        return f"{row.impossible:,} IMPOSSIBLE"
    if not row.consistent:
        return "NOT CONSISTENT"
    return "payouts possible" if row.p_value is None else "consistent"


def _figures(row: LogBet | LogGroup) -> list[str]:
    tested = ["-", "-", "-", "-" if row.p_value is None else _p(row.p_value)]
    if row.expected_rtp is not None and row.tolerance is not None and row.p_value is not None:
        needed = "-" if row.rounds_needed is None else significant(row.rounds_needed, 12)
        tested = [percent(row.expected_rtp, 2), _points(row.tolerance), needed, _p(row.p_value)]
    return [f"{row.rounds:,}", percent(row.rtp, 2), *tested, _verdict(row)]


def _headers(outside: Fraction) -> list[str]:
    return ["Rounds", "Measured", "Expected", f"Tolerance ({_level(outside)})", "Rounds to see 1 point", "p", "Verdict"]


def pooled_failures(bets: Sequence[LogBet]) -> Iterator[str]:
    for bet in bets:
        if bet.suspect_stakes and bet.p_value is not None:
            lowest, highest = map(in_full, bet.suspect_stakes)
            yield (
                f"{bet.bet} at stakes {lowest} to {highest} together does not pay its prizes at the game's odds "
                f"(p {_p(bet.p_value, ' ')}); over all its {bet.rounds:,} rounds it returned {percent(bet.rtp)}"
            )


def group_failures(groups: Sequence[LogGroup], alpha: Fraction) -> Iterator[str]:
    for group in groups:
        if group.p_value is not None and group.p_value < alpha:
            yield (
                f"{group.bet} at stake {in_full(group.stake)} returned {percent(group.rtp)} over {group.rounds:,} "
                f"rounds (p {_p(group.p_value, ' ')})"
            )


def tables(bets: Sequence[LogBet], groups: Sequence[LogGroup], levels: Levels) -> Iterator[Block]:
    """A row for each bet, unless that would repeat the groups; then the groups, or the most telling of many."""
    listed = groups
    if len(groups) > len(bets):
        stakes = Counter(group.bet for group in groups)
        rows = [[bet.bet, f"{stakes[bet.bet]:,}", *_figures(bet)] for bet in bets]
        yield "Each bet over all its stakes (its verdict includes those of the single stakes):"
        yield Table(["Bet", "Stakes", *_headers(levels.outside_bet)], rows)
        if len(groups) > _MOST_GROUPS:
            listed = sorted(groups, key=lambda group: (group.consistent, -group.rounds))[:_MOST_GROUPS]
            failed = sum(not group.consistent for group in groups)
            yield (
                f"Stake by stake, {failed:,} of {len(groups):,} groups fail. Here are {_MOST_GROUPS}, failures first "
                "and then the most played; the JSON has them all:"
            )
        else:
            yield "Stake by stake:"
    rows = [[group.bet, in_full(group.stake), *_figures(group)] for group in listed]
    yield Table(["Bet", "Stake", *_headers(levels.outside_group)], rows)
