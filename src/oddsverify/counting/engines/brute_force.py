"""The plain engine, which calls the rule once for each outcome. Every faster engine is tested against it.

A space cuts itself into *pieces*. A piece is a small description of some outcomes, which can be sent to a worker and
unfolds there into *batches* of outcomes with their weights.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.engines.executors import run_pieces
from oddsverify.counting.engines.guard.known import ATOMS
from oddsverify.counting.memory import MemoryWatch
from oddsverify.counting.outcomes import unhashable
from oddsverify.counting.progress import working
from oddsverify.counting.purity import ImpureFunction, each_result, pure
from oddsverify.errors import LimitError, short_repr

LIMIT = 10**9  # The default limit on calls of a rule.
PIECE = 20_000  # The outcomes in a piece: few enough to show progress, and to stop promptly.
FEWER_RESULTS = "return only what matters of an outcome, such as its payout"

_MAX_REMOTE_PIECE = 1_000_000
_MIN_REMOTE_PIECES = 8
_USUAL_REMOTE_PIECES = 100  # A piece that has begun cannot be cancelled, so Ctrl-C waits for this part of the work.
_FEWEST_CALLS_FOR_A_CLOCK = 1000  # Starting one takes as long as about so many calls of a quick rule.
_CALLS_PER_RESULT = 50
_OUTCOMES_TRIED_FOR_PURITY = 1000

Rule = Callable[[Any], Any]


class OutcomeBatch(NamedTuple):
    """Some `outcomes`, and as their `weights` either one weight for them all or a weight for each."""

    outcomes: Iterable[Any]
    weights: int | Iterable[int]


Piece = Callable[[], Iterable[OutcomeBatch]]


@dataclass(frozen=True)
class TallyWork:
    """What a count has to do, and the user's settings for it."""

    calls: int  # How many times the rule is to be called.
    weight: int  # What the weights of all the outcomes must add up to.
    executor: Executor | None
    limit: int
    drawn: Iterable[Any] = ()  # The values that outcomes are made of. Their methods may be the user's code too.


def count(
    rule: Rule,
    pieces: Iterable[tuple[Any, int]],
    work: TallyWork,
    count_piece: Callable[[Rule, Any], dict[Any, int]] | None = None,
) -> dict[Any, int]:
    """Return the total weight of each result of the rule, over pieces that each come with their number of calls.

    An engine whose pieces are no `Piece` says how to count one in `count_piece`.
    Raises `LimitError` if there are too many distinct results. The rule's own errors pass through.
    """
    objects_drawn = [value for value in work.drawn if type(value) not in ATOMS]
    if count_piece is None:
        count_piece = partial(_count_piece, objects_drawn)
    result_limit = ResultLimit(work.limit)
    counts: dict[Any, int] = {}
    with working("Counting") if work.calls >= _FEWEST_CALLS_FOR_A_CLOCK else nullcontext():
        for piece_counts in run_pieces(
            partial(count_piece, rule), pieces, work.calls, work.executor, code=(rule, objects_drawn)
        ):
            for result, weight in piece_counts.items():
                counts[result] = counts.get(result, 0) + weight
            result_limit.check(len(counts))
    counted = sum(counts.values())
    if counted != work.weight:
        raise RuntimeError(f"counted {brief(counted)} of {brief(work.weight)} outcomes: a piece was lost")
    return counts


def _count_piece(objects_drawn: list[Any], rule: Rule, piece: Piece) -> dict[Any, int]:
    """Return the total weight of each result of the rule, within one piece."""
    # Purity is checked here, since this may be a worker with random generators of its own.
    checked_rule = pure(rule, given=objects_drawn)
    try:
        return _add_up(checked_rule, piece())
    except (MemoryError, ImpureFunction):
        raise
    except Exception as error:
        failure = error
    # The fast loop does not know which outcome failed, so go again slowly to name it.
    for outcome in outcomes_of([piece]):
        countable_result(rule, outcome)
    raise failure


def _add_up(rule: Rule, batches: Iterable[OutcomeBatch]) -> dict[Any, int]:
    counts: dict[Any, int] = {}
    for outcomes, weights in batches:
        results = each_result(rule, outcomes)
        if isinstance(weights, int):  # Counter's loop is in C.
            for result, times in Counter(results).items():
                counts[result] = counts.get(result, 0) + times * weights
        else:
            for result, weight in zip(results, weights, strict=True):
                counts[result] = counts.get(result, 0) + weight
    return counts


def piece_size(calls: int, executor: Executor | None) -> int:
    """Return how many of so many calls to put in one piece. A piece for an executor must be worth sending."""
    if executor is None:
        return PIECE
    wanted = max(PIECE, calls // _USUAL_REMOTE_PIECES)
    return max(1, min(wanted, _MAX_REMOTE_PIECE, calls // _MIN_REMOTE_PIECES))


def outcomes_of(pieces: Iterable[Piece]) -> Iterator[Any]:
    """Yield every outcome of the pieces, without its weight."""
    for piece in pieces:
        for batch in piece():
            yield from batch.outcomes


def call_noting_outcome(rule: Rule, outcome: Any) -> Any:
    """Return `rule(outcome)`. An error of the rule's passes through, with a note that names the outcome."""
    try:
        return rule(outcome)
    except Exception as error:
        error.add_note(f"The rule was given the outcome {short_repr(outcome, 200)}.")
        raise


def countable_result(rule: Rule, outcome: Any) -> Any:
    """Return `rule(outcome)`, noting the outcome on any error. Raises `OddsError` if the result is not hashable."""
    result = call_noting_outcome(rule, outcome)
    try:
        hash(result)
    except TypeError:
        raise unhashable(result) from None
    return result


def check_pure(rule: Rule, outcomes: Iterable[Any]) -> None:
    """Raise `ImpureFunction` if the rule shows itself impure on the first few outcomes.

    Call this before refusing a rule for the work that it would take, so that it is refused for its true fault.
    """
    checked_rule = pure(rule)
    is_suspect = checked_rule is not rule
    if is_suspect:
        for outcome in islice(outcomes, _OUTCOMES_TRIED_FOR_PURITY):
            call_noting_outcome(checked_rule, outcome)


def check_size(calls: int, limit: int, advice: str = "", *, is_exact: bool = True) -> None:
    """Raise `LimitError` if so many calls are past the limit. `advice` is added to the end of the message.

    Unless `is_exact`, the number of calls is a lower bound.
    """
    if calls > limit:
        number = brief(calls) if is_exact else f"at least {brief(calls)}"
        raise LimitError(
            f"the rule would be called on {number} outcomes, past the limit of {brief(limit)}: "
            f"raise limit=, perhaps with an executor={advice}",
            option="limit",
        )


class ResultLimit:
    """The bound on a count's distinct results, which are all held at once. It follows from the `limit` on calls."""

    def __init__(self, limit: int) -> None:
        self._max_results = max(limit, LIMIT) // _CALLS_PER_RESULT
        self._room = MemoryWatch(FEWER_RESULTS)

    def check(self, results: int) -> None:
        """Raise `LimitError` if so many distinct results are past the bound, or are about to exhaust the memory."""
        if results > self._max_results:
            raise LimitError(
                f"the rule has more than {self._max_results:,} distinct results, which is one for every "
                f"{_CALLS_PER_RESULT} calls that limit= allows: {FEWER_RESULTS}, or raise limit=",
                option="limit",
            )
        if results > PIECE:
            # Sorting the results and making a Distribution of them copies their table, which also grows by leaps.
            self._room.check(f"the rule has at least {results:,} distinct results", growth=3)
