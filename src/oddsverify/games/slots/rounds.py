"""A round of a slot as a wager: some first plays, all that they lead to, and the cap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.slots.modes import Modes
from oddsverify.games.slots.proofs import proof_of_slot
from oddsverify.games.slots.rules import Plays
from oddsverify.games.slots.spins import OutOfReach, Remembered, why_out_of_reach
from oddsverify.solver.solution import solve
from oddsverify.solver.steps import Win
from oddsverify.wagers.base import FIGURES, OF_THE_TOP, BaseBet, truncated_table_of
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.payouts import Pay, Settlement
from oddsverify.wagers.wager import Ending, Proof, TruncatedTable, Wager

_ROUND = ()  # The state in which a round starts.


def _hit_or_miss(modes: Modes, first: Plays, state: Any) -> Any:
    """The round, with every win cut short at 1."""
    if state == _ROUND:
        return Win(0, then=dict(first))
    misses = modes.by_name[state].misses()
    return misses.map(lambda plays: Pay(1) if plays is None else Win(0, then=dict(plays)) if plays else Pay(0))


class _Steps:
    """The round for the solver. A play draws what it awards, and then its own win given that, as one more play."""

    def __init__(self, modes: Modes, first: Plays, credit: Fraction) -> None:
        self._first, self._awards = first, {}
        self._wins: dict[tuple[str, Plays], Counter[Fraction]] = {}
        for name in modes.reached_from(dict(first)):
            self._awards[name] = modes.by_name[name].triggered
            for (credits, plays), weight in modes.by_name[name].outcomes().items():
                self._wins.setdefault((name, plays), Counter())[credits * credit] += weight

    def __call__(self, state: Any) -> Any:
        if state == _ROUND:
            return Win(0, then=dict(self._first))
        if state in self._wins:
            return Distribution({Pay(paid): weight for paid, weight in self._wins[state].items()})
        return self._awards[state].map(lambda plays: Win(0, then=dict([((state, plays), 1), *plays])))


class SlotBet(Remembered, BaseBet[Figure]):
    """A round that `costs` so many credits, and pays at most `cap` of them. A `credit` is so many base stakes."""

    def __init__(
        self, modes: Modes, first: Plays, costs: Fraction, total_bet: Fraction, cap: Fraction | None, credit: Fraction
    ) -> None:
        super().__init__()
        self._modes, self._first, self._costs, self._most, self._credit = modes, first, costs, cap, credit
        self.cost, self.total_bet = costs * credit, total_bet * credit
        self._total_bet = self.total_bet
        self._cap = None if cap is None else cap * credit
        self._is_one_play = len(first) == first[0][1] == 1 and list(modes.by_name[first[0][0]].triggered) == [()]

    def _in_total_bets(self) -> SlotBet:
        """The same round, with the total bet as its base stake."""
        total_bet = self.total_bet / self._credit
        return SlotBet(self._modes, self._first, self._costs, total_bet, self._most, 1 / total_bet)

    def _solved(self) -> Wager:
        if self._is_one_play:
            wins = self._modes.by_name[self._first[0][0]].outcomes().map(lambda outcome: outcome[0] * self._credit)
            return Bet.from_multipliers(wins, self.cost)
        steps = _Steps(self._modes, self._first, self._credit)
        return solve(_ROUND, steps, self.cost, limit=self._modes.solver_limit).best

    def _uncapped(self) -> Wager:
        return self.remembered("uncapped", self._solved)

    def _whole(self) -> Wager:
        if self._cap is None:
            return self._uncapped()
        return self.remembered("capped", lambda: self._uncapped().settled(1, cap=self._cap))

    def uncapped_rtp(self) -> Fraction:
        return self._modes.mean(self._first) / self._costs

    def _worked_out(self, name: str) -> Figure:
        if name == "hit_rate":
            return solve(_ROUND, partial(_hit_or_miss, self._modes, self._first)).best.figure(name)
        if name in OF_THE_TOP or self._cap is not None:
            return self._whole().figure(name)
        return self.uncapped_rtp() if name == "rtp" else self._modes.variance(self._first) / self._costs**2

    def _own_figure(self, name: str) -> Figure:
        if name == "return_on_wagered":
            return self.figure("rtp")
        if name in OF_THE_TOP and self.is_endless:
            raise OddsError(f"there is no {name}, as features can come again and again: give the slot a max_win")
        try:
            return self.remembered(name, partial(self._worked_out, name))
        except LimitError as error:
            refusal = OutOfReach(f"the {name} is out of reach: {why_out_of_reach(error)}", option=error.option)
            refusal.why = why_out_of_reach(error)
            raise refusal from None

    @property
    def is_endless(self) -> bool:
        return self._cap is None and self._modes.is_endless(self._first)

    @property
    def remarks(self) -> tuple[str, ...]:
        if self.is_endless:
            return ("There is no top prize and no table of a round's totals, as features can come again and again.",)
        if self.total_bet != 1:
            return (f"The cost and the prizes are in credits, of which a total bet is {in_full(self.total_bet)}.",)
        return ()

    def _attempts(self) -> Iterator[tuple[str, Figure | LimitError]]:
        for name in FIGURES:
            try:
                if not (name in OF_THE_TOP and self.is_endless):
                    yield name, self.figure(name)
            except LimitError as error:
                yield name, error

    def figures(self) -> dict[str, Figure]:
        return {name: value for name, value in self._attempts() if not isinstance(value, LimitError)}

    def omissions(self) -> dict[str, LimitError]:
        """The figures that are left out, and why."""
        return {name: value for name, value in self._attempts() if isinstance(value, LimitError)}

    def settled(
        self, stake: Number, unit: Number | None = None, rounding: str | None = None, cap: Number | None = None
    ) -> Wager:
        money, terms = positive(stake, "the stake"), Settlement.read(unit, rounding, cap)
        if not terms.unit and not terms.cap:
            return self
        if self._cap is not None:  # Rounding keeps the order of totals, so it may as well come before the max_win.
            terms = replace(terms, cap=terms.pay(self._cap * money))
            if not terms.cap:
                return Bet.from_multipliers([0], self.cost)
        return terms.settle(self._uncapped(), money)

    def endings(self) -> Sequence[Ending] | None:
        if self._is_one_play:
            return self._whole().endings()
        try:
            is_endless = self._modes.is_endless(self._first)
            return None if is_endless else self.remembered("endings", lambda: self._whole().endings())
        except LimitError:
            return None

    def _truncated_table(self) -> TruncatedTable:
        """The chances of the lowest totals, near enough for a test or a picture."""
        sketch = self.remembered("sketch", lambda: truncated_table_of(self._uncapped(), "a log or a picture"))
        if self._cap is None:
            return sketch
        weights: Counter[Fraction] = Counter()
        for total, weight in sketch.weights.items():
            weights[min(total, self._cap)] += weight
        return replace(sketch, weights=weights, top=self._cap)

    def proof(self) -> Proof:
        rtp = self.uncapped_rtp()
        claims = {"rtp": rtp, "house_edge": 1 - rtp} if self._cap is None else {"uncapped_rtp": rtp}
        return proof_of_slot(self._modes, self._first, self._costs, claims)

    def __repr__(self) -> str:
        return f"<a slot's round, from {dict(self._first)}>"
