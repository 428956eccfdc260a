"""One run of a game's code, which takes one way at each random draw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from oddsverify.counting.engines.exploring.advice import ENDLESS
from oddsverify.counting.engines.exploring.domains import Domain
from oddsverify.errors import LimitError, OddsError, short_repr

MAX_FORKS = 1000

Options = tuple[Sequence[Any], Sequence[int] | None]  # What may come, and the weights unless they are equal.


def size(values: range) -> int:
    """`len`, which also works past 2**63."""
    return max(0, -((values.start - values.stop) // values.step))


class Plan(NamedTuple):
    """The user's `limit`, the most `paths` to follow, and the most values of a draw that is `listed` at once."""

    limit: int
    paths: int
    listed: int
    splits: dict[Any, Options]  # Those of open draws, which are slow to find, shared between walks.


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

    def draw(self, call: tuple[Any, ...], options: Callable[[], Options]) -> Any:
        raise NotImplementedError

    def wide(self, call: tuple[Any, ...], values: range) -> Wide | int:
        raise NotImplementedError

    @property
    def has_wide_draw(self) -> bool:
        return any(isinstance(value, Wide) for _, value in self.draws)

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
        self.forks, self.limit, self._splits, self._pick = forks, plan.limit, plan.splits, pick
        self.depth, self.ways, self.out_of = 0, 1, 1
        self.over = False
        self.back: int | None = None
        self.sees_through: str | None = None  # Why the function must not be given a stand-in for a wide draw.
        self.compares_identities = False

    def go_back(self, depth: int) -> None:
        """The run is where it was after `depth` forks, so it ends at the next."""
        if self.back is None:
            self.back = depth

    def fork(self, question: Any, options: Callable[[], Options]) -> Any:
        if self.back is not None:
            raise Stop
        if self.over:
            raise impure("a draw was used after its run had ended")
        if self.depth == len(self.forks):
            if self.depth == MAX_FORKS:
                self.stop(Endless(f"one run makes more than {MAX_FORKS:,} draws ({self.story()}). {ENDLESS}"))
            values, weights = options()
            self.forks.append(Fork(question, values, weights, sum(weights) if weights else len(values)))
            if self._pick:
                self.forks[-1].taking = self._pick(self.forks[-1])
        fork = self.forks[self.depth]
        if fork.question != question:
            self.stop(self.diverged())
        self.depth += 1
        self.ways *= fork.weights[fork.taking] if fork.weights else 1
        self.out_of *= fork.total
        return fork.options[fork.taking]

    def draw(self, call: tuple[Any, ...], options: Callable[[], Options]) -> Any:
        value = self.fork(call, options)
        self.draws.append((call, value))
        return value

    def wide(self, call: tuple[Any, ...], values: range) -> Wide:
        wide = Wide(Domain.of_range(values, size(values)))
        self.fork(call, lambda: ([None], [size(values)]))
        self.draws.append((call, wide))
        return wide

    def narrow(self, wide: Wide, question: Any, parts: Callable[[], dict[Any, Domain]]) -> Any:
        """Fork among the `parts` of what is left of an open draw, which are by their answers to a question."""

        def options() -> Options:
            key = question, *(fork.taking for fork in self.forks[: self.depth])
            if key in self._splits:
                return self._splits[key]
            found = list(parts().items())
            split = found, [part.size for _, part in found]
            if self._pick:
                self._splits[key] = split
            return split

        before, (answer, wide.values) = wide.values.size, self.fork(question, options)
        # The part replaces the whole in the path's weight, so counts stay those of the draw's own values.
        self.ways, self.out_of = self.ways // before, self.out_of // before
        return answer


class Replay(Run):
    """Repeats a walk with real numbers only: each wide draw at one `end` (0 or -1) of what is left of it."""

    def __init__(self, walk: Walk, end: int) -> None:
        super().__init__(walk.listed)
        self._walk, self._end = walk, end

    def draw(self, call: tuple[Any, ...], options: object = None) -> Any:
        at = len(self.draws)
        if at == len(self._walk.draws) or self._walk.draws[at][0] != call:
            self.stop(self.diverged())
        value = self._walk.draws[at][1]
        self.draws.append((call, value))
        return (value.values.first, value.values.last)[self._end] if isinstance(value, Wide) else value

    def wide(self, call: tuple[Any, ...], values: range) -> int:
        return int(self.draw(call))
