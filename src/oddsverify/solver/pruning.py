"""What a chain with Wins can and cannot pay, read from its shape alone."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from oddsverify.solver.graph import StateGraph
from oddsverify.solver.policy import Parts
from oddsverify.wagers.payouts import Pay

NOTHING = Pay(0)


def _spread(chain: StateGraph, seeds: Iterable[int], needed: Mapping[int, int]) -> set[int]:
    """The seeds, and each node that leads to so many nodes already found as it has `needed`: one, unless it says."""
    sources: list[list[int]] = [[] for _ in chain.nodes]
    for node, moves in enumerate(chain.moves):
        for after in moves[0][0] if moves else ():
            sources[after].append(node)
    found, missing = list(seeds), dict(needed)
    missing |= dict.fromkeys(found, 0)
    for node in found:
        for source in sources[node]:
            missing[source] = missing.get(source, 1) - 1
            if not missing[source]:
                found.append(source)
    return set(found)


def leading_to(chain: StateGraph, nodes: Iterable[int]) -> set[int]:
    """These nodes, and all from which one of them may be reached."""
    return _spread(chain, nodes, {})


def can_pay(chain: StateGraph) -> set[int]:
    """The nodes from which something may be won."""
    paying = [node for node, pay in chain.pays.items() if pay.gross]
    return leading_to(chain, [*paying, *(node for node, gross in chain.wins.items() if gross)])


def can_miss(chain: StateGraph) -> set[int]:
    """The nodes from which nothing at all may be won. A Win of 0 is one if all its plays are."""
    needed = {node: len(chain.plays(node)) + bool(gross) for node, gross in chain.wins.items()}
    seeds = [node for node, pay in chain.pays.items() if not pay.gross]
    return _spread(chain, [*seeds, *(node for node, count in needed.items() if not count)], needed)


def ended_at(chain: StateGraph, endings: Mapping[int, Pay]) -> StateGraph:
    """The chain with these nodes made into Pays. A Win no longer lists the plays that are `NOTHING`."""
    pays = chain.pays | dict(endings)
    moves = [[] if node in pays else own for node, own in enumerate(chain.moves)]
    wins = {node: gross for node, gross in chain.wins.items() if node not in pays}
    for node in wins:
        kept = [(after, count) for after, count in chain.plays(node) if pays.get(after) != NOTHING]
        moves[node] = [([after for after, _ in kept], tuple(count for _, count in kept), 1)]
    return replace(chain, moves=moves, pays=pays, wins=wins)


def cut_down_to(chain: StateGraph, kept: Collection[int]) -> StateGraph:
    """The chain in which every other node ends its play, and pays nothing."""
    return ended_at(chain, {node: NOTHING for node in range(len(chain.nodes)) if node not in kept})


def branches_in(chain: StateGraph, part: list[int]) -> bool:
    """Whether some Win in a part starts more than one play within it."""
    inside = set(part)
    wins = inside & chain.wins.keys()
    return any(sum(count for after, count in chain.plays(node) if after in inside) > 1 for node in wins)


def gaining_node(paying: StateGraph, parts: Parts) -> int | None:
    """A Win on a loop that can add to the total each time round. Every node but the Pays must be able to pay."""
    on_loops = (node for part, loops in parts if loops for node in part if node in paying.wins)
    return next((node for node in on_loops if paying.wins[node] or paying.play_count(node) > 1), None)


def lattice_step(graph: StateGraph) -> Fraction:
    """The largest amount of which every total is a multiple."""
    amounts = [pay.gross for pay in graph.pays.values()] + list(graph.wins.values())
    step = Fraction(math.gcd(*(one.numerator for one in amounts)), math.lcm(*(one.denominator for one in amounts)))
    return step or Fraction(1)
