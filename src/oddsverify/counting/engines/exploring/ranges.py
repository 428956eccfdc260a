"""The twin's `range`. Python's own would look for an open draw by comparing it with each member in turn."""

import math
from collections.abc import Sequence
from typing import Any

from oddsverify.counting.engines.exploring.lazy import Lazy


@Sequence.register
class Range:
    """It passes for the `real` one in all else."""

    __slots__ = ("real",)
    __class__ = range  # type: ignore[assignment]

    def __init__(self, *bounds: Any) -> None:
        self.real = range(*bounds)

    def __contains__(self, number: Any) -> bool:
        is_open = type(number) is Lazy
        if not is_open or not self.real:
            return number in self.real
        low, high = sorted((self.real[0], self.real[-1]))
        if not low <= number <= high:
            return False
        if not isinstance(number, int):
            return number == math.floor(number) and math.floor(number) in self
        return abs(self.real.step) == 1 or bool((number - low) % self.real.step == 0)

    def __getitem__(self, at: Any) -> Any:
        return twin_of(self.real[at])

    def __eq__(self, other: object) -> bool:
        return self.real == other

    def __reduce__(self) -> Any:
        return Range, (self.real.start, self.real.stop, self.real.step)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


for _name in ("__iter__", "__reversed__", "__len__", "__bool__", "__hash__", "__repr__"):
    setattr(Range, _name, lambda self, name=_name: getattr(self.real, name)())


def twin_of(value: Any) -> Any:
    return Range(value.start, value.stop, value.step) if type(value) is range else value
