"""What a game says of keys that are allowed, and may not be what their writer meant."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import exact
from oddsverify.doubts import Note, doubt, notes_about, unused
from oddsverify.errors import OddsError
from oddsverify.games.table_poker.ladders import HandLadder, read_ladder
from oddsverify.games.table_poker.pays import UNQUALIFIED, is_net_odds, read_multiplier
from oddsverify.games.table_poker.rules import TableRules


def _bets_in_play(keys: Mapping[str, Any], rules: TableRules) -> dict[str, Mapping[str, Any]]:
    """Return the terms of each bet that can be made, as they were written, under the key that holds them."""
    bets = {f"antes[{name!r}]": terms for name, terms in keys["antes"].items()}
    if rules.has_raises:
        bets["raises"] = keys["raises"]
    return bets


def notes_on_idle_keys(keys: Mapping[str, Any], rules: TableRules) -> Iterator[Note]:
    """Yield a warning for each key that was given and cannot change a round.

    An idle qualifier is a doubt, as every game that has one also says what a dealer below it pays.
    """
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
        problem = f"qualifier is not used, as no bet has the key {UNQUALIFIED!r}: give that, or leave out qualifier"
        yield doubt("idle-rule", problem)
    for betting in rules.rounds:
        if betting.moves and not betting.deciding:
            yield unused(f"decisions[{betting.seen}] is not used, as raise_once has always ended the decisions by then")
    if keys["raise_once"] and not any(raised for betting in rules.rounds if betting.moves for raised in betting.before):
        yield unused("raise_once is not used, as no decision comes after a raise: leave it out")


def doubts_on_pays(keys: Mapping[str, Any], rules: TableRules) -> Iterator[Note]:
    """Yield a doubt for each sign that the bets or the bonus are not paid as their writer meant."""
    for name, terms in _bets_in_play(keys, rules).items():
        if not rules.cards.dealer and "win" not in terms:
            problem = f"there is no dealer, so {name} wins 1 to 1 with every hand: give its pay table as 'win'"
            yield doubt("return-too-high", problem)
        if UNQUALIFIED in terms and _bare_number(terms[UNQUALIFIED]) == 0:
            problem = f'{name}: {UNQUALIFIED} is 0, which is gross and so a loss: write "push" or "lose"'
            yield doubt("unclear-unit", problem)
        for key, pays in terms.items():
            yield from notes_about(f"{name}: {key}", doubts_on_units(pays, is_win=key == "win"))
            ladder = read_ladder(pays, read_multiplier, rules.ranking)
            yield from notes_about(f"{name}: {key}", doubts_on_order(ladder))
    yield from notes_about("bonus", doubts_on_order(rules.pays.bonus))


def doubts_on_units(pays: Any, is_win: bool) -> Iterator[Note]:
    """Yield a doubt if a multiplier or a ladder seems to have net wins written as bare numbers, which are gross.

    The signs are a win that pays 1, and a bare number among odds.
    """
    prizes = list(pays.values()) if isinstance(pays, Mapping) else [pays]
    bare = [number for number in map(_bare_number, prizes) if number]  # A 0 is a loss in either unit.
    if is_win and 1 in bare:
        yield doubt("unclear-unit", 'a prize is 1, which is gross and so a push: write "1 to 1" or "push"')
    elif bare and any(map(is_net_odds, prizes)):
        number = in_full(bare[0])
        problem = f'{number} is gross, but other prizes are odds: write "{number} to 1" or "{number} for 1"'
        yield doubt("unclear-unit", problem)


def doubts_on_order(ladder: HandLadder[Fraction]) -> Iterator[Note]:
    """Yield a doubt for each step that pays less than the one below, as its writer may rank the hands otherwise."""
    for (lower, lower_pays), (higher, higher_pays) in pairwise(zip(ladder.names, ladder.values, strict=True)):
        if higher_pays < lower_pays:
            problem = f"{higher!r} beats {lower!r} in this game, but pays less: correct the prizes, or give order"
            yield doubt("prize-order", problem)


def _bare_number(pays: Any) -> Fraction | None:
    """Return a prize that is written as a number alone, or None if it is odds, a word or a ladder."""
    try:
        return exact(pays)
    except OddsError:
        return None
