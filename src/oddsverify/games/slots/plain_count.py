"""A spin counted by playing every screen by the plain rules. It uses none of the engines, and so can check them.

A `ScreenInPlay` gathers what the mechanics add to a screen: *payers*, the ways in which it is paid; *counts*, such as
that of the scatters, which award plays; and *extras*, which are a prize, a multiplier, an award, and *labels* that say
what was drawn. The mechanics act in three stages: the reels stop, symbols are replaced, and the rest.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.draws import Draws
from oddsverify.games.slots.awards import Award, Label, Outcome
from oddsverify.games.slots.engines.counting import ADDED, PrizeKey, Share
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Mechanic, ReelMechanic, ScreenInPlay, Stage
from oddsverify.games.slots.paying.tables import Paying
from oddsverify.games.slots.screens import Face, Window
from oddsverify.games.slots.work import Work, past_the_limit

_WORK_PER_SCREEN = 100  # What playing one screen counts for against the slot's `limit`.


def _faces_after(mechanic: ReelMechanic, reel: int, face: Face) -> Distribution[Face]:
    """Give all that a mechanic may make of one reel's face, with the weight of each."""
    return Distribution(dict(mechanic.on_reel(reel, face)))


def reel_windows(reels: int, mechanics: Sequence[ReelMechanic]) -> list[Distribution[Window]]:
    """Give each reel's windows with their weights, once these mechanics have acted on an empty screen."""
    windows = []
    for reel in range(reels):
        faces = Distribution([Face.of(())])
        for mechanic in mechanics:
            faces = faces.then(partial(_faces_after, mechanic, reel))
        windows.append(Distribution({face.counted: weight for face, weight in faces.items()}))
    return windows


def play(
    empty: ScreenInPlay, mechanics: Iterable[Mechanic], windows: Sequence[Window]
) -> list[tuple[ScreenInPlay, Fraction]]:
    """Put some `windows` on an `empty` screen, and give all that the mechanics may make of it, each with its chance."""
    screens = [(empty._replace(faces=tuple(map(Face.of, windows))), CERTAIN)]
    for mechanic in mechanics:
        before = screens
        screens = []
        for screen, chance in before:
            screens += [(after, chance * given_before) for after, given_before in mechanic.play(screen)]
    return screens


def _outcome(screen: ScreenInPlay) -> Outcome:
    """Give what a finished screen wins and awards."""
    credits = screen.extras.prize
    award = screen.extras.award
    for count in screen.counts:
        # A count has a view for each reel: a function that says what that reel's face adds to it.
        total = sum(view(face) for view, face in zip(count.views, screen.faces, strict=True))
        award = award.joined(count.award(total))
    for payer in screen.payers:
        for won, _ in payer.wins(screen.faces):
            credits += won.credits
            award = award.joined(Award.of(won.plays))
    return credits * screen.extras.multiplier, award


def outcomes_of(screens: Iterable[tuple[ScreenInPlay, Fraction]]) -> dict[Outcome, Fraction]:
    """Give the chance of each win and award, from some finished screens with their chances."""
    chances: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
    for screen, chance in screens:
        chances[_outcome(screen)] += chance
    return chances


def _outcomes_of_windows(
    empty: ScreenInPlay, mechanics: Sequence[Mechanic], windows: Sequence[Window]
) -> frozenset[tuple[Outcome, Fraction]]:
    """Give the outcomes of one screen with their chances, in a form that a tally can count."""
    return frozenset(outcomes_of(play(empty, mechanics, windows)).items())


def _prizes_won(screen: ScreenInPlay) -> Iterator[tuple[PrizeKey, Share]]:
    """Yield each prize that a finished screen wins, with the hits that it counts as and the credits that it pays."""
    multiplier = screen.extras.multiplier
    for payer in screen.payers:
        for won, hits in payer.hits(screen.faces):
            prize = won.kind, won.symbol, won.length or won.credits  # A function's prizes go by their credits.
            yield prize, Share(hits, won.credits * multiplier)
    if screen.extras.prize:
        # `ADDED` is the one key for prizes that come from a mechanic, and from no table.
        yield ADDED, Share(CERTAIN, screen.extras.prize * multiplier)


