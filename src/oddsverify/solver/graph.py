"""A game's states and moves, listed by following its step function."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import Room
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.wagers.payouts import Pay

LIMIT = 1_000_000
FEWER_STATES = "keep in a state only what matters from there on"
_CHECK_EVERY = 1024
_SOLVING = 1.2  # Solving takes this much memory, for each byte of the graph.

StepFunction = Callable[[Any], Any]
Move = tuple[list[int], tuple[int, ...], int]  # The nodes that it leads to, their weights, and the total weight.


class Choice(Mapping[Any, Any]):
    """The player's `moves` by name. Each leads to a state, a `Pay`, or a `Distribution` of those.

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


class _Numbering(dict[Any, int]):
    def __init__(self) -> None:
        self.listed: list[Any] = []

    def __missing__(self, node: Any) -> int:
        self[node] = number = len(self.listed)
        self.listed.append(node)
        return number


class StateGraph:
    """Nodes by number, the start first. A `Pay` has no moves, and a state of chance has one, with no name."""

    def __init__(self, start: Hashable, step: StepFunction, cost: Fraction, limit: int) -> None:
        self.cost = cost
        self._numbers = _Numbering()
        self.nodes = self._numbers.listed
        self.moves: list[list[Move]] = []
        self.names: list[tuple[Any, ...] | None] = []
        self._move(start, "the start")
        room = Room(FEWER_STATES)
        with progress(None, "states") as advance:
            for state in self.nodes:  # The list grows as states are found.
                self._expand(state, step)
                advance(1)
                if len(self.nodes) > limit:
                    raise LimitError(
                        f"the game has more than {limit:,} states, such as {short_repr(self.nodes[-1])}: "
                        f"{FEWER_STATES}, or raise limit=",
                        option="limit",
                    )
                if len(self.moves) % _CHECK_EVERY == 1:
                    # The states found but not yet opened are taken to be like those before them.
                    growth = _SOLVING * len(self.nodes) / len(self.moves)
                    room.check(f"the game has at least {len(self.nodes):,} states", growth)
        self.pays = {number: node for number, node in enumerate(self.nodes) if type(node) is Pay}
        kinds = {pay.wagered is None: pay for pay in self.pays.values()}
        if len(kinds) > 1:
            raise OddsError(f"{kinds[False]} says what was wagered and {kinds[True]} does not: say it in every Pay")

    def _expand(self, state: Any, step: StepFunction) -> None:
        names, moves = None, []
        if type(state) is not Pay:
            try:
                after = step(state)
            except Exception as error:
                error.add_note(f"The step function was given the state {short_repr(state, 200)}.")
                raise
            if type(after) is Choice:
                names, moves = tuple(after._moves), [self._move(lead, state) for lead in after._moves.values()]
            elif isinstance(after, (Pay, Distribution)):
                moves = [self._move(after, state)]
            else:
                raise OddsError(
                    f"step({short_repr(state)}) returned {short_repr(after)}: "
                    "return a Pay, a Choice, or a Distribution of what comes next"
                )
        self.names.append(names)
        self.moves.append(moves)

    def _move(self, lead: Any, state: Any) -> Move:
        number = self._numbers.__getitem__
        if type(lead) is Distribution or (type(lead) is not Pay and isinstance(lead, Distribution)):
            weights = tuple(lead.values())
            if 0 in weights:
                possible = [node for node, weight in lead.items() if weight]
                return list(map(number, possible)), tuple(filter(None, weights)), lead.total
            return list(map(number, lead)), weights, lead.total
        try:
            return [number(lead)], (1,), 1
        except TypeError:
            raise OddsError(
                f"{short_repr(lead)}, after {short_repr(state)}, cannot be a state: "
                "a state is hashable, such as a tuple"
            ) from None


@dataclass(frozen=True)
class Rules:
    """A game as the user gave it."""

    start: Hashable
    step: StepFunction
    cost: Fraction = Fraction(1)
    limit: int = LIMIT

    def graph(self) -> StateGraph:
        return StateGraph(self.start, self.step, self.cost, self.limit)
