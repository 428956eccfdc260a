"""Splitting a graph into strongly connected components: sets of nodes that can all reach each other.

The nodes of a component must be valued together. Certificates list nodes in the order that is found here, so it may
not change. That is why no library's search is used.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from oddsverify.counting.engines.guard.known import never_changed
from oddsverify.solver.graph import START, StateGraph

_UNSEEN = 0


@never_changed
class Component(NamedTuple):
    """Some `nodes` that can all reach each other. Unless it `is_loop`, it is one node to which play never returns."""

    nodes: list[int]
    is_loop: bool


Components = Sequence[Component]  # Each comes after all that it leads to, so the end of the game comes first.


def components_of(graph: StateGraph) -> list[Component]:
    """List the components that can be reached from the start, each after all that it leads to. Pays are left out."""
    return strong_components(len(graph.nodes), graph.successors, left_out=graph.pays)


def strong_components(
    size: int, successors_of: Callable[[int], list[int]], left_out: Iterable[int] = ()
) -> list[Component]:
    """List the components that node 0 leads to, among nodes numbered below `size`, each after all that it leads to.

    This is Tarjan's depth-first search, with a list in place of recursion, since a game may be very deep.

    >>> strong_components(3, {0: [1], 1: [0, 2], 2: []}.get)
    [Component(nodes=[2], is_loop=False), Component(nodes=[0, 1], is_loop=True)]
    """
    # The stack has the nodes that are in no component yet. A node's height is its place there, counted from 1.
    # `lowest` is the least height that a node is known to lead to. `finished` is above every height.
    finished = size + 1
    lowest = [_UNSEEN] * size
    for node in left_out:
        lowest[node] = finished
    if lowest[START] == finished:
        return []

    components = []
    stack = [START]
    lowest[START] = 1
    successors = successors_of(START)
    path = [(START, 1, successors, iter(successors))]
    while path:
        node, height, successors, unvisited = path[-1]
        for target in unvisited:
            if lowest[target] == _UNSEEN:
                stack.append(target)
                lowest[target] = len(stack)
                its_successors = successors_of(target)
                path.append((target, len(stack), its_successors, iter(its_successors)))
                break
            if lowest[target] < lowest[node]:
                lowest[node] = lowest[target]
        else:
            path.pop()
            if lowest[node] == height:  # It leads to nothing below it, so it and all above it are a component.
                members = stack[height - 1 :]
                del stack[height - 1 :]
                for member in members:
                    lowest[member] = finished
                components.append(Component(members, len(members) > 1 or node in successors))
            else:
                parent = path[-1][0]
                lowest[parent] = min(lowest[parent], lowest[node])
    return components
