"""The best and the worst strategy for a finite game of chance, choices and loops."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import uncollected, within_memory
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, about, short_repr, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import FEWER_STATES, LIMIT, Choice, Rules, StepFunction
from oddsverify.solver.policy import Policy
from oddsverify.solver.proofs import proof_of_decisions
from oddsverify.wagers.bet import FIGURES, Bet
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.wager import Ending, Proof

Repricing = Callable[[Fraction], Fraction]


def _lowest_first(pays: Iterable[Pay]) -> list[Pay]:
    return sorted(pays, key=lambda pay: (pay.gross, pay.wagered or 0))


class StrategyBet(Bet):
    """The bet that a game becomes once its `strategy`, a mapping from state to move, is fixed.

    It has no figure `cycle`: its counts are chances over a common denominator.

    >>> solve("offer", lambda state: Choice({"take": Pay(1), "leave": Pay(0)})).best.strategy
    {'offer': 'take'}
    """

    def __init__(self, chances: Mapping[Pay, Fraction], cost: Fraction, strategy: Mapping[Any, Any]) -> None:
        outcomes = Distribution.from_probabilities({pay: chances[pay] for pay in _lowest_first(chances)})
        super().__init__(outcomes, lambda pay: pay, cost)
        self.strategy = strategy

    def _figure_names(self) -> tuple[str, ...]:
        return FIGURES


def _repriced(price: Repricing, lead: Any) -> Any:
    """Whatever a step returns, with each `Pay` in it as it is really paid."""
    if isinstance(lead, Choice):
        return Choice({move: _repriced(price, after) for move, after in lead.items()})
    if isinstance(lead, Distribution):
        return lead.map(lambda after: _repriced(price, after))
    return Pay(price(lead.gross), lead.wagered) if isinstance(lead, Pay) else lead


def _repriced_step(price: Repricing, step: StepFunction, state: Any) -> Any:
    return _repriced(price, step(state))


class Solution:
    """A solved game, as `solve` gives it: the `best` and the `worst` strategy, and the number of its `states`.

    >>> solve("offer", lambda state: Choice({"take": Pay(1), "leave": Pay(0)}))
    <Solution: rtp from 0 to 1>
    """

    remarks: tuple[str, ...] = ()

    def __init__(self, best: StrategyBet, worst: StrategyBet, states: int, rules: Rules, pays: Iterable[Pay]) -> None:
        self.best, self.worst, self.states = best, worst, states
        self._rules = rules
        self._pays = tuple(pays)  # Every way in which a round can end, under any strategy.

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""
        return self._rules.cost

    def following(self, strategy: Callable[[Any], Any] | Mapping[Any, Any]) -> StrategyBet:
        """Score a `strategy`: a function or mapping from state to move, or to a `Distribution` of moves."""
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
                    raise about(f"in the state {short_repr(state)}", unknown("move", move, choice))
            return Distribution(moves).then(choice.__getitem__)

        graph = replace(self._rules, step=step).graph()
        return StrategyBet(Policy(graph, ordered_parts(graph), 1).endings(), graph.cost, FrozenDict(taken))

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Solution:
        """The game as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`.

        It is solved anew, since rounding and caps change what is best.
        """
        rules, price = self._rules, Settlement.read(unit, rounding, cap).repricing(stake)
        step = partial(_repriced_step, price, rules.step)
        return solve(_repriced(price, rules.start), step, rules.cost, limit=rules.limit)

    def sides(self) -> dict[str, StrategyBet]:
        """The best and the worst strategy."""
        return {"best": self.best, "worst": self.worst}

    def figure(self, name: str) -> Fraction:
        """The figure called `name`, such as "best.rtp"."""
        side, _, figure = str(name).partition(".")
        if side not in self.sides():
            raise unknown("figure", name, self.figures())
        return self.sides()[side].figure(figure)

    def figures(self) -> dict[str, Fraction]:
        """The figures of both strategies, as `best.rtp`, `worst.rtp` and so on."""
        return {f"{side}.{name}": value for side, bet in self.sides().items() for name, value in bet.figures().items()}

    def endings(self) -> tuple[Ending, ...]:
        """Every `Pay` that some strategy can reach. They have no weights, since those depend on the strategy."""
        return tuple(Ending(pay, pay.gross, pay.wagered or self.cost, None) for pay in _lowest_first(self._pays))

    def proof(self) -> Proof:
        """What a certificate lists: every state, with its moves and values."""
        return proof_of_decisions(self, self._rules)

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
            policy = Policy(graph, parts, sign)
            chosen = zip(graph.nodes, graph.names, policy.choice, strict=True)
            strategy = {state: names[choice] for state, names, choice in chosen if names}
            bets.append(StrategyBet(policy.endings(), rules.cost, FrozenDict(strategy)))
        solution = Solution(bets[0], bets[1], len(graph.nodes) - len(graph.pays), rules, graph.pays.values())
        del graph, parts, policy, chosen
    return solution
