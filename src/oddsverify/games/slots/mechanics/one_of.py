"""`one_of`: for every spin one entry is drawn, whose keys replace the mode's. Each entry is counted by itself."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.errors import OddsError, check_known
from oddsverify.games.slots.keys import GAME_KEYS, WAYS_TO_PAY, Keys, weighted_entries
from oddsverify.games.slots.mechanics.tumbles import carries


def _checked_entry(mode_keys: Collection[str], series_keys: Collection[str], entry: dict[str, Any]) -> dict[str, Any]:
    """Give an entry's keys back, or raise `OddsError` for a key that is unknown or that lasts longer than one spin."""
    for key in entry:
        if key in (*GAME_KEYS, "one_of", *series_keys):
            raise OddsError(f"it is drawn for one spin, so it may not set {key}")
    check_known("key", entry, mode_keys)
    if carries(entry.get("tumbles")):
        raise OddsError("it is drawn for one spin, so its tumbles may not carry")
    return entry


def read_entries(keys: Keys, mode_keys: Collection[str], series_keys: Collection[str]) -> list[tuple[Keys, Fraction]]:
    """Give the keys of each entry of a mode's `one_of`, with its chance. A mode that has none has just its own keys.

    An entry may set any of the `mode_keys`, but for the `series_keys`.
    """
    if keys["one_of"] is None or keys["one_of"] == []:
        return [(keys, Fraction(1))]
    if carries(keys["tumbles"]):  # The place in their multipliers lasts for the series, so no entry may change them.
        series_keys = (*series_keys, "tumbles")
    entries = weighted_entries(keys["one_of"], "one_of", partial(_checked_entry, mode_keys, series_keys))
    total = sum(weight for _, weight in entries)
    origin = keys.origins["one_of"]
    return [
        (keys.changed(changes, f"{origin}entry {number} of one_of: ", is_entry=True), Fraction(weight, total))
        for number, (changes, weight) in enumerate(entries, start=1)
    ]


def check_inherited(paid_spin: Keys, changes: Mapping[str, Any]) -> None:
    """Raise `OddsError` if a feature's `changes` would be lost whenever an entry of its inherited `one_of` is drawn."""
    if "one_of" in changes:
        return
    set_by_entries = {key for entry in paid_spin["one_of"] or () for key in entry}
    if not set_by_entries.isdisjoint(WAYS_TO_PAY):  # An entry's way to pay replaces any of the others.
        set_by_entries.update(WAYS_TO_PAY)
    for key in changes:
        if key in set_by_entries:
            problem = f"it sets {key}, and so does the one_of that it inherits"
            raise OddsError(f"{problem}: give it a one_of of its own, or an empty one")
