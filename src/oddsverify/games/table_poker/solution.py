"""A table game as a `Solution`, whose sides are worked out only so far as they are asked about."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import described
from oddsverify.arithmetic.reading import Number
from oddsverify.counting.cards import Hand
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import announce, unused
from oddsverify.errors import OddsError
from oddsverify.frozen import FrozenDict
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.table_poker.betting import Amount
from oddsverify.games.table_poker.engine import TableEngine
from oddsverify.games.table_poker.play import TablePlay
from oddsverify.games.table_poker.situations import FoundState, StartingHand, as_cards, find_state
from oddsverify.games.table_poker.strategies import MovesOfPlay, TableStrategy, fixed_moves
from oddsverify.games.table_poker.thresholds import thresholds
from oddsverify.solver.bets import StrategyBet, lowest_first
from oddsverify.solver.extremes import Extremes
from oddsverify.solver.solution import Solution
from oddsverify.wagers.base import with_warnings
from oddsverify.wagers.pay_tables import UnlistedPays
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.wager import Ending, Proof

_MOST_TABLES_KEPT = 13  # A dealer who shows a card makes one for each rank. Each may take ten megabytes.


class _PaysOfPlay(UnlistedPays):
    """The endings of a play, with what was wagered on each. They take a second pass, so they wait until needed."""

    def __init__(self, play: TablePlay) -> None:
        self._play = play
        self.labels = {}

    @cached_property
    def outcomes(self) -> Distribution[Pay]:
        deals = self._play.outcomes
        return Distribution({pay: deals[pay] for pay in lowest_first(deals)})

    @cached_property
    def wagered(self) -> Mapping[Any, Fraction]:  # type: ignore[override]
        return {pay: pay.wagered or Fraction(1) for pay in self.outcomes}


class _TableBet(StrategyBet):
    """A table game under one `play`. Its `strategy` has a function for each decision, as `following` takes it."""

    def __init__(self, play: TablePlay) -> None:
        rounds = enumerate(play.engine.rules.rounds)
        strategy = {betting.seen: MovesOfPlay(play, street) for street, betting in rounds if betting.deciding}
        super().__init__(_PaysOfPlay(play), Fraction(1), FrozenDict(strategy))
        self._play = play

    def _own_figure(self, name: str) -> Figure:
        return 1 + self._play.mean if name == "rtp" else super()._own_figure(name)

    def decisions(self) -> Mapping[Any, Any]:
        """The moves in words, so far as they go by the strength of the hand."""
        return thresholds(self._play)

    def __repr__(self) -> str:
        return f"<Bet: rtp {described(self.rtp)}>"


class _TableExtremes(Extremes):
    """The limits of a mean over all strategies, as if the player saw every card before betting.

    Foresight is of no use if the worth never falls as the payout rises, since no deal pays less for a larger raise.
    For such a worth these are the true limits, and for any other they are wider.
    """

    def __init__(self, engine: TableEngine) -> None:
        self._engine = engine

    def mean(self, worth: Callable[[Fraction], Fraction]) -> tuple[Fraction, Fraction]:
        least = Fraction(0)
        greatest = Fraction(0)
        for chance, endings in self._engine.endings_by_deal():
            worths = [worth(pay.gross) for pay in endings]
            least += chance * min(worths)
            greatest += chance * max(worths)
        return least, greatest


class TableSolution(Solution):
    """The solution of the game that an engine plays. It has no graph of states, as a general `Solution` has."""

    def __init__(self, engine: TableEngine, warnings: tuple[str, ...] = ()) -> None:
        self._engine = engine
        self._warnings = warnings
        self._best_play = TablePlay(engine)
        self._tables: dict[tuple[int, int, Amount], tuple[Array, list[Array]]] = {}
        self._best = self._bet_of(self._best_play)
        self._has_choices = any(len(betting.moves) > 1 and betting.deciding for betting in engine.rules.rounds)
        self._worst = self._bet_of(TablePlay(engine, is_worst=True) if self._has_choices else self._best_play)
        self.states = sum(
            engine.rules.cards.situations(betting.seen) * len(betting.before) for betting in engine.rules.rounds
        )

    def _bet_of(self, play: TablePlay) -> StrategyBet:
        return with_warnings(_TableBet(play), self.warnings)

    @property
    def cost(self) -> Fraction:
        """One ante, as published house edges have it."""
        return Fraction(1)

    def following(self, strategy: TableStrategy) -> StrategyBet:
        """Return the bet of a player who keeps to a `strategy`, as in `TablePoker.following`."""
        bet = self._bet_of(TablePlay(self._engine, fixed_moves(self._engine, strategy)))
        if callable(strategy) and not bet.strategy:
            note = unused("the strategy is not used, as the game has no decisions")
            announce([note])
            return with_warnings(bet, [note])
        return bet

    def values(self, hand: Hand, shown: Hand = "", board: Hand = "", raised: Number = 0) -> dict[Any, Fraction]:
        """Return the expected net win of each move in one situation, best first, as in `TablePoker.values`."""
        rules = self._engine.rules
        state = find_state(self._engine, hand, shown, board, raised)
        weights, totals = self._table_of(state)
        units = int(weights[state.place]) * rules.completions(state.street) * self._engine.scale
        values = [Fraction(int(by_state[state.place]), units) for by_state in totals]
        largest_raise_first = reversed(list(zip(rules.rounds[state.street].moves, values, strict=True)))
        return dict(sorted(largest_raise_first, key=lambda item: -item[1]))

    def _table_of(self, state: FoundState) -> tuple[Array, list[Array]]:
        """Return the weights of all the states of this one's table, and their totals after each move.

        A showdown is counted for a whole table at once, so the last few tables are kept for the next question.
        """
        key = state.street, state.batch.first_state, state.raised
        table = self._tables.get(key)
        if table is None:
            if len(self._tables) >= _MOST_TABLES_KEPT:
                self._tables.clear()
            table = state.batch.weights, self._best_play.move_totals(state.street, state.batch, state.raised)
            self._tables[key] = table
        return table

    def starting_hands(self) -> Iterator[StartingHand]:
        """Yield the best move in every situation at the first decision, as in `TablePoker.starting_hands`."""
        rules = self._engine.rules
        betting = rules.rounds[0]
        if not betting.moves:
            raise OddsError("the game has no decisions, so there are no moves to list")
        units = rules.completions(0) * self._engine.scale
        for batch in self._engine.streets[0].batches():
            totals = np.array(self._best_play.move_totals(0, batch, raised=0))
            (made,) = self._best_play.moves(0)[:, batch.states]
            for place in np.flatnonzero(batch.weights).tolist():
                hand, shown, board = map(as_cards, batch.cards_of(place))
                weight = int(batch.weights[place])
                move = int(made[place])
                value = Fraction(int(totals[move, place]), weight * units)
                yield StartingHand(hand, shown, board, weight, betting.moves[move], value)

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> TableSolution:
        """The game with each round's total paid as in `Bet.settled`. It is solved anew, as the best play may change."""
        rules = self._engine.rules
        paid = Settlement.read(unit, rounding, cap).repricing(stake)
        pays = replace(rules.pays, repricings=(*rules.pays.repricings, paid))
        if all(pays.of_showdowns(raised) == rules.pays.of_showdowns(raised) for raised in rules.rounds[-1].after):
            return self
        return TableSolution(TableEngine(replace(rules, pays=pays), self._engine.limit), self.warnings)

    def endings(self) -> tuple[Ending, ...] | None:
        """Every `Pay` that some strategy can reach. They have weights only if there is no choice to make."""
        if not self._has_choices:
            return self.best.endings()
        pays = lowest_first({pay for _, endings in self._engine.endings_by_deal() for pay in endings})
        return tuple(Ending(pay, pay.gross, pay.wagered or self.cost, None) for pay in pays)

    def extremes(self) -> Extremes:
        """Return what limits the chances of the prizes under any strategy, for the check of a log."""
        return _TableExtremes(self._engine)

    def proof(self) -> Proof:
        raise OddsError(
            "a certificate cannot show that each move is the best: certify solve().best, which lists the outcomes "
            "and proves the return from those"
        )

    def __repr__(self) -> str:
        return f"<Solution: table poker, {self._engine.rules.deals:,} deals>"
