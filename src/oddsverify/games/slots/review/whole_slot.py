"""All the notes about a slot's rules: those found as it is made, and those of states that are read later."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.doubts import Note, accepted, accepting, announce, as_notes, doubt, notes_about
from oddsverify.errors import LimitError, short_repr
from oddsverify.games.slots.awards import Feature, name_of
from oddsverify.games.slots.features import FeatureRules, Features
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.review.features import (
    check_no_replay,
    doubts_without_reels,
    never_played,
    notes_about_plays,
)
from oddsverify.games.slots.review.idle_keys import SlotSymbols, idle_keys, replaced_keys
from oddsverify.games.slots.review.prizes import doubts_about_prizes
from oddsverify.games.slots.review.symbols import SymbolUse, dropped_symbols, undeclared_wilds
from oddsverify.games.slots.review.zero_weights import switched_off
from oddsverify.games.slots.rounds.wager import SlotBet


def _symbol_use(modes: Collection[Mode]) -> SymbolUse:
    """Give the record of what each symbol does in any spin of these modes."""
    return SymbolUse([rules for mode in modes for rules in mode.rules])


def _doubts_in_mode(mode: Mode, paid_spin: Mode) -> Iterator[Note]:
    """Yield the doubts that need no more than a mode's own rules and those of the paid spin."""
    for rules in mode.rules:
        yield from undeclared_wilds(rules)
        yield from dropped_symbols(rules, paid_spin)
        yield from doubts_about_prizes(rules)
        for mechanic in rules.mechanics:
            yield from mechanic.doubts()


def _doubts_about_buys(bets: Mapping[str, SlotBet]) -> Iterator[Note]:
    """Yield a doubt for each buy that costs more than a round can pay, as if its cost were written in credits."""
    _paid_spin, *buys = bets.items()
    for name, bet in buys:
        if bet.max_win is not None and bet.cost > bet.max_win:
            problem = f"{name} costs {in_full(bet.cost / bet.total_bet)} total bets, which is more than max_win"
            yield doubt("slot-units", f"{problem}: give both in total bets, not in credits")


