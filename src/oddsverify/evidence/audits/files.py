"""Audits of claims files, and the audit of the built-in games against the figures published for them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from oddsverify.arithmetic.judging import read_claim
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import Accept, accepting
from oddsverify.errors import OddsError
from oddsverify.evidence.audits.auditing import examine
from oddsverify.evidence.audits.report import Audit, GameAudit
from oddsverify.evidence.recounts import recount_of
from oddsverify.games.game import Game
from oddsverify.games.registry import BUILT_IN
from oddsverify.options import spelling
from oddsverify.readers.claims import as_claims_key, read_claims
from oddsverify.readers.files import Location, as_path
from oddsverify.readers.loading import Library

PUBLISHED = Path(__file__).with_name("published")
_LARGE = "large"  # The claims in this folder take seconds and need an extra, so they are audited only by name.


def _examine_file(path: Path, library: Library) -> tuple[Game, GameAudit]:
    claims = read_claims(path)
    with spelling(as_claims_key), accepting(claims.accept):
        try:
            game = library.find(claims.game, path.parent, claims.reading)
        except OddsError as error:
            raise claims.error("game", error) from None
        return game, examine(game, claims)


def _examine_built_in(path: Path, library: Library) -> GameAudit:
    """A game's published claims, its recount, and the return that each multiplier yields as it was published."""
    game, section = _examine_file(path, library)
    recount = recount_of(game)
    section.checks += recount.checks
    published = dict(section.claims) | {erratum.figure: erratum.published for erratum in section.errata}
    for figure, chance in recount.chances.items():
        if figure in published:
            claim = read_claim(published[figure].claim)
            section.yields.append((figure, claim.body, claim.number.value * chance))
    return section


def _examine_named(given: Location, library: Library) -> GameAudit:
    """Audit a claims file or, if there is no such file, the built-in game of that name."""
    path = as_path(given)
    if not isinstance(given, str) or given not in BUILT_IN or path.is_file():
        _, section = _examine_file(path, library)
        return section
    for folder in (PUBLISHED, PUBLISHED / _LARGE):
        if (folder / f"{given}.toml").exists():
            return _examine_built_in(folder / f"{given}.toml", library)
    raise OddsError(f"the built-in game {given} has no published claims: give a claims file, or ask for its sheet")


def audit_files(*paths: Location, models: Iterable[Location] = (), accept: Accept = ()) -> Audit:
    """Audit the claims files at `paths`, which may name the Python files in `models` by their stems.
    The doubts named in `accept` are accepted for every file.

    With no file, audit the built-in games against their published figures, and count some a second way.
    The large poker games are left out of that. In place of a file, the name of a built-in game audits that game.

    Raises `OddsError` for a claims file that cannot be read, and as `audit` does.

    >>> _ = Path("claims.toml").write_text('game = "teen-patti"\\nclaims.trail.probability = "1 in 425"')
    >>> audit_files("claims.toml").holds
    True
    """
    library = Library(models)
    with accepting(accept):
        if paths:
            return Audit([_examine_named(path, library) for path in with_progress(paths, "games")])
    if library.models:
        raise OddsError("a model needs a claims file to be audited against; to see its figures, ask for its sheet")
    published = [PUBLISHED / f"{name}.toml" for name in BUILT_IN]
    return Audit([_examine_built_in(path, library) for path in with_progress(published, "games") if path.exists()])
