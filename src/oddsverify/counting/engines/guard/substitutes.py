"""What a twin uses in place of a few library functions that could not be shared as they are."""

import logging
import pprint
import threading
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from typing import Any

LOCKS = (type(threading.Lock()), type(threading.RLock()))
CONTEXT_MANAGER = contextmanager(iter).__code__  # The code of any function under that decorator.

_LOGGING_CALLS = ("debug", "info", "warning", "error", "exception", "critical", "log")


def _silent(*_: object, **__: object) -> None:
    """A trial run has nothing to say, and what is only printed cannot change a result."""


class SilentLogger:
    __slots__ = ("isEnabledFor",)

    def __init__(self, logger: logging.Logger) -> None:
        self.isEnabledFor = logger.isEnabledFor


for _name in _LOGGING_CALLS:
    setattr(SilentLogger, _name, _silent)


def silenced() -> dict[Any, Callable[..., Any]]:
    """The functions that only write messages, each with its substitute."""
    talkers = [print, pprint.pprint, warnings.warn, *(getattr(logging, name) for name in _LOGGING_CALLS)]
    return dict.fromkeys(talkers, _silent) | {logging.getLogger: lambda *name: SilentLogger(logging.getLogger(*name))}
