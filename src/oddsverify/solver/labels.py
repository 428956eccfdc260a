"""The labels of a chain with Wins. A label names the whole round that meets it, as it does in a game with no Wins.

That has a meaning only if no round can meet two labelled Pays, which is so unless several plays can each end in one.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import short_repr
from oddsverify.solver import pruning
from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import StateGraph
from oddsverify.solver.policy import Policy, gross_prizes
from oddsverify.solver.totals import Totals
from oddsverify.wagers.payouts import Pay


def _labelled(chain: StateGraph) -> dict[int, str]:
    return {node: pay.label for node, pay in chain.pays.items() if pay.label}


def has_labels(chain: StateGraph) -> bool:
    return bool(_labelled(chain))


def why_labels_clash(chain: StateGraph) -> str | None:
    """A warning, if some round can meet more than one labelled Pay."""
    leading = pruning.leading_to(chain, _labelled(chain))
    for win in chain.wins:
        if sum(count for after, count in chain.plays(win) if after in leading) > 1:
            names = short_repr(sorted(set(_labelled(chain).values())))
            return (
                f"the labels {names} are left out, as {short_repr(chain.nodes[win])} starts several plays that can "
                "each end in one, and a label names a whole round: leave them out, or count the plays in the state"
            )
    return None


class Labels:
    """Of a chain whose labels do not clash."""

    def __init__(self, chain: StateGraph, digits: int) -> None:
        self._digits, self._by_node = digits, _labelled(chain)
        self.names = sorted(set(self._by_node.values()))
        kept = pruning.can_pay(chain) | pruning.leading_to(chain, self._by_node)
        self.chain = pruning.cut_down_to(chain, kept)
        self._parts = ordered_parts(self.chain, is_known_to_end=True)
        self._meetings: dict[str, Policy] = {}

    def _meeting(self, name: str) -> Policy:
        """From each node, the expected number of Pays with that label, which is the chance of the one."""
        if name not in self._meetings:
            rewards = {node: Fraction(1) for node, label in self._by_node.items() if label == name}
            self._meetings[name] = Policy(self.chain, self._parts, rewards)
        return self._meetings[name]

    def chance(self, name: str) -> Fraction:
        return self._meeting(name).value(0)

    @cached_property
    def _means(self) -> Policy:
        return Policy(self.chain, self._parts, gross_prizes(self.chain))

    def paid(self, name: str) -> Fraction:
        """The part of the mean total that is paid in the rounds with that label."""
        chain, mean, chance = self.chain, self._means.value, self._meeting(name).value
        rewards = {node: chain.pays[node].gross for node, label in self._by_node.items() if label == name}
        for win in chain.wins:
            # Where one play meets the label, the Win's own prize and its other plays count too, and are independent.
            beside = (count * chance(after) * (mean(win) - mean(after)) for after, count in chain.plays(win))
            rewards[win] = sum(beside, Fraction(0))
        return Policy(chain, self._parts, rewards).value(0)

    @cached_property
    def endings(self) -> Distribution[Pay]:
        """Each total with its label, lowest first. The totals must be finitely many.

        They are counted as those of a chain that pays whole numbers, whose last digit is the label's number.
        """
        chain, step = self.chain, pruning.lattice_step(self.chain)
        by_digit = [None, *self.names]
        base, digit = len(by_digit), {name: number for number, name in enumerate(by_digit)}
        pays = {node: Pay(pay.gross / step * base + digit[pay.label]) for node, pay in chain.pays.items()}
        wins = {node: gross / step * base for node, gross in chain.wins.items()}
        coded = Totals(replace(chain, pays=pays, wins=wins), self._digits).distribution
        return coded.map(lambda code: Pay(code // base * step, label=by_digit[int(code % base)]))
