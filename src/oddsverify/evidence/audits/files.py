"""Audits of claims files, and the audit of the built-in games against the figures published for them."""

from collections.abc import Iterable
from pathlib import Path

from oddsverify.arithmetic.judging import read_claim
from oddsverify.errors import OddsError
from oddsverify.evidence.audits.auditing import Audit, Section, examine
from oddsverify.evidence.recounts import RECOUNTS
from oddsverify.readers.claims import read_claims
from oddsverify.readers.files import Location, as_path
from oddsverify.readers.loading import BUILT_IN, Library

PUBLISHED = Path(__file__).with_name("published")


def _examine_file(path: Path, library: Library) -> Section:
    claims = read_claims(path)
    try:
        game = library.find(claims.game, path.parent, claims.reading)
    except OddsError as error:
        raise claims.error("game", error) from None
    return examine(game, claims)


def _examine_built_in(name: str, library: Library) -> Section:
    """A game's published claims, its recount, and the return that each multiplier yields as it was published."""
    section = _examine_file(PUBLISHED / f"{name}.toml", library)
    recount = RECOUNTS[name](section.game)
    section.checks += recount.checks
    published = dict(section.claims) | {erratum.figure: erratum.published for erratum in section.errata}
    for figure, chance in recount.chances.items():
        if figure in published:
            claim = read_claim(published[figure].claim)
            section.yields.append((figure, claim.body, claim.number.value * chance))
    return section


def audit_files(*paths: Location, models: Iterable[Location] = ()) -> Audit:
    """Audit claims files, which may name the Python files in `models` by their stems.

    With no file, audit the built-in games against their published figures, and count each a second way.
    """
    library = Library(models)
    if paths:
        return Audit([_examine_file(as_path(path), library) for path in paths])
    if library.models:
        raise OddsError("a model needs a claims file to be audited against; to see its figures, use `oddsverify sheet`")
    return Audit([_examine_built_in(name, library) for name in BUILT_IN])
