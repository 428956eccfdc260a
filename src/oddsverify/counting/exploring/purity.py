"""Checking that a function's result depends on its draws alone."""

import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from oddsverify.counting.exploring.walks import Run, impure

_DRAWING = ("random", "getrandbits")


@contextmanager
def no_other_generator(run: Run) -> Iterator[None]:
    """Notice a call of any real generator, even if its result happens not to matter in this run."""

    def noticed(frame: Any, event: str, called: Any) -> None:
        if event == "c_call" and (
            called.__name__ == "urandom" or (called.__name__ in _DRAWING and isinstance(called.__self__, random.Random))
        ):
            run.error = run.error or impure(f"it calls {called.__name__}() outside the generator")

    if sys.getprofile():  # Someone's profiler comes first; the other checks remain.
        yield
        return
    sys.setprofile(noticed)
    try:
        yield
    finally:
        sys.setprofile(None)


@contextmanager
def global_generators_untouched() -> Iterator[None]:
    def states() -> tuple[Any, ...]:
        return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))

    before = states()
    yield
    if states() != before:
        raise impure("it draws from the global generator of random or numpy")
