"""A hold and win as plays. A coin's value has no bearing on what follows, so each coin is a play of its own."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial

from oddsverify.errors import OddsError
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.rounds.plays import ListedPlay, Play, Row

_NOTHING, _CERTAIN = Fraction(0), Fraction(1)


class Respins:
    def __init__(self, name: str, hold: HoldAndWin, total_bet: Fraction) -> None:
        self._name, self._hold, self._total_bet = name, hold, total_bet
        self._coin = ListedPlay(name, self._values)
        self.start, self._respin, self._end = cache(self._start), cache(self._respin_at), cache(self._end_with)

    def _start(self, coins: int) -> Play:
        if coins > self._hold.cells:
            problem = f"the hold and win {self._name!r} can be awarded with {coins} coins"
            raise OddsError(f"{problem}, but has only the {self._hold.cells} cells of the paid spin's screen")
        first = self._respin(coins, self._hold.respins)
        return ListedPlay(self._name, lambda: iter([(_NOTHING, ((first, 1),), _CERTAIN)]), plays=1)

    def _respin_at(self, coins: int, left: int) -> Play:
        if not left or coins == self._hold.cells:
            return self._end(coins)
        return ListedPlay(self._name, partial(self._landings, coins, left))

    def _landings(self, coins: int, left: int) -> Iterator[Row]:
        landing = self._hold.new_coins(self._hold.cells - coins)
        for new, weight in landing.items():
            after = self._respin(coins + new, self._hold.respins if new else left - 1)
            yield _NOTHING, ((after, 1),), Fraction(weight, landing.total)

    def _end_with(self, coins: int) -> Play:
        full = self._hold.full * self._total_bet if coins == self._hold.cells else _NOTHING
        row = full, ((self._coin, coins),) if coins else (), _CERTAIN
        return ListedPlay(self._name, lambda: iter([row]), labels=(("coins", str(coins)),))

    def _values(self) -> Iterator[Row]:
        values = self._hold.values
        return ((pay.gross * self._total_bet, (), Fraction(weight, values.total)) for pay, weight in values.items())
