"""A slot's features by name, the paid spin among them: each is a mode, a hold and win, or a bet of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from oddsverify.counting.outcomes import label
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule
from oddsverify.errors import LimitError, OddsError, check_known, errors_about, short_repr, unknown
from oddsverify.games.assembling import only_bet_or_itself
from oddsverify.games.game import Game
from oddsverify.games.slots.awards import BASE, Feature, name_of
from oddsverify.games.slots.keys import GAME_KEYS, Keys, mapping, read_symbol
from oddsverify.games.slots.mechanics import one_of
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin, read_hold
from oddsverify.games.slots.mechanics.tumbles import carries
from oddsverify.games.slots.modes import MODE_KEYS, SERIES_KEYS, Mode
from oddsverify.games.slots.screens import Symbol
from oddsverify.games.slots.spin_rules import SlotSettings
from oddsverify.games.slots.work import Work, past_the_limit
from oddsverify.solver.bets import WinBet
from oddsverify.wagers.wager import Wager, has_raises

# The work of reading one state of a feature, in the units of a limit. Its faces and its sights come on top.
_WORK_PER_STATE = 200_000
_WORK_PER_FACE = 300
_STATES_UNDER_ANY_LIMIT = 25


class Bonus(NamedTuple):
    """A feature that is a `wager` of its own, which pays in total bets. It triggers nothing."""

    wager: Wager


FeatureRules: TypeAlias = Mode | HoldAndWin | Bonus


def retriggers_without_end(mode: Mode) -> OddsError:
    """Make the error for a feature whose memory changes, and whose series can go on for ever."""
    problem = f"it has {mode.remembers} and can retrigger, so its series has no longest length"
    remedy = "give it max_plays, the most spins that the game allows in a series"
    if_unmeant = "If it should not retrigger, give it triggers of its own that do not award it, such as triggers={}"
    return OddsError(f"{problem}: {remedy}. {if_unmeant}")


def _read_bonus(given: Any) -> Bonus:
    """Read a feature that is a bet, or a game with one bet. Raises `OddsError` if it has choices or raises."""
    given = only_bet_or_itself(given)
    if isinstance(given, Game) or not isinstance(given, Wager):
        raise OddsError(f"it must be the keys in which its spins differ, or a Bet, not {short_repr(given)}")
    wager, *other_sides = given.sides().values()
    if any(side.figure("rtp") != wager.figure("rtp") or side.decisions() for side in other_sides):
        raise OddsError(f"it has choices, so say how it is played: pass its {' or its '.join(given.sides())}")
    if not isinstance(wager, WinBet) and has_raises(wager):  # A WinBet has none, and its table may take long to list.
        raise OddsError("its stakes can be raised, but a feature is free")
    if not isinstance(wager.figure("rtp"), Fraction):
        raise LimitError("its rtp is known only as bounds: give the bet as it was before it was settled")
    return Bonus(wager)


def _holds_among(features: Mapping[str, Any]) -> dict[str, Any]:
    """Give the key `hold`, unread, of each feature that has it."""
    return {name: keys["hold"] for name, keys in features.items() if isinstance(keys, Mapping) and "hold" in keys}


def _coins_of(holds: Iterable[Any]) -> tuple[Symbol, ...]:
    """Give the coins of some holds, each once. Every mode needs them before the holds themselves can be read."""
    coins = [read_symbol(hold["coin"], "the coin") for hold in holds if isinstance(hold, Mapping) and "coin" in hold]
    return tuple(dict.fromkeys(coins))


def _check_no_series_keys(paid_spin: Keys) -> None:
    misplaced = [key for key in (*SERIES_KEYS, "hold") if paid_spin.has(key)]
    if carries(paid_spin["tumbles"]):
        misplaced.append("carry")
    if misplaced:
        raise OddsError(f"{misplaced[0]} is for features only, not for the paid spin: move it into one")


def _work_of_state(rules: FeatureRules) -> int:
    """Give the work that one state of a feature takes, in the units of a limit."""
    if not isinstance(rules, Mode):
        return _WORK_PER_STATE
    faces = sum(len(reel.faces) for counting in rules.first_countings() for reel in counting.reels)
    of_functions = sum(mechanic.work_done() for spin in rules.rules for mechanic in spin.mechanics)
    return _WORK_PER_STATE + _WORK_PER_FACE * faces + of_functions


def _features_awarded_by(mode: Mode) -> list[Feature]:
    """Give the features that a mode's first spins can award. This calls its effect and its function of `pays`."""
    countings = mode.first_countings()
    awarded = {feature for rules in mode.rules for feature in rules.features_awarded(mode.most_shown)}
    of_prizes = (feature for counting in countings for feature in counting.features_of_prizes)
    if any(rules.prizes_award for rules in mode.rules):
        awarded.update(of_prizes)
    elif any(callable(rules.keys["pays"]) for rules in mode.rules):
        # It has no feature to award. It is called now all the same, before the variables that it reads can change,
        # as they do in a loop that tries several prizes.
        with suppress(LimitError):
            awarded.update(of_prizes)
    return sorted(awarded, key=label)


