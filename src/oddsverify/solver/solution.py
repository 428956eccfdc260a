"""The best and the worst strategy for a finite game of chance, choices, loops and wins along the way."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.arithmetic.bounds import DIGITS, Figure
from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import uncollected, within_memory
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule
from oddsverify.doubts import announce, unused
from oddsverify.errors import LimitError, OddsError, short_repr, unknown
from oddsverify.solver.bets import SolvedBet, StrategyBet, bet_of, lowest_first, with_ties
from oddsverify.solver.builder import FEWER_STATES, GraphBuilder
from oddsverify.solver.free_loops import EndingGame
from oddsverify.solver.graph import LIMIT, START, StateGraph, StepFunction, StepGame, chain_of
from oddsverify.solver.policy import BEST, WORST, Policy, net_prizes, net_win
from oddsverify.solver.pots.policy import KEEP_THE_POT, PotPolicy
from oddsverify.solver.proofs import proof_of_decisions
from oddsverify.solver.steps import Choice
from oddsverify.solver.strategies import Strategy as Strategy
from oddsverify.solver.strategies import follow
from oddsverify.solver.termination import ending_components, refuse_nested
from oddsverify.solver.tied_moves import LazyTiedMoves, tied_moves
from oddsverify.solver.tied_plays import TiedPlays
from oddsverify.solver.totals.shape import lattice_step
from oddsverify.solver.totals.truncated_tables import truncated_table_under_choices
from oddsverify.wagers.base import FIGURES, BaseWager, truncated_table_of, with_warnings
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.wager import Ending, Proof, TruncatedTable


def solve(
    start: Hashable, step: StepFunction, cost: Number = 1, *, limit: int = LIMIT, digits: int = DIGITS
) -> Solution:
    """Solve the game that begins at `start`, has at most `limit` states, and costs `cost` to open.

    `step(state)` returns a `Pay`, a `Win`, a `Times`, a `Distribution` of what comes next, or a `Choice`. A state
    holds only what the player knows. A figure that is given as `Bounds` is right to so many `digits` after the point.

    The best strategy has the least house edge. Where moves tie, the first listed is taken; the sheet says so, and a
    claim that may be true of another best play is undecided.

    If a move can be repeated for ever at no cost, the best and the worst are those among the strategies that end.

    Raises `OddsError` if a game may go on for ever in any other way, if its mean is infinite, and if the best or the
    worst move depends on the size of a pot that `Times` multiplies. Raises `LimitError` past the limit.

    >>> coin = Distribution([Pay(0), Pay(3)])
    >>> solution = solve("offer", lambda state: Choice({"take": Pay(1), "gamble": coin}))
    >>> solution.best.rtp, solution.best.strategy["offer"]
    (Fraction(3, 2), 'gamble')
    """
    check_rule(step)
    if isinstance(start, Distribution):
        raise OddsError("the start is one state: to begin with chance, start from None and let step(None) return it")
    game = StepGame(start, step, positive(cost, "the cost"), whole(limit, "limit"), whole(digits, "digits", 1))
    # The collector would scan the growing graph again and again, and find nothing.
    with uncollected(), within_memory("solving the game", FEWER_STATES):
        solution = _solved(game)
    announce(solution.warnings)
    return solution


def _solved(game: StepGame) -> Solution:
    """List a game, check that it ends, and make the solution of its kind."""
    builder = GraphBuilder(game)
    graph = builder.complete()
    refuse_nested(graph)
    ending_game = EndingGame(graph)

    best_policy = None
    if graph.has_choices:
        best_policy = _policy_of(ending_game, BEST)
        best_ties = LazyTiedMoves(partial(tied_moves, ending_game.graph, best_policy))
        worst_policy = best_policy
        worst_ties = best_ties
        # In a game that is priced to one return every move is as good as any other, so the best play is the worst too.
        if not (isinstance(best_policy, Policy) and best_policy.do_all_moves_tie()):
            worst_policy = _policy_of(ending_game, WORST)
            worst_ties = LazyTiedMoves(partial(tied_moves, ending_game.graph, worst_policy))
        best = _bet_of_policy(ending_game, best_policy, TiedPlays("best", best_ties), game.digits)
        worst = _bet_of_policy(ending_game, worst_policy, TiedPlays("worst", worst_ties), game.digits)
    else:
        only_moves = [0] * len(graph.nodes)  # A Choice may have a single move, which the strategy still names.
        best = bet_of(graph, _named_strategy(graph, only_moves), game.digits)
        worst = copy.copy(best)

    states = len(graph.nodes) - len(graph.pays) - len(graph.wins)
    solution: Solution
    if graph.factors:
        solution = _TimesSolution(best, worst, states, game, graph)
    elif graph.wins:
        solution = _WinSolution(best, worst, states, game, graph)
    else:
        solution = Solution(best, worst, states, game, graph.pays.values() if graph.has_choices else None)
    solution._free_move = ending_game.free_move
    solution._kept_builder = builder
    solution._kept_ending_game = ending_game
    solution._kept_best_policy = best_policy
    return solution


def _policy_of(game: EndingGame, sign: int) -> Policy | PotPolicy:
    """Find the best or the worst moves, as the `sign` says, once the free loops are merged."""
    if game.graph.factors:
        return PotPolicy(game.graph, game.components, sign)
    return Policy(game.graph, game.components, net_prizes(game.graph), sign)


def _bet_of_policy(game: EndingGame, policy: Policy | PotPolicy, ties: TiedPlays, digits: int) -> StrategyBet:
    """Make the bet of the best or the worst side, which knows of the plays that tie with it."""
    listed = game.listed
    choices = game.listed_choices(policy.choices, policy.interchangeable)
    strategy = _named_strategy(listed, choices)
    bet: StrategyBet
    if isinstance(policy, Policy) and not listed.wins:
        bet = SolvedBet(listed, choices, strategy, rtp=1 + policy.value(START) / listed.cost)
    else:
        bet = bet_of(chain_of(listed, choices), strategy, digits)
    if game.free_move:
        bet.remarks += (
            f"This is the {ties.side} of the strategies that end. A player could also go on for ever at no cost, "
            f"by moves such as {game.free_move}.",
        )
    return with_ties(bet, ties)


def _named_strategy(graph: StateGraph, choices: Sequence[int]) -> dict[Any, Any]:
    """Map each state that has a Choice to the name of its move, given the index of each node's move."""
    by_node = zip(graph.nodes, graph.move_names, choices, strict=True)
    return {state: names[choice] for state, names, choice in by_node if names}


