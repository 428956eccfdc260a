"""Hands dealt without replacement, like `itertools.combinations`."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.cards import DECK, Card, cards
from oddsverify.counting.distribution import MAX_LISTED, Distribution, Tally, U, read_counts
from oddsverify.counting.engines import brute_force, multisets
from oddsverify.counting.engines.executors import check_executor
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.plainly import ASKED_FOR, is_plain
from oddsverify.counting.engines.symmetry.classes import fewest_classes, hand_classes
from oddsverify.counting.engines.symmetry.engine import count_by_suits
from oddsverify.counting.engines.symmetry.patterns import Patterns
from oddsverify.counting.memory import uncollected, within_memory
from oddsverify.counting.outcomes import as_written
from oddsverify.counting.rules import check_rule
from oddsverify.errors import LimitError, OddsError, short_repr, unknown


def _less(deck: dict[Any, int], dead: str | Iterable[Any]) -> dict[Any, int]:
    if isinstance(dead, (str, Card)):
        dead = [dead]
    for item, copies in read_counts(dead).items():
        is_text = isinstance(item, str) and item not in deck and any(isinstance(card, Card) for card in deck)
        for card in [card for word in item.replace(",", " ").split() for card in cards(word)] if is_text else [item]:
            for _ in range(copies):
                is_a_joker = is_text and not card.rank  # Whichever is left.
                taken = next((one for one in deck if deck[one] and not one.rank), card) if is_a_joker else card
                if not deck.get(taken):
                    problem = "is repeated more often than the deck holds it" if taken in deck else "is not in the deck"
                    raise OddsError(f"the dead card {short_repr(card)} {problem}")
                deck[taken] -= 1
    return deck


class Hands:
    """Every hand of `dealt` cards from a `deck`: an iterable, or a `Counter` of physical copies.

    A hand is a tuple in the deck's order, with copies of a card side by side.
    The cards in `without` are dead: one copy of each is taken out first.

    Raises `OddsError` if the deck has too few cards, or lacks a dead card; `tally` raises `LimitError` past its
    limit.

    >>> from collections import Counter
    >>> Hands(Counter(red=3, blue=2), 2).tally(lambda hand: hand.count("red"))
    Distribution({0: 1, 1: 6, 2: 3})
    """

    _dead: Sequence[Card] = ()

    def __init__(
        self, deck: Iterable[Any] | Mapping[Any, Number], dealt: Number, *, without: str | Iterable[Any] = ()
    ) -> None:
        if isinstance(deck, Distribution):
            raise OddsError(
                "a Distribution is no deck, because its scale means nothing: give a Counter of the physical copies"
            )
        full = read_counts(deck)
        left = _less(dict(full), without)
        self._kinds = [(card, copies) for card, copies in left.items() if copies]
        self._dead = [card for card in full if isinstance(card, Card) and left[card] < full[card]]
        self._dealt = whole(dealt, "the number of cards dealt")
        self._cards = sum(copies for _, copies in self._kinds)
        if not self._cards or self._dealt > self._cards:
            raise OddsError(f"a deck of {self._cards:,} cannot deal {self._dealt:,} cards: deal fewer, or add cards")

    def __repr__(self) -> str:
        is_standard = self._kinds == [(card, 1) for card in DECK]
        return f"Hands({'DECK' if is_standard else as_written(dict(self._kinds))}, {self._dealt})"

    @property
    def size(self) -> int:
        """The total weight of the hands."""
        return math.comb(self._cards, self._dealt)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return brute_force.outcomes_of(
            piece for piece, _ in multisets.pieces(self._kinds, self._dealt, brute_force.PIECE)
        )

    @within_memory("listing the classes", "deal fewer cards")
    def classes(self, *, limit: int = MAX_LISTED) -> Distribution[tuple[Any, ...]]:
        """One hand for each class that differs only by renaming suits in ways that leave the deck as it is.

        Its count is the size of the class, of which there may be at most `limit`. They are for the states of `solve`,
        and suit only rules that name no suit. Nothing checks that: `tally` is the guarded way.

        >>> len(Hands(DECK, 2).classes())
        169
        """
        if (fewest := fewest_classes(self._kinds, self._dealt)) > whole(limit, "limit"):
            problem = f"there are at least {fewest:,} classes, past the limit of {limit:,}"
            raise LimitError(f"{problem}: raise limit=", option="limit")
        with uncollected():
            return Distribution(hand_classes(self._kinds, self._dealt))

    @within_memory("counting the results", brute_force.FEWER_RESULTS)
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
        check_rule(rule)
        check_executor(executor)
        limit = whole(limit, "limit")
        if symmetry not in (None, "suits"):
            raise unknown("symmetry", symmetry, ["suits"])
        if engine not in ("auto", "plain"):
            raise unknown("engine", engine, ["auto", "plain"])
        reason = ASKED_FOR if is_plain(engine) else "no symmetry was used"
        advice = ', or use symmetry="suits" or a Counter of what matters in a card'
        distinct = multisets.distinct_hands(self._kinds, self._dealt)[0][self._dealt]
        work = brute_force.Work(distinct, self.size, executor, limit, [card for card, _ in self._kinds])
        if symmetry and not is_plain(engine):
            try:
                counts = count_by_suits(rule, Patterns(self._kinds, self._dealt, self._dead), work)
                return Tally(counts, "symmetry", "one hand stood for all with its ranks and its pattern of suits")
            except Unsafe as obstacle:
                reason = f"symmetry cannot be used: {obstacle}"
            advice = f" (the plain engine was chosen because {reason})"
        brute_force.check_size(distinct, limit, advice)
        pieces = multisets.pieces(self._kinds, self._dealt, brute_force.piece_size(distinct, executor))
        return Tally(brute_force.count(rule, pieces, work), "plain", reason)
