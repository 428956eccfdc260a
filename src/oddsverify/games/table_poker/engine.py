"""What every play of one game shares: its states, what its showdowns pay, and the running of a pass over a street.

Arrays of totals and of paths have a *column* for each amount that may have been raised, which is their first axis.
"""

import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from oddsverify.counting.engines.executors import run_pieces
from oddsverify.counting.memory import warm_heap, within_memory
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.table_poker.effort import SMALLER_GAME, plan_solving
from oddsverify.games.table_poker.ladders import steps_by_level
from oddsverify.games.table_poker.loops import Bands
from oddsverify.games.table_poker.pays import net_win
from oddsverify.games.table_poker.rules import TableRules
from oddsverify.games.table_poker.showdown import DealerShowdown
from oddsverify.games.table_poker.streets import Street, TableBatch, streets_of
from oddsverify.wagers.payouts import Pay

R = TypeVar("R")


class _ListedCards(NamedTuple):
    """The states of all the `streets`, and the dealer's hands at the `showdown`."""

    streets: list[Street]
    showdown: DealerShowdown


class TableEngine:
    """The machinery for a game with these `rules`. It counts net wins in whole units, of which an ante has `scale`.

    Raises `LimitError` at once if the game is past the `limit`. The states are listed only when they are needed.
    """

    def __init__(self, rules: TableRules, limit: int) -> None:
        self.rules = rules
        self.limit = limit
        # By column, by band of the dealer's hands, and by step of the ladders.
        endings = [rules.pays.of_showdowns(raised) for raised in rules.rounds[-1].after]
        self._showdown_pays = np.array(endings, object).transpose(0, 2, 1)
        self._steps_by_level = steps_by_level(rules.pays.steps, rules.ranking)

        self._fold_pays = [
            rules.pays.of_fold(raised) for betting in rules.rounds if betting.may_fold for raised in betting.deciding
        ]
        net_wins = [net_win(pay) for pay in (*self._showdown_pays.flat, *self._fold_pays)]
        self.scale = math.lcm(*(win.denominator for win in net_wins))
        self.plan = plan_solving(rules, int(max(map(abs, net_wins)) * self.scale), limit)
        in_units = [self.units_won(pay) for pay in self._showdown_pays.flat]
        self._net_wins = np.array(in_units, self.plan.integers).reshape(self._showdown_pays.shape)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out of a pickle what is large and can be made again."""
        return {name: value for name, value in vars(self).items() if name != "_listed"}

    def units_won(self, pay: Pay) -> int:
        """Return the net win of an ending in whole units."""
        return int(net_win(pay) * self.scale)

    @cached_property
    def _listed(self) -> _ListedCards:
        """Both are made together, before any thread starts, so that no two threads each list the dealer's hands."""
        return _ListedCards(streets_of(self.rules), DealerShowdown(self.rules))

    @property
    def streets(self) -> list[Street]:
        """The states of each round of betting."""
        return self._listed.streets

    def on_every_batch(self, street: int, work: Callable[[TableBatch], R]) -> list[R]:
        """Return the result of some work on each batch of a street's tables, in any order.

        The work is shared among threads. It shows its progress on a terminal, and Ctrl-C stops it between batches.
        """
        with within_memory("solving the game", SMALLER_GAME), warm_heap():
            states = self.streets[street]
            pieces = ((batch, batch.size) for batch in states.batches())
            if self.plan.threads == 1:
                return list(run_pieces(work, pieces, states.size, None))
            with ThreadPoolExecutor(self.plan.threads) as threads:
                return list(run_pieces(work, pieces, states.size, threads))

    def showdown_totals(self, batch: TableBatch) -> Array:
        """Return the net win of all the deals of each state with a full board, if the player stays to the end."""
        totals = np.zeros((len(self._net_wins), batch.size), self.plan.integers)
        self.plan.sums.add_net_wins(*self._bands_and_steps(batch), self._net_wins, totals)
        return totals

    def showdown_deals(self, batch: TableBatch, paths: Array) -> Array:
        """Return the deals that come to a showdown along these paths, by column, band and step."""
        deals = np.zeros((len(paths), *self._net_wins.shape[1:]), self.plan.integers)
        self.plan.sums.count_showdowns(*self._bands_and_steps(batch), paths, deals)
        return deals

    def by_ending(self, deals: Array) -> Counter[Pay]:
        """Return deals by what they pay, from deals by column, band and step."""
        counts: Counter[Pay] = Counter()
        for pay, count in zip(self._showdown_pays.flat, deals.flat, strict=True):
            counts[pay] += int(count)
        return +counts

    def _bands_and_steps(self, batch: TableBatch) -> tuple[Bands, Array]:
        bands = self._listed.showdown.bands(batch, self.plan.sweep)
        return bands, self._steps_by_level.take(batch.player_levels.ravel())

    @cached_property
    def _all_showdowns(self) -> Array:
        """The sets of cards that can be at the showdown, by band and step, however the player came to it."""

        def deals_of(batch: TableBatch) -> Array:
            return self.showdown_deals(batch, paths=np.ones((1, batch.size), np.uint8))

        return np.asarray(np.sum(self.on_every_batch(len(self.rules.rounds) - 1, deals_of), axis=0)[0])

    def endings_by_deal(self) -> list[tuple[Fraction, list[Pay]]]:
        """Return the chance of each kind of deal, with every ending that some play of it comes to."""
        deals = self._all_showdowns
        total = int(deals.sum())
        return [
            (Fraction(int(deals[band, step]), total), [*self._showdown_pays[:, band, step], *self._fold_pays])
            for band, step in np.argwhere(deals)
        ]
