"""The rounds of a log whose payouts the game cannot produce."""

from __future__ import annotations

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
    """A round that the game cannot produce, and the number of its `row` in the log.

    It has the name of its `bet`, the money that was its `stake`, and the `payout` that the log gives.

    >>> print(ImpossibleRound(4, "base", Fraction(2), Fraction(5)))
    row 4: base at stake 2 cannot pay 5
    """

    row: int
    bet: str
    stake: Fraction
    payout: Fraction

    def __str__(self) -> str:
        played = choice_of(self) or self.bet
        return f"row {self.row}: {played} at stake {in_full(self.stake)} cannot pay {in_full(self.payout)}"


class _WithChoice(ImpossibleRound):
    """An impossible round of a bet that is a function. The choice is no fifth field, since programs unpack four."""

    choice: str


def choice_of(impossible: ImpossibleRound) -> str | None:
    """What the player chose in this round, such as limbo(target=2.5), or None if the bet is no function."""
    return impossible.choice if isinstance(impossible, _WithChoice) else None


class ImpossibleRounds(Iterable[ImpossibleRound]):
    """Every impossible round. They go to a temporary file, so that a wholly wrong log takes no more memory."""

    def __init__(self, rounds: Iterable[ImpossibleRound] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(MIB // 8)  # noqa: SIM115 (it lasts as long as this object)
        self._length = 0
        weakref.finalize(self, self._file.close)
        for impossible in rounds:
            self.append(*impossible, choice_of(impossible))

    def __reduce__(self) -> tuple[type, tuple[list[ImpossibleRound]]]:
        return ImpossibleRounds, (list(self),)

    def append(self, row: int, bet: str, stake: Fraction, payout: Fraction, choice: str | None) -> None:
        """Add a round. Its `choice` is None unless its bet is a function."""
        self._file.write(json.dumps([row, bet, ratio(stake), ratio(payout), choice]).encode() + b"\n")
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[ImpossibleRound]:
        position = 0
        for _ in range(self._length):
            self._file.seek(position)  # Another iterator may have moved it since the last round.
            line = self._file.readline()
            position += len(line)
            row, bet, stake, payout, choice = json.loads(line)
            impossible = ImpossibleRound(row, bet, exact(stake), exact(payout))
            if choice is not None:
                impossible = _WithChoice(*impossible)
                impossible.choice = choice
            yield impossible
