"""Writing a certificate. docs/certificates.md gives the format, and checker.py rechecks it."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from typing import Any

from oddsverify import checker
from oddsverify.arithmetic.printing import ratio
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.progress import working
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.assembling import GameLike, as_game
from oddsverify.games.game import proofs_of
from oddsverify.readers.files import Location, as_path
from oddsverify.reports.writing import write_output
from oddsverify.wagers.wager import proof_of_counts

_ROW_DEPTH = 4  # The document, its entries, an entry, one of its lists: what lies in those takes one line each.
_ENCODER = json.JSONEncoder(default=ratio)


def _pieces(value: Any, depth: int = 0) -> Iterator[str]:
    """JSON with one outcome, node, board or claim to a line."""
    if depth == _ROW_DEPTH or not isinstance(value, (dict, list)):
        yield _ENCODER.encode(value)
        return
    if isinstance(value, dict):
        brackets = "{}"
        members = ((f"{json.dumps(key)}: ", member) for key, member in value.items())
    else:
        brackets = "[]"
        members = (("", member) for member in value)
    yield brackets[0]
    for place, (key, member) in enumerate(members):
        separator = ",\n" if place else "\n"
        yield separator + " " * (depth + 1) + key
        yield from _pieces(member, depth + 1)
    yield "\n" + " " * depth + brackets[1]


@working("Making the certificate")
def certify(subject: GameLike | Distribution[Any], path: Location) -> None:
    """Write to `path` a certificate for a `subject`: a wager, a distribution or a game. Its bytes never vary.

    Raises `OddsError` for a game that no certificate can cover, such as blackjack, and for a `path` that was read as an
    input.

    >>> import oddsverify as ov
    >>> certify(ov.Bet.from_multipliers({0: 1, "1.94": 1}), "flip.json")
    >>> json.loads(open("flip.json").read())["entries"]["game"]["claims"]["rtp"]
    '97/100'
    """
    if isinstance(subject, Distribution):
        name = "distribution"
        proofs = {"outcomes": proof_of_counts(subject)}
    else:
        game = as_game(subject)
        name = game.name
        proofs = proofs_of(game)
    if not proofs:
        raise OddsError(f"{name} has figures but no bets, so there are no outcomes to list in a certificate")
    entries = {
        key: {"kind": proof.kind, "claims": dict(proof.claims), **proof.evidence} for key, proof in proofs.items()
    }
    document = {"format": checker.FORMAT, "version": max(checker.VERSIONS), "subject": name, "entries": entries}
    # No line end follows the last brace, so that a file cut short by even one byte is no longer JSON.
    text = io.StringIO()
    text.writelines(_pieces(document))
    content = text.getvalue().encode()
    if len(content) > checker.MAX_BYTES:
        raise LimitError(
            f"the certificate would take {len(content):,} bytes, and the checker reads {checker.MAX_BYTES:,}"
        )
    write_output(as_path(path), content)
