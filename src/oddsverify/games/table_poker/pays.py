"""How each bet is settled, and what a whole round pays.

The player's strength and the qualifier cut the dealer's hands into four *bands*, numbered from the weakest. A *step*
is a range of the player's strengths that no ladder and no qualifier tells apart. A round that comes to the showdown is
paid by its step, its band and the amount raised.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from oddsverify.arithmetic.reading import amount
from oddsverify.errors import OddsError, check_known, errors_about, short_repr
from oddsverify.games.poker.variants import VariantRanking
from oddsverify.games.table_poker.betting import Amount
from oddsverify.games.table_poker.ladders import HandLadder, read_ladder
from oddsverify.wagers.payouts import Pay, multiplier

UNQUALIFIED = "unqualified"
DEFAULT_TERMS = {"win": "1 to 1", "tie": "push", "lose": "lose"}

BetTerms = Mapping[str, HandLadder[Fraction]]  # The gross multipliers of a bet, under the keys that settle it.

_WORDS = {"push": Fraction(1), "lose": Fraction(0)}


class DealerBand(NamedTuple):
    """Some of the dealer's hands: the `result` for the player if they are compared, and whether they qualify."""

    result: str
    qualifies: bool


_NO_DEALER = (DealerBand("win", True),)
_BELOW_THE_QUALIFIER = (
    DealerBand("win", False),
    DealerBand("tie", False),
    DealerBand("lose", False),
    DealerBand("lose", True),
)
_FROM_THE_QUALIFIER = (
    DealerBand("win", False),
    DealerBand("win", True),
    DealerBand("tie", True),
    DealerBand("lose", True),
)


def read_multiplier(given: Any) -> Fraction:
    """Return a gross multiplier, from a number, from odds, or from "push" or "lose"."""
    if isinstance(given, str) and given in _WORDS:
        return _WORDS[given]
    try:
        return multiplier(given)
    except OddsError as error:
        raise OddsError(f'{error} (a bet pays odds such as "2 to 1", a gross multiplier, "push" or "lose")') from None


def is_net_odds(given: object) -> bool:
    """Return whether a prize is written like "4 to 1" or "4:1", with the stake paid on top."""
    return isinstance(given, str) and re.search("to|:", given, re.IGNORECASE) is not None


def read_bonus(given: Any) -> Fraction:
    """Return the antes that a bonus adds. Pay tables print a bonus of 4 as "4 to 1", so that is 4 too."""
    if is_net_odds(given):
        return multiplier(given) - 1
    try:
        return amount(given, "the number of antes")
    except OddsError as error:
        raise OddsError(f'{error} (a bonus has no stake of its own: to add 4 antes, write 4 or "4 to 1")') from None


def read_terms(given: object, ranking: VariantRanking) -> BetTerms:
    """Return how a bet is settled, with the defaults filled in. Raises `OddsError` for an unknown key."""
    if not isinstance(given, Mapping):
        raise OddsError(
            f'a bet is a mapping such as {{"win": "2 to 1"}}, or {{}} for even money, not {short_repr(given)}'
        )
    check_known("key of a bet", given, [*DEFAULT_TERMS, UNQUALIFIED])
    terms = {}
    for key, pays in {**DEFAULT_TERMS, **given}.items():
        with errors_about(key):
            terms[key] = read_ladder(pays, read_multiplier, ranking)
    return terms


@dataclass(frozen=True)
class RoundPays:
    """What a round pays. `qualifier` is a strength, and is 0 if the dealer always qualifies.

    `repricings` turn the multiplier that is due into the one that is really paid, one after another.
    """

    antes: Mapping[str, BetTerms]
    raises: BetTerms
    bonus: HandLadder[Fraction]
    qualifier: int
    has_dealer: bool
    repricings: Sequence[Callable[[Fraction], Fraction]] = ()

    @property
    def steps(self) -> list[int]:
        """The strength at which each step starts."""
        ladders = [ladder for terms in (*self.antes.values(), self.raises) for ladder in terms.values()]
        starts = {strength for ladder in (*ladders, self.bonus) for strength in ladder.strengths}
        return sorted({*starts, self.qualifier})

    def of_fold(self, raised: Amount) -> Pay:
        """Return the ending of a player who has raised so much and then folds."""
        return Pay(0, wagered=len(self.antes) + raised)

    def of_showdowns(self, raised: Amount) -> list[list[Pay]]:
        """Return the endings of a player who has raised so much, in a list for each step with one for each band."""
        return [[self._of_showdown(step, band, raised) for band in self._bands(step)] for step in self.steps]

    def _bands(self, strength: int) -> Sequence[DealerBand]:
        if not self.has_dealer:
            return _NO_DEALER
        return _BELOW_THE_QUALIFIER if strength < self.qualifier else _FROM_THE_QUALIFIER

    def _of_showdown(self, strength: int, band: DealerBand, raised: Amount) -> Pay:
        def paid(terms: BetTerms) -> Fraction:
            is_compared = band.qualifies or UNQUALIFIED not in terms
            return terms[band.result if is_compared else UNQUALIFIED].at(strength)

        gross = sum(map(paid, self.antes.values())) + raised * paid(self.raises) + self.bonus.at(strength)
        for repriced in self.repricings:
            gross = repriced(gross)
        return Pay(gross, wagered=len(self.antes) + raised)


def net_win(pay: Pay) -> Fraction:
    """Return what an ending pays, less all that was wagered."""
    return pay.gross - (pay.wagered or 0)
