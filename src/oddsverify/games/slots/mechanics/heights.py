"""`rows`: the height of each reel, which may be drawn for every spin."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from oddsverify.arithmetic.reading import whole
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.keys import Keys, ordered
from oddsverify.games.slots.mechanics.mechanic import ReelMechanic, SpinLayout, Stage
from oddsverify.games.slots.screens import Face, Heights

_MOST_ROWS = 100  # Far above any real screen. It bounds the work of listing a reel's windows.


def _read_reel_heights(given: Any) -> dict[int, int]:
    """Read one reel's height, or its heights with their weights. Give the weight of each height that can come up."""
    written = given.items() if isinstance(given, Mapping) else [(given, 1)]
    weights = {}
    for height, weight in written:
        weights[whole(height, "a height", 1)] = whole(weight, f"the weight of the height {height}")
    has_repeats = len(weights) < len(written)
    if not any(weights.values()) or max(weights) > _MOST_ROWS or has_repeats:
        raise OddsError(f"rows must give heights from 1 to {_MOST_ROWS}, each once, not {short_repr(given)}")
    return {height: weight for height, weight in weights.items() if weight}


def read_heights(rows: Any, reels: int) -> Heights:
    """Read the key `rows` for so many reels. It is one value for all of them, or a list with a value for each."""
    if isinstance(rows, (str, Mapping)) or not isinstance(rows, Iterable):
        return (_read_reel_heights(rows),) * reels
    heights = tuple(map(_read_reel_heights, ordered(rows, "rows", "[3, 4, 3]")))
    if len(heights) != reels:
        raise OddsError(f"rows lists {len(heights)} heights for {reels} reels: give one for each")
    return heights


def with_top_cells(heights: Heights, top_over: range) -> Heights:
    """Give the heights of the reels' windows, where those under a top reel have one more cell."""
    return tuple(
        {height + 1 if reel in top_over else height: weight for height, weight in weights.items()}
        for reel, weights in enumerate(heights)
    )


@dataclass(frozen=True)
class Rows(ReelMechanic):
    """Draws each reel's height, and gives the reel an empty window of that height for the stops to fill."""

    keys = ("rows",)
    stage = Stage.STOP
    heights: Heights

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self:
        return cls(layout.heights)

    def on_reel(self, reel: int, face: Face) -> dict[Face, int]:
        return {Face.of((None,) * height): weight for height, weight in self.heights[reel].items()}

    def words(self) -> Iterator[str]:
        if any(len(reel_heights) > 1 for reel_heights in self.heights):
            yield "Each reel's height is drawn by itself, by the weights in brackets."
