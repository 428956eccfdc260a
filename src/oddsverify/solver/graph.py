"""A game's states and moves, listed by following its step function."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.memory import Room
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.wagers.payouts import Pay

FEWER_STATES = "keep in a state only what matters from there on"
_CHECK_EVERY = 1024
_SOLVING = 1.2  # Solving takes this much memory, for each byte of the graph.

StepFunction = Callable[[Any], Any]
Move = tuple[list[int], tuple[int, ...], int]  # The nodes that it leads to, their weights, and the total weight.


class Choice(Mapping[Any, Any]):
    """The player's moves by name. Each leads to a state, a `Pay`, or a `Distribution` of those."""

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
                        f"{FEWER_STATES}, or raise limit="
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
                    f"step({short_repr(state)}) returned {short_repr(after)}: return a Pay, a Choice, or a Distribution of "
                    "what comes next"
                )
        self.names.append(names)
        self.moves.append(moves)

    def _move(self, lead: Any, state: Any) -> Move:
        number = self._numbers.__getitem__
        if type(lead) is Distribution or (type(lead) is not Pay and isinstance(lead, Distribution)):
            counts = lead._counts
            if 0 in counts.values():
                counts = {node: count for node, count in counts.items() if count}
            return list(map(number, counts)), tuple(counts.values()), lead._total
        try:
            return [number(lead)], (1,), 1
        except TypeError:
            raise OddsError(
                f"{short_repr(lead)}, after {short_repr(state)}, cannot be a state: a state is hashable, such as a tuple"
            ) from None

    def parts(self) -> Iterator[list[int]]:
        """The strongly connected parts, each after all that it leads to (Tarjan's method, without recursion)."""
        done = len(self.nodes) + 1
        low = [0] * len(self.nodes)  # 0 before a node is reached, `done` once its part is out.
        for number in self.pays:
            low[number] = done
        if low[0]:
            return
        open_nodes, low[0] = [0], 1
        trail = [(0, 1, self._successors(0))]
        while trail:
            node, height, successors = trail[-1]
            for after in successors:
                if not low[after]:
                    open_nodes.append(after)
                    low[after] = len(open_nodes)
                    trail.append((after, len(open_nodes), self._successors(after)))
                    break
                if low[after] < low[node]:
                    low[node] = low[after]
            else:
                trail.pop()
                if low[node] == height:
                    part = open_nodes[height - 1 :]
                    del open_nodes[height - 1 :]
                    for member in part:
                        low[member] = done
                    yield part
                else:
                    low[trail[-1][0]] = min(low[trail[-1][0]], low[node])

    def _successors(self, node: int) -> Iterator[int]:
        return iter([after for targets, _, _ in self.moves[node] for after in targets])

    def loops(self, part: list[int]) -> bool:
        return len(part) > 1 or any(part[0] in targets for targets, _, _ in self.moves[part[0]])

    def ending_order(self, part: list[int]) -> list[int]:
        """The part's states, ordered so that every move may lead to an earlier one or out of the part.

        There is such an order exactly when every strategy leaves the part with probability 1.
        """
        inside = set(part)
        trapped = {node: set[int]() for node in part}  # The moves not yet known to have a way out.
        sources: dict[int, list[tuple[int, int]]] = {node: [] for node in part}
        for node in part:
            for move, (targets, _, _) in enumerate(self.moves[node]):
                if inside.issuperset(targets):
                    trapped[node].add(move)
                    for after in targets:
                        sources[after].append((node, move))
        order = [node for node in part if not trapped[node]]
        for free in order:
            for node, move in sources[free]:
                if move in trapped[node]:
                    trapped[node].remove(move)
                    if not trapped[node]:
                        order.append(node)
        if len(order) < len(part):
            node, seen = min(node for node in part if trapped[node]), set()
            while node not in seen:
                seen.add(node)
                node = self.moves[node][min(trapped[node])][0][0]
            names = self.names[node]
            how = f" by the move {short_repr(names[min(trapped[node])])}" if names else ""
            raise OddsError(
                f"the game may never end: play can return to the state {short_repr(self.nodes[node])}{how} for ever; "
                "give the loop a chance to end, or count its turns in the state"
            )
        return order
