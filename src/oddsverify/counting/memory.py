"""Memory in long work: refusing early what will not fit, and quietening the allocator and the collector.

Memory is measured on Linux only. Elsewhere, work that does not fit ends in `within_memory`. The limits are read here
because no library gives them all: psutil knows no container's limit, and Dask's `memory_limit` ignores `ulimit -v`.
"""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from oddsverify.errors import LimitError

_NEGLIGIBLE = 32 << 20  # Growth below this says more about the allocator than about the work.
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")  # Versions 2 and 1.
_MOST_NEW_OBJECTS = 1_000_000  # They take about 100 MB.

T = TypeVar("T")


class _MemoryUse(NamedTuple):
    """The bytes of this process that are `mapped`, and those that are `resident`."""

    mapped: int
    resident: int


def _numbers_in(path: str) -> list[int]:
    """Return the whole numbers in a file of the kernel's. There are none if it is missing, or says "max"."""
    try:
        return [int(word) for word in Path(path).read_text().split() if word.isdigit()]
    except OSError:
        return []


def _memory_use() -> _MemoryUse:
    """Return what this process uses now. Both figures are 0 where the system does not say."""
    pages = _numbers_in("/proc/self/statm")
    if not pages:
        return _MemoryUse(0, 0)
    page_size = os.sysconf("SC_PAGE_SIZE")
    return _MemoryUse(mapped=pages[0] * page_size, resident=pages[1] * page_size)


def _free_bytes() -> int | None:
    """Return how much more this process may take under its own limits, its container's and the machine's, if known."""
    use = _memory_use()
    # Windows has no `resource`. It reports no use either, but a type checker needs to see the platform tested.
    if not use.mapped or sys.platform == "win32":
        return None
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _CGROUP_LIMITS:
        limits += _numbers_in(path)
    free = min(limits) - use.resident
    # `ulimit -v` limits all that is mapped. For `ulimit -d`, what is resident serves as an estimate of the data.
    for rlimit, used in ((resource.RLIMIT_AS, use.mapped), (resource.RLIMIT_DATA, use.resident)):
        with suppress(OSError):
            soft_limit, _ = resource.getrlimit(rlimit)
            if soft_limit != resource.RLIM_INFINITY:
                free = min(free, soft_limit - used)
    return free


class MemoryWatch:
    """Watches the memory that some work takes as it grows, from the first `check` on.

    `remedy` tells the user how to make the work smaller.
    """

    def __init__(self, remedy: str) -> None:
        self._remedy = remedy
        self._resident_at_start: int | None = None
        self._free_at_start: int | None = None

    def check(self, size: str, growth: float) -> None:
        """Raise `LimitError` unless there is room for `growth` times what the work has taken so far.

        `size` opens the message, as in "the game has at least 1,000,000 states".
        """
        resident = _memory_use().resident
        if self._resident_at_start is None:
            self._resident_at_start = resident
            self._free_at_start = _free_bytes()
        taken = resident - self._resident_at_start
        if taken > _NEGLIGIBLE:
            _check_free(self._free_at_start, size, taken * growth, self._remedy)


def check_fits(size: str, needed: int, remedy: str) -> None:
    """Raise `LimitError` if fewer bytes are free than are `needed`. `size` opens the message, and `remedy` ends it."""
    if needed > _NEGLIGIBLE:
        _check_free(_free_bytes(), size, needed, remedy)


def _check_free(free: int | None, size: str, needed: float, remedy: str) -> None:
    """Raise `LimitError` if more bytes are `needed` than are `free`. Where that is unknown, the work goes ahead."""
    if free is not None and needed > free:
        raise LimitError(
            f"{size}, and would need about {needed / 2**30:,.1f} GB where {free / 2**30:,.1f} GB are free: "
            f"{remedy}, or give the process more memory"
        )


@contextmanager
def within_memory(work: str, remedy: str) -> Iterator[None]:
    """Turn a `MemoryError` that no estimate foresaw into a `LimitError`, which names the `work` and a `remedy`."""
    try:
        yield
    except MemoryError as error:
        error.__traceback__ = None  # Its frames hold all that memory.
        raise LimitError(f"{work} ran out of memory: {remedy}, or give the process more memory") from None


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the cycle collector for a block.

    Work that builds many long-lived objects sets the collector off again and again, and each pass looks through them
    and frees nothing. Objects that are in no cycle are still freed at once.
    """
    if not gc.isenabled():  # Whoever paused it, perhaps on another thread, will resume it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def collecting_new_cycles(items: Iterable[T]) -> Iterator[T]:
    """Yield the items, and now and then free the new cycles. This bounds the memory while the collector is paused."""
    for item in items:
        if gc.get_count()[0] > _MOST_NEW_OBJECTS:
            gc.collect(0)  # This looks only at what was made since the last time.
        yield item


@contextmanager
def warm_heap() -> Iterator[None]:
    """Speed up a block that makes and drops many arrays of about a megabyte.

    glibc hands such memory back to the system at once, above all in a Dask worker, and faulting it in again
    takes longer than the arithmetic. Freeing all but the last of many small blocks leaves a hole in the heap
    that it cannot hand back, and the arrays reuse that.
    """
    # Blocks of 64 KB come from the heap, since glibc maps memory separately only from 128 KB. They make a 16 MB hole.
    blocks = [np.empty(1 << 16, np.uint8) for _ in range(256)]
    del blocks[:-1]  # The last lives until the work ends, and keeps the heap from shrinking past it.
    yield
