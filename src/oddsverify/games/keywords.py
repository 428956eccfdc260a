"""A game's keyword arguments: telling one that was given from its default."""

from dataclasses import dataclass
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class _Default:
    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def default(value: T) -> T:
    """For a signature, where it reads as the `value` does. Take it out again with `value_of`."""
    return cast(T, _Default(value))


def is_given(argument: object) -> bool:
    return not isinstance(argument, _Default)


def value_of(argument: T) -> T:
    return cast(T, argument.value) if isinstance(argument, _Default) else argument