class Solution(BaseWager[Figure]):
    """A solved game, as `solve` gives it: the `best` and the `worst` strategy, and the number of its `states`.

    `remarks` are sentences for its sheet.

    >>> solve("offer", lambda state: Choice({"take": Pay(1), "leave": Pay(0)}))
    <Solution: rtp from 0 to 1>
    """

    remarks: tuple[str, ...] = ()

    _free_move: str | None = None  # A move that can be repeated for ever at no cost, in words.

    # These are kept from solving, or made when they are first needed. They are large, so a pickle leaves them out.
    _kept_builder: GraphBuilder | None = None
    _kept_ending_game: EndingGame | None = None
    _kept_best_policy: Policy | PotPolicy | None = None

    def __init__(
        self, best: StrategyBet, worst: StrategyBet, states: int, game: StepGame, pays: Iterable[Pay] | None
    ) -> None:
        """`pays` are all the ways for a round to end under any strategy, or None if there is no choice to make."""
        self.states = states
        self._best = best
        self._worst = worst
        self._game = game
        self._pays = None if pays is None else tuple(pays)
        self._warnings = tuple(dict.fromkeys([*best.warnings, *worst.warnings]))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kept_builder": None, "_kept_ending_game": None, "_kept_best_policy": None}

    def _builder(self) -> GraphBuilder:
        if self._kept_builder is None:
            self._kept_builder = GraphBuilder(self._game)
        return self._kept_builder

    def _ending_game(self) -> EndingGame:
        if self._kept_ending_game is None:
            self._kept_ending_game = EndingGame(self._builder().complete())
        return self._kept_ending_game

    def _best_policy(self) -> Policy | PotPolicy:
        if self._kept_best_policy is None:
            self._kept_best_policy = _policy_of(self._ending_game(), BEST)
        return self._kept_best_policy

    @property
    def best(self) -> StrategyBet:
        """The bet of a player who always makes a move with the highest expected win."""
        return self._best

    @property
    def worst(self) -> StrategyBet:
        """The bet of a player who always makes a move with the lowest expected win."""
        return self._worst

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""
        return self._game.cost

    def following(self, strategy: Strategy) -> StrategyBet:
        """Score a `strategy`: a function or mapping from state to move, or to a `Distribution` of moves."""
        with uncollected():
            chain, decisions = follow(self._builder(), strategy)
            if self._free_move:
                _refuse_endless_strategy(chain)
            bet = bet_of(chain, decisions, self._game.digits)
        return _announced(bet, strategy)

    def values(self, state: Any) -> dict[Any, Fraction]:
        """Best first, what each move in a `state` is expected to pay from there under best play, less the wager.

        With `Times`, that is what it adds to the pot. It raises `OddsError` if that depends on the size of the pot.

        >>> solve("offer", lambda state: Choice({"leave": Pay(0), "take": Pay(3)})).values("offer")
        {'take': Fraction(2, 1), 'leave': Fraction(-1, 1)}
        """
        policy = self._best_policy()
        game = self._ending_game()
        graph = game.listed
        node = self._builder().number_of(state)
        names = None if node is None else graph.move_names[node]
        if node is None or not names:
            raise unknown("state with a choice", state, list(_named_strategy(graph, [0] * len(graph.nodes))))
        moves = [game.merged_chances(node, choice) for choice in range(len(names))]
        if isinstance(policy, Policy):
            value_of = policy.value
        elif policy.gain_varies(game.hub_of(node), moves):
            problem = f"what a move is worth in the state {short_repr(state)} depends on the size of the pot"
            raise OddsError(f"{problem}: to value it, {KEEP_THE_POT}")
        else:
            value_of = partial(policy.gain, pot_at=game.hub_of(node))
        values = {}
        for name, move in zip(names, moves, strict=True):
            expected = sum(chance * value_of(target) for target, chance in move.items())
            values[name] = net_win(graph, Fraction(expected))
        return {name: values[name] for name in sorted(values, key=values.__getitem__, reverse=True)}

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Solution:
        """The game as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`.

        It is solved anew, since rounding and caps change what is best.
        """
        game = self._game
        paid = Settlement.read(unit, rounding, cap).repricing(stake)
        step = partial(_repriced_step, paid, pure(game.step, "the step function"))
        return solve(_repriced(paid, game.start), step, game.cost, limit=game.limit, digits=game.digits)

    def sides(self) -> dict[str, StrategyBet]:
        """The best and the worst strategy."""
        return {"best": self.best, "worst": self.worst}

    def figure(self, name: str) -> Figure:
        """The figure called `name`, such as "best.rtp"."""
        side, _, figure = str(name).partition(".")
        if side not in self.sides():
            raise unknown("figure", name, [f"{side}.{figure}" for side in self.sides() for figure in FIGURES])
        return self.sides()[side].figure(figure)

    def figures(self) -> dict[str, Figure]:
        """The figures of both strategies, as `best.rtp`, `worst.rtp` and so on."""
        return {f"{side}.{name}": value for side, bet in self.sides().items() for name, value in bet.figures().items()}

    def endings(self) -> tuple[Ending, ...] | None:
        """Every `Pay` that some strategy can reach. They have weights only if there is no choice to make."""
        if self._pays is None:
            return self.best.endings()
        return tuple(Ending(pay, pay.gross, pay.wagered or self.cost, None) for pay in lowest_first(self._pays))

    def proof(self) -> Proof:
        """What a certificate lists: every state, with its moves and values."""
        if self._free_move:
            raise OddsError(
                f"a certificate shows that every strategy ends, but {self._free_move} can be repeated for ever: "
                "certify best or worst alone, or count the free moves in the state and allow only so many"
            )
        return proof_of_decisions(self, self._game)

    def __repr__(self) -> str:
        return f"<Solution: rtp from {described(self.worst.rtp)} to {described(self.best.rtp)}>"


