"""The twin's `range`. Python's own would look for an open draw by comparing it with each member in turn."""

import math
from collections.abc import Sequence
from typing import Any

from oddsverify.counting.engines.exploring.lazy import Lazy


@Sequence.register
class Range:
    """It passes for the `wrapped` one in all else."""

    __slots__ = ("wrapped",)
    __class__ = range  # type: ignore[assignment]

    def __init__(self, *bounds: Any) -> None:
        self.wrapped = range(*bounds)

    def __contains__(self, number: Any) -> bool:
        is_open = type(number) is Lazy
        if not is_open or not self.wrapped:
            return number in self.wrapped
        low, high = sorted((self.wrapped[0], self.wrapped[-1]))
        if not low <= number <= high:
            return False
        if not isinstance(number, int):
            return number == math.floor(number) and math.floor(number) in self
        return abs(self.wrapped.step) == 1 or bool((number - low) % self.wrapped.step == 0)

    def __getitem__(self, at: Any) -> Any:
        return twin_of(self.wrapped[at])

    def __eq__(self, other: object) -> bool:
        return self.wrapped == other

    def __reduce__(self) -> Any:
        return Range, (self.wrapped.start, self.wrapped.stop, self.wrapped.step)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.wrapped, name)


for _name in ("__iter__", "__reversed__", "__len__", "__bool__", "__hash__", "__repr__"):
    setattr(Range, _name, lambda self, name=_name: getattr(self.wrapped, name)())


def twin_of(value: Any) -> Any:
    return Range(value.start, value.stop, value.step) if type(value) is range else value
