"""Hands dealt without replacement, like `itertools.combinations`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import MAX_LISTED, Distribution, Tally, U
from oddsverify.counting.engines import brute_force
from oddsverify.counting.spaces.dealing import Dealing
from oddsverify.errors import OddsError, short_repr


class Hands:
    """Every hand of `dealt` cards from a `deck`: an iterable, or a `Counter` of physical copies.

    Position in a hand means nothing: a hand is a tuple in the deck's order, with copies of a card side by side, so
    `hand[0]` is not the first card dealt. Use `Deals` when it matters who gets a card, or when it comes.
    The cards in `without` are dead: one copy of each is taken out first.

    Raises `OddsError` if the deck has too few cards, or lacks a dead card; `tally` raises `LimitError` past its
    limit.

    >>> from collections import Counter
    >>> Hands(Counter(red=3, blue=2), 2).tally(lambda hand: hand.count("red"))
    Distribution({0: 1, 1: 6, 2: 3})
    """

    def __init__(
        self, deck: Iterable[Any] | Mapping[Any, Number], dealt: Number, *, without: str | Iterable[Any] = ()
    ) -> None:
        if isinstance(dealt, (list, tuple)):
            raise OddsError(
                f"Hands deals one hand, so dealt must be one number, but is {short_repr(dealt)}: use Deals for several"
            )
        self._dealt = whole(dealt, "the number of cards dealt")
        self._dealing = Dealing(deck, (self._dealt,), without, is_bare=True)

    def __repr__(self) -> str:
        return f"Hands({self._dealing.deck_as_written()}, {self._dealt})"

    @property
    def size(self) -> int:
        """The total weight of the hands."""
        return self._dealing.size

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self._dealing.outcomes()

    def classes(self, *, limit: int = MAX_LISTED) -> Distribution[tuple[Any, ...]]:
        """Return one hand for each class that differs only by renaming suits in ways that leave the deck as it is.

        A hand's count is the size of its class. The work is refused if there are sure to be more classes than
        the `limit`.

        Classes are meant as the states of `solve`, for rules that name no suit. Nothing checks that a rule names none:
        `tally` is the guarded way.

        >>> from oddsverify import DECK
        >>> len(Hands(DECK, 2).classes())
        169
        """
        return self._dealing.classes(limit)

    def tally(
        self,
        rule: Callable[[tuple[Any, ...]], U],
        *,
        symmetry: str | None = None,
        engine: str = "auto",
        executor: Executor | None = None,
        limit: int = brute_force.LIMIT,
    ) -> Tally[U]:
        """Count the results of `rule`, a pure function of one hand, in at most `limit` calls.

        An `executor` shares out the work.

        With `symmetry="suits"`, one hand stands for all that have the same ranks, and equal suits in the
        same places. A rule that is seen to name a suit is refused; one that cannot be vouched for runs plainly,
        as any does if `engine` is "plain".
        """
        return self._dealing.tally(rule, symmetry, engine, executor, limit)
