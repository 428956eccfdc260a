"""The plain engine: call the rule once for each outcome. Every faster engine is tested against it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, Protocol

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.outcomes import unhashable
from oddsverify.counting.running import run
from oddsverify.errors import LimitError, shown

LIMIT = 10**9
PIECE = 20_000
REMOTE_PIECE = 1_000_000

Rule = Callable[[Any], Any]
# Outcomes, and either one weight for them all or a weight for each.
Batch = tuple[Iterable[Any], int | Iterable[int]]


class Piece(Protocol):
    """A small description of part of a space, which unfolds into outcomes wherever it is sent."""

    def __call__(self) -> Iterable[Batch]: ...


def noting(rule: Rule, outcome: Any) -> Any:
    """The rule's result. Its own errors pass through, with a note of the outcome."""
    try:
        return rule(outcome)
    except Exception as error:
        error.add_note(f"The rule was given the outcome {shown(outcome, 200)}.")
        raise


def apply(rule: Rule, outcome: Any) -> Any:
    """The rule's result, which must be one that can be counted."""
    result = noting(rule, outcome)
    try:
        hash(result)
    except TypeError:
        raise unhashable(result) from None
    return result


def _count_piece(rule: Rule, piece: Piece) -> dict[Any, int]:
    counts: dict[Any, int] = {}
    try:
        for outcomes, weights in piece():
            if isinstance(weights, int):
                for result, times in Counter(map(rule, outcomes)).items():
                    counts[result] = counts.get(result, 0) + times * weights
            else:
                for result, weight in zip(map(rule, outcomes), weights, strict=True):
                    counts[result] = counts.get(result, 0) + weight
    except Exception as error:
        failure = error
    else:
        return counts
    for outcome in outcomes_of([piece]):  # Go again slowly, to name the outcome that failed.
        apply(rule, outcome)
    raise failure


def outcomes_of(pieces: Iterable[Piece]) -> Iterator[Any]:
    for piece in pieces:
        for outcomes, _ in piece():
            yield from outcomes


def check_size(distinct: int, limit: int, advice: str = "") -> None:
    if distinct > limit:
        raise LimitError(
            f"the rule would be called on {brief(distinct)} outcomes, past the limit of {brief(limit)}: "
            f"raise limit=, perhaps with an executor={advice}"
        )


def count(
    rule: Rule, pieces: Iterable[tuple[Piece, int]], distinct: int, size: int, executor: Executor | None
) -> dict[Any, int]:
    """Count a space of `distinct` outcomes whose weights must total `size`."""
    counts: dict[Any, int] = {}
    for part in run(partial(_count_piece, rule), pieces, distinct, executor):
        for result, weight in part.items():
            counts[result] = counts.get(result, 0) + weight
    if sum(counts.values()) != size:
        raise RuntimeError(f"counted {brief(sum(counts.values()))} of {brief(size)} outcomes: a piece was lost")
    return counts


def piece_size(distinct: int, executor: Executor | None) -> int:
    """Small enough to show progress and to stop promptly; on an executor, large enough to be worth sending."""
    return PIECE if executor is None else max(1, min(REMOTE_PIECE, distinct // 8))
