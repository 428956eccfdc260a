"""One run of a game's code, which takes one option at each fork.

A `Walk` is a trial run that finds a path. A `Replay` repeats that path for the real function.

A *fork* is a point at which the path can go several ways. A draw of few values is a fork with an option for each. A
draw of many stays *open*: its value is not chosen, and each question that the game asks of it is a fork among the
answers.

Once the game has dropped every stand-in for a draw, it can ask no more, and the draw is *closed*. Nothing that the game
then holds tells the draw's remaining values apart. So later walks that begin in the same way give the game the first of
those values, which is many times quicker than a stand-in.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, final

from oddsverify.counting.engines.exploring.advice import ENDLESS, LONG_SCAN
from oddsverify.counting.engines.exploring.answers import Answers
from oddsverify.counting.engines.exploring.domains import Domain
from oddsverify.counting.engines.exploring.fork_options import OptionLister
from oddsverify.errors import LimitError, OddsError, short_repr

MAX_FORKS = 1000  # A run with more is taken to be endless. A higher limit would be slower to refuse one that is.
RANDOM_VALUES = 2**53  # `random()` is an integer below this, divided by this.
_DRAWS_IN_STORY = 12  # A message shows only so many draws.
_NO_FORKS: Iterator[Any] = iter(())

GeneratorCall = tuple[Any, ...]  # The name of a method of the generator and its arguments, such as ("randrange", 1, 7).
MadeDraw = tuple[GeneratorCall, Any]  # A call, with its value or its `OpenDraw`.


class SearchPlan(NamedTuple):
    """The settings of one search."""

    limit: int  # The user's limit on paths.
    most_paths: int  # How many this search follows, which may be fewer.
    most_listed: int  # A draw of up to so many values has an option for each. A draw of more stays open.
    answers: Answers


class EndOfRun(BaseException):
    """Ends a run. It is no `Exception`, so that the game's own handlers let it pass."""


class TooManyPaths(LimitError):
    """A function has more paths than the plan allows."""


class EndlessRun(LimitError):
    """A run does not stop drawing."""


@dataclass(slots=True)
class DrawFork:
    """A fork on the current path, with its options. It is a draw, or a question about an open draw."""

    label: object  # What the game asked for here, which must be the same in every run.
    options: Sequence[Any]
    weights: Sequence[int] | None
    ways_before: int  # The ways of the path up to here, leaving out those of any draw that this fork asks about.
    path_total: int  # The product of the totals of the forks so far, this one included.
    taking: int = 0  # The index of the option on the current path.
    taken: tuple[Any, Any] = (None, None)  # The label with that option, which every walk through the fork needs.
    closed: ClosedDraw | None = None  # For the fork that opens a draw: how that draw was last closed.

    def take(self, index: int) -> None:
        """Lead the current path through the option at this index."""
        self.taking = index
        self.taken = self.label, self.options[index]


class DrawHold:
    """What each stand-in for a draw holds, so that it is freed when the last of them is."""

    __slots__ = ("__weakref__",)


@dataclass(slots=True, eq=False)
class OpenDraw:
    """A draw whose value has not been chosen. Its `domain` narrows as the game asks questions about it."""

    domain: Domain
    position: int  # The index of its fork in the path.
    questions: int = 0  # How many forks have been about it since.
    # Whether a real value in its place would leave all other forks as they are. That needs its own forks to stand
    # together, and its stand-ins never to have met those of another draw.
    can_close: bool = True
    is_closed: bool = False
    _hold: weakref.ref[DrawHold] | None = None

    def hold(self) -> DrawHold:
        """Give the object that a new stand-in for this draw must keep."""
        hold = self._hold() if self._hold else None
        if hold is None:
            hold = DrawHold()
            self._hold = weakref.ref(hold)
        return hold

    def is_held(self) -> bool:
        """Tell whether any stand-in for this draw still exists."""
        return self._hold is not None and self._hold() is not None


@dataclass(slots=True)
class ClosedDraw:
    """A `draw` that had no stand-in left when its walk came to `later_fork`, which has the index `later_position`.

    It serves for as long as that very fork is on the path, since until then no earlier fork takes another option.
    """

    draw: OpenDraw
    later_fork: DrawFork
    later_position: int


