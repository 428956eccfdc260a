"""Splitting a game into *parts*: sets of states that can all reach each other, and so must be valued together."""

from collections.abc import Iterator

from oddsverify.errors import OddsError, short_repr
from oddsverify.solver.graph import StateGraph
from oddsverify.solver.never_ending import endless
from oddsverify.solver.policy import Diverges, Parts, longest_play


def ordered_parts(graph: StateGraph, is_known_to_end: bool = False) -> Parts:
    """The parts, last in the game first. Refuses a game in which some strategy's expected length is infinite."""
    parts = []
    for part in _components(graph):
        loops = _loops(graph, part)
        if loops and not is_known_to_end:
            if any(graph.play_count(node) > 1 for node in part if node in graph.wins):
                _refuse_growth(graph, part)
            else:
                part = _ending_order(graph, part)
        parts.append((part, loops))
    return parts


def _refuse_growth(graph: StateGraph, part: list[int]) -> None:
    """Where Wins start several plays, it is not enough that each may end: they must end faster than they start."""
    try:
        longest_play(graph, [(part, True)])
    except Diverges:
        # Every state of the part can reach the ones at fault, so it is true of any.
        state = graph.nodes[min(set(part) - graph.wins.keys())]
        strategy = " under some strategy" if any(len(graph.moves[node]) > 1 for node in part) else ""
        raise OddsError(
            f"the game may never end: from the state {short_repr(state)}, its expected length is infinite{strategy}, "
            "as each play starts one or more others on average: lower the chance or the number of the new plays"
        ) from None


def _components(graph: StateGraph) -> Iterator[list[int]]:
    """The strongly connected parts, each after all that it leads to (Tarjan's method, without recursion)."""
    done = len(graph.nodes) + 1
    low = [0] * len(graph.nodes)  # 0 before a node is reached, `done` once its part is out.
    for number in graph.pays:
        low[number] = done
    if low[0]:
        return
    open_nodes, low[0] = [0], 1
    trail = [(0, 1, _successors(graph, 0))]
    while trail:
        node, height, successors = trail[-1]
        for after in successors:
            if not low[after]:
                open_nodes.append(after)
                low[after] = len(open_nodes)
                trail.append((after, len(open_nodes), _successors(graph, after)))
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


def _successors(graph: StateGraph, node: int) -> Iterator[int]:
    return iter([after for targets, _, _ in graph.moves[node] for after in targets])


def _loops(graph: StateGraph, part: list[int]) -> bool:
    return len(part) > 1 or any(part[0] in targets for targets, _, _ in graph.moves[part[0]])


def _ending_order(graph: StateGraph, part: list[int]) -> list[int]:
    """The part's states, ordered so that every move may lead to an earlier one or out of the part.

    There is such an order exactly when every strategy leaves the part with probability 1.
    """
    inside = set(part)
    trapped = {node: set[int]() for node in part}  # The moves not yet known to have a way out.
    sources: dict[int, list[tuple[int, int]]] = {node: [] for node in part}
    for node in part:
        for move, (targets, _, _) in enumerate(graph.moves[node]):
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
            node = graph.moves[node][min(trapped[node])][0][0]
        while node in graph.wins:  # The state that it leads to is the one to name.
            node = graph.moves[node][0][0][0]
        names = graph.names[node]
        how = f" by the move {short_repr(names[min(trapped[node])])}" if names else ""
        raise endless(graph, node, how)
    return order
