"""Trial runs of a game's twin, each from the same state.

`explore` runs a user's function once for each path through its random draws. One such run is a *walk*, and a *replay*
repeats it with the real function on real numbers. A draw of very many values is *wide*, and is left *open*: the
function gets a stand-in for its value. The chances are right only if no run affects the next, so whatever a run
writes is noted and undone. Three kinds of such state are harmless:

- A *counter* is added to and never consulted. The twin has a write-only stand-in for it.
- A *scratch* variable is set in each run before it is read. The twin goes without it, so reading it first fails.
- A *memo* is a cache that only gains entries. One that a single run fills whole is a *table*.

A *sealed* container announces each write, which saves comparing it after every run. Code in C can write to it
unannounced, and only a thorough comparison finds that.
"""

from functools import partial
from typing import Any

from oddsverify.counting.engines.exploring.advice import SUPPORTED
from oddsverify.counting.engines.exploring.generator import GameFunction, run_on
from oddsverify.counting.engines.exploring.kept_state import keeps_state
from oddsverify.counting.engines.exploring.memos import is_fill, is_table
from oddsverify.counting.engines.exploring.redraws import RedrawWatch
from oddsverify.counting.engines.exploring.twin import ExploringTwin, GameTraits
from oddsverify.counting.engines.exploring.walks import Replay, Walk
from oddsverify.counting.engines.guard.bytecode import why_unreadable
from oddsverify.counting.engines.guard.snapshots import Change, Sealed
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.guard.watching import ErrorWatch, watched
from oddsverify.errors import OddsError, short_repr

_MOST_FRESH_TWINS = 3  # Copying is slow, and a function might build another table on every path.
_MISSING_VARIABLE = (AttributeError, NameError)  # Reading a scratch variable raises these, as the twin goes without it.


class StartOver(Exception):
    """Something has been learnt of the function that makes the runs so far void. The `GameTraits` now have it."""


