"""The lowest totals of a round that has no finite table, for what needs no exact figure: logs and pictures."""

from fractions import Fraction

from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import StateGraph
from oddsverify.solver.policy import Parts
from oddsverify.solver.pruning import lattice_step
from oddsverify.solver.totals import Totals
from oddsverify.wagers.wager import TruncatedTable

_FEWEST, _WITH_CHOICES, _MOST = 64, 1024, 4096  # Totals followed, in steps.
_RARE = Fraction(1, 10**7)  # A tail this light is not worth following further.
_TOLERANCE = Fraction(1, 10**20)


def _sums(first: int, second: int, mask: int) -> int:
    """Sets of totals are bits. These are the sums of one total from each."""
    sums = 0
    while first:
        lowest = first & -first
        sums |= second * lowest
        first ^= lowest
    return sums & mask


def _possible(chain: StateGraph, parts: Parts, step: Fraction, length: int) -> list[int]:
    """The totals below `length` steps that can happen under some strategy."""
    mask = (1 << length) - 1

    def bit(amount: Fraction) -> int:
        return 1 << int(amount / step) if amount < length * step else 0

    found = {node: bit(pay.gross) for node, pay in chain.pays.items()}
    for part, _ in parts:
        found |= dict.fromkeys(part, 0)
        has_grown = True
        while has_grown:
            before = [found[node] for node in part]
            for node in part:
                won = bit(chain.wins.get(node, Fraction(0)))
                found[node] = _possible_from(chain, node, found, won, mask)
            has_grown = before != [found[node] for node in part]
    return [steps for steps in range(length) if found[0] >> steps & 1]


def _possible_from(chain: StateGraph, node: int, found: dict[int, int], won: int, mask: int) -> int:
    if node not in chain.wins:
        possible = 0
        for targets, _, _ in chain.moves[node]:
            for after in targets:
                possible |= found[after]
        return possible
    for after, count in chain.plays(node):
        copies = found[after]
        while count:  # By doubling.
            won = _sums(won, copies, mask) if count % 2 else won
            count //= 2
            copies = _sums(copies, copies, mask) if count else 0
    return won


def truncated(totals: Totals) -> TruncatedTable:
    length = _FEWEST
    while True:
        lowest = totals.lowest(length, _TOLERANCE)
        beyond = lowest.total - sum(lowest.weights)
        if length >= _MOST or beyond < _RARE * lowest.total:
            break
        length *= 2
    possible, weights = _possible(totals.chain, totals.parts, totals.step, length), dict(enumerate(lowest.weights))
    table = {steps * totals.step: max(1, weights.get(steps, 0)) for steps in possible}
    return TruncatedTable(totals.step, table | {length * totals.step: max(1, beyond)})


def truncated_under_choices(graph: StateGraph) -> TruncatedTable:
    """The odds are the player's doing, so this says only which totals can happen."""
    step = lattice_step(graph)
    possible = _possible(graph, ordered_parts(graph, is_known_to_end=True), step, _WITH_CHOICES)
    return TruncatedTable(step, {steps * step: 1 for steps in [*possible, _WITH_CHOICES]}, has_fixed_odds=False)
