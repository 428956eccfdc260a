"""How a feature is played: which plays it is made of, how often each comes, and what its spins pay."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from oddsverify.games.slots.awards import Award, Label
from oddsverify.games.slots.engines.counting import Prize, Share
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.engines.tumbles.cascade import LISTED_DROPS
from oddsverify.games.slots.features import Bonus
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.plays import Play
from oddsverify.games.slots.rounds.round import Round
from oddsverify.games.slots.rounds.series import Need

K = TypeVar("K", bound=Hashable)
_LATER = "drops", "later"


def _visits(round: Round, name: str) -> dict[Play, Fraction]:
    return {play: visits for play, visits in round.equations().visits.items() if play.mode == name}


def plays_in(round: Round, name: str) -> Fraction:
    """How many plays of a feature a round is expected to have."""
    return sum((play.plays * visits for play, visits in _visits(round, name).items()), Fraction(0))


class Usage:
    """A feature's plays, each with how often it comes for one play of the feature.

    Where they differ, they are as in the first of some `rounds` that has any; and there are none if no round has.
    """

    def __init__(self, rounds: Sequence[Round], name: str) -> None:
        features = rounds[0].features
        kind = features.known.get(name)
        self.plays: dict[Play, Fraction] = {}
        if isinstance(kind, Bonus) or (isinstance(kind, Mode) and not kind.remembering and not kind.is_ordered):
            (((play, _),),) = Round(features, Award.of(((name, 1),))).first(Need.MEAN).leads
            self.plays[play] = Fraction(1)
        elif played := next((round for round in rounds if plays_in(round, name)), None):
            count = plays_in(played, name)
            self.plays = {play: visits / count for play, visits in _visits(played, name).items()}
        self.spins: defaultdict[Spin, Fraction] = defaultdict(Fraction)
        for play, weight in self.plays.items():
            if play.spin:
                self.spins[play.spin] += weight

    def mean(self) -> Fraction:
        return sum((play.mean() * weight for play, weight in self.plays.items()), Fraction(0))

    def cycle(self) -> int | None:
        """That of its spins, if they all have the same."""
        cycles = {spin.cycle for spin in self.spins}
        return cycles.pop() if len(cycles) == 1 else None

    def _shares(self, of_spin: Callable[[Spin], Mapping[K, Share]]) -> defaultdict[K, Share]:
        shares: defaultdict[K, Share] = defaultdict(Share)
        for spin, weight in self.spins.items():
            for key, share in of_spin(spin).items():
                shares[key] = shares[key].plus(share, weight)
        return shares

    def remarks(self) -> list[str]:
        return list({remark: None for spin in self.spins for remark in spin.remarks()})

    def prizes(self) -> Mapping[Prize, Share]:
        return self._shares(lambda spin: spin.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        shares = self._shares(lambda spin: spin.by_label())
        for play, weight in self.plays.items():
            for label in play.labels:
                shares[label] = shares[label].plus(Share(Fraction(1), play.mean()), weight)
        if _LATER in shares:  # Its spins may differ in how many drops they list.
            for label in [one for one in shares if one[0] == "drops" and one != _LATER and int(one[1]) > LISTED_DROPS]:
                shares[_LATER] = shares[_LATER].plus(shares.pop(label))
        return shares
