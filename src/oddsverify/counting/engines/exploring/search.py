"""One search of every path of a function of a random generator, made by running the function again and again.

A *fork* is a draw, or a question about one, and a *path* takes one option at each fork. A draw is *listed*, with an
option for each value, or left *open*, with a stand-in for its value. The *plan* says which, and how many paths may be
followed.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.exploring.advice import for_many_paths
from oddsverify.counting.engines.exploring.domains import UNKNOWN
from oddsverify.counting.engines.exploring.generator import GameFunction, run_on
from oddsverify.counting.engines.exploring.ledger import Ledger, LoopBack
from oddsverify.counting.engines.exploring.trials import TrialRunner
from oddsverify.counting.engines.exploring.twin import GameTraits
from oddsverify.counting.engines.exploring.walks import (
    DrawFork,
    OpenDraw,
    Replay,
    SearchPlan,
    TooManyPaths,
    Walk,
    impure,
)
from oddsverify.counting.progress import progress
from oddsverify.errors import OddsError, short_repr

_SURVEY_WALKS = 60  # More walks would choose between two plans more surely, but take longer.
_SECOND_ESTIMATE = 2000  # After so many paths, a closer estimate of their number is worth its cost.
_BETWEEN_LOOP_CHECKS = 100  # A check for an endless loop costs up to ten runs, so it waits for this many paths.
_LONGEST_CYCLE = 4  # That check repeats up to so many of the last draws.
_WALKS_TO_CHECK_FOR_LOOPS = 12  # So many random walks are checked before a function is said to have too many paths.
_REPLAYED_AT_END = 200  # The first paths are replayed once more at the very end, to show that nothing has drifted.
# Where a replay is only a spot check, it is still made of so many first paths, which is all of them in a small game,
# and then of one path in so many. That number is a prime, so that it keeps in step with no usual draw.
_ALWAYS_REPLAYED = 1000
_SPOT_CHECK_INTERVAL = 101
# The methods whose draws some plans list and others leave open.
_CAN_STAY_OPEN = {"randrange", "getrandbits", "choice"}


class PathSurvey(NamedTuple):
    """What some random walks show of a function."""

    paths: int  # About how many paths it has.
    can_open: bool  # Whether a draw was listed that another plan could leave open.


class PathSearch:
    """A search by one plan. Each path is found by a trial run of the twin, and each result is the real function's."""

    def __init__(self, play: GameFunction, traits: GameTraits, plan: SearchPlan) -> None:
        self._play = play
        self._plan = plan
        self._has_loops = traits.has_loops
        self._trials = TrialRunner(play, traits)
        self._real_results: dict[Any, Any] = {}  # For each result of a trial run, the real one that confirmed it.
        self._sampler = random.Random(0)
        self._methods_used: set[str] = set()  # Those of the generator, to choose the advice in a refusal.

    def count(self) -> Distribution[Any]:
        """Give the distribution of the results, by following every path, depth first.

        Raises `TooManyPaths` or `EndlessRun` if there is no end in sight, and `StartOver` if the search is void.
        """
        # A few single walks cost little but estimate roughly, so they refuse only by a wide margin. The second
        # estimate, below, is made from many more, and needs less.
        self._refuse_hopeless(groups=12, group_size=1, margin=2)
        forks: list[DrawFork] = []
        ledger = Ledger()
        first_paths: list[tuple[Walk, Any]] = []
        deepest = 0
        next_loop_check = 0
        with progress(None, "paths") as advance:
            for number in range(self._plan.most_paths):
                walk, trial_result = self._walk(forks)
                is_spot_check = number < _ALWAYS_REPLAYED or number % _SPOT_CHECK_INTERVAL == 0
                result = self._confirmed(walk, trial_result, is_spot_check)
                if is_spot_check:  # Moving the bar for every path would take a noticeable share of the time.
                    advance(1 if number < _ALWAYS_REPLAYED else _SPOT_CHECK_INTERVAL)
                # Without loops no path comes back, so all chances can be kept in one place.
                ledger.add(walk, result, walk.depth if self._has_loops else 0)
                if number < _REPLAYED_AT_END and walk.loops_back_to is None:
                    first_paths.append((walk, result))

                if number == _SECOND_ESTIMATE:
                    self._refuse_hopeless(groups=5, group_size=100, margin=1.2)
                # An endless loop shows itself as ever deeper paths, so only a new depth is cause for a check.
                if walk.depth > deepest and number >= next_loop_check:
                    deepest = walk.depth
                    next_loop_check = number + _BETWEEN_LOOP_CHECKS
                    self._refuse_endless(forks)

                # Go back to the last fork that has an option left, and take that.
                while forks and forks[-1].taking + 1 == len(forks[-1].options):
                    forks.pop()
                if self._has_loops:
                    ledger.close(len(forks))
                if not forks:
                    break
                last = forks[-1]
                last.take(last.taking + 1)
            else:
                raise self._too_many(f"more than {self._plan.limit:,}")
        self._trials.finish()
        for walk, result in first_paths:
            again = self._replayed(walk)
            if result != again:
                raise _unsteady(walk, result, again)
        return ledger.distribution()

    def survey(self) -> PathSurvey:
        """Tell from some random walks how much work `count` would be."""
        walks = self._random_walks(_SURVEY_WALKS)
        listed_methods = set()
        for walk in walks:
            listed_methods |= {method for (method, *_), value in walk.draws if not isinstance(value, OpenDraw)}
        return PathSurvey(_estimate_paths(walks), can_open=bool(listed_methods & _CAN_STAY_OPEN))

    def _walk(self, forks: list[DrawFork], pick: Callable[[DrawFork], int] | None = None) -> tuple[Walk, Any]:
        """Make a trial run along `forks`, and give it with its result. `pick` chooses the option at each new fork.

        Raises `OddsError` if the run ends before it has passed all the forks, which an earlier run with the same draws
        did reach.
        """
        walk = Walk(forks, self._plan, pick)
        result = self._trials.run(walk)
        if pick:
            self._methods_used.update(method for (method, *_), _value in walk.draws)
        if walk.depth < len(forks):
            raise walk.diverged()
        return walk, result

    def _confirmed(self, walk: Walk, trial_result: Any, is_spot_check: bool) -> Any:
        """Give the real function's result on a path, or its `LoopBack`. Raises `OddsError` if the trial's differs.

        A walk of a faithful twin that met no stand-in was a plain run of the game. It is replayed only as a spot check,
        or if its result is new, since the distribution must hold the user's own objects and not the twin's.
        """
        if walk.loops_back_to is not None:
            return LoopBack(walk.loops_back_to)
        was_plain_run = not walk.has_open_draws and self._trials.twin.is_faithful
        if was_plain_run and not is_spot_check:
            result = self._real_results.get(trial_result, UNKNOWN)
            if result is not UNKNOWN:
                return result
        result = self._replayed(walk)
        # An object of the user's class never equals one of the twin's copy, so the result's image is compared.
        image = self._trials.twin.image(result)
        if trial_result != image:
            raise _unsteady(walk, trial_result, image)
        if was_plain_run:
            self._real_results[trial_result] = result
        self._trials.catch_up()  # The replay may have built a table that later trials need not build again.
        return result

    def _replayed(self, walk: Walk) -> Any:
        """Give the real function's result on a path, which must be the same at both ends of every open draw."""
        result = self._replay(walk, at_last=False)
        at_other_end = self._replay(walk, at_last=True) if walk.has_open_draws else result
        if result != at_other_end:  # This also refuses a NaN, which cannot be counted.
            raise _unsteady(walk, result, at_other_end)
        return result

    def _replay(self, walk: Walk, at_last: bool) -> Any:
        """Give the real function's result on a path, with each open draw at its first value, or `at_last`.

        Raises `OddsError` if the real function does not make the same draws as the walk.
        """
        replay = Replay(walk, at_last)
        result = run_on(self._play, replay)
        if replay.draw_count < len(walk.draws):
            raise replay.diverged()
        return result

    def _random_walks(self, count: int) -> list[Walk]:
        """Make so many walks that take each option of a fork equally often, whatever its chance.

        That is what `_estimate_paths` needs, since it counts paths and does not weigh them.
        """

        def pick_any(fork: DrawFork) -> int:
            return int(self._sampler.random() * len(fork.options))

        walks = []
        for _ in range(count):
            walk, _result = self._walk([], pick_any)
            walks.append(walk)
        return walks

    def _refuse_hopeless(self, groups: int, group_size: int, margin: float) -> None:
        """Raise `TooManyPaths` if every group of random walks puts the paths at over `margin` times the most allowed.

        The estimate from one group is seldom far too high, and that from every group hardly ever.
        """
        walks = []
        estimates = []
        for _ in range(groups):
            group = self._random_walks(group_size)
            estimate = _estimate_paths(group)
            if estimate <= margin * self._plan.most_paths:
                return
            walks += group
            estimates.append(estimate)
        for walk in walks[:_WALKS_TO_CHECK_FOR_LOOPS]:  # A loop that often redraws looks like this too.
            self._refuse_endless(walk.forks)
        raise self._too_many(f"about {Decimal(min(estimates)):.1e}")  # It may be too large for a float.

    def _refuse_endless(self, forks: list[DrawFork]) -> None:
        """Raise `EndlessRun` now, and not hours later, if repeating the last few of these draws never ends the run.

        For each short `cycle`, the path is cut at each of its last few forks. From there a walk takes, at every new
        fork, the option that it took `cycle` forks before. A loop that those options keep going then runs into the
        limit on draws.
        """

        def repeating(taken: list[DrawFork], cycle: int, fork: DrawFork) -> int:
            # The new fork is already the last of those taken.
            return taken[-1 - cycle].taking % len(fork.options)

        for cycle in range(1, min(len(forks), _LONGEST_CYCLE + 1)):
            for end in range(max(cycle, len(forks) - cycle), len(forks)):
                taken = [replace(fork) for fork in forks[:end]]
                self._walk(taken, partial(repeating, taken, cycle))

    def _too_many(self, paths: str) -> TooManyPaths:
        """Give the error for a function with so many `paths`, with advice that fits the methods that it has used."""
        problem = f"the function has {paths} paths, past the limit of {self._plan.limit:,}"
        return TooManyPaths(f"{problem}. {for_many_paths(self._methods_used)}", option="limit")


def _estimate_paths(random_walks: Sequence[Walk]) -> int:
    """Estimate the number of paths. The widths of the forks on a random path multiply to that, on average (Knuth)."""
    products = [math.prod(len(fork.options) for fork in walk.forks) for walk in random_walks]
    return sum(products) // len(products)


def _unsteady(walk: Walk, first: Any, second: Any) -> OddsError:
    """Give the error for two runs down the same path that gave different results."""
    return impure(f"{walk.story()} gave {short_repr(first)} once and {short_repr(second)} another time")
