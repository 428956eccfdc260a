"""The surroundings of long work: a progress bar, the cycle collector and the heap."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np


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