class _WinSolution(Solution):
    """The solution of a game with Wins. A round pays the sum of its Wins and Pays, so that total is what is settled."""

    def __init__(self, best: StrategyBet, worst: StrategyBet, states: int, game: StepGame, graph: StateGraph) -> None:
        super().__init__(best, worst, states, game, pays=None)
        self._has_choices = graph.has_choices
        self._lattice_step = lattice_step(graph)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Solution:
        money = positive(stake, "the stake")
        terms = Settlement.read(unit, rounding, cap)
        if not self._is_changed_by(terms, money):
            return self
        if self._has_choices:
            raise OddsError(
                "once a round's total is capped or rounded, the best move depends on the winnings so far, which a "
                "Win keeps out of the state: settle best or worst, which keeps that strategy fixed"
            )
        return _SettledWins(self.best.settled(stake, unit, rounding, cap), self.states, self._game)

    def _is_changed_by(self, terms: Settlement, stake: Fraction) -> bool:
        """Tell whether these terms may change some total. Every total is a multiple of the lattice step."""
        return terms.changes(self._lattice_step * stake)

    def endings(self) -> tuple[Ending, ...] | None:
        return None if self._has_choices else self.best.endings()

    def _truncated_table(self) -> TruncatedTable:
        if self._has_choices:
            return truncated_table_under_choices(graph_of(self))
        return truncated_table_of(self.best, "a log or a picture")


