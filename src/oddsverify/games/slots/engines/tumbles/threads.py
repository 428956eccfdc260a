"""Sharing the steps of one count among threads, where the steps read large arrays that are too slow to send away.

The kernels and numpy's sorts let go of the interpreter, so threads use several cores. Results come back in the order of
their pieces, so a count does not depend on which thread finishes first.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from oddsverify.counting.jit.loading import core_count

P = TypeVar("P")
R = TypeVar("R")

_MOST_THREADS = 8  # Each holds a piece in memory, and more would only wait for the thread that takes their results.


class OrderedThreads(NamedTuple):
    """A `pool` of threads, which is given so many pieces `ahead` of the one whose result is awaited."""

    pool: Executor
    ahead: int

    def map(self, work: Callable[[P], R], pieces: Iterable[P]) -> Iterator[R]:
        """Yield the result of some `work` on each piece, in order.

        `Executor.map` would take all the pieces at once and hold all their results, and so fill the memory.
        """
        started: deque[Future[R]] = deque()
        try:
            for piece in pieces:
                started.append(self.pool.submit(work, piece))
                if len(started) > self.ahead:
                    yield started.popleft().result()
            while started:
                yield started.popleft().result()
        finally:
            for future in started:
                future.cancel()


@contextmanager
def ordered_threads(executor: Executor | None) -> Iterator[OrderedThreads]:
    """Give the user's `executor` if it is a pool of threads, and otherwise a thread for each core."""
    thread_count = min(core_count(), _MOST_THREADS)
    if isinstance(executor, ThreadPoolExecutor):
        yield OrderedThreads(executor, thread_count)
        return
    pool = ThreadPoolExecutor(thread_count)
    try:
        yield OrderedThreads(pool, thread_count)
    finally:
        pool.shutdown(cancel_futures=True)
