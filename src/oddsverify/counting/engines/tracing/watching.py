"""Watching a traced call for an endless loop, and for errors that its stand-ins may have caused."""

from collections.abc import Callable
from types import FrameType
from typing import Any

from oddsverify.counting.engines.guard.tripwires import Alarm, Unsafe
from oddsverify.counting.engines.guard.watching import ErrorWatch, Hook, is_users, watched

# An outcome that cannot happen may loop for ever, where the real rule never would.
MAX_LINES = 200_000


class Watch(ErrorWatch):
    def __init__(self, alarm: Alarm) -> None:
        super().__init__(TypeError, AttributeError)
        self._alarm, self._lines = alarm, 0

    @property
    def doubt(self) -> str | None:
        return "it met a TypeError or an AttributeError that may come from the tracing" if self.seen else None

    def call(self, function: Callable[[], Any]) -> Any:
        return watched(function, self.entered)

    def entered(self, frame: FrameType, event: str, argument: Any) -> Hook | None:
        return self.stepped if is_users(frame) else None

    def stepped(self, frame: FrameType, event: str, argument: Any) -> Hook:
        self._lines += 1
        if self._lines > MAX_LINES:
            self._alarm.trip(f"one call runs more than {MAX_LINES:,} lines")
        if event == "exception" and issubclass(argument[0], Unsafe):
            self._alarm.trip(str(argument[1]))
        return super().stepped(frame, event, argument)
