"""The same round played again and again between walls. All nets are in whole steps of the round's grid."""

from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.arithmetic.printing import brief
from oddsverify.errors import LimitError
from oddsverify.wagers.many_rounds.absorbed import AbsorbedChain, load_of_system
from oddsverify.wagers.many_rounds.counted import CountedPlay, is_quick_to_count, most_sums_met
from oddsverify.wagers.many_rounds.effort import WorkLimit
from oddsverify.wagers.many_rounds.falls import FallEver
from oddsverify.wagers.many_rounds.rules import FlatRules
from oddsverify.wagers.many_rounds.transitions import FlatTransitions
from oddsverify.wagers.many_rounds.windows import FollowedWindow, SumWindow

_MOST_NETS = 500_000  # Each has a long integer in every step of a solution. This many take about 20 seconds.


def is_countable(rules: FlatRules, rounds: int) -> bool:
    """Whether so many `rounds` are quick to count exactly."""
    if not is_quick_to_count(rounds, rounds, rules.total):
        return False  # It would be slow with just one step in each round.
    sums = most_sums_met(rules.moves, rounds)
    if rules.ceiling is not None:
        sums = min(sums, rounds * (rules.ceiling - rules.floor))
    return is_quick_to_count(sums * len(rules.moves), rounds, rules.total)


def _load_of_solving(rules: FlatRules, ceiling: int) -> Fraction:
    """The share of the limits that play up to a `ceiling` takes, with no limit on its rounds."""
    states = ceiling - rules.floor
    inner_moves = [0, *(move for move in rules.moves if abs(move) < states)]
    nets = states + rules.worst_loss + rules.best_win
    return max(load_of_system(states, -min(inner_moves), max(inner_moves)), Fraction(nets, _MOST_NETS))


def _absorbed(rules: FlatRules, ceiling: int, limit: WorkLimit) -> AbsorbedChain:
    """Play that goes on until ruin or a `ceiling`. Raises `LimitError` at once if too many nets lie between them."""
    balances = ceiling - rules.floor + rules.worst_loss + rules.best_win
    problem = f"{brief(balances)} balances are too many to follow with no end to the rounds"
    limit.check(_load_of_solving(rules, ceiling), problem, "set a number of rounds or a nearer goal")
    return AbsorbedChain(FlatTransitions(rules, ceiling), limit)


class StoppingWalk:
    """Play under `rules` that is sure to stop, as it has a number of `rounds`, a ceiling, or both.

    It can tell who ends at any net up to `level`.
    """

    def __init__(self, rules: FlatRules, rounds: int | None, level: int, limit: WorkLimit) -> None:
        self.rules = rules.clipped(level)
        self._limit = limit
        self._rounds = rounds
        self._level = level
        self._chances_by_level: dict[int, Figure] = {}  # The search for a quantile asks for the same ones often.

    @cached_property
    def load(self) -> Fraction:
        """The share of the usual limits on work that it takes. Past its own limit, its figures raise `LimitError`."""
        if self._rounds is None:
            assert self.rules.ceiling is not None
            return _load_of_solving(self.rules, self.rules.ceiling)
        if is_countable(self.rules, self._rounds):
            return Fraction(0)
        return SumWindow(self.rules, self._rounds, self._level).load

    @cached_property
    def _engine(self) -> CountedPlay | AbsorbedChain | FollowedWindow:
        if self._rounds is None:
            assert self.rules.ceiling is not None
            return _absorbed(self.rules, self.rules.ceiling, self._limit)
        if is_countable(self.rules, self._rounds):
            return CountedPlay(self.rules, self._rounds)
        return FollowedWindow(SumWindow(self.rules, self._rounds, self._level), self._limit)

    @cached_property
    def _lowest_end(self) -> int:
        """No play ends below this net."""
        after_ruin = min(self.rules.floor - self.rules.worst_loss, 0)
        return after_ruin if self._rounds is None else max(after_ruin, -self._rounds * self.rules.worst_loss)

    def ruin(self) -> Figure:
        """The chance of ending below the floor."""
        if self._lowest_end >= self.rules.floor:
            return Fraction(0)
        if isinstance(self._engine, FollowedWindow):
            return self._engine.ruin()
        return self._engine.mean_at_end(lambda net: net < self.rules.floor)

    def at_least(self, level: int) -> Figure:
        """The chance of ending at a `level` or above it."""
        if level <= self._lowest_end:
            return Fraction(1)
        if self._rounds is not None and level > self._rounds * self.rules.best_win:
            return Fraction(0)
        if isinstance(self._engine, FollowedWindow):
            return self._engine.at_least(level)
        if self._rounds is None and self.rules.ceiling is not None and level >= self.rules.floor:
            level = max(level, self.rules.ceiling)  # Nobody ends between the walls.
        if level not in self._chances_by_level:
            self._chances_by_level[level] = self._engine.mean_at_end(lambda net: net >= level)
        return self._chances_by_level[level]

    def mean_rounds(self) -> Figure:
        """The mean number of rounds that are played."""
        return self._mean_rounds

    @cached_property
    def _mean_rounds(self) -> Figure:
        if self._rounds is not None and self.rules.ceiling is None:
            lowest_before_last_round = -(self._rounds - 1) * self.rules.worst_loss
            if lowest_before_last_round >= self.rules.floor:
                return Fraction(self._rounds)
        if isinstance(self._engine, FollowedWindow):
            return self._engine.mean_rounds()
        return self._engine.mean_over_rounds(lambda net: 1)

    def settling_win(self, level: int) -> int:
        """A win so large that whoever has it is sure to end at a `level` or above it."""
        rules = self.rules
        if rules.ceiling is not None:
            return max(rules.ceiling, level) - min(rules.floor, 0)
        assert self._rounds is not None
        return max(level, rules.floor) + self._rounds * rules.worst_loss

    def longest_mean_play(self) -> Fraction:
        """A bound on the mean number of rounds, from whichever net play starts."""
        if self._rounds is not None:
            return Fraction(self._rounds)
        assert isinstance(self._engine, AbsorbedChain)
        return self._engine.longest_mean_play


