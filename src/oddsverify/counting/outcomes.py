"""Single outcomes, which may be any hashable value: cleaning, naming and ordering them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from oddsverify.arithmetic.printing import brief
from oddsverify.arithmetic.reading import read_number
from oddsverify.errors import OddsError, short_repr

T = TypeVar("T")

MAY_HOLD_NUMPY = (np.generic, tuple)
_NEVER_SHORTENED = 10**9  # `brief` gives all the digits of a smaller number.


def native(outcome: Any) -> Any:
    """Return the outcome with Python's numbers in place of numpy's, which overflow silently."""
    if isinstance(outcome, np.generic):
        return outcome.item()
    if type(outcome) is tuple:
        for part in outcome:  # This runs for every state of a solved game, and `any` would take twice as long.
            if isinstance(part, MAY_HOLD_NUMPY):
                return tuple(map(native, outcome))
    return outcome


def label(outcome: object) -> str:
    """Return an outcome as text that is the same in every run, and so holds no address and no set's own order.

    >>> label(("pair", frozenset("ba"), Fraction(3, 2)))
    '(pair, {a, b}, 3/2)'
    """
    if isinstance(outcome, str):
        return outcome
    if type(outcome) is int and abs(outcome) < _NEVER_SHORTENED:  # A sheet may ask this of a great many states.
        return str(outcome)
    if isinstance(outcome, (int, Fraction)) and not isinstance(outcome, bool):
        return brief(outcome).replace(",", "")
    if isinstance(outcome, (set, frozenset)):  # A set's own order changes with the hash seed.
        return "{" + ", ".join(sorted(map(label, outcome))) + "}"
    if isinstance(outcome, tuple):
        return "(" + ", ".join(map(label, outcome)) + ")"
    fields = getattr(type(outcome), "__dataclass_fields__", None)
    has_own_text = type(outcome).__str__ is not object.__str__
    if fields and not has_own_text:
        values = tuple(getattr(outcome, name) for name in fields)
        return type(outcome).__name__ + label(values)
    text = str(outcome)
    has_address = " at 0x" in text
    return type(outcome).__name__ if has_address else text


def as_number(outcome: Any) -> Fraction | int:
    """Return an outcome as an exact number. Raises `OddsError` for a float, and for anything that is no number."""
    if isinstance(outcome, int):
        return int(outcome)
    return read_number(outcome, "an outcome used as a number")


def unhashable(result: object) -> OddsError:
    """Return the error to raise for a rule's result that cannot be a key."""
    return OddsError(
        f"the result {short_repr(result)} cannot be counted, as it is not hashable: return a tuple or a number"
    )


def in_order(counts: Mapping[T, int]) -> dict[T, int]:
    """Return the counts sorted by outcome, so that their order never depends on how they were found."""
    outcomes: list[Any] = list(counts)
    if any(isinstance(outcome, frozenset) for outcome in outcomes):  # `<` between sets is no total order.
        outcomes.sort(key=_order_among_any)
    else:
        try:
            outcomes.sort()
        except TypeError:
            outcomes.sort(key=_order_among_any)
    return {outcome: counts[outcome] for outcome in outcomes}


def _order_among_any(outcome: object) -> tuple[str, Any]:
    """Return a sort key that puts numbers first, and other outcomes by the name of their type and then by label."""
    if isinstance(outcome, (int, Fraction)):
        return "", outcome
    return type(outcome).__name__, label(outcome)


def as_written(counts: Mapping[Any, int]) -> str:
    """Return outcomes with their counts as a user would write them: as a range, a list or a dict.

    >>> as_written({1: 1, 2: 1, 3: 1}), as_written({"a": 1}), as_written({"a": 2})
    ('range(1, 4)', "['a']", "{'a': 2}")
    """
    if any(count != 1 for count in counts.values()):
        return short_repr(dict(counts), 120)
    outcomes = list(counts)
    if len(outcomes) > 2 and all(type(outcome) is int for outcome in outcomes):
        consecutive = range(outcomes[0], outcomes[0] + len(outcomes))
        if outcomes == list(consecutive):
            return repr(consecutive)
    return short_repr(outcomes, 120)
