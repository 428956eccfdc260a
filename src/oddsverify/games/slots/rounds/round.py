"""The total of a slot's round before any cap, with each figure worked out by the cheapest route that gives it."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import cast

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import uncollected, within_memory
from oddsverify.frozen import FrozenDict
from oddsverify.games.slots.awards import BASE, Award, Outcome
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.features import Features
from oddsverify.games.slots.mechanics.triggers import award_in_words
from oddsverify.games.slots.rounds.equations import Equations
from oddsverify.games.slots.rounds.ordered import NeededFigures, Shortcut
from oddsverify.games.slots.rounds.plays import SlotPlay, SpinPlay, SummedPlay
from oddsverify.games.slots.rounds.powers import power_bounds
from oddsverify.games.slots.rounds.series import PlayMaker
from oddsverify.games.slots.rounds.shortcuts import SHORTCUTS
from oddsverify.games.slots.rounds.step_games import HitOrMiss, RoundGame, WholeRound
from oddsverify.games.slots.work import LIMIT, Remembered
from oddsverify.solver.bets import WinBet
from oddsverify.solver.builder import FEWER_STATES, GraphBuilder
from oddsverify.solver.graph import LIMIT as SOLVER_LIMIT
from oddsverify.solver.graph import StateGraph, StepGame
from oddsverify.solver.totals.account import CountedTotal, ListedTotal, RoundTotal
from oddsverify.solver.totals.chains import ChainTotal
from oddsverify.solver.totals.ranges import TotalRanges
from oddsverify.wagers.bet import Bet

PAID_SPIN = Award.of(((BASE, 1),))

# A rare hit needs more places to be written as "1 in N".
_RARE_HIT = Fraction(1, 1000)
_DIGITS_OF_A_RARE_HIT = 68


def own_wins(outcomes: Distribution[Outcome], credit: Fraction | int = 1) -> Distribution[Fraction | int]:
    """Give a spin's own wins without its awards, lowest first, where one `credit` is so many base stakes."""
    wins = outcomes.map(lambda outcome: outcome[0])
    # Whole wins stay integers if they can, since those are far quicker to hash.
    return Distribution({win if credit == 1 else win * credit: wins[win] for win in sorted(wins)})


def _gains_by_a_cap(play: SlotPlay) -> bool:
    return isinstance(play, SummedPlay) and play.gains_by_a_cap


def _count_squares(plays: Iterable[SlotPlay]) -> None:
    """Have each spin among some plays work out the mean square of its win, which it then remembers."""
    for play in plays:
        if isinstance(play, SpinPlay):
            play.spin.square()


