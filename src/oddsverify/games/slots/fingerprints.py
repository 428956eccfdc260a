"""Telling whether two values that a user gave are alike, before either is read."""

from collections.abc import Hashable, Mapping
from typing import Any


def fingerprint(value: Any) -> Hashable:
    """Give a hashable value that is equal for two values only if they have the same types and contents throughout.

    Types count, since 1 is a number that may be read where 1.0 and True are refused.

    >>> fingerprint({"prize": [1]}) == fingerprint({"prize": [1]}), fingerprint([1]) == fingerprint([1.0])
    (True, False)
    """
    kind: Any = type(value)
    if kind is str or kind is int:
        plain: Hashable = value
        return plain
    if isinstance(value, (list, tuple)):
        return kind, *map(fingerprint, value)
    if kind is dict or isinstance(value, Mapping):
        return kind, *map(fingerprint, value.items())
    try:
        hash(value)
    except TypeError:  # Its contents are not known, so it is like nothing else.
        return object()
    return kind, value
