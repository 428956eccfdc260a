"""An immutable table of outcomes and whole-number counts."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from fractions import Fraction
from itertools import islice
from typing import Any, Generic, TypeVar

from oddsverify.arithmetic.many_fractions import weighted_sum
from oddsverify.arithmetic.printing import brief, significant
from oddsverify.arithmetic.reading import Number, amount, read_number, whole
from oddsverify.counting.convolution import add_copies
from oddsverify.counting.outcomes import MAY_HOLD_NUMPY, as_number, in_order, label, native, unhashable
from oddsverify.counting.progress import with_progress
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule
from oddsverify.errors import LimitError, OddsError, reworded, short_repr, unknown

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

MAX_LISTED = 20_000_000
_MAX_PAIRS_ADDED = 10 * MAX_LISTED
_SHOWN_ROWS = 40


def read_counts(outcomes: Iterable[Any] | Mapping[Any, Any]) -> dict[Any, int]:
    """Return a mapping's counts, or how often each item of an iterable occurs.

    Raises `OddsError` for a count that is negative or not whole, and for an outcome that is not hashable.
    """
    if isinstance(outcomes, Mapping):
        return {
            native(outcome): count if type(count) is int and count >= 0 else _read_count(outcome, count)
            for outcome, count in outcomes.items()
        }
    if isinstance(outcomes, range) and outcomes[MAX_LISTED:]:  # `len` overflows on a very long range.
        raise LimitError(
            f"{outcomes} lists more than {MAX_LISTED:,} outcomes: give counts for the stretches that matter, "
            "or use explore, which splits a wide draw by itself"
        )
    if not isinstance(outcomes, Iterable):
        raise OddsError(
            f"{short_repr(outcomes)} is no collection of outcomes: give a list, a range, or outcome to count"
        )
    listed = list(map(native, outcomes))
    try:
        return dict(Counter(listed))
    except TypeError as error:
        raise OddsError(f"outcomes must be hashable ({error}): use tuples in place of lists") from None


def _read_count(outcome: object, count: Any) -> int:
    try:
        return whole(count, f"the count of {short_repr(outcome)}")
    except OddsError as error:
        raise reworded(error, f"{error} (for chances, use Distribution.from_probabilities)") from None


def _read_chance(outcome: object, chance: Number) -> Fraction:
    """Read an outcome's chance. Writing out the outcome may be slow, so that is done only for an error."""
    try:
        return amount(chance, "a probability")
    except OddsError:
        pass
    return amount(chance, f"the probability of {short_repr(outcome)}")