class SlotReview:
    """The review of a slot's `features` and `bets`. `awards` has the keys `buys` and `meter` as they were written.

    The doubts that are accepted as it is made stay accepted for states that are read later.
    `later` has the accepted doubts that were found in such states.
    """

    def __init__(self, features: Features, bets: Mapping[str, SlotBet], awards: Any) -> None:
        self._features = features
        self._bets = bets
        self._accepted = accepted()
        keys_of_spins = [rules.keys for mode in features.modes() for rules, _ in mode.entries]
        self._switched_off = switched_off(keys_of_spins, awards)
        self._has_meter = features.paid_spin.keys.has("meter")
        self.later: tuple[Note, ...] = ()

    def _of_feature(self, feature: Feature, rules: FeatureRules, inherited: Collection[Note]) -> list[Note]:
        """Give a feature's own doubts, without those that it has `inherited` from the paid spin."""
        if not isinstance(rules, Mode):
            return list(doubts_without_reels(feature, rules))
        notes = [note for note in _doubts_in_mode(rules, self._features.paid_spin) if note not in inherited]
        return notes_about(f"feature {name_of(feature)}", notes)

    def _of_paid_spin(self) -> tuple[Note, ...]:
        """Give the doubts about the paid spin's own rules."""
        return as_notes(_doubts_in_mode(self._features.paid_spin, self._features.paid_spin))

    def _notes_so_far(self, played: Collection[str] | None) -> Iterator[Note]:
        """Yield the notes about all that has been read so far.

        `played` has the features that can be reached. It is None if not all that the modes do is known, and then
        nothing is doubted for being absent.
        """
        features = self._features
        modes = features.modes()
        use = _symbol_use(modes)
        symbols = None
        yield from use.doubts_about_shown()
        if played is not None:
            symbols = SlotSymbols(use.shown, self._switched_off)
            yield from use.doubts_about_missing(self._switched_off)
            yield from never_played(features, played)
        of_paid_spin = self._of_paid_spin()
        yield from of_paid_spin
        for feature, rules in features.known.items():
            if rules is not features.paid_spin:
                yield from self._of_feature(feature, rules, of_paid_spin)
        yield from idle_keys(modes, symbols)
        yield from replaced_keys(modes)
        yield from notes_about_plays(features, [bet.round.award for bet in self._bets.values()])
        yield from _doubts_about_buys(self._bets)

    def _played(self) -> set[str]:
        """Give the names of the features that can be reached, or could be but for a weight of 0."""
        features = self._features
        first = [feature for bet in self._bets.values() for feature in bet.round.award.features()]
        weightless = [name for name in features.names if name in self._switched_off]
        # What these would lead to is no slip either. A function cannot be followed, as its state is not known.
        without_states = [name for name in weightless if name not in features.functions]
        return features.reachable([*first, *without_states]).union(weightless)

    def _solve_rounds(self) -> None:
        """Follow every play of every bet. That refuses features which never end, and calls every effect."""
        for bet in self._bets.values():
            bet.round.equations()

    def _all_notes(self) -> tuple[Note, ...]:
        """Give all the notes. Raises `LimitError` if it is too much work to learn what can show and be played."""
        played = self._played()
        modes = self._features.modes()
        # Solving refuses an endless feature at once. With tumbles or ordered series it is slow, and waits for a figure.
        if all(mode.is_quick for mode in modes):
            with suppress(LimitError):
                self._solve_rounds()
        notes = as_notes(self._notes_so_far(played))
        # Once symbols have stuck, an effect has new sights, and may then add what seems to be absent.
        # To find out is as much work as the return, so it is done only if something does seem to be absent.
        effect_may_do_more = any(mode.changing and rules.keys.has("effect") for mode in modes for rules in mode.rules)
        # It may also award the paid spin, which a meter does not allow.
        if effect_may_do_more and (self._has_meter or notes != as_notes(self._notes_so_far(played=None))):
            self._solve_rounds()
            return as_notes(self._notes_so_far(self._played()))
        return notes

    def notes(self) -> tuple[Note, ...]:
        """Give the notes about the slot as it is made. What is past the limit is refused when a figure needs it."""
        try:
            notes = self._all_notes()
        except LimitError:
            notes = as_notes(self._notes_so_far(played=None))
        self._check_meter(self._features.modes())
        return notes

    def _check_meter(self, modes: Collection[Mode]) -> None:
        """Raise `OddsError` if the slot has a meter, and some `modes` or a buy can award the paid spin itself."""
        if self._has_meter:
            _paid_spin, *buys = self._bets.values()
            check_no_replay(modes, [bet.round.award for bet in buys])

    def check_state(self, feature: Feature, rules: FeatureRules) -> None:
        """Raise a `DoubtError` for the doubts, unless accepted, in a state that is read after the slot was made."""
        notes = self._of_feature(feature, rules, self._of_paid_spin())
        if isinstance(rules, Mode):
            self._check_meter([rules])
            # Its symbols and keys may be of use in a mode that has no states, or in the first state of its own.
            known = self._features.known.items()
            stateless = [mode for name, mode in known if isinstance(name, str) and isinstance(mode, Mode)]
            first_state = self._features.modes(name_of(feature))[:1]
            modes = [*stateless, *first_state, rules]
            notes += _symbol_use(modes).doubts_about_shown()
            idle_before = set(idle_keys(stateless, symbols=None))
            notes += [note for note in idle_keys(modes, symbols=None) if note.doubt and note not in idle_before]
        with accepting(self._accepted):
            announce(notes)
        self.later = as_notes([*self.later, *notes])

    def blanks(self) -> Iterator[str]:
        """Yield a sentence about each symbol that is a blank."""
        for symbol in _symbol_use(self._features.modes()).blanks():
            yield f"the symbol {short_repr(symbol)} is on a strip, but pays nothing and has no role, so it is a blank"
