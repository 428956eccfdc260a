"""What a certificate lists for a game with decisions: every state, its moves, and its best and worst value."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError
from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import Rules, StateGraph
from oddsverify.solver.policy import Policy
from oddsverify.wagers.wager import Proof, Wager


def return_claims(solution: Wager) -> dict[str, Fraction]:
    names = [f"{side}.{figure}" for side in solution.sides() for figure in ("rtp", "house_edge")]
    return {name: solution.figure(name) for name in names}


def _moves(graph: StateGraph, node: int, place: Mapping[int, int]) -> list[dict[str, Any]]:
    moves = []
    for name, (targets, weights, total) in zip(graph.names[node] or ["chance"], graph.moves[node], strict=True):
        leads = [[place[after], Fraction(weight)] for after, weight in zip(targets, weights, strict=True)]
        moves.append({"move": label(name), "total": Fraction(total), "to": leads})
    return moves


def proof_of_decisions(solution: Wager, rules: Rules) -> Proof:
    """The game is solved again, since a solution does not keep its graph."""
    graph, claims = rules.graph(), return_claims(solution)
    parts = ordered_parts(graph)
    policies = {"best": Policy(graph, parts, 1), "worst": Policy(graph, parts, -1)}
    if any(1 + policy.value(0) / rules.cost != claims[f"{side}.rtp"] for side, policy in policies.items()):
        raise OddsError(
            "the step function no longer gives the game that was solved: it must not depend on anything that changes"
        )
    states = [node for part, _ in parts for node in part]
    place = {node: at for at, node in enumerate([*graph.pays, *states])}
    nodes: list[dict[str, Any]] = [
        {"gross": pay.gross, "wagered": pay.wagered or rules.cost} for pay in graph.pays.values()
    ]
    for node in states:
        values = {side: {"move": policy.choice[node], "value": policy.value(node)} for side, policy in policies.items()}
        nodes.append({"state": label(graph.nodes[node]), "moves": _moves(graph, node, place)} | values)
    return Proof("solution", claims, {"cost": rules.cost, "start": place[0], "nodes": nodes})
