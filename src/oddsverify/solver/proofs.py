"""What a certificate lists for a game with decisions: every state, its moves, and its best and worst value."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from oddsverify.counting.outcomes import label
from oddsverify.errors import OddsError
from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import GraphBuilder, StateGraph, StepGame
from oddsverify.solver.policy import Parts, Policy, gross_prizes, longest_play, net_prizes, net_win
from oddsverify.wagers.wager import Proof, Wager


def return_claims(solution: Wager) -> dict[str, Any]:
    names = [f"{side}.{figure}" for side in solution.sides() for figure in ("rtp", "house_edge")]
    return {name: solution.figure(name) for name in names}


def _moves(graph: StateGraph, node: int, place: Mapping[int, int]) -> list[dict[str, Any]]:
    moves = []
    for name, (targets, weights, total) in zip(graph.names[node] or ["chance"], graph.moves[node], strict=True):
        leads = [[place[after], Fraction(weight)] for after, weight in zip(targets, weights, strict=True)]
        moves.append({"move": label(name), "total": Fraction(total), "to": leads})
    return moves


def _policies(graph: StateGraph, parts: Parts) -> dict[str, Policy]:
    return {side: Policy(graph, parts, net_prizes(graph), sign) for side, sign in (("best", 1), ("worst", -1))}


def _nodes(graph: StateGraph, parts: Parts, policies: Mapping[str, Policy], with_wins: bool) -> tuple[int, list[Any]]:
    """The place of the start, and the nodes: first the endings, then the rest from the end of the game backward."""
    others = [node for part, _ in parts for node in part]
    place = {node: at for at, node in enumerate([*graph.pays, *others])}
    lengths = longest_play(graph, parts) if with_wins else None
    nodes: list[dict[str, Any]] = []
    for pay in graph.pays.values():
        nodes.append({"gross": pay.gross} if with_wins else {"gross": pay.gross, "wagered": pay.wagered or graph.cost})
    for node in others:
        if node in graph.wins:
            plays = [[place[after], Fraction(count)] for after, count in graph.plays(node)]
            nodes.append({"win": graph.wins[node], "then": plays})
            nodes[-1] |= {side: policy.value(node) for side, policy in policies.items()}
        else:
            nodes.append({"state": label(graph.nodes[node]), "moves": _moves(graph, node, place)})
            nodes[-1] |= {side: {"move": one.choice[node], "value": one.value(node)} for side, one in policies.items()}
        if lengths:
            nodes[-1]["length"] = lengths.value(node)
    return place[0], nodes


def proof_of_decisions(solution: Wager, rules: StepGame) -> Proof:
    """The game is listed and solved again, so that the certificate is of the step function as it is now."""
    graph, claims = GraphBuilder(rules).complete(), return_claims(solution)
    parts = ordered_parts(graph)
    policies = _policies(graph, parts)
    returns = {f"{side}.rtp": 1 + net_win(graph, policy.value(0)) / rules.cost for side, policy in policies.items()}
    if not returns.items() <= claims.items():
        raise OddsError(
            "the step function no longer gives the game that was solved: it must not depend on anything that changes"
        )
    start, nodes = _nodes(graph, parts, policies, with_wins=bool(graph.wins))
    return Proof("wins" if graph.wins else "solution", claims, {"cost": rules.cost, "start": start, "nodes": nodes})


def proof_of_wins(chain: StateGraph, cost: Fraction, claims: Mapping[str, Any]) -> Proof:
    """For one strategy in a game with Wins."""
    parts = ordered_parts(chain, is_known_to_end=True)
    policy = Policy(chain, parts, gross_prizes(chain))
    start, nodes = _nodes(chain, parts, {"best": policy, "worst": policy}, with_wins=True)
    return Proof("wins", claims, {"cost": cost, "start": start, "nodes": nodes})
