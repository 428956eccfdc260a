"""What one play of a mode wins and triggers, each figure by its cheapest route."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import LimitError, OddsError, reworded, short_repr
from oddsverify.games.slots.automata import Sum
from oddsverify.games.slots.moments import Moments
from oddsverify.games.slots.parts import Parts
from oddsverify.games.slots.rules import Plays, Rules, Symbol
from oddsverify.games.slots.sweep import Term, sweep
from oddsverify.wagers.wager import Wager, fixed_odds, has_raises

T = TypeVar("T")
Outcome = tuple[Fraction | int, Plays]  # Credits are an int where they can be, which is far quicker to hash.

LIMIT = 200_000_000
_WORK_PER_SCREEN = 100  # Of a plain count, in the units of a limit.


class OutOfReach(LimitError):
    """A figure that is past a limit, and `why`, which several figures may share."""

    why = ""


def why_out_of_reach(error: LimitError) -> str:
    return error.why if isinstance(error, OutOfReach) else str(error)


class Remembered:
    """Keeps what was worked out, and also that something was out of reach. The plain routes have their own answers."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": {}}

    def remembered(self, name: object, work: Callable[[], T]) -> T:
        key = name, is_plain("auto")
        if key not in self._known:
            try:
                self._known[key] = work()
            except LimitError as error:
                self._known[key] = error.with_traceback(None)
        if isinstance(known := self._known[key], LimitError):
            raise reworded(known, str(known))
        answer: T = known
        return answer


