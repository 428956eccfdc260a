"""What a step function may return, besides a `Pay` and a `Distribution`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import Number, amount, whole
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, short_repr

ONE_PLAY_AT_A_TIME = "several independent plays have no one pot to multiply, so count the plays in the state"


class Choice(Mapping[Any, Any]):
    """The player's `moves` by name. Each leads to a state, a `Pay`, a `Win`, a `Times`, or a `Distribution`.

    Raises `OddsError` if there is no move.

    >>> from oddsverify import Pay
    >>> list(Choice({"fold": Pay(0), "call": Distribution([Pay(0), "river"])}))
    ['fold', 'call']
    """

    __slots__ = ("_moves",)

    def __init__(self, moves: Mapping[Any, Any]) -> None:
        if not isinstance(moves, Mapping) or not moves:
            raise OddsError(f"a Choice takes a mapping of at least one move to where it leads, not {short_repr(moves)}")
        self._moves = dict(moves)

    def __getitem__(self, move: Any) -> Any:
        return self._moves[move]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._moves)

    def __len__(self) -> int:
        return len(self._moves)

    def __repr__(self) -> str:
        return f"Choice({self._moves})"


def moves_of(choice: Choice) -> dict[Any, Any]:
    """Give a Choice's own dict of moves. Reading it through `Mapping` is slower, and is done for every state."""
    return choice._moves


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Win:
    """Pays the multiplier `gross`, and plays on from the state `then`.

    `then` may be a dict from state to a number of `plays`. Each is played to its end, independently of the others,
    and all their winnings add up.

    A game with a `Win` may not say what was wagered.

    Raises `OddsError` for a negative prize, and for a number of plays that is negative or not whole.

    >>> Win(6, then="roll"), Win(0, then={"free spin": 10})
    (Win(6, then='roll'), Win(0, then={'free spin': 10}))
    """

    gross: Fraction
    plays: tuple[tuple[Any, int], ...]

    def __init__(self, gross: Number, then: Hashable | Mapping[Any, Number]) -> None:
        given: Iterable[tuple[Any, Number]] = [(then, 1)]
        if isinstance(then, Mapping) and not isinstance(then, (Distribution, Choice)):
            given = then.items()
        plays = []
        for state, number in given:
            _check_state(state)
            if count := whole(number, f"the number of plays of {short_repr(state)}"):
                plays.append((state, count))
        object.__setattr__(self, "gross", amount(gross, "a win along the way"))
        object.__setattr__(self, "plays", tuple(plays))

    def __repr__(self) -> str:
        match self.plays:
            case [(state, 1)]:
                then = state
            case _:
                then = dict(self.plays)
        return f"Win({in_full(self.gross)}, then={then!r})"


class _Omitted(Enum):
    """Stands for a `then` that is not given, since None may be a state."""

    THE_END = "the end"

    def __repr__(self) -> str:
        return "<the end>"


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Times:
    """Multiplies all that the round has won so far by `factor`, and plays on from the state `then`.

    Without `then`, the round ends there. A round starts with nothing, so put the stake in the pot with a `Win`.

    A game with `Times` may not say what was wagered, nor start several independent plays.

    Raises `OddsError` for a negative factor.

    >>> Times(2, then="spin"), Times(0)
    (Times(2, then='spin'), Times(0))
    """

    factor: Fraction
    plays: tuple[tuple[Any, int], ...]

    def __init__(self, factor: Number, then: Hashable = _Omitted.THE_END) -> None:
        plays = []
        if then is not _Omitted.THE_END:
            if isinstance(then, dict):
                raise OddsError(f"Times plays on from one state, not from {short_repr(then)}: {ONE_PLAY_AT_A_TIME}")
            _check_state(then, "Times")
            plays.append((then, 1))
        object.__setattr__(self, "factor", amount(factor, "the factor of Times"))
        object.__setattr__(self, "plays", tuple(plays))

    def __hash__(self) -> int:
        return hash((self.factor.as_integer_ratio(), self.plays))  # A Fraction is slow to hash.

    def __repr__(self) -> str:
        then = "".join(f", then={state!r}" for state, _ in self.plays)
        return f"Times({in_full(self.factor)}{then})"


def _check_state(state: object, kind: str = "Win") -> None:
    """Raise `OddsError` unless a Win or a Times, as `kind` says, can play on from this state."""
    if isinstance(state, (Distribution, Choice)):
        raise OddsError(
            f"a {kind} plays on from a state, not from a {type(state).__name__}: "
            "name a state, and let the step function return that for it"
        )
    if not isinstance(state, Hashable):
        remedy = "one state, or a dict from state to plays" if kind == "Win" else "one state, such as a tuple"
        raise OddsError(f"then={short_repr(state)} is no state: give {remedy}")
