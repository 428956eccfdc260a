"""What a log's rows say once they are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from oddsverify.games.bet_functions import PlayerChoice
from oddsverify.wagers.wager import Wager

MOST_PLAYS = 20_000  # The first so many different plays are remembered. Any others are read each time.


class Leeway(NamedTuple):
    """What a row with rounded cells may stand for.

    `stakes` and `payouts` are each the least and the most. `wagers` are those that the bet's function gives at the
    ends of what its rounded parameters may have been.
    """

    stakes: tuple[Fraction, Fraction]
    payouts: tuple[Fraction, Fraction]
    wagers: tuple[Wager, ...]


class FloatNoise(NamedTuple):
    """A `stake` and a `payout` just as they were written, where either has so many `digits` that it was a float."""

    stake: Fraction
    payout: Fraction
    digits: int


@dataclass(eq=False, slots=True)
class LoggedPlay:
    """What was chosen, staked and paid in a round. Rows that say the same share one, which has the first's `cells`."""

    choice: PlayerChoice
    stake: Fraction
    payout: Fraction
    cells: Sequence[str] = ()
    noise: FloatNoise | None = None
    leeway: Leeway | None = None


@dataclass(slots=True)
class LogRow:
    """The row of this `number` stands for so many `rounds` of a `play`, with those of any copies of it.

    Its `wallet` is None if all rounds are one wallet's, and empty if it is not known whose they are.
    A row that shares its draw with another may be left out of the tests of the odds, and is then not `tested`.
    """

    number: int
    play: LoggedPlay
    rounds: int
    wallet: str | None
    tested: bool