class Distribution(Mapping[T, int], Generic[T]):
    """Whole-number counts of `outcomes`, from a mapping, or from an iterable of equally likely ones.

    It is an immutable, hashable mapping. Counts are never reduced, and outcomes of count zero stay as keys. Adding
    two with `+` gives the total of independent draws.

    Raises `OddsError` for a count that is negative or not whole, and if no outcome can happen.

    >>> die = Distribution(range(1, 7))
    >>> die.probability(lambda face: face > 4), die.mean, die.map(lambda face: face % 2)
    (Fraction(1, 3), Fraction(7, 2), Distribution({1: 3, 0: 3}))
    """

    __slots__ = ("_counts", "_total")
    _counts: dict[T, int]
    _total: int

    def __init__(self, outcomes: Iterable[T] | Mapping[T, Number]) -> None:
        if type(outcomes) is dict:
            # The solver builds one of these for every move, so a clean dict is taken in a single pass.
            total = 0
            for outcome, count in outcomes.items():
                if type(count) is not int or count < 0:
                    break
                if isinstance(outcome, MAY_HOLD_NUMPY) and native(outcome) is not outcome:
                    break
                total += count
            else:  # Nothing in it needs reading.
                if total:
                    self._counts = outcomes.copy()
                    self._total = total
                    return
        self._counts = read_counts(outcomes)
        self._total = sum(self._counts.values())
        if not self._total:
            raise OddsError("the table of weights is empty or all zero: give at least one outcome that can happen")

    @staticmethod
    def from_probabilities(probabilities: Mapping[U, Number]) -> Distribution[U]:
        """Make a distribution from `probabilities` by outcome. Raises `OddsError` unless they total exactly 1."""
        if not isinstance(probabilities, Mapping):
            raise OddsError(f"give a mapping from outcome to probability, not {short_repr(probabilities)}")
        chances = {outcome: _read_chance(outcome, chance) for outcome, chance in probabilities.items()}
        scale = math.lcm(*(chance.denominator for chance in chances.values()))
        counts = {outcome: chance.numerator * (scale // chance.denominator) for outcome, chance in chances.items()}
        if sum(counts.values()) == scale:
            return Distribution(counts)
        total = Fraction(sum(counts.values()), scale)
        if total < 1:
            raise OddsError(
                f"probabilities total {brief(total)}; {brief(1 - total)} is missing: add the outcome that was left out"
            )
        raise OddsError(f"probabilities total {brief(total)}, which is {brief(total - 1)} too much: lower one")

    def __getitem__(self, outcome: T) -> int:
        return self._counts[outcome]

    def __iter__(self) -> Iterator[T]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __hash__(self) -> int:
        return hash(frozenset(self._counts.items()))

    def keys(self) -> KeysView[T]:
        """Return the outcomes."""
        return self._counts.keys()

    def values(self) -> ValuesView[int]:
        """Return the counts."""
        return self._counts.values()

    def items(self) -> ItemsView[T, int]:
        """Return each outcome with its count."""
        return self._counts.items()

    @property
    def total(self) -> int:
        """The sum of the counts."""
        return self._total

    def probability(self, event: T | Callable[[T], object]) -> Fraction:
        """Return the chance of an `event`: one outcome, or those for which a predicate is true.

        A number that never comes up has chance 0. Text that is no outcome raises `OddsError`, as it may be misspelt.
        """
        if isinstance(event, Hashable) and event in self._counts:
            return Fraction(self._counts[event], self._total)
        if callable(event):
            happens = self._checked(event, "the event")
            return Fraction(sum(count for outcome, count in self.items() if count and happens(outcome)), self._total)
        if isinstance(event, str) and all(isinstance(outcome, (int, Fraction)) for outcome in self):
            number: Any = read_number(event, "the outcome")
            return self.probability(number)
        # These are more likely slips than outcomes that never come up, and a chance of 0 would hide them.
        if isinstance(event, (str, float)):
            error = unknown("outcome", event, self)
            asserting = f"to assert that, write {short_repr(event)} not in counts, or ask with a predicate"
            raise reworded(
                error, f"{short_repr(event)} never happens: {asserting}. If it is misspelt, {error.suggestion}"
            )
        if not isinstance(event, Hashable) or isinstance(event, range):
            raise OddsError(
                f"{short_repr(event)} is no outcome: for several, pass a predicate such as lambda x: x in (1, 2)"
            )
        return Fraction(0)

    def _checked(self, rule: Callable[[T], Any], what: str) -> Callable[[T], Any]:
        """Return what to call on each outcome in place of a user's `rule`, which errors will call `what`."""
        check_rule(rule)
        return pure(rule, what, self._counts)

    def _moment(self, power: int) -> Fraction:
        """Return the expected value of the outcome raised to a power."""
        weighted = ((as_number(outcome), count) for outcome, count in self.items())
        return weighted_sum(weighted, power) / self._total

    @property
    def mean(self) -> Fraction:
        """The expected outcome."""
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        """The expected squared distance from the mean."""
        return self._moment(2) - self._moment(1) ** 2

    def map(self, rule: Callable[[T], U]) -> Distribution[U]:
        """Return the distribution of `rule(outcome)`."""
        rule = self._checked(rule, "the rule")
        return _collect((rule(outcome), count) for outcome, count in self.items())

    def given(self, condition: Callable[[T], object]) -> Distribution[T]:
        """Keep the outcomes for which `condition` is true. Raises `OddsError` if none of those can happen."""
        condition = self._checked(condition, "the condition")
        matching = {outcome: count for outcome, count in self.items() if condition(outcome)}
        if not any(matching.values()):
            raise OddsError("the condition is never met, so nothing can be given it")
        return Distribution(matching)

    def then(self, follow: Callable[[T], Any]) -> Distribution[Any]:
        """Return the result of chance in two stages. `follow(outcome)` is a result, or a `Distribution` of them."""
        follow = self._checked(follow, "the function given to `then`")
        stages = [(follow(outcome), count) for outcome, count in self.items() if count]
        # Every second stage is scaled to one total, so that counts stay whole.
        scale = math.lcm(*(stage.total for stage, _ in stages if isinstance(stage, Distribution)))

        def results() -> Iterator[tuple[Any, int]]:
            for stage, count in stages:
                if isinstance(stage, Distribution):
                    share = count * (scale // stage.total)
                    yield from ((result, share * weight) for result, weight in stage.items())
                else:
                    yield stage, count * scale

        return _collect(results())

    def sum_of(self, copies: Number, *, limit: int = 10**9) -> Distribution[Any]:
        """Return the distribution of the total of so many independent `copies`.

        The answer may take at most `limit` bits. Raises `LimitError` if it might take more.
        """
        values = self.map(as_number)
        return Distribution(add_copies(values, whole(copies, "the number of copies"), limit))

    def __add__(self, other: Distribution[Any] | Number) -> Distribution[Any]:
        """Return the distribution of the total of this and an independent `other`, which may be a plain number."""
        addend = other if isinstance(other, Distribution) else Distribution([other])
        left = _possible_numbers(self)
        right = _possible_numbers(addend)
        if len(left) * len(right) > _MAX_PAIRS_ADDED:
            raise LimitError(f"adding {len(left):,} outcomes to {len(right):,} is too much work: map them to fewer")
        # Fractions are slow to add and to hash, so the outcomes are scaled to whole numbers.
        scale = math.lcm(*(value.denominator for value, _ in left + right))
        scaled_right = [(int(value * scale), count) for value, count in right]
        sums: dict[int, int] = defaultdict(int)
        for value, count in with_progress(left, "outcomes"):
            start = int(value * scale)
            for step, weight in scaled_right:
                sums[start + step] += count * weight
        are_integers = all(isinstance(value, int) for value, _ in left + right)
        return Distribution({total if are_integers else Fraction(total, scale): sums[total] for total in sorted(sums)})

    __radd__ = __add__

    def __repr__(self) -> str:
        rows = [
            f"{short_repr(outcome)}: {brief(count).replace(',', '')}"
            for outcome, count in islice(self.items(), _SHOWN_ROWS)
        ]
        if len(self) > _SHOWN_ROWS:
            rows.append(f"… {len(self) - _SHOWN_ROWS:,} more")
        return f"Distribution({{{', '.join(rows)}}})"

    def _repr_html_(self) -> str:
        from tabulate import tabulate

        rows = [
            [label(outcome), brief(count), significant(Fraction(count, self._total))]
            for outcome, count in islice(self.items(), _SHOWN_ROWS)
        ]
        if len(self) > _SHOWN_ROWS:
            rows.append([f"… {len(self) - _SHOWN_ROWS:,} more", "", ""])
        rows.append(["Total", brief(self._total), "1"])
        return str(tabulate(rows, ["Outcome", "Count", "Probability"], "html", disable_numparse=True))


def _possible_numbers(distribution: Distribution[Any]) -> list[tuple[Fraction | int, int]]:
    """Return each outcome that can happen, as a number, with its count."""
    return [(as_number(outcome), count) for outcome, count in distribution.items() if count]


def _collect(pairs: Iterable[tuple[U, int]]) -> Distribution[U]:
    """Return the distribution of results that come with their counts, and that may repeat."""
    counts: dict[U, int] = {}
    for result, count in pairs:
        try:
            counts[result] = counts.get(result, 0) + count
        except TypeError:
            raise unhashable(result) from None
    return Distribution(counts)


class Tally(Distribution[T]):
    """What `tally` returns: a `Distribution` that also says which `engine` counted it, and the `reason`.

    Its outcomes are sorted.

    >>> import oddsverify as ov
    >>> dice = ov.Draws(range(1, 7), repeat=2).tally(sum)
    >>> dice.engine, dice.reason
    ('plain', 'there are fewer than 100,000 outcomes')
    """

    __slots__ = ("engine", "reason")

    def __init__(self, counts: Mapping[T, int], engine: str, reason: str) -> None:
        super().__init__(in_order(counts))
        self.engine = engine
        self.reason = reason
