"""`top_reel`: a strip that lies across some neighbouring reels, and gives each of them one more cell.

At stop s, the first of those reels has the strip's symbol s above it, the next has symbol s + 1, and so on. On a screen
that cell is row 0 of its reel. Given the top reel's stop, the reels are independent again.

What it does in a tumble is in `engines.tumbles.cascade`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from oddsverify.arithmetic.reading import whole
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, check_known, short_repr
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.keys import Keys, mapping, ordered, read_symbols
from oddsverify.games.slots.mechanics.mechanic import Mechanic, ReelMechanic, ScreenInPlay, SpinLayout, Stage
from oddsverify.games.slots.mechanics.stops import read_strip
from oddsverify.games.slots.screens import Face, Strip, Symbol, Window

_EXAMPLE = '{"strip": ["A", "W", "B"], "over": [1, 2]}'


def read_top_over(keys: Keys, reels: int) -> range:
    """Give those of so many `reels` that a top reel lies over, which are none if there is no such key."""
    if not keys.has("top_reel"):
        return range(0)
    settings = mapping(keys["top_reel"], "top_reel", _EXAMPLE)
    check_known("key", settings, ("strip", "over"))
    if len(settings) < 2:
        raise OddsError(f"top_reel needs its strip, and the reels that it lies over, like {_EXAMPLE}")
    listed = [whole(reel, "a reel under the top reel") for reel in ordered(settings["over"], "over", "[1, 2]")]
    over = range(listed[0], listed[-1] + 1) if listed else range(0)
    if not over or over.start < 1 or over.stop > reels or listed != list(over):
        problem = f"the top reel cannot lie over {short_repr(listed)}"
        raise OddsError(f"{problem}: list neighbours in order, from 1 to {reels - 1}, where the first reel is 0")
    return over


def _check_other_keys(keys: Keys) -> None:
    """Raise `OddsError` for a key that cannot go with a top reel."""
    if not keys.has("ways") and not keys.has("anywhere"):
        way_to_pay = "clusters" if keys.has("clusters") else "lines"
        raise OddsError(f"top_reel cannot go with {way_to_pay}, since its cells are in no row: pay by ways or anywhere")
    if keys.has("independent"):
        raise OddsError("top_reel cannot go with independent, since its cells come in the order of a strip")
    is_given = {
        "special": keys["special"],
        "expanding": read_symbols(keys["expanding"], "expanding"),
        "sticky": read_symbols(keys["sticky"], "sticky"),
    }
    for other in is_given:
        if is_given[other]:
            raise OddsError(f"top_reel cannot go with {other}, since makers differ on what that does to a top cell")


@dataclass(frozen=True)
class _StoppedTop(ReelMechanic):
    """A top reel that has stopped, with its `cells` by the reel under each."""

    stage = Stage.STOP
    cells: Mapping[int, Symbol]

    def on_reel(self, reel: int, face: Face) -> dict[Face, int]:
        return {Face.of((self.cells[reel], *face.counted)) if reel in self.cells else face: 1}


@dataclass(frozen=True)
class TopReel(Mechanic):
    """A `strip` that lies `over` some reels."""

    keys = ("top_reel",)
    stage = Stage.STOP
    strip: Strip
    over: range

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        if not layout.top_over:
            return None
        _check_other_keys(keys)
        return cls(read_strip(keys["top_reel"]["strip"], "the top reel"), layout.top_over)

    @property
    def total_weight(self) -> int:
        return sum(weight for _, weight in self.strip)

    def window(self, stop: int) -> Window:
        """Give the cells at a stop, from the left. The strip wraps round."""
        symbols = [symbol for symbol, _ in self.strip]
        return tuple(symbols[(stop + cell) % len(symbols)] for cell in range(len(self.over)))

    def cases(self) -> Iterator[tuple[Mechanic, Fraction]]:
        weights: Counter[Window] = Counter()
        for stop, (_, weight) in enumerate(self.strip):
            if weight:
                weights[self.window(stop)] += weight
        for window, weight in weights.items():
            yield _StoppedTop(dict(zip(self.over, window, strict=True))), Fraction(weight, self.total_weight)

    def play(self, screen: ScreenInPlay) -> Iterator[tuple[ScreenInPlay, Fraction]]:
        return ((after, chance) for case, chance in self.cases() for after, _certain in case.play(screen))

    def reduce(self, mixture: Mixture) -> Iterator[tuple[Mixture, Fraction]]:
        return ((after, chance) for case, chance in self.cases() for after, _certain in case.reduce(mixture))

    def symbols_added(self) -> Iterable[Symbol]:
        return [symbol for symbol, _ in self.strip]

    def words(self) -> Iterator[str]:
        stops = (label(symbol) if weight == 1 else f"{label(symbol)} ({weight})" for symbol, weight in self.strip)
        reels = ", ".join(f"Reel {reel + 1}" for reel in self.over)
        yield f"A top reel gives one more cell to {reels}. Its stop shows over the first, and the next stops follow."
        yield f"Its strip, with any weight but 1 in brackets, is {', '.join(stops)}."
