"""The values that a draw may still have, and dividing them by what the game asks of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

UNKNOWN = object()  # What a question gives for a range in which its answer may change.


class Box(NamedTuple):
    """The values `first` + i × stride + j × stride + …, with each index below its count.

    The `axes` are pairs of count and stride. Each stride is longer than all that the later ones can add.
    """

    first: int
    axes: tuple[tuple[int, int], ...]

    @property
    def size(self) -> int:
        return math.prod(count for count, _ in self.axes)

    @property
    def last(self) -> int:
        return self.first + sum((count - 1) * stride for count, stride in self.axes)

    def cut(self, axis: int, skipped: int, count: int) -> Box:
        """Only so many along one axis, after those that are `skipped`."""
        stride = self.axes[axis][1]
        kept = ((count, stride),) * (count > 1)
        return Box(self.first + skipped * stride, self.axes[:axis] + kept + self.axes[axis + 1 :])


@dataclass(frozen=True, eq=False, slots=True)
class Domain:
    """Some `boxes` with no value in common, their total `size`, and the `first` and the `last` of all their values."""

    boxes: tuple[Box, ...]
    size: int
    first: int
    last: int

    @staticmethod
    def of(boxes: list[Box]) -> Domain:
        first, last = min(box.first for box in boxes), max(box.last for box in boxes)
        return Domain(tuple(boxes), sum(box.size for box in boxes), first, last)

    @staticmethod
    def of_range(values: range, size: int) -> Domain:
        return Domain.of([Box(min(values[0], values[-1]), ((size, abs(values.step)),))])


def first_where(low: int, high: int, test: Callable[[int], bool]) -> int:
    """The first place from `low` where `test` is true, given that it stays true; `high` if there is none."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


def stretches(box: Box, answer_at: Callable[[int], Any]) -> dict[Any, Domain]:
    """The parts of a box with one axis, for an answer that never comes back once it has changed."""
    (count, stride), parts, start, length = box.axes[0], {}, 0, 0

    def has_changed(at: int) -> bool:
        return at >= count or bool(answer_at(box.first + at * stride) != answer)

    while start < count:
        answer = answer_at(box.first + start * stride)
        near, far = start + max(0, length - 2), start + length + 2  # Most stretches are as long as the last.
        low, high = (near, far) if has_changed(far) and not has_changed(near) else (start, count)
        length = first_where(low, high, has_changed) - start
        parts[answer], start = Domain.of([box.cut(0, start, length)]), start + length
    return parts


class TooMuchWork(Exception):
    """The answer changes too often, or bounds do not show that it doesn't."""


class Bisection:
    """Halves boxes until a `question` has one answer in each. Unless `period` is 0, one period stands for all.

    It may ask `steps` times, and `per_answer` times more for each different answer.
    """

    def __init__(self, question: Callable[[Box], Any], period: int, steps: int, per_answer: int) -> None:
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
        answer = self._question(box)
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
            yield answer, Box(part.first, tuple(sorted((*part.axes, repeats), key=lambda one: -one[1])))
        if count % turn:
            yield from self._of_box(box.cut(axis, count - count % turn, count % turn))

    def _by_halves(self, box: Box) -> Iterator[tuple[Any, Box]]:
        """Along the first axis, joining neighbours that have the same answer."""
        count = box.axes[0][0]
        waiting = [(count // 2, count - count // 2), (0, count // 2)]
        runs: list[tuple[Any, int, int]] = []  # Each is an answer, where it starts, and where it stops.
        while waiting:
            first, length = waiting.pop()
            part = box.cut(0, first, length)
            answer = self._ask(part)
            if answer is UNKNOWN and length > 1:
                waiting += [(first + length // 2, length - length // 2), (first, length // 2)]
            elif answer is UNKNOWN:
                yield from self._of_box(part)
            else:
                goes_on = runs and runs[-1][0] == answer and runs[-1][2] == first
                runs.append((answer, runs.pop()[1] if goes_on else first, first + length))
        yield from ((answer, box.cut(0, start, stop - start)) for answer, start, stop in runs)
