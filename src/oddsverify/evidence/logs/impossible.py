"""The rounds of a log whose payouts the game cannot produce."""

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from oddsverify.arithmetic.printing import in_full, ratio
from oddsverify.arithmetic.reading import exact
from oddsverify.readers.files import MIB


class ImpossibleRound(NamedTuple):
    row: int
    bet: str
    stake: Fraction
    payout: Fraction

    def __str__(self) -> str:
        return f"row {self.row}: {self.bet} at stake {in_full(self.stake)} cannot pay {in_full(self.payout)}"


class Spool(Iterable[ImpossibleRound]):
    """Every impossible round. They go to a temporary file, so that a wholly wrong log takes no more memory."""

    def __init__(self) -> None:
        self._file, self._length = tempfile.SpooledTemporaryFile(MIB // 8), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, row: int, bet: str, stake: Fraction, payout: Fraction) -> None:
        self._file.write(json.dumps([row, bet, ratio(stake), ratio(payout)]).encode() + b"\n")
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[ImpossibleRound]:
        at = 0
        for _ in range(self._length):
            self._file.seek(at)
            at += len(line := self._file.readline())
            row, bet, stake, payout = json.loads(line)
            yield ImpossibleRound(row, bet, exact(stake), exact(payout))
