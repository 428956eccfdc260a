"""The result of an audit, and how it is shown."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.judging import Judgement
from oddsverify.arithmetic.printing import as_json, described, percent, ratio
from oddsverify.doubts import names_of
from oddsverify.reports.rendering import Block, Bullets, Heading, Report, Table, finding_list, warning_lists
from oddsverify.version import __version__


@dataclass(frozen=True)
class Check:
    """Something verified that is not a printed figure."""

    name: str
    holds: bool
    detail: str


@dataclass(frozen=True)
class Erratum:
    """A figure that is known to have been published wrongly. It holds if that is refuted, and the correction holds."""

    figure: str
    published: Judgement
    correct: Judgement

    @property
    def holds(self) -> bool:
        return not (self.published.holds or self.published.undecided) and self.correct.holds

    @property
    def undecided(self) -> bool:
        may_hold = not self.published.holds and (self.correct.holds or self.correct.undecided)
        return may_hold and not self.holds

    def __str__(self) -> str:
        if self.published.holds or self.published.undecided:
            return f"{self.figure}: listed as an erratum, but the published {self.published}"
        if not self.correct.holds:
            return f"{self.figure}: the correction {self.correct}"
        published = self.published
        return f"{self.figure}: published as {published.claim}, {published.reason} (corrected to {self.correct.claim})"


@dataclass
class GameAudit:
    """The audit of one game against one set of claims."""

    game: str
    warnings: tuple[str, ...]
    findings: tuple[str, ...]
    source: str
    assumptions: list[str]
    reading: tuple[str, ...]
    caveats: tuple[str, ...]
    claims: list[tuple[str, Judgement]] = field(default_factory=list)
    errata: list[Erratum] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    yields: list[tuple[str, str, Fraction]] = field(default_factory=list)  # A multiplier, as published, and its return.

    def failures(self) -> Iterator[str]:
        yield from (f"{name}: {judgement}" for name, judgement in self.claims if not judgement)
        yield from (str(erratum) for erratum in self.errata if not erratum.holds)
        yield from (f"{check.name}: {check.detail}" for check in self.checks if not check.holds)

    def undecided(self) -> int:
        """How many of the failures are not refutations."""
        claims = sum(judgement.undecided for _, judgement in self.claims)
        return claims + sum(erratum.undecided for erratum in self.errata)

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.game)
        yield from warning_lists(self.warnings)
        if self.source:
            yield f"Source: {self.source}"
        yield Bullets("How it was read", self.reading)
        yield Table(
            ["Figure", "Published", "Exact value", "Verdict"],
            [[name, judged.claim, described(judged.value), _verdict(judged)] for name, judged in self.claims],
        )
        yield Bullets("Errata", [str(erratum) for erratum in self.errata])
        yield Table(
            ["Multiplier", "As published", "Return that it yields"],
            [[name, text, percent(rtp, 18)] for name, text, rtp in self.yields],
        )
        yield Bullets(
            "Checks", [f"{'ok' if check.holds else 'FAILED'}, {check.name}: {check.detail}" for check in self.checks]
        )
        yield finding_list(self.findings, self.warnings)
        yield Bullets("Assumptions", self.assumptions)

    def data(self) -> dict[str, Any]:
        """This game's part of the JSON report."""
        return {
            "game": self.game,
            "accepted": names_of(self.warnings),
            "warnings": self.warnings,
            "source": self.source,
            "reading": self.reading,
            "claims": [{"figure": name} | _as_data(judgement) for name, judgement in self.claims],
            "errata": [
                {
                    "figure": erratum.figure,
                    "holds": erratum.holds,
                    "published": _as_data(erratum.published),
                    "correct": _as_data(erratum.correct),
                }
                for erratum in self.errata
            ],
            "yields": [{"figure": name, "published": text, "rtp": ratio(rtp)} for name, text, rtp in self.yields],
            "checks": [vars(check) for check in self.checks],
            "findings": self.findings,
            "assumptions": self.assumptions,
        }


def _as_data(judgement: Judgement) -> dict[str, Any]:
    return {
        "claim": judgement.claim,
        "value": as_json(judgement.value),
        "verdict": judgement.verdict,
        "holds": judgement.holds,
        "reason": judgement.reason,
    }


def _verdict(judgement: Judgement) -> str:
    """The verdict as the report's table gives it."""
    text = judgement.verdict
    if judgement.verdict == "within":
        text += f": {judgement.reason}"
    if not (judgement.holds or judgement.undecided):
        text += " (REFUTED)"
    return text


class Audit(Report):
    """The verdict on some claims. `judgements` pairs each figure with its `Judgement`; `failures` are in words.

    >>> import oddsverify as ov
    >>> ov.audit({"hands": 22100}, {"hands": "22,000"}).failures
    ("game: hands: '22,000' does not hold for 22,100: the true value is 22100",)
    """

    def __init__(self, sections: list[GameAudit]) -> None:
        self._sections = sections
        self._undecided = sum(section.undecided() for section in sections)
        self.judgements = tuple(pair for section in sections for pair in section.claims)
        self.failures = tuple(f"{section.game}: {failure}" for section in sections for failure in section.failures())

    @property
    def holds(self) -> bool:
        return not self.failures

    @property
    def undecided(self) -> bool:
        """Whether nothing is refuted, but some claim is not upheld, as bounds are too wide or best moves tie."""
        return 0 < len(self.failures) == self._undecided

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for section in self._sections for text in section.warnings))

    @property
    def assumptions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text for section in self._sections for text in section.assumptions))

    def _complaint(self) -> str:
        return "\n".join([*self.failures, *self._caveats()])

    def _caveats(self) -> list[str]:
        """The usual reasons why a published figure differs, for the games that have a failure."""
        failing = (section for section in self._sections if any(section.failures()))
        return list(dict.fromkeys(text for section in failing for text in section.caveats))

    def _blocks(self) -> Iterator[Block]:
        for section in self._sections:
            yield from section.blocks()
        yield Bullets("Not upheld" if self._undecided else "Refuted", self.failures)
        yield from self._caveats()
        counts = {
            "claims": len(self.judgements),
            "errata": sum(len(section.errata) for section in self._sections),
            "checks": sum(len(section.checks) for section in self._sections),
        }
        checked = ", ".join(f"{name}: {count}" for name, count in counts.items() if count)
        verdict = f"{len(self.failures) - self._undecided} refuted"
        if self._undecided:
            verdict += f", {self._undecided} undecided"
        yield f"{'Everything holds' if self.holds else verdict} ({checked})."

    def _data(self, format: str) -> Iterator[str]:
        games = [section.data() for section in self._sections]
        yield json.dumps(
            {"version": __version__, "holds": self.holds, "failures": self.failures, "games": games}, indent=2
        )
