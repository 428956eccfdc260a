"""Which of a wager's prizes can have given a logged payout.

A prize is a gross multiplier, known by its place in the table, lowest first. A *play* is what a log's row says was
chosen, staked and paid. The *terms* say how the money that is due is rounded and capped. With a *carry*, what rounding
down leaves is kept for later rounds, so one prize may pay either of two neighbouring amounts.

A payout never falls as the prize rises, so the prizes that fit are neighbours, and are found by bisection. A table with
a `step` lists only its lowest totals, and its last prize stands for every multiple of the step from there up. In a
name, `top` and `bottom` are a numerator and a denominator, but a table's `top` is its highest prize.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsverify.arithmetic.judging import is_float_noise
from oddsverify.arithmetic.reading import Printed
from oddsverify.arithmetic.rounding import round_to
from oddsverify.evidence.logs.prize_lists import PrizeList, Ratio
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.readers.logs.plays import Leeway, LoggedPlay
from oddsverify.wagers.wager import Wager


class Match(NamedTuple):
    """The `lowest` and the `highest` prize that can give a payout.

    For a lost round with exact odds, `highest` is not worked out, since all the prizes that pay alike at its stake
    are counted together anyway.
    `kept` is the least and the most that the round held back for a carry, which is negative if it paid more than was
    due. It is None if there is no carry, or if the round does not show what became of it.
    """

    lowest: int
    highest: int
    kept: tuple[Fraction, Fraction] | None = None


_PLAIN_LOSS = Match(0, 0)


class Matcher:
    """Matches payouts to the prizes of a `table`. Nothing is stored by stake, so one serves any number of stakes.

    If the choice of wager rests on rounded cells, the `neighbours` are the wagers at the ends of their ranges.
    """

    def __init__(self, table: PrizeList, terms: PayoutTerms, neighbours: Sequence[Wager] = ()) -> None:
        self._table = table
        self._terms = terms
        self._prizes = table.prizes
        # A wager with another number of prizes lies past the end of what can be chosen, as a target below 1 does.
        self.neighbours = [other for other in map(terms.prizes_of, neighbours) if len(other) == len(table)]
        # Most rounds are lost. Whether a lost one may also have won a tiny prize matters only to yardsticks.
        needs_highest = terms.rounded and not table.has_exact_odds
        is_loss_plain = table.prizes[0] == 0 and not terms.carried and not needs_highest
        self._loss = _PLAIN_LOSS if is_loss_plain else None
        self._least_prizes = table.prizes
        self._greatest_prizes = table.prizes
        if self.neighbours:
            alternatives = list(zip(table.prizes, *(other.prizes for other in self.neighbours), strict=True))
            self._least_prizes = [min(values) for values in alternatives]
            self._greatest_prizes = [max(values) for values in alternatives]

    def match(self, play: LoggedPlay) -> Match | None:
        """The prizes that fit a play, or None if the play is impossible.

        A play has a `leeway` if its cells were declared to be rounded, and `noise` if they have the digits of a float.
        """
        if play.leeway:
            return self._match_rounded(play.leeway)
        if match := self.match_in_integers(play.stake, play.payout):
            return match
        if play.noise is None:
            return self.match_in_fractions(play.stake, play.payout)
        # The payout may have been worked out from the stake that was meant, or from its float.
        as_meant = self.match_in_fractions(play.stake, play.payout, play.noise.digits)
        return as_meant or self.match_in_fractions(play.noise.stake, play.noise.payout, play.noise.digits)

    def match_in_fractions(self, stake: Fraction, payout: Fraction, digits: int = 0) -> Match | None:
        """The prizes that give this payout, or None. A payout of so many `digits` may be off by a float's noise."""
        terms = self._terms
        lowest = bisect_left(self._prizes, payout, key=lambda prize: terms.most_paid(prize * stake))
        if lowest < len(self._prizes) and payout in self._payouts(stake, self._prizes[lowest]):
            highest = bisect_right(self._prizes, payout, key=lambda prize: terms.least_paid(prize * stake)) - 1
            return Match(lowest, highest, self._kept(stake, payout, lowest, highest))
        printed = Printed(payout, "plain", step=None, significant=digits)
        if self._table.step and lowest == len(self._prizes):
            is_possible = self._is_paid_by_a_multiple(self._table.step, stake, printed)
            return Match(lowest - 1, lowest - 1) if is_possible else None
        # No prize gives just this payout, but the one below it or the one above may, but for a float's noise.
        for prize in self._prizes[max(0, lowest - 1) : lowest + 1]:
            for true_payout in self._payouts(stake, prize):
                if is_float_noise(printed, true_payout):
                    return self.match_in_fractions(stake, true_payout)
        return None

    def match_in_integers(self, stake: Fraction, payout: Fraction) -> Match | None:
        """The prizes that give just this payout, found without Fractions, which are slow.

        None leaves the question open for `match_in_fractions`. That is so where no prize fits exactly, where there is a
        cap or a step, and where a carry lets several prizes fit.
        """
        if self._loss and not payout:
            return self._loss
        terms = self._terms
        ratios = self._table.ratios
        if self._table.step or terms.cap:
            return None
        stake_top, stake_bottom = terms.in_units(stake)
        paid_top, paid_bottom = terms.in_units(payout)

        def excess(prize: Ratio) -> int:
            """A number with the sign of the most that the prize pays, less the payout."""
            prize_top, prize_bottom = prize
            due_top = prize_top * stake_top
            due_bottom = prize_bottom * stake_bottom
            if terms.carried:
                rounded_up = -(-due_top // due_bottom)
                return rounded_up * paid_bottom - paid_top
            if terms.rounded:
                return terms.settlement.units_paid(due_top, due_bottom) * paid_bottom - paid_top
            return due_top * paid_bottom - paid_top * due_bottom

        lowest = bisect_left(ratios, 0, key=excess)
        if not terms.carried:
            stop = bisect_right(ratios, 0, lo=lowest, key=excess)
            return Match(lowest, stop - 1) if stop > lowest else None

        def whole_units_due(prize: Ratio) -> int:
            prize_top, prize_bottom = prize
            return prize_top * stake_top // (prize_bottom * stake_bottom)

        # With a carry, all that is due less than a unit above the payout may have been rounded down to it.
        units, rest = divmod(paid_top, paid_bottom)
        stop = bisect_right(ratios, units, lo=lowest, key=whole_units_due)
        if rest or stop != lowest + 1:
            return None
        kept = self._prizes[lowest] * stake - payout
        return Match(lowest, lowest, (kept, kept))

    def _match_rounded(self, leeway: Leeway) -> Match | None:
        """The prizes that fit some of the values for which a row's rounded cells may stand, or None if none does.

        A prize fits if the most that it can pay reaches the least payout, and the least does not pass the greatest.
        """
        terms = self._terms
        least_stake, greatest_stake = leeway.stakes
        least_payout, greatest_payout = leeway.payouts
        is_payout_exact = least_payout == greatest_payout
        if terms.unit and is_payout_exact and least_payout % terms.unit:  # The game pays only whole units.
            return None
        lowest = bisect_left(
            self._greatest_prizes, least_payout, key=lambda prize: terms.most_paid(prize * greatest_stake)
        )
        stop = bisect_right(
            self._least_prizes, greatest_payout, key=lambda prize: terms.least_paid(prize * least_stake)
        )
        if self._table.step and lowest == len(self._prizes):
            # The payout is past the listed prizes, so it is held only against the most that the game can pay.
            top = self._table.top
            most = terms.cap if top is None else terms.most_paid(top * greatest_stake)
            return Match(lowest - 1, lowest - 1) if most is None or least_payout <= most else None
        return Match(lowest, stop - 1) if stop > lowest else None

    def _payouts(self, stake: Fraction, prize: Fraction) -> tuple[Fraction, Fraction]:
        """The least and the most that a prize pays, which differ only with a carry."""
        return self._terms.least_paid(prize * stake), self._terms.most_paid(prize * stake)

    def _is_paid_by_a_multiple(self, step: Fraction, stake: Fraction, payout: Printed) -> bool:
        """Whether some multiple of the step, or the top prize, gives this payout.

        Rounding moves a payout by less than a unit, so only the multiples on either side of three amounts are tried:
        the payout itself, which is `payout.digits`, a unit less, and a unit more.
        """
        unit = self._terms.unit or 0
        amounts = (payout.digits - unit, payout.digits, payout.digits + unit)
        steps_below = {math.floor(amount / (stake * step)) for amount in amounts}
        steps_above = {steps + 1 for steps in steps_below}
        prizes = [steps * step for steps in steps_below | steps_above if steps >= 0]
        top = self._table.top
        if top is not None:
            prizes = [top, *(prize for prize in prizes if prize < top)]
        true_payouts = (paid for prize in prizes for paid in self._payouts(stake, prize))
        return any(paid == payout.digits or is_float_noise(payout, paid) for paid in true_payouts)

    def _kept(self, stake: Fraction, payout: Fraction, lowest: int, highest: int) -> tuple[Fraction, Fraction] | None:
        """The least and the most that a round held back for the carry, as `Match.kept` has it."""
        terms = self._terms
        if not (terms.carried and terms.unit):
            return None
        if self._table.step and highest == len(self._prizes) - 1:
            return None  # The last prize stands for many totals, so what was due is not known.
        least_due = self._prizes[lowest] * stake
        most_due = self._prizes[highest] * stake
        if terms.cap and most_due > round_to(terms.cap, terms.unit, "down"):
            return None  # The cap may come before the carry or after it, and the two leave different remainders.
        return least_due - payout, most_due - payout
