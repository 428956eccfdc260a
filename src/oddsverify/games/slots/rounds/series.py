"""From what a spin awards to the plays that follow it.

The plays of a feature that one spin of another mode awards are a *series*, together with their own retriggers. What a
series keeps from spin to spin, such as a special symbol or its sticky cells, is its *memory*.

Where the spins of a series are alike and independent, ten free spins are ten copies of one play. Where their order
matters, because the memory changes or there is a `max_plays`, the series is *ordered*. Each play then holds the queue
of all that the series has left, and leads to the one play that comes next.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from oddsverify.counting.engines.plainly import is_plain
from oddsverify.errors import OddsError, about, short_repr
from oddsverify.games.slots.awards import BASE, Award, Feature, Label, Notes, Plays, name_of
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.features import Bonus, Features, retriggers_without_end
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin, coin_note
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.bonus import BonusPlay
from oddsverify.games.slots.rounds.carried import too_many_multipliers
from oddsverify.games.slots.rounds.ordered import NeededFigures, OrderedSeries, Shortcut
from oddsverify.games.slots.rounds.plays import NO_PLAYS, Branch, Following, ListedPlay, SlotPlay, SpinPlay
from oddsverify.games.slots.rounds.respins import Respins
from oddsverify.games.slots.rounds.sticky.memories import fewest_memories
from oddsverify.games.slots.work import past_the_limit

_NOTHING = Fraction(0)
_SERIES_KEYS = "special, sticky or max_plays, or in accumulate or carry"

# What an ordered series costs, in the units of a slot's limit. A lead is one way from a spin to the next.
_WORK_PER_LEAD = 500
_WORK_PER_MEMORY = 200_000  # Each memory is a different spin to count.
_WORK_PER_OUTCOME = 50  # Where the tables are needed, a memory counts for its table, if that is more.
_MEMORIES_ALWAYS_ALLOWED = 20  # However low the limit is set.


class _Position(NamedTuple):
    """A spin of a `feature` with some `memory`, as a `SeriesPosition`.

    In an ordered series a `queue` of plays waits behind it, of which `max_plays` has so many still `allowed`. A
    spin that `is_lone` leads only to other features, since a shortcut accounts for the rest of its series.
    """

    maker: PlayMaker
    feature: Feature
    memory: Notes = ()
    queue: Plays | None = None
    allowed: int | None = None
    is_lone: bool = False

    def following(self, award: Award) -> Mapping[Following, Fraction]:
        """Give the chance of each set of plays that may follow the spin, if it makes this award.

        Plays of its own feature join its series. Those of any other start a new one.
        """
        total_weight = sum(weight for _, weight in award.draws)
        name = name_of(self.feature)
        chances: defaultdict[Following, Fraction] = defaultdict(Fraction)
        for plays, weight in award.draws:
            retriggers = tuple((feature, count) for feature, count in plays if name_of(feature) == name)
            other_plays = tuple((feature, count) for feature, count in plays if name_of(feature) != name)
            new_series = self.maker.start_series(other_plays, award.notes)
            this_series = self._rest_of_series(retriggers, award.notes)
            chances[this_series + new_series] += Fraction(weight, total_weight)
        return chances

    def one_more(self, feature: Feature) -> SlotPlay | None:
        """Give the play that one more of a feature adds to what follows, or None if that depends on the rest."""
        if name_of(feature) == name_of(self.feature):
            return self._spin_of(feature) if self.queue is None and not self.is_lone else None
        if not _plays_are_independent(self.maker.features[feature]):
            return None
        following = self.maker.start_series(((feature, 1),), notes=())
        return next((play for play, _ in following), None)

    def _spin_of(self, feature: Feature) -> SlotPlay:
        """Give a spin of the same unordered series, in another state of its feature."""
        return self.maker.spin_at(self._replace(feature=feature))

    def _rest_of_series(self, retriggers: Plays, notes: Notes) -> Following:
        """Give the plays of this series that follow the spin, if it awards these `retriggers` and `notes`."""
        if self.is_lone:
            return NO_PLAYS
        for feature, _ in retriggers:
            self.maker.check_same_series(self.feature, feature)
        if self.queue is None:
            return tuple((self._spin_of(feature), count) for feature, count in retriggers)

        if retriggers and self.allowed is None:  # The queue could grow without end, and each queue is a state.
            mode = self.maker.mode(self.feature)
            is_known_by_moments = mode.carries_only_a_multiplier and isinstance(self.feature, str)
            error = too_many_multipliers() if is_known_by_moments else retriggers_without_end(mode)
            raise about(f"the feature {short_repr(self.feature)}", error)
        _refuse_states_together(retriggers)
        changes = dict(notes)
        memory = tuple((key, changes.get(key, value)) for key, value in self.memory)
        return self.maker.next_in_queue(self.queue + retriggers, memory, self.allowed)


class PlayMaker:
    """Makes the plays of a slot's `features` for one `need`. Plays are told apart by identity, so each is made once.

    It tries the `shortcuts` in turn on an ordered series, and starts no series of the features it is to do `without`.
    """

    def __init__(
        self, features: Features, need: NeededFigures, shortcuts: Sequence[Shortcut], without: Collection[str] = ()
    ) -> None:
        self.features = features
        self._shortcuts = shortcuts
        self._without = without
        # Plain counting takes no shortcuts, so that it can check them.
        self._is_plain = is_plain("auto")
        self._need = NeededFigures.ALL if self._is_plain else need
        self._plays: dict[Hashable, SlotPlay] = {}
        self._respins: dict[str, Respins] = {}
        self._memories: set[tuple[Feature, Notes]] = set()
        self._work_per_memory: dict[str, int] = {}  # By the name of a feature, if its spins' tables are needed.
        self._work = 0

    def first_play(self, award: Award) -> SlotPlay:
        """Give the step with which a round starts. It leads to the `award`: the paid spin, or plays that are bought."""
        return ListedPlay(BASE, partial(self._first_branches, award))

    def start_series(self, plays: Plays, notes: Notes) -> Following:
        """Start a new series for each feature among some plays. The `notes` are those of the spin that awards them."""
        by_name: defaultdict[str, Plays] = defaultdict(tuple)
        for feature, count in plays:
            self.features[feature]  # This refuses one that is named wrongly.
            by_name[name_of(feature)] += ((feature, count),)
        following = NO_PLAYS
        for name, its_plays in by_name.items():
            if name not in self._without:
                following += self._start_one_series(name, its_plays, notes)
        return following

    def spin_at(self, position: _Position) -> SlotPlay:
        """Give the play of the spin at a position."""

        def make() -> SlotPlay:
            spin = self.mode(position.feature).spin(position.memory)
            return SpinPlay(name_of(position.feature), spin, position)

        return self._once(position, make)

    def next_in_queue(self, queue: Plays, memory: Notes, allowed: int | None) -> Following:
        """Give the next spin of an ordered series, if it has one. Raises `LimitError` if it has too many states."""
        queue = _cut_to(queue, allowed)
        if not queue:
            return NO_PLAYS
        feature, count = queue[0]
        behind = queue[1:] if count == 1 else ((feature, count - 1), *queue[1:])
        position = _Position(self, feature, memory, behind, None if allowed is None else allowed - 1)
        self._charge_for(position)
        return ((self.spin_at(position), 1),)

    def mode(self, feature: Feature) -> Mode:
        """Give the mode of a feature whose series has spins. Raises `OddsError` if this state of it has none."""
        kind = self.features[feature]
        if not isinstance(kind, Mode):
            raise OddsError(f"the feature {name_of(feature)!r} has reels in some states and not in others: split it")
        return kind

    def check_same_series(self, first: Feature, second: Feature) -> None:
        """Raise `OddsError` unless two states of a feature agree on the keys that belong to the series as a whole."""
        if first != second and self.mode(first).series_keys() != self.mode(second).series_keys():
            states = f"{short_repr(first)} and {short_repr(second)} are of one series"
            raise OddsError(f"{states}, but differ in {_SERIES_KEYS}: give those alike in every state")

    def _once(self, key: Hashable, make: Callable[[], SlotPlay]) -> SlotPlay:
        """Give the play that is kept under a key, and `make` it if there is none yet."""
        if key not in self._plays:
            self._plays[key] = make()
        return self._plays[key]

    def _first_branches(self, award: Award) -> Iterator[Branch]:
        """Yield a branch for each draw of a round's first award."""
        total_weight = sum(weight for _, weight in award.draws)
        for plays, weight in award.draws:
            other_plays: Plays = ()
            holds = NO_PLAYS
            for feature, count in plays:
                kind = self.features[feature]
                if isinstance(kind, HoldAndWin):
                    name = name_of(feature)
                    holds += ((ListedPlay(name, partial(self._starts_of_bought_hold, name, kind)), count),)
                else:
                    other_plays += ((feature, count),)
            yield Branch(_NOTHING, self.start_series(other_plays, notes=()) + holds, Fraction(weight, total_weight))

    def _starts_of_bought_hold(self, name: str, hold: HoldAndWin) -> Iterator[Branch]:
        """Yield a branch for each number of coins with which a bought hold and win may start.

        No spin has landed its coins, so each number is as likely as it is among those that paid spins award.
        """
        expected_by_coins: defaultdict[Notes, Fraction] = defaultdict(Fraction)
        for award, chance in self.features.paid_spin.spin(()).awards().items():
            coins = tuple((key, value) for key, value in award.notes if key == coin_note(hold.coin))
            expected_by_coins[coins] += chance * award.expected(name)
        expected_in_all = sum(expected_by_coins.values())
        if not expected_in_all:
            raise OddsError(
                f"no paid spin awards the hold and win {name!r}, so it is not known how a bought one starts"
            )
        for coins, expected in expected_by_coins.items():
            if expected:
                yield Branch(_NOTHING, self.start_series(((name, 1),), coins), expected / expected_in_all)

    def _start_one_series(self, name: str, plays: Plays, notes: Notes) -> Following:
        """Start a series from `plays` that are all of the feature called `name`, though perhaps in several states."""
        first, first_count = plays[0]
        kind = self.features[first]
        if isinstance(kind, HoldAndWin):
            if name not in self._respins:
                self._respins[name] = Respins(name, kind, self.features.total_bet, self.features.work.limit)
            coins = dict(notes)[coin_note(kind.coin)]
            return ((self._respins[name].start(coins), first_count),)
        if isinstance(kind, Bonus):
            make = partial(BonusPlay, name, kind.wager, self.features.total_bet, self.features.work.limit)
            bonus = self._once(first, make)
            return ((bonus, first_count), *self.start_series(plays[1:], notes))

        for feature, _ in plays:
            self.check_same_series(first, feature)
        if _plays_are_independent(kind):
            return self._unordered_spins(plays, memory=())
        drawing_the_memory = self._once(plays, partial(ListedPlay, name, partial(self._first_memories, plays)))
        return ((drawing_the_memory, 1),)

    def _first_memories(self, plays: Plays) -> Iterator[Branch]:
        """Yield a branch for each memory with which a series may start, such as each special symbol."""
        feature, count = plays[0]
        mode = self.mode(feature)
        memories = mode.first_memories()
        for memory, weight in memories.items():
            if mode.is_ordered:
                _refuse_states_together(plays)
                following = self._ordered_spins(feature, count, memory)
            else:
                following = self._unordered_spins(plays, memory)
            yield Branch(_NOTHING, following, Fraction(weight, memories.total))

    def _unordered_spins(self, plays: Plays, memory: Notes) -> Following:
        return tuple((self.spin_at(_Position(self, feature, memory)), count) for feature, count in plays)

    def _ordered_spins(self, feature: Feature, count: int, memory: Notes) -> Following:
        """Start an ordered series of so many spins, by the first shortcut that meets the need, or else spin by spin."""
        mode = self.mode(feature)
        spins = min(count, mode.most_plays or count)

        def spin_by_spin(first_memory: Notes) -> Following:
            return self.next_in_queue(((feature, count),), first_memory, mode.most_plays)

        # A feature that has a state is not named by a plain string. The shortcuts are only for those that have none.
        if isinstance(feature, str) and not self._is_plain:
            series = OrderedSeries(
                feature,
                mode,
                spins,
                memory,
                others=_Position(self, feature, is_lone=True).following,
                lone_spin=partial(self._lone_spin, feature),
                spin_by_spin=spin_by_spin,
                alike_spins=partial(self._unordered_spins, ((feature, spins),), memory),
            )
            for shortcut in self._shortcuts:
                stand_in = shortcut(series, self._need)
                if stand_in is not None:
                    return stand_in
        if self._need is not NeededFigures.MISSES:  # A series that wins nothing has far fewer memories.
            self._check_memories(feature, fewest_memories(mode, spins))
        if self._need is NeededFigures.ALL and mode.changing and not self._is_plain:
            self._learn_size_of_tables(name_of(feature), mode.spin(memory))
        return spin_by_spin(memory)

    def _learn_size_of_tables(self, name: str, first_spin: Spin) -> None:
        """List the first spin of a series whose tables are all needed, and take each later table to be as large.

        So a series whose tables are out of reach is refused before its states are followed.
        """
        if not first_spin.is_unending:
            self._work_per_memory[name] = max(_WORK_PER_MEMORY, _WORK_PER_OUTCOME * len(first_spin.outcomes()))

    def _lone_spin(self, name: str, spin: Spin, labels: tuple[Label, ...]) -> SlotPlay:
        """Give the play of a spin of a feature that leads only to other features."""
        position = _Position(self, name, is_lone=True)
        return self._once((name, spin, labels), partial(SpinPlay, name, spin, position, labels))

    def _check_memories(self, feature: Feature, memories: int) -> None:
        """Refuse at once a series that is known to have too many memories, each of which is a spin to count."""
        most = max(_MEMORIES_ALWAYS_ALLOWED, self.features.work.limit // _WORK_PER_MEMORY)
        if memories > most:
            held = f"{memories:,} different sets of cells, past the limit of {most:,}"
            raise past_the_limit(f"following a series of {name_of(feature)!r} screen by screen, it can hold {held}")

    def _charge_for(self, position: _Position) -> None:
        """Count the work of one more lead to a position, and raise `LimitError` once that is past the limit."""
        # Each spin that a series may still have makes its numbers longer.
        self._work += _WORK_PER_LEAD + (position.allowed or 0)
        if (position.feature, position.memory) not in self._memories:
            self._memories.add((position.feature, position.memory))
            self._work += self._work_per_memory.get(name_of(position.feature), _WORK_PER_MEMORY)
        if self._work > max(self.features.work.limit, _MEMORIES_ALWAYS_ALLOWED * _WORK_PER_MEMORY):
            size = f"more than {len(self._plays):,} states, of {len(self._memories):,} different spins"
            raise past_the_limit(f"a series of {name_of(position.feature)!r} has {size}")


def _plays_are_independent(kind: Mode | HoldAndWin | Bonus) -> bool:
    """Tell whether several plays of a feature are just so many copies of one, whatever awarded them."""
    if isinstance(kind, Mode):
        return not kind.remembering and not kind.is_ordered
    return isinstance(kind, Bonus)


def _refuse_states_together(plays: Plays) -> None:
    """Raise `OddsError` if an ordered series is awarded plays in several states, since nothing says which is first."""
    if len(plays) > 1:
        states = " and ".join(short_repr(feature) for feature, _ in plays)
        raise OddsError(f"{states} are awarded together, but their series is played in order: award one at a time")


def _cut_to(queue: Plays, allowed: int | None) -> Plays:
    """Give as many of a queue's first plays as are allowed. Like neighbours are joined, so equal queues are equal.

    >>> _cut_to((("free", 2), ("free", 5), ("super", 1)), allowed=4)
    (('free', 4),)
    """
    runs: list[tuple[Feature, int]] = []
    for feature, count in queue:
        if allowed is not None:
            count = min(count, allowed)
            allowed -= count
        if runs and runs[-1][0] == feature:
            _, earlier = runs.pop()
            count += earlier
        if count:
            runs.append((feature, count))
    return tuple(runs)
