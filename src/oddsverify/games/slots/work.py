"""How much work a slot may take, how it keeps what has been worked out, and how threads take turns on it."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import wraps
from threading import RLock
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from oddsverify.counting.engines.plainly import is_plain
from oddsverify.counting.progress import working
from oddsverify.errors import LimitError, reworded

T = TypeVar("T")
P = ParamSpec("P")

# The default `limit` on the work for one figure. Its unit is nominal: each method sets what one step counts for.
# A higher limit reaches more figures, and a lower one refuses a hopeless count sooner.
LIMIT = 200_000_000


class OutOfReach(LimitError):
    """The error for a figure that is past a limit.

    Its message names the figure. Whoever raises it also sets `why`, which is the cause alone, so that figures which
    fail for one cause have the same `why`.
    """

    why = ""


def why_out_of_reach(error: LimitError) -> str:
    """Give the cause of an error, by which a sheet groups the figures that it leaves out."""
    return error.why if isinstance(error, OutOfReach) else str(error)


def past_the_limit(problem: str, remedy: str = "") -> LimitError:
    """Make the error for work that is past a slot's limit. It offers any `remedy` first, and then a higher limit."""
    advice = f"{remedy}, or raise the slot's limit" if remedy else "raise the slot's limit"
    return LimitError(f"{problem}: {advice}", option="limit")


class Remembered:
    """A base class that keeps what was worked out. A pickled copy starts with nothing kept."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": {}}

    def remembered(self, name: object, work: Callable[[], T]) -> T:
        """Give the result of some `work`, which is done only the first time that its `name` is asked for.

        A `LimitError` is kept too, and raised again. What is worked out inside `plainly()` is kept apart.
        """
        # `with plainly():` turns every shortcut off. "auto" chooses no engine, so only that block makes this true.
        is_inside_plainly = is_plain(engine="auto")
        key = name, is_inside_plainly  # A plain count checks the engines, so it must not be served their results.
        if key not in self._known:
            try:
                with working("Counting the slot"):
                    self._known[key] = work()
            except LimitError as error:
                self._known[key] = error.with_traceback(None)
        answer: T | LimitError = self._known[key]
        if isinstance(answer, LimitError):
            raise reworded(answer, str(answer))  # A copy is raised, so that the kept error gathers no traceback.
        return answer


class Work(Remembered):
    """A slot's `limit` on any one figure, and its `executor`. It remembers the automata that its modes share.

    What a slot has worked out is spread over many objects, so one thread at a time works on it, and holds the `lock`.
    """

    def __init__(self, limit: int, executor: Executor | None) -> None:
        super().__init__()
        self.limit = limit
        self.executor = executor
        self.lock = RLock()

    def __getstate__(self) -> dict[str, Any]:
        """Give the state to pickle, without the executor and the lock, neither of which can be pickled."""
        return super().__getstate__() | {"executor": None, "lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())


class _Working(Protocol):
    """An object that belongs to one slot's work."""

    @property
    def _work(self) -> Work: ...


S = TypeVar("S", bound=_Working)


def locked(method: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Make a method wait until no other thread is working on the same slot."""

    @wraps(method)
    def with_lock(self: S, /, *arguments: P.args, **options: P.kwargs) -> T:
        with self._work.lock:
            return method(self, *arguments, **options)

    return with_lock
