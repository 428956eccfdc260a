"""The same bet for a set number of rounds, followed in floats on a window of nets.

The window is narrow, which is what makes this quick. With a goal it ends there. Without one it ends so far above the
net in question that a player who gets past it will hardly fall back, and `falls` bounds the chance that one does.
Such a player has *escaped*, and is followed no further. So a jackpot costs no more work than any other prize.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.arithmetic.printing import brief
from oddsverify.counting.progress import progress
from oddsverify.wagers.many_rounds.chains import Floats
from oddsverify.wagers.many_rounds.effort import USUAL_LIMIT, WorkLimit
from oddsverify.wagers.many_rounds.enclosing import enclosed
from oddsverify.wagers.many_rounds.falls import FallWithin
from oddsverify.wagers.many_rounds.rules import FlatRules
from oddsverify.wagers.many_rounds.shifting import RoundOnWindow

_WIDEST = 5 * 10**6
_COST_OF_CALLS = 30_000  # What a round's calls to numpy cost, in steps of work.


class Moment(NamedTuple):
    """Where play stands after some rounds. Both arrays have an entry for each net of the window.

    `playing` has the chance of being there, and `visits` the mean number of rounds played from there so far.
    `rounds_above` is the mean number of rounds so far that began with the player past the top of the window.
    """

    playing: Floats
    visits: Floats
    rounds_above: float


class SumWindow:
    """The nets from `bottom` up to but not including `top`: enough to tell who ends so many `rounds` at a `level`."""

    def __init__(self, rules: FlatRules, rounds: int, level: int) -> None:
        self.rules = rules
        self.rounds = rounds
        self.falls = FallWithin(rules.moves, rounds)
        self.bottom = max(rules.floor, -rounds * rules.worst_loss)
        wanted_top = max(level, 1) + self.falls.safe_depth if rules.ceiling is None else rules.ceiling
        self.top = min(wanted_top, rounds * rules.best_win + 1)
        self.width = self.top - self.bottom
        self._chances = {move: weight / rules.total for move, weight in rules.moves.items()}
        inner_chances = {move: chance for move, chance in self._chances.items() if abs(move) < self.width}
        self._round = RoundOnWindow(inner_chances, self.width)
        passes = self._round.passes + 3
        work = rounds * (passes * self.width + _COST_OF_CALLS)
        # The share that it takes of the limit on time, or of that on memory.
        self.load = max(Fraction(work, USUAL_LIMIT), Fraction(self.width + rules.worst_loss, _WIDEST))

        # A round rounds a move's chance, its product and each sum. The visits and the rounds above add one each.
        # Then come the sums over the window and over the moves that leave it.
        self.roundings = rounds * (len(inner_chances) + 3) + self.width + 2 * len(rules.moves) + 4

    def moments(self, limit: WorkLimit) -> Iterator[Moment]:
        """Where play stands at the start and after each round. Raises `LimitError` if that is past the `limit`."""
        problem = f"{brief(self.rounds)} rounds over {brief(self.width)} balances would take too long"
        limit.check(self.load, problem, "play fewer rounds, bet more in each")
        play_round = self._round.prepared()
        leaving = self.chances_of_reaching(self.top)
        playing = np.zeros(self.width)
        playing[-self.bottom] = 1
        visits = np.zeros(self.width)
        above = 0.0
        rounds_above = 0.0
        for _ in range(self.rounds + 1):
            yield Moment(playing, visits, rounds_above)
            visits = visits + playing
            rounds_above += above
            above += float(playing @ leaving)
            playing = play_round(playing)

    def chances_of_reaching(self, level: int) -> Floats:
        """For each net of the window, the chance that one round takes it to `level` or above."""
        first_reached = np.zeros(self.width)
        for move, chance in self._chances.items():
            first = max(level - move - self.bottom, 0)
            if first < self.width:
                first_reached[first] += chance
        return np.cumsum(first_reached)

    def ruined(self, visits: Floats) -> Floats:
        """The chance of having stopped at each net below the window, from the worst loss below its bottom upwards."""
        worst_loss = self.rules.worst_loss
        chances = np.zeros(worst_loss)
        for move, chance in self._chances.items():
            if move < 0:
                falling = visits[:-move]
                first = worst_loss + move
                chances[first : first + len(falling)] += chance * falling
        return chances


class FollowedWindow:
    """Bounds on the results of play, from following a `window` through all its rounds."""

    def __init__(self, window: SumWindow, limit: WorkLimit) -> None:
        self._window = window
        moments = window.moments(limit)
        self._end = next(moments)
        with progress(window.rounds, "rounds") as advance:
            for moment in moments:
                self._end = moment
                advance(1)
        self._roundings = window.roundings + window.rules.worst_loss

    def _chance_of_falling_below(self, level: int) -> Fraction:
        """A bound on the chance that a player who is past the top of the window is later below a level."""
        window = self._window
        if window.rules.ceiling is not None or window.top > window.rounds * window.rules.best_win:
            return Fraction(0)  # Play stops at the top, or never gets there.
        return window.falls.chance(window.top - level + 1)

    def ruin(self) -> Figure:
        """The chance of ending below the floor."""
        window = self._window
        within_window = enclosed(window.ruined(self._end.visits).sum(), self._roundings)
        return within_window + Bounds(0, self._chance_of_falling_below(window.rules.floor))

    def at_least(self, level: int) -> Figure:
        """The chance of ending at a `level` or above it. It must be no higher than the one that the window is for."""
        window = self._window
        lowest_end = window.bottom - window.rules.worst_loss
        ruined = window.ruined(self._end.visits)[max(level - lowest_end, 0) :].sum()
        playing = self._end.playing[max(level - window.bottom, 0) :].sum()
        above = self._end.visits @ window.chances_of_reaching(max(level, window.top))
        falling_back = self._chance_of_falling_below(max(level, window.rules.floor))
        return enclosed(ruined + playing + above, self._roundings) * Bounds(1 - falling_back, 1)

    def mean_rounds(self) -> Figure:
        """The mean number of rounds that are played."""
        window = self._window
        rounds = self._end.visits.sum()
        if window.rules.ceiling is None:
            rounds += self._end.rounds_above
        falling_back = self._chance_of_falling_below(window.rules.floor)
        # The rounds above are a running sum of a running sum, so each round rounds them twice.
        return enclosed(rounds, self._roundings + window.rounds) * Bounds(1 - falling_back, 1)
