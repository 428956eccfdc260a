"""Each piece of work as a user of oddsverify would write it."""

import math
import runpy
from collections import Counter
from pathlib import Path

import oddsverify as ov
from oddsverify.games import BendRegister, Mines, TeenPatti

count_coups = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "baccarat.py"))["count_coups"]

# The category for each way in which neighbours among five sorted ranks can be equal.
SHAPES = {
    tuple(mark == "=" for mark in pattern): name
    for name, patterns in {
        "One pair": "=... .=.. ..=. ...=",
        "Two pair": "=.=. =..= .=.=",
        "Three of a kind": "==.. .==. ..==",
        "Full house": "==.= =.==",
        "Four of a kind": "===. .===",
    }.items()
    for pattern in patterns.split()
}


def bend(x):
    return sum((x[i] - 2 * x[i + 1] + x[i + 2]) ** 2 for i in range(len(x) - 2))


def branching(draws):
    a, b, c, d, e = draws
    if a == b or c > d + e:
        return max(a, c) * 2
    return abs(d - e) if (a + b) % 3 else 0


def tangled(draws):
    a, b, c, d = draws
    return (a * d + b) * (c * d + a) % 1009


def tally(rule, faces, draws, **options):
    return dict(ov.Draws(range(faces), repeat=draws).tally(rule, **options))


def by_ranks(ranks):
    """The category of five sorted ranks, leaving flushes aside."""
    a, b, c, d, e = ranks
    return SHAPES.get((a == b, b == c, c == d, d == e)) or ("Straight" if e - a == 4 or e - d == 9 else "High card")


def category(hand):
    name = by_ranks(sorted(card.rank for card in hand))
    if all(card.suit == hand[0].suit for card in hand):
        return "Straight flush" if name == "Straight" else "Flush"
    return name


def poker_plain():
    return dict(ov.Hands(ov.DECK, 5).tally(category, symmetry="suits"))


def poker_by_ranks():
    counts = dict(ov.Hands(Counter(card.rank for card in ov.DECK), 5).tally(by_ranks))
    for plain, suited in (("Straight", "Straight flush"), ("High card", "Flush")):
        counts[suited] = counts[plain] // 4**4
        counts[plain] -= counts[suited]
    return counts


def boards():
    found = ov.Boards(10, 10, window=(2, 2), allow=lambda block: sum(block) != 3).by_mines()
    return {mines: count for mines, count in found.items() if count}


def mines_proof():
    solution = Mines.no_three_square(5).solve()
    return solution.states, solution.best.rtp, solution.worst.rtp


def compatible_boards():
    """For each set of cells, as bits, the boards on which all are safe. Both general solvers are handed this."""
    left = [0] * 2**16
    for board in Mines.no_three_square(5).boards:
        left[0xFFFF ^ sum(1 << 4 * row + column for row, column in board)] = 1
    for cell in range(16):
        for revealed in range(2**16):
            if not revealed >> cell & 1:
                left[revealed] += left[revealed | 1 << cell]
    return left


def mines_general(left):
    loss, rtp, cells = ov.Pay(0), ov.exact("96%"), [1 << cell for cell in range(16)]
    fewest = math.ceil(rtp * left[0] / 1000)
    banked = {count: ov.Pay(rtp * left[0] / count) for count in set(left) if count}

    def step(revealed):
        now = left[revealed]
        moves = {"bank": banked[now]} if revealed else {}
        for cell in cells:
            if not revealed & cell and (safe := left[revealed | cell]) >= fewest:
                moves[cell] = ov.Distribution({revealed | cell: safe, loss: now - safe})
        return ov.Choice(moves)

    solution = ov.solve(0, step)
    return solution.states, solution.best.rtp, solution.worst.rtp


def baccarat():
    coups = count_coups()
    return {result: coups.probability(result) for result in coups}


def dice():
    return dict(ov.Distribution(range(1, 21)).sum_of(100))


def lookup_table(folder):
    return ov.load(folder).figures()["base.rtp"]


def built_in_audit():
    return ov.audit_files().require().holds


def full_table():
    return dict(TeenPatti().showdown("9s 9h Kd", opponents=5))


def mines_five_by_five():
    return Mines(ov.Boards(5, 5, 10, window=(2, 2), allow=lambda block: sum(block) != 3)).solve().worst.rtp


def long_session():
    return len(ov.session(BendRegister().bets["even"], ov.Wallet(10_000), stake=10, rounds=1000))


def grid_moves(cell, side):
    """A walk on a grid: the cells next to this one or, at the edge, what it pays."""
    x, y = cell
    if min(cell) == 0 or max(cell) == side - 1:
        return x * y % 7
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def grid_walk(side):
    def step(cell):
        after = grid_moves(cell, side)
        return ov.Distribution(after) if isinstance(after, list) else ov.Pay(after)

    return ov.solve((side // 3, side // 2), step).best.rtp


# Free spins that retrigger: what a spin pays and its weight, and the weight of ten more spins.
FREE_PRIZES, RETRIGGER = {0: 6000, 7: 2500, 45: 800, 310: 170, 2500: 29, 20_000: 1}, 500


def capped_free_spins(cap):
    spin = ov.Distribution(
        {ov.Pay(prize): weight for prize, weight in FREE_PRIZES.items()} | {ov.Win(0, then={"free": 10}): RETRIGGER}
    )
    bonus = ov.solve("trigger", lambda state: spin if state == "free" else ov.Win(0, then={"free": 10})).best
    return round(bonus.settled(1, cap=cap).rtp.low, 9)
