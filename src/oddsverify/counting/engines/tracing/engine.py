"""A traced count from start to finish: trace the rule, run the trace in arrays, and confirm every result.

To *trace* a rule is to call it on stand-ins, once for each *path* through its branches. That gives a *program* of array
operations, which is run on *cells*, each of which stands for many outcomes.
"""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.engines.brute_force import Rule
from oddsverify.counting.engines.guard.bytecode import check_readable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.tracing.confirming import TracedRule
from oddsverify.counting.engines.tracing.paths import trace
from oddsverify.counting.engines.tracing.planning import CellBudget, run_in_stages
from oddsverify.counting.engines.tracing.program import Program

# Each path takes a slow trial run and adds to the work on every cell, so a rule with more is not traced.
MAX_PATHS = 4096

# Where the plain engine could take over, tracing may follow a few paths, and one more for every so many outcomes.
_FREE_PATHS = 64
_OUTCOMES_PER_PATH = 500
# Costs are only estimates, so the arrays are given up only if they look this many times slower than plain calls.
_BREAK_EVEN_MARGIN = 4
_CALLS_PER_CONFIRMATION = 2  # Confirming a result takes at least as long as so many plain calls.


class TracedCounts(NamedTuple):
    """The weight of each result, and a sentence for the user on how it was found."""

    counts: dict[Any, int]
    reason: str


def count_traced(
    rule: Rule, factors: Sequence[Mapping[Any, int]], executor: Executor | None, limit: int, insist: bool
) -> TracedCounts:
    """Count the results of a rule over independent draws. Each factor maps a draw's values to their weights.

    Raises `Unsafe` if the rule cannot be traced or, unless told to `insist`, if the plain engine would be faster.
    Raises `LimitError` if the work is more than that of `limit` plain calls.
    """
    check_readable()
    if all(all(factor.values()) for factor in factors):
        return _count_possible(rule, factors, executor, limit, insist)

    # A result that only outcomes of weight zero give must stay a key, so one count finds the keys and one the weights.
    evenly_weighted = [dict.fromkeys(factor, 1) for factor in factors]
    all_results = _count_possible(rule, evenly_weighted, executor, limit, insist).counts
    possible = [{value: weight for value, weight in factor.items() if weight} for factor in factors]
    counts, reason = _count_possible(rule, possible, executor, limit, insist)
    return TracedCounts(dict.fromkeys(all_results, 0) | counts, reason)


def _count_possible(
    rule: Rule, factors: Sequence[Mapping[Any, int]], executor: Executor | None, limit: int, insist: bool
) -> TracedCounts:
    """Do what `count_traced` does, for factors in which no weight is zero."""
    values = [list(factor) for factor in factors]
    outcomes = math.prod(map(len, values))
    if insist:
        max_paths = MAX_PATHS
        break_even = None
    else:
        max_paths = min(MAX_PATHS, _FREE_PATHS + outcomes // _OUTCOMES_PER_PATH)
        break_even = outcomes * _BREAK_EVEN_MARGIN

    paths, outputs = trace(rule, values, max_paths)
    program = Program(outputs)
    traced = TracedRule(rule, values, paths, program)
    traced.spot_check()

    budget = CellBudget(limit, break_even)
    draw_weights = [list(factors[draw].values()) for draw in program.draws]
    states = run_in_stages(program, draw_weights, executor, budget)
    if not insist and outcomes <= min(limit, _CALLS_PER_CONFIRMATION * len(states.weights)):
        raise Unsafe("so many of its outcomes have a result of their own that it is quicker to call it on each")
    results = traced.confirmed_results(states.witnesses, states.outputs, len(states.weights))

    totals = [sum(factor.values()) for factor in factors]
    used_draws = set(program.draws)
    weight_of_ignored_draws = math.prod(total for draw, total in enumerate(totals) if draw not in used_draws)
    counts: dict[Any, int] = {}
    for result, weight in zip(results, states.weights.tolist(), strict=True):
        counts[result] = counts.get(result, 0) + weight * weight_of_ignored_draws
    if sum(counts.values()) != math.prod(totals):
        raise RuntimeError("the traced counts do not add up to the size of the space: a piece was lost")

    reason = (
        f"the rule has {len(paths):,} path(s); arrays visited {budget.cells:,} cells for {brief(outcomes)} outcomes, "
        "and the rule itself confirmed every result on a real outcome"
    )
    return TracedCounts(counts, reason)
