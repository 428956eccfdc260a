"""Each question about a mixture of simple spins, by its cheapest route. Amounts are in credits."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeAlias

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.awards import NO_AWARD, Award, Extras, Feature, Label, Outcome
from oddsverify.games.slots.engines.automata import Array, Machine, Part
from oddsverify.games.slots.engines.digits import Combinations, Digits, credits_of, most_plays, plays_of
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.moments import Network, check_size, together, unit
from oddsverify.games.slots.engines.overlaps import Overlaps
from oddsverify.games.slots.engines.reels import Reel, View
from oddsverify.games.slots.engines.sweep import Term, sweep
from oddsverify.games.slots.screens import Face
from oddsverify.games.slots.work import LIMIT, Remembered, Work

Prize: TypeAlias = tuple[str, Hashable, int | Fraction]  # A kind, a symbol and a count; or a function's credits.
ADDED: Prize = "added", None, 0  # The prize of the extras.
_FEW_PARTS = 16
_FEW_COUNTS = 3  # So many prizes for a count are soon swept together.


class Share(NamedTuple):
    """The `probability` of something in a spin, and the `credits` that it adds to the spin's expected win."""

    probability: Fraction = Fraction(0)
    credits: Fraction = Fraction(0)

    def plus(self, other: Share, times: Fraction | int = 1) -> Share:
        return Share(self.probability + other.probability * times, self.credits + other.credits * times)


@dataclass(frozen=True)
class _Together:
    views: tuple[View, ...]

    def __call__(self, face: Face) -> tuple[Hashable, ...]:
        return tuple([view(face) for view in self.views])


def _total(weights: Array, ours: Sequence[Any], theirs: Sequence[Any]) -> Fraction:
    """The weighted sum of the products of the values of two networks' ends."""
    rows = zip(ours, weights.tolist(), strict=True)
    return sum((value * sum(map(math.prod, zip(row, theirs, strict=True))) for value, row in rows), Fraction(0))


