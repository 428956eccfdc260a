"""The figures of play between walls, in money, with the same bet in every round.

A round with no exact table is put between one that pays no more and one that pays no less (see `grid`). Let three
players meet the same luck in these three rounds. The poorer one is ruined no later, and reaches the goal no sooner. So
the chance of ruin, that of the goal, and that of ending above a balance between the walls lie between their values for
the two outer rounds. What is left after ruin, and how far the goal is overshot, have no such order. They are bounded by
the chance that the players part (see `walls`).
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.arithmetic.printing import brief, in_full
from oddsverify.errors import LimitError
from oddsverify.wagers.brackets import BracketDepth
from oddsverify.wagers.many_rounds.enclosing import spanning
from oddsverify.wagers.many_rounds.grid import GridRound, RoundOnGrid, round_on_grid
from oddsverify.wagers.many_rounds.rules import FlatRules
from oddsverify.wagers.many_rounds.walks import EndlessWalk, StoppingWalk
from oddsverify.wagers.many_rounds.walls import (
    NO_EXACT_TABLE,
    WIDEST_PARTING,
    NoSuchFigure,
    Walls,
    check_can_end,
    quantile_places,
)
from oddsverify.wagers.wager import Wager

# The steps into which a bet is cut, where its own grid is too fine. Fewer than ten would give bounds of no use.
# If a round cannot lose the whole bet, it is the worst loss that is cut so.
_STEPS_IN_A_BET = (10_000, 2000, 1000, 500, 200, 100, 50, 20, 10)
_LOAD_WHEN_ROUNDED = Fraction(1, 5)  # A finer grid gains only one digit for ten times the work or more.
_UNBOUNDED = 10**100  # In steps. It stands for a win of no known limit.
_HIGHEST_LEVEL = 10**80  # In steps. It lies far below such a win.


class WalkPair(NamedTuple):
    """Play on a `grid` with payouts rounded `down` and `up`. If nothing is rounded, they are one and the same walk."""

    grid: RoundOnGrid
    down: StoppingWalk | EndlessWalk
    up: StoppingWalk | EndlessWalk


class FlatPlay:
    """Play between `walls` in which every round of a `wager` is opened with the same money, `per_round`."""

    def __init__(self, wager: Wager, per_round: Fraction, walls: Walls) -> None:
        self._wager = wager
        self._per_round = per_round
        self._walls = walls
        self.limit = walls.limit
        self._pairs: dict[Fraction, WalkPair] = {}
        self._grid = self._round(Fraction(0))
        self.most_cost = self._grid.most_cost
        self._rounds = walls.rounds if walls.start >= self._grid.most_cost else 0
        self._is_endless = self._rounds is None and walls.goal is None
        if self._rounds is None:
            check_can_end(self._grid)

    def _round(self, net: Fraction) -> RoundOnGrid:
        """One round, with its wins followed until they are sure to leave the player with a `net` or more."""
        walls = self._walls
        reach = None
        if walls.goal is not None:
            # The two more bets are for `mean_rounds`, which moves each wall out by a step.
            reach = max(walls.goal, walls.start + net) + 2 * self._per_round
        elif walls.rounds is not None:
            reach = net + (walls.rounds + 1) * self._per_round
        return round_on_grid(self._wager, self._per_round, BracketDepth(reach=reach))

    def _rules(self, table: GridRound) -> FlatRules:
        walls = self._walls
        moves = dict(table.weights)
        if table.unbounded:
            moves[_UNBOUNDED] = moves.get(_UNBOUNDED, 0) + table.unbounded
        floor = math.ceil((self._grid.most_cost - walls.start) / table.step)
        ceiling = None if walls.goal is None else math.ceil((walls.goal - walls.start) / table.step)
        return FlatRules(moves, floor, ceiling)

    def pair(self, net: Fraction = Fraction(0)) -> WalkPair:
        """The walks that can tell who ends at any net up to this one, on the finest grid that is within the limits."""
        walls = self._walls
        usual_net = Fraction(0) if walls.goal is None else walls.goal - walls.start
        highest_net = usual_net
        while highest_net < net and not self._is_endless:
            highest_net = max(2 * highest_net, 64 * self._per_round)  # So that nets near each other share a walk.
        if highest_net not in self._pairs:
            grid = self._grid if self._grid.is_exact or highest_net == usual_net else self._round(highest_net)
            pair = self._endless_pair(grid) if self._is_endless else self._finest_pair(grid, highest_net)
            self._pairs[highest_net] = pair
        return self._pairs[highest_net]

    def _endless_pair(self, grid: RoundOnGrid) -> WalkPair:
        down = EndlessWalk(self._rules(grid.down), self.limit)
        return WalkPair(grid, down, down if grid.is_exact else EndlessWalk(self._rules(grid.up), self.limit))

    def _finest_pair(self, finest_grid: RoundOnGrid, net: Fraction) -> WalkPair:
        """The walks on the first grid that is quick enough, or else on the last. That may raise `LimitError`."""
        for grid in self._ever_coarser(finest_grid):
            level = math.ceil(net / grid.step)
            down = StoppingWalk(self._rules(grid.down), self._rounds, level, self.limit)
            up = down if grid.is_exact else StoppingWalk(self._rules(grid.up), self._rounds, level, self.limit)
            allowed_load = 1 if grid is finest_grid else _LOAD_WHEN_ROUNDED
            load = down.load if down is up else down.load + up.load
            if load <= allowed_load * self.limit.most_load:
                break
        if down is not up:
            problem = "even on the coarsest grid that is of use, this play has too many balances to follow"
            remedy = "set a number of rounds or a nearer goal" if self._rounds is None else "play fewer rounds"
            self.limit.check(load, problem, remedy)
        return WalkPair(grid, down, up)

    def _ever_coarser(self, grid: RoundOnGrid) -> Iterator[RoundOnGrid]:
        yield grid
        worst_loss = -min(grid.down.weights) * grid.step
        at_risk = worst_loss if 0 < worst_loss < self._per_round else self._per_round
        for steps in _STEPS_IN_A_BET:
            if at_risk / steps > grid.step:
                yield grid.coarsened(at_risk / steps)

    @cached_property
    def _gain(self) -> Figure:
        """The mean net win of a round."""
        if self._grid.is_exact:
            return self._rules(self._grid.down).drift * self._grid.step
        return -self._wager.figure("house_edge") * self._per_round

    def _is_doomed(self) -> bool:
        """Whether play goes on until ruin, and that is sure to come."""
        return self._is_endless and ends(self._gain)[1] <= 0

    def ruin(self) -> Figure:
        """The chance that play stops for want of money."""
        if self._is_doomed():
            return Fraction(1)
        pair = self.pair()
        return _between(pair.up, pair.down, lambda walk: walk.ruin())

    def goal(self) -> Figure:
        """The chance that play stops at the goal."""
        walls = self._walls
        return Fraction(0) if walls.goal is None else self.at_least(walls.goal - walls.start)

    def ahead(self) -> Figure:
        """The chance of ending with more than the start."""
        if self._is_doomed():
            return Fraction(0)
        pair = self.pair()
        return _between(pair.down, pair.up, lambda walk: walk.at_least(1))

    def at_least(self, net: Fraction) -> Figure:
        """The chance of ending with this `net` or more. Raises `NoSuchFigure` if rounded payouts cannot bound it."""
        if self._walls.start + net <= 0:
            return Fraction(1)
        if self._rounds == 0:
            return Fraction(net <= 0)
        if self._is_doomed() and not self._is_ruinous(net):
            return Fraction(0)
        chance = self._chance_from(net, is_included=True)
        low, high = ends(chance)
        if high - low > 2 * WIDEST_PARTING and (self._is_ruinous(net) or self._is_past_goal(net)):
            raise NoSuchFigure(
                f"{NO_EXACT_TABLE}, which leaves no close bounds on a balance past ruin or the goal: "
                f"ask about a profit of {self._profits_between_walls()}"
            )
        return chance

    def _is_ruinous(self, net: Fraction) -> bool:
        return self._walls.start + net < self._grid.most_cost

    def _is_past_goal(self, net: Fraction) -> bool:
        return self._walls.goal is not None and self._walls.start + net > self._walls.goal

    def _chance_from(self, net: Fraction, *, is_included: bool) -> Figure:
        """The chance of ending above a `net`, or at it if that `is_included`. The bounds may be of any width."""
        if net > self._grid.step * _HIGHEST_LEVEL:
            raise LimitError(f"a profit of {brief(net)} is too large to ask about: ask about a smaller one")
        pair = self.pair(net if is_included else net + self._per_round)
        level = math.ceil(net / pair.grid.step) if is_included else net // pair.grid.step + 1
        if pair.grid.is_exact:
            return pair.down.at_least(level)

        rules = pair.down.rules
        between_walls = max(level if rules.ceiling is None else min(level, rules.ceiling), rules.floor)
        is_past_goal = self._is_past_goal(net if is_included else level * pair.grid.step)
        low = Fraction(0) if is_past_goal else ends(pair.down.at_least(between_walls))[0]
        high = Fraction(1) if self._is_ruinous(net) else ends(pair.up.at_least(between_walls))[1]
        if is_past_goal:
            high = min(high, self._chance_of_a_win(pair.up.rules, at_least=level - between_walls))
        if isinstance(pair.down, StoppingWalk) and (is_past_goal or self._is_ruinous(net)):
            parting = pair.grid.chance_of_parting(pair.down.settling_win(level)) * ends(pair.down.mean_rounds())[1]
            if parting < 1:  # Otherwise it bounds nothing, and each new level may take seconds.
                low_if_alike, high_if_alike = ends(pair.down.at_least(level))
                low = max(low, low_if_alike - parting)
                high = min(high, high_if_alike + parting)
        return spanning(low, high)

    def _chance_of_a_win(self, rules: FlatRules, at_least: int) -> Fraction:
        """A bound on the chance that some round wins so many steps or more."""
        in_one_round = Fraction(sum(weight for move, weight in rules.moves.items() if move >= at_least), rules.total)
        return Fraction(in_one_round > 0) if self._rounds is None else in_one_round * self._rounds

    def _profits_between_walls(self) -> str:
        """The profits that leave the player neither ruined nor past the goal, in words."""
        walls = self._walls
        least = f"at least {in_full(self._grid.most_cost - walls.start)}"
        return least if walls.goal is None else f"{least} and at most {in_full(walls.goal - walls.start)}"

    def mean_rounds(self) -> Figure:
        """The mean number of rounds played. Raises `NoSuchFigure` if it is infinite, or cannot be bounded."""
        pair = self.pair()
        if isinstance(pair.down, EndlessWalk) or isinstance(pair.up, EndlessWalk):
            if ends(self._gain)[0] >= 0:
                raise NoSuchFigure(
                    "unless the house has the edge, play lasts for ever on average: set rounds or a goal"
                )
            return self.mean_net() / self._gain
        if pair.grid.is_exact:
            return pair.down.mean_rounds()
        if self._walls.goal is None:
            return spanning(pair.down.mean_rounds(), pair.up.mean_rounds())

        # With a goal, better luck can end play sooner or later. But the true round seldom differs from the lower one,
        # and when it does, that changes the rounds to come by no more than the longest that play lasts on average.
        # The true player may then be between two points of the grid, so the walls are moved out by a step.
        down, up = (self._rules(table).widened().clipped(0) for table in (pair.grid.down, pair.grid.up))
        chance_of_differing = up.drift - down.drift  # This bounds it, as a difference is one step or more.
        error = chance_of_differing * StoppingWalk(down, self._rounds, 0, self.limit).longest_mean_play()
        if error > Fraction(1, 2):  # The bounds would be more than a factor of four apart.
            raise NoSuchFigure(
                f"{NO_EXACT_TABLE}, which leaves no bounds on how long play lasts with a goal: "
                "play a number of rounds with no goal"
            )
        return pair.down.mean_rounds() * Bounds(1 - error, 1 / (1 - error))

    def mean_net(self) -> Figure:
        """The mean net with which play ends. Raises `NoSuchFigure` if it is infinite, or cannot be bounded."""
        pair = self.pair()
        if not isinstance(pair.down, EndlessWalk):
            return self.mean_rounds() * self._gain  # This is Wald's identity.
        if ends(self._gain)[0] > 0:
            raise NoSuchFigure("with the edge and no end to play, the mean profit is infinite: set rounds or a goal")
        if pair.grid.is_exact:
            return pair.down.mean_net_at_ruin() * pair.grid.step
        if ends(self._gain)[1] >= 0:
            raise NoSuchFigure("endless play of this bet has no bounds on its means: set a number of rounds")

        # Both the true player and the one with the lower table are ruined, and end less than one worst loss apart.
        rules = pair.down.rules
        mean_steps = pair.down.mean_net_at_ruin()
        _, mean_rounds = ends(mean_steps / rules.drift)
        error = min(pair.grid.chance_of_parting() * mean_rounds, Fraction(1)) * rules.worst_loss
        low, high = ends((mean_steps + Bounds(-error, error)) * pair.grid.step)
        return Bounds(low, min(high, self.most_cost - self._walls.start))

    def quantile(self, level: Fraction) -> Figure:
        """The least net such that the chance of that or less reaches a `level`."""
        if self._rounds == 0:
            return Fraction(0)
        if self._is_endless:
            raise NoSuchFigure("play with no end has no quantiles: set rounds or a goal, or ask for net_at_least.X")
        step = self.pair().grid.step
        lowest = -math.ceil(self._walls.start / step)

        def chance_above(place: int) -> Figure:
            # The true player may end between two places, so each end of the bounds asks its own question.
            net = (lowest + place) * step
            from_next_place = self._chance_from(net + step, is_included=True)
            if self.pair(net + step).grid.is_exact:
                return from_next_place
            chance = spanning(from_next_place, self._chance_from(net, is_included=False))
            if ends(chance)[1] > 1 - level and self._is_past_all_bounds(net):
                raise NoSuchFigure(
                    f"{NO_EXACT_TABLE}, which leaves no bounds on a quantile that may lie past the goal: "
                    f"ask for net_at_least.X with an X of {self._profits_between_walls()}"
                )
            return chance

        first, last = quantile_places(chance_above, level)
        return spanning((lowest + first) * step, (lowest + last) * step)

    def _is_past_all_bounds(self, net: Fraction) -> bool:
        """Whether a net is so far past the goal that only wins of unknown size reach it, or any higher net."""
        if not self._is_past_goal(net):
            return False
        grid = self.pair(net).grid
        return bool(grid.up.unbounded) and self._is_past_goal(net - 2 * max(grid.down.weights) * grid.step)


def _between(
    lower: StoppingWalk | EndlessWalk,
    upper: StoppingWalk | EndlessWalk,
    figure_of: Callable[[StoppingWalk | EndlessWalk], Figure],
) -> Figure:
    """A figure that is no less than that of the `lower` walk, and no more than that of the `upper` one."""
    return figure_of(lower) if lower is upper else spanning(figure_of(lower), figure_of(upper))
