"""Play as a Markov chain on the nets that it can reach, and that chain followed in floats for a number of rounds."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import brief
from oddsverify.counting.progress import progress
from oddsverify.wagers.many_rounds.effort import WorkLimit
from oddsverify.wagers.many_rounds.enclosing import enclosed
from oddsverify.wagers.many_rounds.rules import Net, Rules

Floats = NDArray[np.float64]

# A system that keeps multiplying or dividing the balance has ever longer nets. With a number of rounds, the limit is
# where they become slow. Without one it is far lower, as such a system would never run out of new balances.
_MOST_BITS = 2000
_MOST_BITS_WITHOUT_ROUNDS = 256
_MOST_UPDATES = 4 * 10**9  # Of a chance along an edge. This many take about 20 seconds.


class Chain:
    """The `nets` that play can reach in so many `rounds`, lowest first, and the edges between them.

    Each edge has its entry in `sources` and `targets`, which are places in `nets`, and in `weights`. A net that no edge
    leaves is one at which play stops. Raises `LimitError` if there are more than `most_edges`, which the usual
    `limit` allows.
    """

    def __init__(self, rules: Rules, rounds: int | None, most_edges: int, limit: WorkLimit) -> None:
        self._limit = limit
        numbers: dict[Net, int] = {0: 0}  # Nets are numbered as they are met.
        sources: list[int] = []
        targets: list[int] = []
        weights: list[int] = []
        newest: list[Net] = [0]
        rounds_played = 0
        most_bits = _MOST_BITS_WITHOUT_ROUNDS if rounds is None else _MOST_BITS
        most_bits = math.ceil(most_bits * max(limit.most_load, Fraction(1)))
        most_edges = math.ceil(most_edges * limit.most_load)
        while newest and rounds_played != rounds:
            reached: list[Net] = []
            for net in newest:
                source = numbers[net]
                for move, weight in rules.moves_from(net):
                    after = net + move
                    unused_number = len(numbers)
                    target = numbers.setdefault(after, unused_number)
                    if target == unused_number:
                        reached.append(after)
                    sources.append(source)
                    targets.append(target)
                    weights.append(weight)
                if len(sources) > most_edges or net.numerator.bit_length() > most_bits:
                    sooner = "a number of rounds or a near goal" if rounds is None else "a nearer goal or fewer rounds"
                    problem = f"play reaches too many different balances, {len(numbers):,} and more"
                    raise limit.error(problem, f"round each bet to whole coins and set {sooner}")
            newest = reached
            rounds_played += 1

        self.total = rules.total
        self.nets = sorted(numbers)
        places = np.argsort([numbers[net] for net in self.nets])
        self.start = int(places[0])
        self.sources = places[sources]
        self.targets = places[targets]
        self.weights = np.array(weights, dtype=object)
        self.plays_on = np.bincount(self.sources, minlength=len(self.nets)) > 0

    def chances_by_round(self, rounds: int) -> Iterator[Floats]:
        """The chance of each net at the start and after each of the `rounds`. Whoever has stopped keeps that net.

        Raises `LimitError` if that would take long.
        """
        updates = rounds * (len(self.sources) + 1000)  # The calls to numpy cost a round as much as 1,000 edges do.
        problem = f"{brief(rounds)} rounds over {len(self.nets):,} balances would take too long"
        self._limit.check(Fraction(updates, _MOST_UPDATES), problem, "play fewer rounds, round each bet to whole coins")
        size = len(self.nets)
        edge_chances = (self.weights / self.total).astype(float)
        stays = ~self.plays_on
        chances = np.zeros(size)
        chances[self.start] = 1
        for _ in range(rounds + 1):
            yield chances
            chances = chances * stays + np.bincount(self.targets, chances[self.sources] * edge_chances, size)


class FollowedChain:
    """Bounds on the results of at most so many `rounds` of a `chain`. Raises `LimitError` if that would take long."""

    def __init__(self, chain: Chain, rounds: int) -> None:
        self._chain = chain
        by_round = chain.chances_by_round(rounds)
        self._ends = next(by_round)
        self._visits = np.zeros(len(chain.nets))
        with progress(rounds, "rounds") as advance:
            for chances in by_round:
                self._visits += self._ends
                self._ends = chances
                advance(1)

        # A round rounds an edge's chance, its product, and each sum into its target. The visits add one more.
        most_edges_into_a_net = int(np.bincount(chain.targets, minlength=1).max())
        self._roundings = rounds * (most_edges_into_a_net + 4) + len(chain.nets) + 2

    def mean_at_end(self, value: Callable[[Net], Net]) -> Figure:
        """The mean of a value, never negative, of the net with which play ends."""
        return self._mean(self._ends, [value(net) for net in self._chain.nets])

    def mean_over_rounds(self, value: Callable[[Net], Net]) -> Figure:
        """The mean of the sum, over the rounds that are played, of a value, never negative, of the net before each."""
        states = zip(self._chain.nets, self._chain.plays_on, strict=True)
        return self._mean(self._visits, [value(net) if plays_on else 0 for net, plays_on in states])

    def _mean(self, chances: Floats, values: list[Net]) -> Figure:
        largest = Fraction(max(values))
        if not largest:
            return Fraction(0)
        # Money itself may be too large for a float.
        shares = np.array([float(value / largest) if value else 0.0 for value in values])
        return enclosed(chances @ shares, self._roundings) * largest
