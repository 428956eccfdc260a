"""Solving a mines game.

A mine ends the round and a safe cell tells nothing else, so a strategy is a path to one banking point.
Its return is the quote there times the chance of getting there, and both depend only on the boards left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.boards import Cell
from oddsverify.errors import OddsError
from oddsverify.games.mines.positions import Positions, Price
from oddsverify.solver.graph import Choice
from oddsverify.solver.solution import Rules, Solution, StrategyBet
from oddsverify.wagers.payouts import Pay

BANK = "bank"
_LOSS = Pay(0)


class _Strategy(Mapping[frozenset[Cell], Any]):
    """From a set of revealed cells to "bank" or the next cell, worked out when asked."""

    def __init__(self, solution: MinesSolution, ranks: Mapping[int, int]) -> None:
        self._positions, self._price, self._length = solution._positions, solution._price, solution.states
        self._ranks = ranks
        self._prospect = self._positions.prospect(solution._reached, ranks)

    def _next(self, mask: int) -> int | None:
        """The first cell that keeps the best prospect open, unless banking is as good."""
        goal = self._prospect(mask)
        if mask and self._ranks[self._positions.compatible(mask)] == goal:
            return None
        return next(
            at for at in self._positions.open_cells(mask, self._price) if self._prospect(mask | 1 << at) == goal
        )

    def __getitem__(self, revealed: frozenset[Cell]) -> Any:
        try:
            mask = self._positions.mask(revealed)
        except (OddsError, TypeError):
            raise KeyError(revealed) from None
        if not self._prospect(mask):
            raise KeyError(revealed)
        index = self._next(mask)
        return BANK if index is None else self._positions.boards.cells[index]

    def __iter__(self) -> Iterator[frozenset[Cell]]:
        return (self._positions.cells(mask) for mask in range(1 << self._positions.area) if self._prospect(mask))

    def __len__(self) -> int:
        return self._length


class MinesBet(StrategyBet):
    """A mines strategy as a bet. `reveals` lists the cells that it opens before it banks."""

    def __init__(self, strategy: _Strategy) -> None:
        positions, mask, path = strategy._positions, 0, []
        while (index := strategy._next(mask)) is not None:
            mask |= 1 << index
            path.append(positions.boards.cells[index])
        self.reveals = tuple(path)
        left = positions.compatible(mask)
        survives = Fraction(left, positions.boards.size)
        endings = {_LOSS: 1 - survives}
        banked = Pay(strategy._price(left) or 0)
        endings[banked] = endings.get(banked, 0) + survives
        super().__init__({pay: chance for pay, chance in endings.items() if chance}, Fraction(1), strategy)


class MinesSolution(Solution):
    """A state is the frozenset of revealed cells, and a move is "bank" or a cell."""

    best: MinesBet
    worst: MinesBet

    def __init__(self, positions: Positions, price: Price) -> None:
        self._positions, self._price = positions, price
        self.states, left, self._reached = positions.reachable(price)
        if not left:
            raise OddsError("every cell is disabled from the start, so no round can be played: raise max_multiplier")
        self._quotes = {count: price(count) or Fraction(0) for count in left}
        # Arrays then hold each return's rank among the others, which is small and exact.
        returns = {count: (quote * count).as_integer_ratio() for count, quote in self._quotes.items()}
        ranking = {
            value: rank for rank, value in enumerate(sorted(set(returns.values()), key=lambda pair: Fraction(*pair)))
        }
        self.best = MinesBet(_Strategy(self, {count: 1 + ranking[value] for count, value in returns.items()}))
        self.worst = MinesBet(
            _Strategy(self, {count: len(ranking) - ranking[value] for count, value in returns.items()})
        )
        self._rules = Rules(frozenset(), self._step)

    @cached_property
    def _pays(self) -> frozenset[Pay]:  # type: ignore[override]
        return frozenset([_LOSS, *map(Pay, self._quotes.values())])

    def _choice(self, mask: int, state_after: Callable[[int], Any]) -> Choice:
        """The same rules as the general solver takes them."""
        positions = self._positions
        left = positions.compatible(mask)
        moves: dict[Any, Any] = {BANK: Pay(self._quotes[left])} if mask else {}
        for index in positions.open_cells(mask, self._price):
            safe = positions.compatible(mask | 1 << index)
            moves[positions.boards.cells[index]] = Distribution({state_after(index): safe, _LOSS: left - safe})
        return Choice(moves)

    def _step(self, revealed: frozenset[Cell]) -> Choice:
        cells = self._positions.boards.cells
        return self._choice(self._positions.mask(revealed), lambda index: revealed | {cells[index]})

    def _by_reveals(self) -> Rules:
        """The rules of a board with no window rule, where a state need only count the reveals."""

        def step(reveals: int) -> Choice:
            return Choice(
                dict(list(self._choice((1 << reveals) - 1, lambda _: reveals + 1).items())[: 2 if reveals else 1])
            )

        return Rules(0, step)

    def _repriced(self, price: Callable[[Fraction], Fraction]) -> MinesSolution:
        quotes = {count: price(quote) for count, quote in self._quotes.items()}
        return MinesSolution(self._positions, quotes.get)
