"""One run of a rule on stand-ins, which takes one way at each fork."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random
from typing import Any, NoReturn

from oddsverify.counting.engines.guard.tripwires import Alarm
from oddsverify.counting.engines.tracing.expressions import Expressions, Node

MAX_FORKS = 200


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

    def give_up(self, obstacle: str) -> NoReturn:
        self.alarm.trip(obstacle)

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
            self.give_up("it keeps a draw from one call to the next")
        if code.high >= self.max_paths:
            self.give_up("it needs the very value of a number that has too many (to hash, print or index with)")
        if self.depth == len(self.forks):
            if self.depth == MAX_FORKS:
                self.give_up(f"one call branches more than {MAX_FORKS} times, perhaps in a loop")
            self.forks.append(Fork(code, taking=int(self.sampler.random() * (code.high + 1)) if self.sampler else 0))
        fork = self.forks[self.depth]
        if fork.code is not code:
            self.give_up("it does not do the same thing each time it is called")
        self.depth += 1
        self.facts[code] = fork.taking
        if code.op == "sum" and len(code.args) == 1 and abs(code.data[0][0]) == 1:
            self.facts[code.args[0]] = (fork.taking - code.data[1]) * code.data[0][0]
        return fork.taking
