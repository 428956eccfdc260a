"""`reels` and `stop_row`: each reel stops on its strip, and the stop that is drawn shows in one row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from oddsverify.arithmetic.reading import whole
from oddsverify.doubts import Note, doubt
from oddsverify.errors import OddsError
from oddsverify.games.slots.keys import Counts, Keys, ordered, read_symbol
from oddsverify.games.slots.mechanics.mechanic import ReelMechanic, SpinLayout, Stage
from oddsverify.games.slots.screens import Face, ReelStrips, Strip


def read_strip(given: Any, reel: str) -> Strip:
    """Read the strip of a `reel`, which is named like "reel 1". A stop is a symbol, or a symbol and its weight."""
    stops = []
    for number, stop in enumerate(ordered(given, f"the strip of {reel}", '["A", "B", "A"]')):
        where = f"stop {number} of {reel}"
        has_weight = isinstance(stop, (tuple, list)) and len(stop) == 2
        symbol, weight = stop if has_weight else (stop, 1)
        stops.append((read_symbol(symbol, where), whole(weight, f"the weight of {where}")))
    if not any(weight for _, weight in stops):
        raise OddsError(f"{reel} has no stop that can come up")
    return tuple(stops)


def read_strips(keys: Keys) -> ReelStrips:
    """Read the keys `reels` and `stop_row`. Raises `OddsError` for a gap, or a reel that cannot stop."""
    strips = ordered(keys["reels"], "reels", '[["A", "B"], ["B", "A"]]')
    if not strips:
        raise OddsError("reels is empty: give a strip for each reel")
    stop_row = 0 if keys["stop_row"] is None else whole(keys["stop_row"], "stop_row")
    reels = tuple(read_strip(strip, f"reel {reel}") for reel, strip in enumerate(strips, start=1))
    return ReelStrips(reels, stop_row)


def _has_unequal_weights(strip: Strip) -> bool:
    return len({weight for _, weight in strip}) > 1


@dataclass(frozen=True)
class Stops(ReelMechanic):
    """Fills each reel's window from its strip.

    `row_is_in_doubt` says that it matters in which row a stop shows, and that the user has not said.
    """

    keys = ("reels", "stop_row")
    stage = Stage.STOP
    strips: ReelStrips
    row_is_in_doubt: bool

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        if keys.has("independent"):
            return None
        if isinstance(keys["reels"], Counts) and (keys.has("tumbles") or layout.most_rows > 1):
            problem = "its reels are counts of symbols, which do not say what stands next to what"
            raise OddsError(f"{problem}: give the strips; or if each cell is drawn by itself, independent = true")
        strips = layout.strips
        shortest = min(map(min, layout.heights))
        if strips.stop_row >= shortest:
            raise OddsError(f"stop_row {strips.stop_row} is off the screen, whose rows are 0 to {shortest - 1}")
        # With equal weights, another stop_row only renumbers the stops, and every window keeps its chance.
        reels = zip(strips.reels, layout.heights, strict=True)
        row_matters = any(_has_unequal_weights(strip) and max(heights) > 1 for strip, heights in reels)
        return cls(strips, row_is_in_doubt=row_matters and keys["stop_row"] is None)

    def on_reel(self, reel: int, face: Face) -> dict[Face, int]:
        return {Face.of(window): weight for window, weight in self.strips.windows(reel, len(face.counted)).items()}

    def words(self) -> Iterator[str]:
        yield f"The stop that is drawn shows in row {self.strips.stop_row}, and a strip wraps round."

    def doubts(self) -> Iterator[Note]:
        if self.row_is_in_doubt:
            problem = "the stops have unequal weights, so it matters in which row the drawn stop shows"
            remedy = "give stop_row, which is 1 for classic reels with a centre line, and 0 for the top row"
            yield doubt("stop-row", f"{problem}: {remedy}", option="stop_row")
