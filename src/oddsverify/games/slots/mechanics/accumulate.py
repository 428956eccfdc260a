"""`accumulate`: the multiplier symbols of a spin that wins join a sum that lasts for the series.

Whether a spin wins is known only once it is paid, which is after all the mechanics have acted. So a spin is counted
*bare*: nothing is multiplied, and its award notes the multiplier symbols that show. `accumulating` does the rest.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import NO_AWARD, Award, Extras
from oddsverify.games.slots.engines.mixture import Count, Mixture
from oddsverify.games.slots.engines.symbol_sums import SymbolSum
from oddsverify.games.slots.keys import Keys
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, CountingMechanic, Mechanic, ScreenInPlay, SpinLayout
from oddsverify.games.slots.mechanics.multiplier_symbols import MultiplierSymbols, multiplied_by
from oddsverify.games.slots.paying.scatters import CountOf
from oddsverify.games.slots.screens import Symbol
from oddsverify.options import switch

ACCUMULATE = "accumulate"


def _note_of_symbols(values: Mapping[Fraction, int], count: int) -> Award:
    """Give the award that notes the sum of so many symbols, each of which draws one of some values by its weight."""
    return Award(notes=((ACCUMULATE, SymbolSum.of(values, count)),)) if count else NO_AWARD


@dataclass(frozen=True)
class Accumulate(Mechanic):
    """The `symbols` that add up, and the sum that a series has `carried` to this spin. With None the spin is bare."""

    keys = (ACCUMULATE,)
    is_of_a_series = True
    symbols: MultiplierSymbols
    carried: Fraction | None = Fraction(0)

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        if keys[ACCUMULATE] is None or not switch(ACCUMULATE, keys[ACCUMULATE]):
            return None
        symbols = MultiplierSymbols.read(keys, layout)
        if not symbols:  # Another entry of a `one_of` may have some, so the series still needs the memory.
            keys.doubt_unused(ACCUMULATE, "there are no multiplier_symbols: give those, or leave accumulate out")
        elif keys["max_plays"] == 1:
            keys.doubt_unused(ACCUMULATE, "max_plays allows no second spin: raise that, or leave accumulate out")
        return cls(symbols or MultiplierSymbols(values={}, are_accumulated=True))

    def first_memory(self) -> Distribution[Hashable]:
        return Distribution([Fraction(0)])

    @property
    def memory_changes(self) -> bool:
        return True

    @property
    def carries_a_multiplier(self) -> bool:
        return True

    def recalling(self, memory: Any) -> Self:
        return replace(self, carried=memory)

    def _extras(self, total: Fraction) -> Extras:
        """Give the extras of a spin whose multiplier symbols add up to a `total`."""
        if self.carried is None:
            return Extras(award=_note_of_symbols({total: 1}, count=1)) if total else Extras()
        extras = multiplied_by(total)
        return extras._replace(multiplier=self.carried + total) if total else extras

    def play(self, screen: ScreenInPlay) -> Iterable[tuple[ScreenInPlay, Fraction]]:
        total = sum(map(self.symbols.sum_on_reel, screen.faces), Fraction(0))
        return [(screen.adding(self._extras(total)), CERTAIN)]

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        return [(mixture.split_by_sum(self.symbols.sum_on_reel, self._extras), CERTAIN)]

    def words(self) -> Iterator[str]:
        yield "If a spin wins, the values of its multiplier symbols join a sum that lasts for the series."
        yield "That whole sum then multiplies all that the spin pays, but only if the spin shows such a symbol."


class NotedSymbols(CountingMechanic):
    """Notes how many of each multiplier symbol the screen of a bare tumbling spin shows.

    `values` has what each symbol may be worth, since one that comes from `becomes` has yet to make its draw.
    """

    def __init__(self, values: Mapping[Symbol, Distribution[Fraction]], reels: int) -> None:
        self._symbols = tuple(values)
        self.counts = tuple(
            Count((CountOf(symbol),) * reels, partial(_note_of_symbols, draw)) for symbol, draw in values.items()
        )

    def counts_by_symbol(self) -> Iterable[tuple[Symbol, Count]]:
        return zip(self._symbols, self.counts, strict=True)
