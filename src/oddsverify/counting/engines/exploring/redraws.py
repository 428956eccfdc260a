"""Noticing that a `while` loop has come back to a checkpoint exactly as it was, so that the turn did not count.

That is so if, since the last visit, the frame has stayed inside the loop, every variable that may still
be read is as it was, and so is every object that those variables or the twin can reach. An object whose
inside cannot be seen, such as an iterator, may have changed. When in doubt the turn counts, and the run
goes on to the limit on draws.

A *checkpoint* is a place in the loop at which the interpreter holds nothing but the local variables. A *fork* is a
draw, or a question about an *open* draw, whose value has not been chosen. Such a question narrows the values that the
draw may have, which is a change too.
"""

import inspect
import random
from contextlib import suppress
from fractions import Fraction
from functools import partial
from types import BuiltinFunctionType, CellType, FrameType, FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from oddsverify.counting.engines.exploring.checkpoints import Checkpoint, checkpoints
from oddsverify.counting.engines.exploring.generator import IdealRandom
from oddsverify.counting.engines.exploring.open_numbers import OpenNumber
from oddsverify.counting.engines.exploring.walks import Walk
from oddsverify.counting.engines.guard import holders, known, wrappers
from oddsverify.counting.engines.guard.snapshots import Snapshot
from oddsverify.counting.engines.guard.tripwires import is_tripwire
from oddsverify.counting.engines.guard.twin import Twin
from oddsverify.counting.engines.guard.watching import ErrorWatch, Hook, is_users
from oddsverify.counting.libraries import is_class, is_library_class, is_library_function

_COMPARED_BY_VALUE = (int, bool, str, bytes, Fraction)  # Not float, since 0.0 equals -0.0.
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_RANDBELOW = vars(random.Random)["_randbelow_with_getrandbits"].__code__  # It redraws, and games do call it.
_UNSET = object()


class _CheckpointVisit(NamedTuple):
    """The state of a run when it passed a checkpoint."""

    depth: int  # How many forks lay behind it.
    variables: list[Any]  # The values of the live variables.
    objects: Snapshot  # Of all that those reach, and of what the run had changed in the twin.
    twin_was_unchanged: bool  # Whether the run had so far changed nothing in the twin.
    sealed_writes: int  # How many writes the twin's containers had reported.
    unseen_writes: int  # How many writes had gone where no snapshot looks, as into a cache that lasts for one run.
    draw_sizes: list[int]  # How many values were left to each open draw.


class _HiddenContents(Exception):
    """An object may hold state that cannot be seen."""


