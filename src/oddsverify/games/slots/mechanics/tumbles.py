"""`tumbles`: the cells of every win go, the rest fall, and the gaps fill from above."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import positive
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, check_known, unknown
from oddsverify.games.slots.keys import Keys, mapping, ordered, read_symbols
from oddsverify.games.slots.mechanics.mechanic import Mechanic, SpinLayout
from oddsverify.options import switch

_RULES_FOR_SCATTERS = ("stay", "go")
_MOST_MULTIPLIERS = 1000  # A count may follow one drop for each, so a longer list is refused for its work.


def _check_other_keys(keys: Keys) -> None:
    """Raise `OddsError` for a key that cannot go with tumbles."""
    is_given = {
        "effect": keys["effect"],
        "special": keys["special"],
        "a pays function": callable(keys["pays"]),
        "expanding": read_symbols(keys["expanding"], "expanding"),
        "sticky": read_symbols(keys["sticky"], "sticky"),
    }
    for other in is_given:
        if is_given[other]:
            raise OddsError(f"tumbles cannot go with {other}, since makers differ on what a later drop does with it")


def _read_multipliers(given: Any) -> tuple[Fraction, ...]:
    """Read the multiplier of each drop in turn. Raises `OddsError` for none, or for too many."""
    if isinstance(given, range):  # A huge one is refused without being listed.
        given = given[: _MOST_MULTIPLIERS + 1]
    listed = ordered(given, "multipliers", "[1, 2, 3]")
    if not 0 < len(listed) <= _MOST_MULTIPLIERS:
        problem = f"the multipliers of tumbles are a list of 1 to {_MOST_MULTIPLIERS:,}"
        raise OddsError(f"{problem}: the last holds from there")
    return tuple(positive(multiplier, "a multiplier of tumbles") for multiplier in listed)


def _read_step(settings: Mapping[str, Any]) -> Fraction:
    """Read by how much each winning drop raises the multiplier, which is 0 if there is no such setting."""
    if "step" not in settings:
        return Fraction(0)
    if "multipliers" in settings:
        raise OddsError("tumbles have multipliers or a step, which starts from 1, but not both: leave one out")
    return positive(settings["step"], "the step of tumbles")


@dataclass(frozen=True)
class Tumbles(Mechanic):
    """The settings of a spin's tumbles. It leaves the first drop as it is, and `engines.tumbles` plays the rest.

    The drops have the `multipliers` in turn, or else the multiplier rises by a `step` with each winning drop. If it
    `carries`, a series remembers its `place`: that in the `multipliers`, or with a step the multiplier itself.
    """

    keys = ("tumbles",)
    multipliers: tuple[Fraction, ...]
    step: Fraction
    scatters_go: bool
    carries: bool
    fills_from_strip: bool
    has_top_reel: bool
    place: int | Fraction = 0

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        if not keys.has("tumbles"):
            return None
        given = {} if keys["tumbles"] is True else keys["tumbles"]
        settings = mapping(given, "tumbles, if not true,", '{"multipliers": [1, 2]}')
        check_known("key", settings, ("multipliers", "step", "scatters", "carry"))
        _check_other_keys(keys)
        scatters = settings.get("scatters", "stay")
        if scatters not in _RULES_FOR_SCATTERS:
            raise unknown("rule for the scatters of tumbles", scatters, _RULES_FOR_SCATTERS)
        multipliers = _read_multipliers(settings.get("multipliers", [1]))
        step = _read_step(settings)
        carries = switch("carry", settings.get("carry", False))
        # Each of these two messages goes on from the words "tumbles was not used, as".
        if carries and not step and len(set(multipliers)) == 1:
            why = f"far as carry goes, since every drop has the multiplier {in_full(multipliers[0])}"
            keys.doubt_unused("tumbles", f"{why}: give multipliers that climb or a step, or leave carry out")
        elif scatters == "go" and not (keys["scatters"] or keys["triggers"]):
            keys.note_unused("tumbles", "far as its scatters go, since there are none: leave that out")
        return cls(
            multipliers,
            step,
            scatters_go=scatters == "go",
            carries=carries,
            fills_from_strip=not keys.has("independent"),
            has_top_reel=bool(layout.top_over),
        )

    @property
    def memory_changes(self) -> bool:
        return self.carries

    @property
    def carries_a_multiplier(self) -> bool:
        return self.carries and bool(self.step)

    def first_memory(self) -> Distribution[Hashable] | None:
        """Give the place at which a series with carry starts, which is the first multiplier; or None without carry."""
        if not self.carries:
            return None
        return Distribution([self.multipliers[0] if self.step else 0])

    def recalling(self, memory: Any) -> Self:
        return replace(self, place=memory)

    def words(self) -> Iterator[str]:
        yield "The cells of every win go, the rest fall, and the gaps fill from above, until a drop wins nothing."
        if self.fills_from_strip:
            yield "New cells come from the strip: the stop just above the window comes first, and lands lowest."
        if self.has_top_reel:
            yield "Top cells never fall. When they go, the others slide left, and their strip comes in from the right."
        if set(self.multipliers) != {1}:
            yield f"The drops are multiplied by {', '.join(map(in_full, self.multipliers))} in turn; the last holds."
        if self.step:
            yield f"The multiplier of the drops starts at 1, and rises by {in_full(self.step)} after each that wins."
        if self.carries and self.step:
            yield "That multiplier lasts for the series."
        elif self.carries:
            yield "The place in those multipliers lasts for the series, and moves on with each winning drop."
        if self.scatters_go:
            yield "Scatters win and go like other symbols, on every drop that shows enough."
        else:
            yield "Whatever is counted, such as scatters, is counted once, on the last drop, without its multiplier."


def carries(tumbles: Any) -> bool:
    """Say whether the key `tumbles`, as the user wrote it, asks for carry."""
    return isinstance(tumbles, Mapping) and tumbles.get("carry") is True
