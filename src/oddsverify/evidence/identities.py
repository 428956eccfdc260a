"""The general identities that explain the enumerated results, each checked by algebra and against a game."""

from typing import Any

from oddsverify.counting.cards import Card
from oddsverify.evidence.audits import Check
from oddsverify.games import BendRegister, Mines, TeenPatti


def priced_ticket(game: BendRegister) -> Check:
    import sympy

    r, n, h = sympy.symbols("r n h", positive=True)
    price = r * n / h
    values = [({r: game.rtp, n: game.draws.size, h: bet.hit_rate * game.draws.size}, bet) for bet in game.bets.values()]
    holds = sympy.cancel(h / n * price - r) == 0 and all(price.subs(at) == bet.max_multiplier for at, bet in values)
    return Check("identity", holds, "a ticket that wins h of n outcomes and pays r·n/h returns r")


def steady_quote(game: Mines) -> Check:
    import sympy

    r, n, c, s = sympy.symbols("r n c s", positive=True)
    quote, play = r * n / c, game.start().reveal((0, 0))
    is_the_games = quote.subs({r: game._rtp, n: game.boards.size, c: play.compatible}) == play.quote()
    holds = sympy.cancel(s / c * quote.subs(c, s) - quote) == 0 and is_the_games
    return Check(
        "identity", holds, "a reveal safe on s of c boards keeps the quote's expectation: (s/c)·(r·n/s) = r·n/c"
    )


def closed_forms(r: Any, s: Any) -> dict[str, Any]:
    """The categories for r ≥ 4 ranks and s suits. With the ace at both ends there are r − 1 runs."""
    triples, runs = r * (r - 1) * (r - 2) / 6, r - 1
    return {
        "trail": r * s * (s - 1) * (s - 2) / 6,
        "pure_sequence": runs * s,
        "sequence": runs * (s**3 - s),
        "colour": (triples - runs) * s,
        "pair": r * s * (s - 1) / 2 * (r - 1) * s,
        "high_card": (triples - runs) * (s**3 - s),
    }


def _short_deck(ranks: int, suits: int) -> TeenPatti:
    ladder = [*range(2, ranks + 1), 14]
    runs = [[14, *ladder][start : start + 3] for start in range(ranks - 1)]
    return TeenPatti(deck=[Card(rank, str(suit)) for rank in ladder for suit in range(suits)], sequences=runs)  # type: ignore[arg-type]


def hand_formulas(game: TeenPatti) -> list[Check]:
    import sympy

    r, s = sympy.symbols("r s", positive=True)
    forms = closed_forms(r, s)
    decks = {(13, 4): game} | {size: _short_deck(*size) for size in ((4, 1), (4, 4), (5, 2), (6, 3), (7, 5))}
    match = all(
        forms[name].subs({r: ranks, s: suits}) == count
        for (ranks, suits), deck in decks.items()
        for name, count in deck.categories.items()
    )
    adds_up = sympy.expand(sum(forms.values()) - r * s * (r * s - 1) * (r * s - 2) / 6) == 0
    sizes = ", ".join(f"{ranks}×{suits}" for ranks, suits in decks)
    return [
        Check("identity", adds_up, "for r ≥ 4 ranks and s suits, the six closed forms add up to C(r·s, 3)"),
        Check("closed forms", match, f"they equal the enumerated counts for ranks×suits of {sizes}"),
    ]
