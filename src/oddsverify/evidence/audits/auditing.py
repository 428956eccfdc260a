"""Holding claims against a game's figures."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.judging import Judgement, judge
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import Accept, accepting, as_notes, listening, review
from oddsverify.errors import OddsError, errors_about, short_repr, unknown
from oddsverify.evidence.audits.report import Audit, Check, Erratum, GameAudit
from oddsverify.evidence.samples.checking import ASSUMPTIONS, check_sample
from oddsverify.games.assembling import GameLike, as_game
from oddsverify.games.game import Game, caveats_of, notes_on_bets_left_out
from oddsverify.games.stakes import figure_with_stakes, stakes_from
from oddsverify.readers.claims import Claims, flattened
from oddsverify.wagers.wager import Wager, weighed_multipliers


def _sample(section: GameAudit, bets: Mapping[str, Wager], sample: Mapping[str, Any]) -> None:
    """Add to the `section` the check of one of a claims file's samples: so many hits in so many rounds."""
    name = str(sample["bet"])
    if name not in bets:
        raise unknown("bet", name, bets)
    bet = bets[name]
    rounds = whole(sample["rounds"], "rounds", 1)
    hits = whole(sample["hits"], "hits")
    prizes = set(weighed_multipliers(bet) or ()) - {0}
    if len(prizes) != 1 or hits > rounds:
        raise OddsError(f"a sample of {short_repr(name)} needs a bet with one prize, and no more hits than rounds")
    result = check_sample(bet, {0: rounds - hits, prizes.pop(): hits})
    section.checks.append(Check(f"sample of {name}, {hits:,} hits", result.holds, str(result)))
    if "rtp" in sample:
        section.claims.append((f"{name}.sample.rtp", judge(result.rtp, sample["rtp"])))


def examine(game: Game, claims: Claims) -> GameAudit:
    """Audit one game. Raises `OddsError` if there is nothing to check, or a claim cannot be judged."""
    if not (claims.claims or claims.errata or claims.samples):
        raise claims.error("claims", "there are no claims, and checking nothing proves nothing")
    assumptions = [*game.assumptions, *(ASSUMPTIONS if claims.samples else ())]
    findings = (*game.findings, *notes_on_bets_left_out(game))
    reading = game.provenance.reading
    section = GameAudit(game.name, game.warnings, findings, claims.source, assumptions, reading, caveats_of(game))
    with listening() as heard:
        _judge_all(section, game, claims)
    section.warnings = as_notes([*section.warnings, *heard])
    return section


def _judge_all(section: GameAudit, game: Game, claims: Claims) -> None:
    """Fill the `section` with the verdicts on the claims, the errata and the samples. An error names its line."""
    of_stakes: dict[str, Figure] = {}

    def judged(name: Any, claim: Any) -> Judgement:
        with review():
            value = figure_with_stakes(game, of_stakes, str(name))
        with errors_about(f"the claim about {name}"):
            return judge(value, claim)

    name = "stakes"
    try:
        stakes = stakes_from(game, claims.settling)
        of_stakes |= stakes.figures()
        if stakes.returns:
            section.assumptions.append(f"At each stake, payouts are {stakes.terms}, with no carry.")
        for name, claim in with_progress(claims.claims, "claims"):
            section.claims.append((name, judged(name, claim)))
        for erratum in claims.errata:
            name = erratum["figure"]
            section.errata.append(Erratum(name, judged(name, erratum["published"]), judged(name, erratum["correct"])))
        for sample in claims.samples:
            name = sample["bet"]
            _sample(section, game.bets, sample)
    except OddsError as error:
        raise claims.error(str(name), error) from None


def audit(game: GameLike, claims: Mapping[str, Any], *, accept: Accept = ()) -> Audit:
    """Judge `claims`, figure name to claim, against a `game`, a bet or a mapping of figures.

    A list makes several claims about one figure. `accept` names the doubts to accept.

    Raises `OddsError` for an unknown figure, or a claim that it cannot read. A claim that is false is no error: the
    result does not hold.

    >>> from oddsverify import Bet
    >>> roulette = {"straight_up": Bet.from_multipliers({0: 36, 36: 1})}
    >>> audit(roulette, {"straight_up.rtp": ["about 97.3%", "at least 85%"]}).holds
    True
    """
    if not isinstance(claims, Mapping):
        raise OddsError(
            f"claims are a mapping from figure to claim, not {short_repr(claims)}: for a file, use audit_files"
        )
    with accepting(accept):
        return Audit([examine(as_game(game), Claims(list(flattened(claims))))])
