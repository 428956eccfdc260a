"""Counting one hand for each pattern, and checking that against the real rule."""

import math
import operator
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from oddsverify.counting.cards import Card
from oddsverify.counting.engines import brute_force, multisets
from oddsverify.counting.engines.brute_force import noting
from oddsverify.counting.engines.guard.bytecode import unreadable
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.counting.engines.guard.watching import ErrorWatch, watched
from oddsverify.counting.engines.symmetry.masks import MaskingTwin
from oddsverify.counting.engines.symmetry.patterns import Patterns, Shape, Suits
from oddsverify.errors import OddsError, short_repr

T = TypeVar("T")
Digest = Callable[[tuple[Card, ...], Any], Any]

SPOT_CHECKS = 150
_PIECES = 64  # Each piece has a twin of its own to make.


@dataclass(frozen=True)
class _Family:
    """Hands of one shape: each of the `holdings` of ranks in each choice of suits that has a weight."""

    holdings: Sequence[tuple[int, ...]]
    weights: dict[Suits, int]

    def hands(self, suits: Suits, deck: Sequence[Card]) -> list[tuple[Card, ...]]:
        columns = zip(suits, zip(*self.holdings, strict=True), strict=True)
        cards = [map(deck[suit:].__getitem__, starts) for suit, starts in columns]
        return list(zip(*cards, strict=True)) if cards else [()]


def _hand(starts: Sequence[int], suits: Suits, deck: Sequence[Card]) -> tuple[Card, ...]:
    return tuple(deck[place] for place in map(operator.add, starts, suits))


def _trial(
    rule: brute_force.Rule, twin: MaskingTwin, families: Sequence[_Family]
) -> tuple[Counter[Any], dict[Any, Any]]:
    """The weight of each result on masked cards, and for each the ranks and suits of a hand that gives it."""
    counts: Counter[Any] = Counter()
    witnesses: dict[Any, Any] = {}
    for family in families:
        for suits, weight in family.weights.items():
            results = list(map(rule, family.hands(suits, twin.cards)))
            for result, times in Counter(results).items():
                counts[result] += times * weight
            if len(witnesses) < len(counts):
                for result, starts in zip(results, family.holdings, strict=True):
                    witnesses.setdefault(result, (starts, suits))
    return counts, witnesses


def _guarded(rule: brute_force.Rule, twin: MaskingTwin, work: Callable[[brute_force.Rule], T]) -> T:
    """What some `work` makes of the rule's twin, if it turns out sound. Refuses a rule that tells suits apart."""
    try:
        return _watched_work(rule, twin, work)
    except Unsafe:
        if twin.offence:
            raise _refusal(twin.offence, twin.named_suit) from None
        raise


def _watched_work(rule: brute_force.Rule, twin: MaskingTwin, work: Callable[[brute_force.Rule], T]) -> T:
    trial_rule, errors = twin.copy(rule, "the rule"), ErrorWatch(TypeError, AttributeError)

    def checked_rule(hand: tuple[Card, ...]) -> Any:
        result = trial_rule(hand)
        if twin.snapshot.changes():
            twin.check_unchanged()
        return result

    try:
        precautions = None
        # The need for one may come to light only during the trial, with a function of another module.
        while precautions != (precautions := (twin.has_handlers, twin.may_write_unseen)):
            trial = partial(work, checked_rule if twin.may_write_unseen else trial_rule)
            found: T = watched(trial, errors.entered) if twin.has_handlers else trial()
    except Exception as error:
        twin.alarm.check()
        raise Unsafe(f"it raises {type(error).__name__} on cards with masked suits") from error
    twin.check_unchanged(thorough=True)
    twin.check_unnamed()
    if errors.seen:
        raise Unsafe("it met a TypeError or an AttributeError that may come from masking the suits")
    return found


class NamesSuits(OddsError):
    """A rule tells suits apart, by this `offence`, which may be that of naming a `suit`."""

    offence = ""
    suit: str | None = None


def _refusal(offence: str, suit: str | None) -> OddsError:
    advice = 'symmetry="suits" lets it only compare suits with each other: leave symmetry out'
    refusal = NamesSuits(f"the rule {offence}, but {advice}")
    refusal.offence, refusal.suit = offence, suit
    return refusal


def _confirmed(rule: brute_force.Rule, hand: tuple[Card, ...], twin: MaskingTwin, masked_result: Any) -> Any:
    result = brute_force.apply(rule, hand)
    if twin.image(result) != masked_result:
        raise Unsafe(f"on masked suits it differs from the rule itself at {short_repr(hand)}")
    return result


def _count_piece(
    deck: Sequence[Card], short_suits: Collection[str], rule: brute_force.Rule, families: Sequence[_Family]
) -> dict[Any, int]:
    twin = MaskingTwin(deck, short_suits)
    masked_counts, witnesses = _guarded(rule, twin, partial(_trial, twin=twin, families=families))
    counts: Counter[Any] = Counter()
    for masked_result, weight in masked_counts.items():
        starts, suits = witnesses[masked_result]
        counts[_confirmed(rule, _hand(starts, suits, deck), twin, masked_result)] += weight
    return counts


