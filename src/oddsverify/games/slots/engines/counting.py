"""Each question about one mixture of simple spins, answered by the cheapest method. Amounts are in credits.

A screen's *pay* is the sum of its parts: its lines, ways, scatters and so on. The mechanics then add their extras, so

    win = (pay + extras.prize) × extras.multiplier

The extras are fixed at each end of the mixture's paths. So every figure is found for the pay alone, end by end, and the
extras are put in afterwards. With a prize of 1 and a multiplier of 3, a mean pay of 2 makes a mean win of 9.

A *part* is an automaton, its *machine*, that reads one *channel* of each reel, such as the symbol in one row. Its last
state, or *end*, says what it wins. A *network* is a sum of parts as one graph. A *path* is one simple spin of the
mixture, and its *end* lists the extras that it may draw. The *counts* are those of symbols that award plays. The sweep
adds up *totals*, whose low digits hold counts and plays, and whose high digits hold the pay in whole *units*.

| Question | Method |
|---|---|
| the mean, the square, each prize's share, and what the counts award | `moments` |
| every outcome, and the plays that lines award | the `sweep` |
| the misses | `overlaps` or `free_cells` if many parts all pay for counts; or else a sweep that drops each win |
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import product
from typing import NamedTuple, TypeAlias

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.awards import Award, Extras, Feature, Label, Outcome
from oddsverify.games.slots.engines.automata import Machine, Part
from oddsverify.games.slots.engines.derived_parts import awarding_part, squared_parts, valued_parts
from oddsverify.games.slots.engines.digits import Digits, credits_of, most_plays, plays_of
from oddsverify.games.slots.engines.free_cells import CellsNotFree, FreeCells
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.moments import check_size, on_one_screen
from oddsverify.games.slots.engines.networks import Network, constant_one
from oddsverify.games.slots.engines.overlaps import CODES_BELOW, Overlaps
from oddsverify.games.slots.engines.reels import Reel
from oddsverify.games.slots.engines.sweep import SweepTerm, WeightsByEnd, sweep
from oddsverify.games.slots.work import LIMIT, Remembered, Work

# An entry of a pay table: the kind of table, a symbol, and a length. A function's prize has credits for its length.
PrizeKey: TypeAlias = tuple[str, Hashable, int | Fraction]
ADDED: PrizeKey = "added", None, 0  # This stands for the prize in a spin's extras.

# Squaring n parts makes n(n + 1) / 2, which are then taken in pairs. Allowing more narrows more bounds, but slowly.
_MOST_PARTS_TO_SQUARE = 16
_FEW_PARTS = 3  # The sweep finds the misses of so many sooner than inclusion and exclusion does.


class Share(NamedTuple):
    """The `probability` of something in a spin, and the `credits` that it adds to the spin's expected win."""

    probability: Fraction = Fraction(0)
    credits: Fraction = Fraction(0)

    def plus(self, other: Share, times: Fraction | int = 1) -> Share:
        """Give the sum of this share and so many `times` another."""
        return Share(self.probability + other.probability * times, self.credits + other.credits * times)


class _ExtrasCase(NamedTuple):
    """One way in which a spin gets its `extras`, with its `chance`, and the part of the expected `pay` that it has."""

    extras: Extras
    chance: Fraction
    pay: Fraction

    @property
    def win(self) -> Fraction:
        """The part of the expected win that this case has."""
        return (self.pay + self.chance * self.extras.prize) * self.extras.multiplier


class _EndPairs(NamedTuple):
    """Among the spins with some `extras`, the `weights` of the pairs of two networks' ends, and the chance of 1."""

    extras: Extras
    chance_per_weight: Fraction
    weights: Array


class _PayTally(NamedTuple):
    """Among the spins with some `extras`, the `weights` of each pay, in a `Digits`' units, with what the screen awards.

    Multiplied by `draw_weight`, they are weights out of the cycle.
    """

    extras: Extras
    draw_weight: int
    weights: Counter[tuple[int, Award]]


