"""The rounds of one choice of a bet, over all stakes, and the test of its prizes.

A *choice* is one of the wagers that a bet's function gives, such as limbo(target=2). A prize is known by its place,
lowest first, and a *win* is any prize above the lowest. A *class* is a run of prizes that pay alike at some stake:
`starts` has the first prize of each class, and `edges` the cumulative weights between classes.

A *trial* is a round seen only as won or lost, with its chance of a win as a weight out of `CERTAIN`. Unlike prizes, the
trials of different choices can be added up. *Sceptics* are imagined bettors against the stated odds, whose fortunes
grow large only if the odds are wrong.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from oddsverify.evidence.logs.betting import log_average, p_value_of
from oddsverify.evidence.logs.classes import ClassCounts, edges_of_classes
from oddsverify.evidence.logs.joint import ANY_WIN, Sceptics
from oddsverify.evidence.logs.matching import Match, Matcher
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.logs.trials import CERTAIN, TrialCounts
from oddsverify.evidence.logs.yardsticks import Yardstick, yardsticks_of
from oddsverify.readers.logs.plays import Leeway
from oddsverify.wagers.wager import Wager


class ChoiceFault(NamedTuple):
    """A `choice` whose `rounds` fail their own test. If the test can say what was wrong, that is the `fault`."""

    choice: str
    rounds: int
    p_value: float
    fault: str | None = None


class _SeenByClass(NamedTuple):
    """The `counts` of the rounds in some classes, and the least and the greatest weight of a `win` among them."""

    counts: ClassCounts
    win: tuple[int, int]

    @classmethod
    def empty(cls, table: PrizeList, starts: Sequence[int]) -> Self:
        """The classes that begin at these `starts`, with no rounds yet."""
        edges = edges_of_classes(table, starts)
        total = edges[-1]
        winning_weight = total - edges[1]
        least, rest = divmod(winning_weight * CERTAIN, total)  # The chance is rounded both ways, to keep it inside.
        return cls(ClassCounts(edges, {}), (least, least + 1 if rest else least))

    def trials(self, rounds: int, wins: int) -> TrialCounts:
        """So many `rounds` as trials of a win. A sole class gives no trials."""
        if len(self.counts.edges) == 2:
            return TrialCounts()
        least, greatest = self.win
        return TrialCounts(rounds, wins, wins, rounds * least, rounds * greatest)


class ChoiceTally:
    """The tested rounds of the wager with this `label`. A `leeway` says that the log's cells are rounded.

    If it `is_exact`, the rounds are counted by class, and tested against the exact chances.
    Otherwise they are counted by the lowest and the highest prize that each may have won, and tested by yardsticks.
    """

    def __init__(self, label: str, wager: Wager, terms: PayoutTerms, leeway: Leeway | None) -> None:
        self.label = label
        self.table = terms.prizes_of(wager)
        self.matcher = Matcher(self.table, terms, leeway.wagers if leeway else ())
        self.is_exact = self.table.has_exact_odds and leeway is None
        self.rounds_by_prizes: dict[tuple[int, int], int] = defaultdict(int)
        self._classes: dict[Sequence[int], _SeenByClass] = {}  # By their starts, which may differ with the stake.

    @cached_property
    def yardsticks(self) -> list[Yardstick]:
        """The yardsticks by which the rounds are tested. There are none if the odds are exact."""
        return [] if self.is_exact else yardsticks_of(self.table, self.matcher.neighbours)

    @cached_property
    def any_win(self) -> Yardstick | None:
        """The yardstick that scores 1 for a win, if the odds are not exact and there is one."""
        return next((yardstick for yardstick in self.yardsticks if yardstick.watched == ANY_WIN), None)

    @property
    def has_known_odds(self) -> bool:
        """Whether the chances are exact, or have limits."""
        return self.is_exact or len(self.table) == 1 or bool(self.yardsticks)

    def add_exact(self, starts: Sequence[int], prize: int, rounds: int) -> TrialCounts:
        """Count rounds that won a `prize` where the classes begin at `starts`. Gives them as trials."""
        classes = self._classes.get(starts)
        if classes is None:
            classes = self._classes[starts] = _SeenByClass.empty(self.table, starts)
        place = bisect_right(starts, prize) - 1
        seen = classes.counts.seen
        seen[place] = seen.get(place, 0) + rounds
        return classes.trials(rounds, wins=rounds if place else 0)

    def add_within_limits(self, match: Match, rounds: int) -> TrialCounts:
        """Count rounds that won any of the prizes of a `match`. Gives them as trials."""
        self.rounds_by_prizes[match.lowest, match.highest] += rounds
        return self._trials_within_limits(match.lowest, match.highest, rounds)

    def _trials_within_limits(self, lowest: int, highest: int, rounds: int) -> TrialCounts:
        """So many `rounds` that won a prize from `lowest` to `highest`, as trials of a win."""
        if self.any_win is None:
            return TrialCounts()
        return TrialCounts(
            rounds=rounds,
            sure_hits=rounds if lowest else 0,
            possible_hits=rounds if highest else 0,
            least_weight=rounds * math.floor(self.any_win.least * CERTAIN),
            greatest_weight=rounds * min(CERTAIN, math.ceil(self.any_win.greatest * CERTAIN)),
        )

    def wins(self) -> Iterator[TrialCounts]:
        """All the rounds as trials of a win, in batches that each have one chance of it."""
        for classes in self._classes.values():
            rounds = sum(classes.counts.seen.values())
            yield classes.trials(rounds, wins=rounds - classes.counts.seen.get(0, 0))
        for (lowest, highest), rounds in self.rounds_by_prizes.items():
            yield self._trials_within_limits(lowest, highest, rounds)

    def show_to(self, sceptics: Sceptics) -> None:
        """Let the sceptics who watch all bets settle their side bets on these rounds."""
        for classes in self._classes.values():
            sceptics.add(classes.counts)
        if not self.rounds_by_prizes:
            return
        for yardstick in self.yardsticks:
            if yardstick.watched is not None:
                sceptics.add_fortunes(yardstick.watched, yardstick.fortunes(self.rounds_by_prizes))

    def tests(self) -> Iterator[ChoiceFault]:
        """The tests of the prizes, whether they fail or not. Each p-value is that of the test alone."""
        for counts, _ in self._classes.values():
            yield ChoiceFault(self.label, sum(counts.seen.values()), counts.p_value())
        if self.rounds_by_prizes and self.yardsticks:
            fortunes = np.array([yardstick.fortunes(self.rounds_by_prizes) for yardstick in self.yardsticks])
            # The axes are the yardstick, the side that is bet on, and how boldly. The richest names the complaint.
            over_all_strengths = np.logaddexp.reduce(fortunes, axis=2)
            richest, side = np.unravel_index(over_all_strengths.argmax(), over_all_strengths.shape)
            complaint = self.yardsticks[int(richest)].complaints[int(side)]
            rounds = sum(self.rounds_by_prizes.values())
            yield ChoiceFault(self.label, rounds, p_value_of(log_average(fortunes)), complaint)

    def most_won(self) -> Iterator[tuple[Fraction, int]]:
        """Yield the highest multiplier that some rounds may have won, with their number. Exact odds yield nothing."""
        for (_, highest), rounds in self.rounds_by_prizes.items():
            yield self.table.prizes[highest], rounds
