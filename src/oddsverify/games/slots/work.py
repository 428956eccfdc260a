"""How much work a slot may take, and keeping what has been worked out."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import LimitError, reworded

T = TypeVar("T")

LIMIT = 200_000_000


class OutOfReach(LimitError):
    """A figure that is past a limit, and `why`, which several figures may share."""

    why = ""


def why_out_of_reach(error: LimitError) -> str:
    return error.why if isinstance(error, OutOfReach) else str(error)


def past_the_limit(problem: str, remedy: str = "") -> LimitError:
    return LimitError(f"{problem}: {f'{remedy}, or ' if remedy else ''}raise the slot's limit", option="limit")


class Remembered:
    """Keeps what was worked out, and also that something was out of reach. The plain routes have their own answers."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": {}}

    def remembered(self, name: object, work: Callable[[], T]) -> T:
        key = name, is_plain("auto")
        if key not in self._known:
            try:
                self._known[key] = work()
            except LimitError as error:
                self._known[key] = error.with_traceback(None)
        if isinstance(known := self._known[key], LimitError):
            raise reworded(known, str(known))
        answer: T = known
        return answer


class Work(Remembered):
    """A slot's `limit` on any one figure, and its `executor`. It remembers the automata that its modes share."""

    def __init__(self, limit: int, executor: Executor | None) -> None:
        super().__init__()
        self.limit, self.executor = limit, executor

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"executor": None}
