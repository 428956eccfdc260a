"""Adding up the weights of equal keys, and remembering one place where each key was seen."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from oddsverify.counting.engines.tracing.program import Array

MAX_DENSE = 1 << 23


class Merged(NamedTuple):
    keys: Array
    weights: Array
    witnesses: Array


class Merger:
    """Keys run from 0 to `span`. Few enough get a slot each; of more, only those seen take room."""

    def __init__(self, span: int, expected: int, dtype: Any) -> None:
        self._dense = span <= min(MAX_DENSE, 32 * expected)
        self._parts: list[Merged] = []
        if self._dense:
            self._weights, self._seen = np.zeros(span, dtype), np.zeros(span, bool)
            self._witnesses = np.empty(span, np.int64)

    def add(self, keys: Array, weights: Array, witness: Callable[[Array], Array]) -> None:
        """`witness` turns positions in `keys` into what is to be remembered of them."""
        if self._dense:
            fresh = np.flatnonzero(~self._seen.take(keys))
            if len(fresh):
                self._seen[keys[fresh]] = True
                self._witnesses[keys[fresh]] = witness(fresh)
            np.add.at(self._weights, keys, weights)
            return
        self._parts.append(_merge(keys, weights, witness))
        if sum(len(part.keys) for part in self._parts[1:]) > max(len(self._parts[0].keys), 1 << 14):
            self._parts = [self.result()]

    @property
    def held(self) -> int:
        """There are at least so many distinct keys."""
        return max((len(part.keys) for part in self._parts), default=0)

    def result(self) -> Merged:
        if self._dense:
            keys = np.flatnonzero(self._seen)
            return Merged(keys, self._weights[keys], self._witnesses[keys])
        keys, weights, witnesses = (np.concatenate(column) for column in zip(*self._parts, strict=True))
        return _merge(keys, weights, witnesses.take)


def _merge(keys: Array, weights: Array, witness: Callable[[Array], Array]) -> Merged:
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    return Merged(keys[starts], np.add.reduceat(weights[order], starts), witness(order[starts]))
