"""The return of a bet as a formula in its prizes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.reading import positive
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, short_repr
from oddsverify.wagers.pay_tables import paying, wagered_on
from oddsverify.wagers.payouts import Pay, multiplier


def rtp_formula(outcomes: Distribution[Any], pays: Callable[[Any], Any] | Mapping[Any, Any], cost: Any = 1) -> Any:
    """The return as a sympy expression. `outcomes`, `pays` and `cost` are as in `Bet`, and may hold symbols.

    Raises `OddsError` for a prize that is no number or expression.

    >>> import sympy
    >>> rtp_formula(Distribution(range(1, 7)), {6: sympy.Symbol("x"), 5: "1 to 1"})
    x/6 + 1/3
    """
    import sympy

    def formula(value: Any, read: Callable[[Any], Fraction]) -> Any:
        if not isinstance(value, sympy.Expr) or value.is_Rational:
            return sympy.Rational(read(value))
        if value.atoms(sympy.Float):
            raise OddsError(f"{short_repr(value)} holds a float, which is not exact: use sympy.Rational")
        return value

    price = formula(cost, lambda value: positive(value, "the cost"))
    # "4 to 1" is refused at any cost but 1, and so at a cost that is still a symbol.
    known_cost = Fraction(int(price.p), int(price.q)) if price.is_Rational else Fraction(0)
    terms = []
    all_written = paying(outcomes, pays)
    for outcome, written in zip(outcomes, all_written, strict=True):
        gross = written.gross if isinstance(written, Pay) else written
        returned = formula(gross, lambda value: multiplier(value, known_cost))
        if wagered := wagered_on(outcome, written, known_cost):
            returned -= sympy.Rational(wagered) - price
        terms.append(outcomes[outcome] * returned)
    return sympy.Add(*terms) / outcomes.total / price
