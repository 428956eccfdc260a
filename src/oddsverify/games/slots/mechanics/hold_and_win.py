"""`hold`: a feature in which coins stay, and each new one sets the respins back."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Self

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import amount, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError, check_known, errors_about, short_repr, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.game import Game
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.mixture import Count
from oddsverify.games.slots.keys import Keys, mapping, read_symbol
from oddsverify.games.slots.mechanics.mechanic import CountingMechanic, SpinLayout
from oddsverify.games.slots.paying.scatters import CountOf
from oddsverify.games.slots.screens import Symbol
from oddsverify.wagers.base import prizes_of
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.wager import Wager, fixed_odds, has_raises

_NEEDED_KEYS = ("coin", "respins", "lands", "values")
_COMBINES = ("multiply", "add")


def coin_note(coin: Symbol) -> Hashable:
    """Give the name of an award's note that says how many of a coin the screen showed."""
    return "coins", coin


def _note_of_coins(coin: Symbol, count: int) -> Award:
    """Give an award of no plays, which only tells a hold and win with how many coins it would start."""
    return Award(notes=((coin_note(coin), count),))


class Coins(CountingMechanic):
    """Counts the coins on every spin that may award plays, since those plays may be of a hold and win."""

    def __init__(self, coins: tuple[Symbol, ...], reels: int) -> None:
        self._coins = coins
        self.counts = tuple(Count((CountOf(coin),) * reels, partial(_note_of_coins, coin)) for coin in coins)

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        may_award = keys["triggers"] or keys["effect"] or keys["meter"] or layout.paying.may_award
        return cls(layout.coins, len(layout.heights)) if layout.coins and may_award else None

    def counts_by_symbol(self) -> Iterable[tuple[Symbol, Count]]:
        return zip(self._coins, self.counts, strict=True)


def _check_is_one_key(key: Any, weight: Any) -> None:
    """Raise `OddsError` for an entry like {"0": {"5": 3}}, which is how TOML reads `0.5 = 3`."""
    if isinstance(weight, Mapping):
        meant = f"{key}.{next(iter(weight), '')}"
        raise OddsError(f'TOML takes the bare key {meant} for two keys: write it in quotes, as "{meant}"')


def _read_value_table(given: Mapping[Any, Any]) -> Distribution[Pay]:
    """Read a coin's values from a mapping of total bets to weights."""
    weights: Counter[Pay] = Counter()
    for value, weight in given.items():
        _check_is_one_key(value, weight)
        pay = value if isinstance(value, Pay) else Pay(amount(value, "a coin's value"))
        if pay in weights:
            raise OddsError(f"the value {in_full(pay.gross)} stands twice: give it once, with all its weight")
        weights[pay] = whole(weight, f"the weight of the value {in_full(pay.gross)}")
    return Distribution(+weights)  # The + drops the values whose weight is 0.


def _read_values(given: Any) -> Distribution[Pay]:
    """Read a coin's values, from a mapping, a bet of cost 1, or a game that has one such bet."""
    if isinstance(given, Mapping):
        return _read_value_table(given)
    if isinstance(given, Game) and len(given.bets) == 1:
        (given,) = given.bets.values()
    if not isinstance(given, Wager):
        raise OddsError(f"give total bets with their weights, like {{1: 9, 5: 1}}, or a Bet, not {short_repr(given)}")
    fixed_odds(given, "a coin's value")  # This raises for a wager that has no finite table of odds.
    if has_raises(given) or given.cost != 1:
        raise OddsError("the bet pays a coin's value in total bets, so it has no cost of its own and no raises")
    weights: Counter[Pay] = Counter()
    first_side, *_ = given.sides().values()
    for prize in prizes_of(first_side):
        weights[Pay(prize.multiplier, label=prize.label)] += prize.weight or 0
    return Distribution(+weights)


