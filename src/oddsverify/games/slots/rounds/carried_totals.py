"""The totals below a cap of a series whose multiplier is carried, with each spin's win rounded to a grid.

The series is followed forward. For each multiplier and each *position*, which is all else that the series must
remember, a `PowerSeries` has the chance of being there with each total so far. A total that reaches the cap drops out.
The multiplier never falls, so the multipliers are dealt with one by one, lowest first.

Retriggers have no end, so a move from a position is *abandoned* if its chance is tiny. Every chance is rounded down,
and what that loses counts as abandoned too. So does all that is unfinished if the work runs out.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeVar

from oddsverify.games.slots.awards import Outcome
from oddsverify.games.slots.rounds.carried import single_draws
from oddsverify.games.slots.rounds.carried_table import CarriedEffect, CarriedTable
from oddsverify.games.slots.rounds.ordered import OrderedSeries
from oddsverify.games.slots.rounds.plays import Following, SlotPlay
from oddsverify.games.slots.work import past_the_limit
from oddsverify.solver.totals.power_series import PowerSeries

K = TypeVar("K")
OtherPlays = frozenset[tuple[SlotPlay, int]]  # The plays of other features that a series has awarded so far.

_BITS = 62  # Each chance is a whole number, out of 2 to this power. FLINT keeps such numbers in one word.
CERTAIN = 1 << _BITS
_TINY = CERTAIN >> 48  # This is about 4e-15, so that abandoning thousands of such chances moves no published digit.
_DOUBLINGS_OF_TINY = 28  # By the time that the work runs out. It is then about one in a million.

# The work of each step, in the units of a slot's limit.
_WORK_PER_OUTCOME = 5  # Of one spin at one multiplier.
_WORK_PER_FIRST_OUTCOME = 1000  # The joint table has several for each, and is read at dozens of multipliers.
_WORK_PER_MOVE = 10  # Also of one that is abandoned.
_WORK_PER_PRODUCT = 200  # Of two power series, besides the work for their terms.
_WORK_PER_TERM = 1


class _Progress(NamedTuple):
    """A series has so many spins `left`, and has awarded some `others`. Any `max_plays` has so many still `allowed`."""

    allowed: int | None
    left: int
    others: OtherPlays

    def after(self, move: _SpinMove) -> _Progress:
        """Give the position after one more spin."""
        left = self.left - 1 + move.retriggers
        others = _joined(self.others, move.others)
        if self.allowed is None:
            return _Progress(None, left, others)
        return _Progress(self.allowed - 1, min(left, self.allowed - 1), others)


class _SpinMove(NamedTuple):
    """Some spins that have one `rise`, and award the same `retriggers` and `others`.

    `wins` has the chance of each of their wins below the cap, and `chance` is the sum of those.
    """

    rise: Fraction
    retriggers: int
    others: Following
    wins: PowerSeries
    chance: int


def _joined(awarded: OtherPlays, more: Following) -> OtherPlays:
    """Add some plays to those that have been awarded."""
    if not more:
        return awarded
    counts = Counter(dict(awarded))
    for play, count in more:
        counts[play] += count
    return frozenset(counts.items())


def _add_to(sums: dict[K, PowerSeries], key: K, totals: PowerSeries) -> None:
    sums[key] = sums[key] + totals if key in sums else totals


def _chance_of(totals: PowerSeries) -> int:
    """Give the chance of any of some totals, out of `CERTAIN`."""
    return int(totals.polynomial(1))


def _spins_ahead(position: _Progress) -> tuple[int, int]:
    """Give a key by which a position sorts above those that it leads to, unless it retriggers without a `max_plays`."""
    return position.allowed or 0, position.left


def check_series_work(series: OrderedSeries, first_spin: Collection[Outcome], cap: Fraction, most_work: int) -> None:
    """Raise `LimitError` if the outcomes of its first spin show that a series is far too much work to follow.

    Each award below the cap is a move, and each new multiplier among them must try about as many moves in its turn,
    from a position for each number of spins left.
    """
    if len(first_spin) * _WORK_PER_FIRST_OUTCOME > most_work:
        raise past_the_limit(f"one spin of {series.name!r} has {len(first_spin):,} outcomes")
    (note,) = series.mode.changing
    awards = {award for win, award in first_spin if win < cap}
    multipliers = {dict(award.notes).get(note) for award in awards}
    products = len(multipliers) * len(awards) * series.spins
    if products * _WORK_PER_PRODUCT > most_work:
        raise past_the_limit(f"one spin of {series.name!r} leads to {len(multipliers):,} multipliers below the cap")


class SeriesOnAGrid:
    """A `series` with the joint `table` of its spin, whose wins are `rounded` to a grid as far as a `cap`.

    - `spacing`: the credits between two points of the grid, which has so many `points` below the cap.
    - `endings`: by the other plays that it awards, the chance of each total below the cap, in points.
    - `abandoned`: a bound on the chance that it was followed neither to its end nor to the cap.
    - `shift`: what rounding adds to its mean. Only the spins that were followed are rounded.
    - `work`: the work that it took, which passes `most_work` only by a little.
    """

    def __init__(
        self,
        series: OrderedSeries,
        table: CarriedTable,
        cap: Fraction,
        spacing: Fraction,
        rounded: Callable[[int, int], int],
        most_work: int,
    ) -> None:
        self.spacing = spacing
        self.points = math.ceil(cap / spacing)
        self.endings: dict[OtherPlays, PowerSeries] = {}
        self.abandoned = Fraction(0)
        self.shift = Fraction(0)
        self.work = 0
        self._series = series
        self._table = table
        self._rounded = rounded
        self._most_work = max(most_work, 1)
        self._waiting: defaultdict[Fraction, dict[_Progress, PowerSeries]] = defaultdict(dict)  # By the multiplier.
        self._lost = 0  # This is the abandoned chance, out of `CERTAIN`.

    def follow(self, first_multiplier: Fraction) -> None:
        """Follow the series from its start, and so fill in its figures."""
        start = _Progress(self._series.mode.most_plays, self._series.spins, frozenset())
        self._waiting[first_multiplier][start] = self._power_series({0: CERTAIN})
        while self._waiting:
            multiplier = min(self._waiting)
            if self._goes_on(sum(map(_chance_of, self._waiting[multiplier].values()))):
                self._play_at(multiplier)
            del self._waiting[multiplier]
        self.abandoned = Fraction(self._lost, CERTAIN)

    def _goes_on(self, chance: int) -> bool:
        """Decide whether to follow something that has this chance. If not, the chance is counted as abandoned."""
        # Ever more counts as tiny as the work runs low, so that what is left of it goes to the likeliest moves.
        doublings = _DOUBLINGS_OF_TINY * self.work**2 // self._most_work**2
        if self.work <= self._most_work and chance > _TINY << doublings:
            return True
        self._lost += chance
        return False

    def _play_at(self, multiplier: Fraction) -> None:
        """Play all the spins that start with a multiplier.

        Those that leave it as it is may come back to a position again and again. So they go first, and the spins that
        raise it are then played just once from each position, for all its visits together.
        """
        moves, shift_per_spin = self._moves_at(multiplier)
        keeping = [move for move in moves if not move.rise]
        raising = [move for move in moves if move.rise]
        waiting = self._waiting[multiplier]
        visits: dict[_Progress, PowerSeries] = {}
        while waiting:
            for position in sorted(waiting, key=_spins_ahead, reverse=True):
                totals = waiting.pop(position)
                if self._goes_on(_chance_of(totals)):
                    _add_to(visits, position, totals)
                    self._spin(multiplier, position, totals, keeping)
        for position, totals in visits.items():
            self._spin(multiplier, position, totals, raising)
            self.shift += Fraction(_chance_of(totals), CERTAIN) * shift_per_spin

    def _spin(self, multiplier: Fraction, position: _Progress, totals: PowerSeries, moves: Iterable[_SpinMove]) -> None:
        """Make some moves from a position, which has these `totals` so far."""
        # In each term of a product, rounding loses under one unit. Rounding the chances of the wins lost under one
        # unit in each of theirs, for every time that the position is expected to come.
        chance = _chance_of(totals)
        rounding = self.points * (2 + chance // CERTAIN)
        for move in moves:
            self.work += _WORK_PER_MOVE
            self._lost += rounding
            if not self._goes_on(chance * move.chance // CERTAIN):
                continue
            terms = min(self.points, totals.polynomial.length() + move.wins.polynomial.length())
            self.work += _WORK_PER_PRODUCT + _WORK_PER_TERM * terms
            after = position.after(move)
            if after.left:
                _add_to(self._waiting[multiplier + move.rise], after, totals * move.wins)
            else:
                _add_to(self.endings, after.others, totals * move.wins)

    def _moves_at(self, multiplier: Fraction) -> tuple[list[_SpinMove], Fraction]:
        """Give the moves of a spin that starts with a multiplier, and what rounding adds to the mean of its win."""
        table = self._table
        # A win is a whole number of these parts of a point, which keeps fractions out of the loop.
        part = table.unit / multiplier.denominator / self.spacing
        per_scaled = multiplier.numerator * part.numerator
        per_flat = multiplier.denominator * part.numerator
        parts_per_point = part.denominator
        moves: list[_SpinMove] = []
        parts_added = 0
        for effect, pairs in table.weights.items():
            self.work += _WORK_PER_PRODUCT + _WORK_PER_OUTCOME * len(pairs)
            weights: Counter[int] = Counter()
            for (scaled, flat), weight in pairs.items():
                parts = scaled * per_scaled + flat * per_flat
                points = self._rounded(parts, parts_per_point)
                parts_added += weight * (points * parts_per_point - parts)
                if points < self.points:
                    weights[points] += weight
            if weights:
                moves += self._moves_with(effect, weights)
        return moves, Fraction(parts_added, parts_per_point * table.total) * self.spacing

    def _moves_with(self, effect: CarriedEffect, weights: Mapping[int, int]) -> Iterator[_SpinMove]:
        """Yield a move for each draw of an effect's award, given the `weights` of the wins that come with it."""
        for draw, chance in single_draws(effect.award):
            (others,) = self._series.others(draw)
            scale = chance * CERTAIN / self._table.total
            chances = {points: weight * scale.numerator // scale.denominator for points, weight in weights.items()}
            retriggers = int(draw.expected(self._series.name))
            yield _SpinMove(effect.rise, retriggers, others, self._power_series(chances), sum(chances.values()))

    def _power_series(self, chances: Mapping[int, int]) -> PowerSeries:
        """Make the power series that has these chances, by the number of points."""
        from flint import fmpz_poly

        polynomial = fmpz_poly()
        for points, chance in chances.items():
            polynomial[points] = chance
        return PowerSeries(polynomial, self.points, _BITS)
