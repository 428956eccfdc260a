"""The least and the greatest that each figure can be, over all the strategies of a graph whose moves all tie."""

import hashlib
import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from oddsverify.arithmetic.bounds import Bounds, Figure, ends, square_root
from oddsverify.solver.components import Components, components_of
from oddsverify.solver.graph import START, Move, StateGraph
from oddsverify.solver.policy import Policy, gross_prizes, range_of_value, variance_added
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.prize_names import PrizeName

_UPDATES_IN_A_LOOP = 5_000  # Stopping early leaves bounds that are true, though wider.
_SHARE_LOOKED_AT_FIRST = 20  # One in so many of the components. If they show nothing, little time was lost.
_LONGEST_DENOMINATOR = 10**40  # Fractions grow with each sweep of a loop, so longer ones are rounded outwards.


class FigureRanges:
    """The ranges of the figures of a `graph` with no Wins. Strategies may be mixed, so most figures fill theirs."""

    def __init__(self, graph: StateGraph, components: Components) -> None:
        self._graph = graph
        self._components = components

    def values(self, name: str) -> Sequence[Figure]:
        """Give values and ranges that cover the figure called `name` under every strategy."""
        if prize := PrizeName.read(name):
            return self._values_of_prize(prize)
        if name == "max_multiplier":
            return self._top_prizes()
        return [self._range(name)]

    def pays_named(self, prize: PrizeName) -> set[Pay]:
        """Find the endings that have the name of this prize, under any strategy."""
        pays = self._graph.pays.values()
        labelled = {pay for pay in pays if prize.is_label(pay.label)}
        return labelled or {pay for pay in pays if prize.is_multiplier(pay.gross)}

    def outcomes_vary(self) -> bool:
        """Tell whether some two strategies give an ending different chances.

        Each ending is given an arbitrary 128-bit reward. Different chances then all but surely give different means,
        so the outcomes vary just if some move does not tie with the best one.
        """
        graph = self._graph
        rewards = {node: _fingerprint(pay) for node, pay in graph.pays.items()}
        # Moves that differ are most often found near the end of the game, so that is looked at before the whole.
        near_the_end = self._components[: len(self._components) // _SHARE_LOOKED_AT_FIRST]
        for components in (near_the_end, self._components):
            ties = Policy(graph, components, rewards).ties
            with_choices = (node for nodes, _ in components for node in nodes if len(graph.moves[node]) > 1)
            if any(len(ties.get(node, ())) < len(graph.moves[node]) for node in with_choices):
                return True
        return False

    def _mean(self, of_pay: Callable[[Pay], Fraction | int]) -> Bounds:
        """Give the range of the mean of a function of the ending."""
        rewards = {node: Fraction(of_pay(pay)) for node, pay in self._graph.pays.items()}
        return range_of_value(self._graph, self._components, rewards)

    def _wagered(self, pay: Pay) -> Fraction:
        return pay.wagered or self._graph.cost

    def _net_win(self, pay: Pay) -> Fraction:
        return pay.gross - self._wagered(pay)

    def _range(self, name: str) -> Figure:
        cost = self._graph.cost
        match name:
            case "rtp":
                return 1 + self._mean(self._net_win) / cost
            case "house_edge":
                return 1 - self._range("rtp")
            case "return_on_wagered":
                return 1 + self._mean(self._net_win) / self._mean(self._wagered)
            case "element_of_risk":
                return 1 - self._range("return_on_wagered")
            case "variance":
                mean_square = self._mean(lambda pay: self._net_win(pay) ** 2)
                return (mean_square - self._mean(self._net_win) ** 2) / cost**2
            case "standard_deviation":
                return root_of_range(self._range("variance"))
            case "hit_rate":
                return self._mean(lambda pay: pay.gross > 0)
            case "max_probability":
                return self._chance_of_top_prize()
        raise KeyError(name)

    def _top_prizes(self) -> list[Fraction]:
        """List the multipliers that may be the top prize: all from the lowest that some strategy never exceeds."""
        multipliers = sorted({pay.gross for pay in self._graph.pays.values()})

        def can_stay_within(top: Fraction) -> bool:
            return self._mean(lambda pay: pay.gross > top).low == 0

        return multipliers[bisect_left(multipliers, True, key=can_stay_within) :]

    def _chance_of_top_prize(self) -> Bounds:
        """Give the range of the chance of the top prize, which may be a different prize for each strategy."""
        lowest, *higher = self._top_prizes()
        chance = self._mean(lambda pay: pay.gross >= lowest)
        # A player who seldom goes for a higher prize makes the top prize as rare as can be.
        return Bounds(0, chance.high) if higher else chance

    def _values_of_prize(self, prize: PrizeName) -> Sequence[Figure]:
        named = self.pays_named(prize)
        if prize.figure == "multiplier":
            return sorted({pay.gross for pay in named})
        if prize.figure == "probability":
            return [self._mean(lambda pay: pay in named)]

        # A prize's "rtp" is what it pays out of all that is wagered, and its "share" is out of all that is paid.
        paid = self._mean(lambda pay: pay.gross if pay in named else 0)
        out_of = self._mean(self._wagered) if prize.figure == "rtp" else self._mean(lambda pay: pay.gross)
        if out_of.low:
            return [paid / out_of]
        return [Bounds(0, 1) if paid.high else Bounds(0, 0)]


def _fingerprint(pay: Pay) -> Fraction:
    """Give an ending an arbitrary 128-bit number, which is the same on every run."""
    digest = hashlib.blake2b(repr(pay).encode(errors="replace"), digest_size=16).digest()
    return Fraction(int.from_bytes(digest))


def root_of_range(variance: Figure) -> Bounds:
    """Give the range of the standard deviation, from that of the variance."""
    least_variance, greatest_variance = ends(variance)
    least, _ = ends(square_root(max(least_variance, Fraction(0))))
    _, greatest = ends(square_root(greatest_variance))
    return Bounds(least, greatest)


def variance_with_wins(graph: StateGraph) -> Bounds:
    """Give the range of the variance, in a graph with Wins.

    All moves tie, so each node has one mean whatever is played, and each move adds a known amount to the variance.
    """
    mean = Policy(graph, components_of(graph), gross_prizes(graph)).value
    # Only a node can have a reward, so each move is made to pass through a new node of its own.
    moves = list(graph.moves)
    rewards = {}
    for node in range(len(graph.nodes)):
        if node in graph.wins:
            continue
        moves[node] = []
        for choice, move in enumerate(graph.moves[node]):
            new_node = len(moves)
            moves.append([move])
            moves[node].append(Move([new_node], (1,), 1))
            rewards[new_node] = variance_added(graph, mean, node, choice)
    extended = replace(graph, nodes=[None] * len(moves), moves=moves)
    return range_of_value(extended, components_of(extended), rewards) / graph.cost**2


def hit_rate_with_wins(graph: StateGraph) -> Bounds:
    """Give the range of the hit rate, in a graph with Wins.

    A round misses only if all its plays do. Each node's chance of a miss starts as anything from 0 to 1, and is
    narrowed from those of the nodes after it. That is exact where there are no loops and the fractions stay short.
    """
    never = Bounds(0, 0)
    always = Bounds(1, 1)
    miss = dict.fromkeys(range(len(graph.nodes)), Bounds(0, 1))
    for node, pay in graph.pays.items():
        miss[node] = never if pay.gross else always

    def miss_after(node: int, choice: int) -> Bounds:
        return sum((miss[target] * chance for target, chance in graph.chances(node, choice).items()), never)

    def narrowed(node: int) -> Bounds:
        if node in graph.wins:
            chance = never if graph.wins[node] else always
            for target, count in graph.plays(node):
                chance *= miss[target] ** count
            return chance
        by_move = [miss_after(node, choice) for choice in range(len(graph.moves[node]))]
        return Bounds(min(chance.low for chance in by_move), max(chance.high for chance in by_move))

    for nodes, is_loop in components_of(graph):
        sweeps = max(1, _UPDATES_IN_A_LOOP // len(nodes)) if is_loop else 1
        for _ in range(sweeps):
            for node in nodes:
                miss[node] = _shortened(narrowed(node))
    return 1 - miss[START]


def _shortened(bounds: Bounds) -> Bounds:
    """Give the same bounds, widened a little if their fractions have grown long."""
    scale = _LONGEST_DENOMINATOR
    if max(bounds.low.denominator, bounds.high.denominator) <= scale:
        return bounds
    return Bounds(math.floor(bounds.low * scale), math.ceil(bounds.high * scale)) / scale
