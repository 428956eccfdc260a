"""The values that a draw may still have, and dividing them by what the game asks of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

UNKNOWN = object()  # What a question gives for a range in which its answer may change.

Question = Callable[[int, int], Any]  # From the ends of a range of values to the answer throughout it.


class Box(NamedTuple):
    """The values `start` + i × stride + j × stride + …, with each index below its count.

    The `axes` are pairs of count and stride. Each stride is longer than all that the later ones can add.
    """

    start: int
    axes: tuple[tuple[int, int], ...]

    @property
    def size(self) -> int:
        return math.prod(count for count, _ in self.axes)

    @property
    def last(self) -> int:
        return self.start + sum((count - 1) * stride for count, stride in self.axes)

    def cut(self, axis: int, first: int, count: int) -> Box:
        """Only so many along one axis, from the `first`."""
        stride = self.axes[axis][1]
        kept = ((count, stride),) * (count > 1)
        return Box(self.start + first * stride, self.axes[:axis] + kept + self.axes[axis + 1 :])


class Domain(NamedTuple):
    """Some `boxes` with no value in common, their total `size`, and the `first` and the `last` of all their values."""

    boxes: tuple[Box, ...]
    size: int
    first: int
    last: int

    @staticmethod
    def of(boxes: list[Box]) -> Domain:
        first, last = min(box.start for box in boxes), max(box.last for box in boxes)
        return Domain(tuple(boxes), sum(box.size for box in boxes), first, last)

    @staticmethod
    def of_range(values: range, size: int) -> Domain:
        first, last = sorted((values[0], values[-1]))
        return Domain((Box(first, ((size, abs(values.step)),)),), size, first, last)


def first_where(low: int, high: int, test: Callable[[int], bool]) -> int:
    """The first place from `low` where `test` is true, given that it stays true; `high` if there is none."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


def stretches(box: Box, answer_at: Callable[[int], Any]) -> dict[Any, Domain]:
    """The parts of a box with one axis, for an answer that never comes back once it has changed."""
    (count, stride), parts, start = box.axes[0], {}, 0
    while start < count:
        answer = answer_at(box.start + start * stride)
        stop = first_where(start, count, lambda at: bool(answer_at(box.start + at * stride) != answer))  # noqa: B023
        parts[answer], start = Domain.of([box.cut(0, start, stop - start)]), stop
    return parts


class TooMuchWork(Exception):
    """The answer changes too often, or bounds do not show that it doesn't."""


class Bisection:
    """Halves boxes until a `question` has one answer in each. If it has a `period`, one period stands for all.

    It may ask `steps` times, and `per_answer` times more for each different answer.
    """

    def __init__(self, question: Question, period: int | None, steps: int, per_answer: int) -> None:
        self._question, self._period, self._steps, self._per_answer = question, period, steps, per_answer
        self._answers: set[Any] = set()

    def parts(self, domain: Domain) -> dict[Any, Domain]:
        boxes: dict[Any, list[Box]] = {}
        for box in domain.boxes:
            for answer, part in self._of_box(box):
                boxes.setdefault(answer, []).append(part)
        return {answer: domain if len(boxes) == 1 else Domain.of(some) for answer, some in boxes.items()}

    def _ask(self, box: Box) -> Any:
        self._steps -= 1
        answer = self._question(box.start, box.last)
        if answer is not UNKNOWN and answer not in self._answers:
            self._answers.add(answer)
            self._steps += self._per_answer
        if self._steps < 0 or (answer is UNKNOWN and not box.axes):
            raise TooMuchWork
        return answer

    def _of_box(self, box: Box) -> Iterator[tuple[Any, Box]]:
        if (answer := self._ask(box)) is not UNKNOWN:
            yield answer, box
            return
        for axis, (count, stride) in enumerate(box.axes):
            turn = self._period and self._period // math.gcd(stride, self._period)
            if turn and count >= 2 * turn:
                yield from self._by_turns(box, axis, turn)
                return
        yield from self._by_halves(box)

    def _by_turns(self, box: Box, axis: int, turn: int) -> Iterator[tuple[Any, Box]]:
        """Along an axis the answers repeat after each `turn` of so many values."""
        count, stride = box.axes[axis]
        repeats = count // turn, turn * stride
        for answer, part in self._of_box(box.cut(axis, 0, turn)):
            yield answer, Box(part.start, tuple(sorted((*part.axes, repeats), key=lambda one: -one[1])))
        if count % turn:
            yield from self._of_box(box.cut(axis, count - count % turn, count % turn))

    def _by_halves(self, box: Box) -> Iterator[tuple[Any, Box]]:
        """Along the first axis, joining neighbours that have the same answer."""
        count = box.axes[0][0]
        waiting, run = [(count // 2, count - count // 2), (0, count // 2)], (UNKNOWN, 0, 0)
        while waiting:
            first, length = waiting.pop()
            part = box.cut(0, first, length)
            answer = self._ask(part)
            if answer is UNKNOWN and length > 1:
                waiting += [(first + length // 2, length - length // 2), (first, length // 2)]
            elif answer is UNKNOWN:
                yield from self._of_box(part)
            elif run[0] is not UNKNOWN and run[0] == answer and run[1] + run[2] == first:
                run = answer, run[1], run[2] + length
            else:
                if run[0] is not UNKNOWN:
                    yield run[0], box.cut(0, *run[1:])
                run = answer, first, length
        if run[0] is not UNKNOWN:
            yield run[0], box.cut(0, *run[1:])
