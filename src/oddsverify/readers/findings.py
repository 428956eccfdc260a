"""What a reader has to say of a file that it could read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from oddsverify.games.game import Provenance


class Doubt(str):
    """A finding that the file may not mean what was read. It names the likely remedy, and becomes a warning."""


def doubts_among(findings: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(finding) for finding in findings if isinstance(finding, Doubt)))


def prefixed(subject: str, findings: Iterable[str]) -> list[str]:
    return [type(finding)(f"{subject}: {finding}") for finding in findings]


def provenance_of(
    inputs: Mapping[str, str], findings: Sequence[str], reading: Iterable[str], conflicts: Iterable[str] = ()
) -> Provenance:
    plain = tuple(map(str, findings))
    return Provenance(inputs, plain, tuple(map(str, conflicts)), tuple(reading), doubts_among(findings))


class Cases:
    """Faults that many rows may have. The `wording` of a finding has a `{count}`, a `{fault}` and a `{first}` case."""

    def __init__(self, wording: str) -> None:
        self._wording, self._counts = wording, Counter[str]()
        self._firsts: dict[str, tuple[object, str]] = {}

    def note(self, fault: str, case: object, count: int = 1, remedy: str = "") -> None:
        """A fault with a `remedy` is a doubt."""
        self._counts[fault] += count
        self._firsts.setdefault(fault, (case, remedy))

    def findings(self) -> Iterator[str]:
        for fault, (first, remedy) in self._firsts.items():
            finding = self._wording.format(count=f"{self._counts[fault]:,}", fault=fault, first=first)
            yield Doubt(f"{finding}: {remedy}") if remedy else finding