def _pieces(families: Sequence[_Family], most: int) -> Iterator[tuple[list[_Family], int]]:
    piece, size = [], 0
    for family in families:
        step = max(1, most // len(family.weights))
        for start in range(0, len(family.holdings), step):
            piece.append(_Family(family.holdings[start : start + step], family.weights))
            size += len(piece[-1].holdings) * len(family.weights)
            if size >= most:
                yield piece, size
                piece, size = [], 0
    if piece:
        yield piece, size


def _spot_check(rule: brute_force.Rule, patterns: Patterns, holdings: Sequence[tuple[Shape, tuple[int, ...]]]) -> None:
    """The real rule must give what the twin gives, on every renaming of some hands that keeps their pattern."""
    sampler, twin = random.Random(0), MaskingTwin(patterns.cards)
    trial_rule = twin.copy(rule, "the rule")
    for shape, starts in sampler.choices(holdings, k=SPOT_CHECKS):
        suits = sampler.choice(list(patterns.weighed(shape)))
        masked_result = trial_rule(_hand(starts, suits, twin.cards))
        for renamed in patterns.alike(shape, suits):
            _confirmed(rule, _hand(starts, renamed, patterns.cards), twin, masked_result)


def _families(patterns: Patterns, holdings: Sequence[tuple[Shape, tuple[int, ...]]]) -> list[_Family]:
    by_shape: dict[Shape, list[tuple[int, ...]]] = {}
    for shape, starts in holdings:
        by_shape.setdefault(shape, []).append(starts)
    return [_Family(ranks, patterns.weighed(shape)) for shape, ranks in by_shape.items()]


def list_by_suits(
    rule: brute_force.Rule, digest: Digest, deck: Sequence[Card], size: int
) -> tuple[list[tuple[int, ...]], list[int], list[Any]]:
    """A hand for each pattern, as places in the deck; its weight; and `digest(hand, rule(hand))`.

    The digest is ours, and gives the same for masked cards as for real ones. Raises as `count_by_suits` does.
    """
    patterns = Patterns([(card, 1) for card in deck], size)
    if reason := unreadable():
        raise Unsafe(reason)
    holdings = list(patterns.holdings())
    choices = [(family, suits) for family in _families(patterns, holdings) for suits in family.weights]
    places = [tuple(map(operator.add, starts, suits)) for family, suits in choices for starts in family.holdings]
    weights = [family.weights[suits] for family, suits in choices for _ in family.holdings]
    twin = MaskingTwin(deck, patterns.short_suits)

    def work(trial_rule: brute_force.Rule) -> list[Any]:
        hands = (hand for family, suits in choices for hand in family.hands(suits, twin.cards))
        return [digest(hand, trial_rule(hand)) for hand in hands]

    results = _guarded(rule, twin, work)
    # As a second line, the real rule is called on a hand for each result, and on renamings of some others.
    by_places, sampler = dict(zip(places, results, strict=True)), random.Random(0)
    checks = [(witness, result) for result, witness in dict(zip(results, places, strict=True)).items()]
    for shape, starts in sampler.choices(holdings, k=SPOT_CHECKS):
        suits = sampler.choice(list(patterns.weighed(shape)))
        result = by_places[tuple(map(operator.add, starts, suits))]
        checks += ((tuple(map(operator.add, starts, renamed)), result) for renamed in patterns.alike(shape, suits))
    for witness, result in checks:
        hand = tuple(deck[place] for place in witness)
        if digest(hand, noting(rule, hand)) != result:
            raise Unsafe(f"on masked suits it differs from the rule itself at {short_repr(hand)}")
    return places, weights, results


def count_by_suits(
    rule: brute_force.Rule, kinds: multisets.Kinds, size: int, executor: Executor | None, limit: int
) -> dict[Any, int]:
    """Raises `Unsafe` where only the plain engine can tell, and refuses a rule that is seen to tell suits apart."""
    patterns = Patterns(kinds, size)
    if reason := unreadable():
        raise Unsafe(reason)
    distinct = multisets.distinct_hands(kinds, size)[0][size]
    brute_force.check_size(
        distinct // math.factorial(len(patterns.suits)), limit
    )  # There are at least so many patterns.
    holdings = list(patterns.holdings())
    families = _families(patterns, holdings)
    number = sum(len(family.holdings) * len(family.weights) for family in families)
    brute_force.check_size(number, limit)

    most = max(brute_force.piece_size(number, executor), number // _PIECES)
    work = brute_force.Work(number, math.comb(sum(copies for _, copies in kinds), size), executor, limit)
    counts = brute_force.add_up(
        partial(_count_piece, patterns.cards, patterns.short_suits), rule, _pieces(families, most), work
    )
    _spot_check(rule, patterns, holdings)
    return counts
