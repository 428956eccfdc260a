"""The screens on which no part wins, where each part wins by reaching some counts, by inclusion and exclusion.

Say that nine symbols each pay for 8 or more on 30 cells. To follow all nine counts together takes millions of states.
But with A, B, ... for the screens on which each symbol wins,

    misses = all screens - (A + B + ...) + (A and B + A and C + ...) - (A and B and C + ...) + ...

and no four symbols can win together, since they would need 32 cells. So no term follows more than a few counts.

Each term is counted reel by reel. A *state* holds what each count still lacks, and the *code* so far: the low digits
of a total (see `digits`), which say what the screen awards. A state that can no longer reach its counts is dropped.

A *part* here is one symbol's prize, and a `Threshold` is a count that it must reach. A mixture's simple spins are
*paths* through *nodes* between the reels, and each *step* crosses a reel by one *variant*, which is a set of its faces.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.automata import Threshold
from oddsverify.games.slots.engines.grouping import merged_columns
from oddsverify.games.slots.engines.integer_arrays import Array, exact_type
from oddsverify.games.slots.engines.mixture import PathStep
from oddsverify.games.slots.engines.reels import Reel
from oddsverify.games.slots.engines.sweep import WeightsByEnd
from oddsverify.games.slots.work import past_the_limit

CODES_BELOW = 1 << 32  # The code of every screen must be below this, so that `grouping` has room for it.
_NEVER_REACHED = 1 << 32  # No screen has so many cells, so any higher threshold may as well be this.
_WORK_PER_PAIR = 4  # Of a state and a face, in the units of a slot's limit.
_CODE_ROW = -1  # In the columns of states or faces. The rows before it are those of the thresholds.

_Winners = tuple[int, ...]  # The indexes of some parts that are all to win, in rising order.


class _CountTable(NamedTuple):
    """Some states or some faces, each with its weight.

    Each is one of the `columns`, which has a number for each threshold and then a code. For a state that number is what
    the count still lacks, and for a face it is what the face adds to the count.
    """

    columns: Array
    weights: Array


def _merged(tables: Sequence[_CountTable]) -> _CountTable:
    """Give several tables as one, with the weights of equal columns added up."""
    columns = np.hstack([table.columns for table in tables])
    weights = np.hstack([table.weights for table in tables])
    return _CountTable(*merged_columns(columns, weights))


class _StillToCome(NamedTuple):
    """The most that the later reels can add to `each` count, and to all the counts `in_all`."""

    each: Array
    in_all: int


def _still_to_come(later_reels: Sequence[Array], threshold_count: int) -> _StillToCome:
    """Give the most that some reels can add to the counts. Each reel is given as the columns of its faces."""
    each = np.zeros(threshold_count, np.int64)
    in_all = 0
    for columns in later_reels:
        counts = columns[:_CODE_ROW]
        each += counts.max(axis=1)
        in_all += int(counts.sum(axis=0).max())
    return _StillToCome(each, in_all)


def _one_more_winner(possible: set[_Winners], part_count: int) -> Iterator[_Winners]:
    """Yield each set of winners that is one larger, unless some smaller set within it cannot win together."""
    for winners in sorted(possible):
        first_candidate = max(winners, default=-1) + 1
        for part in range(first_candidate, part_count):
            larger = (*winners, part)
            if possible.issuperset(combinations(larger, len(winners))):
                yield larger


class Overlaps:
    """Counts the misses on the reels and paths of a mixture. `codes` has the code of each face of each reel."""

    def __init__(
        self, reels: Sequence[Reel], steps: Sequence[Sequence[PathStep]], codes: Sequence[Sequence[int]], limit: int
    ) -> None:
        self._reels = reels
        self._steps = steps
        self._codes = codes
        self._limit = limit
        self._work_done = 0
        weight_bound = 1
        for reel in reels:
            weight_bound *= sum(sum(variant.weights) for variant in reel.variants)
        self._weight_type = exact_type(weight_bound)

    def misses(self, parts: Sequence[Sequence[Threshold]]) -> WeightsByEnd:
        """Give the weight of each code among the screens on which no part wins, for each end of the paths.

        Each part is given as the thresholds that it must all reach. Raises `LimitError` if too many can win together.
        """
        needed = [self._needed(thresholds) for thresholds in parts]
        weights: Counter[tuple[int, int]] = Counter()
        candidates: list[_Winners] = [()]  # With no winners asked for, the term is that of all screens.
        sign = 1
        while candidates:
            possible = set()
            for winners in candidates:
                thresholds = [threshold for part in winners for threshold in needed[part]]
                for end, states in self._reaching_all(thresholds).items():
                    possible.add(winners)
                    for code, weight in zip(states.columns[_CODE_ROW].tolist(), states.weights.tolist(), strict=True):
                        weights[end, code] += sign * weight
            candidates = list(_one_more_winner(possible, len(parts)))
            sign = -sign

        weights_by_end: WeightsByEnd = {}
        for (end, code), weight in weights.items():
            if weight:
                weights_by_end.setdefault(end, {})[code] = weight
        return weights_by_end

    def may_all_win(self, parts: Sequence[Sequence[Threshold]]) -> bool:
        """Say whether the counts that some parts need may all fit on one screen, as they do if wilds serve them all."""
        most = 0
        for reel in self._reels:
            counts = [reel.seen(first.view) for first, *_ in parts]
            most += max(map(sum, zip(*counts, strict=True)))
        return most >= sum(first.least for first, *_ in parts)

    def _needed(self, thresholds: Sequence[Threshold]) -> Sequence[Threshold]:
        """Give the first threshold alone if it implies the others, and otherwise all of them.

        A symbol may need 8 cells with wilds, and 1 of its own. If no screen has 8 wilds, the second goes unsaid.
        """
        first, *others = thresholds
        for other in others:
            # A threshold of 1 is implied if the first cannot be reached without it. Higher ones are not looked into.
            is_implied = other.least <= 1 and self._most_without(first, other) < first.least
            if not is_implied:
                return thresholds
        return [first]

    def _most_without(self, counted: Threshold, absent: Threshold) -> int:
        """Give a bound on one threshold's count, on the screens where the count of another is 0."""
        most = 0
        for reel in self._reels:
            pairs = zip(reel.seen(counted.view), reel.seen(absent.view), strict=True)
            most += max((count for count, absent_count in pairs if absent_count == 0), default=0)
        return most

    def _reaching_all(self, thresholds: Sequence[Threshold]) -> dict[int, _CountTable]:
        """Give the last states of the screens that reach all of some thresholds, for each end that has any."""
        columns_by_reel = []
        for reel, codes in zip(self._reels, self._codes, strict=True):
            counts = [reel.seen(threshold.view) for threshold in thresholds]
            columns_by_reel.append(np.array([*counts, codes], np.int64))

        lacking = [min(threshold.least, _NEVER_REACHED) for threshold in thresholds]
        first_state = np.array([*lacking, 0], np.int64).reshape(-1, 1)
        by_node = {0: _CountTable(first_state, np.ones(1, self._weight_type))}
        for reel_number, reel in enumerate(self._reels):
            to_come = _still_to_come(columns_by_reel[reel_number + 1 :], len(thresholds))
            variants = []
            for face_numbers, weights in reel.variants:
                columns = columns_by_reel[reel_number][:, face_numbers]
                variants.append(_CountTable(*merged_columns(columns, np.array(weights, self._weight_type))))

            arrivals: defaultdict[int, list[_CountTable]] = defaultdict(list)
            for step in self._steps[reel_number]:
                if step.source in by_node:
                    states = self._cross(by_node[step.source], variants[step.variant], to_come)
                    if len(states.weights):
                        arrivals[step.target].append(states)
            by_node = {node: _merged(tables) for node, tables in arrivals.items()}
        return by_node

    def _cross(self, states: _CountTable, faces: _CountTable, to_come: _StillToCome) -> _CountTable:
        """Give the states after one more reel, without those that lack more than is still to come."""
        self._work_done += _WORK_PER_PAIR * len(states.weights) * len(faces.weights)
        if self._work_done > self._limit:
            raise past_the_limit(f"the symbols that can win together take more than {self._limit:,} steps of work")
        # The three axes are the threshold, the state and the face.
        lacking = np.maximum(states.columns[:_CODE_ROW, :, None] - faces.columns[:_CODE_ROW, None, :], 0)
        can_reach_each = (lacking <= to_come.each[:, None, None]).all(axis=0)
        can_reach_all = lacking.sum(axis=0) <= to_come.in_all
        state_numbers, face_numbers = np.nonzero(can_reach_each & can_reach_all)

        codes = states.columns[_CODE_ROW, state_numbers] + faces.columns[_CODE_ROW, face_numbers]
        columns = np.vstack([lacking[:, state_numbers, face_numbers], codes])
        weights = states.weights[state_numbers] * faces.weights[face_numbers]
        return _CountTable(*merged_columns(columns, weights))
