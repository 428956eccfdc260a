"""One run of a rule on stand-ins, which takes one way at each fork."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random
from types import FrameType
from typing import Any

from oddsverify.counting.engines.guard.tripwires import Alarm, Unsafe
from oddsverify.counting.engines.guard.watching import ErrorWatch, Hook, is_users
from oddsverify.counting.engines.tracing.expressions import Expressions, Node

MAX_FORKS = 200
MAX_LINES = 200_000  # An outcome that cannot happen may loop for ever, where the real rule never would.


@dataclass
class Fork:
    """A question that the rule asked. `ways` holds what lies down each value of `code` tried so far."""

    code: Node
    ways: dict[int, Fork | int] = field(default_factory=dict)  # An int is the number of a finished path.
    taking: int = 0


@dataclass
class Run:
    graph: Expressions
    alarm: Alarm
    forks: list[Fork]  # Those to replay; new ones are added.
    tables: dict[Any, Any]  # Tabulated operations, shared by the runs of one rule.
    max_paths: int
    sampler: Random | None  # Picks the way at a new fork; otherwise the first is taken.
    facts: dict[Node, int] = field(default_factory=dict)
    depth: int = 0
    over: bool = False
    indexed_by_truth: bool = False  # Whether a stand-in for True or False was taken as 1 or 0.

    def known(self, node: Node) -> int | None:
        """The value of `node`, if this path has fixed it."""
        if node in self.facts:
            return self.facts[node]
        if node.op == "sum" and node.args[0] in self.facts and all(term in self.facts for term in node.args):
            factors, offset = node.data
            return int(offset + sum(factor * self.facts[term] for factor, term in zip(factors, node.args, strict=True)))
        return node.low if node.low == node.high else None

    def decide(self, code: Node) -> int:
        """The value that `code`, which is 0 or more, has on this path."""
        if (value := self.known(code)) is not None:
            return value
        if self.over:
            self.alarm.trip("it keeps a draw from one call to the next")
        if code.high >= self.max_paths:
            self.alarm.trip("it needs the very value of a number that has too many (to hash, print or index with)")
        if self.depth == len(self.forks):
            if self.depth == MAX_FORKS:
                self.alarm.trip(f"one call branches more than {MAX_FORKS} times, perhaps in a loop")
            self.forks.append(Fork(code, taking=int(self.sampler.random() * (code.high + 1)) if self.sampler else 0))
        fork = self.forks[self.depth]
        if fork.code is not code:
            self.alarm.trip("it does not do the same thing each time it is called")
        self.depth += 1
        self.facts[code] = fork.taking
        if code.op == "sum" and len(code.args) == 1 and abs(code.data[0][0]) == 1:
            self.facts[code.args[0]] = (fork.taking - code.data[1]) * code.data[0][0]
        return fork.taking


class Watch(ErrorWatch):
    """Watches a run for an endless loop, and for errors that its stand-ins may have caused."""

    def __init__(self, alarm: Alarm) -> None:
        super().__init__(TypeError, AttributeError)
        self._alarm, self._lines = alarm, 0

    @property
    def doubt(self) -> str | None:
        return "it met a TypeError or an AttributeError that may come from the tracing" if self.seen else None

    def entered(self, frame: FrameType, event: str, argument: Any) -> Hook | None:
        return self.stepped if is_users(frame) else None

    def stepped(self, frame: FrameType, event: str, argument: Any) -> Hook:
        self._lines += 1
        if self._lines > MAX_LINES:
            self._alarm.trip(f"one call runs more than {MAX_LINES:,} lines")
        if event == "exception" and issubclass(argument[0], Unsafe):
            self._alarm.trip(str(argument[1]))
        return super().stepped(frame, event, argument)
