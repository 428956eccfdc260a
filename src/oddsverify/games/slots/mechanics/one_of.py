"""`one_of`: for every spin one entry is drawn, whose keys replace the mode's. Each entry is counted by itself."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.errors import OddsError, check_known
from oddsverify.games.slots.keys import GAME_KEYS, WAYS_TO_PAY, Keys, weighted_entries
from oddsverify.games.slots.mechanics.tumbles import carries


def _checked(mode_keys: Collection[str], of_a_series: Collection[str], entry: dict[str, Any]) -> dict[str, Any]:
    if barred := [key for key in entry if key in (*GAME_KEYS, "one_of", *of_a_series)]:
        raise OddsError(f"it is drawn for one spin, so it may not set {barred[0]}")
    check_known("key", entry, mode_keys)
    if carries(entry.get("tumbles")):
        raise OddsError("it is drawn for one spin, so its tumbles may not carry")
    return entry


def read_entries(keys: Keys, mode_keys: Collection[str], of_a_series: Collection[str]) -> list[tuple[Keys, Fraction]]:
    """The keys of each entry, with its chance; or just the mode's own, if it draws none."""
    if keys["one_of"] is None or keys["one_of"] == []:
        return [(keys, Fraction(1))]
    barred = (*of_a_series, "tumbles") if carries(keys["tumbles"]) else of_a_series
    entries = weighted_entries(keys["one_of"], "one_of", partial(_checked, mode_keys, barred))
    total, origin = sum(weight for _, weight in entries), keys.origins["one_of"]
    return [
        (keys.changed(changes, f"{origin}entry {number} of one_of: "), Fraction(weight, total))
        for number, (changes, weight) in enumerate(entries, start=1)
    ]


def check_inherited(base: Keys, changes: Mapping[str, Any]) -> None:
    """A feature's key would be lost whenever an entry that sets the same one was drawn."""
    if "one_of" in changes:
        return
    drawn = {key for entry in base["one_of"] or () for key in entry}
    if not drawn.isdisjoint(WAYS_TO_PAY):
        drawn.update(WAYS_TO_PAY)
    if both := [key for key in changes if key in drawn]:
        problem = f"it sets {both[0]}, and so does the one_of that it inherits"
        raise OddsError(f"{problem}: give it a one_of of its own, or an empty one")