class SlotRound(Remembered, RoundTotal):
    """The total in credits of a round that starts with an `award`: the paid spin, or some plays that are bought.

    The mean and the variance come from `equations`, and the hit rate from the spins' misses. Only the rest needs the
    spins' tables of wins. In those, a summed play may be cut off at any `bonus_cap`: see `up_to`.
    The round is played `without` the features so named. The `shortcuts` are tried in turn on each ordered series.
    """

    def __init__(
        self,
        features: Features,
        award: Award,
        bonus_cap: Fraction | None = None,
        without: Collection[str] = (),
        shortcuts: Sequence[Shortcut] = SHORTCUTS,
    ) -> None:
        super().__init__()
        self.features = features
        self.award = award
        self._bonus_cap = bonus_cap
        self._without = without
        self._shortcuts = shortcuts
        # The solver's limit grows in step with the slot's.
        self._solver_limit = max(SOLVER_LIMIT, features.work.limit * SOLVER_LIMIT // LIMIT)

    def __str__(self) -> str:
        return award_in_words(self.award)

    @property
    def mean(self) -> Figure:
        return self.equations(NeededFigures.MEAN).mean

    @property
    def variance(self) -> Figure:
        # The equations ask each spin for its awards and its mean, which may take a long count. A count of the squares
        # gives those too, so it comes first. If it is out of reach, no time has then been spent on the mean.
        opening = self.first(NeededFigures.VARIANCE).leads
        _count_squares(play for following in opening for play, _ in following)
        equations = self.equations(NeededFigures.VARIANCE)
        _count_squares(equations.plays)
        return equations.variance

    @property
    def hit_rate(self) -> Figure:
        chain = self._chain_of(HitOrMiss(self.first(NeededFigures.MISSES)))
        rate = ChainTotal(chain).hit_rate
        if isinstance(rate, Fraction) or rate.low > _RARE_HIT:
            return rate
        return ChainTotal(chain, _DIGITS_OF_A_RARE_HIT).hit_rate

    @property
    def why_endless(self) -> str | None:
        return self._counted().why_endless

    @property
    def top(self) -> Fraction:
        return self._counted().top

    @property
    def top_chance(self) -> Figure:
        return self._counted().top_chance

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        """Bound the expectation of each power of the total from above, from the 0th to this `order`."""
        equations = self.equations(NeededFigures.VARIANCE)
        return self.remembered(("powers", order), lambda: power_bounds(equations, order, self.features.work.limit))

    def parts(self) -> list["SlotRound"]:
        """Give the round without each of its features in turn, and then without them all. None of these pays more."""
        names = list(dict.fromkeys(play.mode for play in self.equations().plays if play.mode != BASE))
        left_out = dict.fromkeys(map(frozenset, [*([name] for name in names), names] if names else []))
        return self.remembered("parts", lambda: [SlotRound(self.features, self.award, without=out) for out in left_out])

    @property
    def is_endless(self) -> bool:
        """Whether the round has no longest length. Unlike `why_endless`, this needs no table of wins."""
        return self.equations().is_endless or self._has_an_endless_play()

    @property
    def has_no_top(self) -> bool:
        """Whether the round can go on winning without end. This too needs no table of wins."""
        return self.equations().loops_may_gain or self._has_an_endless_play()

    def _has_an_endless_play(self) -> bool:
        plays = self.equations().plays
        spins = {play.spin for play in plays if play.spin}
        has_endless_play = any(play.is_endless and not self._cuts_off(play) for play in plays)
        return has_endless_play or any(spin.is_unending for spin in spins)

    def up_to(self, cap: Fraction | None) -> "SlotRound":
        """Give a round whose tables are this one's once totals are cut off at the `cap`, and may be easier to list.

        Only some summed plays gain by that, such as a bonus that multiplies a pot.
        """
        if cap is None:
            return self
        if not any(map(_gains_by_a_cap, self.equations().plays)):
            return self
        if not isinstance(self.mean, Fraction):  # `ranges` needs the exact mean, to make up for what is cut off.
            return self
        return self.remembered(("up to", cap), lambda: SlotRound(self.features, self.award, cap))

    def with_shortcut(self, shortcut: Shortcut) -> "SlotRound":
        """Give the same round, with one more shortcut that is tried before the others."""
        return SlotRound(self.features, self.award, self._bonus_cap, self._without, (shortcut, *self._shortcuts))

    def first(self, need: NeededFigures) -> SlotPlay:
        """Give the round's first play, from which all the others can be reached."""
        need = self._effective(need)
        maker = partial(PlayMaker, self.features, need, self._shortcuts, self._without)
        return self.remembered(need, lambda: maker().first_play(self.award))

    def equations(self, need: NeededFigures = NeededFigures.MEAN) -> Equations:
        """Give the equations of the round's plays. Raises `OddsError` if they never end on average."""
        need = self._effective(need)
        return self.remembered(("equations", need), lambda: Equations(self.first(need), self._solver_limit))

    def sole_spin(self) -> Spin | None:
        """Give the round's spin if it is always just one spin whose wins can be listed, and otherwise None."""
        first, *others = self.equations().plays  # The first play only starts the round.
        if len(others) != 1:
            return None
        always_once = ((others[0], 1),)
        return others[0].spin if list(first.leads) == [always_once] and not self.is_endless else None

    def chain(self) -> StateGraph:
        """Give the whole round as a chain with Wins. Raises `LimitError` if a spin's table of wins is out of reach."""
        # A series with too many states is refused here, before any spin's wins are listed.
        self.equations(NeededFigures.ALL)
        return self.remembered(
            "chain", lambda: self._chain_of(WholeRound(self.first(NeededFigures.ALL), self._bonus_cap))
        )

    def ranges(self) -> TotalRanges:
        """Give the chances of ranges of the total."""
        true_mean = None if self._bonus_cap is None else cast(Fraction, self.mean)  # `up_to` has seen that it is exact.
        return self.remembered("ranges", lambda: TotalRanges(self._counted(), true_mean))

    def as_bet(self, cost: Fraction, credit: Fraction) -> Bet:
        """Give the round as an ordinary bet that has this `cost`, where one `credit` is so many base stakes."""
        if spin := self.sole_spin():
            return Bet.from_multipliers(own_wins(spin.outcomes(), credit), cost)
        return WinBet(self.chain_total().times(credit), labels=None, cost=cost, strategy=FrozenDict({}))

    def _effective(self, need: NeededFigures) -> NeededFigures:
        """Give the need for which to make the plays.

        Only a series whose memory changes has shortcuts. Without one, all needs share one set of plays.
        """
        return need if any(mode.changing for mode in self.features.modes()) else NeededFigures.ALL

    def _cuts_off(self, play: SlotPlay) -> bool:
        """Tell whether this round lists a play's wins only as far as a cap."""
        return self._bonus_cap is not None and _gains_by_a_cap(play)

    def _counted(self) -> CountedTotal:
        """Give the same total with the chance of each value. A single spin needs no chain for that."""
        if spin := self.sole_spin():
            return self.remembered("listed total", lambda: ListedTotal(own_wins(spin.outcomes())))
        return self.chain_total()

    def chain_total(self) -> ChainTotal:
        """Give the total of the round's chain. Raises `LimitError` if a spin's table of wins is out of reach."""
        return self.remembered("chain total", lambda: ChainTotal(self.chain()))

    def _chain_of(self, game: RoundGame) -> StateGraph:
        """List a game of the round's plays. It has no choices, so its graph is a chain."""
        with uncollected(), within_memory("listing the plays of a round", FEWER_STATES):
            return GraphBuilder(StepGame(game.start, game, limit=self._solver_limit)).complete()
