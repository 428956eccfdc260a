"""One stage of a traced count: every state so far, with every value of the next few draws."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial, reduce

import numpy as np

from oddsverify.counting.engines.executors import run
from oddsverify.counting.engines.tracing.merging import Merged, Merger
from oddsverify.counting.engines.tracing.program import Array, Program, evaluate
from oddsverify.counting.memory import warm_heap

CHUNK = 1 << 16  # Cells evaluated at once: small enough to stay in the processor's cache.
_BROADCAST = 1 << 10
_REMOTE = 1 << 25


def span(program: Program, taken: int) -> int:
    """A bound on the number of states after `taken` draws."""
    return math.prod(program.steps[at].high - program.steps[at].low + 1 for at in program.frontier(taken))


class Stage:
    """A cell is one old state with one value of each new draw, and cells are numbered in that order.

    The last draws are broadcast, each along an axis of its own. The state and the other draws share
    the final axis, along which the work is cut into chunks.
    """

    def __init__(
        self,
        program: Program,
        start: int,
        end: int,
        states: dict[int, Array],
        weights: Array,
        draws: Sequence[Sequence[int]],
    ) -> None:
        self.steps, self.states = program.between(start, end), states
        self.draw_steps = [at for at, step in self.steps.items() if step.op == "draw"]
        self.outputs = {at: program.steps[at] for at in program.frontier(end)}
        self.span = span(program, end)
        # No weight, nor any sum of them, exceeds the total.
        self.dtype = np.int64 if int(weights.sum()) * math.prod(map(sum, draws)) < 2**63 else object
        self.weights = [weights.astype(self.dtype), *(np.array(draw, self.dtype) for draw in draws)]
        self.shape = [len(side) for side in self.weights]
        self.weighted = [bool((side != 1).any()) for side in self.weights]
        self.split = next(at for at in range(1, len(self.shape) + 1) if math.prod(self.shape[at:]) <= _BROADCAST)
        self.length, self.width = math.prod(self.shape[: self.split]), math.prod(self.shape[self.split :])

    def _chunk(self, merger: Merger, rows: range) -> None:
        places = unravel(np.arange(rows.start, rows.stop), self.shape[: self.split])
        for axis in range(self.split, len(self.shape)):
            places.append(np.arange(self.shape[axis]).reshape(-1, *[1] * (len(self.shape) - axis)))
        values = {at: column.take(places[0]) for at, column in self.states.items()}
        values |= {
            at: place.astype(self.steps[at].dtype) for at, place in zip(self.draw_steps, places[1:], strict=True)
        }
        key_type = np.int64 if self.span < 2**63 else object
        weights, stride = np.ones(1, self.dtype), 1
        digits = []
        for step, column in zip(self.outputs.values(), evaluate(self.steps, values, list(self.outputs)), strict=True):
            wide = object if step.dtype is object else key_type
            digit = np.subtract(column, step.low, dtype=wide).astype(key_type, copy=False)
            digits.append(digit * stride if stride > 1 else digit)
            stride *= step.high - step.low + 1
        keys = reduce(np.add, sorted(digits, key=np.size))
        for side, place, weighted in zip(self.weights, places, self.weighted, strict=True):
            if weighted:
                weights = weights * side.take(place)
        full = (*self.shape[self.split :], len(rows))
        merger.add(
            np.broadcast_to(keys, full).ravel(),
            np.broadcast_to(weights, full).ravel(),
            lambda at: (rows.start + at % len(rows)) * self.width + at // len(rows),
        )

    def _cut(self, rows: range, cells: int) -> list[tuple[range, int]]:
        step = max(1, cells // self.width)
        return [(rows[at : at + step], len(rows[at : at + step]) * self.width) for at in range(0, len(rows), step)]

    def _into(self, merger: Merger, rows: range) -> None:
        with warm_heap():
            for chunk, _ in self._cut(rows, CHUNK):
                self._chunk(merger, chunk)

    def _alone(self, rows: range) -> Merged:
        merger = Merger(self.span, len(rows) * self.width, self.dtype)
        self._into(merger, rows)
        return merger.result()

    def count(self, executor: Executor | None, check_size: Callable[[int], None]) -> Merged:
        """`check_size` is told from time to time how many new states there are."""
        cells = self.length * self.width
        merger = Merger(self.span, cells, self.dtype)
        if executor is None or cells <= CHUNK:
            for _ in run(partial(self._into, merger), self._cut(range(self.length), 16 * CHUNK), cells, None):
                check_size(merger.held)
        else:
            pieces = self._cut(range(self.length), max(CHUNK, min(_REMOTE, cells // 8)))
            for part in run(self._alone, pieces, cells, executor):
                merger.add(part.keys, part.weights, part.witnesses.take)
                check_size(merger.held)
        return merger.result()

    def unpack(self, keys: Array) -> dict[int, Array]:
        """The new states, column by column."""
        steps = list(self.outputs.items())[::-1]
        digits = unravel(keys, [step.high - step.low + 1 for _, step in steps])
        return {
            at: ((digit.astype(object) if step.dtype is object else digit) + step.low).astype(step.dtype)
            for (at, step), digit in zip(steps, digits, strict=False)
        }


def unravel(numbers: Array, shape: Sequence[int]) -> list[Array]:
    """Like numpy's `unravel_index`, for any number of axes and integers of any size."""
    places = []
    for side in reversed(shape[1:]):
        quotient = numbers // side
        places.append(numbers - quotient * side)
        numbers = quotient
    return [numbers, *reversed(places)]
