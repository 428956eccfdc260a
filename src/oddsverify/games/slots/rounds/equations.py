"""A round's plays together: how often each comes, and the round's mean and variance, by linear equations."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from oddsverify.arithmetic.bounds import DIGITS, Bounds, between, ends
from oddsverify.errors import OddsError
from oddsverify.games.slots.rounds.plays import Means, Play
from oddsverify.solver.linear import fixed_point


class Equations:
    """Of all the `plays` that a `first` one can lead to. Raises `OddsError` if those never end on average."""

    def __init__(self, first: Play, limit: int) -> None:
        self.plays, self._limit = [first], limit
        self._rows: dict[int, dict[int, Fraction]] = {}  # How many of each play one play is expected to lead to.
        places = {first: 0}
        for at, play in enumerate(self.plays):
            row = self._rows[at] = defaultdict(Fraction)
            for following, chance in play.leads.items():
                for after, count in following:
                    if after not in places:
                        places[after] = len(self.plays)
                        self.plays.append(after)
                    row[places[after]] += chance if count == 1 else chance * count
        self.is_endless = bool(loop := self._loop())  # Whether a round has no longest length.
        if loop and not self._ends():
            names = " and ".join(map(repr, dict.fromkeys(self.plays[at].mode for at in loop)))
            raise OddsError(
                f"the plays of {names} never end on average, since they award at least as many as they use up: "
                "make the retrigger rarer or smaller, or give the feature triggers of its own"
            )

    def _loop(self) -> list[int]:
        """The plays that lie on a loop, or between two."""
        looping = set(self._rows)
        for rows in (self._rows, self._columns):
            sorter = TopologicalSorter(rows)
            try:
                sorter.prepare()
                return []
            except CycleError:  # It still gives out all that comes before the loops.
                while ready := sorter.get_ready():
                    looping.difference_update(ready)
                    sorter.done(*ready)
        return sorted(looping)

    def _ends(self) -> bool:
        """Play ends on average just if the equations for its length have a solution that is positive throughout."""
        try:
            return all(
                length > 0 for length in self._at_one_end(self._rows, [Fraction(1)] * len(self.plays), 1).values()
            )
        except ZeroDivisionError:
            return False

    @cached_property
    def _columns(self) -> dict[int, dict[int, Fraction]]:
        columns: dict[int, dict[int, Fraction]] = {at: {} for at in self._rows}
        for at, row in self._rows.items():
            for after, count in row.items():
                columns[after][at] = count
        return columns

    def _solved(self, rows: Mapping[int, Mapping[int, Fraction]], own: list[Fraction]) -> dict[Play, Fraction]:
        """No term is negative, so where some are bounds, their low ends give the least and their high ends the most."""
        terms = chain(own, *(row.values() for row in rows.values()))
        if not any(isinstance(term, Bounds) for term in terms):
            solved = fixed_point(rows, dict(enumerate(own)), self._limit)
            return {play: solved[at] for at, play in enumerate(self.plays)}
        lows, highs = (self._at_one_end(rows, own, end) for end in (0, 1))
        return {play: between(lows[at], highs[at], DIGITS) for at, play in enumerate(self.plays)}  # type: ignore[misc]

    def _at_one_end(
        self, rows: Mapping[int, Mapping[int, Fraction]], own: list[Fraction], end: int
    ) -> Mapping[int, Fraction]:
        exact_rows = {at: {after: ends(count)[end] for after, count in row.items()} for at, row in rows.items()}
        return fixed_point(
            exact_rows, {at: max(ends(one)[end], Fraction(0)) for at, one in enumerate(own)}, self._limit
        )

    def lengths(self) -> dict[Play, Fraction]:
        """How many steps each play is expected to make, with all that it leads to."""
        return self._solved(self._rows, [Fraction(1)] * len(self.plays))

    @cached_property
    def visits(self) -> dict[Play, Fraction]:
        """How often each play is expected to come in a round."""
        return self._solved(self._columns, [Fraction(at == 0) for at in self._rows])

    def plays_ahead(self, mode: str) -> Means:
        """From each play on, the expected number of plays of a mode."""
        return self._solved(self._rows, [Fraction(play.plays * (play.mode == mode)) for play in self.plays])

    @cached_property
    def means(self) -> Means:
        """What each play is worth in credits, with all that it leads to."""
        return self._solved(self._rows, [play.mean() for play in self.plays])

    @property
    def mean(self) -> Fraction:
        return self.means[self.plays[0]]

    @cached_property
    def variance(self) -> Fraction:
        """Independent plays add their variances. Each adds that of its own win plus the worth of what follows it."""
        added = [play.square(self.means) - self.means[play] ** 2 for play in self.plays]
        return self._solved(self._rows, added)[self.plays[0]]
