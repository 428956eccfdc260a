"""Following a rule down every path, into expressions for the path taken and the values returned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddsverify.counting.plain import Rule
from oddsverify.counting.tracing.expressions import Graph, Node, Untraceable
from oddsverify.counting.tracing.rebuilding import Copier, Outcome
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


def trace(rule: Rule, factors: Sequence[Sequence[Any]], max_paths: int) -> tuple[list[Path], list[Node]]:
    """The paths, and the outputs: the number of an outcome's path, then the values of that path's slots."""
    graph, watch, copier = Graph(), Watch(), Copier()
    try:
        copy = copier.copy(rule)
    except RecursionError:
        raise Untraceable("the data that it reads is nested too deeply") from None
    draws = [Table(graph, graph.draw(which, len(values)), values) for which, values in enumerate(factors)]
    paths: list[Path] = []
    forks: list[Fork] = []
    tables: dict[Any, Any] = {}
    while True:
        if len(paths) == max_paths:
            raise Untraceable(f"it has more than {max_paths:,} paths through its branches")
        run = Run(graph, forks, tables, max_paths)
        try:
            result = watch.call(run, partial(_call, copy, draws, run))
        except Exception:  # If an outcome takes this path, the real rule raises it again.
            result = _RAISED
        finally:
            run.over = True
        if run.obstacle:
            raise Untraceable(run.obstacle)
        if run.depth < len(forks) or not copier.unchanged():
            raise Untraceable("it keeps state from one call to the next")
        tree: Fork | int = len(paths)
        paths.append(Path(result, [slot._node for slot in _slots(result)], watch.doubt))
        while forks:
            fork = forks[-1]
            fork.ways[fork.taking] = tree
            if fork.taking < fork.code.high:
                fork.taking += 1
                break
            tree = forks.pop()
        else:
            break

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
