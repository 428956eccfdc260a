"""How a feature is played: which plays it is made of, how often each comes, and what its spins pay.

A *label* is a pair that says what was drawn or seen in a play, such as ("drops", "2"). A *share* is the chance of
something in one play, with the credits that it adds to that play's mean.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar, cast

from oddsverify.arithmetic.bounds import Figure
from oddsverify.games.slots.awards import Award, Label
from oddsverify.games.slots.engines.counting import PrizeKey, Share
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.engines.tumbles.cascade import LISTED_DROPS
from oddsverify.games.slots.features import Bonus, FeatureRules
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.ordered import NeededFigures
from oddsverify.games.slots.rounds.plays import SlotPlay
from oddsverify.games.slots.rounds.round import SlotRound

K = TypeVar("K", bound=Hashable)

LATER_DROPS = "drops", "later"  # The label of all the drops past those that are listed one by one.


def _for_share(figure: Figure) -> Fraction:
    """Pass a figure to a `Share`, which speaks of fractions, but only adds and multiplies, and so takes bounds too."""
    return cast(Fraction, figure)


def _visits(round: SlotRound, name: str) -> dict[SlotPlay, Figure]:
    """Give how often a round is expected to have each of a feature's plays."""
    return {play: visits for play, visits in round.equations().visits.items() if play.mode == name}


def plays_in(round: SlotRound, name: str) -> Figure:
    """Give how many plays of a feature a round is expected to have."""
    return sum((play.plays * visits for play, visits in _visits(round, name).items()), Fraction(0))


def _all_plays_are_alike(rules: FeatureRules | None) -> bool:
    """Say whether every play of a feature has the same odds: it is a bet, or a spin with no memory or `max_plays`."""
    if isinstance(rules, Mode):
        return not rules.remembering and not rules.is_ordered
    return isinstance(rules, Bonus)


def _weighted_plays(rounds: Sequence[SlotRound], name: str) -> dict[SlotPlay, Figure]:
    """Give each kind of play of a feature, with how often it comes for one play of the feature.

    The mix is that of the first of the `rounds` that plays the feature. It is empty if none does.
    """
    features = rounds[0].features
    if _all_plays_are_alike(features.known.get(name)):  # Then no round need be solved.
        # A round that is awarded one play leads straight to the play that is wanted.
        one_play = SlotRound(features, Award.of(((name, 1),)))
        (following,) = one_play.first(NeededFigures.MEAN).leads
        ((play, _),) = following
        return {play: Fraction(1)}
    for round in rounds:
        if count := plays_in(round, name):
            return {play: visits / count for play, visits in _visits(round, name).items()}
    return {}


class Usage:
    """The average play of a feature. `plays` and `spins` have how often each comes for one play of the feature.

    Where its plays differ, they are mixed as in the first of some `rounds` that has any. If none has, both are empty.
    """

    def __init__(self, rounds: Sequence[SlotRound], name: str) -> None:
        self.plays = _weighted_plays(rounds, name)
        self.spins: defaultdict[Spin, Figure] = defaultdict(Fraction)
        for play, weight in self.plays.items():
            if play.spin:
                self.spins[play.spin] += weight

    def mean(self) -> Figure:
        """Give what one play wins on average, in credits."""
        return sum((play.mean() * weight for play, weight in self.plays.items()), Fraction(0))

    def remarks(self) -> list[str]:
        """Give what its spins say of how they were counted, each remark once."""
        return list({remark: None for spin in self.spins for remark in spin.remarks()})

    def _averaged(self, shares_of: Callable[[Spin], Mapping[K, Share]]) -> defaultdict[K, Share]:
        """Give the average over the feature's spins of the shares that `shares_of` gives for each spin."""
        shares: defaultdict[K, Share] = defaultdict(Share)
        for spin, weight in self.spins.items():
            for key, share in shares_of(spin).items():
                shares[key] = shares[key].plus(share, _for_share(weight))
        return shares

    def prizes(self) -> Mapping[PrizeKey, Share]:
        """Give each prize's chance and credits in one play."""
        return self._averaged(lambda spin: spin.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        """Give, for each thing that may be drawn in a play, its chance and the credits won with it."""
        shares = self._averaged(lambda spin: spin.by_label())
        for play, weight in self.plays.items():
            for label in play.labels:
                shares[label] = shares[label].plus(Share(Fraction(1), _for_share(play.mean())), _for_share(weight))
        # Spins differ in how many drops they list. If any takes its later drops together, a drop past `LISTED_DROPS`
        # may have the figures of only some spins, so it joins the later drops too.
        if LATER_DROPS in shares:
            for key, drop in list(shares):
                if key == "drops" and drop != "later" and int(drop) > LISTED_DROPS:
                    shares[LATER_DROPS] = shares[LATER_DROPS].plus(shares.pop((key, drop)))
        return shares
