"""From what a spin awards to the plays that follow it.

The plays of a feature that one spin of another mode awards are a *series*, with their own retriggers. Where its spins
are alike and independent, each is one play. Where they are in order, a play holds all that the series has left.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import OddsError, about, short_repr
from oddsverify.games.slots.awards import BASE, Award, Feature, Notes, Plays, name_of
from oddsverify.games.slots.features import Bonus, Features, retriggers_without_end
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin, coin_note
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds import sticky_series
from oddsverify.games.slots.rounds.plays import BonusPlay, ListedPlay, Next, Play, Row, SpinPlay
from oddsverify.games.slots.rounds.respins import Respins
from oddsverify.games.slots.work import past_the_limit

_NOTHING, _CERTAIN = Fraction(0), Fraction(1)
_WORK_PER_LEAD = 500  # In the units of a limit. Each spin that a series may still have makes its numbers longer.
_WORK_PER_MEMORY = 200_000


class Need(Enum):
    """What the plays must get right. The less that is, the more shortcuts they may take."""

    MEAN = 1
    VARIANCE = 2
    MISSES = 3
    ALL = 4


class _Place(NamedTuple):
    """A spin of a `feature`. In an ordered series, a `queue` of plays waits behind it, and so many are `allowed`."""

    series: Series
    feature: Feature
    memory: Notes = ()
    queue: Plays | None = None
    allowed: int | None = None

    def following(self, award: Award) -> Mapping[Next, Fraction]:
        total, chances = sum(weight for _, weight in award.draws), defaultdict[Next, Fraction](Fraction)
        for plays, weight in award.draws:
            own = tuple(pair for pair in plays if name_of(pair[0]) == name_of(self.feature))
            others = self.series.started(tuple(pair for pair in plays if pair not in own), award.notes)
            chances[self._continued(own, award.notes) + others] += Fraction(weight, total)
        return chances

    def _continued(self, retriggers: Plays, notes: Notes) -> Next:
        mode = self.series.mode(self.feature)
        for feature, _ in retriggers:
            self.series.check_alike(self.feature, feature)
        if self.queue is None:
            return tuple((self.series.spin(self._replace(feature=feature)), count) for feature, count in retriggers)
        if retriggers and self.allowed is None:
            raise about(f"the feature {short_repr(self.feature)}", retriggers_without_end(mode))
        changes = dict(notes)
        memory = tuple((key, changes.get(key, value)) for key, value in self.memory)
        return self.series.queued(self.queue + _in_order(retriggers), memory, self.allowed)

    def one_more(self, feature: Feature) -> Play | None:
        if name_of(feature) == name_of(self.feature):
            return self.series.spin(self._replace(feature=feature)) if self.queue is None else None
        kind = self.series.features[feature]
        is_alone = isinstance(kind, Bonus) or (isinstance(kind, Mode) and not kind.remembering and not kind.is_ordered)
        return self.series.started(((feature, 1),), ())[0][0] if is_alone else None


def _in_order(plays: Plays) -> Plays:
    if len(plays) > 1:
        states = " and ".join(short_repr(feature) for feature, _ in plays)
        raise OddsError(f"{states} are awarded together, but their series is played in order: award one at a time")
    return plays


def _first_of(queue: Plays, allowed: int | None) -> Plays:
    """As many of the plays as are allowed, with like neighbours joined."""
    kept: list[tuple[Feature, int]] = []
    for feature, count in queue:
        taken = count if allowed is None else min(count, allowed - sum(earlier for _, earlier in kept))
        if kept and kept[-1][0] == feature:
            kept[-1] = feature, kept[-1][1] + taken
        elif taken:
            kept.append((feature, taken))
    return tuple(kept)


class Series:
    """Makes the plays of a slot's `features`, each once, for one `need`."""

    def __init__(self, features: Features, need: Need) -> None:
        self.features, self._need = features, Need.ALL if is_plain("auto") else need
        self._plays: dict[Hashable, Play] = {}
        self._respins: dict[str, Respins] = {}
        self._memories: set[tuple[Feature, Notes]] = set()
        self._spent = 0

    def _once(self, key: Hashable, make: Callable[[], Play]) -> Play:
        if key not in self._plays:
            self._plays[key] = make()
        return self._plays[key]

    def mode(self, feature: Feature) -> Mode:
        if not isinstance(mode := self.features[feature], Mode):
            raise OddsError(f"the feature {name_of(feature)!r} has reels in some states and not in others: split it")
        return mode

    def check_alike(self, first: Feature, second: Feature) -> None:
        if first != second and self.mode(first).series_keys() != self.mode(second).series_keys():
            states = f"{short_repr(first)} and {short_repr(second)} are of one series"
            raise OddsError(f"{states}, but differ in special, sticky or max_plays: give those alike in every state")

    def spin(self, place: _Place) -> Play:
        name = name_of(place.feature)
        return self._once(place, lambda: SpinPlay(name, self.mode(place.feature).spin(place.memory), place))

    def _spend(self, place: _Place) -> None:
        self._spent += _WORK_PER_LEAD + (place.allowed or 0)
        if (place.feature, place.memory) not in self._memories:
            self._memories.add((place.feature, place.memory))
            self._spent += _WORK_PER_MEMORY
        if self._spent > max(self.features.work.limit, 20 * _WORK_PER_MEMORY):
            size = f"more than {len(self._plays):,} states, of {len(self._memories):,} different spins"
            raise past_the_limit(f"a series of {name_of(place.feature)!r} has {size}")

    def queued(self, queue: Plays, memory: Notes, allowed: int | None) -> Next:
        """The next spin of an ordered series, if it has one."""
        if not (queue := _first_of(queue, allowed)):
            return ()
        (feature, count), *rest = queue
        behind = ((feature, count - 1),) * (count > 1) + tuple(rest)
        place = _Place(self, feature, memory, behind, None if allowed is None else allowed - 1)
        self._spend(place)
        return ((self.spin(place), 1),)

    def _ordered(self, queue: Plays, memory: Notes) -> Next:
        (feature, count), mode = queue[0], self.mode(queue[0][0])
        if self._need is Need.MISSES and isinstance(feature, str):
            memory = sticky_series.memory_for_misses(mode, memory)
        elif self._need is not Need.ALL and isinstance(feature, str):
            spins = min(count, mode.most_plays or count)
            if memories := sticky_series.separate_spins(feature, mode, memory, spins):
                if self._need is Need.MEAN:
                    return tuple((self._alone(feature, one, at), 1) for at, one in enumerate(memories, start=1))
                if (whole := sticky_series.WholeSeries(feature, mode, memories)).is_possible():
                    return ((whole, 1),)
        if self._need is not Need.MISSES:
            self._check_size(feature, sticky_series.fewest_memories(mode, min(count, mode.most_plays or count)))
        return self.queued(queue, memory, mode.most_plays)

    def _check_size(self, feature: Feature, memories: int) -> None:
        if memories > (most := max(20, self.features.work.limit // _WORK_PER_MEMORY)):
            held = f"{memories:,} different sets of cells, past the limit of {most:,}"
            raise past_the_limit(f"following a series of {name_of(feature)!r} screen by screen, it can hold {held}")

    def _alone(self, name: str, memory: Notes, number: int) -> Play:
        spin, labels = self.mode(name).spin(memory), (("sticky", str(number)),)
        return self._once((name, memory, number), lambda: SpinPlay(name, spin, _Place(self, name), labels))

    def _first_spins(self, plays: Plays) -> Iterator[Row]:
        mode = self.mode(plays[0][0])
        memories = mode.first_memories()
        for memory, weight in memories.items():
            if mode.is_ordered:
                following = self._ordered(_in_order(plays), memory)
            else:
                following = tuple((self.spin(_Place(self, feature, memory)), count) for feature, count in plays)
            yield _NOTHING, following, Fraction(weight, memories.total)

    def _of_one_name(self, name: str, plays: Plays, notes: Notes) -> Next:
        (first, count), kind = plays[0], self.features[plays[0][0]]
        if isinstance(kind, HoldAndWin):
            respins = self._respins.setdefault(name, Respins(name, kind, self.features.total_bet))
            return ((respins.start(dict(notes)[coin_note(kind.coin)]), count),)
        if isinstance(kind, Bonus):
            bonus = self._once(first, partial(BonusPlay, name, kind.wager, self.features.total_bet))
            return ((bonus, count), *self.started(plays[1:], notes))
        for feature, _ in plays:
            self.check_alike(first, feature)
        if kind.remembering or kind.is_ordered:
            return ((self._once(plays, partial(ListedPlay, name, partial(self._first_spins, plays))), 1),)
        return tuple((self.spin(_Place(self, feature)), count) for feature, count in plays)

    def started(self, plays: Plays, notes: Notes) -> Next:
        """A new series for each feature among some plays."""
        by_name: dict[str, Plays] = {}
        for feature, count in plays:
            self.features[feature]  # This refuses one that is named wrongly.
            by_name[name_of(feature)] = (*by_name.get(name_of(feature), ()), (feature, count))
        return tuple(pair for name, some in by_name.items() for pair in self._of_one_name(name, some, notes))

    def _bought_hold(self, name: str, hold: HoldAndWin) -> Iterator[Row]:
        """It starts as one that is won on a paid spin does."""
        starts: defaultdict[Notes, Fraction] = defaultdict(Fraction)
        for award, chance in self.features.paid_spin.spin(()).awards().items():
            coins = tuple(note for note in award.notes if note[0] == coin_note(hold.coin))
            starts[coins] += chance * award.expected(name)
        if not (total := sum(starts.values())):
            raise OddsError(
                f"no paid spin awards the hold and win {name!r}, so it is not known how a bought one starts"
            )
        for notes, chance in starts.items():
            if chance:
                yield _NOTHING, self.started(((name, 1),), notes), chance / total

    def _first_plays(self, award: Award) -> Iterator[Row]:
        for plays, weight in award.draws:
            holds = {name: kind for name, _ in plays if isinstance(kind := self.features[name], HoldAndWin)}
            following = self.started(tuple(pair for pair in plays if pair[0] not in holds), ())
            for name, hold in holds.items():
                bought = ListedPlay(name_of(name), partial(self._bought_hold, name_of(name), hold))
                following += ((bought, dict(plays)[name]),)
            yield _NOTHING, following, Fraction(weight, sum(one for _, one in award.draws))

    def first(self, award: Award) -> Play:
        """What a round starts with: the paid spin, or some plays that are bought."""
        return ListedPlay(BASE, partial(self._first_plays, award))
