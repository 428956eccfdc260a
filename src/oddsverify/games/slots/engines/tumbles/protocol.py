"""What is asked of a route, and what every route answers. A *cascade* is the rules of a tumbling spin."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from fractions import Fraction
from typing import NamedTuple, Protocol

from oddsverify.games.slots.engines.tumbles.cascade import Cascade
from oddsverify.games.slots.engines.tumbles.results import DropFigures


class Unsuited(Exception):
    """A route cannot count a cascade. The message is a clause that says why, such as "its screen is too large"."""


def need(condition: object, why_not: str) -> None:
    """Raise `Unsuited` unless a condition holds."""
    if not condition:
        raise Unsuited(why_not)


class TumbleJob(NamedTuple):
    """A cascade to count, with the `multipliers` of its drops.

    The moments of what the drops pay are wanted up to some `order`: 0 for chances alone, 1 for means, 2 for squares.
    A drop's multiplier is `cascade.multiplier_at(multipliers, drop)`, which includes the cascade's step.
    If it `wants_table`, every win must be listed.

    Unless the spins are wanted `by_length`, a route may report every spin as having had no drops. If they are, it must
    tell apart the lengths up to that of the `multipliers`. With a step it must tell them all apart, or else give
    `DropFigures.with_lengths`.
    """

    cascade: Cascade
    multipliers: Sequence[Fraction]
    order: int
    by_length: bool
    limit: int
    executor: Executor | None
    wants_table: bool = False


class Workload(NamedTuple):
    """How much work a count is: in the `units` of a slot's limit, in `seconds` on one core, and in `words`.

    If it `is_partial`, that is only the first stage, and the rest may take far longer.
    """

    units: Fraction
    seconds: Fraction
    words: str
    is_partial: bool = False


class TumbleRoute(Protocol):
    """One way to count a cascade. A sheet says that a spin "was counted by" its `name`."""

    name: str
    needs_numba: bool

    def check_suits(self, job: TumbleJob) -> None:
        """Raise `Unsuited` if the method does not apply to the job, or if the job is past one of its bounds."""

    def workload(self, job: TumbleJob) -> Workload:
        """Estimate, quickly, the work of a job that suits."""

    def count(self, job: TumbleJob) -> DropFigures:
        """Count a job that suits. Raises `Unsuited` or `LimitError` if a bound or the limit is passed on the way."""
