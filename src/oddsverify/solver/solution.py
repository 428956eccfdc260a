"""The best and the worst strategy for a finite game of chance, choices and loops."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import uncollected, within_memory
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.solver.graph import FEWER_STATES, Choice, StateGraph, StepFunction
from oddsverify.solver.policy import Policy, ordered_parts
from oddsverify.wagers.bet import FIGURES, Bet
from oddsverify.wagers.payouts import Pay, as_paid

LIMIT = 1_000_000


class StrategyBet(Bet):
    """The bet that a game becomes once its `strategy`, a mapping from state to move, is fixed."""

    def __init__(self, endings: Mapping[Pay, Fraction], cost: Fraction, strategy: Mapping[Any, Any]) -> None:
        ordered = sorted(endings, key=lambda pay: (pay.gross, pay.wagered or 0))
        outcomes = Distribution.from_probabilities({pay: endings[pay] for pay in ordered})
        super().__init__(outcomes, lambda pay: pay.gross, cost)
        self.strategy = strategy

    def figures(self) -> dict[str, Fraction]:
        """The bet's figures by name. It has no cycle: its counts are chances over a common denominator."""
        return {name: getattr(self, name) for name in FIGURES}


@dataclass(frozen=True)
class Rules:
    start: Hashable
    step: StepFunction
    cost: Fraction = Fraction(1)
    limit: int = LIMIT

    def graph(self) -> StateGraph:
        return StateGraph(self.start, self.step, self.cost, self.limit)


class Solution:
    """A solved game: the `best` and the `worst` strategy, and the number of its `states`."""

    def __init__(self, best: StrategyBet, worst: StrategyBet, states: int, rules: Rules, pays: frozenset[Pay]) -> None:
        self.best, self.worst, self.states = best, worst, states
        self._rules = rules
        self._pays = pays  # Every way in which a round can end, under any strategy.

    def following(self, strategy: Callable[[Any], Any] | Mapping[Any, Any]) -> StrategyBet:
        """Score a strategy: a function or mapping from state to move, or to a `Distribution` of moves."""
        if not isinstance(strategy, Mapping):
            check_rule(strategy)
        taken = {}

        def step(state: Any) -> Any:
            choice = self._rules.step(state)
            if not isinstance(choice, Choice):
                return choice
            if isinstance(strategy, Mapping) and state not in strategy:
                raise OddsError(f"the strategy has no move for the state {short_repr(state)}, which it reaches")
            picked = taken[state] = strategy[state] if isinstance(strategy, Mapping) else strategy(state)
            moves = picked if isinstance(picked, Distribution) else [picked]
            for move in moves:
                if not isinstance(move, Hashable) or move not in choice:
                    raise OddsError(f"in the state {short_repr(state)}: {unknown('move', move, choice)}")
            return Distribution(moves).then(choice.__getitem__)

        graph = replace(self._rules, step=step).graph()
        return StrategyBet(Policy(graph, ordered_parts(graph), 1).endings(), graph.cost, MappingProxyType(taken))

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Solution:
        """The game as really paid (see `Bet.settled`), solved anew: rounding and caps change what is best."""
        return self._repriced(as_paid(stake, unit, rounding, cap))

    def _repriced(self, price: Callable[[Fraction], Fraction]) -> Solution:
        def repriced(lead: Any) -> Any:
            if isinstance(lead, Choice):
                return Choice({move: repriced(after) for move, after in lead.items()})
            if isinstance(lead, Distribution):
                return lead.map(repriced)
            return Pay(price(lead.gross), lead.wagered) if isinstance(lead, Pay) else lead

        rules = self._rules
        start = repriced(rules.start)
        return solve(start, lambda state: repriced(rules.step(state)), rules.cost, limit=rules.limit)

    def figures(self) -> dict[str, Fraction]:
        """The figures of both strategies, as `best.rtp`, `worst.rtp` and so on."""
        sides = {"best": self.best, "worst": self.worst}
        return {f"{side}.{name}": value for side, bet in sides.items() for name, value in bet.figures().items()}

    def __repr__(self) -> str:
        return f"<Solution: rtp from {described(self.worst.rtp)} to {described(self.best.rtp)}>"


def solve(start: Hashable, step: StepFunction, cost: Number = 1, *, limit: int = LIMIT) -> Solution:
    """Solve the game that begins at `start`, has at most `limit` states, and costs `cost` to open.

    `step(state)` returns a `Pay`, a `Distribution` of what comes next, or a `Choice`. A state holds
    only what the player knows. Between equal moves, the first listed is taken.

    >>> coin = Distribution([Pay(0), Pay(3)])
    >>> solution = solve("offer", lambda state: Choice({"take": Pay(1), "gamble": coin}))
    >>> solution.best.rtp, solution.best.strategy["offer"]
    (Fraction(3, 2), 'gamble')
    """
    check_rule(step)
    if isinstance(start, Distribution):
        raise OddsError("the start is one state: to begin with chance, start from None and let step(None) return it")
    rules = Rules(start, step, positive(cost, "the cost"), whole(limit, "limit"))
    # The collector would scan the growing graph again and again, and find nothing.
    with uncollected(), within_memory("solving the game", FEWER_STATES):
        graph = rules.graph()
        parts = ordered_parts(graph)
        bets = []
        for sign in (1, -1):
            plan = Policy(graph, parts, sign)
            chosen = zip(graph.nodes, graph.names, plan.choice, strict=True)
            strategy = {state: names[choice] for state, names, choice in chosen if names}
            bets.append(StrategyBet(plan.endings(), rules.cost, MappingProxyType(strategy)))
        solution = Solution(bets[0], bets[1], len(graph.nodes) - len(graph.pays), rules, frozenset(graph.pays.values()))
        del graph, parts, plan, chosen
    return solution
