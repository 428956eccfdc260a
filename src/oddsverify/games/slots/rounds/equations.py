"""A round's plays together: how often each comes, and the round's mean and variance.

Each is the solution of x = own + M·x, where M[i][j] is the number of plays j that one play i is expected to lead to,
and `own` is what each play adds itself.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from itertools import chain

from oddsverify.arithmetic.bounds import DIGITS, Bounds, Figure, between
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.rounds.plays import SlotPlay, Values
from oddsverify.solver.components import strong_components
from oddsverify.solver.graph import Numbering
from oddsverify.solver.linear import fixed_point

_Matrix = Mapping[int, Mapping[int, Figure]]  # Plays are known by their index. An entry that is 0 is left out.


class Equations:
    """The equations of all the `plays` that a `first` one can lead to, which is the first of that list.

    `is_endless` says whether a round has no longest length. Raises `OddsError` if it does not even end on average.
    """

    def __init__(self, first: SlotPlay, limit: int) -> None:
        self.plays = [first]
        self._limit = limit
        self._rows: dict[int, Mapping[int, Figure]] = {}
        index_of = Numbering(self.plays)
        for index, play in enumerate(self.plays):  # The list grows as plays are numbered.
            row: defaultdict[int, Fraction] = defaultdict(Fraction)
            for following, chance in play.leads.items():
                for next_play, count in following:
                    row[index_of[next_play]] += chance if count == 1 else chance * count
            self._rows[index] = row

        on_loops = self._plays_on_loops()
        self.is_endless = bool(on_loops)
        if self.is_endless and not self._ends_on_average():
            modes = dict.fromkeys(play.mode for play in on_loops)
            raise OddsError(
                f"the plays of {' and '.join(map(repr, modes))} never end on average, since they award at least as "
                "many as they use up: make the retrigger rarer or smaller, or give the feature triggers of its own"
            )

    @cached_property
    def values(self) -> Values:
        """What each play is worth in credits, with all that it leads to."""
        return self.with_all_ahead([play.mean() for play in self.plays])

    @property
    def mean(self) -> Figure:
        """What the whole round is worth."""
        return self.values[self.plays[0]]

    @cached_property
    def variance(self) -> Figure:
        """The variance of the whole round.

        Independent plays add their variances. Each adds that of its own win plus the value of the plays after it.
        """
        added = [play.square(self.values) - self.values[play] ** 2 for play in self.plays]
        return self.with_all_ahead(added)[self.plays[0]]

    @cached_property
    def visits(self) -> Values:
        """How often each play is expected to come in a round."""
        columns: dict[int, dict[int, Figure]] = {index: {} for index in self._rows}
        for index, row in self._rows.items():
            for next_index, count in row.items():
                columns[next_index][index] = count
        at_the_start = [Fraction(1)] + [Fraction(0)] * (len(self.plays) - 1)
        return self._solve(columns, at_the_start)

    def with_all_ahead(self, own: Sequence[Figure]) -> Values:
        """Give the expected sum of an amount over each play and all that it leads to. Each play adds its `own`."""
        return self._solve(self._rows, own)

    def lengths(self) -> Values:
        """Give the number of steps that each play is expected to make, with all that it leads to."""
        return self.with_all_ahead([Fraction(1)] * len(self.plays))

    def plays_ahead(self, mode: str) -> Values:
        """Give the expected number of plays of a mode, from each play on."""
        return self.with_all_ahead([Fraction(play.plays if play.mode == mode else 0) for play in self.plays])

    @cached_property
    def loops_may_gain(self) -> bool:
        """Whether going round some loop may add to the total. A replay that never comes with a win does not."""
        loops = ({self.plays[index] for index in indexes} for indexes in self._loops())
        return any(self._may_gain_on(loop, play) for loop in loops for play in loop)

    def _may_gain_on(self, loop: Set[SlotPlay], play: SlotPlay) -> bool:
        """Tell whether a play may stay on its loop and also win, or lead to further plays that may win."""
        staying = [following for following in play.leads if any(later in loop for later, _ in following)]
        for following in staying:
            paying_plays = sum(count for later, count in following if _high_end(self.values[later]) > 0)
            if paying_plays > (1 if _high_end(self.values[play]) > 0 else 0):  # One of them only keeps the loop going.
                return True
        try:
            own_powers = play.own_powers(1)
        except LimitError:
            return True
        return any(own_powers[following][1] > 0 for following in staying if following in own_powers)

    def _loops(self) -> list[Sequence[int]]:
        """Give the indexes of each set of plays that can all lead back to each other."""
        components = strong_components(len(self.plays), lambda index: list(self._rows[index]))
        return [indexes for indexes, is_loop in components if is_loop]

    def _plays_on_loops(self) -> list[SlotPlay]:
        return [self.plays[index] for index in sorted(chain(*self._loops()))]

    def _ends_on_average(self) -> bool:
        """Tell whether a round's expected length is finite.

        It is just if the equations for that length have a solution that is positive throughout.
        """
        try:
            lengths = self._solve_at(_high_end, self._rows, [Fraction(1)] * len(self.plays))
        except ZeroDivisionError:
            return False
        return all(length > 0 for length in lengths.values())

    def _solve(self, matrix: _Matrix, own: Sequence[Figure]) -> Values:
        """Solve x = own + matrix·x.

        No term is negative, so where some are bounds, their low ends give the least x and their high ends the greatest.
        """
        lows = self._solve_at(_low_end, matrix, own)
        terms = chain(own, *(row.values() for row in matrix.values()))
        if not any(isinstance(term, Bounds) for term in terms):
            return {play: lows[index] for index, play in enumerate(self.plays)}
        highs = self._solve_at(_high_end, matrix, own)
        return {play: between(lows[index], highs[index], DIGITS) for index, play in enumerate(self.plays)}

    def _solve_at(
        self, end: Callable[[Figure], Fraction], matrix: _Matrix, own: Sequence[Figure]
    ) -> Mapping[int, Fraction]:
        """Solve the equations with one `end` of each term."""
        rows = {index: {other: end(count) for other, count in row.items()} for index, row in matrix.items()}
        # The low end of a variance may have fallen below 0, though the variance itself cannot.
        constants = {index: max(end(term), Fraction(0)) for index, term in enumerate(own)}
        return fixed_point(rows, constants, self._limit)


def _low_end(figure: Figure) -> Fraction:
    return figure.low if isinstance(figure, Bounds) else figure


def _high_end(figure: Figure) -> Fraction:
    return figure.high if isinstance(figure, Bounds) else figure
