"""A mode's keys as the user wrote them, and reading the kinds of value that several keys share.

Each reader raises `OddsError` for a value of the wrong kind. Its argument `what`, `where` or `key` names the value in
that error, and its `example` shows a good one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any, TypeVar

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import native
from oddsverify.doubts import Note, doubt, unused
from oddsverify.errors import OddsError, errors_about, short_repr
from oddsverify.games.slots.awards import Feature, Plays, added_plays
from oddsverify.games.slots.screens import Symbol

T = TypeVar("T")

GAME_KEYS = ("cost", "features", "buys", "max_win", "meter")
BY_COUNT = ("anywhere", "clusters")  # The ways to pay that count cells, where the others count reels.
WAYS_TO_PAY = ("lines", "ways", *BY_COUNT)  # Each stands in the others' place.


class Counts(list[Any]):
    """Reels that say how many they have of each symbol, but not in what order."""


class Keys:
    """The keys of one kind of spin, unread. A key that nobody gave is None.

    `origins` says where each key was given, as the start of a message: "" for the paid spin, or "feature free: ".
    `idle` has a note for each key of which this kind of spin makes no use.
    """

    def __init__(self, defaults: Mapping[str, Any]) -> None:
        self._defaults = defaults
        self._values = defaults
        self.origins: dict[str, str] = {}
        self.idle: dict[str, Note] = {}

    def __getitem__(self, key: str) -> Any:
        return self._values.get(key)

    def has(self, key: str) -> bool:
        """Say whether a key is given, and not switched off."""
        return _is_on(self[key])

    def is_default(self, key: str) -> bool:
        """Say whether a key is as it would be if nobody had given it."""
        value = self[key]
        if value is None or value == []:  # A default of () is held as an empty list.
            return True
        return isinstance(value, int) and value == self._defaults[key]  # Every other default is a number or False.

    def changed(self, changes: Mapping[str, Any], origin: str, *, is_entry: bool = False) -> Keys:
        """Give new keys, in which each of the `changes` from an `origin` replaces the whole of the old value.

        A change that gives a way to pay also clears the inherited way, since a mode may have only one. The meter
        counts only paid spins, so it is inherited only where the change `is_entry` of a `one_of`.
        """
        values = dict(self._values)
        origins = dict(self.origins)
        if not is_entry:
            values.pop("meter", None)
            origins.pop("meter", None)
        if any(_is_on(changes.get(key)) for key in WAYS_TO_PAY):
            values |= dict.fromkeys(WAYS_TO_PAY)
        values |= {key: copied(value) for key, value in changes.items()}
        keys = Keys(self._defaults)
        keys._values = values
        keys.origins = origins | dict.fromkeys(changes, origin)
        return keys

    def note_unused(self, key: str, why: str) -> None:
        """Record that a key does nothing, where the figures are still those that were meant."""
        self.idle[key] = unused(f"{key} was not used, as {why}")

    def doubt_unused(self, key: str, why: str) -> None:
        """Record that a key does nothing, where it was surely meant to change the figures."""
        self.idle[key] = doubt("idle-rule", f"{key} was not used, as {why}", option=key)


def _is_on(value: Any) -> bool:
    """Say whether a value is neither None nor False. Unlike `bool`, it takes 0 or an empty list as given."""
    return value is not None and value is not False


def copied(value: Any) -> Any:
    """Copy the lists and dicts in a value, and turn its tuples and iterators into lists.

    Features and variants read a slot's keys again, when an iterator would be spent and the user may have changed a
    list. `Counts` and subclasses of dict keep their class, since it says how they are to be read.
    """
    if isinstance(value, (Iterator, list, tuple)):
        items = [item if type(item) is str else copied(item) for item in value]
        return Counts(items) if isinstance(value, Counts) else items
    if isinstance(value, dict):
        duplicate = copy(value)
        # A subclass's own `update` may add, as a Counter's does, or refuse.
        dict.update(duplicate, {key: copied(item) for key, item in value.items()})
        return duplicate
    return value


def mapping(value: Any, what: str, example: str) -> Mapping[Any, Any]:
    """Read a mapping, or None as an empty one. Its values are no weights, so a Distribution is refused."""
    if isinstance(value, Distribution):
        raise OddsError(f"{what} is a Distribution, but nothing is drawn from it: give a mapping like {example}")
    if value is not None and not isinstance(value, Mapping):
        raise OddsError(f"{what} must be a mapping, like {example}, not {short_repr(value)}")
    return value or {}


def listed(value: Any, what: str, example: str) -> list[Any]:
    """Read a list, from any iterable but text or a mapping."""
    if isinstance(value, (str, bytes, Mapping)) or not isinstance(value, Iterable):
        raise OddsError(f"{what} must be a list, like {example}, not {short_repr(value)}")
    return list(value)


def ordered(value: Any, what: str, example: str) -> list[Any]:
    """Read a list whose order matters, so that a set is refused."""
    if isinstance(value, (set, frozenset)):
        raise OddsError(f"{what} is a set, which has no order: give a list")
    return listed(value, what, example)


def read_symbol(value: Any, where: str) -> Symbol:
    """Read a symbol, which is usually text or a whole number. Empty text and None are gaps, and are refused."""
    if type(value) is str and value.strip():
        return value
    if value is None or (isinstance(value, str) and not value.strip()):
        raise OddsError(f'{where} is a gap: give it a symbol, such as "blank"')
    if not isinstance(value, Hashable) or isinstance(value, (float, tuple)):
        raise OddsError(f"{where} is {short_repr(value)}, but a symbol is text or a whole number")
    symbol: Symbol = native(value)
    return symbol


def read_symbols(given: Any, key: str) -> tuple[Symbol, ...]:
    """Read a list of symbols, or None as an empty one, and give each symbol once."""
    symbols = listed(() if given is None else given, key, '["W"]')
    return tuple({read_symbol(symbol, f"a symbol of {key}"): None for symbol in symbols})


def by_symbol(given: Any, key: str, example: str) -> dict[Symbol, Any]:
    """Read a mapping from symbols, and leave its values as they are."""
    table = mapping(given, key, example)
    return {read_symbol(symbol, f"a symbol of {key}"): value for symbol, value in table.items()}


def by_count(given: Any, key: str, read: Callable[[Any, str], T], example: str) -> dict[Symbol, dict[int, T]]:
    """Read a table by symbol and then by length or count, lowest first. `read` reads each entry."""
    tables: dict[Symbol, dict[int, T]] = {}
    for symbol, entries in by_symbol(given, key, f'{{"A": {example}}}').items():
        table: dict[int, T] = {}
        for count, entry in mapping(entries, f"the entry of {key} for {short_repr(symbol)}", example).items():
            number = whole(count, f"a length or count of {short_repr(symbol)}", 1)
            if number in table:
                raise OddsError(f"{key} has two entries for {number} of {short_repr(symbol)}")
            table[number] = read(entry, f"what {number} of {short_repr(symbol)} win")
        tables[symbol] = dict(sorted(table.items()))
    return tables


def reached(table: Collection[int], count: int) -> int | None:
    """Give the greatest entry of a table that a length or a count reaches, or None if it reaches none."""
    return max((entry for entry in table if entry <= count), default=None)


def weighted_symbols(given: Any, what: str) -> Distribution[Symbol]:
    """Read a mapping from symbols to weights, and leave out the symbols that cannot be drawn."""
    if not isinstance(given, Mapping):
        raise OddsError(f'{what} must give each symbol a weight, like {{"A": 1, "B": 3}}, not {short_repr(given)}')
    weights = {
        read_symbol(symbol, f"a symbol of {what}"): whole(weight, f"the weight of {short_repr(symbol)} in {what}")
        for symbol, weight in given.items()
    }
    if not any(weights.values()):
        raise OddsError(f"{what} has no symbol with a weight above 0")
    return Distribution({symbol: weight for symbol, weight in weights.items() if weight})


def weighted_entries(given: Any, what: str, read: Callable[[dict[str, Any]], T]) -> list[tuple[T, int]]:
    """Read a list of mappings that each have a `weight`, and give a pair for each: its value, and that weight.

    The value is what `read` makes of the mapping's other keys.
    """
    entries = []
    for number, entry in enumerate(ordered(given, what, '[{"weight": 3, ...}, {"weight": 1, ...}]'), start=1):
        where = f"entry {number} of {what}"
        keys = dict(mapping(entry, where, '{"weight": 3, ...}'))
        if "weight" not in keys:
            raise OddsError(f"{where} has no weight: give one to each entry")
        weight = whole(keys.pop("weight"), f"the weight of {where}")
        with errors_about(where):
            entries.append((read(keys), weight))
    if not any(weight for _, weight in entries):
        raise OddsError(f"{what} has no entry with a weight above 0")
    return entries


def _read_feature(given: Any) -> Feature:
    """Read what some plays are of: a feature's name, or a pair of its name and a state."""
    has_state = isinstance(given, tuple) and len(given) == 2
    name = given[0] if has_state else given
    if not isinstance(name, str):
        raise OddsError(f"plays are of a feature's name, or of (name, state), not of {short_repr(given)}")
    feature: Feature = native(given)
    return feature


def read_plays(given: Any, what: str) -> Plays:
    """Read a mapping from features to their numbers of plays."""
    plays = []
    for feature, count in mapping(given, what, '{"free": 10}').items():
        plays.append((_read_feature(feature), whole(count, f"the number of plays of {short_repr(feature)}")))
    return added_plays(plays)
