"""A round of a slot as a wager, with its price and its cap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, amount, positive
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.rounds.capping import CappedRound
from oddsverify.games.slots.rounds.proofs import proof_of_round
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.games.slots.work import OutOfReach, Remembered, locked, why_out_of_reach
from oddsverify.solver.totals.ranges import TotalRanges
from oddsverify.wagers.base import (
    FIGURES,
    OF_THE_TOP,
    BaseWager,
    payout_bracket_of,
    prizes_of,
    truncated_table_of,
    with_warnings,
)
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.brackets import BracketDepth, PayoutBracket
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.wager import Ending, Proof, TruncatedTable, Wager

_WIN_AT_LEAST = "win_at_least."
_ENDLESS_REMARK = (
    "There is no top prize, and a round's totals cannot be listed one by one, as wins can come again and again."
)


class SlotBet(BaseWager[Figure]):
    """A `round` that is bought for a `price` in credits, and pays at most `cap` credits.

    One `credit` is so many base stakes: 1, unless stakes are counted in total bets. Like all figures of a wager, its
    `cost`, `total_bet` and `max_win` are in base stakes.
    """

    def __init__(self, round: SlotRound, price: Fraction, cap: Fraction | None, credit: Fraction = Fraction(1)) -> None:
        self.round = round
        self.cost = price * credit
        self.total_bet = round.features.total_bet * credit
        self.max_win = None if cap is None else cap * credit
        self._price = price
        self._cap = cap
        self._credit = credit
        self._total_bet = self.total_bet
        self._work = round.features.work
        self._known = Remembered()  # A copy with other warnings shares it.

    def __repr__(self) -> str:
        return f"<a slot's round, from {self.round}>"

    @property
    def totals(self) -> TotalRanges:
        """The chances of ranges of the round's total in credits, as far as any cap. It may raise `LimitError`."""
        return self.round.up_to(self._cap).ranges()

    @property
    @locked
    def is_endless(self) -> bool:
        """Whether it is known to have no top prize."""
        try:
            return self._cap is None and self.round.has_no_top
        except LimitError:
            return False

    @property
    def remarks(self) -> tuple[str, ...]:
        """What a sheet says beside the figures."""
        remarks = []
        if self.total_bet != 1:
            remarks.append(
                "The cost and the prizes are shown in total bets. As figures and data they are in credits, "
                f"of which a total bet is {in_full(self.total_bet)}."
            )
        if self.is_endless:
            remarks.append(_ENDLESS_REMARK)
        return tuple(remarks)

    @locked
    def figure(self, name: str) -> Figure:
        """The figure called `name`. Besides those of any bet, it knows "win_at_least.X", for X total bets."""
        if isinstance(name, str) and name.startswith(_WIN_AT_LEAST):
            return self.win_at_least(amount(name.removeprefix(_WIN_AT_LEAST), "the X of win_at_least.X"))
        return super().figure(name)

    def figures(self) -> dict[str, Figure]:
        """The figures that exist and are within reach, by name."""
        figures, _ = self._figures_and_omissions()
        return figures

    def omissions(self) -> dict[str, LimitError]:
        """Give the figures that exist but are out of reach, each with the error that says why."""
        _, omissions = self._figures_and_omissions()
        return omissions

    @locked
    def uncapped_rtp(self) -> Figure:
        """Give the return as it would be with no cap."""
        return self.round.mean / self._price

    @locked
    def uncapped_variance(self) -> Figure:
        """Give the variance as it would be with no cap."""
        return self.round.variance / self._price**2

    @locked
    def win_at_least(self, total_bets: Fraction) -> Figure:
        """Give the chance that a round pays so many total bets or more."""
        credits = total_bets * self.round.features.total_bet
        if self._cap is not None and credits > self._cap:
            return Fraction(0)
        if not credits:
            return Fraction(1)
        try:
            # With no cap, how far above that amount a bonus goes still does not matter.
            return self.round.up_to(self._cap or credits).ranges().at_least(credits)
        except LimitError:
            if not any(mode.carries_only_a_multiplier for mode in self.round.features.modes()):
                raise
            # Such a series can be followed as far as a cap, and this is the chance of reaching a cap of that amount.
            return self._bounded(credits).chance()

    @locked
    def chance_of_max_win(self) -> Figure:
        """Give the chance that a round reaches its cap, which it must have. At worst this is a rough upper bound."""
        assert self._cap is not None
        try:
            return self.totals.at_least(self._cap)
        except LimitError:
            return self._bounded(self._cap).chance()

    @locked
    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        """The round's total as really paid, by `stake`, `unit`, `rounding` and `cap` as in `Bet.settled`."""
        money = positive(stake, "the stake")
        terms = Settlement.read(unit, rounding, cap)
        if terms.unit is None and terms.cap is None:
            return self
        return with_warnings(self._settled(money, terms), self.warnings)

    @locked
    def endings(self) -> Sequence[Ending] | None:
        """Every total with its weight, or None if a round has no longest length or the table is out of reach."""
        try:
            if self.round.up_to(self._cap).is_endless:
                return None
            return self._known.remembered("endings", lambda: self._capped_bet().endings())
        except LimitError:
            return None

    @locked
    def proof(self) -> Proof:
        """What a certificate lists. It proves the return before any cap."""
        rtp = self.uncapped_rtp()
        claims = {"rtp": rtp, "house_edge": 1 - rtp} if self._cap is None else {"uncapped_rtp": rtp}
        return proof_of_round(self.round, self._price, claims)

    def _uncapped_bet(self) -> Wager:
        """Give the round as an ordinary bet that is still to be capped. Its totals above the cap may be too low."""
        return self._known.remembered("uncapped", lambda: self.round.up_to(self._cap).as_bet(self.cost, self._credit))

    def _capped_bet(self) -> Wager:
        """Give the round as an ordinary bet, with its cap if it has one. That needs the spins' tables of wins."""
        if self.max_win is None:
            return self._uncapped_bet()
        return self._known.remembered("capped", lambda: self._uncapped_bet().settled(1, cap=self.max_win))

    def _bounded(self, cap: Fraction) -> CappedRound:
        """Give the round under its `cap` as bounds, for where the capped bet is out of reach."""
        return self.round.remembered(("bounded", cap), lambda: CappedRound(self.round, cap))

    def _settled(self, stake: Fraction, terms: Settlement) -> Wager:
        """Give the round as it is paid on some terms, under both their cap and the slot's own."""
        if self.max_win is not None:
            # Rounding keeps the order of totals, so it may as well come before the max_win, and one cap serves both.
            terms = replace(terms, cap=terms.pay(self.max_win * stake))
            if not terms.cap:  # The max_win rounds down to nothing, so no round pays.
                return Bet.from_multipliers([0], self.cost)
        elif terms.cap is not None:
            # Rounding takes less than a unit, so any total from here up is paid the most, and a bonus may be cut off.
            money = terms.cap + (terms.unit or 0)
            listed = self.round.up_to(money / (stake * self._credit))
            return terms.settle(listed.as_bet(self.cost, self._credit), stake)
        return terms.settle(self._uncapped_bet(), stake)

    def _figures_and_omissions(self) -> tuple[dict[str, Figure], dict[str, LimitError]]:
        figures = {}
        omissions = {}
        for name in FIGURES:
            if name in OF_THE_TOP and self.is_endless:
                continue
            try:
                figures[name] = self.figure(name)
            except LimitError as error:
                omissions[name] = error
        return figures, omissions

    def _own_figure(self, name: str) -> Figure:
        if name == "return_on_wagered":
            return self.figure("rtp")
        if name in OF_THE_TOP and self.is_endless:
            raise OddsError(f"there is no {name}, as wins can come again and again: give the slot a max_win")
        try:
            return self._known.remembered(name, partial(self._work_out, name))
        except LimitError as error:
            refusal = OutOfReach(f"the {name} is out of reach: {why_out_of_reach(error)}", option=error.option)
            refusal.why = why_out_of_reach(error)
            raise refusal from None

    def _work_out(self, name: str) -> Figure:
        """Work out a figure by the most exact route within reach. Raises `LimitError` if there is none."""
        if name == "max_multiplier":
            return self._top_in_credits() * self._credit
        if self._cap is None or name == "hit_rate":  # A cap turns no hit into a miss.
            return self.round.figure(name, self._price)
        if name == "max_probability":
            chance = self._capped_bet().figure(name)
            # Unless the capped table gives it exactly, the ranges give it to more places.
            return chance if isinstance(chance, Fraction) else self.totals.at_least(self._top_in_credits())
        try:
            return self._capped_bet().figure(name)
        except LimitError:  # The exact chances of the totals are out of reach, but bounds need far less.
            if name == "rtp":
                return self._bounded(self._cap).mean() / self._price
            return self._bounded(self._cap).variance() / self._price**2

    def _top_in_credits(self) -> Fraction:
        """Give the most that a round can pay. If its totals have no end, that is the cap."""
        if self._cap is None:
            return self.round.top
        try:
            listed = self.round.up_to(self._cap)
            return self._cap if listed.why_endless else min(listed.top, self._cap)
        except LimitError:  # The totals cannot be listed, but bounds may still prove that some round reaches the cap.
            least_chance, _ = ends(self._bounded(self._cap).chance())
            if least_chance > 0:
                return self._cap
            raise

    def _figure_of_prize(self, prize: str, figure: str) -> Figure:
        """A sheet shows prizes in total bets, and figures have them in credits. A number that is both is refused."""
        value = super()._figure_of_prize(prize, figure)
        for other in prizes_of(self):
            in_credits = in_full(other.multiplier)
            in_total_bets = in_full(other.multiplier / self.total_bet)
            if in_total_bets == prize and in_credits != prize:
                raise OddsError(
                    f"'prizes.{prize}.{figure}' has two meanings: write 'multipliers.{prize}.{figure}' for the prize "
                    f"of {prize} credits, or 'multipliers.{in_credits}.{figure}' for that of {prize} total bets"
                )
        return value

    @locked
    def _truncated_table(self) -> TruncatedTable:
        """Give the chances of the lowest totals, near enough for a test or a picture."""
        table = self._known.remembered("lowest", lambda: truncated_table_of(self._uncapped_bet(), "a log or a picture"))
        if self.max_win is None:
            return table
        weights: Counter[Fraction] = Counter()
        for total, weight in table.weights.items():
            weights[min(total, self.max_win)] += weight
        return replace(table, weights=weights, top=self.max_win)

    @locked
    def _payout_bracket(self, depth: BracketDepth) -> PayoutBracket:
        cap = self.max_win
        if cap is None:
            return payout_bracket_of(self._uncapped_bet(), depth)
        bracket = payout_bracket_of(self._uncapped_bet(), depth.no_further_than(cap))
        return bracket.repriced(lambda total: min(total, cap), cap)

    def _in_total_bets(self) -> SlotBet:
        """Give the same bet with one total bet as its base stake, as a sheet shows it."""
        return SlotBet(self.round, self._price, self._cap, credit=1 / self.round.features.total_bet)
