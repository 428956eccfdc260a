"""Adding up a lookup table, whose rows are an id, a weight, and a payout in hundredths of the base stake.

The format is that of a platform, Stake Engine. What it would reject, but leaves the figures sound, is only a note.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.doubts import doubt
from oddsverify.errors import OddsError, Place, error_at
from oddsverify.readers.files import TextFile
from oddsverify.readers.lookup_tables.rows import NotPlainDigits, RowBatch, careful_batches, fast_batches
from oddsverify.wagers.bet import Bet, bet_of_amounts

# A weight is added in two halves of 32 bits, each to a sum of 64 bits. This many halves stay below 2**64.
MAX_ROWS = 2**32
_DENSE = 1 << 24  # Payouts below this are added up in an array, and the others one by one.


class _WeightSums:
    """Adds up the weights of each payout exactly, though a sum may pass 64 bits."""

    def __init__(self) -> None:
        self._rows = 0
        self._halves = np.zeros((2, _DENSE), np.uint64)
        self._is_seen = np.zeros(_DENSE, bool)
        self._of_large_payouts: Counter[int] = Counter()

    def add(self, payouts: NDArray[np.uint64], weights: NDArray[np.uint64]) -> None:
        self._rows += len(weights)
        if self._rows > MAX_ROWS:
            raise OddsError(f"a lookup table of more than {MAX_ROWS:,} rows cannot be added up: split it")
        is_small = payouts < _DENSE
        if not is_small.all():
            for payout, weight in zip(payouts[~is_small].tolist(), weights[~is_small].tolist(), strict=True):
                self._of_large_payouts[payout] += weight
            payouts = payouts[is_small]
            weights = weights[is_small]
        places = payouts.view(np.int64)  # They are below _DENSE, so none turns negative.
        self._is_seen[places] = True
        np.add.at(self._halves[0], places, weights & np.uint64(2**32 - 1))
        np.add.at(self._halves[1], places, weights >> np.uint64(32))

    def by_payout(self) -> Counter[int]:
        """Give the total weight of each payout, lowest payout first."""
        payouts = np.flatnonzero(self._is_seen)
        lows, highs = self._halves[:, payouts].astype(object)  # Python's integers do not overflow.
        totals = dict(zip(payouts.tolist(), (lows + (highs << 32)).tolist(), strict=True))
        totals.update(sorted(self._of_large_payouts.items()))
        return Counter(totals)


class ModeTotals:
    """The total weight of each payout and, for checking ids and books, the rows in order of id.

    If the file has them in another order, `places` says where each stood.
    """

    def __init__(self, batches: Iterable[RowBatch], keep_payouts: bool) -> None:
        self._off_the_tens = 0  # The rows whose payout is no multiple of 10, which the format asks for.
        sums = _WeightSums()
        ids = bytearray()  # These grow in place, where joining arrays would copy them.
        payouts = bytearray()
        for batch_ids, batch_weights, batch_payouts in batches:
            sums.add(batch_payouts, batch_weights)
            self._off_the_tens += int(np.count_nonzero(batch_payouts // np.uint64(10) * np.uint64(10) != batch_payouts))
            ids += batch_ids.data
            if keep_payouts:
                payouts += batch_payouts.data
        self.weights = sums.by_payout()
        self.ids = np.frombuffer(ids, np.uint64)
        self.payouts = np.frombuffer(payouts, np.uint64)
        self.places: NDArray[Any] | None = None
        if not (self.ids[1:] >= self.ids[:-1]).all():
            if keep_payouts:
                self.places = np.argsort(self.ids, kind="stable")
                self.payouts = self.payouts[self.places]
            self.ids.sort()

    def bet(self, cost: Fraction) -> Bet:
        return bet_of_amounts(Amounts(list(self.weights), 100), list(self.weights.values()), cost)

    def faults(self, path: Path) -> list[str]:
        """The doubts about the rows, and notes on what the platform would reject."""
        faults: list[str] = []
        if len(repeated := self.ids[1:][self.ids[1:] == self.ids[:-1]]):
            problem = f"{len(repeated):,} row(s) have a duplicate id, the first being {repeated[0]}"
            remedy = "delete the copies, or give each row an id of its own if all of them count"
            faults.append(doubt("duplicate-id", f"{problem}: {remedy}", Place(path)))
        if odd := [payout for payout in self.weights if payout % 10]:
            problem = f"{self._off_the_tens:,} row(s) have a payout that is not a multiple of 10"
            faults.append(f"{problem}, the lowest being {min(odd)}")
        if self.weights.total() >= 2**64:
            faults.append(f"the weights add up to {self.weights.total():,}, which does not fit in 64 bits")
        if not self.weights[top := max(self.weights)]:
            faults.append(f"the top payout, {top}, has weight 0 and can never be won")
        return faults


class TableRead(NamedTuple):
    """A table's `totals`, the `findings` about it, and any lines for "How it was read"."""

    totals: ModeTotals
    findings: list[str]
    reading: list[str]


def read_table(path: Path, encoding: str | None, keep_payouts: bool) -> TableRead:
    """Add up a table. With `keep_payouts`, each row's payout is kept for checking the books."""
    findings: list[str] = []
    reading: list[str] = []
    try:
        totals = ModeTotals(fast_batches(path, findings), keep_payouts)
    except NotPlainDigits:
        findings.clear()
        file = TextFile(path, "a lookup table", encoding)
        totals = ModeTotals(careful_batches(file, findings), keep_payouts)
        reading = file.reading()
    if not totals.weights.total():
        raise error_at(path, "it has no row with a weight above 0, so nothing can happen")
    return TableRead(totals, findings + totals.faults(path), reading)
