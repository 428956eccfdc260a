"""Following a rule down every path, into expressions for the path taken and the values returned."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddsverify.counting.engines.brute_force import Rule
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.guard.twin import Changed, Twin
from oddsverify.counting.engines.guard.watching import watched
from oddsverify.counting.engines.tracing.expressions import Expressions, Node
from oddsverify.counting.engines.tracing.runs import Fork, Run, Watch
from oddsverify.counting.engines.tracing.standins import SCALARS, StandIn, Tabulation, kind_of, node_of, settle
from oddsverify.counting.engines.tracing.tables import Outcome, TracingTwin

_RAISED = object()


@dataclass
class Path:
    """How one path ends: its result, which holds a stand-in wherever the value is still open."""

    result: Any
    slots: list[Node]
    doubt: str | None
    twin: Twin

    def foretells(self, result: Any, values: Sequence[int]) -> bool:
        """Whether the real rule's result is this path's, given the values of its slots."""
        if type(self.result) is StandIn and kind_of(self.result) is int:
            return bool(result == values[0])
        return bool(self.twin.image(result) == _filled(self.result, iter(values)))


def _is_tuple(result: Any) -> bool:
    """Whether it is equal to a plain tuple of its parts, and to nothing else."""
    equality: object = type(result).__eq__
    return equality is tuple.__eq__


def _slots(result: Any) -> Iterator[StandIn]:
    if type(result) is StandIn:
        yield result
    elif _is_tuple(result):
        for part in result:
            yield from _slots(part)
    else:
        hash(result)  # This pins the stand-ins inside any other object.


def _filled(result: Any, values: Iterator[int]) -> Any:
    if type(result) is StandIn:
        kind = kind_of(result)
        return kind[next(values)] if isinstance(kind, tuple) else next(values)
    return tuple(_filled(part, values) for part in result) if _is_tuple(result) else result


def _settled(result: Any) -> Any:
    return tuple(map(_settled, result)) if _is_tuple(result) else settle(result)


def _call(rule: Rule, draws: Sequence[Tabulation], run: Run) -> Any:
    result = rule(Outcome(draw.read(run) for draw in draws))
    list(_slots(result))
    return _settled(result)


def _follow(
    rule: Rule, factors: Sequence[Sequence[Any]], max_paths: int, literals: bool
) -> tuple[Expressions, Fork | int, list[Path]]:
    graph, twin = Expressions(), TracingTwin(literals)
    trial_rule = twin.copy(rule, "the rule")
    sides = [[value if type(value) in SCALARS else twin.copy(value, "a draw") for value in side] for side in factors]
    draws = [Tabulation(graph, graph.draw(which, len(side)), side) for which, side in enumerate(sides)]
    tables: dict[Any, Any] = {}

    def walk(forks: list[Fork], sampler: random.Random | None = None) -> Path:
        run, watch = Run(graph, twin.alarm, forks, tables, max_paths, sampler), Watch(twin.alarm)
        try:
            result = watched(partial(_call, trial_rule, draws, run), watch.entered)
        except Exception:  # If an outcome takes this path, the real rule raises it again.
            result = _RAISED
        finally:
            run.over = True
        twin.check_unchanged()
        twin.end_run()
        if run.indexed_by_truth and twin.reaches_numpy:
            raise Unsafe("it may index an array with a truth value, which numpy takes for a mask")
        if run.depth < len(forks):
            raise Unsafe("it does not do the same thing each time it is called")
        return Path(result, [node_of(graph, slot) for slot in _slots(result)], watch.doubt, twin)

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
            twin.check_unchanged(thorough=True)
            return graph, tree, paths
    raise Unsafe(f"its branches, and the draws that it hashes or indexes with, make more than {max_paths:,} paths")


def trace(rule: Rule, factors: Sequence[Sequence[Any]], max_paths: int) -> tuple[list[Path], list[Node]]:
    """The paths, and the outputs: the number of an outcome's path, then the values of that path's slots."""
    try:
        graph, tree, paths = _follow(rule, factors, max_paths, literals=True)
    except Changed:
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
