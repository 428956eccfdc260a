"""The figures that follow from a wager's others. `figure(name)` knows them, and `figures()` does not list them."""

from collections.abc import Iterable
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure, square_root
from oddsverify.arithmetic.printing import in_full
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.wagers.prizes import Prize, prizes_of
from oddsverify.wagers.wager import Wager

_OF_A_PRIZE = ("probability", "rtp", "share", "multiplier")


def derived_figure(wager: Wager, name: str, listed: Iterable[str]) -> Figure:
    """`listed` are the names of the wager's own figures, for the error if this is no name at all."""
    if name == "standard_deviation":
        return square_root(wager.figure("variance"))
    if name == "element_of_risk":
        return 1 - wager.figure("return_on_wagered")
    if isinstance(name, str) and name.startswith("prizes."):
        return _of_a_prize(wager, *name.removeprefix("prizes.").rpartition(".")[::2])
    raise unknown("figure", name, [*listed, "standard_deviation", "element_of_risk"])


def _of_a_prize(wager: Wager, prize: str, figure: str) -> Figure:
    if not (prizes := prizes_of(wager)) and wager.endings() is None:
        raise OddsError(f"there is no table of prizes to find {short_repr(prize)} in. {' '.join(wager.remarks)}")
    if figure not in _OF_A_PRIZE:
        raise unknown("figure of a prize", figure, _OF_A_PRIZE)
    by_name: dict[str, list[Prize]] = {}
    for row in prizes:
        by_name.setdefault(row.label or in_full(row.multiplier), []).append(row)
    if prize not in by_name:
        raise unknown("prize", prize, by_name)
    if figure != "multiplier":
        return sum((getattr(row, figure) for row in by_name[prize]), Fraction(0))
    if len({row.multiplier for row in by_name[prize]}) > 1:
        raise OddsError(f"the endings labelled {short_repr(prize)} pay several multipliers: give each its own label")
    return by_name[prize][0].multiplier
