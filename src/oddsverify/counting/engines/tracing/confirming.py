"""Calling the real rule on real outcomes, to confirm what its trace predicts.

The *trace* is what trial runs have shown of the rule: its paths, and a program of array operations. For any outcome,
the program gives the number of its path, and the integers that fill the *slots* in that path's result.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from oddsverify.counting.engines.brute_force import Rule, countable_result
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.tracing.paths import TracedPath
from oddsverify.counting.engines.tracing.program import Array, Program, evaluate
from oddsverify.counting.progress import with_progress
from oddsverify.errors import short_repr

# These calls come before the count, so that a wrong trace is usually given up before any time is spent on it.
SPOT_CHECKS = 100
_ROUNDS = 4  # The spot checks are made in so many rounds, each with other values for the draws that the trace ignores.


@dataclass(frozen=True)
class TracedRule:
    """A `rule` and the values of its `factors`, beside the `paths` and the `program` that tracing made of them."""

    rule: Rule
    factors: Sequence[Sequence[Any]]
    paths: Sequence[TracedPath]
    program: Program

    def confirmed_results(self, places: Sequence[Array], outputs: Sequence[Array], size: int) -> list[Any]:
        """Return what the real rule gives for `size` outcomes. Raises `Unsafe` unless the trace predicts each result.

        `places` has a column for each of the program's draws, with the place of each outcome's value in its factor.
        `outputs` are the program's outputs for the same outcomes.
        """
        predictions = zip(*(np.broadcast_to(column, size).tolist() for column in outputs), strict=True)
        results = []
        outcomes = with_progress(self._outcomes(places, size), "results")
        for outcome, (path_number, *slot_values) in zip(outcomes, predictions, strict=True):
            result = countable_result(self.rule, outcome)
            path = self.paths[path_number]
            # A path that met a suspicious error is harmless until a real outcome is seen to take it.
            if path.distrust:
                raise Unsafe(path.distrust)
            if not path.predicts(result, slot_values):
                raise Unsafe(f"its trace differs from the rule itself at {short_repr(outcome)}")
            results.append(result)
        return results

    def _outcomes(self, places: Sequence[Array], size: int) -> Iterable[tuple[Any, ...]]:
        """Return the outcomes at these places. A draw that the program ignores takes its factor's first value."""
        if not self.factors:
            return [()] * size
        columns = [[factor[0]] * size for factor in self.factors]
        for draw, draw_places in zip(self.program.draws, places, strict=True):
            factor = self.factors[draw]
            columns[draw] = [factor[place] for place in draw_places.tolist()]
        return zip(*columns, strict=True)

    def spot_check(self) -> None:
        """Raise `Unsafe` unless the trace predicts the real rule's result on some seeded random outcomes."""
        sampler = random.Random(0)
        program = self.program
        places = [np.array(sampler.choices(range(len(self.factors[draw])), k=SPOT_CHECKS)) for draw in program.draws]
        steps = program.steps_between(0, len(program.draws))
        draw_steps = [number for number, step in steps.items() if step.op == "draw"]
        outputs = evaluate(steps, dict(zip(draw_steps, places, strict=True)), program.outputs)

        for first in range(_ROUNDS):
            # The draws that the trace ignores vary too, in case the real rule does use them.
            factors = [
                factor if draw in program.draws else [sampler.choice(factor)]
                for draw, factor in enumerate(self.factors)
            ]
            some_places = [column[first::_ROUNDS] for column in places]
            some_outputs = [np.broadcast_to(column, SPOT_CHECKS)[first::_ROUNDS] for column in outputs]
            replace(self, factors=factors).confirmed_results(some_places, some_outputs, SPOT_CHECKS // _ROUNDS)
