"""The ways in which several three-card hands can share cards, with their Möbius weights.

A pattern is a sorted tuple with one number for each distinct card: the set, as bits, of the hands that hold it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations

Pattern = tuple[int, ...]

_canonical: dict[Pattern, Pattern] = {}


def members(hands: int) -> list[int]:
    return [hand for hand in range(hands.bit_length()) if hands >> hand & 1]


def renumbered(holders: int, order: Sequence[int]) -> int:
    return sum(1 << new for new, old in enumerate(order) if holders >> old & 1)


@cache
def _renamings(hands: int) -> list[list[int]]:
    return [[renumbered(holders, order) for holders in range(1 << hands)] for order in permutations(range(hands))]


def canonical(pattern: Pattern) -> Pattern:
    """The same pattern for every numbering of the hands."""
    if pattern not in _canonical:
        alike = {tuple(sorted(map(rename.__getitem__, pattern))) for rename in _renamings(max(pattern).bit_length())}
        _canonical.update(dict.fromkeys(alike, min(alike)))
    return _canonical[pattern]


@cache
def patterns(hands: int) -> dict[Pattern, int]:
    """Weights such that, summed over the patterns, weight × (deals that share at least those cards) counts the
    deals that share none. Deals here give each hand's cards in order.
    """
    if not hands:
        return {(): 1}
    new = 1 << hands - 1
    found: Counter[Pattern] = Counter()
    for pattern, weight in patterns(hands - 1).items():
        for shared in range(4):
            for chosen in combinations(range(len(pattern)), shared):
                grown = [holders | new if at in chosen else holders for at, holders in enumerate(pattern)]
                # The Möbius function of a block of d is (-1)**(d - 1) * (d - 1)!, so joining it multiplies by -d.
                joining = math.prod(-pattern[at].bit_count() for at in chosen)
                found[canonical(tuple(sorted(grown + [new] * (3 - shared))))] += weight * joining * math.perm(3, shared)
    return dict(found)


def components(pattern: Pattern) -> list[Pattern]:
    """The connected parts of a pattern, each canonical."""
    groups: list[int] = []
    for holders in pattern:
        joined = holders | sum(group for group in groups if group & holders)
        groups = [group for group in groups if not group & holders] + [joined]
    parts = ([renumbered(holders, members(group)) for holders in pattern if holders & group] for group in groups)
    return [canonical(tuple(sorted(part))) for part in parts]
