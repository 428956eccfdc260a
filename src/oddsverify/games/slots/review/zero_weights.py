"""The symbols and features that a weight of 0 has switched off.

A designer who tunes a weight tries 0 too. A symbol that then never shows, or a feature that is never played, is meant.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from oddsverify.arithmetic.reading import exact
from oddsverify.games.slots.keys import Keys


def _names_in(value: Any) -> Iterator[Hashable]:
    """Yield everything within a value that may be a symbol or the name of a feature."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _names_in(key)
            if not isinstance(item, int):  # That is a weight, a prize or a number of plays.
                yield from _names_in(item)
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from _names_in(item)
    elif isinstance(value, Hashable):
        yield value


def _in_entries_without_weight(value: Any) -> Iterator[Hashable]:
    """Yield the names in each entry with the weight 0, in any weighted list within a value."""
    if isinstance(value, Mapping):
        for item in value.values():
            yield from _in_entries_without_weight(item)
    elif isinstance(value, (list, tuple)):
        for entry in value:
            if isinstance(entry, Mapping) and exact(entry.get("weight", 1)) == 0:
                yield from _names_in(entry)
            else:
                yield from _in_entries_without_weight(entry)


def _in_draws_without_weight(keys: Keys) -> Iterator[Hashable]:
    """Yield the symbols that `mystery` or `becomes` lists with the weight 0."""
    for key in ("mystery", "becomes"):
        for weights in (keys[key] or {}).values():
            yield from (symbol for symbol, weight in weights.items() if exact(weight) == 0)


def switched_off(spins: Iterable[Keys], awards: Any) -> set[Hashable]:
    """Give the symbols and the names of features that have a weight of 0 in the keys of some spins, or in `awards`."""
    names = set(_in_entries_without_weight(awards))
    for keys in spins:
        names.update(_in_entries_without_weight(keys["one_of"]))
        names.update(_in_entries_without_weight(keys["triggers"]))
        names.update(_in_draws_without_weight(keys))
    return names
