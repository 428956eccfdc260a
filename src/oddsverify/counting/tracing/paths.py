"""Following a rule down every path, into expressions for the path taken and the values returned."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddsverify.counting.plain import Rule
from oddsverify.counting.tracing.expressions import Graph, Node, Untraceable
from oddsverify.counting.tracing.rebuilding import KEEPS_STATE, Copier, Outcome
from oddsverify.counting.tracing.runs import Fork, Run
from oddsverify.counting.tracing.standins import StandIn, Table, settle
from oddsverify.counting.tracing.watching import Watch

_RAISED = object()


@dataclass
class Path:
    """How one path ends: its result, which holds a stand-in wherever the value is still open."""

    result: Any
    slots: list[Node]
    doubt: str | None

    def expected(self, values: Sequence[int]) -> Any:
        """The result, given the values of its slots."""
        if type(self.result) is StandIn and self.result._kind is int:
            return values[0]
        return _filled(self.result, iter(values))


def _slots(result: Any) -> Iterator[StandIn]:
    if type(result) is StandIn:
        yield result
    elif isinstance(result, tuple):
        for part in result:
            yield from _slots(part)
    else:
        hash(result)  # This pins the stand-ins inside any other object.


def _filled(result: Any, values: Iterator[int]) -> Any:
    if type(result) is StandIn:
        return result._kind[next(values)] if isinstance(result._kind, tuple) else next(values)
    return tuple(_filled(part, values) for part in result) if isinstance(result, tuple) else result


def _settled(result: Any) -> Any:
    return tuple(map(_settled, result)) if isinstance(result, tuple) else settle(result)


def _call(rule: Rule, draws: Sequence[Table], run: Run) -> Any:
    result = rule(Outcome(draw.read(run) for draw in draws))
    list(_slots(result))
    return _settled(result)


def _follow(
    rule: Rule, factors: Sequence[Sequence[Any]], max_paths: int, literals: bool
) -> tuple[Graph, Fork | int, list[Path]]:
    graph, watch, copier = Graph(), Watch(), Copier(literals)
    try:
        copy = copier.copy(rule)
    except RecursionError:
        raise Untraceable("the data that it reads is nested too deeply") from None
    draws = [Table(graph, graph.draw(which, len(values)), values) for which, values in enumerate(factors)]
    tables: dict[Any, Any] = {}

    def walk(forks: list[Fork], sampler: random.Random | None = None) -> Path:
        run = Run(graph, forks, tables, max_paths, sampler)
        try:
            result = watch.call(run, partial(_call, copy, draws, run))
        except Exception:  # If an outcome takes this path, the real rule raises it again.
            result = _RAISED
        finally:
            run.over = True
        if run.obstacle:
            raise Untraceable(run.obstacle)
        if run.depth < len(forks) or not copier.unchanged():
            raise Untraceable(KEEPS_STATE)
        return Path(result, [slot._node for slot in _slots(result)], watch.doubt)

    def estimate(seed: int) -> int:
        """The widths along a random path multiply to the number of paths, on average (Knuth)."""
        taken: list[Fork] = []
        walk(taken, random.Random(seed))
        return math.prod(fork.code.high + 1 for fork in taken)

    paths: list[Path] = []
    forks: list[Fork] = []
    while len(paths) < max_paths and not (len(paths) == 32 and min(map(estimate, range(8))) > 2 * max_paths):
        tree: Fork | int = len(paths)
        paths.append(walk(forks))
        while forks:
            fork = forks[-1]
            fork.ways[fork.taking] = tree
            if fork.taking < fork.code.high:
                fork.taking += 1
                break
            tree = forks.pop()
        else:
            return graph, tree, paths
    raise Untraceable(f"its branches, and the draws that it hashes or indexes with, make more than {max_paths:,} paths")


def trace(rule: Rule, factors: Sequence[Sequence[Any]], max_paths: int) -> tuple[list[Path], list[Node]]:
    """The paths, and the outputs: the number of an outcome's path, then the values of that path's slots."""
    try:
        graph, tree, paths = _follow(rule, factors, max_paths, literals=True)
    except Untraceable as obstacle:
        if str(obstacle) != KEEPS_STATE:
            raise
        # What it changes may be a list of its own, which must then be built afresh in each call.
        graph, tree, paths = _follow(rule, factors, max_paths, literals=False)

    def output(tree: Fork | int, ends: Sequence[Node]) -> Node:
        if isinstance(tree, int):
            return ends[tree]
        return graph.select(tree.code, {value: output(way, ends) for value, way in tree.ways.items()})

    columns = [[graph.constant(number) for number in range(len(paths))]]
    for at in range(max(len(path.slots) for path in paths)):
        # A path without this slot takes a value that the column has anyway, which keeps its bounds narrow.
        spare = graph.constant(next(path.slots[at].low for path in paths if at < len(path.slots)))
        columns.append([path.slots[at] if at < len(path.slots) else spare for path in paths])
    return paths, [output(tree, column) for column in columns]
