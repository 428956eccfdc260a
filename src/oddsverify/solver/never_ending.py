"""Telling a game that really may not end from a mistake that only looks like one."""

from numbers import Number

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, short_repr
from oddsverify.solver.graph import NESTED, StateGraph


def refuse_nested(graph: StateGraph) -> None:
    """A Distribution may be a state, but not one that leads back to itself just as another state does."""
    kinds = {kind for kind in set(map(type, graph.nodes)) if issubclass(kind, Distribution)}
    nested = {node for node, state in enumerate(graph.nodes) if type(state) in kinds}
    for node in nested:
        is_its_own_lead = any(node in targets for targets, _, _ in graph.moves[node])
        others = (moves for other, moves in enumerate(graph.moves) if other not in nested)
        if is_its_own_lead and graph.moves[node] in others:
            raise _nested(graph, node)


def _nested(graph: StateGraph, node: int) -> OddsError:
    return OddsError(f"the step function was given {short_repr(graph.nodes[node])} as a state. {NESTED}")


def _is_number(state: object) -> bool:
    return isinstance(state, Number) and not isinstance(state, bool)


def endless(graph: StateGraph, node: int, how: str) -> OddsError:
    """The error for a node to which play can return for ever, in the way that `how` says."""
    state = graph.nodes[node]
    if isinstance(state, Distribution):
        return _nested(graph, node)
    remedy = "give the loop a chance to end, or count its turns in the state"
    if _is_number(state) and not _is_number(graph.nodes[0]):
        return OddsError(
            f"the bare number {short_repr(state)} is taken for a state, to which play can return{how} for ever: "
            f"if it is what the round pays, write Pay({short_repr(state)}); if it is a state, {remedy}"
        )
    if _is_number(state) and not graph.pays:
        remedy = (
            f"a bare number is a state, so write Pay({short_repr(state)}) if it is what the round pays, or {remedy}"
        )
    return OddsError(
        f"the game may never end: play can return to the state {short_repr(state)}{how} for ever; {remedy}"
    )
