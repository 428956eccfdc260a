"""What one play of a hold and win gives: its coins, its full screen, and each value that a coin can have."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction

from oddsverify.arithmetic.printing import in_full
from oddsverify.games.slots.engines.counting import Share
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.sheet.names import FigureName
from oddsverify.wagers.payouts import Pay

FinalCoins = Mapping[int, Fraction]  # The chance of each number of coins with which a play ends.


def name_of_value(feature: str, value: Pay) -> FigureName:
    """Give the start of the names of a coin's figures, which go by its label, or else by its amount."""
    start = FigureName.of_mode(feature).then("values")
    return start.then_given(value.label) if value.label else start.then(in_full(value.gross))


def mean_coins(final_coins: FinalCoins) -> Fraction:
    """Give the number of coins with which a play ends, on average."""
    return sum((coins * chance for coins, chance in final_coins.items()), Fraction(0))


def chance_of_any(final_coins: FinalCoins, chance_of_one: Fraction) -> Fraction:
    """Give the chance that a play ends with at least one coin of some kind, from the chance that one coin is of it."""
    return 1 - sum((chance * (1 - chance_of_one) ** coins for coins, chance in final_coins.items()), Fraction(0))


def hold_shares(
    feature: str, hold: HoldAndWin, final_coins: FinalCoins, total_bet: Fraction
) -> dict[FigureName, Share]:
    """Give the chance and the credits, in one play, of a full screen and of each value.

    A value's chance is that of at least one coin with it. Values that share a label count as one. Its credits are
    those before any coins multiply it.
    """
    chance_of_full = final_coins.get(hold.cells, Fraction(0))
    shares = {FigureName.of_mode(feature).then("full"): Share(chance_of_full, chance_of_full * hold.full * total_bet)}
    weights: Counter[FigureName] = Counter()
    credits_per_coin: defaultdict[FigureName, Fraction] = defaultdict(Fraction)
    for value, weight in hold.values.items():
        name = name_of_value(feature, value)
        weights[name] += weight
        credits_per_coin[name] += value.gross * total_bet * Fraction(weight, hold.total_weight)
    for name, weight in weights.items():
        chance = chance_of_any(final_coins, Fraction(weight, hold.total_weight))
        shares[name] = Share(chance, mean_coins(final_coins) * credits_per_coin[name])
    return shares
