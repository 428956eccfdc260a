"""A kind of spin: its keys read into rules, what those do to a screen in plain Python, and how they reduce."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from itertools import takewhile

from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.plainly import is_plain
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import OddsError, reworded
from oddsverify.games.slots.awards import Award, Extras, Feature, Notes, Outcome
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.spins import PlainSpin, ReducedSpin, Spin, mixed
from oddsverify.games.slots.keys import WAYS_TO_PAY, Keys, ordered
from oddsverify.games.slots.mechanics import MECHANICS, one_of
from oddsverify.games.slots.mechanics.heights import read_heights
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Layout, Mechanic, ReelMechanic, Shown, Stage
from oddsverify.games.slots.mechanics.stops import read_strips
from oddsverify.games.slots.paying.lines import read_lines
from oddsverify.games.slots.paying.scatters import read_scatters
from oddsverify.games.slots.paying.ways import read_ways
from oddsverify.games.slots.paying.wilds import read_wilds
from oddsverify.games.slots.screens import Face, Symbol, Window
from oddsverify.games.slots.work import Remembered, Work, past_the_limit
from oddsverify.options import switch

_READERS = {"lines": read_lines, "ways": read_ways}
_OF_PAYING = ("pays", *WAYS_TO_PAY, "both_ways", "wilds", "wild_multipliers", "scatters")
MODE_KEYS = (*_OF_PAYING, "one_of", *(key for mechanic in MECHANICS for key in mechanic.keys))
SERIES_KEYS = tuple(key for mechanic in MECHANICS if mechanic.is_of_a_series for key in mechanic.keys)

_WORK_PER_SCREEN = 100  # Of a plain count, in the units of a limit.

Mixtures = list[tuple[Mixture, Fraction]]


def _way_to_pay(keys: Keys) -> str:
    chosen = [key for key in WAYS_TO_PAY if keys.has(key) and (key == "lines" or switch(key, keys[key]))]
    if len(chosen) > 1:
        raise OddsError(f"a mode pays by {chosen[0]} or by {chosen[1]}: leave one out")
    return chosen[0] if chosen else "lines"


def _entries(keys: Keys) -> list[tuple[Keys, Fraction]]:
    return one_of.read_entries(keys, MODE_KEYS, (*SERIES_KEYS, "hold"))


def read_total_bet(keys: Keys, cost: Number | None) -> Fraction:
    """With no `cost`, it is a credit for each line."""
    if cost is not None:
        return positive(cost, "the cost")
    counts = set()
    for entry in [keys] if keys.has("lines") else [entry for entry, _ in _entries(keys)]:
        if (way := _way_to_pay(entry)) != "lines":
            raise OddsError(f"with {way}, the cost of a spin must be given, in credits", option="cost")
        counts.add(len(ordered(entry["lines"], "lines", "[[1, 1, 1], [0, 1, 2]]")) if entry.has("lines") else 1)
    if len(counts) > 1:
        raise OddsError("the entries of one_of differ in their lines, so the cost must be given", option="cost")
    return Fraction(counts.pop())


def _reduced(mixtures: Mixtures, mechanics: Iterable[Mechanic]) -> Mixtures:
    for mechanic in mechanics:
        mixtures = [(after, chance * then) for mixture, chance in mixtures for after, then in mechanic.reduce(mixture)]
    return mixtures


def _outcome(shown: Shown) -> Outcome:
    credits, award = shown.extras.prize, shown.extras.award
    for count in shown.counts:
        total = sum(view(face) for view, face in zip(count.views, shown.faces, strict=True))  # type: ignore[misc]
        award = award.joined(count.award(total))
    for payer in shown.payers:
        for won, _ in payer.wins(shown.faces):
            credits, award = credits + won.credits, award.joined(Award.of(won.plays))
    return credits * shown.extras.multiplier, award


class SpinRules(Remembered):
    """The rules of a mode, or of one entry of its `one_of`."""

    def __init__(self, keys: Keys, total_bet: Fraction, coins: tuple[Symbol, ...], work: Work) -> None:
        super().__init__()
        strips, wilds = read_strips(keys), read_wilds(keys)
        heights = read_heights(keys["rows"], len(strips.reels))
        self.keys, self.paying = keys, _READERS[_way_to_pay(keys)](keys, heights, wilds)
        self.layout = Layout(strips, heights, total_bet, wilds, self.paying, coins, work)
        self.scatters = read_scatters(keys, total_bet)
        self.mechanics = [mechanic for kind in MECHANICS if (mechanic := kind.read(keys, self.layout))]

    def _recalling(self, memory: Notes) -> list[Mechanic]:
        values = dict(memory)
        return [one.recalling(values[one.keys[0]]) if one.first_memory() else one for one in self.mechanics]

    def _blank(self) -> Mixtures:
        return [(Mixture.blank(len(self.layout.heights), (self.paying, self.scatters)), CERTAIN)]

    def fresh_mixtures(self) -> Mixtures:
        """The spin as far as its series' memory has no part in it."""
        return self.remembered("fresh", lambda: _reduced(self._blank(), self._forgetful()))

    def _forgetful(self) -> list[Mechanic]:
        return list(takewhile(lambda one: not one.first_memory(), self.mechanics))

    def mixtures(self, memory: Notes) -> Mixtures:
        return _reduced(self.fresh_mixtures(), self._recalling(memory)[len(self._forgetful()) :])

    def windows(self, stage: Stage) -> list[Distribution[Window]] | None:
        """Each reel's, as they stand after a stage; None if by then the reels depend on each other or on the past."""
        mixture = self._blank()[0][0]
        for mechanic in (one for one in self.mechanics if one.stage <= stage):
            if not isinstance(mechanic, ReelMechanic) or mechanic.first_memory():
                return None
            mixture = mixture.changed(mechanic.on_reel)
        return [Distribution({face.counted: n for face, n in faces.items()}) for (faces,) in mixture.variants]

    def played(self, memory: Notes, stage: Stage, screen: Sequence[Window]) -> dict[Outcome, Fraction]:
        """In plain Python, the chance of each outcome of a screen that stands as it does after a stage."""
        turns = [(Shown(tuple(map(Face.of, screen)), (self.paying, self.scatters)), CERTAIN)]
        for mechanic in (one for one in self._recalling(memory) if one.stage > stage):
            turns = [(after, chance * then) for shown, chance in turns for after, then in mechanic.play(shown)]
        chances: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
        for shown, chance in turns:
            chances[_outcome(shown)] += chance
        return chances

    def _played_once(self, memory: Notes, screen: Sequence[Window]) -> frozenset[tuple[Outcome, Fraction]]:
        return frozenset(self.played(memory, Stage.STOP, screen).items())

    def counted_plainly(self, memory: Notes, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        windows = self.windows(Stage.STOP) or []
        if (screens := math.prod(map(len, windows))) > (most := limit // _WORK_PER_SCREEN):
            raise past_the_limit(f"a plain count visits {screens:,} screens, past the limit of {most:,}")
        counts = Draws(*windows).tally(partial(self._played_once, memory), executor=executor, limit=limit)
        return counts.then(lambda chances: Distribution.from_probabilities(dict(chances)))

    def awardable(self) -> list[Feature]:
        """The features that its tables name, and those that its effect has been seen to award."""
        entries = (entry for table in self.paying.table.values() for entry in table.values())
        of_prizes = [feature for entry in entries for feature, _ in entry.plays]
        return of_prizes + [feature for mechanic in self.mechanics for feature in mechanic.awardable()]


class Mode(Remembered):
    """Its `entries` are the rules for each entry of its `one_of`, or just its own, each with its chance.

    A series' *memory* has a value under the key of each mechanic that remembers something.
    """

    def __init__(self, keys: Keys, total_bet: Fraction, coins: tuple[Symbol, ...], work: Work, has_features: bool):
        super().__init__()
        self.keys, self.work, self._has_features = keys, work, has_features
        self.entries: list[tuple[SpinRules, Fraction]] = []
        for number, (own, chance) in enumerate(_entries(keys), start=1):
            try:
                self.entries.append((SpinRules(own, total_bet, coins, work), chance))
            except OddsError as error:
                raise reworded(error, f"entry {number} of one_of: " * (own is not keys) + str(error)) from None
        self.rules = [rules for rules, chance in self.entries if chance]
        of_the_series = self.rules[0].mechanics
        self.most_plays = next((one.most_plays for one in of_the_series if one.most_plays), None)
        self.remembering = [one for one in of_the_series if one.first_memory()]
        self.changing = [one.keys[0] for one in of_the_series if one.memory_changes]

    @property
    def is_ordered(self) -> bool:
        """Whether a spin of a series depends on those before it."""
        return bool(self.changing or self.most_plays)

    @property
    def is_quick(self) -> bool:
        """Whether its plays, and what each awards, are few and soon found."""
        return not self.is_ordered

    @property
    def prizes_award(self) -> bool:
        return self._has_features and any(rules.paying.may_award for rules in self.rules)

    def series_keys(self) -> list[object]:
        return [self.most_plays, *(self.keys[one.keys[0]] for one in self.remembering)]

    def first_memories(self) -> Distribution[Notes]:
        memories: Distribution[Notes] = Distribution([()])
        for mechanic in self.remembering:
            memories = memories.then(partial(_with_each, mechanic.keys[0], mechanic.first_memory() or {}))
        return memories

    def _mixtures(self, memory: Notes) -> Iterable[tuple[Mixture, Fraction]]:
        for number, (rules, chance) in enumerate(self.entries, start=1):
            drawn = Extras(labels=() if rules.keys is self.keys else (("one_of", str(number)),))
            for mixture, then in rules.mixtures(memory) if chance else ():
                rules.paying.check(mixture.variants)
                yield mixture.adding(drawn), chance * then

    def reduced(self, memory: Notes) -> ReducedSpin:
        return self.remembered(memory, lambda: ReducedSpin(self._mixtures(memory), self.prizes_award, self.work))

    def _counted_plainly(self, memory: Notes, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        entries = [(rules, chance) for rules, chance in self.entries if chance]
        return mixed((rules.counted_plainly(memory, limit, executor), chance) for rules, chance in entries)

    def spin(self, memory: Notes) -> Spin:
        if not is_plain("auto"):
            return self.reduced(memory)
        count = partial(self._counted_plainly, memory)
        return self.remembered(("plain", memory), lambda: PlainSpin(count, self.reduced(memory)))

    def first_spins(self) -> list[ReducedSpin]:
        """Those with which a series may start."""
        return list(map(self.reduced, self.first_memories()))


def _with_each(key: str, values: Mapping[Hashable, int], memory: Notes) -> Distribution[Notes]:
    return Distribution({(*memory, (key, value)): weight for value, weight in values.items()})
