"""The total of several independent copies of one draw."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from oddsverify.arithmetic.printing import brief
from oddsverify.errors import LimitError


def add_copies(counts: Mapping[Fraction | int, int], copies: int, limit: int) -> dict[Fraction | int, int]:
    possible = {value: count for value, count in counts.items() if count}
    low = min(possible)
    scale = math.lcm(*(value.denominator for value in possible))
    step = math.gcd(*(int((value - low) * scale) for value in possible)) or 1
    terms = {int((value - low) * scale) // step: count for value, count in possible.items()}
    span, choices = max(terms) * copies + 1, math.comb(copies + len(terms) - 1, min(copies, len(terms) - 1))
    bits = min(span, choices) * max(64, copies * (sum(terms.values()) - 1).bit_length())
    if bits > limit:
        raise LimitError(
            f"the sum of {copies:,} copies may take {brief(bits)} bits, past the limit of {limit:,}: raise limit=",
            option="limit",
        )
    sums = _dense_power(terms, copies) if span <= 4 * choices else _sparse_power(terms, copies)
    if scale == 1:
        return {int(low) * copies + at * step: count for at, count in sums}
    return {low * copies + Fraction(at * step, scale): count for at, count in sums}


def _dense_power(terms: Mapping[int, int], power: int) -> list[tuple[int, int]]:
    # For Q = P^n, P·Q' = n·P'·Q gives each coefficient from the earlier ones (J. C. P. Miller). The division is exact.
    rest = sorted(terms.items())[1:]
    found = [terms[0] ** power]
    for k in range(1, max(terms) * power + 1):
        found.append(
            sum((at * (power + 1) - k) * count * found[k - at] for at, count in rest if at <= k) // (k * terms[0])
        )
    return [(at, count) for at, count in enumerate(found) if count]


def _sparse_power(terms: Mapping[int, int], power: int) -> list[tuple[int, int]]:
    sums = Counter({0: 1})
    for _ in range(power):
        before, sums = sums, Counter()
        for total, ways in before.items():
            for at, count in terms.items():
                sums[total + at] += ways * count
    return sorted(sums.items())
