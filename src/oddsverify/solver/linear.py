"""Linear equations x[i] = constants[i] + Σ rows[i][j]·x[j], solved exactly.

Unknowns are eliminated one at a time, each time the one that makes the fewest new terms. That suits chains and
other sparse games. Where it would fill the whole matrix anyway, FLINT's dense solver is faster.
"""

import heapq
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError
from oddsverify.solver.graph import LIMIT

Rows = Mapping[int, Mapping[int, Any]]

_SMALL = 2000  # With fewer operations, importing FLINT would take longer than the work.
_MOST_DENSE = 2500
_DENSE_SPEED = 6000  # The dense solver does n**3 / this operations' worth of work.
_WORK_PER_STATE = 300  # For each state that limit= allows.


@dataclass(frozen=True)
class Schedule:
    """The `order` in which to eliminate, and the `operations` that it takes; or None, if the dense solver is faster."""

    order: list[int] | None
    operations: int


def schedule(rows: Rows, limit: int, may_be_dense: bool = True) -> Schedule:
    """Goes through the elimination without the arithmetic, so that a hopeless one is refused before it starts."""
    size = len(rows)
    uses = {unknown: set(row) - {unknown} for unknown, row in rows.items()}
    users: dict[int, set[int]] = {unknown: set() for unknown in rows}
    for unknown, used in uses.items():
        for other in used:
            users[other].add(unknown)
    dense_from = _SMALL + size**3 // _DENSE_SPEED if may_be_dense and size <= _MOST_DENSE else None
    # The numbers grow with the size of the loop. A chain takes a few operations for each state, which is allowed.
    most = 10 * size + _WORK_PER_STATE * max(limit, LIMIT) // (1 + size // 300)
    waiting = [(len(uses[unknown]) * len(users[unknown]), unknown) for unknown in rows]
    heapq.heapify(waiting)
    order, operations = [], 0
    while waiting:
        cost, unknown = heapq.heappop(waiting)
        if unknown not in uses or cost != len(uses[unknown]) * len(users[unknown]):
            continue
        order.append(unknown)
        operations += cost + 1
        if dense_from is not None and operations > dense_from:
            return Schedule(None, operations)
        if operations > most:
            raise LimitError(
                f"a loop through {size:,} states takes more than {most:,} operations on ever longer fractions, "
                "which is past what limit= allows: merge states that are alike, or raise limit=",
                option="limit",
            )
        used, using = uses.pop(unknown), users.pop(unknown)
        for others, theirs, inherited in ((using, uses, used), (used, users, using)):
            for other in others:
                theirs[other] |= inherited
                theirs[other] -= {unknown, other}
        for other in used | using:
            heapq.heappush(waiting, (len(uses[other]) * len(users[other]), other))
    return Schedule(order, operations)


def eliminate(
    rows: dict[int, dict[int, Any]], constants: dict[int, Any], order: list[int], repeated: Callable[[Any], Any]
) -> dict[int, Any]:
    """Solve in any ring, using up the arguments. `repeated(stay)` is 1 / (1 - stay)."""
    users: dict[int, set[int]] = {unknown: set() for unknown in rows}
    for unknown, row in rows.items():
        for used in row:
            users[used].add(unknown)
    with progress(len(order), "equations") as advance:
        for unknown in order:
            row = rows[unknown]
            if unknown in row:
                factor = repeated(row.pop(unknown))
                constants[unknown] = constants[unknown] * factor
                for used in row:
                    row[used] = row[used] * factor
            for used in row:
                users[used].discard(unknown)
            for user in users[unknown] - {unknown}:
                theirs = rows[user]
                share = theirs.pop(unknown)
                constants[user] = constants[user] + share * constants[unknown]
                for used, weight in row.items():
                    theirs[used] = theirs[used] + share * weight if used in theirs else share * weight
                    users[used].add(user)
            advance(1)
    for unknown in reversed(order):
        for used, weight in rows[unknown].items():
            constants[unknown] = constants[unknown] + weight * constants[used]
    return constants


def _dense(rows: Rows, constants: Mapping[int, Any]) -> dict[int, Any]:
    from flint import fmpq_mat

    place = {unknown: at for at, unknown in enumerate(rows)}
    matrix, column = fmpq_mat(len(rows), len(rows)), fmpq_mat(len(rows), 1, [constants[unknown] for unknown in rows])
    for unknown, at in place.items():
        matrix[at, at] = 1
        for used, weight in rows[unknown].items():
            matrix[at, place[used]] -= weight
    with progress(None, "equations at once") as advance:
        advance(len(rows))
        solved = matrix.solve(column, algorithm="dixon")  # type: ignore[call-arg]
    return dict(zip(rows, solved.entries(), strict=True))


def fixed_point(rows: Rows, constants: Mapping[int, Fraction], limit: int) -> dict[int, Fraction]:
    """Raises `ZeroDivisionError` for some rows whose powers do not die away, and for no others."""
    plan = schedule(rows, limit)
    if plan.order is not None and plan.operations < _SMALL:
        return eliminate({unknown: dict(row) for unknown, row in rows.items()}, dict(constants), plan.order, _repeated)
    from flint import fmpq

    def converted(numbers: Mapping[int, Fraction]) -> dict[int, Any]:
        return {key: fmpq(number.numerator, number.denominator) for key, number in numbers.items()}

    fast_rows, fast_constants = {unknown: converted(row) for unknown, row in rows.items()}, converted(constants)
    if plan.order is None:
        solved = _dense(fast_rows, fast_constants)
    else:
        solved = eliminate(fast_rows, fast_constants, plan.order, _repeated)
    return {unknown: Fraction(int(value.p), int(value.q)) for unknown, value in solved.items()}


def _repeated(stay: Any) -> Any:
    return 1 / (1 - stay)
