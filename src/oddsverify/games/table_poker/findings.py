"""What a game says of keys that are allowed, and may not be what their writer meant."""

from collections.abc import Iterator, Mapping
from typing import Any

from oddsverify.doubts import Note, unused
from oddsverify.games.table_poker.pays import UNQUALIFIED
from oddsverify.games.table_poker.rules import TableRules


def _bets_in_play(keys: Mapping[str, Any], rules: TableRules) -> dict[str, Mapping[str, Any]]:
    """Return the terms of each bet that can be made, as they were written, under the key that holds them."""
    bets = {f"antes[{name!r}]": terms for name, terms in keys["antes"].items()}
    if rules.has_raises:
        bets["raises"] = keys["raises"]
    return bets


def notes_on_idle_keys(keys: Mapping[str, Any], rules: TableRules) -> Iterator[Note]:
    """Yield a warning for each key that was given and cannot change a round."""
    bets = _bets_in_play(keys, rules)
    if keys["raises"] and "raises" not in bets:
        yield unused("raises is not used, as no decision has a raise: add one to decisions, or leave out raises")

    reasons = {}
    if not rules.pays.qualifier:
        reasons[UNQUALIFIED] = "no qualifier keeps the dealer out"
    if not rules.cards.dealer:
        reasons |= dict.fromkeys(("tie", "lose"), "a game with no dealer pays every hand as a win")
    for name, terms in bets.items():
        for key in reasons:
            if key in terms:
                yield unused(f"{key!r} in {name} is not used, as {reasons[key]}: leave it out")

    if rules.pays.qualifier and not any(UNQUALIFIED in terms for terms in bets.values()):
        yield unused(f"qualifier is not used, as no bet has the key {UNQUALIFIED!r}: give that, or leave out qualifier")
    for betting in rules.rounds:
        if betting.moves and not betting.deciding:
            yield unused(f"decisions[{betting.seen}] is not used, as raise_once has always ended the decisions by then")
    if keys["raise_once"] and not any(raised for betting in rules.rounds if betting.moves for raised in betting.before):
        yield unused("raise_once is not used, as no decision comes after a raise: leave it out")


def notes_on_likely_slips(keys: Mapping[str, Any], rules: TableRules) -> Iterator[str]:
    """Yield a note on each bet that cannot lose for want of a pay table, or whose prizes look like odds."""
    for name, terms in _bets_in_play(keys, rules).items():
        if not rules.cards.dealer and "win" not in terms:
            yield f"there is no dealer, so {name} always wins 1 to 1: give its pay table as 'win'"
        win = terms.get("win")
        if 1 in (win.values() if isinstance(win, Mapping) else [win]):
            yield f'a win of {name} pays 1, which is gross and so a push: for even money, write "1 to 1"'
