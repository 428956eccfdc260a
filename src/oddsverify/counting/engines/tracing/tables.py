"""The twin for tracing, whose lists, dicts and built-ins take stand-ins without pinning them.

That only saves paths. What is looked up in any other way is still right, by pinning.
"""

from collections.abc import Callable
from functools import partial, reduce
from types import CodeType
from typing import Any

import numpy as np

from oddsverify.counting.distribution import Distribution, Tally
from oddsverify.counting.engines.guard.known import is_shared
from oddsverify.counting.engines.guard.twin import Twin
from oddsverify.counting.engines.tracing import standins
from oddsverify.counting.engines.tracing.literals import with_tables
from oddsverify.counting.engines.tracing.standins import StandIn, is_integer, kind_of, larger, smaller, tabulate


def _look_ups(base: type) -> dict[str, Any]:
    def looking_up(name: str) -> Callable[..., Any]:
        real = getattr(base, name)

        def method(self: Any, key: Any, *default: Any) -> Any:
            if type(key) is tuple and default == () and any(type(part) is StandIn for part in key):
                return tabulate((id(self), name, tuple), lambda *parts: real(self, parts), *key)
            if len(default) == 1 and default[0] is None:
                default = ()
            return tabulate((id(self), name), partial(real, self), key, *default)

        return method

    return {name: looking_up(name) for name in ("__getitem__", "__contains__", "get") if hasattr(base, name)}


_Text = type("str", (str,), _look_ups(str))
standins.SCALARS.add(_Text)


class Outcome(tuple[Any, ...]):
    """The tuple of draws."""

    def count(self, value: Any) -> Any:
        if type(value) is not StandIn and type(value) not in standins.SCALARS:
            return super().count(value)
        return sum(draw == value for draw in self)


def _extreme(real: Callable[..., Any], of_two: Callable[[Any, Any], Any], *args: Any, **options: Any) -> Any:
    if options or not args:
        return real(*args, **options)
    values = list(args[0] if len(args) == 1 else args)
    return reduce(of_two, values) if values and all(map(is_integer, values)) else real(values)


def _sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    values = list(iterable)
    if key is not None or len(values) > 64 or not all(map(is_integer, values)):
        return sorted(values, key=key, reverse=reverse)
    for end in range(1, len(values)):  # An insertion network asks no questions, so it makes no paths.
        for at in range(end, 0, -1):
            values[at - 1 : at + 1] = smaller(values[at - 1], values[at]), larger(values[at - 1], values[at])
    return values[::-1] if reverse else values


def _isinstance(value: Any, classes: Any) -> Any:
    if type(value) is not StandIn:
        return isinstance(value, classes)
    if isinstance(kind := kind_of(value), tuple):
        return tabulate((isinstance, classes), lambda real: isinstance(real, classes), value)
    return issubclass(kind, classes)


def _is_in_numpy(function: Any) -> bool:
    return type(function) is np.ufunc or str(getattr(function, "__module__", "")).startswith("numpy")


class TracingTwin(Twin):
    """With `literals`, the tables written inside a function are made once, like those outside it."""

    def __init__(self, literals: bool) -> None:
        super().__init__()
        self._literals = literals
        self.reaches_numpy = False
        bases = (list, tuple, dict, set, frozenset)
        self._tables = {base: self.sealed_type(base, _look_ups(base)) for base in bases}

    def substitutes(self) -> dict[Any, Any]:
        extremes = {max: partial(_extreme, max, larger), min: partial(_extreme, min, smaller)}
        return super().substitutes() | extremes | {sorted: _sorted, isinstance: _isinstance}

    def replacement(self, thing: Any) -> Any:
        is_numpys = type(thing) is np.ndarray or thing is np or (is_shared(thing) and _is_in_numpy(thing))
        self.reaches_numpy |= is_numpys
        return super().replacement(thing)

    def is_stand_in(self, value: Any) -> bool:
        return type(value) in (StandIn, _Text)

    def admits(self, ours: Any) -> bool:
        return ours in (Distribution, Tally)

    def atom(self, value: Any) -> Any:
        return _Text(value) if type(value) is str and len(value) > 1 else value

    def container_type(self, original: Any) -> type:
        return self._tables.get(type(original), type(original))

    def code(self, code: CodeType) -> CodeType:
        if not self._literals:
            return code
        constants = (self.code(one) if type(one) is CodeType else one for one in code.co_consts)
        return with_tables(
            code.replace(co_consts=tuple(constants)), partial(self.copier.part, name="a table of its own")
        )
