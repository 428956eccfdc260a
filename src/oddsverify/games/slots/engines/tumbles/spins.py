"""A tumbling spin's figures, from what its route has counted and from what its last drop adds."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, ends
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.games.slots.awards import NO_AWARD, Award, Extras, Label, Outcome
from oddsverify.games.slots.engines.counting import Prize, Share
from oddsverify.games.slots.engines.spins import Onward, Spin, TopPrize, Worth, WorthOfAPlay
from oddsverify.games.slots.engines.tumbles.cascade import Ending, Summary, at_drop
from oddsverify.games.slots.engines.tumbles.conditioning import EndingWith
from oddsverify.games.slots.engines.tumbles.routes import Routes


class TumblingSpin(Spin):
    """It starts at a `place` in its `multipliers`, and all that it pays is multiplied by `times`.

    If the place is carried on, its awards have the next one as a note of this name. Its `first_drop` is a spin too.
    On the lattice its figures are bounds, which every sum and product here and in a round's equations allows for.
    """

    def __init__(
        self,
        routes: Routes,
        multipliers: Sequence[Fraction],
        place: int,
        times: Fraction,
        note: str | None,
        first_drop: Spin,
    ) -> None:
        super().__init__(first_drop.work)
        self._routes, self._cascade, self._first_drop = routes, routes.cascade, first_drop
        self._multipliers, self._place, self._times, self._note = tuple(multipliers[place:]), place, times, note
        self._last_drop = cache(self._cascade.last_drop)

    @property
    def cycle(self) -> int:
        return self._first_drop.cycle

    def _extras(self, ending: Ending) -> Distribution[Extras]:
        """All that a spin with this ending has besides what its drops pay."""
        place = self._place + min(ending.drops, len(self._multipliers) - 1)
        award = ending.award.joined(Award(notes=((self._note, place),)) if self._note else NO_AWARD)
        return self._last_drop(ending.counts).map(Extras(multiplier=self._times, award=award).joined)

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        chains = self._routes.chains(self._multipliers, limit, executor)
        by_ending: dict[Ending, dict[int, int]] = {}
        for (paid, ending), weight in chains.weights.items():
            by_ending.setdefault(ending, {})[paid] = weight
        draws = math.lcm(*(self._extras(ending).total for ending in by_ending))
        by_extras: defaultdict[Extras, Counter[int]] = defaultdict(Counter)
        for ending, weights in by_ending.items():
            own = self._extras(ending)
            for extras, weight in own.items():
                by_extras[extras].update({paid: n * weight * draws // own.total for paid, n in weights.items()})
        outcomes: Counter[Outcome] = Counter()
        for (prize, times, award, _), weights in by_extras.items():
            for paid, weight in weights.items():
                win = (paid * chains.unit + prize) * times
                outcomes[win.numerator if win.denominator == 1 else win, award] += weight
        return Distribution(dict(outcomes))

    @property
    def is_unending(self) -> bool:
        return self._routes.is_unending

    def win_with(self, award: Award) -> Mapping[Onward, Fraction]:
        if not self.is_unending:
            return super().win_with(award)
        chain, steps = self._routes.chain(), dict[Onward, Fraction]()
        for extras in {extras: None for extras, _ in self._endings(0) if extras.award == award}:
            steps |= EndingWith(chain, self._multipliers, self._extras, extras).first_steps()
        return steps

    def _summary(self, order: int) -> Summary:
        return self._routes.summary(self._multipliers, order)

    def _endings(self, order: int) -> Iterator[tuple[Extras, list[Any]]]:
        """Some extras with their chance, and their parts in the moments of what the drops pay."""
        for ending, moments in self._summary(order).ends.items():
            extras = self._extras(ending)
            yield from ((one, [moment * Fraction(n, extras.total) for moment in moments]) for one, n in extras.items())

    def _wins(self, order: int) -> Iterator[tuple[Award, Any]]:
        for extras, (chance, paid, *_) in self._endings(order):
            yield extras.award, (paid + extras.prize * chance) * extras.multiplier

    def _of_drops(self) -> list[Any]:
        """What each of the first drops adds to the mean, and then all the later ones."""
        summary = self._summary(0)
        parts = [pay * at_drop(self._multipliers, drop) * self._times for drop, pay in enumerate(summary.pays)]
        rest = self._multipliers[min(len(parts), len(self._multipliers) - 1) :]
        times = rest[0] if len(set(rest)) == 1 else Bounds(min(rest), max(rest))
        return parts if summary.later is None else [*parts, summary.later * times * self._times]

    def _of_scatters(self) -> Share:
        share = Share()
        for extras, (chance, *_) in self._endings(0):
            if extras.prize:
                share = share.plus(Share(Fraction(1), extras.prize * self._times), chance)
        return share

    def _mean(self) -> Any:
        if self._cascade.multipliers:
            return sum((win for _, win in self._wins(1)), Fraction(0))
        return sum(self._of_drops(), self._of_scatters().credits)

    def mean(self) -> Fraction:
        return self.remembered("mean", self._mean)  # type: ignore[no-any-return]

    def _square(self) -> Any:
        total = Fraction(0)
        for (prize, times, _, _), (chance, paid, squared) in self._endings(2):
            total += (squared + 2 * prize * paid + prize**2 * chance) * times**2
        return total

    def square(self) -> Fraction:
        return self.remembered("square", self._square)  # type: ignore[no-any-return]

    def _awards(self) -> Mapping[Award, Fraction]:
        cascade = self._cascade
        if not (cascade.triggers or cascade.notes or cascade.paying.may_award or self._note):
            return {NO_AWARD: Fraction(1)}
        chances: defaultdict[Award, Any] = defaultdict(Fraction)
        for extras, moments in self._endings(0):
            chances[extras.award] += moments[0]
        return {award: chance for award, chance in chances.items() if ends(chance)[1]}

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", self._awards)

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        return sum((win * worth(award) for award, win in self._wins(2)), Fraction(0))

    def _tumbles_unpaid(self) -> bool:
        """Whether a drop may win only plays, so that the first does not settle whether a spin pays."""
        cascade = self._cascade
        entries = (entry for table in cascade.paying.table.values() for entry in table.values())
        cells = sum(max(start.height for start in starts) for starts in cascade.starts)
        for symbol, count in product(cascade.triggers if cascade.scatters_go else (), range(cells + 1)):
            if cascade.triggered(symbol, count) != NO_AWARD and not cascade.scatter_prize({symbol: count}):
                return True
        return any(entry.plays and not entry.credits for entry in entries)

    def misses(self) -> Distribution[Award | None]:
        if self._tumbles_unpaid():
            return super().misses()
        if not is_plain("auto"):
            return self._first_drop.misses()
        chances: defaultdict[Award | None, Any] = defaultdict(Fraction)
        for ending, moments in self._summary(0).ends.items():
            extras = next(iter(self._extras(ending)))
            chances[None if ending.drops or extras.prize else extras.award] += moments[0]
        return Distribution.from_probabilities(chances)

    def prizes(self) -> Mapping[Prize, Share]:
        """Those of the first drop."""
        prizes, first = self._first_drop.prizes().items(), self._multipliers[0]
        kept = (pair for pair in prizes if self._cascade.scatters_go or pair[0][0] == self._cascade.paying.kind)
        return {prize: Share(share.probability, share.credits * first) for prize, share in kept}

    def by_label(self) -> Mapping[Label, Share]:
        wins: Sequence[Any] = self._summary(0).wins
        parts = self._of_drops()
        shares = {("drops", str(at + 1)): Share(chance, parts[at]) for at, chance in enumerate(wins)}
        shares |= {label: Share(Fraction(1), self.mean()) for label in self._first_drop.by_label()}
        if len(parts) > len(wins):
            shares["drops", "later"] = Share(credits=parts[-1])
        if self._cascade.scatters.table and not self._cascade.scatters_go:
            shares["last_drop", "scatters"] = self._of_scatters()
        if self._cascade.multipliers:
            chances = (moments[0] for extras, moments in self._endings(0) if extras.multiplier != self._times)
            multiplied = sum(chances, Fraction(0))
            added = self.mean() - sum(parts, self._of_scatters().credits)
            shares["last_drop", "multiplier_symbols"] = Share(multiplied, added)
        return shares

    def remarks(self) -> Iterator[str]:
        return (f"It was counted by {route}." for route in self._routes.used)

    def top_prize(self) -> TopPrize | None:
        chains = self._routes.counted(self._multipliers)
        if not chains or self._cascade.is_independent:
            return None
        tops = (
            ((paid * chains.unit + extras.prize) * extras.multiplier, starts)
            for ending, (paid, starts) in chains.tops.items()
            for extras in self._extras(ending)
        )
        credits, starts = max(tops, key=lambda top: top[0])
        by_chance = self._cascade.is_drawn or any(len(one) > 1 for one in self._cascade.multipliers.values())
        return TopPrize(credits, self._cascade.named(starts), tuple(self._first_drop.by_label()), by_chance)