def _dot(values: Sequence[Fraction | int], weights: Sequence[Fraction | int]) -> Fraction | int:
    return sum(value * weight for value, weight in zip(values, weights, strict=True))


class MixtureCounter(Remembered):
    """Counts a `mixture`. Any of its methods raises `LimitError` if the work is past the slot's limit.

    The `cycle` is the total weight of all that is drawn. That is the `screen_weight` of the reels, times the weight of
    the `draws` among the extras at one end.
    """

    follows_automata = True  # Whether its parts are all that pays. If not, only its means come from the moments.
    route = ""  # How its outcomes were counted, in words, if that was not by the sweep.

    def __init__(self, mixture: Mixture, work: Work) -> None:
        super().__init__()
        self.mixture = mixture
        self.reels = [Reel(variants) for variants in mixture.variants]
        self.screen_weight = math.prod(mixture.totals)
        self.draws = math.lcm(*{chance.denominator for end in mixture.ends for _, chance in end})
        self.cycle = self.screen_weight * self.draws
        self.work = work
        self._one = constant_one(len(self.reels))

    # The parts and their networks

    @property
    def parts(self) -> list[Part]:
        """The parts of all the ways to pay."""

        def build() -> list[Part]:
            return [part for payer in self.mixture.payers for part in payer.parts(self.reels, self.work)]

        return self.remembered("parts", build)

    @cached_property
    def features_of_prizes(self) -> list[Feature]:
        """The features of which a line's prize may award plays."""
        return list(most_plays(self.parts))

    def _network(self, parts: Sequence[Part]) -> Network:
        return Network(parts, len(self.reels))

    @cached_property
    def paid(self) -> Network:
        """The network whose value is a screen's pay."""
        return self._network(valued_parts(self.parts, credits_of))

    @property
    def _limit_for_awards(self) -> int:
        """The limit on the work for the awards, which is never below the default limit.

        The return of a round needs the awards, so a limit that the user has lowered does not hold them back.
        """
        return LIMIT + self.work.limit

    @cached_property
    def _awarding(self) -> Network:
        """The network whose ends are what the counts award."""
        return self._network([awarding_part(self.mixture.counts, self.reels, self._limit_for_awards)])

    # Questions that the moments answer

    def _end_pairs(self, first: Network, second: Network, limit: int) -> Iterator[_EndPairs]:
        """Run two networks over the reels, and yield the result for each case of the extras, always in one order."""
        crossings_by_reel = [len(steps) for steps in self.mixture.steps]
        check_size(first, second, crossings_by_reel, limit)
        weights_by_end = on_one_screen(first, second, self.reels, self.mixture.steps)
        for end, weights in zip(self.mixture.ends, weights_by_end, strict=True):
            for extras, chance in end:
                yield _EndPairs(extras, chance / self.screen_weight, weights)

    def _expected_products(self, first: Network, second: Network) -> list[Fraction]:
        """Give the part that each case of the extras has in the expected product of two networks."""
        products = []
        for pairs in self._end_pairs(first, second, self.work.limit):
            by_first_end = [_dot(second.ends, row) for row in pairs.weights.tolist()]
            products.append(pairs.chance_per_weight * _dot(first.ends, by_first_end))
        return products

    def _expected_pays(self) -> list[Fraction]:
        """Give the part that each case of the extras has in the expected pay."""
        return self._expected_products(self.paid, self._one)

    @cached_property
    def _cases(self) -> list[_ExtrasCase]:
        """Each way in which a spin gets its extras, with its chance and its part of the expected pay."""
        pays = self._expected_pays()
        chances = self._expected_products(self._one, self._one)
        every_extras = [extras for end in self.mixture.ends for extras, _ in end]
        return [_ExtrasCase(*case) for case in zip(every_extras, chances, pays, strict=True)]

    def mean(self) -> Fraction:
        """Give the expected win."""
        return sum((case.win for case in self._cases), Fraction(0))

    def square(self) -> Fraction:
        """Give the expected square of the win."""
        total = Fraction(0)
        for case, pay_squared in zip(self._cases, self._expected_products(self.paid, self.paid), strict=True):
            prize = case.extras.prize
            before_multiplying = pay_squared + 2 * prize * case.pay + prize**2 * case.chance
            total += before_multiplying * case.extras.multiplier**2
        return total

    def fourth_power(self) -> Fraction | None:
        """Give the expected fourth power of the win if that is quick, and otherwise None. It only narrows bounds."""
        parts = valued_parts(self.parts, credits_of)
        if len(parts) > _MOST_PARTS_TO_SQUARE or not self.follows_automata:
            return None
        if any(case.extras.prize for case in self._cases):  # (pay + prize)⁴ would need the third power of the pay too.
            return None
        try:
            pay_squared = self._network(squared_parts(parts, self.reels))
            powers = self._expected_products(pay_squared, pay_squared)
        except LimitError:
            return None
        return Fraction(_dot(powers, [case.extras.multiplier**4 for case in self._cases]))

    def by_label(self) -> dict[Label, Share]:
        """Give the share of the spins that have each label, such as that of one mystery symbol's draw."""
        shares: defaultdict[Label, Share] = defaultdict(Share)
        for case in self._cases:
            for label in case.extras.labels:
                shares[label] = shares[label].plus(Share(case.chance, case.win))
        return shares

    def prizes(self) -> dict[PrizeKey, Share]:
        """Give each prize's share. Where parts share a machine, as lines do, its probability is their average."""
        shares: defaultdict[PrizeKey, Share] = defaultdict(Share)
        for machine in dict.fromkeys(part.machine for part in self.parts):
            lines = [part for part in self.parts if part.machine is machine]
            # A hit counts once. The credits count as often as the ways, the wilds and the extras multiply them.
            hits = self._expected_by_end(machine.without_factors, lines, lambda extras: 1)
            times_paid = self._expected_by_end(machine, lines, lambda extras: extras.multiplier)
            for end, end_hits, end_times_paid in zip(machine.ends, hits, times_paid, strict=True):
                # A line that wins one prize from both sides hits it once, and is paid for both.
                credits_by_prize: defaultdict[PrizeKey, Fraction] = defaultdict(Fraction)
                for won in end:
                    entry = won.length or won.credits  # A function's prize has no length.
                    credits_by_prize[won.kind, won.symbol, entry] += won.credits
                for prize, credits in credits_by_prize.items():
                    shares[prize] = shares[prize].plus(Share(end_hits / len(lines), end_times_paid * credits))
        for extras, chance, _ in self._cases:
            if extras.prize:
                shares[ADDED] = shares[ADDED].plus(Share(chance, chance * extras.prize * extras.multiplier))
        return shares

    def _expected_by_end(
        self, machine: Machine, lines: Sequence[Part], worth: Callable[[Extras], Fraction | int]
    ) -> list[Fraction]:
        """Run a machine on the channels of some lines, and give the expected number of them that reach each end.

        Each line counts as the product of its factors, times the `worth` of the spin's extras.
        """
        network = self._network([Part(machine, line.channels) for line in lines])
        expected = [Fraction(0)] * len(machine.ends)
        for pairs in self._end_pairs(network, self._one, self.work.limit):
            worth_per_weight = pairs.chance_per_weight * worth(pairs.extras)
            for end, weight in enumerate(pairs.weights[:, 0].tolist()):
                expected[end] += worth_per_weight * weight
        return expected

    def _expected_by_award(self, network: Network, limit: int) -> Iterator[tuple[Extras, Award, Fraction]]:
        """Split a network's expected value by the extras, and by what they and the counts award together."""
        for pairs in self._end_pairs(network, self._awarding, limit):
            for award, weights in zip(self._awarding.ends, pairs.weights.T.tolist(), strict=True):
                if any(weights):
                    expected = pairs.chance_per_weight * _dot(network.ends, weights)
                    yield pairs.extras, pairs.extras.award.joined(award), expected

    def _chances_by_award(self) -> list[tuple[Extras, Award, Fraction]]:
        """List each case of the extras with each award that they and the counts can give, and the chance of both."""
        return self.remembered("awards", lambda: list(self._expected_by_award(self._one, self._limit_for_awards)))

    def moments_by_award(self, order: int) -> dict[Award, list[Fraction]]:
        """Split the powers of the win, up to an `order` of at most 2, by what the counts and the extras award.

        The plays of lines' prizes are left out.
        """
        by_power = [self._chances_by_award()]
        if order >= 1:
            by_power.append(list(self._expected_by_award(self.paid, self.work.limit)))
        if order == 2:
            pay_squared = self._network(squared_parts(valued_parts(self.parts, credits_of), self.reels))
            by_power.append(list(self._expected_by_award(pay_squared, self.work.limit)))
        moments: defaultdict[Award, list[Fraction]] = defaultdict(lambda: [Fraction(0)] * (order + 1))
        for pay_power, cases in enumerate(by_power):
            for (extras, award, of_pay), power in product(cases, range(pay_power, order + 1)):
                # The win is (pay + prize) × multiplier, so the binomial theorem gives its powers.
                of_prize = math.comb(power, pay_power) * extras.prize ** (power - pay_power)
                moments[award][power] += of_pay * of_prize * extras.multiplier**power
        return dict(moments)

    def win_times_plays(self, feature: Feature) -> Fraction:
        """Give the expected product of the win and the plays of a feature that lines' prizes award."""
        plays = self._network(valued_parts(self.parts, partial(plays_of, feature)))
        pay_times_plays = self._expected_products(self.paid, plays)
        plays_alone = self._expected_products(plays, self._one)
        total = Fraction(0)
        for case, with_pay, alone in zip(self._cases, pay_times_plays, plays_alone, strict=True):
            total += (with_pay + case.extras.prize * alone) * case.extras.multiplier
        return total

    # Questions that may need the sweep

    def _sweep(self, terms: Sequence[SweepTerm], ceiling: int | None = None) -> WeightsByEnd:
        return sweep(self.reels, self.mixture.steps, terms, self.work.limit, self.work.executor, ceiling)

    def _tallies(self, digits: Digits, weights_by_end: WeightsByEnd) -> Iterator[_PayTally]:
        """Unpack the totals at each end of the paths, and yield a tally for each case of the extras."""
        read = cache(digits.read)
        for end, weights_by_total in weights_by_end.items():
            weights: Counter[tuple[int, Award]] = Counter()
            for total, weight in weights_by_total.items():
                units, low_digits = divmod(total, digits.size)
                units_for_counts, award = read(low_digits)
                weights[units + units_for_counts, award] += weight
            for extras, chance in self.mixture.ends[end]:
                yield _PayTally(extras, int(chance * self.draws), weights)

    def awards(self, with_prizes: bool) -> dict[Award, Fraction]:
        """Give the chance of each award. If no prize can award plays, `with_prizes=False` saves building the parts."""
        chances: defaultdict[Award, Fraction] = defaultdict(Fraction)
        prizes_award = with_prizes and self.features_of_prizes
        if not prizes_award:
            for _, award, chance in self._chances_by_award():
                chances[award] += chance
            return chances
        # Several lines can award on one screen, so they must be followed together, which only the sweep does.
        awarding_lines = [part for part in self.parts if most_plays([part])]
        digits = Digits(self.reels, awarding_lines, self.mixture.counts)
        for tally in self._tallies(digits, self._sweep(digits.terms_for_awards())):
            for (_, award), weight in tally.weights.items():
                chances[tally.extras.award.joined(award)] += Fraction(weight * tally.draw_weight, self.cycle)
        return chances

    def _tallies_with_the_misses(self) -> Iterator[_PayTally]:
        """Give tallies that hold every screen that pays nothing. They may hold some that pay, too.

        If many parts each win just by reaching some counts, as symbols that pay anywhere do, the sweep would have to
        follow all those counts together. Inclusion and exclusion follows only a few at a time, so it is tried first.
        Where wilds let all of them win together, independent cells are better filled in symbol by symbol.
        """
        paying = [part for part in self.parts if any(part.machine.ends)]
        thresholds = [part.thresholds for part in paying if part.thresholds]
        digits = Digits(self.reels, parts=[], counts=self.mixture.counts)
        all_pay_for_counts = len(thresholds) == len(paying)
        codes_fit = digits.size < CODES_BELOW
        if all_pay_for_counts and len(paying) > _FEW_PARTS and codes_fit:
            overlaps = Overlaps(self.reels, self.mixture.steps, digits.codes(self.reels), self.work.limit)
            if self.mixture.is_simple and overlaps.may_all_win(thresholds):
                with suppress(CellsNotFree, LimitError):
                    cells = FreeCells(self.reels, thresholds, digits.codes(self.reels), self.work.limit)
                    return self._tallies(digits, {0: cells.misses()})
            # It is refused where many parts can win together, and that is just where the sweep has few states.
            with suppress(LimitError):
                return self._tallies(digits, overlaps.misses(thresholds))
        digits = Digits(self.reels, self.parts, self.mixture.counts)
        # Any win lifts a total above its low digits, so the ceiling drops a screen as soon as it wins.
        return self._tallies(digits, self._sweep(digits.terms_for_misses(), ceiling=digits.size))

    def misses(self) -> Distribution[Award | None]:
        """Give the weight of each award among the spins that win nothing, and under None that of the spins that win.

        A screen that pays is taken to win, so no multiplier of the extras may be 0.
        """
        weights: Counter[Award | None] = Counter()
        for tally in self._tallies_with_the_misses():
            if tally.extras.prize:
                continue
            for (units, award), weight in tally.weights.items():
                if units == 0:
                    weights[tally.extras.award.joined(award)] += weight * tally.draw_weight
        return Distribution({**weights, None: self.cycle - weights.total()})

    def reels_that_decide_a_miss(self) -> set[int]:
        """Give the reels that can bear on whether a screen pays, or on what it awards if it does not."""
        if not self.follows_automata:
            return set(range(len(self.reels)))
        deciding = set()
        for term in Digits(self.reels, self.parts, self.mixture.counts).terms_for_misses():
            deciding |= {reel for reel, layer in enumerate(term.adder.layers) if not layer.ignores_its_input}
        return deciding

    def outcomes(self, limit: int, executor: Executor | None) -> Mapping[Outcome, int]:
        """Give the weight, out of the cycle, of each pair of a win and an award."""
        digits = Digits(self.reels, self.parts, self.mixture.counts)
        weights_by_end = sweep(self.reels, self.mixture.steps, digits.terms_for_outcomes(), limit, executor)
        outcomes: Counter[Outcome] = Counter()
        for extras, draw_weight, weights in self._tallies(digits, weights_by_end):
            # Fractions are slow, so this loop keeps to integers where it can.
            prize_units = extras.prize * digits.scale if extras.prize else 0
            numerator, denominator = (extras.multiplier / digits.scale).as_integer_ratio()
            for (units, award), weight in weights.items():
                scaled_win = (units + prize_units) * numerator
                win = scaled_win if denominator == 1 else Fraction(scaled_win, denominator)
                outcomes[win, extras.award.joined(award)] += weight * draw_weight
        if outcomes.total() != self.cycle:
            raise OddsError("the sweep lost count of some screens, which is a fault in oddsverify: please report it")
        return outcomes
