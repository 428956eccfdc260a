"""How much work many rounds may take. Less work gives wider bounds or a refusal, and never wrong ones."""

import math
from fractions import Fraction
from typing import NamedTuple

from oddsverify.arithmetic.printing import brief
from oddsverify.errors import LimitError
from oddsverify.options import spelt

USUAL_LIMIT = 10**11  # So many steps take about 20 seconds.
_HOPELESS_LOAD = 100  # More would take tens of gigabytes or half an hour, so an error proposes no such limit.


class SumEffort(NamedTuple):
    """The limits on one sum. The defaults aim at nine digits, within a few seconds at worst."""

    exact_steps: int = 10**6  # The multiplications that an exact sum may take.
    negligible: float = 1e-16  # A chance or an amplitude this small is bounded, and not worked out.
    most_frequencies: int = 1 << 18
    most_terms: int = 10**7  # Frequencies times outcomes, in one pass.
    longest_fft: int = 1 << 23
    is_precise: bool = True  # Whether to prefer the more accurate way to find amplitudes to the quicker one.
    # If the two tables of a round give sums that differ by no more than this chance, only one sum is worked out.
    unimportant_difference: Fraction = Fraction(1, 10**11)


class WorkLimit(NamedTuple):
    """How much work play between walls may take, in `steps`. A step is one chance multiplied and added.

    An engine gives its *load*: the share that it takes of the usual limit on time, or of that on memory. More steps
    than `USUAL_LIMIT` raise both of those limits in proportion.
    """

    steps: int = USUAL_LIMIT

    @property
    def most_load(self) -> Fraction:
        """The greatest load that is allowed."""
        return Fraction(self.steps, USUAL_LIMIT)

    def check(self, load: Fraction, problem: str, remedy: str) -> None:
        """Raise `LimitError` if a `load` is too great, with the `problem`, a `remedy` and a limit that is enough."""
        if load > _HOPELESS_LOAD * max(self.most_load, Fraction(1)):
            raise self.error(problem, remedy)
        if load > self.most_load:
            # Twice the load leaves room for the walks that differ a little from this one, as its bounds need.
            raise self.error(problem, remedy, enough=10 ** len(str(math.ceil(2 * load * USUAL_LIMIT))))

    def error(self, problem: str, remedy: str, enough: int | None = None) -> LimitError:
        """Give the error for work that is past the limit, with the limit that is `enough` if that is known."""
        raising = f"give {spelt('limit', enough)}" if enough else f"raise {spelt('limit')}"
        return LimitError(
            f"{problem}, past the limit of {brief(self.steps)} steps: {remedy}, or {raising}", option="limit"
        )
