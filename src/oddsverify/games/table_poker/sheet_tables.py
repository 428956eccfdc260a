"""The tables that a table game adds to its sheet: its rules as they were read, and what its bets pay."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.table_poker.betting import in_words
from oddsverify.games.table_poker.ladders import ANY_HAND, LETTERS
from oddsverify.games.table_poker.rules import TableRules


def exhibit_of_rules(rules: TableRules, keys: Mapping[str, Any]) -> Exhibit:
    """Return the table of the cards and the decisions of a game that was made from these `keys`."""
    cards = rules.cards
    rows = [
        ["deck", f"{' '.join(LETTERS[rank] for rank in cards.ranks)} in {cards.suits} suits"],
        ["cards", f"player {cards.player}, dealer {cards.dealer} with {cards.shown} shown, board {cards.board}"],
        ["hand", f"the best {rules.ranking.form.size} cards"],
        ["straights", "ranks that are neighbours in this deck, whose top rank also plays low"],
        ["order", ", ".join(rules.ranking.order)],
    ]
    if keys["qualifier"] is not None:
        rows.append(["qualifier", keys["qualifier"]])
    for betting in rules.rounds:
        if betting.moves:
            rows.append([f"with {betting.seen} on the board", " or ".join(map(in_words, betting.moves))])
    if keys["raise_once"]:
        rows.append(["raise_once", "a raise ends the decisions"])
    return Exhibit("Rules", ["Rule", "Value"], rows)


def exhibit_of_pays(rules: TableRules) -> Exhibit:
    """Return the table of what each bet pays, by the result and by the lowest hand of each step."""
    bets = list(rules.pays.antes.items())
    if rules.has_raises:
        bets.append(("raises", rules.pays.raises))
    rows = []
    for bet, terms in bets:
        for result, ladder in terms.items():
            if rules.cards.dealer or result == "win":
                for name, gross in zip(ladder.names, ladder.values, strict=True):
                    rows.append([str(bet), result, "any hand" if name == ANY_HAND else name, _as_odds(gross)])
    bonus = rules.pays.bonus
    if any(bonus.values):
        for name, antes in zip(bonus.names, bonus.values, strict=True):
            rows.append(["bonus", "any", "any hand" if name == ANY_HAND else name, f"adds {in_full(antes)}"])
    return Exhibit("What the bets pay", ["Bet", "Result", "From", "Pays"], rows)


def _as_odds(gross: Fraction) -> str:
    """Return a gross multiplier as a pay table prints it."""
    if gross > 1:
        return f"{(gross - 1).numerator} to {(gross - 1).denominator}"
    if gross == 1:
        return "push"
    return f"returns {in_full(gross)}" if gross else "lose"
