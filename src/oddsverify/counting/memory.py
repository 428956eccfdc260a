"""Memory in long work: refusing early what will not fit, and quietening the allocator and the collector."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from oddsverify.errors import LimitError

_SMALL = 32 << 20  # Growth below this says more about the allocator than about the work.


def _numbers(path: str) -> list[int]:
    try:
        return [int(word) for word in Path(path).read_text().split() if word.isdigit()]
    except OSError:
        return []


def _used() -> tuple[int, int]:
    """The bytes of this process that are mapped and that are resident; both 0 where Linux is not there to say."""
    pages = _numbers("/proc/self/statm")
    return (pages[0] * os.sysconf("SC_PAGE_SIZE"), pages[1] * os.sysconf("SC_PAGE_SIZE")) if pages else (0, 0)


def _free() -> int | None:
    """How much more this process may take, under its own cap, its container's and the machine's."""
    mapped, resident = _used()
    if not mapped or sys.platform == "win32":
        return None
    import resource

    caps = _numbers("/sys/fs/cgroup/memory.max") + _numbers("/sys/fs/cgroup/memory/memory.limit_in_bytes")
    caps.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    free = [cap - resident for cap in caps]
    for kind, used in ((resource.RLIMIT_AS, mapped), (resource.RLIMIT_DATA, resident)):
        with suppress(OSError):
            if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                free.append(cap - used)
    return min(free)


class Room:
    """The memory that was free at the first `check`, and what the work has taken since."""

    def __init__(self, remedy: str) -> None:
        self._remedy = remedy
        self._start: tuple[int, int | None] | None = None

    def check(self, size: str, growth: float) -> None:
        """Refuse unless there is room for `growth` times what has been taken so far. `size` describes the work."""
        if self._start is None:
            self._start = _used()[1], _free()
        resident, free = self._start
        taken = _used()[1] - resident
        if taken > _SMALL:
            _refuse_past(free, size, taken * growth, self._remedy)


def check_fits(size: str, needed: int, remedy: str) -> None:
    """Refuse work that is known to need so many more bytes than there are. `size` describes it."""
    if needed > _SMALL:
        _refuse_past(_free(), size, needed, remedy)


def _refuse_past(free: int | None, size: str, needed: float, remedy: str) -> None:
    if free is not None and needed > free:
        raise LimitError(
            f"{size}, and would need about {needed / 2**30:,.1f} GB where {free / 2**30:,.1f} GB are free: "
            f"{remedy}, or give the process more memory"
        )


@contextmanager
def within_memory(work: str, remedy: str) -> Iterator[None]:
    """The last line, where no estimate saw it coming."""
    try:
        yield
    except MemoryError as error:
        error.__traceback__ = None  # Its frames hold all that memory.
        raise LimitError(f"{work} ran out of memory: {remedy}, or give the process more memory") from None


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the cycle collector."""
    if not gc.isenabled():  # Whoever paused it, perhaps on another thread, will resume it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def warm_heap() -> Iterator[None]:
    """For making and dropping many arrays of about a megabyte.

    glibc hands such memory back to the system at once, above all in a Dask worker, and faulting it in again
    takes longer than the arithmetic. Freeing all but the last of many small blocks leaves a hole in the heap
    that it cannot hand back, and the arrays reuse that.
    """
    blocks = [np.empty(1 << 16, np.uint8) for _ in range(256)]
    del blocks[:-1]
    yield
