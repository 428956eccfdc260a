"""Visiting every path of a function of a random generator, by running it again and again."""

import math
import random
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from oddsverify.arithmetic.printing import significant
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution, U
from oddsverify.counting.exploring.generator import IdealRandom
from oddsverify.counting.exploring.lazy import SUPPORTED, Lazy
from oddsverify.counting.exploring.ledger import Again, Ledger
from oddsverify.counting.exploring.purity import global_generators_untouched, no_other_generator
from oddsverify.counting.exploring.redraws import watch_for_redraws
from oddsverify.counting.exploring.walks import Endless, Fork, Options, Replay, Run, Stop, Walk, Wide, impure
from oddsverify.counting.outcomes import unhashable
from oddsverify.counting.rules import check_rule
from oddsverify.counting.running import progress
from oddsverify.errors import LimitError, OddsError, shown

_WATCHED = 200  # The first paths are watched closely, and run once more at the very end.

Play = Callable[[Any], Any]


def _run(play: Play, run: Run) -> Any:
    result = None
    try:
        result = play(IdealRandom(run))
        try:
            hash(result)  # This also makes real any wide draw in it.
        except TypeError:
            run.stop(unhashable(result))
    except Stop:
        pass
    except Exception as error:
        if not run.error:
            hint = f". {SUPPORTED}" if Lazy.__name__ in str(error) else ""
            raise OddsError(f"the function raised {shown(error, 200)} after {run.story()}{hint}") from error
    if run.error:
        raise run.error
    return result


class _Explorer:
    def __init__(self, play: Play, limit: int, loops: bool) -> None:
        self._play, self._limit, self._loops = play, limit, loops
        self._splits: dict[Any, Options] = {}

    def _walk(self, forks: list[Fork], pick: Callable[[Fork], int] | None = None) -> tuple[Walk, Any]:
        walk = Walk(forks, self._limit, self._splits, pick)
        result = _run(partial(watch_for_redraws, self._play, walk) if self._loops else self._play, walk)
        walk.over = True
        if walk.depth < len(forks):
            raise walk.diverged()
        return walk, result

    def _confirmed(self, walk: Walk, result: Any, watched: bool) -> Any:
        """The result, which real numbers at both ends of every wide draw must give again."""
        if walk.back is not None:
            return Again(walk.back)
        is_wide = any(isinstance(value, Wide) for _, value in walk.draws)
        for end in (0, -1) if is_wide else (0,):
            replay = Replay(walk, end)
            with no_other_generator(replay) if watched else nullcontext():
                again = _run(self._play, replay)
            if len(replay.draws) < len(walk.draws) or again != result:
                also = ", or it asks a wide draw for its type" if is_wide else ""
                raise impure(f"{walk.story()} gave {shown(result)} once and {shown(again)} another time{also}")
        return again

    def _too_many(self, paths: str) -> LimitError:
        return LimitError(
            f"the function has {paths} paths, past the limit of {self._limit:,}. If a loop redraws until a value "
            "fits, model it with solve; otherwise draw only what matters (sample, not shuffle), use Draws or Hands, "
            "or raise limit="
        )

    def _refuse_hopeless(self) -> None:
        """The widths along a random path multiply to the number of paths, on average (Knuth)."""
        sampler = random.Random(0)
        walks = [self._walk([], lambda fork: int(sampler.random() * len(fork.options)))[0] for _ in range(12)]
        estimate = min(math.prod(len(fork.options) for fork in walk.forks) for walk in walks)
        if estimate > 2 * self._limit:
            for walk in walks:  # A loop that often redraws looks like this too.
                self._refuse_endless(walk.forks)
            raise self._too_many(f"about {significant(estimate, 3).lstrip('≈')}")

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
        watched: list[tuple[Walk, Any]] = []
        ledger, deepest = Ledger(), 0
        with progress(None, "paths") as advance:
            for number in range(self._limit):
                walk, result = self._walk(forks)
                result = self._confirmed(walk, result, number < _WATCHED or number % 64 == 0)
                ledger.add(walk, result, walk.depth if self._loops else 0)
                if number < _WATCHED:
                    watched.append((walk, result))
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
        for turn in range(_WATCHED):
            self._confirmed(*watched[turn % len(watched)], watched=False)
        return ledger.distribution()


def explore(play: Callable[[random.Random], U], *, limit: int = 1_000_000) -> Distribution[U]:
    """The distribution of `play(rng)` for an ideal generator, over at most `limit` paths.

    >>> explore(lambda rng: rng.getrandbits(8) % 3)
    Distribution({0: 86, 1: 85, 2: 85})
    """
    check_rule(play)
    limit = whole(limit, "limit")
    with global_generators_untouched():
        try:
            return _Explorer(play, limit, loops=False).explore()
        except Endless:  # Watching for loops is several times slower, so it waits until there is one.
            pass
        return _Explorer(play, limit, loops=True).explore()
