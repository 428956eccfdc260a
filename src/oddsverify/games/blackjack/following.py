"""A whole round as played by a strategy, which is asked about just the hands that its own moves can lead to."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsverify.errors import OddsError, about, short_repr
from oddsverify.games.blackjack.analysis import Analysis
from oddsverify.games.blackjack.hands import DOUBLE, MOVES, SPLIT, STAND, SURRENDER, Table
from oddsverify.games.blackjack.plans import Plan, plan_from
from oddsverify.games.blackjack.shoe import NAMES, NO_CARDS, Array, Counts, cards_of, plus, written
from oddsverify.games.blackjack.splits import Split

Question = tuple[tuple[int, ...], int, tuple[str, ...]]  # The hand's values, the up card's, and the moves allowed.
Strategy = Callable[[tuple[int, ...], int, tuple[str, ...]], str]

_HIT_OR_STAND = MOVES[:DOUBLE]


def _situation(question: Question) -> str:
    hand, up, _ = question
    return f"{written(hand)} against {NAMES[up - 1]}"


def _answer(strategy: Strategy, question: Question) -> str:
    try:
        move = strategy(*question)
    except OddsError as error:
        raise about(f"with {_situation(question)}", error) from None
    except Exception as error:
        error.add_note(f"The strategy was asked about {_situation(question)}.")
        raise
    allowed = question[2]
    if not isinstance(move, str) or move not in allowed:
        problem = f"with {_situation(question)}, the strategy picks {short_repr(move)}"
        raise OddsError(f"{problem}, but the moves allowed there are {', '.join(allowed)}")
    return allowed[allowed.index(move)]


class Following:
    """`answers` has all that the strategy was asked, each question once. `unsplit` is its plan for the first hand."""

    def __init__(self, analysis: Analysis, strategy: Strategy) -> None:
        self._analysis, self._strategy, self._hands = analysis, strategy, analysis.hands
        self._counts = list(analysis.hands.numbers)
        self.answers: dict[Question, str] = {}
        starts = np.zeros(self._hands.counts.shape, int)
        for hand, _ in analysis.deals():
            if not analysis.is_natural(hand):
                starts[self._hands.numbers[hand]] = 1 if 2 in hand else 2
        self.unsplit = self._plan(starts, NO_CARDS, lambda row: analysis.first_moves(self._counts[row]))
        self._splits = [one for pair in analysis.pairs for one in self._ways_to_split(pair)]

    def _move(self, question: Question) -> int:
        if question not in self.answers:
            self.answers[question] = _answer(self._strategy, question)
        return MOVES.index(self.answers[question])

    def _plan(self, starts: Array, gone: Counts, first_moves: Callable[[int], tuple[str, ...]]) -> Plan:
        """With other cards `gone`. `first_moves` gives the moves allowed with a row of two cards."""

        def decide(rows: Array, in_play: Array) -> Array:
            moves = np.full(in_play.shape, STAND)
            is_asked = in_play & self._analysis.comes_up(self._hands.counts[rows] + gone)
            for at, row in enumerate(rows.tolist()):
                hand = cards_of(self._counts[row])
                allowed = first_moves(row) if len(hand) == 2 else _HIT_OR_STAND
                for up in np.flatnonzero(is_asked[at]).tolist() if len(allowed) > 1 else ():
                    moves[at, up] = self._move((hand, up + 1, allowed))
            return moves

        return plan_from(self._hands, starts, decide)

    def _ways_to_split(self, pair: int) -> Iterator[tuple[Split, Plan]]:
        """For the up cards against which the pair is split just once, and for those against which it is split again."""
        analysis, matched = self._analysis, plus(NO_CARDS, pair, 2)
        splits = self.unsplit.moves[self._hands.numbers[matched]] == SPLIT
        most, resplits = analysis.most_hands(pair), np.zeros(10, bool)
        if most > 2:
            allowed = (*analysis.split_moves(pair, self._hands.numbers[matched]), MOVES[SPLIT])
            for up in np.flatnonzero(splits & analysis.comes_up(np.array([plus(matched, pair)]))[0]).tolist():
                resplits[up] = self._move(((pair, pair), up + 1, allowed)) == SPLIT
        if (splits & ~resplits).any():
            yield self._split(pair, 2, splits & ~resplits, declines=most > 2)
        if resplits.any():
            yield self._split(pair, most, resplits, declines=False)

    def _split(self, pair: int, most: int, ups: Array, declines: bool) -> tuple[Split, Plan]:
        """If the player `declines` to split again, that is still among the moves that a matching hand is offered."""
        analysis, matched = self._analysis, self._hands.numbers[plus(NO_CARDS, pair, 2)]

        def first_moves(row: int) -> tuple[str, ...]:
            allowed = analysis.split_moves(pair, row)
            return (*allowed, MOVES[SPLIT]) if declines and row == matched else allowed

        split = Split(self._hands, analysis.shoe, pair, most)
        starts = split.starts[:, None] & ups
        # A matching hand is played only once there are the most hands, and the shoe may not have so many.
        starts[matched] &= analysis.comes_up(np.array([plus(NO_CARDS, pair, most + 1)]))[0]
        return split, self._plan(starts, plus(NO_CARDS, pair), first_moves)

    @cached_property
    def first_values(self) -> dict[Counts, Array]:
        """The net win with each up card of each first two cards but a natural, as `Analysis.moves` gives them."""
        hands, plan = self._hands, self.unsplit
        of_splits = [split.tables(own_plan) for split, own_plan in self._splits]
        tables = [Table(np.flatnonzero(plan.held), NO_CARDS), *(table for own in of_splits for table in own)]
        unsplit, *others = self._analysis.valued(tables)
        unsplit.play_out(plan.hits[unsplit.rows])
        places = np.flatnonzero(hands.sizes[unsplit.rows] == 2)
        worth = np.zeros((len(MOVES), len(places), 10), object)
        worth[:SPLIT] = unsplit.moves(places)
        worth[SURRENDER] = unsplit.at_stake(places) * Fraction(-1, 2)
        rows, valued = unsplit.rows[places].tolist(), iter(others)
        for (split, own_plan), own in zip(self._splits, of_splits, strict=True):
            values = [next(valued) for _ in own]
            for one in values:
                one.play_out(own_plan.hits[one.rows])
            at = rows.index(hands.numbers[plus(NO_CARDS, split.pair, 2)])
            worth[SPLIT, at] += np.where(own_plan.reached.any(axis=0), split.value(own_plan, values), 0)
        chosen = np.take_along_axis(worth, plan.moves[rows][None], axis=0)[0]
        return {self._counts[row]: values for row, values in zip(rows, chosen, strict=True)}

    def house_edge(self) -> Fraction:
        return self._analysis.edge_with(self.first_values.__getitem__)
