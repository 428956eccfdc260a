"""Adding up a lookup table."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.errors import OddsError, error_at
from oddsverify.readers.findings import Doubt
from oddsverify.readers.lookup_tables.rows import NotPlainDigits, RowBatch, careful_batches, fast_batches
from oddsverify.wagers.bet import Bet

_DENSE = 1 << 24


class ModeTotals:
    """The total weight of each payout and, for checking ids and books, the rows in order of id.

    If the file has them in another order, `places` says where each stood.
    """

    def __init__(self, batches: Iterable[RowBatch], keep_payouts: bool) -> None:
        self.weights: Counter[int] = Counter()
        # A weight is added in halves of 32 bits. A file within the size limit has too few rows to overflow either.
        halves, seen = np.zeros((2, _DENSE), np.uint64), np.zeros(_DENSE, bool)
        ids, payouts, rows = bytearray(), bytearray(), 0  # They grow in place, where joining arrays would copy them.
        self._off_the_tens = 0
        for batch_ids, weights, batch_payouts in batches:
            if (rows := rows + len(weights)) >= 2**32:
                raise OddsError("a lookup table of 2**32 rows or more cannot be added up: split it")
            self._off_the_tens += int(np.count_nonzero(batch_payouts // np.uint64(10) * np.uint64(10) != batch_payouts))
            small = batch_payouts < _DENSE
            at = batch_payouts.view(np.int64)
            if not small.all():
                for payout, weight in zip(batch_payouts[~small].tolist(), weights[~small].tolist(), strict=True):
                    self.weights[payout] += weight
                at, weights = at[small], weights[small]
            seen[at] = True
            np.add.at(halves[0], at, weights & np.uint64(2**32 - 1))
            np.add.at(halves[1], at, weights >> np.uint64(32))
            ids += batch_ids.data
            if keep_payouts:
                payouts += batch_payouts.data
        at = np.flatnonzero(seen)
        for payout, low, high in zip(at.tolist(), *halves[:, at].tolist(), strict=True):
            self.weights[payout] += low + (high << 32)
        self.ids, self.payouts = np.frombuffer(ids, np.uint64), np.frombuffer(payouts, np.uint64)
        self.places: NDArray[Any] | None = None
        if not (self.ids[1:] >= self.ids[:-1]).all():
            if keep_payouts:
                self.places = np.argsort(self.ids, kind="stable")
                self.payouts = self.payouts[self.places]
            self.ids.sort()

    def bet(self, cost: Fraction) -> Bet:
        weights = {Fraction(payout, 100): self.weights[payout] for payout in sorted(self.weights)}
        return Bet.from_multipliers(weights, cost)

    def faults(self) -> list[str]:
        faults: list[str] = []
        if len(repeated := self.ids[1:][self.ids[1:] == self.ids[:-1]]):
            problem = f"{len(repeated):,} row(s) have a duplicate id, the first being {repeated[0]}"
            faults.append(Doubt(f"{problem}; every row was counted: give each an id of its own, or delete the copies"))
        if odd := [payout for payout in self.weights if payout % 10]:
            problem = f"{self._off_the_tens:,} row(s) have a payout that is not a multiple of 10"
            faults.append(f"{problem}, the lowest being {min(odd)}")
        if self.weights.total() >= 2**64:
            faults.append(f"the weights add up to {self.weights.total():,}, which does not fit in 64 bits")
        if not self.weights[top := max(self.weights)]:
            faults.append(f"the top payout, {top}, has weight 0 and can never be won")
        return faults


def read_table(path: Path, keep_payouts: bool) -> tuple[ModeTotals, list[str]]:
    try:
        findings: list[str] = []
        table = ModeTotals(fast_batches(path, findings), keep_payouts)
    except NotPlainDigits:
        findings = []
        table = ModeTotals(careful_batches(path, findings), keep_payouts)
    if not table.weights.total():
        raise error_at(path, "it has no row with a weight above 0, so nothing can happen")
    return table, findings + table.faults()