class EndlessWalk:
    """Play under `rules` with no ceiling and no limit on the rounds. A player who is never ruined grows ever richer.

    If no round loses more than one step, ruin always comes just below the floor, and the figures have closed forms.
    Otherwise play is solved up to a ceiling so high that it hardly matters.
    """

    def __init__(self, rules: FlatRules, limit: WorkLimit) -> None:
        self.rules = rules
        self._limit = limit
        self._gains = rules.drift > 0

    @cached_property
    def _falls(self) -> FallEver:
        return FallEver(self.rules.moves)

    @cached_property
    def _ceiling(self) -> int:
        """A net from which a player with the edge hardly falls back, or which one without the edge hardly reaches."""
        if self._gains:
            return self._falls.safe_depth
        if not self.rules.drift:
            raise LimitError(
                "a fair game lasts too long to tell what is left at ruin: set a number of rounds or a goal"
            )
        if not self.rules.best_win:
            return 1
        return FallEver({-move: weight for move, weight in self.rules.moves.items()}).safe_depth

    @cached_property
    def _chain(self) -> AbsorbedChain:
        with_ceiling = FlatRules(self.rules.moves, self.rules.floor, self._ceiling)
        return _absorbed(with_ceiling.clipped(0), self._ceiling, self._limit)

    def _ruin_from_ceiling(self) -> Fraction:
        """A bound on the chance of ruin from the ceiling, for a player with the edge."""
        return self._falls.chance(self._ceiling - self.rules.floor + 1).high

    def _chance_of_ceiling(self) -> Fraction:
        """A bound on the chance of reaching the ceiling."""
        _, high = ends(self._chain.mean_at_end(lambda net: net >= self._ceiling))
        return high

    def ruin(self) -> Figure:
        """The chance of ever falling below the floor."""
        floor = self.rules.floor
        if not self.rules.worst_loss:
            return Fraction(0)
        if not self._gains:
            return Fraction(1)
        if self.rules.worst_loss == 1:
            return self._falls.chance(1 - floor)
        return self._chain.mean_at_end(lambda net: net < floor) + Bounds(0, self._ruin_from_ceiling())

    def at_least(self, level: int) -> Figure:
        """The chance of being ruined at a `level` or above it, or of never being ruined."""
        floor = self.rules.floor
        if not self.rules.worst_loss:
            return Fraction(self._gains or level <= 0)
        if level <= floor - self.rules.worst_loss:
            return Fraction(1)
        if level >= floor:
            return 1 - self.ruin()
        if self._gains:
            return self._chain.mean_at_end(lambda net: net >= level) - Bounds(0, self._ruin_from_ceiling())
        return self._chain.mean_at_end(lambda net: level <= net < floor) + Bounds(0, self._chance_of_ceiling())

    def mean_net_at_ruin(self) -> Figure:
        """The mean net with which play ends, for a player whose ruin is certain."""
        floor = self.rules.floor
        if self.rules.worst_loss == 1:
            return Fraction(floor - 1)
        shortfall = self._chain.mean_at_end(lambda net: max(floor - net, 0))
        return floor - shortfall - Bounds(0, self._chance_of_ceiling() * self.rules.worst_loss)
