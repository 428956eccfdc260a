"""A pay table whose counts were written as ranges, such as 8-9. Each mode that uses it checks them for itself."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from oddsverify.errors import Place, error_at, short_repr


class CountRange(NamedTuple):
    """The counts of a `symbol`, from `low` to `high` inclusive, for which one prize was written."""

    symbol: str
    low: int
    high: int


class PaysWithRanges(dict[str, dict[int, Fraction]]):
    """The prizes by symbol and least count, and the `ranges` among those counts, from the table at `place`."""

    def __init__(self, pays: Mapping[str, dict[int, Fraction]], ranges: Iterable[CountRange], place: Place) -> None:
        super().__init__(pays)
        self._ranges = list(ranges)
        self._place = place

    def has_range_up_to(self, symbol: object, count: int) -> bool:
        """Say whether one of a symbol's prizes was written for a range that ends at this count."""
        return any(written.symbol == symbol and written.high == count for written in self._ranges)

    def check_ranges(self, most: int) -> None:
        """Raise `OddsError` unless each range ends where its prize does.

        A prize holds up to the next one, or to the `most` of a symbol that can win.
        """
        for symbol, low, high in self._ranges:
            if symbol not in self:  # A variant of the slot has dropped it.
                continue
            last = min((count - 1 for count in self[symbol] if count > low), default=most)
            if min(last, most) != min(high, most):  # Counts above the most never occur, so they need not agree.
                problem = f"the prize for {low}-{high} of {short_repr(symbol)} would hold up to {last}"
                raise error_at(self._place, f"{problem}: make the ranges meet, with 0 for counts that pay nothing")
