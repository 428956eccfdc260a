"""Several hands dealt from one deck, like nested loops over `itertools.combinations`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from concurrent.futures import Executor
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import MAX_LISTED, Distribution, Tally, U
from oddsverify.counting.engines import brute_force
from oddsverify.counting.engines.deal_listing import Deal
from oddsverify.counting.spaces.dealing import Dealing
from oddsverify.errors import OddsError, short_repr


class Deals:
    """Every deal of hands of these `sizes` from one `deck`: an iterable, or a `Counter` of physical copies.

    A deal is a tuple of hands, in the order of `sizes`. Within a hand the cards are in the deck's order, so a card
    whose turn matters needs a hand of its own. The cards in `without` are dead: one copy of each is taken out first.

    Raises `OddsError` if `sizes` is no list of whole numbers, or if the deck has too few cards or lacks a dead card;
    `tally` raises `LimitError` past its limit.

    >>> def player_wins(deal):
    ...     (player,), (dealer,) = deal
    ...     return player.rank > dealer.rank
    >>> from oddsverify import DECK
    >>> Deals(DECK, [1, 1]).tally(player_wins).probability(True)
    Fraction(8, 17)
    """

    def __init__(
        self, deck: Iterable[Any] | Mapping[Any, Number], sizes: Iterable[Number], *, without: str | Iterable[Any] = ()
    ) -> None:
        self._sizes = _read_sizes(sizes)
        self._dealing = Dealing(deck, self._sizes, without, is_bare=False)

    def __repr__(self) -> str:
        return f"Deals({self._dealing.deck_as_written()}, {list(self._sizes)})"

    @property
    def size(self) -> int:
        """The total weight of the deals."""
        return self._dealing.size

    def __iter__(self) -> Iterator[Deal]:
        return self._dealing.outcomes()

    def classes(self, *, limit: int = MAX_LISTED) -> Distribution[Deal]:
        """Return one deal for each class that differs only by renaming suits in ways that leave the deck as it is.

        A renaming applies to all the hands at once, and a deal's count is the size of its class. The work is refused
        if there are sure to be more classes than the `limit`.

        Classes are meant as the states of `solve`, for rules that name no suit. Nothing checks that a rule names none:
        `tally` is the guarded way.

        >>> from oddsverify import DECK
        >>> len(Deals(DECK, [1, 1]).classes())
        325
        """
        return self._dealing.classes(limit)

    def tally(
        self,
        rule: Callable[[Deal], U],
        *,
        symmetry: str | None = None,
        engine: str = "auto",
        executor: Executor | None = None,
        limit: int = brute_force.LIMIT,
    ) -> Tally[U]:
        """Count the results of `rule`, a pure function of one deal, in at most `limit` calls.

        An `executor` shares out the work.

        With `symmetry="suits"`, one deal stands for all that have the same ranks, and equal suits in the
        same places. A rule that is seen to name a suit is refused; one that cannot be vouched for runs plainly,
        as any does if `engine` is "plain".
        """
        return self._dealing.tally(rule, symmetry, engine, executor, limit)


def _read_sizes(sizes: Iterable[Number]) -> tuple[int, ...]:
    """Return the number of cards in each hand. Raises `OddsError` unless they are whole numbers in a given order."""
    example = "as in [2, 2] for two hands of two cards"
    if not isinstance(sizes, Iterable) or isinstance(sizes, (str, bytes, Set, Mapping)):
        raise OddsError(f"sizes must list the number of cards in each hand, {example}, but is {short_repr(sizes)}")
    numbers = tuple(whole(size, f"sizes[{index}]") for index, size in enumerate(sizes))
    if not numbers:
        raise OddsError(f"sizes is empty: list the number of cards in each hand, {example}")
    return numbers
