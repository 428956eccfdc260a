"""Warnings that a video poker game is not the one meant: some prize or rule of it has no effect, or another one."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

_NEED_WILDS = ("five_of_a_kind", "wild_royal_flush")


def impossible_prizes(
    prizes: Mapping[str, Fraction], occurring: Collection[str], has_wilds: bool, has_function: bool
) -> Iterator[str]:
    for name, prize in prizes.items():
        if not prize or name in occurring:
            continue
        if name in _NEED_WILDS and not has_wilds:
            remedy = "give jokers= or wild= if the game has wild cards"
        elif has_function:
            remedy = "have the category function return that name"
        else:
            remedy = "check wild= and jokers="
        yield f"{name!r} has a prize, but no hand is one: {remedy}, or leave the prize out"


def _letter(rank: int) -> str:
    return "23456789TJQKA"[rank - 2]


@dataclass(frozen=True)
class PairRule:
    """`lowest` is the rank of `lowest_pair`.

    The ranks of the pairs that the deck holds are `possible`. Those `named` "pair" differ only by a category function.
    """

    lowest: int
    is_given: bool
    possible: frozenset[int]
    named: frozenset[int]

    def warnings(self, prizes: Mapping[str, Fraction]) -> Iterator[str]:
        rule = f"lowest_pair={_letter(self.lowest)!r}"
        if not self.named:
            if self.is_given:
                yield f"{rule} does nothing, as no hand is named 'pair': leave it out, or have the category name pairs"
        elif prizes.get("pair", 0) == prizes.get("high_card", 0):
            if self.is_given:
                yield f"{rule} changes no prize, as a pair pays what a high card does: give 'pair' its prize"
        elif self.named != self.possible:
            yield from self._against_the_function(rule)

    def _against_the_function(self, rule: str) -> Iterator[str]:
        """For a category function that has its own idea of which pairs count."""
        own = _letter(min(self.named))
        finding = f"the category function counts pairs from {own} up"
        remedy = f"give lowest_pair={own!r} if the function is right"
        if self.lowest > min(self.named):
            whose = rule if self.is_given else f"the default {rule}"
            yield f"{finding}, but {whose} makes high cards of those below it: {remedy}"
        elif self.lowest < min(self.named) and self.is_given:
            yield f"{finding}, so {rule} does nothing: {remedy}, or have it name every pair 'pair'"
