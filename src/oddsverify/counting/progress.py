"""The progress of long work, on one line of a terminal. It shows the innermost task that has lasted a second."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BEFORE_SHOWING = 1
_SECONDS_BETWEEN_DRAWS = 0.25
_WIDEST = 66  # The line ends well short of the terminal's edge, so that an echoed ^C does not wrap it.


@dataclass(eq=False)
class _ShownTask:
    """Some work, of which so many `unit`s are `done` out of a `total`. With no unit, it has only a `description`."""

    description: str = ""
    unit: str | None = None
    total: int | None = None
    done: int = 0
    start: float = field(default_factory=time.monotonic)

    def text(self, width: int) -> str:
        from tqdm import tqdm

        return tqdm.format_meter(
            self.done,
            self.total or 0,  # To tqdm, 0 is an unknown total.
            elapsed=time.monotonic() - self.start,
            ncols=width,
            prefix=self.description,
            ascii=" #",
            unit=f" {self.unit}",
            unit_scale=max(self.done, self.total or 0) >= 10_000,  # This writes 1,500,000 as 1.50M.
            bar_format="{desc} [{elapsed}]" if self.unit is None else None,
        )


class _StatusLine:
    """The tasks that are open, outermost first, and the line of standard error that shows one of them."""

    def __init__(self) -> None:
        self.clock: threading.Thread | None = None  # The thread that redraws the line, if one is running.
        self.next_draw = 0.0
        self._tasks: list[_ShownTask] = []
        self._shown: _ShownTask | None = None
        self._length = 0
        self._lock = threading.RLock()
        if hasattr(os, "register_at_fork"):  # A worker must not be forked in the middle of a draw.
            os.register_at_fork(
                before=self._lock.acquire, after_in_parent=self._lock.release, after_in_child=self._lock.release
            )

    @contextmanager
    def including(self, task: _ShownTask) -> Iterator[None]:
        """Keep a task open for a block."""
        with self._lock:
            self._tasks.append(task)
        try:
            yield
        finally:
            with self._lock:
                # An error may have left a generator inside this task unfinished, with a task of its own.
                if self._shown in self._tasks[self._tasks.index(task) :]:
                    self._write(f"\r{' ' * (self._length + len('^C'))}\r")
                    self._shown = None
                    self._length = 0
                self._tasks.remove(task)

    def draw(self) -> None:
        """Show the innermost task that has lasted long enough, if there is one."""
        with self._lock:
            now = time.monotonic()
            self.next_draw = now + _SECONDS_BETWEEN_DRAWS
            if lasting := [task for task in self._tasks if now - task.start >= _SECONDS_BEFORE_SHOWING]:
                self._shown = lasting[-1]
                width = min(_WIDEST, shutil.get_terminal_size().columns - 4)
                text = f"{self._shown.text(width)} ".ljust(self._length)
                self._length = len(text)
                self._write(f"\r{text}")

    def _write(self, text: str) -> None:
        with suppress(OSError, ValueError):  # The terminal may have been closed, which need not end the work.
            print(text, end="", file=sys.stderr, flush=True)


_line = _StatusLine()


def _is_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def is_only_thread() -> bool:
    """Say whether the caller's thread is the only one, besides any that keeps a clock running."""
    return all(thread in (threading.current_thread(), _line.clock) for thread in threading.enumerate())


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Give a function to call with each amount of work that gets done, out of a `total` that may be unknown."""
    if not _is_terminal():
        yield lambda done: None
        return
    task = _ShownTask(unit=unit, total=total)

    def advance(done: int) -> None:
        task.done += done
        now = time.monotonic()
        if now >= _line.next_draw and now - task.start >= _SECONDS_BEFORE_SHOWING:
            _line.draw()

    with _line.including(task):
        yield advance


@contextmanager
def working(description: str) -> Iterator[None]:
    """Keep a clock running for a block, so that the line is redrawn even during a step that reports nothing.

    Never use it in a generator, which may be left unfinished.
    """
    if _line.clock or not _is_terminal():
        yield
        return
    import_module("tqdm")  # An import on the clock's thread would change `sys.modules` under the checks on a rule.
    has_ended = threading.Event()

    def redraw() -> None:
        has_ended.wait(_SECONDS_BEFORE_SHOWING)
        while not has_ended.is_set():
            _line.draw()
            has_ended.wait(_SECONDS_BETWEEN_DRAWS)

    clock = threading.Thread(target=redraw, daemon=True)
    with _line.including(_ShownTask(description)):
        clock.start()
        try:
            _line.clock = clock
            yield
        finally:
            has_ended.set()
            _line.clock = None
            clock.join()


def with_progress(items: Iterable[T], unit: str) -> Iterable[T]:
    """Give the items, and show how many are done as `progress` does."""
    return _counted(items, unit) if _is_terminal() else items


def _counted(items: Iterable[T], unit: str) -> Iterator[T]:
    with progress(len(items) if isinstance(items, Sized) else None, unit) as advance:
        for item in items:
            yield item
            advance(1)
