"""`rows`: the height of each reel, which may be drawn for every spin."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from oddsverify.arithmetic.reading import whole
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.keys import Keys, ordered
from oddsverify.games.slots.mechanics.mechanic import Layout, ReelMechanic, Stage
from oddsverify.games.slots.screens import Face, Heights

_MOST_ROWS = 100


def _height(given: Any) -> dict[int, int]:
    pairs = given.items() if isinstance(given, Mapping) else [(given, 1)]
    weights = {
        whole(height, "a height", 1): whole(weight, f"the weight of the height {height}") for height, weight in pairs
    }
    if not any(weights.values()) or max(weights) > _MOST_ROWS or len(weights) < len(pairs):
        raise OddsError(f"rows must give heights from 1 to {_MOST_ROWS}, each once, not {short_repr(given)}")
    return {height: weight for height, weight in weights.items() if weight}


def read_heights(rows: Any, reels: int) -> Heights:
    if isinstance(rows, (str, Mapping)) or not isinstance(rows, Iterable):
        return (_height(rows),) * reels
    if len(heights := tuple(map(_height, ordered(rows, "rows", "[3, 4, 3]")))) != reels:
        raise OddsError(f"rows lists {len(heights)} heights for {reels} reels: give one for each")
    return heights


@dataclass(frozen=True)
class Rows(ReelMechanic):
    """It gives each reel an empty window, for the stops to fill."""

    keys = ("rows",)
    stage = Stage.STOP
    heights: Heights

    @classmethod
    def read(cls, keys: Keys, layout: Layout) -> Self:
        return cls(layout.heights)

    def on_reel(self, reel: int, face: Face) -> dict[Face, int]:
        return {Face.of((None,) * height): weight for height, weight in self.heights[reel].items()}

    def words(self) -> Iterator[str]:
        if any(len(of_reel) > 1 for of_reel in self.heights):
            yield "Each reel's height is drawn by itself, by the weights in brackets."
