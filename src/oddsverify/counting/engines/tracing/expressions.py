"""Integer expressions over the draws, each with bounds that hold for every outcome.

Every operation is defined on every outcome, even one on whose path it does not lie, so that arrays
can evaluate all paths side by side. Equal expressions are one node.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from oddsverify.counting.engines.guard.tripwires import Unsafe

MAX_BITS = 4096
MAX_NODES = 200_000


@dataclass(eq=False, slots=True)
class Node:
    number: int
    op: str
    args: tuple[Node, ...]
    data: Any
    low: int
    high: int


class Expressions:
    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self._domains: dict[Node, tuple[Node, Sequence[int]]] = {}

    def _node(self, op: str, args: tuple[Node, ...], data: Any, low: int, high: int) -> Node:
        if low == high:
            op, args, data = "constant", (), low
        key = op, args, data
        if key not in self._nodes:
            if max(-low, high).bit_length() > MAX_BITS:
                raise Unsafe(f"its numbers may pass {MAX_BITS} bits")
            if len(self._nodes) > MAX_NODES:
                raise Unsafe(f"it takes more than {MAX_NODES:,} operations")
            self._nodes[key] = Node(len(self._nodes), op, args, data, low, high)
        return self._nodes[key]

    def constant(self, value: int) -> Node:
        return self._node("constant", (), value, value, value)

    def draw(self, which: int, values: int) -> Node:
        """The position, from 0, of a draw's value within its factor."""
        return self._node("draw", (), which, 0, values - 1)

    def linear(self, parts: Sequence[tuple[int, Node]], offset: int = 0) -> Node:
        """A weighted sum. Sums within it are flattened, so that the program can add terms in any order."""
        terms: dict[Node, int] = {}
        for factor, node in parts:
            if node.op == "constant":
                offset += factor * node.low
            elif node.op == "sum":
                offset += factor * node.data[1]
                for term, inner in zip(node.args, node.data[0], strict=True):
                    terms[term] = terms.get(term, 0) + factor * inner
            else:
                terms[node] = terms.get(node, 0) + factor
        args = tuple(sorted((term for term in terms if terms[term]), key=lambda term: term.number))
        factors = tuple(terms[term] for term in args)
        if factors == (1,) and not offset:
            return args[0]
        low = offset + sum(terms[term] * (term.low if terms[term] > 0 else term.high) for term in args)
        high = offset + sum(terms[term] * (term.high if terms[term] > 0 else term.low) for term in args)
        return self._node("sum", args, (factors, offset), low, high)

    def add(self, a: Node, b: Node) -> Node:
        return self.linear([(1, a), (1, b)])

    def sub(self, a: Node, b: Node) -> Node:
        return self.linear([(1, a), (-1, b)])

    def mul(self, a: Node, b: Node) -> Node:
        if a.op == "constant":
            return self.linear([(a.low, b)])
        if b.op == "constant":
            return self.linear([(b.low, a)])
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        low = min(corners) if a is not b else max(a.low, -a.high, 0) ** 2
        return self._node("multiply", (a, b), None, low, max(corners))

    def power(self, a: Node, exponent: int) -> Node:
        if exponent < 2:
            return a if exponent else self.constant(1)
        half = self.power(a, exponent // 2)
        return self.mul(self.mul(half, half), a) if exponent % 2 else self.mul(half, half)

    def absolute(self, a: Node) -> Node:
        if a.low >= 0:
            return a
        return self._node("absolute", (a,), None, max(-a.high, 0), max(-a.low, a.high))

    def _divisor(self, b: Node) -> Node:
        """`b` with 1 in place of 0. The tracer has sent the outcomes where it is 0 down another path."""
        if b.low == 0:
            return self.maximum(b, self.constant(1))
        return self.add(b, self.eq(b, self.constant(0)))

    def floordiv(self, a: Node, b: Node) -> Node:
        b = self._divisor(b)
        if b.low > 0 or b.high < 0:
            corners = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
        else:
            corners = [a.low, a.high, -a.low, -a.high]
        return self._node("floor_divide", (a, b), None, min(corners), max(corners))

    def mod(self, a: Node, b: Node) -> Node:
        b = self._divisor(b)
        if a.low >= 0 and a.high < b.low:
            return a
        return self._node("remainder", (a, b), None, min(0, b.low + 1), max(0, b.high - 1))

    def bitwise(self, op: str, a: Node, b: Node) -> Node:
        top = 1 << max(-a.low, a.high, -b.low, b.high).bit_length()
        natural = [node.high for node in (a, b) if node.low >= 0]
        if op == "bitwise_and" and natural:
            return self._node(op, (a, b), None, 0, min(natural))
        return self._node(op, (a, b), None, 0 if len(natural) == 2 else -top, top - 1)

    def maximum(self, a: Node, b: Node) -> Node:
        if a is b or a.low >= b.high or b.low >= a.high:
            return a if a.low >= b.high else b
        return self._node("maximum", (a, b), None, max(a.low, b.low), max(a.high, b.high))

    def minimum(self, a: Node, b: Node) -> Node:
        if a is b or a.low >= b.high or b.low >= a.high:
            return b if a.low >= b.high else a
        return self._node("minimum", (a, b), None, min(a.low, b.low), min(a.high, b.high))

    def lt(self, a: Node, b: Node) -> Node:
        return self._node("less", (a, b), None, int(a.high < b.low), int(a is not b and a.low < b.high))

    def eq(self, a: Node, b: Node) -> Node:
        a, b = (a, b) if a.number < b.number else (b, a)
        return self._node("equal", (a, b), None, int(a is b), int(a.low <= b.high and b.low <= a.high))

    def flip(self, a: Node) -> Node:
        return self.linear([(-1, a)], 1)

    def where(self, condition: Node, then: Node, otherwise: Node) -> Node:
        if then is otherwise or condition.op == "constant":
            return then if condition.low else otherwise
        low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
        return self._node("where", (condition, then, otherwise), None, low, high)

    def lookup(self, table: Sequence[int], code: Node) -> Node:
        """`table[code]`, where the bounds of `code` lie within the table."""
        if code.op == "lookup":
            return self.lookup([table[inner] for inner in code.data], code.args[0])
        steps = {after - before for before, after in pairwise(table)}
        if len(steps) <= 1:
            return self.linear([(sum(steps), code)], table[0])
        return self._node("lookup", (code,), tuple(table), min(table), max(table))

    def select(self, code: Node, choices: Mapping[int, Node]) -> Node:
        """The choice that `code` names. `choices` covers every value that `code` can take."""
        result = next(iter(choices.values()))
        if all(choice.op == "constant" for choice in choices.values()):
            return self.lookup([choices.get(value, result).low for value in range(code.high + 1)], code)
        if code.high == 1:
            return self.where(code, choices[1], choices[0])
        default = result
        for value, choice in choices.items():
            if choice is not default:
                result = self.where(self.eq(code, self.constant(value)), choice, result)
        return result

    def domain(self, node: Node) -> tuple[Node, Sequence[int]]:
        """A list that includes every value of `node`, and the expression for its place in that list."""
        if node not in self._domains:
            values: Sequence[int]
            if node.op == "lookup":
                values = sorted(set(node.data))
                place = {value: at for at, value in enumerate(values)}
                code = self.lookup([place[value] for value in node.data], node.args[0])
            elif node.op == "sum" and len(node.args) == 1:
                (factor,), offset = node.data
                code, inner = self.domain(node.args[0])
                if isinstance(inner, range):
                    values = range(inner.start * factor + offset, inner.stop * factor + offset, inner.step * factor)
                else:
                    values = [value * factor + offset for value in inner]
            else:
                code, values = self.linear([(1, node)], -node.low), range(node.low, node.high + 1)
            self._domains[node] = code, values
        return self._domains[node]
