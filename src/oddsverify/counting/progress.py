"""Progress bars for long work. They appear once a second has passed, and only on a terminal."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_BEFORE_SHOWING = 1
_SECONDS_BETWEEN_REDRAWS = 0.5


class _OpenBars:
    """The bars that are open. While there are any, a thread redraws them, so their clocks run during a long step."""

    def __init__(self) -> None:
        self.bars: list[Any] = []
        self.thread: threading.Thread | None = None
        self._lock = threading.RLock()
        if hasattr(os, "register_at_fork"):  # A worker must not be forked in the middle of a redraw.
            os.register_at_fork(
                before=self._lock.acquire, after_in_parent=self._lock.release, after_in_child=self._lock.release
            )

    @contextmanager
    def showing(self, **settings: Any) -> Iterator[Any]:
        """Keep a bar with these settings of tqdm's open for a block."""
        with self._lock:
            bar = _bar_class()(delay=_SECONDS_BEFORE_SHOWING, leave=False, miniters=0, smoothing=0, **settings)
            self.bars.append(bar)
            if self.thread is None:
                self.thread = threading.Thread(target=self._redraw, name="oddsverify's progress", daemon=True)
                self.thread.start()
        try:
            yield bar
        finally:
            with self._lock:
                self.bars = [other for other in self.bars if other is not bar]
                bar.close()

    def _redraw(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_REDRAWS)
            with self._lock:
                if not self.bars:
                    self.thread = None
                    return
                for bar in self.bars:
                    bar.update(0)


_open = _OpenBars()


def _is_shown() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@cache
def _bar_class() -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # Otherwise tqdm would start a second thread, which never ends.

    return Bar


def is_only_thread() -> bool:
    """Say whether the caller's thread is the only one, besides any that redraws the bars."""
    return all(thread in (threading.current_thread(), _open.thread) for thread in threading.enumerate())


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Give a function to call with each amount of work that gets done, out of a `total` that may be unknown."""
    if not _is_shown():
        yield lambda done: None
        return
    is_large = total is None or total >= 1000  # Only then is a count shortened, as to 1.5M.
    with _open.showing(total=total, unit=f" {unit}", unit_scale=is_large) as bar:
        yield bar.update


@contextmanager
def working(description: str) -> Iterator[None]:
    """Show a clock for work that has no count of its steps, unless some bar is open already."""
    if _open.bars or not _is_shown():
        yield
        return
    with _open.showing(desc=description, bar_format="{desc} [{elapsed}]"):
        yield


def with_progress(items: Iterable[T], unit: str) -> Iterable[T]:
    """Give the items, and show how many are done as `progress` does."""
    return _counted(items, unit) if _is_shown() else items


def _counted(items: Iterable[T], unit: str) -> Iterator[T]:
    with progress(len(items) if isinstance(items, Sized) else None, unit) as advance:
        for item in items:
            yield item
            advance(1)
