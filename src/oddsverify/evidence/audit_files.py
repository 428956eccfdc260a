"""Audits of claims files, and the audit of the built-in games against the figures published for them."""

from collections.abc import Iterable
from pathlib import Path

from oddsverify.arithmetic.judging import read_claim
from oddsverify.errors import OddsError
from oddsverify.evidence import identities, recount
from oddsverify.evidence.audits import Audit, Section, examine
from oddsverify.games import BendRegister, TeenPatti
from oddsverify.games.mines import NoThreeSquare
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


def _prove_again(section: Section) -> None:
    game = section.game
    if isinstance(game, BendRegister):
        section.checks += [*recount.recount_bend_register(game), identities.priced_ticket(game)]
        draws, winners = recount.winning_draws()
        published = dict(section.claims) | {erratum.figure: erratum.published for erratum in section.errata}
        for ticket, winning in winners.items():
            if (name := f"{ticket}.multiplier") in published:
                claim = read_claim(published[name].claim)
                section.yields.append((name, claim.body, claim.number.value * len(winning) / len(draws)))
    elif isinstance(game, NoThreeSquare):
        section.checks += [recount.recount_mines(mines, mines.boards.mines or 0) for mines in game._games.values()]
        section.checks.append(identities.steady_quote(game._games["mines5"]))
    elif isinstance(game, TeenPatti):
        section.checks += [*recount.recount_teen_patti(game), *identities.hand_formulas(game)]


def audit_files(*paths: Location, models: Iterable[Location] = ()) -> Audit:
    """Audit claims files, which may name the Python files in `models` by their stems.

    With no file, audit the built-in games against their published figures, and count each a second way.
    """
    library = Library(models)
    if paths:
        return Audit([_examine_file(as_path(path), library) for path in paths])
    if library.models:
        raise OddsError("a model needs a claims file to be audited against; to see its figures, use `oddsverify sheet`")
    sections = [_examine_file(PUBLISHED / f"{name}.toml", library) for name in BUILT_IN]
    for section in sections:
        _prove_again(section)
    return Audit(sections)