class Counting(Remembered):
    """A screen's *symbols* pay its parts. What it wins is that and its extras' prize, times their multiplier."""

    follows_automata = True  # Whether its parts are all that pays.
    route = ""  # How its outcomes were counted, if not by the sweep.

    def __init__(self, mixture: Mixture, work: Work) -> None:
        super().__init__()
        self.mixture, self._work = mixture, work
        self.reels = [Reel(variants) for variants in mixture.variants]
        self._screens = math.prod(mixture.totals)
        self.draws = math.lcm(*{chance.denominator for end in mixture.ends for _, chance in end})
        self.cycle = self._screens * self.draws
        self._unit = unit(len(self.reels))

    @property
    def parts(self) -> list[Part]:
        payers = self.mixture.payers
        return self.remembered("parts", lambda: [part for one in payers for part in one.parts(self.reels, self._work)])

    def _valued(self, value: Callable[[Combinations], Fraction | int]) -> list[Part]:
        valued = {machine: machine.valued(value) for machine in dict.fromkeys(part.machine for part in self.parts)}
        return [Part(valued[part.machine], part.channels) for part in self.parts if valued[part.machine].ends[0]]

    def _network(self, value: Callable[[Combinations], Fraction | int]) -> Network:
        return Network(self._valued(value), len(self.reels))

    def _product(self, first: Part, second: Part, times: int) -> Part:
        views = (
            _Together((ours.view, theirs.view)) for ours, theirs in zip(first.channels, second.channels, strict=True)
        )
        channels = tuple(map(Reel.channel, self.reels, views))

        def step(states: tuple[int, int], reel: int, shown: tuple[Hashable, Hashable]) -> tuple[int, Hashable]:
            pairs = zip((first, second), states, shown, strict=True)
            (ours, our_next), (theirs, their_next) = (
                part.machine.layers[reel][state][part.channels[reel].values.index(value)]
                for part, state, value in pairs
            )
            return ours * theirs, (our_next, their_next)

        machine = Machine.explore((0, 0), (channel.values for channel in channels), step, limit=1)
        return Part(machine.valued(lambda _: times * first.machine.ends[0] * second.machine.ends[0]), channels)

    def fourth_power(self) -> Fraction | None:
        """Its expectation, from the square of a network of pairs of parts; None unless those are few and small."""
        parts = self._valued(credits_of)
        if len(parts) > _FEW_PARTS or not self.follows_automata or any(extras.prize for extras, _ in self.extras):
            return None
        try:
            pairs = combinations_with_replacement(range(len(parts)), 2)
            squared = Network([self._product(parts[a], parts[b], 1 + (a != b)) for a, b in pairs], len(self.reels))
            powers = zip(self.extras, self._expected(squared, squared), strict=True)
            return sum((power * extras.multiplier**4 for (extras, _), power in powers), Fraction(0))
        except LimitError:
            return None

    @cached_property
    def paid(self) -> Network:
        """What the symbols pay."""
        return self._network(credits_of)

    @cached_property
    def _awarded(self) -> Network:
        """Its ends are what the counts award."""
        counts = self.mixture.counts
        views = [_Together(tuple(count.views[at] for count in counts)) for at in range(len(self.reels))]
        channels = tuple(map(Reel.channel, self.reels, views))
        caps = [math.inf if count.enough is None else count.enough for count in counts]

        def step(sums: tuple[int, ...], reel: int, shown: tuple[int, ...]) -> tuple[int, Hashable]:
            return 1, tuple([min(one + more, cap) for one, more, cap in zip(sums, shown, caps, strict=True)])

        def award(sums: tuple[int, ...]) -> Award:
            found = NO_AWARD
            for count, total in zip(counts, sums, strict=True):
                found = found.joined(count.award(total))
            return found

        alphabets = [channel.values for channel in channels]
        machine = Machine.explore((0,) * len(counts), alphabets, step, LIMIT + self._work.limit)
        return Network([Part(Machine(machine.layers, list(map(award, machine.ends))), channels)], len(self.reels))

    def _together(self, first: Network, second: Network, limit: int) -> Iterator[tuple[Extras, Fraction, Array]]:
        """Each of the extras, the chance of one unit of weight, and the weight of each pair of the networks' ends."""
        check_size(first, second, list(map(len, self.mixture.steps)), limit)
        ends = zip(self.mixture.ends, together(first, second, self.reels, self.mixture.steps), strict=True)
        return ((extras, chance / self._screens, weights) for end, weights in ends for extras, chance in end)

    def _expected(self, first: Network, second: Network) -> list[Fraction]:
        """For each of the extras, the part that its screens have in the expected product of two networks."""
        found = self._together(first, second, self._work.limit)
        return [chance * _total(weights, first.ends, second.ends) for _, chance, weights in found]

    @cached_property
    def extras(self) -> list[tuple[Extras, Share]]:
        """Each with its chance, and its screens' part in what the symbols are expected to pay."""
        chances, paid = self._expected(self._unit, self._unit), self._expected(self.paid, self._unit)
        listed = [extras for end in self.mixture.ends for extras, _ in end]
        return list(zip(listed, map(Share, chances, paid), strict=True))

    def _wins(self) -> Iterator[tuple[Extras, Share]]:
        for extras, (chance, paid) in self.extras:
            yield extras, Share(chance, (paid + chance * extras.prize) * extras.multiplier)

    def mean(self) -> Fraction:
        return sum((share.credits for _, share in self._wins()), Fraction(0))

    def by_label(self) -> dict[Label, Share]:
        shares: defaultdict[Label, Share] = defaultdict(Share)
        for extras, share in self._wins():
            for label in extras.labels:
                shares[label] = shares[label].plus(share)
        return shares

    def square(self) -> Fraction:
        """The expectation of the square of the win."""
        total = Fraction(0)
        for (extras, (chance, paid)), squared in zip(self.extras, self._expected(self.paid, self.paid), strict=True):
            total += (squared + 2 * extras.prize * paid + extras.prize**2 * chance) * extras.multiplier**2
        return total

    @cached_property
    def features_of_prizes(self) -> list[Feature]:
        """Those of which a prize may award plays."""
        return list(most_plays(self.parts))

    def _by_counted_award(self, network: Network, limit: int) -> Iterator[tuple[Extras, Award, Fraction]]:
        """A network's expected value, split by the extras and by all that is awarded but the plays of prizes."""
        for extras, chance, weights in self._together(network, self._awarded, limit):
            for award, column in zip(self._awarded.ends, weights.T.tolist(), strict=True):
                if any(column):
                    value = sum(end * weight for end, weight in zip(network.ends, column, strict=True))
                    yield extras, extras.award.joined(award), chance * value

    def _counted_awards(self) -> list[tuple[Extras, Award, Fraction]]:
        return self.remembered("awards", lambda: list(self._by_counted_award(self._unit, LIMIT + self._work.limit)))

    def awards(self, with_prizes: bool) -> dict[Award, Fraction]:
        """The chance of each award. Prizes are looked at only if they may award plays."""
        chances: defaultdict[Award, Fraction] = defaultdict(Fraction)
        if with_prizes and self.features_of_prizes:
            digits = Digits(self.reels, [part for part in self.parts if most_plays([part])], self.mixture.counts)
            for extras, _, award, weight in self._swept(digits, digits.terms_of_awards(), self._work):
                chances[extras.award.joined(award)] += Fraction(weight, self.cycle)
        else:
            for _, award, chance in self._counted_awards():
                chances[award] += chance
        return chances

    def win_by_award(self) -> dict[Award, Fraction]:
        """The expected win, split by all that is awarded but the plays of prizes."""
        wins: defaultdict[Award, Fraction] = defaultdict(Fraction)
        for extras, award, paid in self._by_counted_award(self.paid, self._work.limit):
            wins[award] += paid * extras.multiplier
        for extras, award, chance in self._counted_awards():
            wins[award] += chance * extras.prize * extras.multiplier
        return wins

    def win_times_plays(self, feature: Feature) -> Fraction:
        """The expectation of the win times the plays of a feature that its prizes award."""
        plays = self._network(partial(plays_of, feature))
        columns = self.extras, self._expected(self.paid, plays), self._expected(plays, self._unit)
        terms = ((both + one.prize * alone) * one.multiplier for (one, _), both, alone in zip(*columns, strict=True))
        return sum(terms, Fraction(0))

    def prizes(self) -> dict[Prize, Share]:
        """A prize's probability is that of one part, averaged over the parts that share a machine, as lines do."""
        shares: defaultdict[Prize, Share] = defaultdict(Share)
        for machine in dict.fromkeys(part.machine for part in self.parts):
            lines = [part.channels for part in self.parts if part.machine is machine]
            hits = self._weights_of_ends(machine.without_factors, lines, lambda extras: Fraction(1))
            paid = self._weights_of_ends(machine, lines, lambda extras: extras.multiplier)
            for end, of_hits, of_paid in zip(machine.ends, hits, paid, strict=True):
                won: defaultdict[Prize, Fraction] = defaultdict(Fraction)
                for one in end:
                    won[one.kind, one.symbol, one.length or one.credits] += one.credits
                for prize, credits in won.items():
                    shares[prize] = shares[prize].plus(Share(of_hits / len(lines), of_paid * credits))
        for extras, (chance, _) in self.extras:
            if extras.prize:
                shares[ADDED] = shares[ADDED].plus(Share(chance, chance * extras.prize * extras.multiplier))
        return shares

    def _weights_of_ends(self, machine: Machine, lines: Any, worth: Callable[[Extras], Fraction]) -> list[Fraction]:
        network = Network([Part(machine, channels) for channels in lines], len(self.reels))
        totals = [Fraction(0)] * len(machine.ends)
        for extras, chance, weights in self._together(network, self._unit, self._work.limit):
            each = chance * worth(extras)
            totals = [total + each * weight for total, weight in zip(totals, weights[:, 0].tolist(), strict=True)]
        return totals

    def _swept(
        self, digits: Digits, terms: Sequence[Term], work: Work, dropped: int | None = None
    ) -> Iterator[tuple[Extras, int, Award, int]]:
        """The weight, out of the cycle, of the extras with so many units of credit and an award."""
        return self._read(digits, sweep(self.reels, self.mixture.steps, terms, work.limit, work.executor, dropped))

    def _read(
        self, digits: Digits, totals: Mapping[int, Mapping[int, int]]
    ) -> Iterator[tuple[Extras, int, Award, int]]:
        read = cache(digits.read)
        for end, weights in totals.items():
            merged: Counter[tuple[int, Award]] = Counter()
            for total, weight in weights.items():
                units, low = divmod(total, digits.size)
                added, award = read(low)
                merged[units + added, award] += weight
            for extras, chance in self.mixture.ends[end]:
                draws = int(chance * self.draws)
                yield from ((extras, units, award, weight * draws) for (units, award), weight in merged.items())

    def _unpaid(self) -> Iterator[tuple[Extras, int, Award, int]]:
        """At least the screens whose symbols pay nothing."""
        paying = [part for part in self.parts if any(part.machine.ends)]
        digits = Digits(self.reels, [], self.mixture.counts)
        if len(paying) > _FEW_COUNTS and all(part.thresholds for part in paying) and digits.size < 1 << 32:
            overlaps = Overlaps(self.reels, self.mixture.steps, digits.codes(self.reels), self._work.limit)
            with suppress(LimitError):  # Where many can win together, the sweep has few states.
                return self._read(digits, overlaps.misses([part.thresholds or () for part in paying]))
        digits = Digits(self.reels, self.parts, self.mixture.counts)
        return self._swept(digits, digits.terms_of_misses(), self._work, digits.size)

    def misses(self) -> Distribution[Award | None]:
        """What a spin awards where it wins nothing itself; None where it wins."""
        misses: Counter[Award | None] = Counter()
        for extras, units, award, weight in self._unpaid():
            if not units and not extras.prize:
                misses[extras.award.joined(award)] += weight
        return Distribution({**misses, None: self.cycle - misses.total()})

    def reels_that_decide_a_miss(self) -> set[int]:
        """The others have no bearing on whether the symbols pay, or on what they and the counts award."""
        if not self.follows_automata:
            return set(range(len(self.reels)))
        terms = Digits(self.reels, self.parts, self.mixture.counts).terms_of_misses()
        layers = (pair for automaton, _ in terms for pair in enumerate(automaton.tables))
        return {reel for reel, tables in layers if any((table != table[:, :1]).any() for table in tables)}

    def outcomes(self, limit: int, executor: Executor | None) -> Mapping[Outcome, int]:
        """The win and the award together, by their weight out of the cycle."""
        digits = Digits(self.reels, self.parts, self.mixture.counts)
        outcomes: Counter[Outcome] = Counter()
        prize: Fraction | int
        last, prize, top, bottom = None, 0, 1, 1
        for extras, units, award, weight in self._swept(digits, digits.terms_of_all(), Work(limit, executor)):
            if extras is not last:  # Fractions are slow, and the same extras come many times in a row.
                last, prize = extras, extras.prize * digits.scale or 0
                top, bottom = (extras.multiplier / digits.scale).as_integer_ratio()
            won = (units + prize) * top
            outcomes[won if bottom == 1 else Fraction(won, bottom), extras.award.joined(award)] += weight
        if outcomes.total() != self.cycle:
            raise OddsError("the sweep lost count of some screens, which is a fault in oddsverify")
        return outcomes
