"""A copy of a rule whose lists, dicts and built-ins take stand-ins without pinning them.

The copy only saves paths. Whatever it misses is still right, by pinning.
"""

import operator
import sys
from collections.abc import Callable
from functools import cache, partial, reduce
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any, NoReturn

from oddsverify.counting.rules import global_names
from oddsverify.counting.tracing import standins
from oddsverify.counting.tracing.expressions import Graph, Untraceable
from oddsverify.counting.tracing.literals import with_tables
from oddsverify.counting.tracing.standins import StandIn, is_integer, make, node_of, settle, tabulate

KEEPS_STATE = "it changes something that outlives the call"

_CACHED = type(cache(abs))
_MAX_COPIED = 1_000_000
_MUTATORS = (
    "__setitem__ __delitem__ __iadd__ __imul__ __ior__ __iand__ __isub__ __ixor__ append extend insert pop popitem "
    "remove clear sort reverse update setdefault add discard difference_update intersection_update "
    "symmetric_difference_update"
)
_SEE_THROUGH = (type, id, hasattr, getattr, callable, isinstance)


def _table_type(base: type) -> type:
    def looking_up(name: str) -> Callable[..., Any]:
        real = getattr(base, name)

        def method(self: Any, key: Any, *default: Any) -> Any:
            if type(key) is tuple and default == () and any(type(part) is StandIn for part in key):
                return tabulate((id(self), name, tuple), lambda *parts: real(self, parts), *key)
            if default == (None,):
                default = ()
            return tabulate((id(self), name), partial(real, self), key, *default)

        return method

    def mutate(*_: Any, **__: Any) -> NoReturn:
        raise Untraceable(KEEPS_STATE)

    members: dict[str, Any] = {name: mutate for name in _MUTATORS.split() if hasattr(base, name)}
    members |= {name: looking_up(name) for name in ("__getitem__", "__contains__", "get") if hasattr(base, name)}
    return type(base.__name__, (base,), members)


_TABLES = {base: _table_type(base) for base in (list, tuple, dict, set, frozenset, str)}
standins.SCALARS.add(_TABLES[str])


class Outcome(tuple[Any, ...]):
    """The tuple of draws."""

    def count(self, value: Any) -> Any:
        if type(value) is not StandIn and type(value) not in standins.SCALARS:
            return super().count(value)
        return sum(draw == value for draw in self)


def _pairwise(build: Callable[..., Any], real: Callable[..., Any], a: Any, b: Any) -> Any:
    a, b = settle(a), settle(b)
    run = next((value._run for value in (a, b) if type(value) is StandIn), None)
    if run is None:
        return real(a, b)
    return make(run, build(run.graph, node_of(run.graph, a), node_of(run.graph, b)), int)


_larger, _smaller = partial(_pairwise, Graph.maximum, max), partial(_pairwise, Graph.minimum, min)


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
            values[at - 1 : at + 1] = _smaller(values[at - 1], values[at]), _larger(values[at - 1], values[at])
    return values[::-1] if reverse else values


def traced_isinstance(value: Any, classes: Any) -> Any:
    if type(value) is not StandIn:
        return isinstance(value, classes)
    if isinstance(value._kind, tuple):
        return tabulate((isinstance, classes), lambda real: isinstance(real, classes), value)
    return issubclass(value._kind, classes)


_BUILTINS: dict[str, Any] = {
    "max": partial(_extreme, max, _larger),
    "min": partial(_extreme, min, _smaller),
    "sorted": _sorted,
    "isinstance": traced_isinstance,
}


class Copier:
    def __init__(self, literals: bool) -> None:
        self._literals = literals
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._copies: dict[int, tuple[Any, Any]] = {}  # The original is kept too, so that its id stays its own.
        self._cells: list[tuple[CellType, Any]] = []

    def unchanged(self) -> bool:
        """Whether every variable that the rule shares with its surroundings is as it was."""
        # Code in C, such as heapq, can change a list without asking it.
        lists = all(len(now) == len(then) and all(map(operator.is_, now, then)) for now, then in self._lists)
        return lists and all(cell.cell_contents is value for cell, value in self._cells)

    def copy(self, thing: Any) -> Any:
        if id(thing) in self._copies:
            return self._copies[id(thing)][1]
        kind = type(thing)
        if any(thing is builtin for builtin in _SEE_THROUGH):
            raise Untraceable(f"it uses {thing.__name__}")
        if kind is FunctionType and (thing.__module__ or "").partition(".")[0] not in sys.stdlib_module_names:
            return self._function(thing)
        if kind is _CACHED:  # The user's cache must not fill up with stand-ins.
            return self.copy(thing.__wrapped__)
        self._copies[id(thing)] = thing, thing  # A container that holds itself finds the original.
        copied = thing
        if kind is MethodType:
            copied = MethodType(self.copy(thing.__func__), thing.__self__)
        elif kind is partial:
            copied = partial(self.copy(thing.func), *map(self.copy, thing.args), **self._values(thing.keywords))
        elif kind is CodeType:
            inner = (self.copy(one) if type(one) is CodeType else one for one in thing.co_consts)
            copied = thing.replace(co_consts=tuple(inner))
            copied = with_tables(copied, self.copy) if self._literals else copied
        elif kind in _TABLES and len(thing) <= _MAX_COPIED:
            if kind is dict:
                copied = _TABLES[kind](self._values(thing))
            elif kind in (list, tuple):
                copied = _TABLES[kind](map(self.copy, thing))
                if kind is list:
                    self._lists.append((copied, list(copied)))
            elif len(thing) > 1:
                copied = _TABLES[kind](thing)
        self._copies[id(thing)] = thing, copied
        return copied

    def _values(self, mapping: dict[Any, Any]) -> dict[Any, Any]:
        return {key: self.copy(value) for key, value in mapping.items()}

    def _function(self, function: FunctionType) -> FunctionType:
        shadowed = {name: shim for name, shim in _BUILTINS.items() if name not in function.__globals__}
        scope = function.__globals__ | shadowed
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copied = FunctionType(self.copy(function.__code__), scope, function.__name__, None, cells)
        self._copies[id(function)] = function, copied
        copied.__dict__.update(function.__dict__)
        copied.__defaults__ = function.__defaults__ and tuple(map(self.copy, function.__defaults__))
        copied.__kwdefaults__ = function.__kwdefaults__ and self._values(function.__kwdefaults__)
        for name in global_names(function.__code__) & function.__globals__.keys():
            scope[name] = self.copy(scope[name])
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            try:
                contents = original.cell_contents
            except ValueError:  # The variable has no value yet.
                continue
            cell.cell_contents = self.copy(contents)
            self._cells.append((cell, cell.cell_contents))
        return copied
