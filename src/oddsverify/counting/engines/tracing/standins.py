"""Values that record what a rule does with them.

An operation takes the first of three routes that fits. Integer arithmetic becomes an expression.
Anything else on few enough values is tabulated, by doing it for real on each. Failing that, the
operands are pinned: the path forks once for each value that they can have.
"""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from oddsverify.counting.engines.tracing.expressions import MAX_BITS, Expressions, Node
from oddsverify.counting.engines.tracing.runs import Run

MAX_TABLE = 1 << 16

# Types whose values a stand-in may represent. With any other, `is` and `match` could see through it.
SCALARS: set[type] = {int, bool, str, float, Fraction}

Kind = type | tuple[Any, ...]  # int, bool, or the labels that the node's values stand for.


class StandIn:
    __slots__ = ("_kind", "_node", "_run")
    __array_ufunc__ = None  # numpy's scalars then defer to our reflected operators.

    def __init__(self, run: Run, node: Node, kind: Kind) -> None:
        self._run, self._node, self._kind = run, node, kind

    def __bool__(self) -> bool:
        if isinstance(self._kind, tuple):
            return bool(tabulate(bool, bool, self))
        if self._kind is bool or settle(self) is not self:
            return bool(pin(self))
        graph = self._run.graph
        return not self._run.decide(graph.eq(self._node, graph.constant(0)))

    def __index__(self) -> int:
        self._run.indexed_by_truth |= self._kind is not int
        return operator.index(pin(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            self._run.alarm.trip(f"it hands a draw to code that asks for {name}")
        return getattr(pin(self), name)

    def __pow__(self, exponent: Any, modulus: Any = None) -> Any:
        if modulus is None:
            return _operate(operator.pow, self, exponent)
        return tabulate(pow, pow, self, exponent, modulus)

    def __divmod__(self, other: Any) -> Any:
        return _operate(operator.floordiv, self, other), _operate(operator.mod, self, other)

    def __rdivmod__(self, other: Any) -> Any:
        return _operate(operator.floordiv, other, self), _operate(operator.mod, other, self)

    def __round__(self, *places: Any) -> Any:
        return tabulate(round, round, self, *places)


numbers.Rational.register(StandIn)  # So that Fraction(draw, 2) asks for its numerator.


def make(run: Run, node: Node, kind: Kind) -> Any:
    return settle(StandIn(run, node, kind))


def settle(value: Any) -> Any:
    """The real value, if the path has fixed it."""
    if type(value) is not StandIn or (known := value._run.known(value._node)) is None:
        return value
    return value._kind[known] if isinstance(value._kind, tuple) else value._kind(known)


def _values(value: StandIn) -> tuple[Node, Sequence[Any]]:
    if isinstance(value._kind, tuple):
        return value._node, value._kind
    return (value._node, (False, True)) if value._kind is bool else value._run.graph.domain(value._node)


def pin(value: Any) -> Any:
    """The real value, forking the path to fix it."""
    if type(value := settle(value)) is not StandIn:
        return value
    code, values = _values(value)
    at = value._run.decide(code)
    value._run.facts[value._node] = values[at] if value._kind is int else at
    return values[at]


def is_integer(value: Any) -> bool:
    return type(value) is int or (type(value) is StandIn and value._kind is int)


def node_of(graph: Expressions, value: Any) -> Node:
    return value._node if type(value) is StandIn else graph.constant(int(value))


def _identity(value: Any) -> tuple[Any, Any]:
    """Equal only for values that behave alike: 1, True and 1.0 differ, and so do 0.0 and -0.0."""
    if type(value) is StandIn:
        return value._node, id(value._kind)
    return type(value), repr(value) if type(value) is float else value


def _is_scalar(value: Any) -> bool:
    """NaN is left out: a container finds it by identity, which a stand-in would hide."""
    return type(value) in SCALARS and value == value


class Tabulation:
    """The results of an operation for each value of `code`."""

    FAILED = object()

    def __init__(self, graph: Expressions, code: Node, results: Sequence[Any]) -> None:
        scalars = [result for result in results if _is_scalar(result)]
        # Scalars share a path. Each other object gets its own, and so do all failures together.
        others = {id(result): result for result in results if not _is_scalar(result)}
        self.groups = [*others.values()]
        group = {key: at for at, key in enumerate(others)}
        self.group = graph.lookup([group.get(id(result), len(others)) for result in results], code)
        if not scalars:
            return
        filled = [result if _is_scalar(result) else scalars[0] for result in results]
        types = set(map(type, scalars))
        self.kind: Kind
        if types in ({int}, {bool}):
            self.kind, self.node = types.pop(), graph.lookup([int(result) for result in filled], code)
        else:
            labels = {_identity(result): result for result in scalars}
            place = {key: at for at, key in enumerate(labels)}
            self.kind = tuple(labels.values())
            self.node = graph.lookup([place[_identity(result)] for result in filled], code)

    def read(self, run: Run) -> Any:
        group = run.decide(self.group)
        return self.groups[group] if group < len(self.groups) else make(run, self.node, self.kind)


def tabulate(name: Hashable, operation: Callable[..., Any], *operands: Any) -> Any:
    """Apply a pure `operation`, which `name` identifies, to operands of which some are stand-ins."""
    operands = tuple(map(settle, operands))
    open_ones = [operand for operand in operands if type(operand) is StandIn]
    if open_ones and all(type(operand) is StandIn or type(operand) in SCALARS for operand in operands):
        run = _live_run(open_ones)
        key = name, *map(_identity, operands)
        if key not in run.tables:
            # Whatever the key names by its id is kept alive beside the table.
            run.tables[key] = _table(run.graph, operation, operands), operation, operands
        if (table := run.tables[key][0]) and (result := table.read(run)) is not Tabulation.FAILED:
            return result
    return operation(*map(pin, operands))


def _table(graph: Expressions, operation: Callable[..., Any], operands: Sequence[Any]) -> Tabulation | None:
    code, sides = graph.constant(0), list[Sequence[Any]]()
    for operand in operands:
        place, values = _values(operand) if type(operand) is StandIn else (graph.constant(0), [operand])
        if values[MAX_TABLE // math.prod(map(len, sides)) :]:
            return None
        code = graph.linear([(len(values), code), (1, place)])
        sides.append(values)
    results = []
    for arguments in product(*sides):
        try:
            results.append(operation(*arguments))
        except Exception:  # It is raised for real on a path of its own, where the rule may catch it.
            results.append(Tabulation.FAILED)
    return Tabulation(graph, code, results)


def _live_run(standins: Sequence[StandIn]) -> Run:
    for standin in standins:
        if standin._run.over:
            standins[0]._run.alarm.trip("it keeps a draw from one call to the next")
    return standins[0]._run


_ARITHMETIC: dict[Any, Callable[[Expressions, Node, Node], Node]] = {
    operator.add: Expressions.add,
    operator.sub: Expressions.sub,
    operator.mul: Expressions.mul,
    operator.floordiv: Expressions.floordiv,
    operator.mod: Expressions.mod,
}
_BITWISE = {operator.and_: "bitwise_and", operator.or_: "bitwise_or", operator.xor: "bitwise_xor"}
_COMPARISONS: dict[Any, Callable[[Expressions, Node, Node], Node]] = {
    operator.lt: Expressions.lt,
    operator.gt: lambda graph, a, b: graph.lt(b, a),
    operator.le: lambda graph, a, b: graph.flip(graph.lt(b, a)),
    operator.ge: lambda graph, a, b: graph.flip(graph.lt(a, b)),
    operator.eq: Expressions.eq,
    operator.ne: lambda graph, a, b: graph.flip(graph.eq(a, b)),
}
_UNARY: dict[Any, Callable[[Expressions, Node], Node]] = {
    operator.neg: lambda graph, node: graph.linear([(-1, node)]),
    operator.invert: lambda graph, node: graph.linear([(-1, node)], -1),
    abs: Expressions.absolute,
} | dict.fromkeys((operator.pos, math.floor, math.ceil, math.trunc), lambda graph, node: node)


def _extreme_of_two(build: Callable[..., Node], real: Callable[..., Any], a: Any, b: Any) -> Any:
    a, b = settle(a), settle(b)
    if StandIn not in (type(a), type(b)):
        return real(a, b)
    run = (a if type(a) is StandIn else b)._run
    return make(run, build(run.graph, node_of(run.graph, a), node_of(run.graph, b)), int)


larger, smaller = partial(_extreme_of_two, Expressions.maximum, max), partial(_extreme_of_two, Expressions.minimum, min)


def kind_of(value: Any) -> Kind:
    return value._kind if type(value) is StandIn else type(value)


def _may_be_float(value: Any) -> bool:
    kind = kind_of(value)
    return float in map(type, kind) if isinstance(kind, tuple) else kind is float


def _operate(op: Any, left: Any, right: Any) -> Any:
    if op is operator.add and (_may_be_float(left) or _may_be_float(right)):
        # From Python 3.12, sum() rounds real floats differently from a chain of additions.
        (left if type(left) is StandIn else right)._run.alarm.trip("it adds floats")
    a, b = settle(left), settle(right)
    open_ones = [value for value in (a, b) if type(value) is StandIn]
    if not open_ones:
        return op(a, b)
    run = _live_run(open_ones)
    graph = run.graph
    if kind_of(b) in (int, bool):
        y = node_of(graph, b)
        if op in (operator.pow, operator.lshift) and max(y.high, -y.low) > MAX_BITS:
            run.alarm.trip(f"its numbers may pass {MAX_BITS} bits")
        if kind_of(a) in (int, bool):
            x = node_of(graph, a)
            if op in (operator.floordiv, operator.mod) and not b:
                return op(1, 0)
            if op in _ARITHMETIC:
                return make(run, _ARITHMETIC[op](graph, x, y), int)
            if op in _COMPARISONS:
                return make(run, _COMPARISONS[op](graph, x, y), bool)
            if op in _BITWISE:
                return make(run, graph.bitwise(_BITWISE[op], x, y), bool if kind_of(a) is kind_of(b) is bool else int)
            if op in (operator.lshift, operator.rshift) and y.high <= MAX_BITS:
                scale = tabulate(operator.lshift, operator.lshift, 1, b)
                return _operate(operator.mul if op is operator.lshift else operator.floordiv, a, scale)
            if op is operator.pow and type(b) is not StandIn and b >= 0:
                return make(run, graph.power(x, b), int)
    return tabulate(op, op, a, b)


def _unary(self: StandIn, op: Callable[[Any], Any]) -> Any:
    if isinstance(self._kind, tuple) or settle(self) is not self:
        return tabulate(op, op, self)
    return make(_live_run([self]), _UNARY[op](self._run.graph, self._node), int)


for _op in (*_ARITHMETIC, *_BITWISE, operator.truediv, operator.lshift, operator.rshift, operator.pow):
    setattr(StandIn, f"__r{_op.__name__.rstrip('_')}__", lambda self, other, op=_op: _operate(op, other, self))
for _op in (*_ARITHMETIC, *_BITWISE, operator.truediv, operator.lshift, operator.rshift, *_COMPARISONS):
    setattr(StandIn, f"__{_op.__name__.rstrip('_')}__", lambda self, other, op=_op: _operate(op, self, other))
for _op in _UNARY:
    setattr(StandIn, f"__{_op.__name__}__", lambda self, op=_op: _unary(self, op))
for _op in (int, float, complex, hash, str, repr, format, len, iter, reversed, operator.getitem, operator.contains):
    setattr(StandIn, f"__{_op.__name__}__", lambda self, *rest, op=_op: op(pin(self), *map(pin, rest)))
