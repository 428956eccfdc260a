"""Expressions as a list of array operations, each in the narrowest type that its bounds allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.engines.tracing.expressions import Node

Array = NDArray[Any]


def narrowest(low: int, high: int) -> Any:
    """The smallest integer type that holds the bounds; past 64 bits, Python's own integers."""
    kind = np.min_scalar_type(-max(-low, high) - 1)
    return object if kind.hasobject else kind.type


@dataclass(frozen=True, slots=True)
class Operation:
    op: str
    args: tuple[int, ...]
    data: Any
    low: int
    high: int
    ready: int  # How many draws must be in before its value is known.
    dtype: Any

    def evaluate(self, args: Sequence[Array]) -> Array:
        result: Array
        if self.op == "constant":
            result = np.array([self.low], self.dtype)
        elif self.op == "lookup":
            result = self.data.take(args[0].astype(np.intp, copy=False))
        elif self.op == "where":
            result = np.where(args[0].astype(bool), *(arg.astype(self.dtype, copy=False) for arg in args[1:]))
        else:
            result = getattr(np, self.op)(*(arg.astype(self.dtype, copy=False) for arg in args))
        return result.view(np.int8) if result.dtype == bool else result


class Program:
    """`steps` in an order that can be run, the steps that are its `outputs`, and the `draws` in the order taken in."""

    def __init__(self, outputs: Sequence[Node]) -> None:
        self.steps: list[Operation] = []
        self.draws: list[int] = []
        self._shared: dict[tuple[Any, ...], int] = {}
        placed: dict[Node, int] = {}
        # Draws are taken in as the expression first needs them, which keeps those of one term together.
        stack = list(reversed(outputs))
        while stack:
            node = stack[-1]
            if node in placed:
                stack.pop()
            elif waiting := [arg for arg in node.args if arg not in placed]:
                stack += reversed(waiting)
            else:
                placed[node] = self._place(node, tuple(placed[arg] for arg in node.args))
        self.outputs = [placed[node] for node in outputs]
        self._needed_until = [0] * len(self.steps)
        for step in self.steps:
            for arg in step.args:
                self._needed_until[arg] = max(self._needed_until[arg], step.ready)
        for output in self.outputs:
            self._needed_until[output] = len(self.draws) + 1

    def _add(self, op: str, args: tuple[int, ...], low: int, high: int, data: Any = None) -> int:
        key = op, args, low, high, data
        if key not in self._shared:
            used = [self.steps[arg] for arg in args]
            ready = len(self.draws) if op == "draw" else max((step.ready for step in used), default=0)
            if op == "lookup":
                data, used = np.array(data, narrowest(low, high)), []
            dtype = narrowest(min([low, *(step.low for step in used)]), max([high, *(step.high for step in used)]))
            self._shared[key] = len(self.steps)
            self.steps.append(Operation(op, args, data, low, high, ready, dtype))
        return self._shared[key]

    def _place(self, node: Node, args: tuple[int, ...]) -> int:
        if node.op == "draw":
            self.draws.append(node.data)
        if node.op != "sum":
            return self._add(node.op, args, node.low, node.high, node.data)
        # Terms are added as they become known, so one running total stands for all the draws behind it.
        factors, offset = node.data
        terms = []
        for arg, factor in sorted(zip(args, factors, strict=True), key=lambda term: self.steps[term[0]].ready):
            ends = self.steps[arg].low * factor, self.steps[arg].high * factor
            terms.append(
                arg if factor == 1 else self._add("multiply", (arg, self._constant(factor)), min(ends), max(ends))
            )
        total, *rest = [*terms, self._constant(offset)] if offset else terms
        for term in rest:
            a, b = self.steps[total], self.steps[term]
            total = self._add("add", (total, term), a.low + b.low, a.high + b.high)
        return total

    def _constant(self, value: int) -> int:
        return self._add("constant", (), value, value, value)

    def frontier(self, taken: int) -> list[int]:
        """All that the rest of the program needs to know of the first `taken` draws."""
        return [at for at, step in enumerate(self.steps) if 0 < step.ready <= taken < self._needed_until[at]]

    def between(self, start: int, end: int) -> dict[int, Operation]:
        """The steps that become known with the draws after `start` up to `end`, and the constants."""
        return {at: step for at, step in enumerate(self.steps) if start < step.ready <= end or not step.ready}


def evaluate(steps: dict[int, Operation], values: dict[int, Array], wanted: Sequence[int]) -> list[Array]:
    """Run the steps from the given `values`, dropping each array after its last use."""
    last_use = {arg: at for at, step in steps.items() for arg in step.args} | dict.fromkeys(wanted, -1)
    for at, step in steps.items():
        if at not in values and at in last_use:
            values[at] = step.evaluate([values[arg] for arg in step.args])
            for arg in step.args:
                if last_use[arg] == at:
                    values.pop(arg, None)
    return [values[at] for at in wanted]