def _read_multipliers(keys: Mapping[str, Any]) -> dict[Fraction, int]:
    """Read the `multipliers` of a hold, with the weight of each that can be drawn, and check its `combine`."""
    given = mapping(keys.get("multipliers"), "multipliers", "{2: 3, 5: 1}")
    if not given:
        if "combine" in keys:
            raise OddsError("hold has combine, but no multipliers to combine: give them, like {2: 3, 5: 1}")
        return {}
    if "combine" not in keys:
        raise OddsError('say how the multipliers of several coins combine: combine is "multiply" or "add"')
    if keys["combine"] not in _COMBINES:
        raise unknown("way to combine multipliers", keys["combine"], _COMBINES)
    if not isinstance(keys["values"], Mapping):  # A bet or a table may have chances, or weights on another scale.
        problem = "the weights of multipliers stand beside those of values, which a bet or a table does not settle"
        raise OddsError(f"{problem}: write the values out with their weights, like {{1: 9, 5: 1}}")
    weights = {}
    for number, weight in given.items():
        _check_is_one_key(number, weight)
        times = amount(number, "a coin's multiplier")
        if times < 1:
            raise OddsError(f"a coin's multiplier must be 1 or more, not {in_full(times)}")
        if times in weights:
            raise OddsError(f"the multiplier {in_full(times)} stands twice: give it once, with all its weight")
        weights[times] = whole(weight, f"the weight of the multiplier {in_full(times)}")
    return {times: weight for times, weight in weights.items() if weight}


@dataclass(frozen=True)
class HoldAndWin:
    """The rules of a hold and win, on a screen of so many `cells`. The other fields are its keys.

    Amounts are in total bets. Those of the `values` that have labels are jackpots. The weights of the `multipliers`
    stand beside those of the values.
    """

    coin: Symbol
    respins: int
    lands: Fraction
    values: Distribution[Pay]
    full: Fraction
    cells: int
    multipliers: Mapping[Fraction, int]
    multipliers_add: bool

    @property
    def total_weight(self) -> int:
        """The weight of all that a coin can be: a value or a multiplier."""
        return self.values.total + sum(self.multipliers.values())

    @property
    def chance_of_multiplier(self) -> Fraction:
        """The chance that one coin multiplies, and so has no value."""
        return 1 - Fraction(self.values.total, self.total_weight)

    def new_coins(self, empty: int) -> Distribution[int]:
        """Give the binomial distribution of the number of coins that land on so many `empty` cells in one respin."""
        hit = self.lands.numerator
        miss = self.lands.denominator - hit
        weights = {new: math.comb(empty, new) * hit**new * miss ** (empty - new) for new in range(empty + 1)}
        return Distribution({new: weight for new, weight in weights.items() if weight})

    def words(self) -> Iterator[str]:
        """Yield its rules as sentences, for the sheet."""
        yield f"It starts with as many coins as the screen that awarded it shows of {label(self.coin)}."
        yield "If it is bought, the number of coins is drawn as among the paid spins that award it."
        yield f"On each respin, each of the {self.cells} cells that is empty gets a coin with the chance {self.lands}."
        yield f"It has {self.respins} respins, and any new coin sets the count back to that."
        yield "At the end each coin pays a value that is drawn by the weights above."
        if self.multipliers:
            together = "sum" if self.multipliers_add else "product"
            yield f"A coin that is drawn as a multiplier pays nothing. The {together} of those multiplies the values."
        if self.full and self.multipliers:
            yield f"A full screen adds {in_full(self.full)} total bets, which are not multiplied."
        elif self.full:
            yield f"A full screen adds {in_full(self.full)} total bets."


def read_hold(feature: Mapping[str, Any], cells: int | None) -> HoldAndWin:
    """Read a feature whose key is `hold`. `cells` is the size of the paid spin's screen, or None if that varies."""
    if others := [key for key in feature if key != "hold"]:
        raise OddsError(f"a hold and win has the one key hold, so it cannot have {others[0]} too")
    keys = mapping(feature["hold"], "hold", '{"coin": "C", "respins": 3, "lands": "1/20", "values": {1: 9, 5: 1}}')
    check_known("key", keys, (*_NEEDED_KEYS, "full", "multipliers", "combine"))
    if missing := [key for key in _NEEDED_KEYS if key not in keys]:
        raise OddsError(f"hold has no {missing[0]}: it needs {', '.join(_NEEDED_KEYS)}")
    if cells is None:
        raise OddsError("a hold and win has the cells of the paid spin's screen, so that needs one fixed size")
    lands = amount(keys["lands"], "lands")
    if lands > 1:
        raise OddsError(f'lands is a chance, such as "1/20", but is {in_full(lands)}')
    with errors_about("values"):
        values = _read_values(keys["values"])
    return HoldAndWin(
        coin=read_symbol(keys["coin"], "the coin"),
        respins=whole(keys["respins"], "respins", 1),
        lands=lands,
        values=values,
        full=amount(keys.get("full", 0), "full"),
        cells=cells,
        multipliers=FrozenDict(_read_multipliers(keys)),
        multipliers_add=keys.get("combine") == "add",
    )
