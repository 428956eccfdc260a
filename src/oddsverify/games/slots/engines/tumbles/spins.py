"""A tumbling spin's figures, from what its route has counted and from what its last drop adds.

A route gives the figures of the drops for each *end*: how many drops won, what they awarded, and the counts on the last
screen. The end decides the spin's *extras*, which are the prize of the scatters that stay, a multiplier and an award:

    win = (what the drops pay + extras.prize) × extras.multiplier

A count of *order* 0 gives each end's chance. Order 1 adds its part in the mean of what the drops pay, and order 2 its
part in the mean square. A higher order is more work, so each figure asks for the lowest that serves it.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, ends
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import NO_AWARD, Award, Extras, Label, Outcome
from oddsverify.games.slots.engines.counting import PrizeKey, Share
from oddsverify.games.slots.engines.spins import CarriedMoments, Spin, TopPrize, WinStep, Worth, WorthOfAPlay
from oddsverify.games.slots.engines.symbol_sums import check_pairs, power_of_sum
from oddsverify.games.slots.engines.tumbles.carried import carried_moments
from oddsverify.games.slots.engines.tumbles.given_extras import SpinGivenExtras
from oddsverify.games.slots.engines.tumbles.results import DropFigures, SpinEnd
from oddsverify.games.slots.engines.tumbles.routes import Routes

_RISES_WITHOUT_END = "a spin can tumble any number of times, and each raises its multiplier, so only moments are known"


class TumblingSpin(Spin):
    """A spin that starts at a `place` in its `multipliers`. All that it pays is multiplied by `times`.

    Those are the multipliers of the drops in turn. The cascade's `multipliers` are another thing: symbols on the last
    screen that multiply the whole spin. If the place is carried on to the next spin, each award has the new place in
    its `notes`, under the name `note`. `first_drop` is the same spin without its tumbles. Where a step is carried,
    the place is the first drop's multiplier itself.

    On the lattice route the figures are `Bounds` in place of fractions. Every sum and product here, and in a round's
    equations, works on both.
    """

    def __init__(
        self,
        routes: Routes,
        multipliers: Sequence[Fraction],
        place: int | Fraction,
        times: Fraction,
        note: str | None,
        first_drop: Spin,
    ) -> None:
        super().__init__(first_drop.work)
        self._routes = routes
        self._cascade = routes.cascade
        self._carries_a_step = bool(note and self._cascade.step)
        self._multipliers = (Fraction(place),) if self._carries_a_step else tuple(multipliers[int(place) :])
        self._place = place
        self._times = times
        self._note = note
        self._first_drop = first_drop
        self._before_symbols = cache(self._cascade.extras_before_symbols)
        self._last_drop = cache(self._cascade.last_drop)

    def _place_after(self, end: SpinEnd) -> int | Fraction:
        """Give the place at which the next spin starts."""
        if not self._cascade.step:
            return self._place + min(end.drops, len(self._multipliers) - 1)
        return self._place + self._cascade.step * end.drops

    def _check_places_are_few(self) -> None:
        """Raise `LimitError` if there is no end to the places that the awards would have to note."""
        if self._carries_a_step and self.is_unending:
            raise LimitError(_RISES_WITHOUT_END)

    def carried_moments(self, order: int) -> Mapping[Award, CarriedMoments]:
        return self.remembered(("carried moments", order), partial(carried_moments, self._routes, self._times, order))

    def _moments_by_award(self, order: int) -> Mapping[Award, Sequence[Any]]:
        """Work out the moments by award. Given its end, a spin's multiplier symbols are independent of its pay."""
        self._check_places_are_few()
        powers = range(order + 1)
        # Ends that differ only in their number of drops are mostly alike from here on, so they are merged first.
        merged: defaultdict[tuple[Award, tuple[int, ...]], list[Any]] = defaultdict(lambda: [0] * len(powers))
        for end, of_drops in self._figures(order).moments.items():
            key = self._award_of(end), end.counts
            merged[key] = [so_far + moment for so_far, moment in zip(merged[key], of_drops, strict=False)]
        by_award: defaultdict[Award, list[Any]] = defaultdict(lambda: [Fraction(0)] * len(powers))
        for (award, counts), of_drops in merged.items():
            of_prize = [self._before_symbols(counts).prize ** power for power in powers]
            symbols = self._cascade.symbol_sum(counts)
            for power in powers:
                of_multiplier = symbols.multiplier_power(power) * self._times**power
                by_award[award][power] += power_of_sum(of_drops, of_prize, power) * of_multiplier
        return dict(by_award)

    def moments_by_award(self, order: int) -> Mapping[Award, Sequence[Any]]:
        return self.remembered(("moments by award", order), partial(self._moments_by_award, order))

    def _expected_power(self, power: int) -> Any:
        if self._carries_a_step:  # These moments are counted once for every place, and need no note of the next.
            by_award = self.carried_moments(power).values()
            scaled_powers = range(power + 1)
            terms = (
                math.comb(power, scaled) * self._place**scaled * moments[scaled, power - scaled, 0]
                for moments, scaled in product(by_award, scaled_powers)
            )
            return sum(terms, Fraction(0))
        return sum((moments[power] for moments in self.moments_by_award(power).values()), Fraction(0))

    def _award_of(self, end: SpinEnd) -> Award:
        """Give all that a spin with this end awards."""
        award = end.award
        if self._note:
            award = award.joined(Award(notes=((self._note, self._place_after(end)),)))
        return award.joined(self._before_symbols(end.counts).award)

    def _extras(self, end: SpinEnd) -> Distribution[Extras]:
        """Give all that a spin with this end has besides what its drops pay, for each draw of its symbols' values."""
        award = self._award_of(end)
        return self._last_drop(end.counts).map(lambda drawn: Extras(drawn.prize, drawn.multiplier * self._times, award))

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        """Give every outcome, by joining the route's table of wins with the extras that each end may draw."""
        table = self._routes.win_table(self._multipliers, limit, executor)
        by_end: defaultdict[SpinEnd, dict[int, int]] = defaultdict(dict)
        for (paid, end), weight in table.weights.items():
            by_end[end][paid] = weight
        if self._cascade.multipliers:
            sums_by_end = {end: self._cascade.symbol_sum(end.counts).distribution() for end in by_end}
            check_pairs(sum(len(wins) * len(sums_by_end[end]) for end, wins in by_end.items()), limit)
        # Each end's draw is scaled to one total, so that the weights stay whole.
        draws = math.lcm(*(self._extras(end).total for end in by_end))
        # Ends with the same extras are merged first, since the fractions of the last step are slow.
        by_extras: defaultdict[Extras, Counter[int]] = defaultdict(Counter)
        for end, weights in by_end.items():
            drawn = self._extras(end)
            for extras, extras_weight in drawn.items():
                share = extras_weight * draws // drawn.total
                by_extras[extras].update({paid: weight * share for paid, weight in weights.items()})
        outcomes: Counter[Outcome] = Counter()
        for extras, weights in by_extras.items():
            for paid, weight in weights.items():
                win = (paid * table.unit + extras.prize) * extras.multiplier
                credits = win.numerator if win.denominator == 1 else win  # An int is far quicker to hash.
                outcomes[credits, extras.award] += weight
        return Distribution(dict(outcomes))

    @property
    def is_unending(self) -> bool:
        return self._routes.is_unending

    def win_with(self, award: Award) -> Mapping[WinStep, Fraction]:
        if not self.is_unending:
            return super().win_with(award)
        if self._cascade.step:
            raise LimitError(_RISES_WITHOUT_END)
        graph = self._routes.graph()
        steps: dict[WinStep, Fraction] = {}
        # There is no table of wins, so the spin is handed on drop by drop, once for each of the extras with this award.
        ends_with_award = [end for end in self._figures(order=0).moments if self._award_of(end) == award]
        with_award = [extras for end in ends_with_award for extras in self._extras(end)]
        for extras in dict.fromkeys(with_award):
            steps |= SpinGivenExtras(graph, self._multipliers, self._extras, extras).first_steps()
        return steps

    def _figures(self, order: int) -> DropFigures:
        return self._routes.figures(self._multipliers, order)

    def _chances_of_ends(self) -> Iterator[tuple[SpinEnd, Any]]:
        """Give each end with its chance."""
        return ((end, chance) for end, (chance, *_) in self._figures(order=0).moments.items())

    def _mean_by_drop(self) -> list[Any]:
        """Give what each of the first drops adds to the mean, and then what all the later ones add, if any can."""
        figures = self._figures(order=0)
        parts: list[Any] = [
            pay * self._cascade.multiplier_at(self._multipliers, drop) * self._times
            for drop, pay in enumerate(figures.mean_pays)
        ]
        if figures.later_pay is not None and self._cascade.step:
            # Each later drop has its own multiplier, so together they are what the first drops leave of the mean.
            all_drops = sum(paid for _, paid, *_ in self._figures(order=1).moments.values())
            parts.append(all_drops * self._times - sum(parts))
        elif figures.later_pay is not None:
            later = self._multipliers[min(len(parts), len(self._multipliers) - 1) :]
            # The later drops are one sum, so if their multipliers differ it is known only to have one between them.
            multiplier = later[0] if len(set(later)) == 1 else Bounds(min(later), max(later))
            parts.append(figures.later_pay * multiplier * self._times)
        return parts

    def _share_of_scatters(self) -> Share:
        """Give the chance that scatters pay on the last drop, and what they add before any multiplier symbols."""
        share = Share()
        for end, chance in self._chances_of_ends():
            if prize := self._before_symbols(end.counts).prize:
                share = share.plus(Share(Fraction(1), prize * self._times), chance)
        return share

    def _mean(self) -> Any:
        """Give the expected win.

        Multiplier symbols multiply all the drops, so with them the pay is needed end by end. Without them, the mean is
        a sum over the drops, which a count of order 0 gives.
        """
        if self._cascade.multipliers:
            return self._expected_power(1)
        return sum(self._mean_by_drop(), self._share_of_scatters().credits)

    def mean(self) -> Fraction:
        return self.remembered("mean", self._mean)  # type: ignore[no-any-return]

    def _awards(self) -> Mapping[Award, Fraction]:
        """Give the chance of each award that can happen. If nothing can award, no tumble is counted."""
        cascade = self._cascade
        self._check_places_are_few()
        may_award_plays = cascade.triggers or cascade.paying.may_award
        leaves_notes = cascade.notes or self._note
        if not may_award_plays and not leaves_notes:
            return {NO_AWARD: Fraction(1)}
        chances = {award: chance for award, (chance,) in self.moments_by_award(order=0).items()}
        return {award: chance for award, chance in chances.items() if max(ends(chance)) > 0}

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", self._awards)

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        # A variance asks for this, and needs the count of order 2 anyway.
        return sum((win * worth(award) for award, (_, win, _) in self.moments_by_award(order=2).items()), Fraction(0))

    def _may_tumble_unpaid(self) -> bool:
        """Whether a drop may win only plays, so that the first drop does not settle whether a spin pays."""
        cascade = self._cascade
        if cascade.scatters_go:
            cells = sum(max(start.height for start in starts) for starts in cascade.starts)
            for symbol, count in product(cascade.triggers, range(cells + 1)):
                if cascade.triggered(symbol, count) != NO_AWARD and not cascade.scatter_prize({symbol: count}):
                    return True
        entries = (entry for table in cascade.paying.table.values() for entry in table.values())
        return any(entry.plays and not entry.credits for entry in entries)

    def misses(self) -> Distribution[Award | None]:
        """Give the weight of each award among the spins that win nothing, and under None that of the spins that win.

        If every win pays, a spin misses just where its first drop does, so no tumble need be counted. Inside
        `plainly()` that shortcut is off, and the misses are read from the ends of the whole spins.
        """
        if self._may_tumble_unpaid():
            return super().misses()
        if not is_plain("auto"):
            return self._first_drop.misses()
        chances: defaultdict[Award | None, Any] = defaultdict(Fraction)
        for end, chance in self._chances_of_ends():
            is_paid = end.drops or self._before_symbols(end.counts).prize
            chances[None if is_paid else self._award_of(end)] += chance
        return Distribution.from_probabilities(chances)

    def prizes(self) -> Mapping[PrizeKey, Share]:
        """Give the prizes of the first drop. Scatters that stay are not among them, as they pay on the last."""
        shares = {}
        for prize, share in self._first_drop.prizes().items():
            kind, _, _ = prize
            if self._cascade.scatters_go or kind == self._cascade.paying.kind:
                shares[prize] = Share(share.probability, share.credits * self._multipliers[0])
        return shares

    def by_label(self) -> Mapping[Label, Share]:
        """Give the shares by which a sheet splits the spin's return.

        Each of the first drops has its chance of a win and its part of the mean, and the later drops have one part
        together. So have the scatters that stay, and all that multiplier symbols add.
        """
        win_chances: Sequence[Any] = self._figures(order=0).win_chances
        parts = self._mean_by_drop()
        shares = {("drops", str(drop + 1)): Share(chance, parts[drop]) for drop, chance in enumerate(win_chances)}
        # There is one tumbling spin for each draw of the mystery symbols, so such a label has the whole of this one.
        shares |= {label: Share(Fraction(1), self.mean()) for label in self._first_drop.by_label()}
        if len(parts) > len(win_chances):
            shares["drops", "later"] = Share(credits=parts[-1])
        if self._cascade.scatters.table and not self._cascade.scatters_go:
            shares["last_drop", "scatters"] = self._share_of_scatters()
        if self._cascade.multipliers:
            chances = (
                chance * (1 - self._cascade.symbol_sum(end.counts).chance_of_nothing)
                for end, chance in self._chances_of_ends()
            )
            added = self.mean() - sum(parts, self._share_of_scatters().credits)
            shares["last_drop", "multiplier_symbols"] = Share(sum(chances, Fraction(0)), added)
        return shares

    def remarks(self) -> Iterator[str]:
        return (f"It was counted by {route}." for route in self._routes.used)

    def top_prize(self) -> TopPrize | None:
        """Give the top prize with its stops, or None if the wins have not been listed or there are no strips.

        Spins with the same end draw their extras alike, so only the best spin of each end can have the top prize.
        """
        cascade = self._cascade
        table = self._routes.known_win_table(self._multipliers)
        if table is None or cascade.is_independent:
            return None
        wins = (
            ((best.paid * table.unit + extras.prize) * extras.multiplier, best.starts)
            for end, best in table.best.items()
            for extras in self._extras(end)
        )
        credits, starts = max(wins, key=lambda win: win[0])
        needs_drawn_cells = cascade.is_drawn or any(len(values) > 1 for values in cascade.multipliers.values())
        return TopPrize(credits, cascade.named(starts), tuple(self._first_drop.by_label()), needs_drawn_cells)
