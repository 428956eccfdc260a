"""`meter`: a symbol is counted from one paid spin to the next, and plays are awarded each time that the meter fills.

The meter's *level* is what it holds before a spin. The reels do not depend on the level, so in the long run a spin
meets a level that is drawn, independently of its screen, by the share of the spins that start there. Given its count of
the symbol, a spin therefore fills the meter with a fixed chance, and the meter acts as a trigger whose award is drawn.

Say that the meter fills at 7 and keeps any overflow. All seven levels are then equally likely, and a spin that shows 2
of the symbol fills the meter from the levels 5 and 6. So 2 of the symbol award the plays with the chance 2/7.

That is right for every figure of one round. It says nothing of two rounds together, which `wagers.long_run` refuses.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple, Self

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError, OddsError, check_known, errors_about, unknown
from oddsverify.games.slots.awards import NO_AWARD, Award, Feature, Plays
from oddsverify.games.slots.engines.mixture import Count
from oddsverify.games.slots.keys import Keys, mapping, read_symbol
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, CountingMechanic, Mechanic, SpinLayout
from oddsverify.games.slots.mechanics.triggers import award_in_words, read_award
from oddsverify.games.slots.paying.scatters import CountOf
from oddsverify.games.slots.screens import Symbol
from oddsverify.games.slots.work import LIMIT, past_the_limit

_KEYS = ("symbol", "every", "plays", "overflow")
_OVERFLOWS = ("keep", "lose")
# Where overflow is lost, the chances of the levels are fractions that grow longer with every level, and so does every
# figure of a round. Each binary digit of them counts for this against the slot's `limit`.
_WORK_PER_BIT = 2000


class MeterRules(NamedTuple):
    """The key `meter`, read: the `award` is made for `every` so many of the `symbol`."""

    symbol: Symbol
    every: int
    award: Award
    keeps_overflow: bool

    def words(self) -> Iterator[str]:
        """Yield its rules as sentences, for the sheet."""
        yield f"A meter counts {label(self.symbol)} on paid spins, and lasts from round to round."
        yield f"Each time that the meter reaches {self.every:,}, it awards {award_in_words(self.award)}."
        if self.keeps_overflow:
            yield "A count past that stays in the meter, towards the next award."
        else:
            yield "The meter then goes back to 0, and a count past that is lost."
        yield "Features, buys and any max_win leave the meter as it is."


def read_meter(given: Any) -> MeterRules:
    """Read the key `meter`. Raises `OddsError` unless it has all four of its keys, and awards some plays."""
    keys = mapping(given, "meter", '{"symbol": "S", "every": 50, "plays": {"free": 5}, "overflow": "keep"}')
    with errors_about("meter"):
        check_known("key", keys, _KEYS)
        if missing := [key for key in _KEYS if key not in keys]:
            raise OddsError(f'it has no {missing[0]}: it needs symbol, every, plays and overflow ("keep" or "lose")')
        if keys["overflow"] not in _OVERFLOWS:
            raise unknown("rule for overflow", keys["overflow"], _OVERFLOWS)
        award = read_award(keys["plays"], "its plays")
        if not award.features():
            raise OddsError('it awards nothing: give it plays, like {"free": 5}')
        return MeterRules(
            symbol=read_symbol(keys["symbol"], "its symbol"),
            every=whole(keys["every"], "every", 1),
            award=award,
            keeps_overflow=keys["overflow"] == "keep",
        )


# Each function of this kind takes a spin's count of the symbol, and gives the odds of how often it fills the meter.
Fillings = Callable[[int], Distribution[int]]


def _fillings_if_kept(every: int, step: int, count: int) -> Distribution[int]:
    """Give how often a count fills a meter whose level is equally likely to be any multiple of `step` below `every`."""
    at_least, rest = divmod(count, every)
    levels_that_fill_again = rest // step
    other_levels = every // step - levels_that_fill_again
    return Distribution({at_least: other_levels, at_least + 1: levels_that_fill_again})


def _fillings_if_lost(levels: tuple[int, ...], count: int) -> Distribution[int]:
    """Give whether a count fills a meter whose `levels` have these weights. It cannot fill twice."""
    first_that_fills = max(0, len(levels) - count)
    return Distribution({0: sum(levels[:first_that_fills]), 1: sum(levels[first_that_fills:])})


def _step_between_levels(every: int, chances: Mapping[int, Figure]) -> int:
    """Give the number of which every level is a multiple, if overflow is kept and the counts have these `chances`.

    The level then walks round a circle, so in the long run it is at all the points that it can reach equally often.
    """
    sure_counts = [count for count, chance in chances.items() if min(ends(chance)) > 0]
    step = math.gcd(every, *sure_counts)
    if step != math.gcd(every, *chances):
        raise LimitError("the chances of the meter's counts are known only as bounds, which do not settle its levels")
    return step


def _weights_of_levels(every: int, chances: Mapping[int, Figure], limit: int) -> tuple[int, ...]:
    """Give the weight of each level in the long run, if overflow is lost and the counts have these `chances`.

    Every filling starts again from 0, so a level's weight is the chance that the meter comes to it on its way up. The
    spins that add nothing keep the meter equally long at every level, and can be left out.
    """
    exact = {count: chance for count, chance in chances.items() if isinstance(chance, Fraction)}
    if len(exact) < len(chances):
        raise LimitError("a meter that loses its overflow needs exact chances of its counts, but they are bounds")
    counts = Distribution.from_probabilities(exact)
    rises = {count: weight for count, weight in counts.items() if count}
    total = sum(rises.values()) or 1
    bits = every * total.bit_length()
    if bits * _WORK_PER_BIT > max(limit, LIMIT):
        digits = round(bits * math.log10(2))
        raise past_the_limit(f"the {every:,} levels of the meter have chances of about {digits:,} digits each")
    weights = [total ** (every - 1)]  # No level is more rises away than this, so every division below is exact.
    for level in range(1, every):
        arrivals = sum(weights[level - rise] * weight for rise, weight in rises.items() if rise <= level)
        weights.append(arrivals // total)
    return tuple(weights)


def long_run_fillings(rules: MeterRules, chances: Mapping[int, Figure], limit: int) -> Fillings:
    """Give the odds of filling the meter in the long run, from the `chances` of each count in one paid spin.

    Raises `LimitError` if the chances are bounds that do not settle those odds, or the levels are too many.
    """
    if rules.keeps_overflow:
        return partial(_fillings_if_kept, rules.every, _step_between_levels(rules.every, chances))
    return partial(_fillings_if_lost, _weights_of_levels(rules.every, chances, limit))


def award_of_fillings(award: Award, fillings: Fillings, count: int) -> Award:
    """Give what a spin with this `count` is awarded: the meter's `award`, drawn afresh for each time that it fills."""

    def plays_for(times: int) -> Distribution[Plays]:
        return Distribution(dict(reduce(Award.joined, [award] * times, NO_AWARD).draws))

    return Award.drawn(fillings(count).then(plays_for))


