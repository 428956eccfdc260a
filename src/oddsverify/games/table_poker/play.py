"""Playing a game through: backward for the moves and the mean, and forward for the table of outcomes.

A state's *totals* are the net wins of all its deals, and its *paths* are the numbers of ways in which play comes to it.
Both have a *column* for each amount that may have been raised, which is their first axis. A street's *moves* have a row
for each amount at which the player decides, with the number of the move that is made in each state.
"""

import math
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oddsverify.frozen import FrozenDict
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.table_poker.betting import Amount, TableMove
from oddsverify.games.table_poker.engine import TableEngine
from oddsverify.games.table_poker.pays import net_win
from oddsverify.games.table_poker.streets import TableBatch
from oddsverify.wagers.payouts import Pay


class _BackwardPass(NamedTuple):
    """By street, the `moves`, and the `totals` once the move is made. The last street's totals are too many to keep."""

    moves: dict[int, Array]
    totals: dict[int, Array]
    mean: Fraction


class _EndedPaths(NamedTuple):
    """The paths of a batch that end in `folds`, by the amount raised, and on the last street its `showdowns`."""

    folds: Counter[Amount]
    showdowns: Array | None


class TablePlay:
    """The play that makes the `fixed` moves, by street, and elsewhere the best ones, or the worst if it `is_worst`."""

    def __init__(self, engine: TableEngine, fixed: Mapping[int, Array] = FrozenDict(), is_worst: bool = False) -> None:
        self.engine = engine
        self._rules = engine.rules
        self._fixed = fixed
        self._is_worst = is_worst
        self._last = len(self._rules.rounds) - 1

    @property
    def mean(self) -> Fraction:
        """The expected net win of a round, in antes."""
        return self._backward.mean

    def moves(self, street: int) -> Array:
        """Return the moves of a street."""
        return self._backward.moves[street]

    def move_totals(self, street: int, batch: TableBatch, raised: Amount) -> list[Array]:
        """Return the totals of a batch's states after each move, for a player who has `raised` so much before it."""
        if street == self._last:
            after = self.engine.showdown_totals(batch)
        else:
            after = self._backward.totals[street][:, batch.states]
        return [self._after_move(street, batch, after, raised, move) for move in self._rules.rounds[street].moves]

    def _after_move(self, street: int, batch: TableBatch, after: Array, raised: Amount, move: TableMove) -> Array:
        """Return the totals that one move leads to, given those in each column `after` the round."""
        if isinstance(move, str):
            units_lost = self.engine.units_won(self._rules.pays.of_fold(raised)) * self._rules.completions(street)
            return np.asarray(batch.weights.astype(self.engine.plan.integers) * units_lost)
        return np.asarray(after[self._rules.rounds[street].after.index(raised + move)])

    @cached_property
    def _backward(self) -> _BackwardPass:
        """Go from the showdown to the deal, choosing the moves."""
        moves = dict(self._fixed)
        totals: dict[int, Array] = {}
        for street in range(self._last, -1, -1):
            if street not in moves:
                moves[street] = empty_moves(self.engine, street)
            decide = partial(self._decide, street, moves[street], totals.get(street))
            if street:
                totals[street - 1] = self._totals_of_earlier_street(street, decide)
        units_won = sum(self.engine.on_every_batch(0, lambda batch: _exact_sum(decide(batch))))
        return _BackwardPass(moves, totals, Fraction(units_won, self._rules.deals * self.engine.scale))

    def _totals_of_earlier_street(self, street: int, decide: Callable[[TableBatch], Array]) -> Array:
        """Make the moves of a street, and add each state's totals to those of all the states that it can come from."""
        shape = len(self._rules.rounds[street].before), self.engine.streets[street - 1].size
        by_thread: dict[int, Array] = {}  # Two threads would lose sums if they added to one array.

        def add_batch(batch: TableBatch) -> None:
            if threading.get_ident() not in by_thread:
                by_thread[threading.get_ident()] = np.zeros(shape, self.engine.plan.integers)
            totals = decide(batch).reshape(-1, len(batch.boards), len(batch.hands))
            self.engine.plan.sums.add_to_earlier(totals, *batch.links, by_thread[threading.get_ident()])

        self.engine.on_every_batch(street, add_batch)
        earlier_totals, *others = by_thread.values()
        for other in others:
            earlier_totals += other
        return earlier_totals

    def _decide(self, street: int, moves: Array, street_totals: Array | None, batch: TableBatch) -> Array:
        """Return a batch's totals before the round of betting. Unless the moves are fixed, choose and record them."""
        betting = self._rules.rounds[street]
        after = self.engine.showdown_totals(batch) if street_totals is None else street_totals[:, batch.states]
        before = np.empty((len(betting.before), batch.size), after.dtype)
        for column, raised in enumerate(betting.before):
            if raised not in betting.deciding:
                before[column] = after[betting.after.index(raised)]
                continue
            options = [self._after_move(street, batch, after, raised, move) for move in betting.moves]
            made = moves[betting.deciding.index(raised), batch.states]
            if street in self._fixed:
                before[column] = np.take_along_axis(np.array(options), made[None], axis=0)[0]
            else:
                before[column] = self._choose(options, made)
        return before

    def _choose(self, options: list[Array], made: Array) -> Array:
        """Return the best of some totals in each state, and put its number in `made`. Of equals, the last is taken."""
        better_of = np.minimum if self._is_worst else np.maximum
        chosen = options[0]
        for number, option in enumerate(options[1:], start=1):
            chosen = better_of(chosen, option)
            np.maximum(made, (chosen == option) * made.dtype.type(number), out=made)
        return chosen

    @cached_property
    def outcomes(self) -> Counter[Pay]:
        """The number of deals that come to each ending, found by going from the deal to the showdown."""
        rounds = self._rules.rounds
        most_paths = math.prod(math.comb(later.seen, earlier.seen) for earlier, later in pairwise(rounds))
        path_type = np.min_scalar_type(most_paths)
        deals: Counter[Pay] = Counter()
        earlier_paths = None
        for street, betting in enumerate(rounds):
            kept = self.engine.streets[street].size if street < self._last else 0
            paths = np.zeros((len(betting.after), kept), path_type)
            advance = partial(self._advance, street, self.moves(street), earlier_paths, paths)
            folds, showdowns = zip(*self.engine.on_every_batch(street, advance), strict=True)
            for raised, folded in sum(folds, Counter[Amount]()).items():
                deals[self._rules.pays.of_fold(raised)] += folded * self._rules.completions(street)
            earlier_paths = paths
        deals.update(self.engine.by_ending(np.sum(showdowns, axis=0)))

        won = sum(net_win(pay) * count for pay, count in deals.items())
        if deals.total() != self._rules.deals or won != self.mean * self._rules.deals:
            raise RuntimeError("the table of outcomes does not add up to the deals and the edge: please report this")
        return deals

    def _advance(
        self, street: int, moves: Array, earlier_paths: Array | None, paths: Array, batch: TableBatch
    ) -> _EndedPaths:
        """Take a batch through its round of betting. Record the `paths` that go on, and return those that end."""
        betting = self._rules.rounds[street]
        before = np.zeros((len(betting.before), len(batch.boards), len(batch.hands)), paths.dtype)
        if earlier_paths is None:
            before += 1
        else:
            self.engine.plan.sums.add_from_earlier(earlier_paths, *batch.links, before)

        folds: Counter[Amount] = Counter()
        after = np.zeros((len(betting.after), batch.size), paths.dtype)
        for raised, arriving in zip(betting.before, before.reshape(-1, batch.size), strict=True):
            if raised not in betting.deciding:
                after[betting.after.index(raised)] += arriving
                continue
            made = moves[betting.deciding.index(raised), batch.states]
            for number, move in enumerate(betting.moves):
                leaving = arriving * (made == number)
                if isinstance(move, str):
                    folds[raised] = int(leaving @ batch.weights)
                else:
                    after[betting.after.index(raised + move)] += leaving

        if street == self._last:
            return _EndedPaths(folds, self.engine.showdown_deals(batch, after))
        paths[:, batch.states] = after
        return _EndedPaths(folds, None)


def empty_moves(engine: TableEngine, street: int) -> Array:
    """Return an array for the moves of a street."""
    betting = engine.rules.rounds[street]
    return np.zeros((len(betting.deciding), engine.streets[street].size), np.min_scalar_type(len(betting.moves)))


def _exact_sum(numbers: Array) -> int:
    """Add up numbers whose sum may not fit in 64 bits, by adding their high and their low halves apart."""
    return (int((numbers >> 32).sum()) << 32) + int((numbers & 0xFFFFFFFF).sum())
