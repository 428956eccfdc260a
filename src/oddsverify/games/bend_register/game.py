"""Bend Register: a bet on how sharply a few random readings bend.

A draw is four independent readings a, b, c and d, each from 0 to 12. Its score is (a - 2b + c)² + (b - 2c + d)².
Before the draw the player picks one ticket, and only that ticket pays:

- `lower` wins on the lower half of the distinct scores;
- `upper` wins on the other half;
- `even` wins on an even score.

A hit pays 96% of the stake, times the number of draws, over the number of draws that hit. A miss pays nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, exact, positive, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.draws import Draws
from oddsverify.doubts import Accept, accepting, names_of
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.game import Game
from oddsverify.games.titles import title_of
from oddsverify.wagers.bet import Bet
from oddsverify.wagers.stated_return import doubts_about_return
from oddsverify.wagers.wallet import RESTORE_BELOW, Wallet

_PUBLISHED_READINGS = 4
_PUBLISHED_FACES = 13
_PUBLISHED_RETURN = "96%"
_PUBLISHED_DRAWS = {"line": (0, 1, 2, 3), "kink": (0, 0, 0, 1), "zigzag": (0, 12, 0, 12)}


def _bend(readings: Sequence[int]) -> int:
    """Return the score of a draw: the sum of the squares of its second differences."""
    score = 0
    for i in range(len(readings) - 2):
        score += (readings[i] - 2 * readings[i + 1] + readings[i + 2]) ** 2
    return score


# A recount asks for each draw many times. The cache is typed so that 3.0 is refused even after 3 has been seen.
@lru_cache(maxsize=1 << 15, typed=True)
def _checked_score(faces: int, *readings: Number) -> int:
    """Return the score of a user's draw. Raises `OddsError` unless each reading is one of the faces."""
    values = [whole(reading, "a reading") for reading in readings]
    if max(values) >= faces:
        raise OddsError(f"readings run from 0 to {faces - 1}, unlike those in {short_repr(readings)}")
    return _bend(values)


