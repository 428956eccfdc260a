"""What every wager offers. Sheets, audits, logs and certificates know nothing else of one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, runtime_checkable

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.many_fractions import rising_weights
from oddsverify.arithmetic.printing import ratio
from oddsverify.arithmetic.reading import Number
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, short_repr


class Ending(NamedTuple):
    """One way for a round to end: its `outcome`, the `gross` multiplier, all that was `wagered`, and its `weight`.

    The weight is None where it depends on how the player plays.

    >>> import oddsverify as ov
    >>> ov.Bet.from_multipliers({0: 2, 3: 1}).endings()[1]
    Ending(outcome=3, gross=Fraction(3, 1), wagered=Fraction(1, 1), weight=1)
    """

    outcome: Any
    gross: Fraction
    wagered: Fraction
    weight: int | None


@dataclass(frozen=True)
class Proof:
    """An entry of a certificate: its `kind`, the figures that it `claims`, and the `evidence` for that kind.

    In the evidence a `Fraction` is written as a number, and an `int` as a place in a list.

    >>> import oddsverify as ov
    >>> proof = ov.Bet.from_multipliers({0: 2, 3: 1}).proof()
    >>> proof.kind, proof.claims["rtp"], proof.evidence["total"]
    ('bet', Fraction(1, 1), Fraction(3, 1))
    """

    kind: str
    claims: Mapping[str, Fraction]
    evidence: Mapping[str, Any]


@runtime_checkable
class Wager(Protocol):
    """Anything that can be staked on, such as a `Bet` or a `Solution`.

    >>> import oddsverify as ov
    >>> solution = ov.solve(None, lambda state: ov.Choice({"keep": ov.Pay(1), "drop": ov.Pay(0)}))
    >>> isinstance(solution, ov.Wager), list(solution.sides()), solution.figure("worst.rtp")
    (True, ['best', 'worst'], Fraction(0, 1))
    """

    @property
    def cost(self) -> Fraction:
        """What a round costs to open, in base stakes."""

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet should say beside the figures: how to play, or why a figure does not exist."""

    def figures(self) -> Mapping[str, Figure]:
        """The figures that exist, by name."""

    def figure(self, name: str) -> Figure:
        """The figure called `name`, without working out the others."""

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """The wager as really paid at a base `stake`: to a `unit` by some `rounding`, and never above `cap`."""

    def sides(self) -> Mapping[str, Wager]:
        """The wagers that are left once the player's choices are fixed. One with no choices is its own side, ""."""

    def endings(self) -> Sequence[Ending] | None:
        """Every way for a round to end, or None if there is no finite table of them."""

    def decisions(self) -> Mapping[Any, Any]:
        """The moves that it has fixed, by state, for a sheet to list."""

    def proof(self) -> Proof:
        """What a certificate lists for this wager. Raises an `OddsError` that says why if it cannot have one."""


@dataclass(frozen=True)
class TruncatedTable:
    """The lowest gross multipliers of a wager that has no finite table. Every one is a multiple of `step`.

    `weights` lists just the multipliers that can happen, lowest first; the last stands for all from there up. If it
    `has_fixed_odds`, they are near enough to the chances for a test or a picture, though not for a figure.
    If it has a `top`, no round pays more, and that need be no multiple of the step.
    """

    step: Fraction
    weights: Mapping[Fraction, int]
    has_fixed_odds: bool = True
    top: Fraction | None = None


def as_played(wager: Wager) -> Wager:
    """The wager itself, or the one that it stands for."""
    return wager.sides().get("", wager)


def side_prefixes(wager: Wager) -> dict[str, Wager]:
    """A wager's sides, under what each adds to the names of its figures."""
    return {f"{name}." if name else "": side for name, side in wager.sides().items()}


def has_raises(wager: Wager) -> bool:
    """Whether the total wagered is ever other than the cost."""
    cost = wager.cost.as_integer_ratio()  # Fractions are slow to compare.
    return any(ending.wagered.as_integer_ratio() != cost for ending in wager.endings() or ())


def weighed_multipliers(wager: Wager) -> Distribution[Fraction] | None:
    """The gross multipliers, lowest first; None unless they are finitely many and their odds are fixed."""
    endings = wager.endings()
    if not endings or any(ending.weight is None for ending in endings):
        return None
    return Distribution(dict(rising_weights((ending.gross, ending.weight or 0) for ending in endings)))


def fixed_odds(wager: Wager, purpose: str) -> Distribution[Fraction]:
    """The gross multipliers, lowest first, for a `purpose` that cannot do without them."""
    if not isinstance(wager, Wager):
        raise OddsError(f"{purpose} needs a Bet, not {short_repr(wager)}")
    if wager.endings() is None:
        raise OddsError(f"{purpose} needs a finite table of outcomes, and {short_repr(wager)} has none")
    if (multipliers := weighed_multipliers(wager)) is None:
        raise OddsError(f"{purpose} needs a Bet, not {short_repr(wager)}: pass its {' or its '.join(wager.sides())}")
    return multipliers


def in_written_order(rows: Iterable[list[Any]]) -> list[list[Any]]:
    """Rows of labels and numbers, sorted as a certificate spells them, so that its bytes are always the same."""
    return sorted(rows, key=lambda row: [cell if isinstance(cell, str) else ratio(cell) for cell in row])


def proof_of_counts(counts: Distribution[Any]) -> Proof:
    """What a certificate lists for a distribution on which nothing is staked."""
    claims = {f"{label(outcome)}.probability": Fraction(count, counts.total) for outcome, count in counts.items()}
    if len(claims) < len(counts):
        raise OddsError(
            "two outcomes print alike, so a certificate cannot tell them apart: map them to distinct labels"
        )
    rows = in_written_order([label(outcome), Fraction(count)] for outcome, count in counts.items())
    return Proof("counts", dict(sorted(claims.items())), {"total": Fraction(counts.total), "outcomes": rows})
