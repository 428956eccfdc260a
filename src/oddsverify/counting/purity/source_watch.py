"""Refusing a call that draws a random number, or whose result rests on the clock.

A *source* is a random generator or a clock. A `Reach` lists those that a function can get to, and calls one *hidden* if
compiled code calls it, where the observer cannot see. A `Flow` tells whether a value *sways* the result, which is to
say that the result may rest on it. A clock that only times or logs the call does not.
"""

import random
from collections.abc import Callable
from typing import Any

from oddsverify.counting.progress import is_only_thread
from oddsverify.counting.purity import refusals
from oddsverify.counting.purity.calls import PastCall
from oddsverify.counting.purity.flow import Flow
from oddsverify.counting.purity.observer import Observer
from oddsverify.counting.purity.reach import Reach
from oddsverify.counting.purity.snapshots import are_alike
from oddsverify.counting.purity.sources import state_of

# Python's generators are slow to compare, so unless a hidden draw is known of, only so many calls pay for that.
_FIRST_CALLS = 128


def may_use_a_source(reach: Reach, flow: Flow) -> bool:
    """Tell whether a function may draw, or may let a clock sway its result. An iterator can hide either."""
    names = reach.clocks | reach.hidden_clocks | {binding.name for binding in reach.consumables}
    return reach.may_draw or any(map(flow.sways, names))


class SourceWatch:
    """Observes the calls of a function with some `reach` and `flow`. `what` is how an error speaks of the function.

    It adds the id of all the code that runs to `codes_run`.
    """

    def __init__(self, what: str, reach: Reach, flow: Flow, codes_run: set[int]) -> None:
        self.may_seed = reach.may_seed
        self._what = what
        self._flow = flow
        self._codes_run = codes_run
        self._generators = list(reach.generators.values())
        self._numpy_generators = [each for each in self._generators if not isinstance(each, random.Random)]
        self._has_hidden_draws = reach.has_hidden_draws
        self._hidden_clocks = sorted(str(name) for name in reach.hidden_clocks if flow.sways(name))
        self._calls = 0

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """Return the function's result. Raises `ImpureFunction` if the call draws, or its result rests on the clock."""
        self._calls += 1
        generators = self._generators_to_compare()
        states = list(map(state_of, generators))
        observer = Observer(self._codes_run)
        result = observer.call(function, arguments, options)

        if observer.draws:
            raise refusals.draws_at_random(self._what, str(observer.draws[0]))
        for reading in observer.clock_readings:
            if self._flow.call_sways(reading.code, reading.offset):
                raise refusals.reads_the_clock(self._what, str(reading))
        if self._hidden_clocks:
            raise refusals.reads_the_clock(self._what, f"its result rests on {self._hidden_clocks[0]}")
        for generator, state in zip(generators, states, strict=True):
            if id(generator) not in observer.seeded and not are_alike(state, state_of(generator)):
                self._check_seeded(generator, function, PastCall(arguments, options, result))
        # With no evidence either way, a draw can still show itself as another result for the same call.
        if observer.is_unsure:
            difference = PastCall(arguments, options, result).difference(function)
            if difference:
                raise refusals.draws_at_random(self._what, difference)
        return result

    def _generators_to_compare(self) -> list[Any]:
        """Return the generators whose state is compared before and after the next call.

        The observer sees no draw from numpy's generators, and misses those from Python's that compiled code makes.
        Python's are slow to compare, and another thread may move them, so they are compared only where there is cause.
        """
        is_early_and_alone = self._calls <= _FIRST_CALLS and is_only_thread()
        return self._generators if self._has_hidden_draws or is_early_and_alone else self._numpy_generators

    def _check_seeded(self, generator: Any, function: Callable[..., Any], call: PastCall) -> None:
        """Refuse a call that has moved a generator, unless it seeds it, and so leaves it in one state every time."""
        state = state_of(generator)
        if self.may_seed and not call.difference(function) and are_alike(state, state_of(generator)):
            return
        kind = type(generator)
        raise refusals.draws_at_random(self._what, f"it moves the state of a {kind.__name__} from {kind.__module__}")
