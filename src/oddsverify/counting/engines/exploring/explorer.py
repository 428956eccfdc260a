"""Visiting every path of a function of a random generator, by running it again and again."""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution, U
from oddsverify.counting.engines.exploring.generator import run_on
from oddsverify.counting.engines.exploring.ledger import Again, Ledger
from oddsverify.counting.engines.exploring.leftovers import reads_leftover
from oddsverify.counting.engines.exploring.trials import StartOver, Trials
from oddsverify.counting.engines.exploring.twin import Findings
from oddsverify.counting.engines.exploring.walks import Endless, Fork, Options, Replay, Walk, impure
from oddsverify.counting.engines.guard.bytecode import unreadable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.progress import progress
from oddsverify.counting.rules import check_rule
from oddsverify.errors import LimitError, OddsError, short_repr

_RERUN = 200  # The first paths are run once more at the very end.

GameFunction = Callable[[Any], Any]


class _Explorer:
    """Each path is found by a trial run of the twin. Its result is that of the real function, on real numbers."""

    def __init__(self, play: GameFunction, findings: Findings, limit: int, loops: bool) -> None:
        self._play, self._limit, self._loops = play, limit, loops
        self._trials = Trials(play, findings, loops)
        self._splits: dict[Any, Options] = {}

    def _walk(self, forks: list[Fork], pick: Callable[[Fork], int] | None = None) -> tuple[Walk, Any]:
        walk = Walk(forks, self._limit, self._splits, pick)
        result = self._trials.run(walk)
        if walk.depth < len(forks):
            raise walk.diverged()
        return walk, result

    def _replayed(self, walk: Walk) -> Any:
        """The real function's result, which must be the same at both ends of every wide draw."""
        results = []
        for end in (0, -1) if walk.has_wide_draw else (0,):
            replay = Replay(walk, end)
            results.append(run_on(self._play, replay))
            if len(replay.draws) < len(walk.draws):
                raise replay.diverged()
        _check_same(walk, results[0], results[-1])
        return results[0]

    def _confirmed(self, walk: Walk, trial_result: Any) -> Any:
        if walk.back is not None:
            return Again(walk.back)
        result = self._replayed(walk)
        _check_same(walk, trial_result, self._trials.twin.image(result))
        self._trials.catch_up()
        return result

    def _too_many(self, paths: str) -> LimitError:
        return LimitError(
            f"the function has {paths} paths, past the limit of {self._limit:,}. If a loop redraws until a value "
            "fits, model it with solve; otherwise draw only what matters (sample, not shuffle), use Draws or Hands, "
            "or raise limit=",
            option="limit",
        )

    def _refuse_hopeless(self) -> None:
        """The widths along a random path multiply to the number of paths, on average (Knuth)."""
        sampler = random.Random(0)
        walks = [self._walk([], lambda fork: int(sampler.random() * len(fork.options)))[0] for _ in range(12)]
        estimate = min(math.prod(len(fork.options) for fork in walk.forks) for walk in walks)
        if estimate > 2 * self._limit:
            for walk in walks:  # A loop that often redraws looks like this too.
                self._refuse_endless(walk.forks)
            raise self._too_many(f"about {Decimal(estimate):.1e}")

    def _refuse_endless(self, forks: list[Fork]) -> None:
        """Repeat the draws that led this deep. If that never ends the run, the walk says so now, not hours later."""

        def repeating(taken: list[Fork], period: int, fork: Fork) -> int:
            return taken[-1 - period].taking % len(fork.options)

        for period in range(1, min(len(forks), 5)):
            for end in range(max(period, len(forks) - period), len(forks)):
                taken = [replace(fork) for fork in forks[:end]]
                self._walk(taken, partial(repeating, taken, period))

    def explore(self) -> Distribution[Any]:
        self._refuse_hopeless()
        forks: list[Fork] = []
        first_paths: list[tuple[Walk, Any]] = []
        ledger, deepest = Ledger(), 0
        with progress(None, "paths") as advance:
            for number in range(self._limit):
                walk, result = self._walk(forks)
                result = self._confirmed(walk, result)
                ledger.add(walk, result, walk.depth if self._loops else 0)
                if number < _RERUN and walk.back is None:
                    first_paths.append((walk, result))
                if walk.depth > deepest:
                    deepest = walk.depth
                    self._refuse_endless(forks)
                while forks and forks[-1].taking + 1 == len(forks[-1].options):
                    forks.pop()
                ledger.close(len(forks))
                if not forks:
                    break
                forks[-1].taking += 1
                advance(1)
            else:
                raise self._too_many(f"more than {self._limit:,}")
        self._trials.finish()
        for walk, result in first_paths:
            _check_same(walk, result, self._replayed(walk))
        return ledger.distribution()


def _check_same(walk: Walk, first: Any, second: Any) -> None:
    if first != second:
        raise impure(f"{walk.story()} gave {short_repr(first)} once and {short_repr(second)} another time")


def _explore(play: GameFunction, findings: Findings, limit: int) -> Distribution[Any]:
    loops = False  # Watching for loops is several times slower, so it waits until there is one.
    while True:
        try:
            return _Explorer(play, findings, limit, loops).explore()
        except StartOver:
            continue
        except Endless as endless:
            if reason := unreadable():
                raise Endless(f"{endless}. No loop is solved here, as {reason}") from None
            if loops:
                raise
            loops = True


def explore(play: Callable[[random.Random], U], *, limit: int = 1_000_000) -> Distribution[U]:
    """The distribution of `play(rng)` for an ideal generator, over at most `limit` paths.

    >>> explore(lambda rng: rng.getrandbits(8) % 3)
    Distribution({0: 86, 1: 85, 2: 85})
    """
    check_rule(play)
    limit = whole(limit, "limit")
    findings = Findings()
    try:
        counts = _explore(play, findings, limit)
        memos = findings.leftovers.memos
        if len(latches := memos.latches()) > 1:
            raise Unsafe(reads_leftover(" and ".join(latches)))
        if memos.names:
            memos.are_full = True  # The real function has now been down every path.
            if not _same_chances(counts, _explore(play, findings, limit)):
                raise Unsafe(reads_leftover(" or ".join(sorted(memos.names.values()))))
    except Unsafe as unsafe:
        raise OddsError(
            f"explore cannot rule out other randomness or state, as {unsafe}: take every draw from the generator "
            "that the function is given, start each run afresh, and apply any other step to the result with .map"
        ) from None
    return counts


def _same_chances(first: Distribution[Any], second: Distribution[Any]) -> bool:
    outcomes = first.keys() | second.keys()
    return all(first.get(one, 0) * second.total == second.get(one, 0) * first.total for one in outcomes)
