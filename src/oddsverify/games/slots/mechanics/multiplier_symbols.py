"""`multiplier_symbols`: if any show, all that the spin pays is multiplied by their sum."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import positive
from oddsverify.counting.outcomes import label
from oddsverify.errors import short_repr
from oddsverify.games.slots.awards import Extras
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.keys import Keys, by_symbol
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Mechanic, ScreenInPlay, SpinLayout
from oddsverify.games.slots.screens import Face, Symbol


def multiplied_by(total: Fraction) -> Extras:
    """Give the extras of a spin whose multiplier symbols add up to a `total`. With none, it pays as usual."""
    return Extras(multiplier=total or Fraction(1), labels=(("multiplier_symbols", in_full(total)),))


@dataclass(frozen=True)
class MultiplierSymbols(Mechanic):
    """The symbols that multiply, with their `values`. Given the sum on each reel, the reels are independent again.

    If they `are_accumulated`, it leaves the spin as it is, and `Accumulate` does the multiplying.
    """

    keys = ("multiplier_symbols",)
    values: Mapping[Symbol, Fraction]
    are_accumulated: bool

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        given = by_symbol(keys["multiplier_symbols"], "multiplier_symbols", '{"X2": 2}')
        values = {symbol: positive(value, f"the multiplier of {short_repr(symbol)}") for symbol, value in given.items()}
        return cls(values, are_accumulated=keys.has("accumulate")) if values else None

    def sum_on_reel(self, face: Face) -> Fraction:
        """Add up the values of the symbols that one reel shows."""
        return sum((self.values[symbol] for symbol in face.counted if symbol in self.values), Fraction(0))

    def play(self, screen: ScreenInPlay) -> Iterable[tuple[ScreenInPlay, Fraction]]:
        if self.are_accumulated:
            return super().play(screen)
        total = sum(map(self.sum_on_reel, screen.faces), Fraction(0))
        return [(screen.adding(multiplied_by(total)), CERTAIN)]

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        """Split the mixture by the sum of the multiplier symbols that show, so that each part has one multiplier."""
        if self.are_accumulated:
            return super().reduce(mixture)
        return [(mixture.split_by_sum(self.sum_on_reel, multiplied_by), CERTAIN)]

    def symbols_with_roles(self) -> Iterable[Symbol]:
        return self.values

    def words(self) -> Iterator[str]:
        values = ", ".join(f"{label(symbol)} ({in_full(value)})" for symbol, value in self.values.items())
        if self.are_accumulated:
            yield f"The multiplier symbols are {values}."
        else:
            yield f"If any of {values} show, all that the spin pays is multiplied by their sum."
