"""One run of a game's code, which takes one way at each random draw."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from oddsverify.counting.engines.exploring.advice import ENDLESS
from oddsverify.counting.engines.exploring.answers import Answers
from oddsverify.counting.engines.exploring.domains import Domain
from oddsverify.errors import LimitError, OddsError, short_repr

MAX_FORKS = 1000

Options = tuple[Sequence[Any], Sequence[int] | None, int]  # What may come, its weights unless 1, and out of what.


class Plan(NamedTuple):
    """The user's `limit`, the most `paths` to follow, and the most values of a draw that is `listed` at once."""

    limit: int
    paths: int
    listed: int
    answers: Answers


class Stop(BaseException):
    """Ends a run. It is no `Exception`, so that the game's own handlers let it pass."""


class TooManyPaths(LimitError):
    """There are more than the limit allows."""


class Endless(LimitError):
    """A run does not stop drawing."""


@dataclass(slots=True)
class Fork:
    question: Any
    options: Sequence[Any]
    weights: Sequence[int] | None
    total: int
    taking: int = 0


@dataclass(slots=True)
class Wide:
    """A draw that is left open. `values` narrows as the path learns about it."""

    values: Domain


class Run:
    """It leaves open the draws of more than `listed` values."""

    def __init__(self, listed: int) -> None:
        self.listed = listed
        self.draws: list[tuple[tuple[Any, ...], Any]] = []  # Each call of the generator, and what it gave.
        self.error: OddsError | None = None

    def stop(self, error: OddsError) -> NoReturn:
        self.error = self.error or error  # Remembered, in case a bare `except` swallows the exception.
        raise Stop

    def diverged(self) -> OddsError:
        return impure(f"after {self.story()} it did not go on as before")

    def story(self) -> str:
        told = []
        for (name, *args), value in self.draws[:12]:
            if isinstance(value, Wide):
                ends = [end / 2**53 if name == "random" else end for end in (value.values.first, value.values.last)]
                value = f"{ends[0]} to {ends[1]}"
            told.append(f"{name}({', '.join(short_repr(arg, 30) for arg in args)}) → {value}")
        return ", ".join([*told, "…"] if len(self.draws) > len(told) else told) or "no draw"


def impure(evidence: str) -> OddsError:
    return OddsError(
        f"the function uses other randomness or keeps state between runs ({evidence}): "
        "take every draw from the generator that it is given, and start each run afresh"
    )


class Walk(Run):
    """Follows `forks` as far as they go, then adds new ones, taking the way that `pick` gives."""

    def __init__(self, forks: list[Fork], plan: Plan, pick: Callable[[Fork], int] | None = None) -> None:
        super().__init__(plan.listed)
        self.forks, self.limit, self.answers, self._pick = forks, plan.limit, plan.answers, pick
        self.depth = 0
        self.wides: list[Wide] = []
        self.over = False
        self.back: int | None = None  # The run is where it was after so many forks, so it ends at the next.
        self.sees_through: str | None = None  # Why the function must not be given a stand-in for a wide draw.
        self.compares_identities = False

    def fork(self, question: Any, options: Callable[[], Options]) -> Any:
        if self.back is not None:
            raise Stop
        if self.over:
            raise impure("a draw was used after its run had ended")
        if self.depth == len(self.forks):
            if self.depth == MAX_FORKS:
                self.stop(Endless(f"one run makes more than {MAX_FORKS:,} draws ({self.story()}). {ENDLESS}"))
            self.forks.append(Fork(question, *options()))
            if self._pick:
                self.forks[-1].taking = self._pick(self.forks[-1])
        fork = self.forks[self.depth]
        if fork.question != question:
            self.stop(self.diverged())
        self.depth += 1
        return fork.options[fork.taking]

    def draw(self, call: tuple[Any, ...], options: Callable[[], Options]) -> Any:
        value = self.fork(call, options)
        self.draws.append((call, value))
        return value

    def wide(self, call: tuple[Any, ...], values: range, size: int) -> Any:
        wide = Wide(self.fork(call, lambda: ([self.answers.domain(values, size)], None, size)))
        self.wides.append(wide)
        self.draws.append((call, wide))
        return wide

    def chance(self) -> tuple[int, int]:
        """The path's ways, and out of how many. Those of an open draw are the values that it has left."""
        ways = math.prod([fork.weights[fork.taking] for fork in self.forks if fork.weights])
        ways *= math.prod([wide.values.size for wide in self.wides])
        return ways, math.prod([fork.total for fork in self.forks])


class Replay(Run):
    """Repeats a walk with real numbers only: each wide draw at the first or the last of the values left to it."""

    def __init__(self, walk: Walk, at_last: bool = False) -> None:
        super().__init__(walk.listed)
        self._script, self._at_last = iter(walk.draws), at_last

    def draw(self, call: tuple[Any, ...], *_: object) -> Any:
        draw = next(self._script, None)
        if draw is None or draw[0] != call:
            self.stop(self.diverged())
        self.draws.append(draw)
        if type(value := draw[1]) is Wide:
            return value.values.last if self._at_last else value.values.first
        return value

    wide = draw
