"""Planning a traced count, and checking it against the real rule."""

import math
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.engines.brute_force import FEWER_RESULTS, ResultLimit, Rule, apply
from oddsverify.counting.engines.guard.bytecode import check_readable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.tracing.merging import MAX_DENSE
from oddsverify.counting.engines.tracing.paths import Path, trace
from oddsverify.counting.engines.tracing.program import Array, Program, evaluate
from oddsverify.counting.engines.tracing.stages import Stage, span, unravel
from oddsverify.counting.memory import check_fits
from oddsverify.errors import LimitError, short_repr

MAX_PATHS = 4096
SPOT_CHECKS = 100

# Costs are in array operations on one cell.
_CALL_COST = 250
_BIG_INTEGER_COST = 50
_MERGE_COST, _SORT_COST, _BIG_SORT_COST = 10, 80, 2000

_RESULT_BYTES = 300  # What each distinct result takes at the least, from its row in the arrays to its Tally.

_FEW_CELLS = 250_000
_MANY_CELLS = 10**9
_FEW_STATES, _MAX_STATES = 1 << 21, 1 << 25


class _Traced(NamedTuple):
    rule: Rule
    values: Sequence[Sequence[Any]]
    paths: Sequence[Path]
    program: Program


def count_traced(
    rule: Rule, factors: Sequence[Mapping[Any, int]], executor: Executor | None, limit: int, insist: bool
) -> tuple[dict[Any, int], str]:
    """The counts and how they were found. Unless told to `insist`, give up where the plain engine is faster."""
    check_readable()
    if not all(all(factor.values()) for factor in factors):
        # A result that only outcomes of weight zero give stays a key.
        results, _ = count_traced(rule, [dict.fromkeys(factor, 1) for factor in factors], executor, limit, insist)
        possible = [{value: weight for value, weight in factor.items() if weight} for factor in factors]
        counts, reason = count_traced(rule, possible, executor, limit, insist)
        return dict.fromkeys(results, 0) | counts, reason
    values = [list(factor) for factor in factors]
    distinct = math.prod(map(len, values))
    paths, outputs = trace(rule, values, MAX_PATHS if insist else min(MAX_PATHS, 64 + distinct // 500))
    program = Program(outputs)
    traced = _Traced(rule, values, paths, program)
    _spot_check(traced)

    budget = _Budget(limit, None if insist else distinct * _CALL_COST * 4)
    weights = [list(factors[which].values()) for which in program.draws]
    states, totals, places = _eliminate(program, weights, executor, budget)
    unused = math.prod(sum(factors[which].values()) for which in set(range(len(factors))) - set(program.draws))
    columns = [states.get(at, np.array([program.steps[at].low], object)) for at in program.outputs]
    counts = {}
    for result, total in zip(_results(traced, places, columns, len(totals)), totals.tolist(), strict=True):
        counts[result] = counts.get(result, 0) + total * unused
    if sum(counts.values()) != math.prod(sum(factor.values()) for factor in factors):
        raise RuntimeError("the traced counts do not add up to the size of the space: a piece was lost")
    return counts, (
        f"the rule has {len(paths):,} path(s); arrays visited {budget.cells:,} cells for {brief(distinct)} outcomes, "
        "and the rule itself confirmed every result on a real outcome"
    )


class _Budget:
    def __init__(self, limit: int, plain_cost: int | None) -> None:
        self.most, self.plain_cost = limit * _CALL_COST, plain_cost
        self._result_limit = ResultLimit(limit)
        self.spent = self.cells = 0

    def check_results(self, results: int) -> None:
        self._result_limit.check(results)
        check_fits(f"the rule has at least {results:,} distinct results", results * _RESULT_BYTES, FEWER_RESULTS)

    def spend(self, cells: int, cost: int) -> None:
        self.cells += cells
        self.spent += cells * cost
        if self.plain_cost is not None and self.spent > self.plain_cost:
            raise Unsafe("its paths would take longer in arrays than the plain engine does")
        if self.spent > self.most or cells >= 2**63:
            raise LimitError(
                f"the rule does not factor enough: it leaves {brief(self.cells)} cases to visit, the work of "
                f"{brief(self.spent // _CALL_COST)} plain calls, past the limit of {brief(self.most // _CALL_COST)}: "
                "raise limit=, perhaps with an executor=",
                option="limit",
            )


def _cell_cost(program: Program, end: int) -> int:
    keys = span(program, end)
    merging = _MERGE_COST if keys <= MAX_DENSE else _SORT_COST if keys < 2**63 else _BIG_SORT_COST
    return merging + sum(
        _BIG_INTEGER_COST if step.dtype is object else 1 for step in program.steps if step.ready == end
    )


def _next_cut(program: Program, sides: Sequence[int], start: int, states: int, shrinking: bool) -> int:
    """After how many draws to merge next: where that is cheap, likely to pay, or the only hope."""
    cells, in_all = states, states * math.prod(sides[start:])
    for end in range(start + 1, len(sides)):
        cells *= sides[end - 1]
        cheap = cells <= _FEW_CELLS < cells * sides[end]
        hopeful = in_all > _MANY_CELLS and shrinking and _FEW_CELLS < cells <= 2 * _MAX_STATES
        likely = max(min(cells // 2, _MAX_STATES), min(cells * 2, _FEW_STATES))  # Bounds overstate the states.
        if cheap or hopeful or (cells > _FEW_CELLS and span(program, end) <= likely):
            return end
    return len(sides)


def _eliminate(
    program: Program, draws: Sequence[Sequence[int]], executor: Executor | None, budget: _Budget
) -> tuple[dict[int, Array], Array, list[Array]]:
    """The distinct outputs, their weights, and for each the places of the draws of one outcome that gives it."""
    states: dict[int, Array] = {}
    weights: Array = np.ones(1, np.int64)
    sides, start, shrinking = [len(draw) for draw in draws], 0, True
    trail = []
    while start < len(draws):
        end = _next_cut(program, sides, start, len(weights), shrinking)
        cells = len(weights) * math.prod(sides[start:end])
        budget.spend(cells, _cell_cost(program, end))
        stage = Stage(program, start, end, states, weights, draws[start:end])
        # The plan already bounds the states of every stage but the last.
        keys, weights, witnesses = stage.count(executor, budget.check_results if end == len(draws) else lambda _: None)
        states, start = stage.unpack(keys), end
        shrinking = 4 * len(keys) <= 3 * cells or cells <= _FEW_CELLS // 16
        trail.append((witnesses, stage.shape))
    places: list[Array] = []
    rows: Array = np.arange(len(weights))
    for witnesses, shape in reversed(trail):
        rows, *new = unravel(witnesses[rows], shape)
        places = new + places
    return states, weights, places


def _results(traced: _Traced, places: Sequence[Array], outputs: Sequence[Array], rows: int) -> list[Any]:
    """What the real rule gives for some outcomes, which must be what the trace foretold."""
    rule, values, paths, program = traced
    draws = [[side[0]] * rows for side in values]
    for which, place in zip(program.draws, places, strict=True):
        draws[which] = [values[which][at] for at in place.tolist()]
    foretold = zip(*(np.broadcast_to(column, rows).tolist() for column in outputs), strict=True)
    results = []
    for outcome, (number, *slots) in zip(zip(*draws, strict=True) if draws else [()] * rows, foretold, strict=True):
        results.append(apply(rule, outcome))
        if paths[number].doubt or not paths[number].foretells(results[-1], slots):
            raise Unsafe(paths[number].doubt or f"its trace differs from the rule itself at {short_repr(outcome)}")
    return results


def _spot_check(traced: _Traced) -> None:
    sampler, values, program = random.Random(0), traced.values, traced.program
    places = [np.array(sampler.choices(range(len(values[which])), k=SPOT_CHECKS)) for which in program.draws]
    steps = program.between(0, len(program.draws))
    inputs = dict(zip((at for at, step in steps.items() if step.op == "draw"), places, strict=True))
    outputs = evaluate(steps, inputs, program.outputs)
    # Draws that the trace never used vary too, in case the real rule does use them.
    for turn in range(4):
        shuffled = [side if which in program.draws else [sampler.choice(side)] for which, side in enumerate(values)]
        part = [place[turn::4] for place in places]
        columns = [np.broadcast_to(column, SPOT_CHECKS)[turn::4] for column in outputs]
        _results(traced._replace(values=shuffled), part, columns, SPOT_CHECKS // 4)
