"""All that a round pays, in a chain with Wins. Each figure is worked out when it is first asked for."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import Figure, between
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.solver import pruning
from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import LIMIT, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.solver.policy import Parts, Policy, gross_prizes
from oddsverify.solver.series import LowestTotals, lowest_totals
from oddsverify.wagers.payouts import Pay

_MOST_BITS = 1 << 20  # A chance with a longer denominator is given as bounds.
_WORK_PER_STATE = 10  # For each state that limit= allows: pairs of totals added, or words of weight made.


class _OutOfReach(Exception):
    """A chance is no fraction, or too long a one."""


def _chances(chain: StateGraph, parts: Parts, at_pays: Mapping[int, bool], counted: Mapping[int, set[int]]) -> Fraction:
    """The chance that every play ends well, where `at_pays` says which do. A state counts only its `counted` leads."""
    chance = {node: Fraction(is_good) for node, is_good in at_pays.items()}
    for part, loops in parts:
        if pruning.branches_in(chain, part):
            raise _OutOfReach
        inside, rows, constants = set(part), {}, {}
        for node in part:
            if node in chain.wins:
                powers = [(chance[after], count) for after, count in chain.plays(node) if after not in inside]
                if sum(count * base.denominator.bit_length() for base, count in powers if base != 1) > _MOST_BITS:
                    raise _OutOfReach
                known = math.prod((base**count for base, count in powers), start=Fraction(1))
                rows[node] = {after: known for after, _ in chain.plays(node) if after in inside}
                constants[node] = Fraction(0) if rows[node] else known
            else:
                leads = chain.chances(node)
                rows[node] = {after: leads[after] for after in leads.keys() & inside}
                outside = counted.get(node, leads.keys()) - inside
                constants[node] = sum((leads[after] * chance[after] for after in outside), Fraction(0))
        chance |= fixed_point(rows, constants, chain.limit) if loops else constants
    return chance[0]


class Totals:
    def __init__(self, chain: StateGraph, digits: int) -> None:
        self.digits = digits
        self.chain = pruning.cut_down_to(chain, pruning.can_pay(chain))
        self.step = pruning.lattice_step(self.chain)
        self.parts = ordered_parts(self.chain, is_known_to_end=True)
        gaining = pruning.gaining_node(self.chain, self.parts)
        self.why_endless = None if gaining is None else f"{short_repr(chain.nodes[gaining])} can come again and again"

    @cached_property
    def _means(self) -> Policy:
        return Policy(self.chain, self.parts, gross_prizes(self.chain))

    @property
    def mean(self) -> Fraction:
        return self._means.value(0)

    @cached_property
    def variance(self) -> Fraction:
        """Independent plays add their variances, and each turn of chance adds that of the means that it may lead to."""
        mean, added = self._means.value, {}
        for part, _ in self.parts:
            for node in set(part) - self.chain.wins.keys():
                squares = sum(chance * mean(after) ** 2 for after, chance in self.chain.chances(node).items())
                added[node] = squares - mean(node) ** 2
        return Policy(self.chain, self.parts, added).value(0)

    def lowest(self, length: int, tolerance: Fraction) -> LowestTotals:
        return lowest_totals(self.chain, self.parts, length, tolerance)

    @cached_property
    def hit_rate(self) -> Figure:
        sure = set(range(len(self.chain.nodes))) - pruning.can_miss(self.chain)
        missing = pruning.ended_at(self.chain, dict.fromkeys(sure, Pay(1)))
        misses = {node: not pay.gross for node, pay in missing.pays.items()}
        try:
            return 1 - _chances(missing, ordered_parts(missing, is_known_to_end=True), misses, {})
        except _OutOfReach:
            lowest = self.lowest(1, Fraction(1, 4 * 10**self.digits))
            near = 1 - lowest.chance
            return between(max(near - lowest.error, Fraction(0)), min(near + lowest.error, Fraction(1)), self.digits)

    def _need_bound(self, figure: str) -> None:
        if self.why_endless:
            raise OddsError(f"there is no {figure}, as {self.why_endless}: cap the round with settled(stake, cap=...)")

    def _exits(self, part: list[int]) -> set[int]:
        return {after for node in part for after in self.chain.moves[node][0][0]}.difference(part)

    @cached_property
    def _tops(self) -> dict[int, Fraction]:
        self._need_bound("top prize")
        chain = self.chain
        tops = {node: pay.gross for node, pay in chain.pays.items()}
        for part, loops in self.parts:
            if part[0] in chain.wins and not loops:
                tops[part[0]] = chain.wins[part[0]] + sum(count * tops[after] for after, count in chain.plays(part[0]))
            else:
                tops |= dict.fromkeys(part, max(tops[after] for after in self._exits(part)))
        return tops

    @property
    def top(self) -> Fraction:
        return self._tops[0]

    @cached_property
    def top_chance(self) -> Figure:
        tops, chain = self._tops, self.chain
        states = [node for part, _ in self.parts for node in part if node not in chain.wins]
        best = {node: {after for after in chain.moves[node][0][0] if tops[after] == tops[node]} for node in states}
        try:
            return _chances(chain, self.parts, dict.fromkeys(chain.pays, True), best)
        except _OutOfReach:
            raise LimitError(f"the chance of the top prize has more than {_MOST_BITS:,} bits: cap the round") from None

    @cached_property
    def distribution(self) -> Distribution[Fraction]:
        self._need_bound("finite table of outcomes")
        chain, budget = self.chain, _Budget(self.chain.limit)
        totals = {node: Distribution([int(pay.gross / self.step)]) for node, pay in chain.pays.items()}
        for part, loops in self.parts:
            if part[0] in chain.wins and not loops:
                total = Distribution([int(chain.wins[part[0]] / self.step)])
                for after, count in chain.plays(part[0]):
                    total = budget.added(total, budget.copies(totals[after], count))
                totals[part[0]] = total
                continue
            for node, exits in (self._leaving(part) if loops else {part[0]: chain.chances(part[0])}).items():
                totals[node] = budget.reduced(Distribution.from_probabilities(exits).then(totals.__getitem__))
        return Distribution({steps * self.step: totals[0][steps] for steps in sorted(totals[0]) if totals[0][steps]})

    def _leaving(self, part: list[int]) -> dict[int, dict[int, Fraction]]:
        """From each node of a loop that gains nothing, the chance of each way out of it."""
        leads = {node: self.chain.chances(node) for node in part}
        rows = {node: {after: chance for after, chance in leads[node].items() if after in leads} for node in part}
        by_exit = {
            exit: fixed_point(rows, {node: leads[node].get(exit, Fraction(0)) for node in part}, self.chain.limit)
            for exit in self._exits(part)
        }
        return {node: {exit: chances[node] for exit, chances in by_exit.items()} for node in part}


class _Budget:
    """Adds distributions of whole numbers, as long as the work stays within a limit."""

    def __init__(self, limit: int) -> None:
        self._most = _WORK_PER_STATE * max(limit, LIMIT)
        self._spent = 0

    def _spend(self, terms: int, bits: int) -> None:
        self._spent += terms * (1 + bits // 256)
        if self._spent > self._most:
            raise LimitError(
                f"the whole distribution takes more than {self._most:,} steps of work: raise limit= in solve",
                option="limit",
            )

    def copies(self, one: Distribution[int], count: int) -> Distribution[int]:
        if count == 1:
            return one
        spacing = math.gcd(*(total - min(one) for total in one)) or 1
        by_spread = count * (max(one) - min(one)) // spacing + 1
        by_choices = math.comb(count + len(one) - 1, len(one) - 1)
        self._spend(min(by_spread, by_choices) * len(one), count * one.total.bit_length())
        return one.sum_of(count, limit=2**62)

    def added(self, first: Distribution[int], second: Distribution[int]) -> Distribution[int]:
        self._spend(len(first) * len(second), first.total.bit_length() + second.total.bit_length())
        return first + second

    def reduced(self, counts: Distribution[int]) -> Distribution[int]:
        self._spend(4 * len(counts), counts.total.bit_length())
        common = math.gcd(*counts.values())
        return Distribution({total: count // common for total, count in counts.items()})
