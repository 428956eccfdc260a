"""Writing a certificate. docs/certificates.md gives the format, and checker.py rechecks it."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from oddsverify import checker
from oddsverify.arithmetic.printing import ratio
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError, OddsError
from oddsverify.games.game import Wager, as_game
from oddsverify.games.mines.solution import MinesSolution
from oddsverify.readers.files import Location, as_path
from oddsverify.reports.writing import write_atomically
from oddsverify.solver.policy import Policy, ordered_parts
from oddsverify.solver.solution import Rules, Solution
from oddsverify.wagers.bet import Bet

Entry = dict[str, Any]


def _claims(figures: Mapping[str, Fraction | int]) -> dict[str, str]:
    return {name: ratio(value) for name, value in figures.items()}


def _returns(solution: Solution) -> dict[str, Fraction]:
    return {name: value for name, value in solution.figures().items() if name.endswith((".rtp", ".house_edge"))}


def _bet(bet: Bet) -> Entry:
    rows = [
        [label(outcome), ratio(count), ratio(bet.multiplier(outcome)), ratio(bet._wagered(outcome))]
        for outcome, count in bet.outcomes.items()
    ]
    return {
        "kind": "bet",
        "claims": _claims(bet.figures()),
        "cost": ratio(bet.cost),
        "total": ratio(bet.outcomes.total),
        "outcomes": sorted(rows),
    }


def _counts(counts: Distribution[Any]) -> Entry:
    claims = {f"{label(outcome)}.probability": Fraction(count, counts.total) for outcome, count in counts.items()}
    if len(claims) < len(counts):
        raise OddsError(
            "two outcomes print alike, so a certificate cannot tell them apart: map them to distinct labels"
        )
    rows = sorted([label(outcome), ratio(count)] for outcome, count in counts.items())
    return {
        "kind": "counts",
        "claims": _claims(dict(sorted(claims.items()))),
        "total": ratio(counts.total),
        "outcomes": rows,
    }


def _decisions(solution: Solution, rules: Rules) -> Entry:
    graph = rules.graph()
    parts = ordered_parts(graph)
    plans = {"best": Policy(graph, parts, 1), "worst": Policy(graph, parts, -1)}
    if any(1 + plan.value(0) / rules.cost != getattr(solution, side).rtp for side, plan in plans.items()):
        raise OddsError(
            "the step function no longer gives the game that was solved: it must not depend on anything that changes"
        )
    order = [*graph.pays, *(node for part, _ in parts for node in part)]
    place = {node: at for at, node in enumerate(order)}
    nodes: list[Entry] = [
        {"gross": ratio(pay.gross), "wagered": ratio(pay.wagered or rules.cost)} for pay in graph.pays.values()
    ]
    for node in order[len(nodes) :]:
        moves = [
            {
                "move": label(name),
                "total": ratio(total),
                "to": [[place[after], ratio(weight)] for after, weight in zip(targets, weights, strict=True)],
            }
            for name, (targets, weights, total) in zip(graph.names[node] or ["chance"], graph.moves[node], strict=True)
        ]
        values = {side: {"move": plan.choice[node], "value": ratio(plan.value(node))} for side, plan in plans.items()}
        nodes.append({"state": label(graph.nodes[node]), "moves": moves} | values)
    return {
        "kind": "solution",
        "claims": _claims(_returns(solution)),
        "cost": ratio(rules.cost),
        "start": place[0],
        "nodes": nodes,
    }


def _mines(solution: MinesSolution) -> Entry:
    boards, area = solution._positions.boards, solution._positions.area
    if area > checker.MAX_CELLS:
        if boards._window:
            raise LimitError(f"the checker recounts boards of up to {checker.MAX_CELLS} cells, and this one has {area}")
        return _decisions(solution, solution._by_reveals())
    return {
        "kind": "mines",
        "claims": _claims({"boards": boards.size, "positions": solution.states} | _returns(solution)),
        "cells": area,
        "boards": sorted("".join(".x"[cell in board] for cell in boards.cells) for board in boards),
        "quotes": [[ratio(left), ratio(quote)] for left, quote in sorted(solution._quotes.items())],
    }


def _entry(wager: Wager) -> Entry:
    if isinstance(wager, MinesSolution):
        return _mines(wager)
    return _bet(wager) if isinstance(wager, Bet) else _decisions(wager, wager._rules)


def _lines(value: Any, depth: int) -> Iterator[str]:
    """JSON with one outcome, node, board or claim to a line."""
    if depth == 4 or not isinstance(value, (dict, list)):
        yield json.dumps(value)
        return
    is_object = isinstance(value, dict)
    yield "{" if is_object else "["
    for at, key in enumerate(value):
        yield "," * bool(at) + "\n" + " " * (depth + 1) + (f"{json.dumps(key)}: " if is_object else "")
        yield from _lines(value[key] if is_object else key, depth + 1)
    yield "\n" + " " * depth + ("}" if is_object else "]")


def certify(subject: Any, path: Location) -> None:
    """Write a certificate for a bet, a solution, a distribution or a game: the same bytes on every run."""
    if isinstance(subject, Distribution):
        name, entries = "distribution", {"outcomes": _counts(subject)}
    else:
        game = as_game(subject)
        name, entries = game.name, {name: _entry(wager) for name, wager in game.bets.items()}
        entries |= {name: _counts(counts) for name, counts in game._counted().items()}
    if not entries:
        raise OddsError(f"{name} has figures but no bets, so there are no outcomes to list in a certificate")
    document = {"format": checker.FORMAT, "version": checker.VERSION, "subject": name, "entries": entries}
    # No line end follows the last brace, so that a file cut short by even one byte is no longer JSON.
    content = "".join(_lines(document, 0)).encode()
    if len(content) > checker.MAX_BYTES:
        raise LimitError(
            f"the certificate would take {len(content):,} bytes, and the checker reads {checker.MAX_BYTES:,}"
        )
    write_atomically(as_path(path), content)
