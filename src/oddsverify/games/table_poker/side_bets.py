"""Side bets that are paid by the player's cards and the board alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import announce
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.poker.ranking import HandForm
from oddsverify.games.poker.shapes import class_examples
from oddsverify.games.poker.variants import USUAL_ORDERS, VariantRanking
from oddsverify.games.table_poker.card_sets import CardRows, joined_levels
from oddsverify.games.table_poker.findings import doubts_on_order, doubts_on_units
from oddsverify.games.table_poker.ladders import ANY_HAND, check_enough_cards, read_ladder, steps_by_level
from oddsverify.games.table_poker.pays import read_multiplier
from oddsverify.games.table_poker.rules import TableRules, read_hand_size
from oddsverify.wagers.base import with_warnings
from oddsverify.wagers.bet import Bet

_NOTHING = "nothing"


def side_bet(rules: TableRules, pays: Mapping[str, Any], board: Number | None, hand: Number | None) -> Bet:
    """Return the bet that a ladder `pays` on the player's hand with so many `board` cards, or with them all.

    Its outcomes are the names of the ladder's steps, and "nothing" for the hands below those.
    """
    if not isinstance(pays, Mapping) or not pays:
        raise OddsError(f'a side bet pays by a ladder, such as {{"pair": "1 to 1"}}, not {short_repr(pays)}')
    ranking = rules.ranking
    size = ranking.form.size if hand is None else read_hand_size(hand)
    if size != ranking.form.size:
        ranking = VariantRanking(HandForm(size, rules.cards.ranks), rules.cards.suits, USUAL_ORDERS[size])
    ladder = read_ladder(pays, read_multiplier, ranking, below="lose")
    seen = rules.cards.board if board is None else whole(board, "board")
    if seen > rules.cards.board:
        raise OddsError(f"the side bet counts {seen} board cards, but the board has only {rules.cards.board}")
    counted = rules.cards.player + seen
    if counted in USUAL_ORDERS:
        remedy = f"give hand={counted} to rank them as a hand of {counted}"
    else:
        remedy = "for a bet on suited or connected cards, tally Hands with a rule of your own"
    check_enough_cards(ladder, counted, ranking, remedy)
    doubts = [*doubts_on_units(pays, is_win=True), *doubts_on_order(ladder)]
    announce(doubts)

    # Whose the cards are does not matter, and neither does a suit that has too few for a flush.
    hands, weights = class_examples(rules.cards.ranks, counted, (ranking.suits,), size)
    no_table = CardRows(np.zeros((1, 0), np.int8), ranking)
    (levels,) = joined_levels(no_table, CardRows(hands, ranking))
    counts = np.zeros(len(ladder.names), np.int64)
    np.add.at(counts, steps_by_level(ladder.strengths, ranking)[levels], weights)

    names = [_NOTHING if name == ANY_HAND and name not in pays else name for name in ladder.names]
    outcomes = Distribution(dict(zip(names, counts.tolist(), strict=True)))
    return with_warnings(Bet(outcomes, dict(zip(names, ladder.values, strict=True))), doubts)
