"""A round from a first `award`, before any cap, with each thing worked out by the plays that suit it."""

from fractions import Fraction

from oddsverify.arithmetic.bounds import DIGITS, Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import BASE, Award, Outcome
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.features import Features
from oddsverify.games.slots.mechanics.triggers import award_in_words
from oddsverify.games.slots.rounds.equations import Equations
from oddsverify.games.slots.rounds.plays import Play
from oddsverify.games.slots.rounds.series import Need, Series
from oddsverify.games.slots.rounds.steps import HitOrMiss, WholeRound
from oddsverify.games.slots.work import LIMIT, Remembered
from oddsverify.solver.graph import LIMIT as SOLVERS_LIMIT
from oddsverify.solver.solution import solve
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.wager import Wager

PAID_SPIN = Award.of(((BASE, 1),))


def own_wins(outcomes: Distribution[Outcome], credit: Fraction | int = 1) -> Distribution[Fraction | int]:
    """A spin's own win, lowest first, where a credit is so many base stakes."""
    credits = outcomes.map(lambda outcome: outcome[0])
    return Distribution({win if credit == 1 else win * credit: credits[win] for win in sorted(credits)})


class Round(Remembered):
    """Amounts are in credits."""

    def __init__(self, features: Features, award: Award) -> None:
        super().__init__()
        self.features, self.award = features, award
        # The solver's limit grows in step with the slot's.
        self.solver_limit = max(SOLVERS_LIMIT, features.work.limit * SOLVERS_LIMIT // LIMIT)

    def __str__(self) -> str:
        return award_in_words(self.award)

    def _shared(self, need: Need) -> Need:
        """Only a series whose memory changes has shortcuts."""
        return need if any(mode.changing for mode in self.features.modes()) else Need.ALL

    def first(self, need: Need) -> Play:
        need = self._shared(need)
        return self.remembered(need, lambda: Series(self.features, need).first(self.award))

    def equations(self, need: Need = Need.MEAN) -> Equations:
        need = self._shared(need)
        return self.remembered(("equations", need), lambda: Equations(self.first(need), self.solver_limit))

    @property
    def is_endless(self) -> bool:
        """Whether it has no longest length."""
        equations = self.equations()
        return equations.is_endless or any(spin.is_unending for spin in {play.spin for play in equations.plays} if spin)

    def sole_spin(self) -> Spin | None:
        """The spin, if the round is always just one."""
        first, *others = self.equations().plays
        is_one = len(others) == 1 and list(first.leads) == [((others[0], 1),)] and not self.is_endless
        return others[0].spin if is_one else None

    def fourth_power(self) -> Fraction | None:
        """Its expectation, where that is soon had."""
        return spin.fourth_power() if (spin := self.sole_spin()) else None

    def hit_rate(self) -> Figure:
        steps = HitOrMiss(self.first(Need.MISSES))
        for digits in (DIGITS, 68):  # A rare hit needs more places to be written as "1 in N".
            rate = solve(steps.start, steps, limit=self.solver_limit, digits=digits).best.figure("hit_rate")
            if isinstance(rate, Fraction) or rate.low > Fraction(1, 1000):
                break
        return rate

    def steps(self, credit: Fraction) -> WholeRound:
        self.equations(Need.ALL)  # A series with too many states is refused here, before any spin is swept.
        return WholeRound(self.first(Need.ALL), credit)

    def solved(self, cost: Fraction, credit: Fraction) -> Wager:
        """As a wager with this cost, where a credit is so many base stakes."""
        if spin := self.sole_spin():
            return Bet.from_multipliers(own_wins(spin.outcomes(), credit), cost)
        steps = self.steps(credit)
        return solve(steps.start, steps, cost, limit=self.solver_limit).best
