"""Switching the shortcuts off."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_asked_for = ContextVar("plainly", default=False)

ASKED_FOR = "it was asked for"  # The `reason` of a tally that was counted plainly at the user's wish.


@contextmanager
def plainly() -> Iterator[None]:
    """Inside this block every `tally` calls its rule on every outcome, whatever engine or symmetry it asks for.

    The block holds for this thread, and for the work that it gives to an `executor`. Other threads are not affected.

    >>> import oddsverify as ov
    >>> with ov.plainly():
    ...     ov.Draws(range(1, 7), repeat=2).tally(sum, engine="traced").engine
    'plain'
    """
    with plain_setting(True):
        yield


@contextmanager
def plain_setting(is_asked_for: bool) -> Iterator[None]:
    """Turn shortcuts off, or back on, for a block. A worker uses this to take its caller's setting."""
    token = _is_asked_for.set(is_asked_for)
    try:
        yield
    finally:
        _is_asked_for.reset(token)


def is_plain(engine: str) -> bool:
    """Return whether shortcuts are off, by the choice of `engine` or by `plainly`."""
    return engine == "plain" or _is_asked_for.get()
