"""The rules of one kind of spin: what they do to a screen in plain Python, and how they reduce.

A *mechanic* is one rule of a spin, such as mystery symbols or sticky wilds. The mechanics act in order, and there are
two ways to count what they do, which must agree:

- Plainly: each screen is played through each mechanic.
- By *reducing*: each mechanic acts on a *mixture*, which holds many simple spins as one graph. A *counting* then gives
  the figures of the finished mixture, without listing its screens.

A series' memory is held as `Notes`: pairs of a mechanic's first key and what is remembered for it. A mechanic has a
`first_memory` only if it remembers something. A mode's `one_of` lists sets of rules, of which each spin draws one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product, takewhile
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import OddsError
from oddsverify.games.slots import tumbling
from oddsverify.games.slots.accumulating import AccumulatingScreen, AccumulatingTumbles
from oddsverify.games.slots.awards import Award, Extras, Feature, Notes, Outcome
from oddsverify.games.slots.engines.counting import MixtureCounter
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.scanned import ClusterCounter
from oddsverify.games.slots.engines.shared_spins import shared_spin
from oddsverify.games.slots.engines.spins import CountedSpin, Spin, spin_of
from oddsverify.games.slots.engines.tumbles.cascade import Cascade
from oddsverify.games.slots.engines.tumbles.routes import Routes
from oddsverify.games.slots.engines.tumbles.spins import TumblingSpin
from oddsverify.games.slots.fingerprints import fingerprint
from oddsverify.games.slots.keys import WAYS_TO_PAY, Keys
from oddsverify.games.slots.mechanics import MECHANICS
from oddsverify.games.slots.mechanics.accumulate import ACCUMULATE
from oddsverify.games.slots.mechanics.heights import read_heights, with_top_cells
from oddsverify.games.slots.mechanics.mechanic import (
    CERTAIN,
    Mechanic,
    ReelMechanic,
    ScreenInPlay,
    SpinLayout,
    Stage,
    one_of_kind,
)
from oddsverify.games.slots.mechanics.multiplier import Multiplier
from oddsverify.games.slots.mechanics.stops import read_strips
from oddsverify.games.slots.mechanics.top_reel import TopReel, read_top_over
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.mechanics.tumbles import Tumbles
from oddsverify.games.slots.paying.anywhere import Anywhere
from oddsverify.games.slots.paying.clusters import Clusters
from oddsverify.games.slots.paying.lines import read_lines
from oddsverify.games.slots.paying.ranges import PaysWithRanges
from oddsverify.games.slots.paying.scatters import read_scatters
from oddsverify.games.slots.paying.tables import Paying
from oddsverify.games.slots.paying.ways import read_ways
from oddsverify.games.slots.paying.wilds import read_wilds
from oddsverify.games.slots.plain_count import PlainSpin, outcomes_of, play, reel_windows
from oddsverify.games.slots.screens import Symbol, Window
from oddsverify.games.slots.work import Remembered, Work
from oddsverify.options import switch

_PAYING_READERS: dict[str, Callable[..., Paying]] = {
    "lines": read_lines,
    "ways": read_ways,
    "anywhere": Anywhere,
    "clusters": Clusters,
}

PAYING_KEYS = ("pays", *WAYS_TO_PAY, "both_ways", "wilds", "wild_multipliers", "scatters")
_KEYS_OF_THE_PAYERS = (*PAYING_KEYS, "rows", "top_reel", "special", "expanding")  # All that bears on what a face pays.

Mixtures = list[tuple[Mixture, Fraction]]  # Each with its chance.


def way_to_pay(keys: Keys) -> str:
    """Give the key by which a spin pays, which is "lines" by default. Raises `OddsError` if two are given."""
    # "lines" holds the paylines themselves. The other keys are switches, which may be given as false.
    chosen = [key for key in WAYS_TO_PAY if keys.has(key) and (key == "lines" or switch(key, keys[key]))]
    if len(chosen) > 1:
        raise OddsError(f"a mode pays by {chosen[0]} or by {chosen[1]}: leave one out")
    return chosen[0] if chosen else "lines"


def _reduced(mixtures: Mixtures, mechanics: Iterable[Mechanic]) -> Mixtures:
    """Take some mixtures through each of the mechanics in turn."""
    for mechanic in mechanics:
        before = mixtures
        mixtures = []
        for mixture, chance in before:
            mixtures += [(after, chance * given_before) for after, given_before in mechanic.reduce(mixture)]
    return mixtures


class SlotSettings(NamedTuple):
    """What a mode has from the whole slot. `coins` are the symbols that start a hold and win."""

    total_bet: Fraction
    coins: tuple[Symbol, ...]
    work: Work
    has_features: bool
    is_a_state: bool = False  # Whether the mode is one state of a feature, and so may share its count with others.


class SpinRules(Remembered):
    """The rules of a mode, or of one `entry` of its `one_of`, counted from 1.

    It has one way of `paying`, its `scatters`, and its `mechanics` in their order, `tumbles` among them if it has that.
    The mixtures and countings of a spin that tumbles are those of its first drop.
    """

    def __init__(self, keys: Keys, entry: int | None, slot: SlotSettings) -> None:
        super().__init__()
        self.keys = keys
        self._slot_has_features = slot.has_features
        self._is_a_state = slot.is_a_state
        # Every outcome carries this label, which says which entry of the `one_of` it came from.
        self._entry_label = Extras() if entry is None else Extras(labels=(("one_of", str(entry)),))
        strips = read_strips(keys)
        wilds = read_wilds(keys)
        heights = read_heights(keys["rows"], len(strips.reels))
        top_over = read_top_over(keys, len(heights))
        self.paying = _PAYING_READERS[way_to_pay(keys)](keys, with_top_cells(heights, top_over), wilds)
        if isinstance(keys["pays"], PaysWithRanges):
            keys["pays"].check_ranges(self.paying.highest_count(len(heights)))
        self.layout = SpinLayout(strips, heights, slot.total_bet, wilds, self.paying, slot.coins, slot.work, top_over)
        self.scatters = read_scatters(keys, slot.total_bet)
        self.mechanics: list[Mechanic] = []
        for kind in MECHANICS:
            mechanic = kind.read(keys, self.layout)
            if mechanic:  # A kind that the keys do not ask for gives None.
                self.mechanics.append(mechanic)
        self.top_reel = one_of_kind(TopReel, self.mechanics)
        self.tumbles = one_of_kind(Tumbles, self.mechanics)
        self._first_screen_mechanics = self.mechanics
        if self.tumbles:
            self._first_screen_mechanics = list(tumbling.of_the_first_drop(self.layout, self.mechanics))

    @property
    def multiplier(self) -> Fraction:
        """The number by which the key `multiplier` multiplies every win."""
        mechanic = one_of_kind(Multiplier, self.mechanics)
        return mechanic.times if mechanic else Fraction(1)

    @property
    def triggers(self) -> Mapping[Symbol, Mapping[int, Award]]:
        """The awards of the key `triggers`, by scatter and count."""
        mechanic = one_of_kind(Triggers, self.mechanics)
        return mechanic.awards if mechanic else {}

    @property
    def prizes_award(self) -> bool:
        """Whether a prize of the pay table, or of its function, may award plays."""
        return self._slot_has_features and self.paying.may_award

    @property
    def cycle(self) -> int:
        """The number of ways in which the reels can stop, each counted by its weight. Later draws are no part of it."""
        is_independent = self.keys.has("independent")
        cycle = self.top_reel.total_weight if self.top_reel else 1
        for strip, heights in zip(self.layout.strips.reels, self.layout.heights, strict=True):
            draws = max(heights) if is_independent else 1
            cycle *= sum(heights.values()) * sum(weight for _, weight in strip) ** draws
        return cycle

    def _mechanics_given(self, memory: Notes) -> list[Mechanic]:
        """Give the mechanics of the first screen as they are in a series that has this memory."""
        memory_by_key = dict(memory)
        mechanics = []
        for mechanic in self._first_screen_mechanics:
            if mechanic.first_memory():
                mechanics.append(mechanic.recalling(memory_by_key[mechanic.keys[0]]))
            else:
                mechanics.append(mechanic)
        return mechanics

    # Reducing a spin, for the engines.

    def _mechanics_before_memory(self) -> list[Mechanic]:
        return list(takewhile(lambda mechanic: not mechanic.first_memory(), self._first_screen_mechanics))

    def _fresh_mixtures(self) -> Mixtures:
        blank = Mixture.blank(len(self.layout.heights), (self.paying, self.scatters))
        return _reduced([(blank, CERTAIN)], self._mechanics_before_memory())

    def fresh_mixtures(self) -> Mixtures:
        """Give the spin as it stands before the first mechanic that remembers. That much is the same for any memory."""
        return self.remembered("fresh", self._fresh_mixtures)

    def _countings(self, memory: Notes) -> Iterator[tuple[MixtureCounter, Fraction]]:
        """Take the fresh mixtures through the remaining mechanics, and yield a counting and a chance for each."""
        already_done = len(self._mechanics_before_memory())
        for mixture, chance in _reduced(self.fresh_mixtures(), self._mechanics_given(memory)[already_done:]):
            self.paying.check(mixture.variants)  # Only now is it known what the reels can show.
            yield self._counter_of(mixture.adding(self._entry_label)), chance

    def _counter_of(self, mixture: Mixture) -> MixtureCounter:
        if isinstance(self.paying, Clusters):  # A cluster can wind over the whole screen, unlike a line or a way.
            return ClusterCounter(mixture, self.paying, self.layout.work)
        return MixtureCounter(mixture, self.layout.work)

    def countings(self, memory: Notes) -> list[tuple[MixtureCounter, Fraction]]:
        """Give the mixtures that a spin with this memory reduces to, ready to count, each with its chance."""
        if self.tumbles:  # Its memory is a place in the multipliers, which the first screen does not need.
            memory = ()
        return self.remembered(("countings", memory), lambda: list(self._countings(memory)))

    # Playing a spin by the plain rules.

    def _empty_screen(self) -> ScreenInPlay:
        return ScreenInPlay((), (self.paying, self.scatters), self._entry_label)

    def _plain_spins(self, memory: Notes) -> Iterator[tuple[Spin, Fraction]]:
        """Yield a plain spin and its chance for each result of the draws that are made once for all the reels.

        Such a draw, like that of what a mystery symbol turns into, is fixed first. Each of a mechanic's `cases` is that
        mechanic with one result built in.
        """
        for cases in product(*(mechanic.cases() for mechanic in self._mechanics_given(memory))):
            mechanics, chances = zip(*cases, strict=True)
            spin = PlainSpin(len(self.layout.heights), self._empty_screen(), mechanics, self.layout.work)
            yield spin, math.prod(chances, start=CERTAIN)

    def windows(self, stage: Stage) -> list[Distribution[Window]] | None:
        """Give each reel's windows after a stage, or None if by then the reels depend on each other or on the past."""
        reel_mechanics = []
        for mechanic in self.mechanics:
            if mechanic.stage <= stage:
                if not isinstance(mechanic, ReelMechanic) or mechanic.first_memory():
                    return None
                reel_mechanics.append(mechanic)
        return reel_windows(len(self.layout.heights), reel_mechanics)

    def outcomes_of_screen(self, memory: Notes, stage: Stage, windows: Sequence[Window]) -> dict[Outcome, Fraction]:
        """Give the chance of each outcome of one screen, whose `windows` stand as they do after a stage."""
        remaining = [mechanic for mechanic in self._mechanics_given(memory) if mechanic.stage > stage]
        return outcomes_of(play(self._empty_screen(), remaining, windows))

    # A whole spin, by either route.

    def _first_screens(self, memory: Notes) -> list[tuple[Spin, Fraction]]:
        """Give a spin without its tumbles for each draw of the mystery symbols. In `plainly()` it is a plain one."""
        if is_plain("auto"):  # A slot has no choice of engine, so this asks only whether `plainly()` is in force.
            return list(self._plain_spins(memory))
        return [(self._counted_spin(counting, memory), chance) for counting, chance in self.countings(memory)]

    def _counted_spin(self, counting: MixtureCounter, memory: Notes) -> Spin:
        """Give the spin of one of the `countings` for a memory. The states of features share what they can."""
        work = self.layout.work
        if not self._is_a_state or self.tumbles:
            return CountedSpin(counting, self.prizes_award, work)

        def spin_of_mixture(mixture: Mixture) -> Spin:
            return CountedSpin(self._counter_of(mixture), self.prizes_award, work)

        # A memory may add a payer, as a special symbol does.
        paying = fingerprint([self.keys[key] for key in _KEYS_OF_THE_PAYERS]), memory
        return shared_spin(counting.mixture, paying, spin_of_mixture, work)

    def _routes(self, tumbles: Tumbles) -> list[tuple[Routes, Spin, Fraction]]:
        """Give, for each draw of the mystery symbols, the routes for its tumbles, its first drop and its chance."""
        work = self.layout.work
        cascades = list(tumbling.cascades(self.layout, self.scatters, self.mechanics, tumbles))
        # The memory is empty, as the first drop does not depend on it.
        first_screens = self._first_screens(())
        routes = []
        for number, (cascade, chance) in enumerate(cascades):
            # The first screens go through the draws in the same order, and do so once for each window of a top reel.
            given_draw = [(spin, joint / chance) for spin, joint in first_screens[number :: len(cascades)]]
            first_drop = spin_of(given_draw, work)
            routes.append((Routes(cascade, tumbles.multipliers, tumbles.carries, work), first_drop, chance))
        return routes

    def _tumbling_spins(self, tumbles: Tumbles) -> list[tuple[Spin, Fraction]]:
        """Give a whole tumbling spin and its chance for each draw of the mystery symbols.

        It starts at `tumbles.place` in the list of the drops' multipliers. The routes are the same for every place, so
        they are made once. If the place `carries` over, each spin leaves it in the series' memory for the next.
        """
        memory_key = "tumbles" if tumbles.carries else None
        return [
            (TumblingSpin(routes, tumbles.multipliers, tumbles.place, self.multiplier, memory_key, first_drop), chance)
            for routes, first_drop, chance in self.remembered("routes", partial(self._routes, tumbles))
        ]

    def _spins(self, memory: Notes) -> list[tuple[Spin, Fraction]]:
        """Give the spins of which one is drawn, each with its chance. Where symbols accumulate, they may be bare."""
        if not self.tumbles:
            return self._first_screens(memory)
        place = dict(memory).get("tumbles", 0)
        return self._tumbling_spins(self.tumbles.recalling(place))

    def _accumulating_spin(self, memory: Notes, carried: Fraction) -> Spin:
        """Give a spin to which its series has `carried` a sum of multiplier symbols. All sums share its bare spins."""
        work = self.layout.work
        bare_memory = tuple((key, None if key == ACCUMULATE else value) for key, value in memory)
        bare_spins = self.remembered(("bare", bare_memory), partial(self._spins, bare_memory))
        if self.tumbles:
            return spin_of([(AccumulatingTumbles(bare, carried), chance) for bare, chance in bare_spins], work)
        return AccumulatingScreen(spin_of(bare_spins, work), carried, lambda: spin_of(self._spins(memory), work))

    def spin(self, memory: Notes) -> Spin:
        """Give one spin in a series that has this memory."""
        carried = dict(memory).get(ACCUMULATE)
        if isinstance(carried, Fraction):
            return self._accumulating_spin(memory, carried)
        return spin_of(self._spins(memory), self.layout.work)

    def cascades(self) -> list[Cascade]:
        """Give a tumbling spin's plain rule for each draw of its mystery symbols, with every cell as it shows."""
        assert self.tumbles
        with_chances = partial(tumbling.cascades, self.layout, self.scatters, self.mechanics, self.tumbles, defer=False)
        return self.remembered("cascades", lambda: [cascade for cascade, _ in with_chances()])

    # What can show, and what can be awarded.

    def shown(self) -> dict[Symbol, None]:
        """Give the symbols that can be on a screen as it is paid. Those of an effect are known once it has run."""
        symbols = dict.fromkeys(self.layout.strips.symbols)
        for mechanic in self.mechanics:
            symbols = mechanic.symbols_after(symbols)
        return symbols

    def _features_of_prizes(self) -> list[Feature]:
        entries = [entry for table in self.paying.table.values() for entry in table.values()]
        return [feature for entry in entries for feature, _ in entry.plays]

    def features_awarded(self, most_shown: Callable[[Symbol], int] | None = None) -> list[Feature]:
        """Give the features that its tables name, and those that its effect has been seen to award.

        With `most_shown`, the triggers that need more of a symbol than that are left out.
        """
        features = self._features_of_prizes()
        for mechanic in self.mechanics:
            features += mechanic.features_awarded(most_shown)
        return features

    def features_of_drops(self) -> list[Feature]:
        """Give the features that a drop may award and then tumble on.

        A prize's feature always can be. If scatters stay, they are counted only on the last drop, so their features are
        left out. If they go, any drop may award those too.
        """
        if not self.tumbles:
            return []
        return self.features_awarded() if self.tumbles.scatters_go else self._features_of_prizes()