class Spin(Remembered):
    """A mode with reels. Amounts are in credits."""

    def __init__(self, rules: Rules, limit: int, executor: Executor | None) -> None:
        super().__init__()
        self.rules, self._limit, self._executor = rules, limit, executor
        self.parts = Parts(rules, limit)
        self._moments = Moments(self.parts.reels, limit)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_executor": None}

    def screens(self) -> Draws:
        return Draws(*map(self.rules.windows, range(len(self.rules.reels))))

    @cached_property
    def _counters(self) -> tuple[list[Term], dict[Symbol, int], int]:
        """The scatters' counts ride in a total's lowest digits: their terms, each one's radix, and the size of all."""
        terms, radixes, size = [], {}, 1
        for symbol in self.rules.counted:
            largest = [max(reel.inputs(("count", symbol))) for reel in self.parts.reels]
            terms.append((Sum.counter(largest, size), self.parts.everywhere(("count", symbol))))
            radixes[symbol] = sum(largest) + 1
            size *= radixes[symbol]
        return terms, radixes, size

    def _of_scatters(self, digits: int) -> Outcome:
        counts = {}
        for symbol, radix in self._counters[1].items():
            digits, counts[symbol] = divmod(digits, radix)
        return self.rules.scatter_win(counts), self.rules.plays(counts)

    def _run_terms(self, worth: Callable[[Fraction], int], only_whether: bool) -> Iterator[Term]:
        runs = [part for part in self.parts.runs if part.automaton.scale]
        sums = {
            one: one.as_sum(worth(one.scale), only_whether) for one in dict.fromkeys(part.automaton for part in runs)
        }
        return ((sums[part.automaton], part.channels) for part in runs)

    def _swept(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        counters, _, size = self._counters
        amounts = [part.automaton.scale for part in self.parts.runs]
        amounts += [bets * self.rules.cost for prizes in self.rules.scatters.values() for bets in prizes.values()]
        scale = math.lcm(*(amount.denominator for amount in amounts))
        terms = [*self._run_terms(lambda worth: int(worth * scale) * size, only_whether=False), *counters]
        weights = sweep(self.parts.reels, terms, limit, executor)
        scattered = {digits: self._of_scatters(digits) for digits in {total % size for total in weights}}
        steps = {digits: (int(credits * scale), plays) for digits, (credits, plays) in scattered.items()}
        merged: Counter[tuple[int, Plays]] = Counter()
        for total, weight in weights.items():
            added, plays = steps[total % size]
            merged[total // size + added, plays] += weight
        if merged.total() != self.parts.cycle:
            raise OddsError("the sweep lost count of some screens, which is a fault in oddsverify")
        top, bottom = (self.rules.multiplier / scale).as_integer_ratio()
        credits = {won: won * top if bottom == 1 else Fraction(won * top, bottom) for won, _ in merged}
        return Distribution({(credits[won], plays): n for (won, plays), n in sorted(merged.items())})

    def _counted_plainly(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        if (screens := math.prod(len(reel.windows) for reel in self.parts.reels)) * _WORK_PER_SCREEN > limit:
            problem = f"a plain count visits {screens:,} screens, past the limit of {limit // _WORK_PER_SCREEN:,}"
            raise LimitError(f"{problem}: raise the slot's limit", option="limit")
        return self.screens().tally(self.rules.outcome, executor=executor, limit=limit)

    def outcomes(self, limit: int | None = None, executor: Executor | None = None) -> Distribution[Outcome]:
        """The win and the plays, together."""
        count = self._counted_plainly if is_plain("auto") else self._swept
        most = limit or self._limit
        return self.remembered(("outcomes", most), lambda: count(most, executor or self._executor))

    def _expected(self, value: Callable[[Fraction, dict[str, int]], Fraction]) -> Fraction:
        return self.outcomes().map(lambda outcome: value(Fraction(outcome[0]), dict(outcome[1]))).mean

    @cached_property
    def triggered(self) -> Distribution[Plays]:
        if not self.rules.triggers:
            return Distribution([()])
        weights = sweep(self.parts.reels, self._counters[0], LIMIT + self._limit, None)
        return Distribution(weights).map(lambda digits: self._of_scatters(digits)[1])

    def mean(self) -> Fraction:
        if is_plain("auto"):
            return self._expected(lambda win, _: win)
        return self.rules.multiplier * self.remembered("mean", lambda: self._moments.mean(self._wins))

    @property
    def _wins(self) -> list[Any]:
        return self.parts.runs + self.parts.scatters

    def square(self) -> Fraction:
        """The expectation of the square of the win."""
        if is_plain("auto"):
            return self._expected(lambda win, _: win**2)
        return self.rules.multiplier**2 * self.remembered("square", lambda: self._moments.square(self._wins))

    def with_plays(self, feature: str) -> Fraction:
        """The expectation of the win times the number of plays of a feature."""
        if is_plain("auto"):
            return self._expected(lambda win, plays: win * plays.get(feature, 0))
        product = self.remembered(
            ("with", feature), lambda: self._moments.product(self._wins, self.parts.plays(feature))
        )
        return self.rules.multiplier * product

    def _misses(self) -> Distribution[Plays | None]:
        counters, _, size = self._counters
        terms = [*self._run_terms(lambda _: size, only_whether=True), *counters]
        misses: Counter[Plays | None] = Counter()
        for digits, weight in sweep(self.parts.reels, terms, self._limit, self._executor, dropped=size).items():
            credits, plays = self._of_scatters(digits)
            if not credits:
                misses[plays] += weight
        return Distribution({**misses, None: self.parts.cycle - misses.total()})

    def misses(self) -> Distribution[Plays | None]:
        """The plays that a spin awards where it wins nothing itself; None where it wins."""
        if is_plain("auto"):
            return self.outcomes().map(lambda outcome: None if outcome[0] else outcome[1])
        return self.remembered("misses", self._misses)


class Bonus:
    """A feature that is a `wager` of its own, which pays in total bets of `cost` credits. It triggers nothing."""

    triggered: Distribution[Plays] = Distribution([()])

    def __init__(self, wager: Wager, cost: Fraction) -> None:
        sides = list(wager.sides().values())
        if any(side.figure("rtp") != sides[0].figure("rtp") or side.decisions() for side in sides[1:]):
            raise OddsError(f"it has choices, so say how it is played: pass its {' or its '.join(wager.sides())}")
        if has_raises(sides[0]):
            raise OddsError("its stakes can be raised, but a feature is free")
        self.wager, self._cost = sides[0], cost
        self._exact("rtp")

    def _exact(self, name: str) -> Fraction:
        figure: Figure = self.wager.figure(name)
        if not isinstance(figure, Fraction):
            raise LimitError(f"the {name} of the feature {short_repr(self.wager)} is known only as bounds")
        return figure

    def mean(self) -> Fraction:
        return self._exact("rtp") * self.wager.cost * self._cost

    def square(self) -> Fraction:
        return self._exact("variance") * (self.wager.cost * self._cost) ** 2 + self.mean() ** 2

    def with_plays(self, feature: str) -> Fraction:
        return Fraction(0)

    def misses(self) -> Distribution[Plays | None]:
        return Distribution.from_probabilities({None: self._exact("hit_rate"), (): 1 - self._exact("hit_rate")})

    def outcomes(self) -> Distribution[Outcome]:
        if self.wager.endings() is None:
            raise LimitError(f"the feature {short_repr(self.wager)} has no finite table of outcomes")
        return fixed_odds(self.wager, "a feature").map(lambda bets: (bets * self._cost, ()))