class RedrawWatch:
    """A trace hook that sets a walk's `loops_back_to` when a loop starts over. It passes errors on to `errors`."""

    def __init__(self, walk: Walk, twin: Twin, errors: ErrorWatch) -> None:
        self._walk = walk
        self._twin = twin
        self._errors = errors

    def entered(self, frame: FrameType, event: str, argument: Any) -> Hook | None:
        """Give the hook for a frame that is being entered, or None if it needs no watching."""
        if not is_users(frame) and frame.f_code is not _RANDBELOW:
            return None
        # While a generator is suspended, its caller goes on, so no turn of it can be said not to count.
        points = {} if frame.f_code.co_flags & _RESUMABLE else checkpoints(frame.f_code)
        if not points:
            return self._errors.entered(frame, event, argument) if self._twin.has_handlers else None
        visits: dict[int, _CheckpointVisit] = {}  # The last visit to each checkpoint, by its offset.

        def stepped(frame: FrameType, event: str, argument: Any) -> Hook:
            """Take one event of this frame: pass on an error, or compare the run at a checkpoint."""
            offset = frame.f_lasti
            for visited in list(visits):
                if offset not in points[visited].span:  # The frame has left that loop.
                    del visits[visited]
            if event == "exception":
                self._errors.stepped(frame, event, argument)
            elif event != "return" and offset in points:
                self._pass_checkpoint(frame, points[offset], visits)
            return stepped

        if any(point.is_mid_line for point in points.values()):
            frame.f_trace = stepped  # This must come first, or the next line has no effect.
            frame.f_trace_opcodes = True
        return stepped

    def _pass_checkpoint(self, frame: FrameType, point: Checkpoint, visits: dict[int, _CheckpointVisit]) -> None:
        """Compare the run with its last visit to the checkpoint where it stands, and record this visit instead."""
        local_values = frame.f_locals
        variables = [local_values.get(name, _UNSET) for name in point.live]
        last_visit = visits.pop(frame.f_lasti, None)
        if self._walk.loops_back_to is None and last_visit and self._is_as_at(last_visit, variables):
            self._walk.loop_back(last_visit.depth)
        with suppress(_HiddenContents):  # With no record of this visit, the next turn counts.
            visits[frame.f_lasti] = self._record_visit(variables)

    def _record_visit(self, variables: list[Any]) -> _CheckpointVisit:
        """Record the state of the run. Raises `_HiddenContents` if some of it cannot be seen."""
        twin = self._twin
        objects = Snapshot(written=[])
        changes = twin.snapshot.changes()
        if changes:  # The twin's own snapshot is of the start of the run, so it cannot serve.
            for holder in twin.snapshot.suspects():
                objects.add(holder)

        waiting = [*variables, *(change.after for change in changes)]
        seen = set()
        while waiting:
            thing = waiting.pop()
            # Only what this run has made needs a record here. The twin's own objects are in its snapshot, and the rest
            # cannot change.
            if type(thing) in known.ATOMS or id(thing) in seen or twin.owns(thing) or known.is_shared(thing):
                continue
            seen.add(id(thing))
            if not _is_inert(thing):
                waiting += _held_by(thing)
                objects.add(thing)

        return _CheckpointVisit(
            depth=self._walk.depth,
            variables=variables,
            objects=objects,
            twin_was_unchanged=not changes,
            sealed_writes=len(twin.written),
            unseen_writes=twin.unseen_writes,
            draw_sizes=[draw.domain.size for draw in self._walk.open_draws],
        )

    def _is_as_at(self, visit: _CheckpointVisit, variables: list[Any]) -> bool:
        """Tell whether the run has drawn since an earlier visit, and yet is in the very same state."""
        twin = self._twin
        # Draws that were opened since the visit are left out, since the next turn makes its own.
        earlier_draws = zip(self._walk.open_draws, visit.draw_sizes, strict=False)
        return (
            visit.depth < self._walk.depth
            and all(map(_is_same_value, visit.variables, variables))
            and all(draw.domain.size == size for draw, size in earlier_draws)
            and visit.sealed_writes == len(twin.written)
            and visit.unseen_writes == twin.unseen_writes
            and (not visit.twin_was_unchanged or twin.is_unchanged())
            and not visit.objects.changes(thorough=True)
        )


def _is_same_value(before: Any, now: Any) -> bool:
    """Tell whether a variable holds the same object as before, or an equal one that no code could tell from it."""
    if before is now:
        return True
    return type(before) is type(now) and type(before) in _COMPARED_BY_VALUE and before == now


def _is_inert(thing: Any) -> bool:
    """Tell whether a game has no way to keep anything in an object. The narrowing of a draw is checked separately."""
    if type(thing) is FunctionType:
        return is_library_function(thing)
    if is_class(thing):
        return is_library_class(thing)
    return type(thing) in (OpenNumber, IdealRandom) or is_tripwire(thing)


def _held_by(thing: Any) -> list[Any]:
    """List what an object that the run has made holds. Raises `_HiddenContents` if that cannot be seen."""
    kind = type(thing)
    if kind is FunctionType:
        cells = thing.__closure__ or ()
        defaults = thing.__defaults__ or ()
        keyword_defaults = thing.__kwdefaults__ or {}
        return [*cells, *defaults, *keyword_defaults.values(), *vars(thing).values()]
    if kind in (partial, MethodType, BuiltinFunctionType):
        return wrappers.parts_of(thing)
    if kind is np.ndarray:
        if thing.dtype.hasobject:
            raise _HiddenContents
        return []
    if kind is CellType or known.is_transparent(kind):
        return [kind, *holders.items_of(thing), *holders.attributes_of(thing).values()]
    raise _HiddenContents
