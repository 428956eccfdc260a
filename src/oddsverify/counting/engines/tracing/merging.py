"""Adding up the weights of equal keys, while remembering one place where each key was seen.

A *key* is an integer that stands for one state of a traced count, and a *cell* is one case that leads to a key. The
*witness* of a key is here the number of one such cell.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from oddsverify.counting.engines.tracing.program import Array

MAX_DENSE = 1 << 23  # The most keys for which each gets an entry of its own in an array.
_MAX_ENTRIES_PER_CELL = 8  # Past this, getting the memory for such an array costs more than sorting.
# So many keys may wait in later batches however small the first is, since sorting small batches again saves little.
_MIN_UNMERGED = 1 << 14

# Turns places in an array of keys into the witnesses of those keys. It is asked only about the keys that need one.
WitnessFinder = Callable[[Array], Array]


class WeightedKeys(NamedTuple):
    """Distinct `keys` in ascending order, with the total weight of each and one witness for each."""

    keys: Array
    weights: Array
    witnesses: Array


class KeyMerger(Protocol):
    """Takes keys with their weights, a batch at a time."""

    def add(self, keys: Array, weights: Array, find_witnesses: WitnessFinder) -> None:
        """Take in a batch, in which keys may repeat."""

    def keys_at_least(self) -> int:
        """Return a lower bound on the number of distinct keys so far, which costs nothing to find."""

    def result(self) -> WeightedKeys:
        """Return all the batches, merged."""


def new_merger(key_range: int, cells: int, weight_type: type) -> KeyMerger:
    """Return the faster kind of merger for about so many `cells`, whose keys are in `range(key_range)`."""
    if key_range <= min(MAX_DENSE, _MAX_ENTRIES_PER_CELL * cells):
        return _DenseMerger(key_range, weight_type)
    return _SortingMerger()


class _DenseMerger:
    """Keeps an entry for every possible key."""

    def __init__(self, key_range: int, weight_type: type) -> None:
        self._weights: Array = np.zeros(key_range, weight_type)
        self._is_seen = np.zeros(key_range, bool)  # A key may be seen with a weight of 0.
        self._witnesses = np.empty(key_range, np.int64)

    def add(self, keys: Array, weights: Array, find_witnesses: WitnessFinder) -> None:
        new_places = np.flatnonzero(~self._is_seen.take(keys))
        if len(new_places):
            new_keys = keys[new_places]
            self._is_seen[new_keys] = True
            self._witnesses[new_keys] = find_witnesses(new_places)
        np.add.at(self._weights, keys, weights)

    def keys_at_least(self) -> int:
        return 0  # Counting them would take a pass over the array, whose size is bounded anyway.

    def result(self) -> WeightedKeys:
        keys = np.flatnonzero(self._is_seen)
        return WeightedKeys(keys, self._weights[keys], self._witnesses[keys])


class _SortingMerger:
    """Keeps only the keys that were seen, in sorted batches."""

    def __init__(self) -> None:
        self._batches: list[WeightedKeys] = []

    def add(self, keys: Array, weights: Array, find_witnesses: WitnessFinder) -> None:
        self._batches.append(_merge_by_sorting(keys, weights, find_witnesses))
        # Merging only when the later batches outgrow the first keeps the total work near that of one sort.
        first, *later = self._batches
        if sum(len(batch.keys) for batch in later) > max(len(first.keys), _MIN_UNMERGED):
            self._batches = [self.result()]

    def keys_at_least(self) -> int:
        return max((len(batch.keys) for batch in self._batches), default=0)

    def result(self) -> WeightedKeys:
        keys = np.concatenate([batch.keys for batch in self._batches])
        weights = np.concatenate([batch.weights for batch in self._batches])
        witnesses = np.concatenate([batch.witnesses for batch in self._batches])
        return _merge_by_sorting(keys, weights, witnesses.take)


def _merge_by_sorting(keys: Array, weights: Array, find_witnesses: WitnessFinder) -> WeightedKeys:
    """Return each distinct key once, with the sum of its weights and the witness of one of its places."""
    order = np.argsort(keys)
    keys = keys[order]
    is_first_of_its_key = np.concatenate([[True], keys[1:] != keys[:-1]])
    starts = np.flatnonzero(is_first_of_its_key)
    return WeightedKeys(keys[starts], np.add.reduceat(weights[order], starts), find_witnesses(order[starts]))