def impure(evidence: str) -> OddsError:
    """Give the error for a function that does not depend on its generator alone."""
    return OddsError(
        f"the function uses other randomness or keeps state between runs ({evidence}): "
        "take every draw from the generator that it is given, and start each run afresh"
    )


class GameRun:
    """What a walk and a replay share: the record of their draws, and the way that they end with an error."""

    error: OddsError | None = None
    answers: Answers

    def draws_made(self) -> Sequence[MadeDraw]:
        """Give the draws so far."""
        raise NotImplementedError

    def stop(self, error: OddsError) -> NoReturn:
        """End the run with an error. It is remembered, in case a bare `except` swallows the `EndOfRun`."""
        self.error = self.error or error
        raise EndOfRun

    def diverged(self) -> OddsError:
        """Give the error for a run that has had the same draws as an earlier one, and then did something else."""
        return impure(f"after {self.story()} it did not go on as before")

    def story(self) -> str:
        """Describe the draws so far for a message, as in "randrange(1, 7) → 6, random() → 0.0 to 0.25"."""
        draws = self.draws_made()
        descriptions = [_describe_draw(call, value) for call, value in draws[:_DRAWS_IN_STORY]]
        if len(draws) > _DRAWS_IN_STORY:
            descriptions.append("…")
        return ", ".join(descriptions) or "no draw"


def _describe_draw(call: GeneratorCall, value: Any) -> str:
    """Describe one call and its value. An open draw is shown as the least and the most that it may still be."""
    method, *arguments = call
    if isinstance(value, OpenDraw):
        domain = value.domain
        if method == "random":
            value = f"{domain.first / RANDOM_VALUES} to {domain.last / RANDOM_VALUES}"
        else:
            value = f"{domain.first} to {domain.last}"
    shown_arguments = ", ".join(short_repr(argument, 30) for argument in arguments)
    return f"{method}({shown_arguments}) → {value}"


