"""Cutting a program's draws into stages, and running those within a budget.

Merging equal states after a draw makes every later stage smaller, but takes a pass over the cells. So several draws
go into one stage unless a merge is cheap or is likely to pay. The plan changes the time, and never the counts.

A *program* is the traced rule as a list of array operations, its *steps*. A *state* is all that the rest of the program
needs to know of the draws so far. A *stage* takes in a few more draws, and a *cell* is one old state with one value of
each.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from oddsverify.arithmetic.printing import brief
from oddsverify.counting.engines.brute_force import FEWER_RESULTS, ResultLimit
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.tracing.merging import MAX_DENSE
from oddsverify.counting.engines.tracing.program import Array, Program
from oddsverify.counting.engines.tracing.stages import DrawStage, WeightedStates, unravel
from oddsverify.counting.memory import check_fits
from oddsverify.errors import LimitError

# Costs, in array operations on one cell.
_CALL_COST = 250  # Of a plain call of the rule.
_BIG_INTEGER_COST = 50  # Of an operation on Python's own integers.
_DENSE_MERGE_COST = 10  # Of merging in an array that has an entry for every possible state.
_SORT_COST = 80  # Of merging by sorting, where each state fits in 64 bits.
_BIG_SORT_COST = 2000  # The same, where states need Python's own integers.

_RESULT_BYTES = 300  # What each distinct result takes at the least, from its row in the arrays to its Tally.

# These four trade the time and the memory of a merge against the cells that it may save.
_FEW_CELLS = 250_000  # A merge of so many cells is cheap enough to try, whether it pays or not.
_MANY_CELLS = 10**9  # Past so many cells still to visit, a merge is tried even if no bound says that it will pay.
_FEW_STATES = 1 << 21  # So many states are worth holding on the mere chance that they are fewer than the cells.
_MAX_STATES = 1 << 25  # So many are worth holding if they are sure to be fewer. More would take too much memory.

# A merge that may not pay is tried if so many cells are still to visit for each that it sorts, so that little is lost,
_CELLS_PER_CELL_RISKED = 50
_MOST_OVERSTATED = 16  # and if the bound on the states is at most so many times the cells.


class CellBudget:
    """The work that a traced count may do, measured in plain calls of the rule.

    `limit` is the user's limit on calls. Past `break_even` calls, if that is given, the plain engine is the better
    choice. `cells` is the number of cells that have been paid for.
    """

    def __init__(self, limit: int, break_even: int | None) -> None:
        self._limit = limit
        self._break_even = break_even
        self._result_limit = ResultLimit(limit)
        self._cost = 0
        self.cells = 0

    def spend(self, cells: int, cost_per_cell: int) -> None:
        """Pay for a stage before it runs. Raises `Unsafe` past the break-even, and `LimitError` past the limit."""
        self.cells += cells
        self._cost += cells * cost_per_cell
        if self._break_even is not None and self._cost > self._break_even * _CALL_COST:
            raise Unsafe("its paths would take longer in arrays than the plain engine does")
        can_be_numbered = cells < 2**63  # A stage numbers its cells in 64-bit integers.
        if self._cost > self._limit * _CALL_COST or not can_be_numbered:
            raise LimitError(
                f"the rule does not factor enough: it leaves {brief(self.cells)} cases to visit, the work of "
                f"{brief(self._cost // _CALL_COST)} plain calls, past the limit of {brief(self._limit)}: "
                "raise limit=, perhaps with an executor=",
                option="limit",
            )

    def check_results(self, results: int) -> None:
        """Raise `LimitError` if so many distinct results are past the limit, or will not fit in memory."""
        self._result_limit.check(results)
        check_fits(f"the rule has at least {results:,} distinct results", results * _RESULT_BYTES, FEWER_RESULTS)


class FinalStates(NamedTuple):
    """The distinct values of a program's outputs, column by column, with their weights and their witnesses."""

    outputs: list[Array]
    weights: Array
    witnesses: list[Array]  # For each of the program's draws, the place of the witness's value in its factor.


