"""Noticing that a `while` loop has come back to its head exactly as it was, so that the turn did not count.

That is so if, since the last visit, the frame has stayed inside the loop, every variable that may still
be read is as it was, and nothing has run that could change an object. When in doubt it is not so, and
the run goes on to the limit on draws.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from types import FrameType
from typing import Any, NamedTuple

from oddsverify.counting.exploring.generator import IdealRandom
from oddsverify.counting.exploring.loops import changes_objects, while_loops
from oddsverify.counting.exploring.walks import Walk, Wide
from oddsverify.counting.running import uncollected

_TRUSTED = {"oddsverify", "fractions", "numbers", "abc"}
_VALUES = (int, bool, str, bytes, Fraction)
_IMMUTABLE = (*_VALUES, float, tuple, frozenset, range)
_HARMLESS = {
    *("abs", "min", "max", "sum", "len", "divmod", "round", "pow", "sorted", "all", "any", "isinstance", "ord", "chr"),
    *("bisect_left", "bisect_right", "int.from_bytes", "list.index", "list.count"),
    *("dict.get", "dict.keys", "dict.values", "dict.items"),
}
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class _Visit(NamedTuple):
    depth: int
    changes: int
    variables: list[Any]
    wide: list[tuple[Wide, range]]


def _trusted(frame: FrameType) -> bool:
    return (frame.f_globals.get("__name__") or "").partition(".")[0] in _TRUSTED


def _same(a: Any, b: Any) -> bool:
    return not issubclass(type(a), Iterator) and (a is b or (type(a) is type(b) and type(a) in _VALUES and a == b))


class _Watch:
    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._changes = 0  # How often something has run that may have changed an object.

    def called(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and not _trusted(frame):
            harmless = function.__qualname__ in _HARMLESS or function.__module__ == "math"
            self._changes += not (harmless or type(function.__self__) in _IMMUTABLE)

    def entered(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if _trusted(frame):
            self._changes += code is IdealRandom.shuffle.__code__
            return None
        resumable = code.co_flags & _RESUMABLE
        self._changes += changes_objects(code) or bool(resumable and code.co_name != "<genexpr>")
        if resumable or not (loops := while_loops(code)):
            return None
        visits: dict[int, _Visit] = {}

        def stepped(frame: FrameType, event: str, argument: Any) -> Any:
            for head in [head for head in visits if frame.f_lasti not in loops[head].span]:
                del visits[head]
            if event == "line" and frame.f_lasti in loops:
                variables = frame.f_locals
                now = self._visit([variables.get(name, self) for name in loops[frame.f_lasti].live])
                if (before := visits.get(frame.f_lasti)) and self._unchanged(before, now):
                    self._walk.go_back(before.depth)
                visits[frame.f_lasti] = now
            return stepped

        return stepped

    def _visit(self, variables: list[Any]) -> _Visit:
        wide = [(value, value.values) for _, value in self._walk.draws if isinstance(value, Wide)]
        return _Visit(self._walk.depth, self._changes, variables, wide)

    def _unchanged(self, before: _Visit, now: _Visit) -> bool:
        return (
            before.changes == now.changes
            and before.depth < now.depth
            and all(map(_same, before.variables, now.variables))
            and all(wide.values == values for wide, values in before.wide)
        )


def watch_for_redraws(play: Callable[[Any], Any], walk: Walk, rng: IdealRandom) -> Any:
    """Call `play(rng)`, ending the walk where a loop starts over."""
    if sys.getprofile():  # Someone's profiler comes first, and without that hook nothing can be shown unchanged.
        return play(rng)
    watch, earlier = _Watch(walk), sys.gettrace()
    with uncollected():
        sys.setprofile(watch.called)
        sys.settrace(watch.entered)
        try:
            return play(rng)
        finally:
            sys.settrace(earlier)
            sys.setprofile(None)