class TrialRunner:
    """Makes the trial runs of one search on a `twin`, and adds what they show to the `traits`."""

    def __init__(self, play: GameFunction, traits: GameTraits) -> None:
        self._play = play
        self._traits = traits
        # Stand-ins are safe only where this Python's bytecode can be read. A reason from an earlier search still holds.
        traits.why_no_stand_ins = traits.why_no_stand_ins or why_unreadable()
        traits.kept.memos.start_over()
        self._fresh_twins = 0
        self._make_twin()

    def run(self, walk: Walk) -> Any:
        """Give the result of one trial run, and put the twin back as it was.

        Raises `StartOver` if the run shows a new trait, `Unsafe` if the function has other randomness or state that
        may matter, and `OddsError` if the function fails or cannot be followed.
        """
        traits = self._traits
        twin = self.twin
        walk.why_no_stand_ins = traits.why_no_stand_ins
        walk.compares_identities = traits.compares_identities
        walk.has_loops = traits.has_loops
        errors = self._error_watch() if traits.has_loops or traits.has_handlers else None
        result = None
        failure = None
        try:
            result = self._run_watched(walk, errors) if errors else run_on(self._trial_play, walk)
        except OddsError as error:
            failure = error
        walk.end()

        twin.alarm.check()  # The game may have caught the error that a tripwire raised.
        traits.kept.memos.count_run()
        if twin.is_faithful and twin.is_read_only and not (twin.written or failure or errors):
            return result
        # A run must fill what it missed in a memo, unless an error or a loop cut it short before it could.
        if not failure and walk.loops_back_to is None:
            twin.check_memos()
        if changes := twin.snapshot.changes():
            self._note_and_undo(changes)
        twin.end_run()
        if vars(traits) != self._traits_of_twin:  # The run has reached a function of another module, and so copied it.
            raise StartOver
        if failure:
            self.finish()  # A write that went unannounced may be the cause.
            is_from_game = failure.__cause__ is not None  # `run_on` gives the game's own error as the cause.
            if is_from_game and not self._really_fails(walk):
                raise self._blame_twin(failure, walk)
            raise failure
        if errors and errors.seen:
            self._check_caught_errors(errors, walk)
        return result

    def catch_up(self) -> None:
        """Copy the real function afresh if trial runs have been building a table. Call this after a replay.

        Each trial's table is undone, and so is built again by the next. The replay has built the real function's table
        for good, so a new twin starts with it.
        """
        if self._has_built_table and self._fresh_twins < _MOST_FRESH_TWINS:
            self._fresh_twins += 1
            self._make_twin()

    def finish(self) -> None:
        """Compare the twin thoroughly with how it began, which is too slow to do after every run.

        Call this after the last run. Raises `StartOver` if a run has written to a container unannounced, since that
        write was never undone, and later runs may have seen it.
        """
        unannounced = self.twin.snapshot.changes(thorough=True)
        if not unannounced:
            return
        # The next twin leaves these containers unsealed, so that each run's writes to them are seen and noted.
        self._traits.unsealed |= {id(self.twin.original(change.holder)) for change in unannounced}
        # Unsealing does nothing for a large array, which was never sealed. So that is noted as state now.
        self._note_and_undo([change for change in unannounced if not isinstance(change.holder, Sealed)])
        raise StartOver

    def _make_twin(self) -> None:
        """Make a new twin of the real function as it is now, in the way that the traits say."""
        self.twin = ExploringTwin(self._traits)
        self._trial_play = self.twin.copy(self._play, "the function")
        self._traits_of_twin = dict(vars(self._traits))
        self._has_built_table = False

    def _error_watch(self) -> ErrorWatch:
        """Give a watch for the errors that the twin alone may cause, and that the game may catch."""
        return ErrorWatch(TypeError, *_MISSING_VARIABLE) if self._traits.kept.scratch else ErrorWatch(TypeError)

    def _run_watched(self, walk: Walk, errors: ErrorWatch) -> Any:
        """Run the twin's function, under a trace hook that watches its errors, and its loops if it has any."""
        play = partial(run_on, self._trial_play, walk)
        if self._traits.has_loops:
            return watched(play, RedrawWatch(walk, self.twin, errors).entered)
        return watched(play, errors.entered)

    def _note_and_undo(self, changes: list[Change]) -> None:
        """Record each change as one to a counter, a scratch variable or a memo, and put the twin back as it was.

        Raises `StartOver` if one is newly found state that this twin was not made to watch.
        """
        kept = self._traits.kept
        twin = self.twin
        must_start_over = False
        for change in changes:
            twin.is_faithful = False
            must_start_over |= kept.note(change, twin.original(change.holder), twin.describe(change))
        if must_start_over:
            raise StartOver
        if not kept.memos.are_full and any(is_fill(change) and is_table(change) for change in changes):
            self._has_built_table = True
        twin.snapshot.undo(changes)

    def _check_caught_errors(self, errors: ErrorWatch, walk: Walk) -> None:
        """Raise `Unsafe` or `OddsError` if an error that the game has caught may be the twin's doing."""
        kept = self._traits.kept
        may_have_read_scratch = not errors.seen.isdisjoint(_MISSING_VARIABLE)
        # The only other error watched is TypeError, which the stand-in for a counter or for an open draw can cause.
        if kept.counters or may_have_read_scratch:
            raise Unsafe(keeps_state(kept.names()))
        if walk.has_open_draws:
            problem = "the function caught a TypeError, perhaps a wide draw's"
            raise OddsError(f"after {walk.story()}, {problem}. {SUPPORTED}")

    def _really_fails(self, walk: Walk) -> bool:
        """Tell whether the real function raises an error of its own on this path."""
        try:
            run_on(self._play, Replay(walk))
        except OddsError as error:
            return error.__cause__ is not None
        return False

    def _blame_twin(self, failure: OddsError, walk: Walk) -> Unsafe | OddsError:
        """Give the error to raise for a failure that a trial run has, and the real function does not.

        The cause is then some way in which the twin differs: the state that it hides, or else an open draw's stand-in.
        """
        if names := self._traits.kept.names():
            return Unsafe(keeps_state(names))
        if isinstance(failure.__cause__, TypeError) and walk.has_open_draws:
            return OddsError(f"after {walk.story()}, a wide draw caused {short_repr(failure.__cause__)}. {SUPPORTED}")
        return Unsafe(f"a trial on a copy of it raised {short_repr(failure.__cause__)}")
