"""Independent draws, like `itertools.product`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain, product
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import Distribution, Tally, U
from oddsverify.counting.engines import brute_force
from oddsverify.counting.engines.executors import check_executor
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.plainly import ASKED_FOR, is_plain
from oddsverify.counting.engines.tracing.engine import count_traced
from oddsverify.counting.memory import within_memory
from oddsverify.counting.outcomes import as_written
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, unknown

ENGINES = ("auto", "plain", "traced")
SMALL = 100_000  # Below so many outcomes, calling the rule on each is quicker than tracing it.

# Part of a space: for each draw, some of its values with their weights.
_Box = Sequence[Sequence[tuple[Any, int]]]


class Draws:
    """One draw from each of the `factors`, `repeat` times over.

    A factor is an iterable, or a `Distribution` of weights.

    It iterates over tuples, like `itertools.product`.

    Raises `OddsError` for an empty factor; `tally` raises `LimitError` past its limit.

    >>> Draws(range(1, 7), repeat=2).tally(sum).probability(7)
    Fraction(1, 6)
    """

    def __init__(self, *factors: Iterable[Any] | Mapping[Any, Number], repeat: Number = 1) -> None:
        if not factors:
            raise OddsError("there is nothing to draw from: write Draws(range(1, 7), repeat=2) for two dice")
        self._factors_given: list[Distribution[Any]] = [Distribution(factor) for factor in factors]
        self._repeat = whole(repeat, "repeat")
        self._factors = self._factors_given * self._repeat

    def __repr__(self) -> str:
        return f"Draws({', '.join(map(as_written, self._factors_given))}, repeat={self._repeat})"

    @property
    def size(self) -> int:
        """The total weight of the outcomes."""
        return math.prod(factor.total for factor in self._factors)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return product(*self._factors)

    @within_memory("counting the results", brute_force.FEWER_RESULTS)
    def tally(
        self,
        rule: Callable[[tuple[Any, ...]], U],
        *,
        engine: str = "auto",
        executor: Executor | None = None,
        limit: int = brute_force.LIMIT,
    ) -> Tally[U]:
        """Count the results of `rule`, a pure function of one tuple of draws.

        `engine` is "plain", "traced", or "auto", which traces from 100,000 outcomes up where it can.
        `limit` bounds the calls of the rule, or the same amount of work in arrays. An `executor` shares it out.
        """
        check_rule(rule)
        check_executor(executor)
        if engine not in ENGINES:
            raise unknown("engine", engine, ENGINES)
        limit = whole(limit, "limit")
        if is_plain(engine):
            return self._tally_plainly(rule, executor, limit, ASKED_FOR)
        if engine == "auto" and self._distinct_outcomes < SMALL:
            return self._tally_plainly(rule, executor, limit, f"there are fewer than {SMALL:,} outcomes")

        must_trace = engine == "traced"
        try:
            traced = count_traced(rule, self._factors, executor, limit, insist=must_trace)
            return Tally(traced.counts, "traced", traced.reason)
        except Unsafe as obstacle:
            reason = f"the rule cannot be traced: {obstacle}"
        if must_trace or self._distinct_outcomes > limit:  # The rule is about to be refused.
            brute_force.check_pure(rule, self)
        if must_trace:
            raise OddsError(f'{reason}; leave engine="auto" to count it plainly')
        return self._tally_plainly(rule, executor, limit, reason)

    @property
    def _distinct_outcomes(self) -> int:
        return math.prod(map(len, self._factors))

    def _tally_plainly(
        self, rule: Callable[[tuple[Any, ...]], U], executor: Executor | None, limit: int, reason: str
    ) -> Tally[U]:
        """Call the rule on every outcome. `reason` says why no shortcut is taken."""
        calls = self._distinct_outcomes
        brute_force.check_size(calls, limit, f" (the plain engine was chosen because {reason})")
        pieces = self._pieces(brute_force.piece_size(calls, executor))
        work = brute_force.TallyWork(calls, self.size, executor, limit, drawn=chain.from_iterable(self._factors))
        return Tally(brute_force.count(rule, pieces, work), "plain", reason)

    def _pieces(self, piece_size: int) -> Iterator[tuple[brute_force.Piece, int]]:
        """Cut the space into boxes of at most so many outcomes, and yield each with its number of outcomes.

        A box has the last factors whole, a slice of the factor before those, and one value of each earlier factor.
        """
        slices_by_factor = []
        room = piece_size  # How many times the box may still be multiplied.
        for factor in reversed(self._factors):
            items = list(factor.items())
            length = max(1, room)
            slices_by_factor.append([items[start : start + length] for start in range(0, len(items), length)])
            room //= len(items)
        for box in product(*reversed(slices_by_factor)):
            yield partial(_unfold, box), math.prod(map(len, box))


def _unfold(box: _Box) -> list[brute_force.OutcomeBatch]:
    """Return the outcomes of a box, with their weights."""
    values = []
    weights = []
    for side in box:
        values.append([value for value, _ in side])
        weights.append([weight for _, weight in side])
    outcomes = product(*values)
    if all(len(set(side)) == 1 for side in weights):  # Outcomes of one weight are counted faster.
        return [brute_force.OutcomeBatch(outcomes, math.prod(side[0] for side in weights))]
    return [brute_force.OutcomeBatch(outcomes, map(math.prod, product(*weights)))]
