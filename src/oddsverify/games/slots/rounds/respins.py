"""A hold and win as plays.

A respin's state is the number of coins and of respins left. A coin's value has no bearing on what follows, so the
values are drawn at the end, each by a play of its own. Where some coins multiply, they are all drawn together.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial

from oddsverify.errors import OddsError
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.rounds.multiplied_coins import CoinDraws, MultipliedCoins
from oddsverify.games.slots.rounds.plays import NO_PLAYS, Branch, Following, ListedPlay, SlotPlay

_NOTHING = Fraction(0)


class Respins:
    """Makes the plays of the hold and win called `name`. `start(coins)` gives the first, for so many coins held."""

    def __init__(self, name: str, hold: HoldAndWin, total_bet: Fraction, limit: int) -> None:
        self._name = name
        self._hold = hold
        self._total_bet = total_bet
        self._coin = ListedPlay(name, self._coin_values)
        self._draws = CoinDraws(hold, total_bet, limit) if hold.multipliers else None
        # Plays are told apart by identity, so each is made only once.
        self.start = cache(self._new_start)
        self._respin = cache(self._new_respin)
        self._payout = cache(self._new_payout)

    def _new_start(self, coins: int) -> SlotPlay:
        """Make the step that counts as one play of the feature. Raises `OddsError` if the coins cannot fit."""
        if coins > self._hold.cells:
            problem = f"the hold and win {self._name!r} can be awarded with {coins} coins"
            raise OddsError(f"{problem}, but has only the {self._hold.cells} cells of the paid spin's screen")
        first_respin = self._respin(coins, self._hold.respins)
        branch = Branch(_NOTHING, ((first_respin, 1),))
        return ListedPlay(self._name, lambda: [branch], plays=1)

    def _new_respin(self, coins: int, respins_left: int) -> SlotPlay:
        if not respins_left or coins == self._hold.cells:
            return self._payout(coins)
        return ListedPlay(self._name, partial(self._landings, coins, respins_left))

    def _landings(self, coins: int, respins_left: int) -> Iterator[Branch]:
        """Yield a branch for each number of new coins. Any new coin resets the respins."""
        landings = self._hold.new_coins(self._hold.cells - coins)
        for new_coins, weight in landings.items():
            respins = self._hold.respins if new_coins else respins_left - 1
            next_respin = self._respin(coins + new_coins, respins)
            yield Branch(_NOTHING, ((next_respin, 1),), Fraction(weight, landings.total))

    def _new_payout(self, coins: int) -> SlotPlay:
        """Make the last step, which pays for a full screen and leads to the draws of the coins."""
        prize = self._hold.full * self._total_bet if coins == self._hold.cells else _NOTHING
        branch = Branch(prize, self._draws_of(coins))
        return ListedPlay(self._name, lambda: [branch], labels=(("coins", str(coins)),))

    def _draws_of(self, coins: int) -> Following:
        """Give the plays that draw what so many coins pay."""
        if not coins:
            return NO_PLAYS
        if self._draws is None:
            return ((self._coin, coins),)
        return ((MultipliedCoins(self._name, self._draws, coins), 1),)

    def _coin_values(self) -> Iterator[Branch]:
        values = self._hold.values
        for pay, weight in values.items():
            yield Branch(pay.gross * self._total_bet, NO_PLAYS, Fraction(weight, values.total))