def run_in_stages(
    program: Program, draw_weights: Sequence[Sequence[int]], executor: Executor | None, budget: CellBudget
) -> FinalStates:
    """Run the program on every outcome. `draw_weights` has the weights of the values of each of `program.draws`."""
    sizes = [len(weights) for weights in draw_weights]
    states = WeightedStates({}, np.ones(1, np.int64))
    merging_has_paid = True
    history = []
    start = 0
    while start < len(sizes):
        end = _end_of_stage(program, sizes, start, len(states.weights), merging_has_paid)
        cells = len(states.weights) * math.prod(sizes[start:end])
        budget.spend(cells, _cost_per_cell(program, end))

        stage = DrawStage(program, start, end, states, draw_weights[start:end])
        is_last = end == len(sizes)  # The plan already bounds the states of every other stage.
        states, witness_cells = stage.count(executor, budget.check_results if is_last else None)
        history.append((witness_cells, stage.shape))

        # The next stage is planned on the guess that merging will do as well as it has just done. Among few cells, few
        # states may have had the chance to meet, so that does not count against it.
        has_shrunk_by_a_quarter = 4 * len(states.weights) <= 3 * cells
        is_too_small_to_tell = cells <= _FEW_CELLS // 16
        merging_has_paid = has_shrunk_by_a_quarter or is_too_small_to_tell
        start = end

    # An output that is a constant is no part of any state.
    outputs = []
    for number in program.outputs:
        as_constant = np.array([program.steps[number].low], object)
        outputs.append(states.values.get(number, as_constant))
    return FinalStates(outputs, states.weights, _witnesses(history, len(states.weights)))


def _witnesses(history: Sequence[tuple[Array, Sequence[int]]], final_states: int) -> list[Array]:
    """Walk back through the stages to find, for each final state, the draws of one outcome that leads to it.

    `history` has, for each stage, a cell that leads to each of its new states, and the shape of its grid of cells.
    """
    draws: list[Array] = []
    states: Array = np.arange(final_states)
    for witness_cells, shape in reversed(history):
        states, *stage_draws = unravel(witness_cells[states], shape)
        draws = stage_draws + draws
    return draws


def _end_of_stage(program: Program, sizes: Sequence[int], start: int, states: int, merging_has_paid: bool) -> int:
    """Return after how many draws to merge next, when the first `start` draws have left so many `states`.

    The stage ends at the first of these: the last draw at which a merge is still cheap; any later draw, if the rest is
    hopeless without merging and the cells can still be held; or a draw after which the bound on the states promises a
    gain. Failing those, it takes in all the draws that are left.
    """
    cells_without_merging = states * math.prod(sizes[start:])
    merging_is_the_only_hope = merging_has_paid and cells_without_merging > _MANY_CELLS
    cells = states
    for end in range(start + 1, len(sizes)):
        cells *= sizes[end - 1]
        if cells <= _FEW_CELLS:
            is_last_cheap_chance = cells * sizes[end] > _FEW_CELLS
            if is_last_cheap_chance:
                return end
            continue
        if merging_is_the_only_hope and cells <= 2 * _MAX_STATES:
            return end
        bound = program.max_states(end)
        is_sure_to_halve = bound <= min(cells // 2, _MAX_STATES)
        is_likely_to_shrink = bound <= min(cells * 2, _FEW_STATES)  # The bound overstates the states.
        is_cheap_beside_the_rest = cells <= min(cells_without_merging // _CELLS_PER_CELL_RISKED, _FEW_STATES)
        is_worth_a_try = is_cheap_beside_the_rest and bound <= cells * _MOST_OVERSTATED
        if is_sure_to_halve or is_likely_to_shrink or is_worth_a_try:
            return end
    return len(sizes)


def _cost_per_cell(program: Program, end: int) -> int:
    """Return the cost of a cell in a stage that ends after `end` draws.

    Only the steps that need the last draw are counted, since broadcasting runs the others on far fewer cells.
    """
    key_range = program.max_states(end)
    if key_range <= MAX_DENSE:
        cost = _DENSE_MERGE_COST
    elif key_range < 2**63:
        cost = _SORT_COST
    else:
        cost = _BIG_SORT_COST
    for step in program.steps:
        if step.draws_needed == end:
            cost += _BIG_INTEGER_COST if step.dtype is object else 1
    return cost
