"""`explore`: choosing which draws to leave open, and searching the paths as often as the function's state requires.

A draw is either *listed*, with a path for each value, or left *open*: the function then gets a stand-in, and the path
forks only on its comparisons. A draw of more than `WIDE` values is *wide*, and any other *narrow*. A *plan* says which
draws to list. A *memo* is a cache of the function's that fills as it runs.

To *survey* a plan is to estimate its number of paths from a few random ones. The function's *traits* are what has been
learnt of it so far, such as its memos and whether it loops. They are handed on from each search to the next.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution, U
from oddsverify.counting.engines.exploring.answers import Answers
from oddsverify.counting.engines.exploring.generator import WIDE, GameFunction
from oddsverify.counting.engines.exploring.kept_state import keeps_state
from oddsverify.counting.engines.exploring.search import PathSearch
from oddsverify.counting.engines.exploring.trials import StartOver
from oddsverify.counting.engines.exploring.twin import GameTraits
from oddsverify.counting.engines.exploring.walks import EndlessRun, SearchPlan, TooManyPaths
from oddsverify.counting.engines.guard.bytecode import why_unreadable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError

T = TypeVar("T")

# Up to so many paths, it is quicker to follow them all than to survey two plans and compare them.
FEW_PATHS = 1000
_COST_OF_OPEN_DRAWS = 3  # A path with open draws takes about as long as so many with real numbers.


def explore(play: Callable[[random.Random], U], *, limit: int = 1_000_000) -> Distribution[U]:
    """The distribution of `play(rng)` for an ideal generator, over at most `limit` paths.

    `rng` has the methods of `random.Random`.

    Raises `OddsError` for a function that has other randomness, or state that could change the odds, and `LimitError`
    if it needs too many paths. Each says what to do.

    >>> explore(lambda rng: rng.getrandbits(8) % 3)
    Distribution({0: 86, 1: 85, 2: 85})
    """
    check_rule(play)
    limit = whole(limit, "limit")
    traits = GameTraits()
    try:
        counts, plan = _count_by_best_plan(play, traits, limit)
        _check_memos(play, traits, plan, counts)
    except Unsafe as unsafe:
        raise OddsError(
            f"explore cannot rule out other randomness or state, as {unsafe}: take every draw from the generator "
            "that the function is given, start each run afresh, and apply any other step to the result with .map"
        ) from None
    return counts


def _count_by_best_plan(play: GameFunction, traits: GameTraits, limit: int) -> tuple[Distribution[Any], SearchPlan]:
    """Give the distribution, and the plan that counted it.

    A wide draw is always left open. A narrow one is listed, since real numbers are quicker and all code can take
    them, unless leaving it open saves many paths.

    So listing is tried first, for a few paths. If there are more, random walks estimate the paths of each plan. Opening
    is chosen if it looks quicker, or if listing may pass the limit, and each plan falls back on the other where that
    could help.
    """
    # `limit` is the user's, and `most_paths` is where one search stops. A draw of up to `most_listed` values is listed.
    # `Answers` is an empty cache for the comparisons that are made on open draws.
    listing = SearchPlan(limit, most_paths=limit, most_listed=WIDE, answers=Answers())
    # A draw of two values is still listed, since a question that tells them apart would fork two ways anyway.
    opening = SearchPlan(limit, most_paths=limit, most_listed=2, answers=Answers())
    count = partial(_search, play, traits, PathSearch.count)
    survey = partial(_search, play, traits, PathSearch.survey)

    with suppress(TooManyPaths):
        return count(listing._replace(most_paths=min(limit, FEW_PATHS))), listing

    paths, can_open = survey(listing)  # It `can_open` if some listed draw is of a kind that has a stand-in.
    if can_open:
        try:
            is_near_limit = 2 * paths > limit  # The estimate is rough, so half the limit counts as near.
            if is_near_limit or _COST_OF_OPEN_DRAWS * survey(opening).paths < paths:
                return count(opening), opening
        except (OddsError, Unsafe) as error:
            # If opening takes too many paths, listing would take more. And an error in the game is there under any
            # plan. Only a refusal that comes of the stand-ins is a reason to list after all.
            is_the_games_own = error.__cause__ is not None  # An error that the game raised is given as the cause.
            if isinstance(error, TooManyPaths) or is_the_games_own:
                raise
            can_open = False  # The code cannot take a stand-in.
    try:
        return count(listing), listing
    except TooManyPaths:
        if not can_open:
            raise
    return count(opening), opening  # The survey's estimate was too low.


def _search(play: GameFunction, traits: GameTraits, work: Callable[[PathSearch], T], plan: SearchPlan) -> T:
    """Do some work with a new search, and begin again whenever it learns something that makes its runs void.

    A run that seems endless turns on the watch for loops that redraw, which is too slow to have from the start. Raises
    `EndlessRun` if that watch was on already, or cannot work on this Python.
    """
    while True:
        try:
            return work(PathSearch(play, traits, plan))
        except StartOver:
            pass  # What was learnt is in the `traits`, so the next search does not stop for it again.
        except EndlessRun as endless:
            if reason := why_unreadable():  # The watch reads bytecode, which differs between versions of Python.
                raise EndlessRun(f"{endless}. No loop is solved here, as {reason}") from None
            if traits.has_loops:
                raise
            traits.has_loops = True  # This turns the watch on.


def _check_memos(play: GameFunction, traits: GameTraits, plan: SearchPlan, counts: Distribution[Any]) -> None:
    """Raise `Unsafe` unless the chances in `counts` stay the same as the function's memos fill.

    The first search had the memos as they were at the start, and a second has them full. A *latch* is a variable that
    only some runs set. With two, one may be set without the other, and neither search sees that state.
    """
    memos = traits.kept.memos
    latches = memos.latches()
    if len(latches) > 1:
        raise Unsafe(keeps_state(" and ".join(latches)))
    if not memos.names:
        return
    # The first search ran the real function down every path, which filled its memos. With this set, the next search
    # starts from them as they are now, and not as they were before `explore` began.
    memos.are_full = True
    later = _search(play, traits, PathSearch.count, plan)
    for result, ways in counts.items():
        has_same_chance = later.get(result, 0) * counts.total == ways * later.total  # The totals may differ.
        if not has_same_chance:
            raise Unsafe(keeps_state(" or ".join(sorted(memos.names.values()))))
