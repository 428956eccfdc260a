"""The play of a feature that is a bet of its own, such as a wheel or a solved gamble."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.slots.rounds.equations import Equations
from oddsverify.games.slots.rounds.plays import NO_PLAYS, Branch, ListedPlay, SlotPlay, SummedPlay
from oddsverify.games.slots.rounds.powers import power_bounds
from oddsverify.solver.bets import TimesBet, WinBet
from oddsverify.solver.graph import LIMIT as SOLVER_LIMIT
from oddsverify.solver.graph import START, StateGraph
from oddsverify.solver.pots.moments import InfiniteFigure
from oddsverify.solver.totals.chains import ChainTotal
from oddsverify.wagers.wager import Wager, fixed_odds


class BonusPlay(SummedPlay):
    """One play of a feature that is a `wager` of its own, which pays in total bets and triggers nothing.

    A solved game whose wins add up without end has no table. Its own states then stand in for one, as plays.
    The `limit` is the slot's.
    """

    def __init__(self, mode: str, wager: Wager, total_bet: Fraction, limit: int) -> None:
        super().__init__(mode, plays=1)
        self.wager = wager
        self._total_bet = total_bet
        self._limit = limit
        self._endless_chain = _endless_chain_of(wager)
        self.is_endless = self._endless_chain is not None

    @cached_property
    def first_step(self) -> SlotPlay | None:
        """The first of the plays that stand in for its table. It is None unless the play `is_endless`."""
        if self._endless_chain is None:
            return None
        return _PlaysOfChain(self.mode, self._endless_chain, self._total_bet).play_at(START)

    @property
    def gains_by_a_cap(self) -> bool:
        """Whether it is a solved game that multiplies a pot, or whose wins have no end. It may then have no table."""
        return self.is_endless or isinstance(self.wager, TimesBet)

    def wins(self, cap: Fraction | None = None) -> Distribution[Fraction]:
        wager = self.wager
        if cap is not None and self.gains_by_a_cap:
            wager = wager.settled(1, cap=cap / self._total_bet)
        if wager.endings() is None:
            problem = f"the feature {self.mode!r} has no finite table of outcomes"
            raise LimitError(f"{problem}: give the slot a max_win" if cap is None else problem)
        return fixed_odds(wager, "a feature").map(lambda total_bets: total_bets * self._total_bet)

    def mean(self) -> Fraction:
        return self._exact_figure("rtp") * self._cost_in_credits

    def mean_square(self) -> Fraction:
        return self._exact_figure("variance") * self._cost_in_credits**2 + self.mean() ** 2

    def miss_rate(self) -> Fraction:
        return 1 - self._exact_figure("hit_rate")

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        if self.first_step is None:
            return super().power_bounds(order)
        return power_bounds(Equations(self.first_step, SOLVER_LIMIT), order, self._limit)

    @property
    def _cost_in_credits(self) -> Fraction:
        """The wager's figures are for each unit of its cost, though as a feature it is free."""
        return self.wager.cost * self._total_bet

    def _exact_figure(self, name: str) -> Fraction:
        """Give a figure of the wager. Raises `LimitError` if it is infinite, or known only as bounds."""
        try:
            figure = self.wager.figure(name)
        except InfiniteFigure as error:  # The slot's other figures stand, so this one is left out like any too hard.
            raise LimitError(f"in the feature {self.mode!r}, {error}") from None
        if not isinstance(figure, Fraction):
            raise LimitError(f"the {name} of the feature {self.mode!r} is known only as bounds")
        return figure


def _endless_chain_of(wager: Wager) -> StateGraph | None:
    """Give the chain of a solved game whose wins only add up, and have no greatest total. Any other has None."""
    if isinstance(wager, WinBet) and isinstance(wager.total, ChainTotal) and wager.total.why_endless:
        return wager.total.chain
    return None


class _PlaysOfChain:
    """Makes one play of a `mode` for each node of a `chain` that pays in units of a `total_bet`."""

    def __init__(self, mode: str, chain: StateGraph, total_bet: Fraction) -> None:
        self._mode = mode
        self._chain = chain
        self._total_bet = total_bet
        self._plays: dict[int, SlotPlay] = {}

    def play_at(self, node: int) -> SlotPlay:
        """Give the play that pays all that the chain does from a node on."""
        if node not in self._plays:
            self._plays[node] = ListedPlay(self._mode, partial(self._branches, node))
        return self._plays[node]

    def _branches(self, node: int) -> Iterator[Branch]:
        """Yield a branch for each node that may come next. A chain may also start with a Pay or a Win."""
        is_state = node not in self._chain.pays and node not in self._chain.wins
        chances = self._chain.chances(node) if is_state else {node: Fraction(1)}
        for target, chance in chances.items():
            yield self._branch_to(target, chance)

    def _branch_to(self, node: int, chance: Fraction) -> Branch:
        """Give the branch that reaches a node, and is paid whatever that node pays at once."""
        chain = self._chain
        if node in chain.pays:
            return Branch(chain.pays[node].gross * self._total_bet, NO_PLAYS, chance)
        if node in chain.wins:
            following = tuple((self.play_at(target), count) for target, count in chain.plays(node))
            return Branch(chain.wins[node] * self._total_bet, following, chance)
        return Branch(Fraction(0), ((self.play_at(node), 1),), chance)
