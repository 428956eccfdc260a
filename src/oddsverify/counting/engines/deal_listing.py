"""The distinct deals of several hands, each weighed by the ways to deal it. `multisets` lists each of the hands.

>>> sorted(weighted_deals([("a", 2), ("b", 1)], [1, 1]))
[((('a',), ('a',)), 2), ((('a',), ('b',)), 2), ((('b',), ('a',)), 2)]

The chance of a deal does not depend on which hand is dealt first. So the largest hand is dealt last, in a loop that
runs in C, and the hands are then put back in the order that was asked for. Part deals that leave the same
cards have the same completions, which are listed once for them all.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat, starmap
from typing import Any, NamedTuple, TypeVar

from oddsverify.counting.engines import multisets
from oddsverify.counting.engines.brute_force import PIECE, OutcomeBatch, Piece
from oddsverify.counting.engines.deal_numbers import Stock, number_of_deals, stock_of
from oddsverify.counting.memory import uncollected

T = TypeVar("T")

Deal = tuple[tuple[Any, ...], ...]  # Each hand's cards are in the deck's order.


class DealPlan(NamedTuple):
    """What to deal: the `kinds` of card in the deck, and the `sizes` of the hands.

    An outcome is a tuple of hands. If the plan `is_bare`, there is one hand, and an outcome is that hand itself.
    """

    kinds: multisets.Kinds
    sizes: tuple[int, ...]
    is_bare: bool = False


# The cards that are left, as the place of each kind in the deck with its copies. A user's cards may be slow to compare.
_Remainder = tuple[tuple[int, int], ...]


class _PartDeal(NamedTuple):
    """The `hands` dealt so far, smallest first, the `weight` of those, and the cards that are `left`."""

    hands: Deal
    weight: int
    left: _Remainder


def cut_up(cards: Iterable[T], lengths: Iterable[int]) -> tuple[tuple[T, ...], ...]:
    """Return a run of cards cut into shorter runs of these lengths."""
    remaining = iter(cards)
    return tuple([tuple(islice(remaining, length)) for length in lengths])


def weighted_deals(kinds: multisets.Kinds, sizes: Sequence[int]) -> list[tuple[Deal, int]]:
    """Return every distinct deal of hands of these sizes, with the number of ways in which it can be dealt."""
    batches = _unfold(DealPlan(kinds, tuple(sizes)), [_before_dealing(kinds)])
    return [(deal, weight) for weight, deals in batches.items() for deal in deals]


def pieces(plan: DealPlan, piece_size: int) -> Iterator[tuple[Piece, int]]:
    """Yield the plan's outcomes in pieces of at most so many, each with its number of outcomes."""
    if plan.is_bare:
        yield from multisets.pieces(plan.kinds, plan.sizes[0], piece_size)
        return
    bundle: list[_PartDeal] = []
    bundled = 0
    for part, deals in _parts(plan, piece_size):
        if deals > piece_size:  # Only its last hand is missing.
            for last_hands, hands in multisets.pieces(_kinds_in(plan, part.left), max(plan.sizes), piece_size):
                yield partial(_piece_of_last_hands, _turns(plan.sizes), part, last_hands), hands
            continue
        if bundled + deals > piece_size:
            yield partial(_piece_of_parts, plan, bundle), bundled
            bundle = []
            bundled = 0
        bundle.append(part)
        bundled += deals
    if bundle:
        yield partial(_piece_of_parts, plan, bundle), bundled


def _turns(sizes: Sequence[int]) -> list[int]:
    """Return for each hand the turn at which it is dealt, when the smallest hands go first."""
    hands_in_turn = sorted(range(len(sizes)), key=sizes.__getitem__)
    return sorted(range(len(sizes)), key=hands_in_turn.__getitem__)


def _before_dealing(kinds: multisets.Kinds) -> _PartDeal:
    return _PartDeal((), 1, tuple((place, copies) for place, (_, copies) in enumerate(kinds)))


def _kinds_in(plan: DealPlan, left: _Remainder) -> multisets.Kinds:
    """Return the cards that are left, each with its copies."""
    return [(plan.kinds[place][0], copies) for place, copies in left]


