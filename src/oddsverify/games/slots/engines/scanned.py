"""Counting a spin that pays for clusters, and does not tumble.

An automaton for all the clusters of a screen would have far too many states. But a mean is a sum over single clusters,
and `Clusters.expected` finds that by following one at a time. Every other figure needs the outcomes, and those come
from playing every screen of every path: in plain Python if they are few, and otherwise by the compiled scan of
`tumbles`, which is stopped after the first drop.

A *path* is one simple spin of the mixture. It takes one *variant*, or set of faces, of each reel. Its *end* lists the
*extras* that it may draw: a prize, a multiplier and an award.

Only the clusters are worked out on each screen. All else that pays or awards depends on counts, so each face gets a
*code* for its counts (see `digits`). With one scatter, say, a face's code is just its number of scatters. A screen's
code is the sum of its faces' codes, and each different code is read once, at the end.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from oddsverify.counting.jit.loading import has_numba
from oddsverify.games.slots.awards import Combination, Extras, Outcome
from oddsverify.games.slots.engines.counting import MixtureCounter, PrizeKey, Share
from oddsverify.games.slots.engines.digits import Digits
from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.reels import Variant
from oddsverify.games.slots.engines.tumbles import scan
from oddsverify.games.slots.engines.tumbles.arrays import packed, padded
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Start
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.engines.tumbles.end_codes import DROP_RADIX
from oddsverify.games.slots.engines.tumbles.plain import PlainRoute
from oddsverify.games.slots.engines.tumbles.protocol import Unsuited, need
from oddsverify.games.slots.engines.tumbles.routes import SMALL, duration
from oddsverify.games.slots.engines.tumbles.running import need_numba
from oddsverify.games.slots.paying.clusters import Clusters
from oddsverify.games.slots.paying.scatters import Scatters
from oddsverify.games.slots.screens import Face
from oddsverify.games.slots.work import Work, past_the_limit

_WORK_PER_SCREEN = 500  # Of a plain count, in the units of a slot's limit.
_SPINS_PER_PATH = 100_000  # Starting a compiled scan takes as long as playing so many spins.
_REMEDY = "ask for the return (with tumbles, first_drop_rtp), which needs no scan, or shorten the strips"


class _CodedFace(NamedTuple):
    face: Face
    weight: int
    code: int


_PathReels = list[list[_CodedFace]]  # The faces of each reel, on one path of a mixture.
_ScreenTally = Counter[tuple[Fraction, int]]  # The weight of each pair of the clusters' credits and a code.


class _ExpectedClusters(NamedTuple):
    """Among the spins with some `extras`, the `weights` of each winning cluster, and the chance of a weight of 1."""

    extras: Extras
    chance_per_weight: Fraction
    weights: Counter[Combination]


def _scan_time(spins: int) -> str:
    return duration(Fraction(spins, scan.SPINS_A_SECOND))


class ClusterCounter(MixtureCounter):
    """Counts a mixture that pays for clusters. The clusters have no parts; all its other payers pay for counts."""

    follows_automata = False

    def __init__(self, mixture: Mixture, paying: Clusters, work: Work) -> None:
        super().__init__(mixture, work)
        self._clusters = paying

    # Means

    def _expected_clusters(self) -> list[_ExpectedClusters]:
        """Give the clusters of each case of the extras, in the order in which `MixtureCounter` lists those."""

        def count() -> list[_ExpectedClusters]:
            weights_by_end = self._clusters.expected(self.mixture, self.work)
            cases = []
            for end, weights in zip(self.mixture.ends, weights_by_end, strict=True):
                for extras, chance in end:
                    cases.append(_ExpectedClusters(extras, chance / self.screen_weight, weights))
            return cases

        return self.remembered("clusters", count)

    def _expected_pays(self) -> list[Fraction]:
        """Give the part that each case of the extras has in the expected pay, of the clusters and all else together."""
        pays = []
        for clusters, pay_of_parts in zip(self._expected_clusters(), super()._expected_pays(), strict=True):
            weighted_credits = sum(won.credits * weight for won, weight in clusters.weights.items())
            pays.append(pay_of_parts + clusters.chance_per_weight * weighted_credits)
        return pays

    def prizes(self) -> dict[PrizeKey, Share]:
        """Give each prize's share. The probability of a cluster is the number that a screen is expected to have."""
        shares = defaultdict(Share, super().prizes())
        for clusters in self._expected_clusters():
            for won, weight in clusters.weights.items():
                prize = won.kind, won.symbol, won.length
                one_cluster = Share(Fraction(1), won.credits * clusters.extras.multiplier)
                shares[prize] = shares[prize].plus(one_cluster, times=clusters.chance_per_weight * weight)
        return shares

    # Outcomes

    def outcomes(self, limit: int, executor: Executor | None) -> Mapping[Outcome, int]:
        """Give the weight, out of the cycle, of each pair of a win and an award, by playing every screen."""
        digits = Digits(self.reels, self.parts, self.mixture.counts, all_counted=True)
        play = self._choose_route(digits, limit, executor)
        outcomes: Counter[Outcome] = Counter()
        for end, reels in self._paths(digits):
            for (cluster_credits, code), weight in play(reels).items():
                units_for_counts, award = digits.read(code)
                pay = cluster_credits + Fraction(units_for_counts, digits.scale)
                for extras, chance in self.mixture.ends[end]:
                    win = (pay + extras.prize) * extras.multiplier
                    outcomes[win, extras.award.joined(award)] += int(weight * chance * self.draws)
        return outcomes

    def _paths(self, digits: Digits) -> Iterator[tuple[int, _PathReels]]:
        """Yield the end of each path of the mixture, and the faces of its reels."""
        paths: list[tuple[int, _PathReels]] = [(0, [])]
        for reel, steps, codes in zip(self.reels, self.mixture.steps, digits.codes(self.reels), strict=True):
            variants = []
            for variant in reel.variants:
                faces = zip(variant.face_numbers, variant.weights, strict=True)
                variants.append([_CodedFace(reel.faces[number], weight, codes[number]) for number, weight in faces])
            longer_paths = []
            for node, reels_so_far in paths:
                for step in steps:
                    if step.source == node:
                        longer_paths.append((step.target, [*reels_so_far, variants[step.variant]]))
            paths = longer_paths
        yield from paths

    def _sum_over_paths(self, size: Callable[[Variant], int]) -> int:
        """Multiply the `size` of the variants along each path, and add up the products, without listing the paths."""
        by_node = Counter({0: 1})
        for variants, steps in zip(self.mixture.variants, self.mixture.steps, strict=True):
            by_next_node: Counter[int] = Counter()
            for step in steps:
                by_next_node[step.target] += by_node[step.source] * size(variants[step.variant])
            by_node = by_next_node
        return by_node.total()

    def _choose_route(
        self, digits: Digits, limit: int, executor: Executor | None
    ) -> Callable[[_PathReels], _ScreenTally]:
        """Give the function that is to play each path, and name it in `route`. Raises `LimitError` if neither can.

        Plain Python is taken if it is within the limit, and the paths are too small to repay loading numba, or numba is
        missing, or the spin is past the bounds of compiled code. Otherwise the compiled scan is taken.
        """
        screen_count = self._sum_over_paths(size=len)
        path_count = self._sum_over_paths(size=lambda _: 1)
        can_play_plainly = screen_count * _WORK_PER_SCREEN <= limit
        is_small = screen_count <= SMALL * path_count
        if can_play_plainly and (is_small or not has_numba()):
            self.route = PlainRoute.name
            return self._play_plainly

        try:
            # The scan keeps a screen's code in one word, above a digit for the number of drops.
            need(digits.size * DROP_RADIX < INT64_BELOW, "it counts too many symbols")
            encoding = self._encoding(limit)
        except Unsuited as why_not:
            if not can_play_plainly:
                problem = f"its {screen_count:,} screens must be played plainly, as {why_not}"
                raise past_the_limit(problem, _REMEDY) from None
            self.route = PlainRoute.name
            return self._play_plainly

        cost = screen_count + _SPINS_PER_PATH * path_count
        if cost > limit * scan.SPINS_PER_WORK:
            problem = f"its clusters need a scan of {screen_count:,} screens, which would take {_scan_time(cost)}"
            raise past_the_limit(problem, _REMEDY)
        need_numba(screen_count)
        self.route = scan.ScanRoute.name
        return lambda reels: self._play_compiled(reels, encoding, limit, executor)

    def _play_plainly(self, reels: _PathReels) -> _ScreenTally:
        """Play every screen of one path in Python."""
        tally: _ScreenTally = Counter()
        for screen in product(*reels):
            faces, weights, codes = zip(*screen, strict=True)
            credits = sum((won.credits for won, _ in self._clusters.wins(faces)), Fraction(0))
            tally[credits, sum(codes)] += math.prod(weights)
        return tally

    def _encoding(self, limit: int) -> Encoding:
        """Give the prizes in the form that compiled code needs. Raises `Unsuited` if the spin is past its bounds.

        Only a cascade can be encoded. So this makes a stand-in that has the same symbols, greatest heights and total
        weights, which are all that the bounds depend on. Its strips are never played.
        """
        strips = []
        starts = []
        for reel, total_weight in zip(self.reels, self.mixture.totals, strict=True):
            strips.append(tuple({symbol: 1} for face in reel.faces for symbol in face.paid))
            height = max(len(face.paid) for face in reel.faces)
            starts.append((Start(stop=0, top=0, height=height, weight=total_weight),))
        stand_in = Cascade(
            strips=tuple(strips),
            starts=tuple(starts),
            is_independent=False,
            paying=self._clusters,
            scatters=Scatters({}),
            scatters_go=False,
            triggers={},
            notes={},
            multipliers={},
        )
        return Encoding(stand_in, multipliers=[Fraction(1)], limit=limit)

    def _play_compiled(
        self, reels: _PathReels, encoding: Encoding, limit: int, executor: Executor | None
    ) -> _ScreenTally:
        """Play every screen of one path by the compiled scan. Raises `LimitError` if its weights make that too slow."""
        face_counts = [len(faces) for faces in reels]
        reel_weights = [sum(coded.weight for coded in faces) for faces in reels]
        # Large weights cut a scan into many small pieces, so that no sum overflows, and each piece is slow to start.
        cost = scan.cost_in_spins(face_counts, reel_weights, encoding.most_pay)
        usual_cost = 2 * math.prod(face_counts) + _SPINS_PER_PATH  # `_choose_route` has allowed about this much.
        if cost > max(limit * scan.SPINS_PER_WORK, usual_cost):
            problem = f"its weights are so large that a scan of its clusters would take {_scan_time(cost)}"
            raise past_the_limit(problem, _REMEDY)

        def table_of(number: Callable[[_CodedFace], int]) -> Array:
            """Give a number for each face, with a row for each reel."""
            return padded([[number(coded) for coded in faces] for faces in reels])

        # Each face takes the place of a stop. The scan keeps a spin's count of drops in the lowest digit of its code.
        reel_arrays = encoding.reels()._replace(
            start_counts=np.array(face_counts, np.int64),
            windows=table_of(lambda coded: packed(encoding.numbers[symbol] for symbol in coded.face.paid)),
            tops=table_of(lambda _: 0),
            heights=table_of(lambda coded: len(coded.face.paid)),
            weights=table_of(lambda coded: coded.weight),
            codes=table_of(lambda coded: coded.code * DROP_RADIX),
        )
        first_drop_scan = replace(scan.scan_of(encoding), reels=reel_arrays, tumbles=False)
        tally: _ScreenTally = Counter()
        for units, code, _, weight, _ in first_drop_scan.sums(executor).rows():
            tally[Fraction(units, encoding.scale), code // DROP_RADIX] += weight
        return tally
