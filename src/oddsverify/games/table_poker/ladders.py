"""Lowest hands such as "pair J", and ladders, which map the lowest hand of each step to a value."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from oddsverify.counting.cards import RANKS, ranks
from oddsverify.errors import OddsError, errors_about, reworded, short_repr, unknown
from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.poker.ranking import CATEGORIES
from oddsverify.games.poker.variants import VariantRanking

T = TypeVar("T")

LETTERS = {rank: letter for letter, rank in RANKS.items()}
ANY_HAND = "high_card"

# The copies of each rank that a category is named by. Any other cards of the hand are single.
_SETS = {"pair": (2,), "two_pair": (2, 2), "three_of_a_kind": (3,), "full_house": (3, 2), "four_of_a_kind": (4,)}
_OF_A_WHOLE_HAND = ("straight", "flush", "straight_flush", "royal_flush")  # Fewer cards than a hand make none of these.


def read_lowest_hand(text: object, ranking: VariantRanking) -> int:
    """Return the strength of a category with its leading ranks, such as "high_card Q 6 4".

    Raises `OddsError` for an unknown category, and for ranks that no hand of the category has in that order.
    """
    if not isinstance(text, str) or not text.split():
        raise OddsError(f'a lowest hand is a category and its leading ranks, such as "pair J", not {short_repr(text)}')
    category, words = _split_category(text)
    size = ranking.form.size
    if category == "royal_flush":
        top = ranking.form.ranks[-1]
        if size != 5 or words:
            raise OddsError(f'"royal_flush" has five cards, and takes no ranks: write "straight_flush {LETTERS[top]}"')
        return ranking.strength("straight_flush", [top])
    if category in CATEGORIES and category not in ranking.order:
        raise OddsError(f"a hand of {size} cards cannot be {category!r}: leave it out, or change hand")
    if category not in ranking.order:
        known = [*ranking.order, "royal_flush"] if size == 5 else ranking.order
        error = unknown(f"category of {size} cards", category, known)
        raise reworded(error, f'{error} (ranks follow the category, as in "high_card K" or "pair J")')
    leading = ranks(" ".join(words))
    _check_leading_ranks(text, leading, _copies_of_ranks(category, size))
    return ranking.strength(category, leading)


def _split_category(text: str) -> tuple[str, list[str]]:
    """Return the category that a lowest hand starts with, and its other words. "Full House" is "full_house"."""
    words = text.split()
    for length in range(len(words), 0, -1):
        category = re.sub("[ -]", "_", " ".join(words[:length]).lower())
        if category in CATEGORIES:
            return category, words[length:]
    return words[0], words[1:]


def _copies_of_ranks(category: str, size: int) -> tuple[int, ...]:
    """Return how many cards each rank that breaks a tie stands for, in the order in which they are compared."""
    if category in ("straight", "straight_flush"):
        return (size,)
    sets = _SETS.get(category, ())
    return sets + (1,) * (size - sum(sets))


def _check_leading_ranks(text: str, leading: Sequence[int], copies: Sequence[int]) -> None:
    """Raise `OddsError` if there are more ranks than break a tie, or if they are not in the order of comparing."""
    if len(leading) > len(copies):
        raise OddsError(
            f"{text!r} has {len(leading)} ranks, but such hands are compared by {len(copies)}: "
            "name each rank once, and a straight by its top card"
        )
    for place in range(1, len(leading)):
        if copies[place] == copies[place - 1] and leading[place] > leading[place - 1]:
            raise OddsError(f"{text!r} has {LETTERS[leading[place]]} after a lower rank: write the higher first")


def written_hand(category: str, leading: Sequence[int]) -> str:
    """Return a lowest hand as `read_lowest_hand` takes it."""
    return f"{category} {'-'.join(LETTERS[rank] for rank in leading)}".strip()


@dataclass(frozen=True)
class HandLadder(Generic[T]):
    """Steps from the lowest up. Each has its lowest hand's name and strength, and its value. The first is any hand."""

    names: tuple[str, ...]
    strengths: tuple[int, ...]
    values: tuple[T, ...]

    def at(self, strength: int) -> T:
        """Return the value for a hand of this strength."""
        return self.values[bisect_right(self.strengths, strength) - 1]


def check_enough_cards(ladder: HandLadder[Any], cards: int, ranking: VariantRanking, remedy: str) -> None:
    """Raise `OddsError` if a ladder for so many `cards` has a straight or a flush, and these need more.

    Its writer means suited or connected cards, and the step would never be reached.
    """
    size = ranking.form.size
    for name in ladder.names:
        category, _ = _split_category(name)
        if cards < size and category in _OF_A_WHOLE_HAND:
            raise OddsError(f"{name!r} takes {size} cards, and only {cards} count here: {remedy}")


def steps_by_level(strengths: Sequence[int], ranking: VariantRanking) -> Array:
    """Return the number of the step that each level is on, given the rising strengths at which the steps start.

    There is an entry for one level more than the ranking has, which hands that cannot be dealt are given.
    """
    first_levels = [ranking.level_of(strength) for strength in strengths]
    steps = np.searchsorted(first_levels, np.arange(ranking.level_count + 1), side="right") - 1
    return steps.astype(np.uint16)


def read_ladder(
    given: Any, read_value: Callable[[Any], T], ranking: VariantRanking, below: Any = None
) -> HandLadder[T]:
    """Read a mapping from lowest hand to value, in any order, or one value for every hand.

    Hands under the lowest step get what is given as `below`. Without that, a ladder that leaves hands out is refused.
    """
    if not isinstance(given, Mapping):
        return HandLadder((ANY_HAND,), (0,), (read_value(given),))
    steps: dict[int, tuple[str, T]] = {}
    for name, value in given.items():
        strength = read_lowest_hand(name, ranking)
        if strength in steps:
            raise OddsError(f"{steps[strength][0]!r} and {name!r} are the same hand: give it once")
        with errors_about(f"the step {name!r}"):
            steps[strength] = (name, read_value(value))
    if 0 not in steps:
        if below is None:
            left_out = f"the hands below {steps[min(steps)][0]!r}" if steps else "every hand"
            raise OddsError(f'the ladder leaves out {left_out}: start it at "{ANY_HAND}"')
        steps[0] = (ANY_HAND, read_value(below))
    strengths = tuple(sorted(steps))
    names, values = zip(*(steps[strength] for strength in strengths), strict=True)
    return HandLadder(names, strengths, values)
