"""The route for small cascades, which follows the graph of all their states.

A *state* is the reels once a drop's wins have gone, and a *move* is one drop from there: it wins and leads to another
state, or it ends the spin. Where no state can come again, following the moves gives every win. Otherwise linear
equations give the moments of the win.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import NO_AWARD, Award
from oddsverify.games.slots.engines.tumbles.cascade import LISTED_DROPS, Start, at_drop
from oddsverify.games.slots.engines.tumbles.drop_graph import Chance, DropGraph, first_screens
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload
from oddsverify.games.slots.engines.tumbles.results import BestSpin, DropFigures, SpinEnd, WinTable, figures_of_table
from oddsverify.games.slots.work import Remembered
from oddsverify.solver.graph import LIMIT
from oddsverify.solver.linear import fixed_point

_WORK_PER_SCREEN = 1000  # In the units of a limit.
_FREE_SCREENS = 2000  # So many take under a second, and are allowed under any limit.
_SCREENS_A_SECOND = 5000
_WORK_PER_TERM = 3  # A term is one moment's part in another, for one move of one drop.

# A state, and what a spin has paid and awarded on its way there. Most have paid 0, and an int is far quicker to hash.
_Position = tuple[int, Fraction | int, Award]

# For each pair of powers, and for each state: the sum, over the spins that are in that state, of their chance times the
# first power of what they have paid, times the second power of their number of winning drops.
_Moments = dict[tuple[int, int], dict[int, Fraction]]


class PlainRoute(Remembered):
    """It suits every cascade, and keeps the graph of the one cascade that it is used for."""

    name = "the plain rule, on every state"
    needs_numba = False

    def check_suits(self, job: TumbleJob) -> None:
        pass

    def workload(self, job: TumbleJob) -> Workload:
        screens = first_screens(job.cascade)
        return Workload(
            units=Fraction(screens * _WORK_PER_SCREEN if screens > _FREE_SCREENS else 0),
            seconds=Fraction(screens, _SCREENS_A_SECOND),
            words=f"its tumbles start from {screens:,} screens",
        )

    def graph(self, job: TumbleJob) -> DropGraph:
        """Give the graph of the job's states. Raises `LimitError` if it has more screens than the limit allows."""
        most_screens = max(_FREE_SCREENS, job.limit // _WORK_PER_SCREEN)
        return self.remembered(most_screens, lambda: DropGraph(job.cascade, most_screens))

    def count(self, job: TumbleJob) -> DropFigures:
        graph = self.graph(job)
        if graph.has_loops:
            return _solve_loops(graph, job)
        return _play_every_spin(graph, job)


def _play_every_spin(graph: DropGraph, job: TumbleJob) -> DropFigures:
    """Follow all the spins of a graph without loops together, a drop at a time.

    Spins that are in one state, and have paid and awarded alike, go on as one. They keep their total weight, and the
    stops of one of them, so that the top prize can be named.
    """
    playing: dict[_Position, tuple[Chance, Sequence[Start]]] = {
        (state, 0, NO_AWARD): (weight, graph.origins[state]) for state, weight in graph.first_weights.items()
    }
    ended: defaultdict[tuple[Fraction | int, SpinEnd], Chance] = defaultdict(int)
    best: dict[SpinEnd, tuple[Fraction | int, Sequence[Start]]] = {}
    mean_pays: list[Fraction] = []
    while playing:
        drop = len(mean_pays)
        multiplier = job.cascade.multiplier_at(job.multipliers, drop)
        credits = Fraction(0)
        still_playing: dict[_Position, tuple[Chance, Sequence[Start]]] = {}
        for (state, paid, award), (weight, starts) in playing.items():
            for move, chance in graph.moves[state].items():
                if move.after is None:
                    end = SpinEnd(drop, move.counts, award)
                    ended[paid, end] += weight * chance
                    best[end] = max(best.get(end, (paid, starts)), (paid, starts))
                else:
                    after = move.after, paid + move.credits * multiplier, award.joined(move.award)
                    weight_so_far, _ = still_playing.get(after, (0, starts))
                    still_playing[after] = weight_so_far + weight * chance, starts
                    credits += weight * chance * move.credits
        mean_pays.append(credits / graph.total)
        playing = still_playing
    units_per_credit = math.lcm(*{paid.denominator for paid, _ in ended})
    draws = math.lcm(*{weight.denominator for weight in ended.values()})
    table = WinTable(
        weights={(int(paid * units_per_credit), end): int(weight * draws) for (paid, end), weight in ended.items()},
        total=graph.total * draws,
        unit=Fraction(1, units_per_credit),
        best={end: BestSpin(int(paid * units_per_credit), starts) for end, (paid, starts) in best.items()},
    )
    return figures_of_table(table, mean_pays)


@lru_cache(maxsize=4096)
def _after_a_win(powers: tuple[int, int], pay: Fraction, pay_per_drop: Fraction) -> Mapping[tuple[int, int], Fraction]:
    """Write a moment after a winning drop as a sum of those before it, and give the factor on each of them.

    A spin that has paid X in N drops has then paid X + `pay` + N × `pay_per_drop` in N + 1.
    """
    pay_power, length_power = powers
    new_pay = {(1, 0): Fraction(1), (0, 0): pay, (0, 1): pay_per_drop}
    new_length = {(0, 1): Fraction(1), (0, 0): Fraction(1)}
    terms = {(0, 0): Fraction(1)}
    for factor in [new_pay] * pay_power + [new_length] * length_power:
        multiplied: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for (ours, our_share), (theirs, their_share) in product(terms.items(), factor.items()):
            if their_share:
                multiplied[ours[0] + theirs[0], ours[1] + theirs[1]] += our_share * their_share
        terms = multiplied
    return terms


def _moment_after_a_drop(
    graph: DropGraph, moments: _Moments, powers: tuple[int, int], multiplier: Fraction, step: Fraction
) -> dict[int, Fraction]:
    """Give one moment of the spins that win one more drop, whose `multiplier` has a `step` added for each before it."""
    after: dict[int, Fraction] = defaultdict(Fraction)
    for state in {state for by_state in moments.values() for state in by_state}:
        for move, chance in graph.moves[state].items():
            if move.after is not None:
                terms = _after_a_win(powers, move.credits * multiplier, move.credits * step)
                after[move.after] += chance * sum(share * moments[term].get(state, 0) for term, share in terms.items())
    return after


def _summed_over_all_drops(graph: DropGraph, moments: _Moments, multiplier: Fraction, step: Fraction) -> _Moments:
    """Add up the moments at this drop and at all that follow, which have one multiplier before their steps.

    The sums for each pair of powers solve linear equations, whose constants come from the pairs that sort before it.
    """
    arrivals: dict[int, dict[int, Fraction]] = {state: defaultdict(Fraction) for state in range(len(graph.moves))}
    for state, moves in enumerate(graph.moves):
        for move, chance in moves.items():
            if move.after is not None:
                arrivals[move.after][state] += chance
    sums: _Moments = {}
    for powers, by_state in sorted(moments.items()):
        # With this pair's own sums taken as 0, one more drop leaves in it just what the earlier pairs bring.
        from_earlier = _moment_after_a_drop(graph, {**sums, powers: {}}, powers, multiplier, step)
        constants = {state: by_state.get(state, Fraction(0)) + from_earlier.get(state, 0) for state in arrivals}
        sums[powers] = fixed_point(arrivals, constants, LIMIT)
    return sums


def _solve_loops(graph: DropGraph, job: TumbleJob) -> DropFigures:
    """Give the figures of a graph with loops.

    The first drops are followed one by one: those that a sheet lists, and at least those with multipliers of their own.
    All the later ones are alike, so their moments are summed by linear equations and then treated as one more drop.
    Raises `LimitError` if a drop can award plays, since a spin could then award any number.
    """
    if any(move.award != NO_AWARD for moves in graph.moves for move in moves):
        problem = "its drops award plays, and a spin has no longest length, so it has no finite table of awards"
        raise LimitError(f"{problem}: award them by scatters that stay")
    step = job.cascade.step
    pay_powers = range(job.order + 1)
    length_powers = pay_powers if step else [0]  # Without a step, nothing depends on the length of a long spin.
    moments: _Moments = {powers: {} for powers in product(pay_powers, length_powers) if sum(powers) <= job.order}
    moments[0, 0] = {state: Fraction(weight, graph.total) for state, weight in graph.first_weights.items()}
    by_end: defaultdict[SpinEnd, dict[tuple[int, int], Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    win_chances = []
    mean_pays = []
    listed = max(len(job.multipliers), LISTED_DROPS)
    terms = (listed + 1) * sum(map(len, graph.moves)) * len(moments) ** 2
    if job.order > 2 and terms * _WORK_PER_TERM > job.limit:  # Such moments only narrow the bounds on a cap.
        raise LimitError(f"its moments of order {job.order} are too much work, as a spin has no longest length")
    for drop in range(listed + 1):
        multiplier = at_drop(job.multipliers, drop)
        if drop == listed:
            moments = _summed_over_all_drops(graph, moments, multiplier, step)
        mean_pay = Fraction(0)
        for state, state_chance in moments[0, 0].items():
            if not state_chance:
                continue
            for move, chance in graph.moves[state].items():
                mean_pay += state_chance * chance * move.credits
                if move.after is None:
                    for powers, by_state in moments.items():
                        by_end[SpinEnd(drop, move.counts)][powers] += chance * by_state.get(state, 0)
        mean_pays.append(mean_pay)
        moments = {powers: _moment_after_a_drop(graph, moments, powers, multiplier, step) for powers in moments}
        win_chances.append(sum(moments[0, 0].values(), Fraction(0)))
    return DropFigures(
        moments={end: [parts[power, 0] for power in pay_powers] for end, parts in by_end.items()},
        win_chances=win_chances[:listed],
        mean_pays=mean_pays[:listed],
        later_pay=mean_pays[listed],
        with_lengths=dict(by_end) if step else None,
    )
