"""Visiting every path of a function of a random generator, by running it again and again."""

import math
import pickle
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from oddsverify.arithmetic.printing import significant
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution, U, in_order, unhashable
from oddsverify.counting.exploring.generator import IdealRandom
from oddsverify.counting.exploring.lazy import SUPPORTED, Lazy
from oddsverify.counting.exploring.walks import Fork, Replay, Run, Stop, Walk, Wide, impure
from oddsverify.counting.rules import check_rule
from oddsverify.counting.running import progress
from oddsverify.errors import LimitError, OddsError, shown

_WATCHED = 200  # The first paths are watched closely, and run once more at the very end.

Play = Callable[[random.Random], Any]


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


@contextmanager
def _watching(run: Run) -> Iterator[None]:
    """Notice a call of any real generator, even if its result happens not to matter in this run."""

    def noticed(frame: Any, event: str, called: Any) -> None:
        if event == "c_call" and (
            called.__name__ == "urandom"
            or (called.__name__ in ("random", "getrandbits") and isinstance(called.__self__, random.Random))
        ):
            run.error = run.error or impure(f"it calls {called.__name__}() outside the generator")

    if sys.getprofile():  # Someone's profiler comes first; the other checks remain.
        yield
        return
    sys.setprofile(noticed)
    try:
        yield
    finally:
        sys.setprofile(None)


def _confirmed(play: Play, walk: Walk, result: Any, watched: bool) -> Any:
    """The result, which real numbers at both ends of every wide draw must give again."""
    is_wide = any(isinstance(value, Wide) for _, value in walk.draws)
    for end in (0, -1) if is_wide else (0,):
        replay = Replay(walk, end)
        if watched:
            with _watching(replay):
                again = _run(play, replay)
        else:
            again = _run(play, replay)
        if len(replay.draws) < len(walk.draws) or again != result:
            also = ", or it asks a wide draw for its type" if is_wide else ""
            raise impure(f"{walk.story()} gave {shown(result)} once and {shown(again)} another time{also}")
    return again


def _global_states() -> tuple[Any, ...]:
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def _too_many(paths: str, limit: int) -> LimitError:
    return LimitError(
        f"the function has {paths} paths, past the limit of {limit:,}. If a loop redraws until a value fits, model it "
        "with solve; otherwise draw only what matters (sample, not shuffle), use Draws or Hands, or raise limit="
    )


def _refuse_hopeless(play: Play, limit: int) -> None:
    """The widths along a random path multiply to the number of paths, on average (Knuth)."""
    sampler, estimates = random.Random(0), []
    for _ in range(12):
        forks: list[Fork] = []
        _run(play, Walk(forks, limit, lambda fork: sampler.randrange(len(fork.options))))
        estimates.append(math.prod(len(fork.options) for fork in forks))
    if min(estimates) > 2 * limit:
        raise _too_many(f"about {significant(min(estimates), 3).lstrip('≈')}", limit)


def _refuse_endless(play: Play, forks: list[Fork], limit: int) -> None:
    """Repeat the draws that led this deep. If that never ends the run, the walk says so now, not hours later."""
    for period in range(1, min(len(forks), 5)):
        for end in range(max(period, len(forks) - period), len(forks)):
            again = [replace(fork) for fork in forks[:end]]
            _run(play, Walk(again, limit, lambda fork: again[-1 - period].taking % len(fork.options)))  # noqa: B023


def explore(play: Callable[[random.Random], U], *, limit: int = 1_000_000) -> Distribution[U]:
    """The distribution of `play(rng)` for an ideal generator, over at most `limit` paths.

    >>> explore(lambda rng: rng.getrandbits(8) % 3)
    Distribution({0: 86, 1: 85, 2: 85})
    """
    check_rule(play)
    limit, states = whole(limit, "limit"), _global_states()
    _refuse_hopeless(play, limit)
    by_denominator: dict[int, Counter[U]] = {}
    forks: list[Fork] = []
    watched: list[tuple[Walk, Any]] = []
    deepest = 0
    with progress(None, "paths") as advance:
        for number in range(limit):
            walk = Walk(forks, limit)
            result = _run(play, walk)
            walk.over = True
            if walk.depth < len(forks):
                raise impure(f"after {walk.story()} it did not go on as before")
            result = _confirmed(play, walk, result, number < _WATCHED or number % 64 == 0)
            if walk.out_of not in by_denominator:
                by_denominator[walk.out_of] = Counter()
            by_denominator[walk.out_of][result] += walk.ways
            if number < _WATCHED:
                watched.append((walk, result))
            if walk.depth > deepest:
                deepest = walk.depth
                _refuse_endless(play, forks, limit)
            while forks and forks[-1].taking + 1 == len(forks[-1].options):
                forks.pop()
            if not forks:
                break
            forks[-1].taking += 1
            advance(1)
        else:
            raise _too_many(f"more than {limit:,}", limit)
    for turn in range(_WATCHED):
        _confirmed(play, *watched[turn % len(watched)], watched=False)
    if _global_states() != states:
        raise impure("it draws from the global generator of random or numpy")
    scale = math.lcm(*by_denominator)
    counts: Counter[U] = Counter()
    for denominator, part in by_denominator.items():
        counts.update({result: ways * (scale // denominator) for result, ways in part.items()})
    return Distribution(in_order(counts))