class Features:
    """All the features of a slot, read from the keys of its paid spin and its key `features`.

    `features[name]` gives a feature's rules, and `features[name, state]` those of one state, which is read when it is
    first asked for.

    - `names`: those of all the features, with "base" first.
    - `known`: the rules of each feature, and of each state, that has been read.
    - `functions`: the features that are functions of a state, by name.
    - `check_state`: once it is set, it sees each further state before that is known, and may refuse it.
    """

    def __init__(self, paid_spin: Keys, features: Any, total_bet: Fraction, work: Work) -> None:
        given = mapping(features, "features", '{"free": {"multiplier": 2}}')
        for name in given:
            if not isinstance(name, str) or name == BASE:
                raise OddsError(f"a feature's name is text other than {BASE!r}, not {short_repr(name)}")
        _check_no_series_keys(paid_spin)
        holds = _holds_among(given)
        self.total_bet = total_bet
        self.work = work
        self.names = [BASE, *given]
        self._hold_names = list(holds)
        self._settings = SlotSettings(total_bet, _coins_of(holds.values()), work, has_features=bool(given))
        self._work_on_states = 0
        self.paid_spin = self._read_mode(paid_spin)
        self.known: dict[Feature, FeatureRules] = {BASE: self.paid_spin}
        self.functions: dict[str, Callable[[Any], Any]] = {}
        self.check_state: Callable[[Feature, FeatureRules], None] | None = None
        for name, feature in given.items():
            if callable(feature) and not isinstance(feature, (Wager, Game)):
                check_rule(feature)
                self.functions[name] = pure(feature, f"the feature {name!r}")
            else:
                self.known[name] = self._read_feature(name, feature)

    def check_name(self, feature: Feature) -> None:
        """Raise `OddsError` if the slot has no feature of this name."""
        if name_of(feature) not in self.names:
            raise unknown("feature", name_of(feature), self.names[1:])

    def _read_mode(self, keys: Keys, is_a_state: bool = False) -> Mode:
        """Read a mode from all its keys, and check what it awards."""
        mode = Mode(keys, self._settings._replace(is_a_state=is_a_state))
        for rules, _ in mode.entries:
            for feature in rules.features_awarded():
                self.check_name(feature)
        for rules in mode.rules:
            if holds := [name for name in self._hold_names if name in rules.features_of_drops()]:
                problem = f"a drop that tumbles on awards the hold and win {holds[0]!r}, so its coins are not settled"
                raise OddsError(f"{problem}: award it by scatters that stay")
        return mode

    def _read_changes(self, name: str, changes: Mapping[str, Any]) -> Mode:
        """Read a feature from the keys in which its spins differ from the paid spin."""
        for key in changes:
            if key in GAME_KEYS:
                raise OddsError(f"it may not set {key}, which belongs to the whole slot")
        check_known("key", changes, (*MODE_KEYS, "hold"))
        one_of.check_inherited(self.paid_spin.keys, changes)
        mode = self._read_mode(self.paid_spin.keys.changed(changes, f"feature {name}: "), name in self.functions)
        retriggers = any(name_of(feature) == name for rules in mode.rules for feature in rules.features_awarded())
        # A carried multiplier needs no longest length, unless the order of several states matters too.
        may_have_no_end = mode.carries_only_a_multiplier and name not in self.functions
        if mode.changing and retriggers and not mode.most_plays and not may_have_no_end:
            raise retriggers_without_end(mode)
        return mode

    def _cells_of_paid_spin(self) -> int | None:
        """Give the number of cells on the paid spin's screen, or None if that varies."""
        sizes = {rules.layout.cells if rules.layout.has_fixed_heights else None for rules in self.paid_spin.rules}
        return sizes.pop() if len(sizes) == 1 else None

    def _read_feature(self, feature: Feature, given: Any) -> FeatureRules:
        with errors_about(f"the feature {short_repr(feature)}"):
            if not isinstance(given, Mapping):
                return _read_bonus(given)
            if "hold" not in mapping(given, "it", '{"multiplier": 2}'):
                return self._read_changes(name_of(feature), given)
            if not isinstance(feature, str):
                raise OddsError("a hold and win has no states: give its keys, not a function")
            return read_hold(given, self._cells_of_paid_spin())

    def _read_state(self, feature: Feature) -> FeatureRules:
        """Call a feature's function on a state, and read its keys. Raises `LimitError` after too many states."""
        self.check_name(feature)
        if isinstance(feature, str):
            raise OddsError(f"the feature {feature!r} is a function of a state, so name it as ({feature!r}, state)")
        name, state = feature
        if name not in self.functions:
            raise OddsError(f"the feature {name!r} is no function of a state, so name it without {short_repr(state)}")
        if self._work_on_states > max(self.work.limit, _STATES_UNDER_ANY_LIMIT * _WORK_PER_STATE):
            states = sum(name_of(known) == name for known in self.known)
            problem = f"the feature {name!r} has more than {states:,} states, which is past the limit"
            remedy = "keep in a state only what matters, give max_plays if the states go on for ever"
            raise past_the_limit(f"{problem}, and the next is {short_repr(state)}", remedy)
        try:
            keys = self.functions[name](state)
        except Exception as error:
            error.add_note(f"The feature {name!r} was given the state {short_repr(state, 200)}.")
            raise
        rules = self._read_feature(feature, keys)
        self._work_on_states += _work_of_state(rules)
        return rules

    def __getitem__(self, feature: Feature) -> FeatureRules:
        if feature not in self.known:
            rules = self._read_state(feature)
            if self.check_state:
                self.check_state(feature, rules)
            self.known[feature] = rules
        return self.known[feature]

    def modes(self, name: str | None = None) -> list[Mode]:
        """Give the modes that are known so far: all of them, or those of one feature, which has one for each state."""
        return [
            rules
            for feature, rules in self.known.items()
            if isinstance(rules, Mode) and (name is None or name_of(feature) == name)
        ]

    def may_award(self, name: str) -> bool:
        """Say whether a spin may award plays of a feature. Where a function of the user's could, the answer is yes."""
        spins = [rules for mode in self.modes() for rules in mode.rules]
        if any(rules.keys.has("effect") or callable(rules.keys["pays"]) for rules in spins):
            return True
        return any(name_of(feature) == name for rules in spins for feature in rules.features_awarded())

    def reachable(self, first: Iterable[Feature]) -> set[str]:
        """Give the names of the `first` features and of all that they may lead to, and read each state on the way.

        It knows what an effect awards only for the sights that it has had so far.
        """
        # The earliest place in a series at which each feature can be played. `max_plays` ends a chain of states.
        earliest = dict.fromkeys(first, 1)
        waiting = deque(earliest)
        while waiting:
            feature = waiting.popleft()
            mode = self[feature]
            if not isinstance(mode, Mode):
                continue
            for awarded in _features_awarded_by(mode):
                is_retrigger = name_of(awarded) == name_of(feature)
                place = earliest[feature] + 1 if is_retrigger else 1
                is_too_late = mode.most_plays is not None and place > mode.most_plays
                is_earliest = awarded not in earliest or place < earliest[awarded]
                if is_earliest and not is_too_late:
                    earliest[awarded] = place
                    waiting.append(awarded)
        for mode in self.modes():
            mode.first_countings()  # This refuses faces that have no meaning, also in a feature that is never played.
        return set(map(name_of, earliest))
