"""When play stops, and what a round does until then. A player's state is the net: the balance less the start."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import Protocol

from oddsverify.arithmetic.printing import brief
from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.purity import pure

Net = int | Fraction


class Rules(Protocol):
    """The rules of play between walls. The weights of a round's moves add up to `total`."""

    total: int

    def moves_from(self, net: Net) -> Sequence[tuple[Net, int]]:
        """Each change that a round can make to this net, with its weight. There are none if play stops here."""


class FlatRules:
    """Every round has the same `moves`, which are weights by whole steps of a grid.

    Play goes on while the net is at least `floor`, and below `ceiling` if there is one.
    """

    def __init__(self, moves: Mapping[int, int], floor: int, ceiling: int | None) -> None:
        self.moves = moves
        self.floor = floor
        self.ceiling = ceiling
        self.total = sum(moves.values())
        self.worst_loss = max(0, -min(moves))
        self.best_win = max(0, *moves)
        self._listed_moves = list(moves.items())

    def moves_from(self, net: Net) -> Sequence[tuple[Net, int]]:
        """Each change that a round can make to this net, with its weight. There are none if play stops here."""
        has_reached_ceiling = self.ceiling is not None and net >= self.ceiling
        return () if net < self.floor or has_reached_ceiling else self._listed_moves

    def clipped(self, level: int) -> "FlatRules":
        """The same rules with fewer moves: all wins that are sure to pass both the ceiling and `level` become one."""
        if self.ceiling is None:
            return self
        enough = max(self.ceiling, level) - min(self.floor, 0)
        moves: Counter[int] = Counter()
        for move, weight in self.moves.items():
            moves[min(move, enough)] += weight
        return FlatRules(moves, self.floor, self.ceiling)

    def widened(self) -> "FlatRules":
        """The same rules with each wall one step farther out."""
        return FlatRules(self.moves, self.floor - 1, None if self.ceiling is None else self.ceiling + 1)

    @property
    def drift(self) -> Fraction:
        """The mean change that a round makes."""
        return Fraction(sum(move * weight for move, weight in self.moves.items()), self.total)


class SystemRules:
    """A betting system: the user's function `per_round` gives the money that opens a round from the balance.

    `nets` has the weight of each net win, and `most_wagered` is the most that a round can cost. Both are per unit of
    that money, and the lowest comes first. The nets of these rules are money. Unless they `follow_overshoot`, all wins
    that reach the goal become one, which ends just at the goal.
    """

    def __init__(
        self,
        nets: Mapping[Fraction, int],
        most_wagered: Fraction,
        per_round: Callable[[Fraction], Number],
        start: Fraction,
        goal: Fraction | None,
        *,
        follow_overshoot: bool,
    ) -> None:
        self._follow_overshoot = follow_overshoot
        self.total = sum(nets.values())
        self._nets = list(nets.items())
        self._most_wagered = most_wagered
        self._per_round = pure(per_round, "`per_round`")
        self._start = start
        self._goal = goal
        self._stakes: dict[Net, Fraction] = {}

    def stake(self, net: Net) -> Fraction:
        """The money that opens a round at this net. Raises `OddsError` unless the function gives a number above 0."""
        if net not in self._stakes:
            balance = self._start + net
            self._stakes[net] = positive(self._per_round(balance), f"per_round at a balance of {brief(balance)}")
        return self._stakes[net]

    def has_reached_goal(self, net: Net) -> bool:
        """Whether play stops at this net because the balance is at the goal or above it."""
        return self._goal is not None and self._start + net >= self._goal

    def is_ruined(self, net: Net) -> bool:
        """Whether play stops at this net for want of money. An empty purse is ruined whatever the function says."""
        if self.has_reached_goal(net):
            return False
        balance = self._start + net
        return balance <= 0 or balance < self.stake(net) * self._most_wagered

    def moves_from(self, net: Net) -> Sequence[tuple[Net, int]]:
        """Each change that a round can make to this net, with its weight. There are none if play stops here."""
        if self.has_reached_goal(net) or self.is_ruined(net):
            return ()
        stake = self.stake(net)
        if self._goal is None or self._follow_overshoot:
            return [(stake * win, weight) for win, weight in self._nets]
        to_goal = self._goal - self._start - net
        short_wins = self._nets[: bisect_left(self._nets, to_goal / stake, key=itemgetter(0))]
        moves = [(stake * win, weight) for win, weight in short_wins]
        if reaching := self.total - sum(weight for _, weight in moves):
            moves.append((to_goal, reaching))
        return moves
