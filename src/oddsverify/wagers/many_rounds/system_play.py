"""The figures of play between walls, in money, with a bet that varies with the balance.

More money may then mean a worse bet, so a round that pays more is no bound. A round with no exact table is played as
its lower table, and each chance is widened by the chance that the true player parts from that one (see `walls`).
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.reading import Number
from oddsverify.wagers.brackets import BracketDepth
from oddsverify.wagers.many_rounds.absorbed import AbsorbedChain
from oddsverify.wagers.many_rounds.chains import Chain, FollowedChain
from oddsverify.wagers.many_rounds.counted import CountedPlay, is_quick_to_count
from oddsverify.wagers.many_rounds.enclosing import spanning
from oddsverify.wagers.many_rounds.grid import RoundOnGrid, round_on_grid
from oddsverify.wagers.many_rounds.rules import Net, SystemRules
from oddsverify.wagers.many_rounds.transitions import ChainTransitions
from oddsverify.wagers.many_rounds.walls import (
    NO_EXACT_TABLE,
    WIDEST_PARTING,
    NoSuchFigure,
    Walls,
    check_can_end,
    quantile_places,
)
from oddsverify.wagers.wager import Wager

_MOST_EDGES_OF_A_SYSTEM = 300_000  # Each takes arithmetic on fractions, so this many take a few seconds.
_TAIL = Fraction(1, 10**13)  # Wins are followed until the rest are so rare. Each that is followed adds edges.


class _PlayOfTable:
    """Play by a system with the lower table of a `grid`, on the quickest engine. The rest is as in `SystemRules`."""

    def __init__(
        self, grid: RoundOnGrid, per_round: Callable[[Fraction], Number], walls: Walls, *, follow_overshoot: bool
    ) -> None:
        nets = {steps * grid.step: weight for steps, weight in grid.down.weights.items()}
        self.rules = SystemRules(
            nets, grid.most_cost, per_round, walls.start, walls.goal, follow_overshoot=follow_overshoot
        )
        self._rounds = walls.rounds if self.rules.moves_from(0) else 0
        self._limit = walls.limit

    @cached_property
    def chain(self) -> Chain:
        """The nets that play can reach. Raises `LimitError` if they are too many."""
        return Chain(self.rules, self._rounds, _MOST_EDGES_OF_A_SYSTEM, self._limit)

    @cached_property
    def engine(self) -> CountedPlay | FollowedChain | AbsorbedChain:
        """What gives the means of the play."""
        if self._rounds is None:
            return AbsorbedChain(ChainTransitions(self.chain), self._limit)
        steps = 10 * self._rounds * len(self.chain.sources)  # A step on fractions costs as much as ten on integers.
        if is_quick_to_count(steps, self._rounds, self.rules.total):
            return CountedPlay(self.rules, self._rounds)
        return FollowedChain(self.chain, self._rounds)


class SystemPlay:
    """Play between `walls` in which a function of the balance, `per_round`, gives the money that opens each round.

    A bet with no exact table may have thousands of wins, so how far they overshoot the goal is followed only on demand.
    """

    def __init__(self, wager: Wager, per_round: Callable[[Fraction], Number], walls: Walls) -> None:
        self._grid = round_on_grid(wager, depth=BracketDepth(tail=_TAIL))
        self._per_round = per_round
        self._walls = walls
        if walls.rounds is None:
            check_can_end(self._grid)
        self._play = _PlayOfTable(self._grid, per_round, walls, follow_overshoot=self._grid.is_exact)

    @property
    def chain(self) -> Chain:
        """The nets that play can reach, with the lower table. Raises `LimitError` if they are too many."""
        return self._play.chain

    @cached_property
    def _play_with_overshoot(self) -> _PlayOfTable:
        if self._grid.is_exact or self._walls.goal is None:
            return self._play
        return _PlayOfTable(self._grid, self._per_round, self._walls, follow_overshoot=True)

    @cached_property
    def _parting(self) -> Fraction:
        """A bound on the chance that the true player parts from this play. Raises `NoSuchFigure` if it is large."""
        if self._grid.is_exact:
            return Fraction(0)
        _, rounds = ends(self._play.engine.mean_over_rounds(lambda net: 1))
        parting = rounds * self._grid.chance_of_parting()
        if parting > WIDEST_PARTING:
            raise NoSuchFigure(
                f"{NO_EXACT_TABLE}, which leaves no close bounds for a bet that varies with the balance: "
                "give per_round as a number, or play fewer rounds"
            )
        return parting

    def _chance_that(self, holds_at: Callable[[Net], bool], play: _PlayOfTable) -> Figure:
        """The chance that the true player ends with a net at which something holds."""
        low, high = ends(play.engine.mean_at_end(holds_at))
        return spanning(low - self._parting, high + self._parting)

    def ruin(self) -> Figure:
        """The chance that play stops for want of money."""
        return self._chance_that(self._play.rules.is_ruined, self._play)

    def goal(self) -> Figure:
        """The chance that play stops at the goal."""
        if self._walls.goal is None:
            return Fraction(0)
        return self._chance_that(self._play.rules.has_reached_goal, self._play)

    def ahead(self) -> Figure:
        """The chance of ending with more than the start."""
        return self._chance_that(lambda end: end > 0, self._play)

    def at_least(self, net: Fraction) -> Figure:
        """The chance of ending with this `net` or more."""
        goal = self._walls.goal
        is_past_goal = goal is not None and self._walls.start + net > goal
        return self._chance_that(lambda end: end >= net, self._play_with_overshoot if is_past_goal else self._play)

    def mean_rounds(self) -> Figure:
        """The mean number of rounds played. Raises `NoSuchFigure` if it cannot be bounded."""
        low, high = ends(self._play.engine.mean_over_rounds(lambda net: 1))
        if self._parting and self._walls.rounds is None:
            raise NoSuchFigure(
                f"{NO_EXACT_TABLE}, which leaves no bounds on how long play lasts: set a number of rounds"
            )
        error = self._parting * (self._walls.rounds or 0)
        return spanning(max(low - error, Fraction(0)), high + error)

    def mean_net(self) -> Figure:
        """The mean net with which play ends: the mean of all the money that opens rounds, times the edge.

        Raises `NoSuchFigure` if the bet has no exact table, since a player who has parted may bet any sum.
        """
        if self._parting:
            raise NoSuchFigure(
                f"{NO_EXACT_TABLE}, which leaves no bounds on the money that is bet: give per_round as a number"
            )
        table = self._grid.down
        gain = table.step * Fraction(sum(steps * weight for steps, weight in table.weights.items()), table.total)
        return self._play.engine.mean_over_rounds(self._play.rules.stake) * gain

    def quantile(self, level: Fraction) -> Figure:
        """The least net such that the chance of that or less reaches a `level`.

        Raises `NoSuchFigure` if the level is so near 1 that players who have parted may decide it.
        """
        if level + self._parting >= 1:
            raise NoSuchFigure(f"{NO_EXACT_TABLE}, which leaves no bounds on so high a quantile: ask for a lower one")
        may_reach_goal = ends(self.goal())[1] > 1 - level
        play = self._play_with_overshoot if may_reach_goal else self._play
        nets = play.chain.nets

        def chance_above(place: int) -> Figure:
            return self._chance_that(lambda end: end > nets[place], play) if place + 1 < len(nets) else Fraction(0)

        first, last = quantile_places(chance_above, level)
        # Players who have parted may end with nothing, which is below any net of this play.
        lowest = -self._walls.start if level <= self._parting else Fraction(nets[first])
        return spanning(lowest, Fraction(nets[last]))
