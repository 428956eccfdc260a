"""Playing cards, and reading them from text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from oddsverify.arithmetic.reading import tidy
from oddsverify.errors import OddsError, short_repr

RANKS = {letter: rank for rank, letter in enumerate("23456789TJQKA", start=2)}
_LETTERS = {rank: letter for letter, rank in RANKS.items()}
_SUIT_NUMBERS = {suit: number for number, suit in enumerate("cdhs")}
# Phones add an invisible variation selector after a pip, which is dropped.
_PIPS_TO_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0e\ufe0f")
_CARD = re.compile(r"joker|jk|🃏|(10|[2-9tjqka])([cdhs])")  # Its groups are the rank and the suit; a joker has neither.


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A `rank` from 2 to 14 (the ace) and a `suit`: "c", "d", "h" or "s" in `DECK`. A joker has rank 0.

    Raises `OddsError` for a rank that no card has.

    >>> Card(14, "s"), Card(14, "s") > Card(13, "s")
    (As, True)
    """

    rank: int
    suit: str

    def __post_init__(self) -> None:
        if type(self.rank) is not int or (self.rank and self.rank not in _LETTERS):
            raise OddsError(f"a card's rank is from 2 to 14 (the ace), or 0 for a joker, not {short_repr(self.rank)}")

    def __hash__(self) -> int:
        # A string's hash differs from run to run, and with it the order of a set of cards would.
        suit_number = _SUIT_NUMBERS.get(self.suit)
        if suit_number is None:
            return hash((self.rank, self.suit))
        return 4 * self.rank + suit_number

    def __repr__(self) -> str:
        return f"{_LETTERS[self.rank]}{self.suit}" if self.rank else "joker"

    __str__ = __repr__


DECK = tuple(Card(rank, suit) for rank in RANKS.values() for suit in "cdhs")


def joker(number: int) -> Card:
    """Return a deck's first joker, its second, and so on. The number keeps them distinct."""
    return Card(0, f"joker {number}")


Hand = str | Iterable[Card | str]  # Some cards, as a user may give them.


def cards(text: Hand) -> tuple[Card, ...]:
    """Read distinct cards from `text`. Jokers are numbered as they come.

    Raises `OddsError` for text that is no card, and for a card that is repeated.

    >>> cards("A♠ 10h td joker")
    (As, Th, Td, joker)
    """
    if isinstance(text, (str, Card)):
        text = [text]
    if not isinstance(text, Iterable):
        raise OddsError(f'{short_repr(text)} is not a hand: write cards like "As 10h Td"')
    hand: list[Card] = []
    for item in text:
        if isinstance(item, Card):
            hand.append(item)
        elif isinstance(item, str):
            for word in re.findall(r"[^\s,]+", item):
                hand += _cards_in_word(word, jokers_before=sum(not card.rank for card in hand))
        else:
            raise OddsError(f'unknown card {short_repr(item)}: give a Card, or text like "As"')
    for place, card in enumerate(hand):
        if card in hand[:place]:
            raise OddsError(f"the card {card} is repeated: a deck holds it once")
    return tuple(hand)


def _cards_in_word(word: str, jokers_before: int) -> list[Card]:
    """Return the cards in a word such as "10h" or "A♠K♠". Raises `OddsError` if it holds anything else."""
    plain_word = tidy(word.translate(_PIPS_TO_LETTERS))
    left_over = _CARD.sub("", plain_word)
    if left_over or not plain_word:
        raise OddsError(f"unknown card {short_repr(word)}: write a rank (2 to 10, T, J, Q, K, A) and c, d, h or s")
    joker_numbers = count(jokers_before + 1)
    return [
        Card(RANKS[_rank_letter(rank)], suit) if rank else joker(next(joker_numbers))
        for rank, suit in _CARD.findall(plain_word)
    ]


def _rank_letter(text: str) -> str:
    return text.upper().replace("10", "T")


def ranks(text: str | Iterable[str | int]) -> tuple[int, ...]:
    """Read distinct ranks. Raises `OddsError` for one that is unknown or repeated.

    >>> ranks("AK47"), ranks("10-9-8"), ranks([14, "k"])
    ((14, 13, 4, 7), (10, 9, 8), (14, 13))
    """
    if not isinstance(text, Iterable):
        raise OddsError(f'{short_repr(text)} is no list of ranks: write them like "AK47"')
    words = re.findall(r"10|[^\s,-]", tidy(text).upper()) if isinstance(text, str) else list(text)
    numbers = []
    for word in words:
        rank = RANKS.get(_rank_letter(word)) if isinstance(word, str) else word
        if rank not in _LETTERS:
            raise OddsError(
                f"unknown rank {short_repr(word)} in {short_repr(text)}: ranks are 2 to 10, T, J, Q, K and A"
            )
        if rank in numbers:
            raise OddsError(f"the rank {_LETTERS[rank]} is repeated in {short_repr(text)}: give it once")
        numbers.append(rank)
    return tuple(numbers)
