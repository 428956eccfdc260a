"""The private copy of a rule that runs on masked cards, and the checks that its results can be trusted.

A masked suit notices at once when it is compared with a name. It does not notice being looked up among names: a set
that holds only "h" never meets a masked club. So a rule that hashes suits must have no way to reach a suit's name.
Nor may it go through a set of suits, whose order follows their names.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from types import CodeType
from typing import Any, NoReturn, TypeVar

import numpy as np

from oddsverify.counting.cards import Card
from oddsverify.counting.engines.brute_force import Rule
from oddsverify.counting.engines.guard.bytecode import CodeFacts
from oddsverify.counting.engines.guard.known import CONTAINERS, HEAP_FUNCTIONS
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.guard.twin import Twin
from oddsverify.counting.engines.guard.watching import ErrorWatch, watched
from oddsverify.counting.engines.symmetry.blind import is_suit_blind, restricted
from oddsverify.counting.engines.symmetry.masks import MaskedSuit, SuitMonitor, masked_deck
from oddsverify.errors import OddsError, short_repr

T = TypeVar("T")

_TEXT_OPERATORS = (
    *("__iter__", "__contains__", "__getitem__"),
    *("__add__", "__mul__", "__rmul__", "__mod__"),
    *("__format__", "__str__", "__repr__"),
)


class NamesSuits(OddsError):
    """A rule tells suits apart. `offence` says how, in words that follow "the rule"."""

    offence = ""


class MaskingTwin(Twin):
    """The guard's twin, as suit symmetry needs it. `Twin` says what each overridden method is for.

    `cards` are the masked cards of the `deck`. Naming one of the `dead_suits` is no offence: see `SuitMonitor`.
    """

    def __init__(self, deck: Sequence[Card], dead_suits: Collection[str] = ()) -> None:
        super().__init__()
        self._monitor = SuitMonitor(self.alarm, dead_suits)
        self.cards = masked_deck(deck, self._monitor)
        self._suit_names = {card.suit for card in deck}
        self._folded_names = {name.casefold() for name in self._suit_names}
        self._watched_text = _watched_text_type(self._watch)
        self._reachable_name: str | None = None  # The first thing in the rule's reach that holds a suit's name.
        self._may_write_unseen = False  # Whether a change could go unannounced, and be undone by a later call.

    def run_trial(self, rule: Rule, trial: Callable[[Rule], T]) -> T:
        """Return what `trial` makes of the copy of `rule`, which it may call on any deals of `cards`.

        Raises `NamesSuits` if the rule is seen to tell suits apart, and `Unsafe` if the trial cannot be trusted.
        """
        try:
            return self._run_checked(rule, trial)
        except Unsafe:
            offence = self._monitor.offence
            if not offence:
                raise
        refusal = NamesSuits(
            f'the rule {offence}, but symmetry="suits" lets it only compare suits with each other: leave symmetry out'
        )
        refusal.offence = offence
        raise refusal

    def _run_checked(self, rule: Rule, trial: Callable[[Rule], T]) -> T:
        copied_rule = self.copy(rule, "the rule")
        errors = ErrorWatch(TypeError, AttributeError)
        try:
            result = self._run_with_precautions(copied_rule, trial, errors)
        except Exception as error:
            self.alarm.check()
            raise Unsafe(f"it raises {type(error).__name__} on cards with masked suits") from error
        self.check_unchanged(thorough=True)

        hashed_at = self._monitor.hashed_at
        if hashed_at and self._reachable_name:
            raise Unsafe(f"it hashes suits and can reach {self._reachable_name}, so it may look one up by name")
        if self._monitor.set_uses.may_show_order(hashed_at):
            raise Unsafe("it may go through a set of suits, whose order follows their names")
        if errors.seen:
            raise Unsafe("it met a TypeError or an AttributeError that may come from masking the suits")
        return result

    def _run_with_precautions(self, copied_rule: Rule, trial: Callable[[Rule], T], errors: ErrorWatch) -> T:
        """Run the trial with only those slow precautions that the rule's code calls for.

        A function of another module is copied when it is first used, so the need for a precaution may come to light
        during the trial. The trial is then run again.
        """

        def rule_then_check(*arguments: Any) -> Any:
            result = copied_rule(*arguments)
            if self.snapshot.changes():
                self.check_unchanged()
            return result

        while True:
            watches_errors = self.has_handlers
            checks_each_call = self._may_write_unseen
            run = partial(trial, rule_then_check if checks_each_call else copied_rule)
            result: T = watched(run, errors.entered) if watches_errors else run()
            if watches_errors == self.has_handlers and checks_each_call == self._may_write_unseen:
                return result

    # The choices that `Twin` leaves to each engine.

    def substitutes(self) -> dict[Any, Any]:
        def watched_chr(*args: Any) -> str:
            return str.__str__(self.atom(chr(*args)))

        def refusing_hash(thing: object) -> NoReturn:
            self.alarm.trip("it uses hash, which tells suits apart")

        return super().substitutes() | {chr: watched_chr, hash: refusing_hash}

    def admits(self, ours: Any) -> bool:
        return ours.__name__ in ("Distribution", "Tally", "Pay", "Bet", "exact")

    def replacement(self, thing: Any) -> Any:
        if is_suit_blind(thing):
            return restricted(thing, self.alarm)
        kind = type(thing)
        is_array_of_text = kind is np.ndarray and thing.dtype.kind in "UT"
        is_suit_name = issubclass(kind, str) and str.__str__(thing) in self._suit_names
        if is_array_of_text or is_suit_name:
            self._note_name(thing)
        # The copies of plain lists, dicts and sets announce a write, unless heapq makes it. Other containers never do.
        is_silent_container = issubclass(kind, CONTAINERS) and kind not in (list, dict, set)
        if is_silent_container or id(thing) in HEAP_FUNCTIONS:
            self._may_write_unseen = True
        return super().replacement(thing)

    def objection(self, reading: CodeFacts, variables: Mapping[str, Any]) -> str | None:
        if reading.rebinds or "__setattr__" in reading.attributes:
            self._may_write_unseen = True
        return super().objection(reading, variables)

    def atom(self, value: Any) -> Any:
        is_suit_name = type(value) in (str, np.str_) and value in self._suit_names
        if is_suit_name or type(value) is Card:
            self._note_name(value)
        elif type(value) is str and any(name in value.casefold() for name in self._folded_names):
            return self._watched_text(value)
        return value

    def code(self, code: CodeType) -> CodeType:
        watched_code = code.replace(co_consts=tuple(map(self._watch, code.co_consts)))
        self._monitor.set_uses.add(watched_code)
        return watched_code

    def _note_name(self, holder: object) -> None:
        self._reachable_name = self._reachable_name or short_repr(holder)

    def _watch(self, value: Any) -> Any:
        """Return a constant of the code, or something made from watched text, with all the text in it watched."""
        if type(value) is CodeType:
            return self.code(value)
        if type(value) in (tuple, list, frozenset):
            return type(value)(map(self._watch, value))
        return self.atom(value)


def _watched_text_type(watch: Callable[[Any], Any]) -> type:
    """Return a subclass of str for text from which a suit's name could be cut, as "d" from "dh" or "Diamonds".

    Whatever its methods make is passed through `watch`, which notices if that is a suit's name.
    """

    def watching(name: str) -> Callable[..., Any]:
        def method(self: str, *args: Any, **options: Any) -> Any:
            for argument in args:
                if type(argument) is MaskedSuit:
                    str(argument)  # As in `suit in "dh"`. This raises the offence of reading the suit's name.
            result = getattr(str, name)(self, *args, **options)
            return map(watch, result) if name == "__iter__" else watch(result)

        return method

    public_methods = [name for name in vars(str) if not name.startswith("_") and name != "maketrans"]
    return type("str", (str,), {name: watching(name) for name in (*public_methods, *_TEXT_OPERATORS)})
