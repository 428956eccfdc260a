"""Telling a user that the model may not be the one that they meant."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collectors: ContextVar[tuple[list[str], ...]] = ContextVar("collectors", default=())


class OddsWarning(UserWarning):
    """The model may not be the one that was meant. The message names the likely remedy.

    A game keeps its own in `warnings`, and every report shows them above its figures.

    >>> import warnings, oddsverify as ov
    >>> with warnings.catch_warnings(action="error", category=ov.OddsWarning):  # Stop at any warning.
    ...     ov.load("teen-patti").warnings
    ()
    """


def _callers_level() -> int:
    """The `stacklevel` of the nearest code that is not ours, as `warn` counts it."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("oddsverify", "functools"):
        frame, level = frame.f_back, level + 1
    return level


def warn(*messages: str) -> None:
    for message in messages:
        for collected in _collectors.get():
            if message not in collected:
                collected.append(message)
        warnings.warn(message, OddsWarning, stacklevel=_callers_level())


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """The warnings that are given meanwhile, each once, whatever Python's filters do with them."""
    collected: list[str] = []
    token = _collectors.set((*_collectors.get(), collected))
    try:
        yield collected
    finally:
        _collectors.reset(token)
