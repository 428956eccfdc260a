"""Splitting the values of an open draw into parts that each give one answer to a question, without trying them all.

An *open* draw is one whose value has not been chosen. Its `Domain` is the values that it may still have, in boxes. A
`Box` is a range of several dimensions: its `first` value, and axes that each have a length and a stride.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from oddsverify.counting.engines.exploring.domains import UNKNOWN, Axis, Box, Domain


def first_where(low: int, high: int, test: Callable[[int], bool]) -> int:
    """Give the first number from `low` for which `test` is true, given that it stays true; or `high` if there is none.

    This is `bisect`, for numbers that may be past 2**63.
    """
    while low < high:
        middle = (low + high) // 2
        if test(middle):
            high = middle
        else:
            low = middle + 1
    return low


def split_monotone(box: Box, answer_at: Callable[[int], Any]) -> dict[Any, Domain]:
    """Split a box with one axis by an answer that never comes back once it has changed."""
    (axis,) = box.axes
    count, stride = axis
    first = box.first

    def has_changed(index: int) -> bool:
        """Tell whether this index is past the end of the stretch that gives the present `answer`."""
        return index >= count or bool(answer_at(first + index * stride) != answer)

    parts = {}
    start = 0
    length = 0
    last_answer = answer_at(box.last)
    while start < count:
        answer = answer_at(first + start * stride)
        # Most stretches are about as long as the last one, so the end is first sought within 2 of there.
        near = start + max(0, length - 2)
        far = start + length + 2
        if answer == last_answer:
            stop = count
        elif has_changed(far) and not has_changed(near):
            stop = first_where(near, far, has_changed)
        else:
            stop = first_where(start, count, has_changed)
        length = stop - start
        parts[answer] = Domain.of([box.cut(0, start, length)])
        start = stop
    return parts


class TooMuchWork(Exception):
    """The answer changes too often, or bounds do not show that it doesn't."""


@dataclass(slots=True)
class _AnswerStretch:
    """The indices from `start` to just before `stop`, all of which give one answer."""

    answer: Any
    start: int
    stop: int


class Bisection:
    """Halves boxes until a `question` has one answer in each. The question gives UNKNOWN for any other box.

    Unless `period` is 0, the answers repeat after so many values, and one period is made to stand for all.
    The question may be asked `budget` times, and `bonus_per_answer` times more for each different answer.
    """

    def __init__(self, question: Callable[[Box], Any], period: int, budget: int, bonus_per_answer: int) -> None:
        self._question = question
        self._period = period
        self._budget = budget
        self._bonus_per_answer = bonus_per_answer
        self._answers: set[Any] = set()

    def split(self, domain: Domain) -> dict[Any, Domain]:
        """Give the part of the domain for each answer. Raises `TooMuchWork` if the budget runs out."""
        boxes_by_answer: dict[Any, list[Box]] = {}
        for box in domain.boxes:
            for answer, part in self._split_box(box):
                boxes_by_answer.setdefault(answer, []).append(part)
        if len(boxes_by_answer) == 1:  # The very same domain will be found again in the caches.
            return dict.fromkeys(boxes_by_answer, domain)
        return {answer: Domain.of(boxes) for answer, boxes in boxes_by_answer.items()}

    def _ask(self, box: Box) -> Any:
        """Give the answer for a box. Raises `TooMuchWork` past the budget, or if a single value has no answer."""
        self._budget -= 1
        answer = self._question(box)
        if answer is not UNKNOWN and answer not in self._answers:
            self._answers.add(answer)
            self._budget += self._bonus_per_answer
        if self._budget < 0 or (answer is UNKNOWN and not box.axes):
            raise TooMuchWork
        return answer

    def _split_box(self, box: Box) -> Iterator[tuple[Any, Box]]:
        """Yield boxes that make up this one, each after its answer."""
        answer = self._ask(box)
        if answer is not UNKNOWN:
            yield answer, box
            return
        if self._period:
            for axis, (length, stride) in enumerate(box.axes):
                cycle = self._period // math.gcd(stride, self._period)  # So many strides make whole periods.
                if length >= 2 * cycle:  # With fewer than two cycles, nothing repeats.
                    yield from self._split_by_cycles(box, axis, cycle)
                    return
        yield from self._split_by_halves(box)

    def _split_by_cycles(self, box: Box, axis: int, cycle: int) -> Iterator[tuple[Any, Box]]:
        """Split a box whose answers repeat after every `cycle` indices along one axis, by splitting the first cycle."""
        length, stride = box.axes[axis]
        whole_cycles, left_over = divmod(length, cycle)
        repetition = Axis(whole_cycles, cycle * stride)
        for answer, part in self._split_box(box.cut(axis, start=0, length=cycle)):
            # The part recurs in every cycle, which is one more axis. A box has its longest stride first.
            axes = sorted((*part.axes, repetition), key=lambda each: -each.stride)
            yield answer, Box(part.first, tuple(axes))
        if left_over:
            yield from self._split_box(box.cut(axis, length - left_over, left_over))

    def _split_by_halves(self, box: Box) -> Iterator[tuple[Any, Box]]:
        """Split a box by halving its first axis, from left to right, and join neighbours that have the same answer."""
        waiting = _halves(0, box.axes[0].length)
        stretches: list[_AnswerStretch] = []
        while waiting:
            start, length = waiting.pop()
            part = box.cut(0, start, length)
            answer = self._ask(part)
            if answer is UNKNOWN and length > 1:
                waiting += _halves(start, length)
            elif answer is UNKNOWN:  # The answer changes along a later axis.
                yield from self._split_box(part)
            elif stretches and stretches[-1].answer == answer and stretches[-1].stop == start:
                stretches[-1] = _AnswerStretch(answer, stretches[-1].start, start + length)
            else:
                stretches.append(_AnswerStretch(answer, start, start + length))
        for stretch in stretches:
            yield stretch.answer, box.cut(0, stretch.start, stretch.stop - stretch.start)


def _halves(start: int, length: int) -> list[tuple[int, int]]:
    """Give the start and the length of each half of some indices. The left half is last, to be on top of a stack."""
    half = length // 2
    return [(start + half, length - half), (start, half)]
