"""The rounds of one bet at one stake, beside what the game would pay."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from oddsverify.arithmetic.judging import is_float_noise
from oddsverify.arithmetic.reading import Printed
from oddsverify.arithmetic.rounding import round_to
from oddsverify.evidence.statistics import goodness_of_fit, root, z_score
from oddsverify.games.game import Wager
from oddsverify.readers.logs import Round
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.payouts import Settlement


@dataclass(frozen=True)
class LogGroup:
    """One bet at one stake. The test's figures are None for a game with decisions, whose odds are the player's doing.

    `tolerance` is how far `rtp` may stray from `expected_rtp` by chance; after `rounds_needed` it is one point.
    `p_value` is corrected for the number of groups.
    """

    bet: str
    stake: Fraction
    rounds: int
    rtp: Fraction
    impossible: int
    consistent: bool
    expected_rtp: Fraction | None = None
    tolerance: float | None = None
    rounds_needed: int | None = None
    p_value: float | None = None


class Expectation:
    """What a wager pays at a stake. Payouts that the log cannot tell apart form one class, with one weight."""

    def __init__(self, wager: Wager, stake: Fraction, terms: Settlement, carry: bool) -> None:
        self.cost = wager.cost if isinstance(wager, Bet) else wager.best.cost
        table = (
            wager.multipliers
            if isinstance(wager, Bet)
            else dict.fromkeys(sorted({pay.gross for pay in wager._pays}), 1)
        )
        self.classes: dict[Fraction, int] = {}
        self.weights: list[int] = []
        for value, weight in table.items():
            if not weight:
                continue
            payouts = [terms.pay(value * stake)]
            if carry and terms.unit:  # The carry is below one unit, so it adds one or none.
                gross = Settlement(None, "down", terms.cap).pay(value * stake)
                payouts = [round_to(gross, terms.unit, way) for way in ("down", "up")]
            if payouts[0] not in self.classes:
                self.weights.append(0)
            self.weights[-1] += weight
            self.classes |= dict.fromkeys(payouts, len(self.weights) - 1)
        self._payouts = list(self.classes)
        self.settled = None
        if isinstance(wager, Bet) and not wager._raises:
            unit = None if carry else terms.unit
            self.settled = (
                wager.settled(stake, unit, terms.rounding if unit else None, terms.cap) if unit or terms.cap else wager
            )

    def classify(self, payout: Fraction, digits: int) -> int | None:
        """A payout's class. One written to so many `digits` that it is a float's may be off by the float's noise."""
        if payout in self.classes:
            return self.classes[payout]
        at = bisect_left(self._payouts, payout)
        near = (
            true
            for true in self._payouts[max(0, at - 1) : at + 1]
            if is_float_noise(Printed(payout, "plain", None, digits), true)
        )
        return self.classes.get(next(near, payout))


class Tallied:
    """The running totals of a group: all that is kept of its rounds."""

    def __init__(self, bet: str, stake: Fraction, expectation: Expectation, scale: Fraction) -> None:
        self._bet, self._stake, self._expectation, self._scale = bet, stake, expectation, scale
        self._observed: Counter[int | None] = Counter()
        self._paid: Counter[int] = Counter()  # Numerators by denominator, since adding Fractions is slow.
        self._known: dict[tuple[tuple[int, int], int], int | None] = {}  # The classes of the first few payouts.
        self.testable = expectation.settled is not None

    def add(self, played: Round) -> bool:
        """Count a round, and say whether the game can pay it."""
        key = played.payout.as_integer_ratio(), len(played.written)
        if (found := self._known.get(key, -1)) == -1:
            digits = sum(map(str.isdigit, played.written.lstrip("0.,")))
            found = self._expectation.classify(played.payout / self._scale, digits)
            if len(self._known) < 100:
                self._known[key] = found
        self._observed[found] += 1
        self._paid[played.payout.denominator] += played.payout.numerator
        return found is not None

    def judged(self, alpha: Fraction, groups: int) -> LogGroup:
        expectation, rounds, impossible = self._expectation, self._observed.total(), self._observed[None]
        paid = sum((Fraction(top, bottom) for bottom, top in self._paid.items()), Fraction(0))
        known = self._bet, self._stake, rounds, paid / (rounds * self._stake * expectation.cost), impossible
        if expectation.settled is None:
            return LogGroup(*known, consistent=not impossible)
        counts = [self._observed[at] for at in range(len(expectation.weights))]
        p_value = min(1.0, groups * goodness_of_fit(expectation.weights, counts)) if any(counts) else 0.0
        spread = z_score(alpha / groups) * root(expectation.settled.variance)
        needed = max(1, math.ceil(Fraction(min(spread, 1e300)) ** 2 * 10_000))
        return LogGroup(
            *known,
            not impossible and p_value >= alpha,
            expectation.settled.rtp,
            spread / math.sqrt(rounds),
            needed,
            p_value,
        )
