"""A game whose one bet is a `Solution`, as mines and video poker are."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from oddsverify.games.wagering import GameAsWager
from oddsverify.solver.bets import StrategyBet
from oddsverify.solver.solution import Solution, Strategy


class SolvedGame(GameAsWager):
    """A game that has all the members of its solution, so that `game.best` is `game.solve().best`."""

    _main: str

    def solve(self) -> Solution:
        """The best and the worst strategy. A subclass works them out once, when they are first asked for."""
        raise NotImplementedError

    @property
    def bets(self) -> Mapping[str, Solution]:
        """The one bet, which is the solution."""
        return {self._main: self.solve()}

    @property
    def best(self) -> StrategyBet:
        """The bet of a player who always makes a move with the highest expected win."""
        return self.solve().best

    @property
    def worst(self) -> StrategyBet:
        """The bet of a player who always makes a move with the lowest expected win."""
        return self.solve().worst

    @property
    def states(self) -> int:
        """The number of states that play can reach."""
        return self.solve().states

    def following(self, strategy: Strategy) -> StrategyBet:
        """The bet of a player who keeps to a `strategy`, as in `Solution.following`."""
        return self.solve().following(strategy)

    def values(self, state: Any) -> dict[Any, Fraction]:
        """The expected net win of each move in a `state`, best first, as in `Solution.values`."""
        return self.solve().values(state)