def _parts(plan: DealPlan, piece_size: int) -> Iterator[tuple[_PartDeal, int]]:
    """Yield part deals that cover the plan, each with the number of deals that complete it.

    A part is dealt further until it fits in a piece, or lacks only its last hand.
    """
    sizes = sorted(plan.sizes)
    known_numbers: dict[tuple[Stock, int], int] = {}

    def with_next_hand(part: _PartDeal) -> Iterator[_PartDeal]:
        for places, ways in multisets.each_weighted_hand(part.left, sizes[len(part.hands)], PIECE):
            hand, left = _taken(plan, part.left, places)
            yield _PartDeal((*part.hands, hand), part.weight * ways, left)

    stack = [iter([_before_dealing(plan.kinds)])]
    while stack:
        part = next(stack[-1], None)
        if part is None:
            stack.pop()
            continue
        sizes_to_come = sizes[len(part.hands) :]
        key = (stock_of(part.left), len(sizes_to_come))
        if key not in known_numbers:
            known_numbers[key] = number_of_deals(part.left, sizes_to_come, piece_size).number
        if known_numbers[key] > piece_size and len(sizes_to_come) > 1:
            stack.append(with_next_hand(part))
        else:
            yield part, known_numbers[key]


def _taken(plan: DealPlan, left: _Remainder, places: Sequence[int]) -> tuple[tuple[Any, ...], _Remainder]:
    """Return the hand that has the cards at these places in the deck, and what is left without it."""
    copies_left = dict(left)
    for place in places:
        copies_left[place] -= 1
        if not copies_left[place]:
            del copies_left[place]
    return tuple([plan.kinds[place][0] for place in places]), tuple(copies_left.items())


def _unfold(plan: DealPlan, parts: Sequence[_PartDeal]) -> dict[int, Iterable[Deal]]:
    """Return all the deals that complete some part deals, under their weights."""
    *first_sizes, last_size = sorted(plan.sizes)
    # For each number of hands dealt, the part deals by what they leave and by their weight.
    groups: list[defaultdict[tuple[_Remainder, int], list[Deal]]] = [defaultdict(list) for _ in plan.sizes]
    for part in parts:
        groups[len(part.hands)][part.left, part.weight].append(part.hands)

    runs_by_weight: defaultdict[int, list[tuple[list[Deal], Iterable[tuple[Any, ...]]]]] = defaultdict(list)
    with uncollected():
        for dealt, size in enumerate(first_sizes):
            for (left, weight), beginnings in groups[dealt].items():
                for places, ways in multisets.weighted_hands(left, size):
                    hand, left_after = _taken(plan, left, places)
                    groups[dealt + 1][left_after, weight * ways] += [(*hands, hand) for hands in beginnings]
        for (left, weight), beginnings in groups[-1].items():
            for ways, last_hands in multisets.hands_by_weight(_kinds_in(plan, left), last_size).items():
                runs_by_weight[weight * ways].append((beginnings, last_hands))
    completed = partial(_completed, _turns(plan.sizes))
    return {weight: chain.from_iterable(starmap(completed, runs)) for weight, runs in runs_by_weight.items()}


def _completed(turns: Sequence[int], beginnings: list[Deal], last_hands: Iterable[tuple[Any, ...]]) -> Iterator[Deal]:
    """Return each of the `beginnings` with each of the `last_hands`, and the hands in the order that was asked for."""
    columns: list[Iterable[tuple[Any, ...]]]
    if len(beginnings) == 1:  # The last hands are then needed only once, and need not be kept.
        columns = [*map(repeat, beginnings[0]), last_hands]
    else:
        endings = list(last_hands)
        columns = [hands * len(endings) for hands in zip(*beginnings, strict=True)]
        columns.append(chain.from_iterable(map(repeat, endings, repeat(len(beginnings)))))
    return zip(*map(columns.__getitem__, turns), strict=False)


def _piece_of_parts(plan: DealPlan, parts: Sequence[_PartDeal]) -> list[OutcomeBatch]:
    return [OutcomeBatch(deals, weight) for weight, deals in _unfold(plan, parts).items()]


def _piece_of_last_hands(turns: Sequence[int], part: _PartDeal, last_hands: multisets.HandPiece) -> list[OutcomeBatch]:
    return [
        OutcomeBatch(_completed(turns, [part.hands], hands), part.weight * ways)
        for ways, hands in last_hands.by_weight().items()
    ]