class Walk(GameRun):
    """A trial run that follows `forks` as far as they go, and then adds new ones to that list.

    At a new fork it takes the option that `pick` gives, or else the first.
    """

    _has_ended = False
    loops_back_to: int | None = None
    # These three are copied from the `GameTraits` before the run.
    why_no_stand_ins: str | None = None  # The reason that the game must get real numbers, if there is one.
    compares_identities = False  # Whether it may use `is` on a number, so that small integers must be real.
    has_loops = False  # The watch on loops counts forks as they are passed, so no draw is closed under it.

    def __init__(self, forks: list[DrawFork], plan: SearchPlan, pick: Callable[[DrawFork], int] | None = None) -> None:
        self.forks = forks
        self.limit = plan.limit
        self.most_listed = plan.most_listed
        self.answers = plan.answers
        self._pick = pick
        self._known_forks: Iterator[DrawFork] = iter(forks)
        self.depth = 0  # How many forks it has passed.
        self.draws: list[MadeDraw] = []
        self.open_draws: list[OpenDraw] = []  # Those for which this walk made a stand-in.
        self.has_open_draws = False  # Here, a draw that an earlier walk has closed counts too.

    def loop_back(self, depth: int) -> None:
        """Record that the run is back where it was after so many forks. It then ends at its next fork."""
        self.loops_back_to = depth
        self._known_forks = _NO_FORKS

    def end(self) -> None:
        """Record that the game has returned, after which no draw of this run may be used."""
        self._has_ended = True
        self._known_forks = _NO_FORKS

    def draws_made(self) -> Sequence[MadeDraw]:
        """Give the draws so far."""
        return self.draws

    def draw(self, call: GeneratorCall, options: OptionLister) -> Any:
        """Give the value of a draw whose every value is an option of its fork."""
        # Each kind of fork has these first lines written out, since a search spends most of its time in them.
        fork = next(self._known_forks, None)
        if fork is None or fork.label != call:
            fork = self._new_fork(fork, call, options)
        self.depth += 1
        self.draws.append(fork.taken)
        return fork.taken[1]

    def ask(self, draw: OpenDraw, label: object, options: OptionLister) -> Any:
        """Fork on a question about an open draw, narrow the draw to this path's part, and give this path's answer."""
        fork = next(self._known_forks, None)
        if fork is None or fork.label != label:
            fork = self._new_fork(fork, label, options, ways_to_share=draw.domain.size)
        draw.questions += 1
        if self.depth != draw.position + draw.questions:
            draw.can_close = False
        self.depth += 1
        answer, draw.domain = fork.taken[1]
        return answer

    def _new_fork(
        self, expected: DrawFork | None, label: object, options: OptionLister, ways_to_share: int = 1
    ) -> DrawFork:
        """Append a new fork, choose its option, and give it. A question has its draw's values as `ways_to_share`.

        The run ends instead if it has looped back. It ends with an error if an earlier run met the `expected` fork
        here, and with `EndlessRun` past `MAX_FORKS`.
        """
        if self.loops_back_to is not None:
            raise EndOfRun
        if self._has_ended:
            raise impure("a draw was used after its run had ended")
        if expected is not None:
            self.stop(self.diverged())
        if self.depth == MAX_FORKS:
            advice = LONG_SCAN if 10 * len(self.draws) < MAX_FORKS else ENDLESS
            problem = f"one run makes more than {MAX_FORKS:,} draws and comparisons of them ({self.story()})"
            self.stop(EndlessRun(f"{problem}. {advice}"))
        listed, weights, total = options(label)
        ways_before, total_before = self.chance()
        fork = DrawFork(label, listed, weights, ways_before // ways_to_share, total_before * total)
        self.forks.append(fork)
        fork.take(self._pick(fork) if self._pick else 0)
        if self.open_draws and not self.has_loops:
            self._close_dropped_draws(fork)
        return fork

    def _close_dropped_draws(self, new_fork: DrawFork) -> None:
        """Close each draw that the game can no longer ask about, for the later walks that come to this new fork."""
        for draw in self.open_draws:
            if not draw.is_closed and draw.can_close and not draw.is_held():
                draw.is_closed = True
                self.forks[draw.position].closed = ClosedDraw(draw, new_fork, self.depth)

    def open_draw(self, call: GeneratorCall, whole_domain: OptionLister) -> OpenDraw:
        """Begin a draw that stays open. Its fork has a single option, which is the domain of all its values.

        If an earlier walk closed the draw on this same path, that draw is given, and its questions are passed over.
        """
        fork = next(self._known_forks, None)
        if fork is None or fork.label != call:
            fork = self._new_fork(fork, call, whole_domain)
        self.has_open_draws = True
        closed = fork.closed
        forks = self.forks
        if closed and closed.later_position < len(forks) and forks[closed.later_position] is closed.later_fork:
            draw = closed.draw
            if draw.questions == 1:  # This is the usual case, and a loop would take several times as long.
                next(self._known_forks)
            else:
                for _ in range(draw.questions):
                    next(self._known_forks)
        else:
            draw = OpenDraw(fork.taken[1], self.depth)
            self.open_draws.append(draw)
        self.depth += 1 + draw.questions
        self.draws.append((call, draw))
        return draw

    def chance(self) -> tuple[int, int]:
        """Give the path's ways, and out of how many. The ways of an open draw are the values that it has left."""
        if not self.forks:
            return 1, 1
        last = self.forks[-1]
        ways = last.ways_before * last.weights[last.taking] if last.weights else last.ways_before
        return ways, last.path_total


@final
class Replay(GameRun):
    """Repeats a walk with real numbers. Each open draw takes the first of the values left to it, or the last."""

    def __init__(self, walk: Walk, at_last: bool = False) -> None:
        self.answers = walk.answers
        self._script = walk.draws
        self._at_last = at_last
        self.most_listed = RANDOM_VALUES  # It leaves no draw open, so any large number would do.
        self.draw_count = 0

    def draws_made(self) -> Sequence[MadeDraw]:
        """Give the draws so far."""
        return self._script[: self.draw_count]

    def draw(self, call: GeneratorCall, options: object = None) -> Any:
        """Give the value of the walk's next draw, which must have been this very call. No `options` are needed."""
        try:
            scripted_call, value = self._script[self.draw_count]
        except IndexError:
            scripted_call = ()
        if scripted_call != call:
            self.stop(self.diverged())
        self.draw_count += 1
        if type(value) is OpenDraw:
            return value.domain.last if self._at_last else value.domain.first
        return value
