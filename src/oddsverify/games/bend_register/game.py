"""Bend Register: bet on how sharply a few random readings bend."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.game import Game
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.wallet import RESTORE_BELOW, Wallet


def _bend(readings: Sequence[int]) -> int:
    score = 0
    for i in range(len(readings) - 2):
        score += (readings[i] - 2 * readings[i + 1] + readings[i + 2]) ** 2
    return score


class BendRegister(Game):
    """A draw is some `readings`, each one of `faces` values from 0. Every ticket is priced to return `rtp`.

    `draws` is the space of all draws, and `stakes` are those on offer.

    Raises `OddsError` for fewer than three readings, or a return that is not positive.

    >>> BendRegister().payout((0, 12, 0, 12), "upper", stake=20)
    Fraction(685464, 5315)
    """

    name = "bend-register"
    assumptions = (
        "The readings are independent and uniform.",
        "Returns are before coins are made whole; the wallet's carry keeps them so in the long run.",
    )
    stakes = (10, 20, 50, 100, 200)

    def __init__(self, *, readings: Number = 4, faces: Number = 13, rtp: Number = "96%") -> None:
        self._readings, self._faces = (
            whole(readings, "the number of readings", 3),
            whole(faces, "the number of faces", 2),
        )
        self.rtp = positive(rtp, "the return")
        self.draws = Draws(range(self._faces), repeat=self._readings)
        self._scored: dict[Sequence[int], int] = {}

    def __repr__(self) -> str:
        return f"BendRegister(readings={self._readings}, faces={self._faces}, rtp={in_full(self.rtp)!r})"

    def score(self, readings: Sequence[int]) -> int:
        """The sum of the squared second differences of the `readings`."""
        try:  # A recount asks for each draw many times. A float equals an int as a key, but not in a sum's type.
            if type(sum(readings)) is int:
                return self._scored[readings]
        except (KeyError, TypeError):
            pass
        if not hasattr(readings, "__len__") or len(readings) != self._readings:
            raise OddsError(f"a draw is {self._readings} readings, not {short_repr(readings)}")
        values = tuple(whole(value, "a reading") for value in readings)
        if max(values) >= self._faces:
            raise OddsError(f"readings run from 0 to {self._faces - 1}, unlike those in {short_repr(readings)}")
        score = _bend(values)
        if len(self._scored) < 100_000:
            self._scored[values] = score
        return score

    @cached_property
    def scores(self) -> Distribution[int]:
        """How many draws give each score."""
        return self.draws.tally(_bend)

    @cached_property
    def _split(self) -> tuple[int, int]:
        """The highest lower score and the lowest upper one. The split is by rank; a middle score is upper."""
        ranked = sorted(self.scores)
        return ranked[len(ranked) // 2 - 1], ranked[len(ranked) // 2]

    @cached_property
    def bets(self) -> Mapping[str, Bet]:
        """The tickets: lower, upper and even."""
        top, bottom = self._split
        tickets = {"lower": top.__ge__, "upper": bottom.__le__, "even": lambda score: score % 2 == 0}
        return FrozenDict({name: Bet.priced(self.scores, wins, self.rtp) for name, wins in tickets.items()})

    def payout(self, readings: Sequence[int], ticket: str = "lower", stake: Number = 20) -> Fraction:
        """What a `ticket` pays on a draw of `readings` at a `stake`, gross, before coins are made whole."""
        if not isinstance(ticket, str) or ticket not in self.bets:
            raise unknown("ticket", ticket, self.bets)
        return self.bets[ticket].payout(self.score(readings), stake)

    def cases(self) -> Iterator[tuple[tuple[int, ...], str, int]]:
        """The arguments of `payout` for every draw, ticket and stake."""
        return ((readings, *rest) for readings in self.draws for rest in product(self.bets, self.stakes))

    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "outcomes": self.draws.size,
            "payouts": self.draws.size * len(self.bets) * len(self.stakes),
            "scores": len(self.scores),
            "min_score": min(self.scores),
            "max_score": max(self.scores),
            "lower.top_score": self._split[0],
            "upper.bottom_score": self._split[1],
        }
        for name, bet in self.bets.items():
            winning = [score for score in self.scores if bet.multiplier(score)]
            facts[name] = {
                "scores": len(winning),
                "hits": bet.multipliers[bet.max_multiplier],
                "multiplier": bet.max_multiplier,
            }
        return facts | (self._examples() if (self._readings, self._faces) == (4, 13) else {})

    def _examples(self) -> dict[str, Any]:
        """The draws and the settlement that the published rules work through."""
        draws = {"line": (0, 1, 2, 3), "kink": (0, 0, 0, 1), "zigzag": (0, 12, 0, 12)}
        examples: dict[str, Any] = {
            name: {"score": self.score(draw)}
            | {f"{ticket}_wins": int(self.payout(draw, ticket) > 0) for ticket in self.bets}
            for name, draw in draws.items()
        }
        staked, settlements = Wallet(1000, carry="0.37").stake(20), {}
        for ticket in ("upper", "lower"):
            gross = self.payout(draws["zigzag"], ticket, staked.staked)
            after = staked.settle(gross)
            credited = after.balance - staked.balance
            settlements[ticket] = {"gross": gross, "credited": credited, "balance": after.balance, "carry": after.carry}
        wallet = {"start": Wallet().balance, "restored": Wallet(0).restore().balance, "restore_below": RESTORE_BELOW}
        return {"example": examples, "settlement": settlements, "wallet": wallet}