class BendRegister(Game):
    """A draw is some `readings`, each one of `faces` values from 0. Every ticket is priced to return `rtp`.

    `draws` is the space of all draws, and `stakes` are those on offer. `accept` names the doubts to accept.

    Raises `OddsError` for fewer than three readings, or a return that is not positive.
    Raises `DoubtError` for a return of 200% or more.

    >>> BendRegister().payout((0, 12, 0, 12), "upper", stake=20)
    Fraction(685464, 5315)
    """

    name = "bend-register"
    assumptions = (
        "The readings are independent and uniform.",
        "Returns are before coins are made whole; the wallet's carry keeps them so in the long run.",
    )
    stakes = (10, 20, 50, 100, 200)

    def __init__(
        self,
        *,
        readings: Number = _PUBLISHED_READINGS,
        faces: Number = _PUBLISHED_FACES,
        rtp: Number = _PUBLISHED_RETURN,
        accept: Accept = (),
    ) -> None:
        self._readings = whole(readings, "the number of readings", 3)
        self._faces = whole(faces, "the number of faces", 2)
        self.rtp = positive(rtp, "the return")
        self.draws = Draws(range(self._faces), repeat=self._readings)
        self.name = title_of(self, BendRegister, self._changed_rules())
        with accepting(accept):
            self._note(*doubts_about_return(self.rtp))

    def _changed_rules(self) -> dict[str, object]:
        """Return the keywords by which the game differs from the published one."""
        changes: dict[str, object] = {}
        if self._readings != _PUBLISHED_READINGS:
            changes["readings"] = self._readings
        if self._faces != _PUBLISHED_FACES:
            changes["faces"] = self._faces
        if self.rtp != exact(_PUBLISHED_RETURN):
            changes["rtp"] = in_full(self.rtp)
        return changes

    def __repr__(self) -> str:
        return f"BendRegister(readings={self._readings}, faces={self._faces}, rtp={in_full(self.rtp)!r})"

    def score(self, readings: Sequence[int]) -> int:
        """The sum of the squared second differences of the `readings`."""
        try:
            if len(readings) == self._readings:
                return _checked_score(self._faces, *readings)
        except TypeError:  # It is no sequence, or it holds something such as a list.
            pass
        raise OddsError(f"a draw is {self._readings} readings, not {short_repr(readings)}")

    @cached_property
    def scores(self) -> Distribution[int]:
        """How many draws give each score."""
        return self.draws.tally(_bend)

    @cached_property
    def _lower_scores(self) -> frozenset[int]:
        """The lower half of the distinct scores. The split is by rank and not by chance; a middle score is upper."""
        ranked = sorted(self.scores)
        return frozenset(ranked[: len(ranked) // 2])

    @cached_property
    def bets(self) -> Mapping[str, Bet]:
        """The tickets: lower, upper and even."""
        tickets: dict[str, Callable[[int], bool]] = {
            "lower": lambda score: score in self._lower_scores,
            "upper": lambda score: score not in self._lower_scores,
            "even": lambda score: score % 2 == 0,
        }
        accept = names_of(self.warnings)
        return FrozenDict(
            {name: Bet.priced(self.scores, wins, self.rtp, accept=accept) for name, wins in tickets.items()}
        )

    def payout(self, readings: Sequence[int], ticket: str = "lower", stake: Number = 20) -> Fraction:
        """What a `ticket` pays on a draw of `readings` at a `stake`, gross, before coins are made whole."""
        if not isinstance(ticket, str) or ticket not in self.bets:
            raise unknown("ticket", ticket, self.bets)
        return self.bets[ticket].payout(self.score(readings), stake)

    def cases(self) -> Iterator[tuple[tuple[int, ...], str, int]]:
        """The arguments of `payout` for every draw, ticket and stake."""
        for readings in self.draws:
            for ticket, stake in product(self.bets, self.stakes):
                yield readings, ticket, stake

    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "outcomes": self.draws.size,
            "payouts": self.draws.size * len(self.bets) * len(self.stakes),
            "scores": len(self.scores),
            "min_score": min(self.scores),
            "max_score": max(self.scores),
            "lower.top_score": max(self._lower_scores),
            "upper.bottom_score": min(set(self.scores) - self._lower_scores),
        }
        for ticket, bet in self.bets.items():
            winning_scores = [score for score in self.scores if bet.multiplier(score)]
            facts[ticket] = {
                "scores": len(winning_scores),
                "hits": bet.multipliers[bet.max_multiplier],
                "multiplier": bet.max_multiplier,
            }
        if self._readings == _PUBLISHED_READINGS and self._faces == _PUBLISHED_FACES:
            facts |= self._published_examples()
        return facts

    def _published_examples(self) -> dict[str, Any]:
        """Return the figures of the draws, the settlements and the wallet that the published rules work through."""
        return {
            "example": {name: self._example_draw(draw) for name, draw in _PUBLISHED_DRAWS.items()},
            "settlement": {ticket: self._example_settlement(ticket) for ticket in ("upper", "lower")},
            "wallet": {
                "start": Wallet().balance,
                "restored": Wallet(0).restore().balance,
                "restore_below": RESTORE_BELOW,
            },
        }

    def _example_draw(self, draw: Sequence[int]) -> dict[str, int]:
        """Return a draw's score and, for each ticket, 1 if it wins and 0 if it loses."""
        figures = {"score": self.score(draw)}
        for ticket in self.bets:
            figures[f"{ticket}_wins"] = int(self.payout(draw, ticket) > 0)
        return figures

    def _example_settlement(self, ticket: str) -> dict[str, Number]:
        """Return what becomes of 1,000 coins and a carry of 0.37, when 20 are on a ticket and the zigzag is drawn."""
        before = Wallet(1000, carry="0.37").stake(20)
        gross = self.payout(_PUBLISHED_DRAWS["zigzag"], ticket, before.staked)
        after = before.settle(gross)
        return {
            "gross": gross,
            "credited": after.balance - before.balance,
            "balance": after.balance,
            "carry": after.carry,
        }
