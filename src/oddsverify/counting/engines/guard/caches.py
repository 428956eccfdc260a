"""A twin's version of a function under `functools.cache` or `lru_cache`.

The user's cache must not fill up with stand-ins, yet what it holds may differ from what the function
would give now. So it is asked for real arguments only, and is checked before it is gone round.
"""

import functools
import gc
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from oddsverify.counting.engines.guard import known

if TYPE_CHECKING:
    from oddsverify.counting.engines.guard.twin import Twin

_KEYWORDS = object  # In a key, a bare object marks where keyword arguments begin.


class _NotReal(Exception):
    """An argument has no counterpart in the user's program."""


class CacheTwin:
    """`function` is the twin's copy of what the `real` cache wraps."""

    def __init__(self, real: Any, function: Callable[..., Any], twin: "Twin") -> None:
        self._real, self._function, self._twin = real, function, twin
        self._name = getattr(real, "__name__", "a function")
        self._tried: dict[Any, Any] = {}  # By arguments, what the function first gave in a trial.
        self._answers: dict[Any, Any] = {}  # And what the real cache gave.
        self._of_this_run = functools.lru_cache(**real.cache_parameters())(self._filling)
        self._is_cleared = self._is_checked = False

    def __get__(self, owner: object, kind: object = None) -> Any:
        return self if owner is None else functools.partial(self, owner)

    def __call__(self, *args: Any, **options: Any) -> Any:
        try:
            real_args = tuple(map(self._counterpart, args))
            real_options = {key: self._counterpart(value) for key, value in options.items()}
        except _NotReal:
            is_valued = all(map(self._is_valued, (*args, *options.values())))
            if is_valued and self._twin.is_unchanged() and not self._is_cleared:
                self._check_entries()
                return self._function(*args, **options)
            return self._of_this_run(*args, **options)
        if self._is_cleared:
            return self._of_this_run(*args, **options)
        key = real_args, tuple(real_options.items()), tuple(map(type, real_args))
        if key in self._answers and self._twin.is_unchanged():
            return self._answers[key]
        tried = self._function(*args, **options)
        self._twin.alarm.check()
        # Unless it is typed, the real cache takes 1, 1.0 and True for one key.
        first = self._tried.setdefault(key if self._real.cache_parameters()["typed"] else key[:2], tried)
        if first is not tried and _differ(tried, first):
            self._twin.alarm.trip(f"it keeps state in the cache of {self._name}, whose key leaves something out")
        if key not in self._answers and self._twin.is_unchanged():  # Only then is the user's state the trial's.
            self._answers[key] = self._twin.copy(self._real(*real_args, **real_options), f"a result of {self._name}")
        return self._answers.get(key, tried)

    def cache_clear(self) -> None:
        self._twin.unseen_writes += 1
        self._of_this_run.cache_clear()
        self._is_cleared = True

    def end_run(self) -> None:
        self._of_this_run.cache_clear()
        self._is_cleared = False

    def _filling(self, *args: Any, **options: Any) -> Any:
        self._twin.unseen_writes += 1
        return self._function(*args, **options)

    def _counterpart(self, value: Any) -> Any:
        if type(value) in known.ATOMS:
            return value
        if type(value) is tuple:
            return tuple(map(self._counterpart, value))
        if self._twin.owns(value):
            return self._twin.original(value)
        raise _NotReal

    def _is_valued(self, value: Any) -> bool:
        """Whether it is real or a stand-in, as against an object that this run made."""
        if issubclass(type(value), tuple):
            return all(map(self._is_valued, value))
        return type(value) in known.ATOMS or self._twin.owns(value) or self._twin.is_stand_in(value)

    def _check_entries(self) -> None:
        """Going round the cache is right only if every entry is what the function gives now."""
        if self._is_checked:
            return
        self._is_checked = True
        for args in _cached_arguments(self._real):
            tried = self._function(*self._twin.copy(args, "an argument"))
            if _differ(tried, self._twin.image(self._real(*args))):
                self._twin.alarm.trip(f"the cache of {self._name} is stale (call {self._name}.cache_clear())")


def _cached_arguments(real: Any) -> list[tuple[Any, ...]]:
    """The positional arguments of each entry. Nothing but the collector can list a cache."""
    tables = [held for held in gc.get_referents(real) if type(held) is dict and held is not vars(real)]
    calls = [key if type(key) is tuple else (key,) for table in tables[:1] for key in table]
    if real.cache_parameters()["typed"]:
        calls = [call[: len(call) // 2] for call in calls]
    return [call for call in calls if _KEYWORDS not in map(type, call)]


def _differ(first: Any, second: Any) -> bool:
    with suppress(ValueError):  # Arrays have no single truth value.
        return bool(first != second)
    return True
