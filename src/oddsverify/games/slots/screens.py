"""Strips, the windows that they show, and a screen that knows its stops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Symbol: TypeAlias = Hashable
Window: TypeAlias = tuple[Symbol, ...]  # What one reel shows, from the top.
Cell: TypeAlias = tuple[int, int]  # A reel and a row, each from 0.
Strip: TypeAlias = tuple[tuple[Symbol, int], ...]  # Each stop's symbol and weight.
Heights: TypeAlias = tuple[Mapping[int, int], ...]  # For each reel, the weight of each height.


class Face(NamedTuple):
    """A reel's window as its scatters are `counted`, and as its prizes are `paid`, once wilds have expanded."""

    counted: Window
    paid: Window

    @staticmethod
    def of(window: Window) -> Face:
        return Face(window, window)


@dataclass(frozen=True)
class Strips:
    """A strip for each of the `reels`. The stop that is drawn shows in the `stop_row`."""

    reels: tuple[Strip, ...]
    stop_row: int = 0

    def window(self, reel: int, stop: int, height: int) -> Window:
        strip, top = self.reels[reel], stop - self.stop_row
        return tuple([strip[(top + row) % len(strip)][0] for row in range(height)])

    def windows(self, reel: int, height: int) -> Counter[Window]:
        """The weight of each window that can come up."""
        weights: Counter[Window] = Counter()
        for stop, (_, weight) in enumerate(self.reels[reel]):
            if weight:
                weights[self.window(reel, stop, height)] += weight
        return weights

    def symbols(self) -> list[Symbol]:
        return list({symbol: None for strip in self.reels for symbol, _ in strip})


class StoppedWindow(tuple[Symbol, ...]):
    """A window that knows its `stop`, and so differs from one that shows the same at another."""

    stop: int

    @staticmethod
    def at(stop: int, window: Window) -> StoppedWindow:
        stopped = StoppedWindow(window)
        stopped.stop = stop
        return stopped

    def __eq__(self, other: object) -> bool:
        return tuple(self) == (tuple(other) if isinstance(other, tuple) else other) and self.stop == getattr(
            other, "stop", self.stop
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


class Screen(tuple[Window, ...]):
    """A window for each reel, as the reels stopped at its `stops`. It equals the plain tuple of its windows."""

    stops: tuple[int, ...]

    @staticmethod
    def at(stops: Sequence[int], windows: Iterable[Window]) -> Screen:
        screen = Screen(windows)
        screen.stops = tuple(stops)
        return screen
