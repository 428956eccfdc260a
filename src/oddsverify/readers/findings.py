"""What a reader has to say of a file that it could read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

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
    """Findings that may hold for many rows. Each is a template with a `{count}` and the `{first}` case."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, object] = {}

    def note(self, template: str, case: object, count: int = 1) -> None:
        self._counts[template] += count
        self._firsts.setdefault(template, case)

    def findings(self) -> list[str]:
        counted = self._counts.items()
        return [type(text)(text.format(count=f"{count:,}", first=self._firsts[text])) for text, count in counted]
