"""Switching the shortcuts off."""

from collections.abc import Iterator
from contextlib import contextmanager

# One entry for each open block. It is shared by all threads, so that a model's own threads count plainly too.
_open: list[None] = []

ASKED_FOR = "it was asked for"


@contextmanager
def plainly() -> Iterator[None]:
    """Inside this block every `tally` calls its rule on every outcome, whatever engine or symmetry it asks for.

    >>> import oddsverify as ov
    >>> with ov.plainly():
    ...     ov.Draws(range(1, 7), repeat=2).tally(sum, engine="traced").engine
    'plain'
    """
    _open.append(None)
    try:
        yield
    finally:
        _open.pop()


def is_plain(engine: str) -> bool:
    return engine == "plain" or bool(_open)