def _listed_prizes(payers: Iterable[Paying]) -> Iterator[PrizeKey]:
    """Yield the key of every prize in the payers' tables, whether or not any screen wins it."""
    for payer in payers:
        for symbol, entries in payer.table.items():
            yield from ((payer.kind, symbol, count) for count, entry in entries.items() if entry.is_win)


class _Breakdown(NamedTuple):
    """A spin's return, split by the prize that pays it, and by the labels of what was drawn."""

    by_prize: Mapping[PrizeKey, Share]
    by_label: Mapping[Label, Share]


class PlainSpin(Spin):
    """A spin of so many `reels`, which starts from an `empty` screen and goes through the `mechanics`.

    Each mechanic before `Stage.PAY` must act on each reel alone.
    """

    def __init__(self, reels: int, empty: ScreenInPlay, mechanics: Sequence[Mechanic], work: Work) -> None:
        super().__init__(work)
        self._reels = reels
        self._empty = empty
        self._mechanics = mechanics

    def _mechanics_after(self, stage: Stage) -> list[Mechanic]:
        return [mechanic for mechanic in self._mechanics if mechanic.stage > stage]

    def _windows(self, stage: Stage) -> list[Distribution[Window]]:
        """Give each reel's windows as they stand after a stage."""
        so_far = [mechanic for mechanic in self._mechanics if mechanic.stage <= stage]
        reel_mechanics = [mechanic for mechanic in so_far if isinstance(mechanic, ReelMechanic)]
        return self.remembered(stage, partial(reel_windows, self._reels, reel_mechanics))

    def _windows_to_visit(self, stage: Stage, limit: int) -> list[Distribution[Window]]:
        """Give the same windows, or raise `LimitError` if they make too many screens to visit."""
        windows = self._windows(stage)
        screens = math.prod(map(len, windows))
        most = limit // _WORK_PER_SCREEN
        if screens > most:
            raise past_the_limit(f"a plain count visits {screens:,} screens, past the limit of {most:,}")
        return windows

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        """Give the distribution of the spin's win and award, by playing every way in which the reels can stop."""
        screens = Draws(*self._windows_to_visit(Stage.STOP, limit))
        rule = partial(_outcomes_of_windows, self._empty, self._mechanics_after(Stage.STOP))
        counts = screens.tally(rule, executor=executor, limit=limit)
        # The tally weighs screens by their tables of chances. Mixing those tables gives the spin's own.
        return counts.then(lambda chances: Distribution.from_probabilities(dict(chances)))

    def _finished_screens(self) -> Iterator[tuple[ScreenInPlay, Fraction]]:
        """Yield every screen as the mechanics leave it, with its chance."""
        reels = self._windows_to_visit(Stage.STOP, self.work.limit)
        total = math.prod(reel.total for reel in reels)
        mechanics = self._mechanics_after(Stage.STOP)
        for stopped in product(*(reel.items() for reel in reels)):
            windows, weights = zip(*stopped, strict=True)
            chance_of_windows = Fraction(math.prod(weights), total)
            for screen, chance in play(self._empty, mechanics, windows):
                yield screen, chance_of_windows * chance

    def _breakdown(self) -> _Breakdown:
        """Play every screen, and add up the chance and the credits of each prize and of each label."""
        by_prize: defaultdict[PrizeKey, Share] = defaultdict(Share)
        by_label: defaultdict[Label, Share] = defaultdict(Share)
        payers = self._empty.payers
        for screen, chance in self._finished_screens():
            credits = Fraction(0)
            for prize, share in _prizes_won(screen):
                by_prize[prize] = by_prize[prize].plus(share, chance)
                credits += share.credits
            for label in screen.extras.labels:
                by_label[label] = by_label[label].plus(Share(CERTAIN, credits), chance)
            payers = screen.payers  # A special symbol adds one, to every screen alike.
        # A prize that is never won still has its figures, which are 0.
        never_won = dict.fromkeys(_listed_prizes(payers), Share())
        return _Breakdown(never_won | by_prize, dict(by_label))

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self.remembered("breakdown", self._breakdown).by_prize

    def by_label(self) -> Mapping[Label, Share]:
        return self.remembered("breakdown", self._breakdown).by_label
