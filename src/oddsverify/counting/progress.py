"""A progress bar for long work."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Give a function to call with each amount of work that gets done, out of a `total` that may be unknown.

    A bar appears once a second has passed, and only on a terminal.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update


def with_progress(items: Iterable[T], unit: str) -> Iterator[T]:
    """Yield the items, and show how many are done as `progress` does."""
    with progress(len(items) if isinstance(items, Sized) else None, unit) as advance:
        for item in items:
            yield item
            advance(1)