class _TimesSolution(_WinSolution):
    """The solution of a game with Times, whose totals are not the multiples of any one step."""

    def proof(self) -> Proof:
        raise OddsError(
            "a certificate of the best and the worst play cannot hold Times: certify best or worst alone, which lists "
            f"its totals, or {KEEP_THE_POT}"
        )

    def _is_changed_by(self, terms: Settlement, stake: Fraction) -> bool:
        return terms.unit is not None or terms.cap is not None

    def _truncated_table(self) -> TruncatedTable:
        if self._has_choices:
            raise OddsError(
                "a log or a picture needs the totals that any strategy can win, which are not listed in a game with "
                f"Times: use best, worst or following(strategy) if the play is known, or {KEEP_THE_POT}"
            )
        return super()._truncated_table()


class _SettledWins(Solution):
    """A game with Wins and no choices, once it is settled: both sides are the same bet."""

    def __init__(self, bet: Any, states: int, game: StepGame) -> None:
        super().__init__(bet, bet, states, game, pays=None)

    def following(self, strategy: Strategy) -> StrategyBet:
        return _announced(self.best, strategy)

    def values(self, state: Any) -> dict[Any, Fraction]:
        raise OddsError("the game has no choices, so there are no moves to value")

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Solution:
        return _SettledWins(self.best.settled(stake, unit, rounding, cap), self.states, self._game)

    def proof(self) -> Proof:
        return self.best.proof()


def graph_of(solution: Solution) -> StateGraph:
    """Give the whole graph of a solved game, with its free loops merged, so that every strategy in it ends."""
    return solution._ending_game().graph


def _refuse_endless_strategy(chain: StateGraph) -> None:
    """Raise `OddsError` if the chain that a user's strategy leaves may never end."""
    try:
        ending_components(chain)
    except LimitError:
        raise
    except OddsError:
        raise OddsError(
            "the strategy may never end, as it repeats free moves for ever: let it make some other move in their place"
        ) from None


def _announced(bet: StrategyBet, strategy: Strategy) -> StrategyBet:
    """Announce the warnings of the bet that came of a user's strategy, with one more if the strategy was never used."""
    is_empty = isinstance(strategy, Mapping) and not strategy  # It names no move, so nothing of it is ignored.
    if not bet.strategy and not is_empty:
        note = unused("the strategy is not used, as the game offers no Choice: return one from the step")
        bet = with_warnings(bet, [note])
    announce(bet.warnings)
    return bet


def _repriced_step(paid: Callable[[Fraction], Fraction], step: StepFunction, state: Any) -> Any:
    return _repriced(paid, step(state))


def _repriced(paid: Callable[[Fraction], Fraction], result: Any) -> Any:
    """Give whatever a step function returned, with the multiplier of each `Pay` in it as it is really `paid`."""
    if isinstance(result, Choice):
        return Choice({name: _repriced(paid, destination) for name, destination in result.items()})
    if isinstance(result, Distribution):
        return result.map(lambda destination: _repriced(paid, destination))
    if isinstance(result, Pay):
        return Pay(paid(result.gross), result.wagered, result.label)
    return result