@dataclass(frozen=True)
class MeterInUse:
    """What a paid spin has under its key `meter`: the `rules`, and a way to get the award for each count.

    `awards` is called only when a figure needs it, since it must first count a paid spin of its own.
    """

    rules: MeterRules
    awards: Callable[[], Callable[[int], Award]]


def _award_once_known(meter: MeterInUse, count: int) -> Award:
    return meter.awards()(count)


class Meter(CountingMechanic):
    """Counts the meter's symbol where scatters are counted, and makes the `award` for that count."""

    keys = ("meter",)

    def __init__(self, meter: MeterInUse, reels: int, award: Callable[[int], Award]) -> None:
        self.rules = meter.rules
        self._meter = meter
        self._reels = reels
        self.counts = (Count((CountOf(meter.rules.symbol),) * reels, award),)

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        meter: MeterInUse | None = keys["meter"]
        if meter is None:
            return None
        if isinstance(keys["tumbles"], Mapping) and keys["tumbles"].get("scatters") == "go":
            raise OddsError("meter cannot go with tumbles whose scatters go, since makers differ on which drops count")
        return cls(meter, len(layout.heights), partial(_award_once_known, meter))

    def cases(self) -> Iterable[tuple[Mechanic, Fraction]]:
        """Give the mechanic with its awards worked out, so that playing a screen plainly starts no other count."""
        return [(Meter(self._meter, self._reels, self._meter.awards()), CERTAIN)]

    def counts_by_symbol(self) -> Iterable[tuple[Symbol, Count]]:
        return [(self.rules.symbol, self.counts[0])]

    def symbols_with_roles(self) -> Iterable[Symbol]:
        return [self.rules.symbol]

    def features_awarded(self, most_shown: Callable[[Symbol], int] | None = None) -> Iterable[Feature]:
        return self.rules.award.features()
