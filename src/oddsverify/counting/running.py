"""Running the pieces of a count, here or on an executor, and the surroundings of long work."""

import gc
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from oddsverify.errors import OddsError, optional, shown

R = TypeVar("R")

_IN_FLIGHT = 256


@contextmanager
def progress(total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """A function to call as work gets done. A bar appears on a terminal once a second has passed."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update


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


class _Call:
    """A call that can cross to another process even if it holds lambdas or closures."""

    def __init__(self, work: Callable[[Any], Any], piece: Any) -> None:
        self.work, self.piece = work, piece

    def __call__(self) -> Any:
        return self.work(self.piece)

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            payload = optional("cloudpickle", "cluster", "sending this rule to another process").dumps(vars(self))
        except OddsError as missing:
            try:
                payload = pickle.dumps(vars(self))
            except (pickle.PicklingError, AttributeError):
                raise missing from None
        return _received, (payload,)


def _received(payload: bytes) -> _Call:
    return _Call(**pickle.loads(payload))


def check_executor(executor: object) -> None:
    if executor is not None and not isinstance(executor, Executor):
        raise OddsError(
            f"{shown(executor)} is no concurrent.futures.Executor: for a Dask client, pass client.get_executor()"
        )


def run(
    work: Callable[[Any], R], pieces: Iterable[tuple[Any, int]], total: int | None, executor: Executor | None
) -> Iterator[R]:
    """The result of `work` on each piece, in any order. A piece comes with its size, for the progress bar."""
    with progress(total, "outcomes") as advance:
        if executor is None:
            for piece, size in pieces:
                yield work(piece)
                advance(size)
            return
        waiting = iter(pieces)
        running: dict[Future[R], int] = {}
        try:
            while True:
                for piece, size in islice(waiting, _IN_FLIGHT - len(running)):
                    running[executor.submit(_Call(work, piece))] = size
                if not running:
                    return
                # The time-out lets Ctrl-C through on platforms where a bare wait would hold it.
                for future in wait(running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                    advance(running.pop(future))
                    yield future.result()
        finally:
            for future in running:
                future.cancel()
