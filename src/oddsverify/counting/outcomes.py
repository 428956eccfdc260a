"""Single outcomes, which may be any hashable value: cleaning, naming and ordering them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from oddsverify.arithmetic.printing import brief
from oddsverify.arithmetic.reading import read_number
from oddsverify.errors import OddsError, short_repr

T = TypeVar("T")


def native(outcome: Any) -> Any:
    """An outcome with Python's numbers in place of numpy's, which overflow silently."""
    if isinstance(outcome, np.generic):
        return outcome.item()
    if type(outcome) is tuple and any(isinstance(part, (np.generic, tuple)) for part in outcome):
        return tuple(map(native, outcome))
    return outcome


def label(outcome: object) -> str:
    """An outcome as text, the same in every run."""
    if isinstance(outcome, str):
        return outcome
    if isinstance(outcome, (int, Fraction)) and not isinstance(outcome, bool):
        return brief(outcome).replace(",", "")
    if isinstance(outcome, (set, frozenset)):  # A set's own order changes with the hash seed.
        return "{" + ", ".join(sorted(map(label, outcome))) + "}"
    if isinstance(outcome, tuple):
        return "(" + ", ".join(map(label, outcome)) + ")"
    fields = getattr(type(outcome), "__dataclass_fields__", None)
    if fields and type(outcome).__str__ is object.__str__:
        return type(outcome).__name__ + label(tuple(getattr(outcome, name) for name in fields))
    text = str(outcome)
    return type(outcome).__name__ if " at 0x" in text else text


def as_number(outcome: Any) -> Fraction | int:
    return int(outcome) if isinstance(outcome, int) else read_number(outcome, "an outcome used as a number")


def unhashable(result: object) -> OddsError:
    return OddsError(
        f"the result {short_repr(result)} cannot be counted, as it is not hashable: return a tuple or a number"
    )


def in_order(counts: Mapping[T, int]) -> dict[T, int]:
    """Counts sorted by outcome, so that their order never depends on how they were found."""
    keys: list[Any] = list(counts)
    try:
        if any(isinstance(key, frozenset) for key in keys):
            raise TypeError("sets have no total order")
        keys.sort()
    except TypeError:
        keys.sort(key=lambda key: ("", key) if isinstance(key, (int, Fraction)) else (type(key).__name__, label(key)))
    return {key: counts[key] for key in keys}


def as_written(counts: Mapping[Any, int]) -> str:
    """Outcomes with their counts, for a repr: as a range, a list or a dict, whichever a user would write."""
    outcomes = list(counts)
    if any(count != 1 for count in counts.values()):
        return short_repr(dict(counts), 120)
    if len(outcomes) > 2 and all(type(outcome) is int for outcome in outcomes):
        run = range(outcomes[0], outcomes[0] + len(outcomes))
        if outcomes == list(run):
            return repr(run)
    return short_repr(outcomes, 120)
