"""The same work in other tools, each factored by hand as far as we know how."""

import csv
import math
import tempfile
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import dyce
import flint
import graphillion
import icepool
import numpy as np
import ours
import pokerkit
import stormpy


def bend_dyce(faces, readings):
    """A state is (last reading, the part of the next bend that is known, score), less whatever is no longer needed."""
    face = dyce.H(range(faces))
    states = face.apply(lambda a, b: (b, a - 2 * b, 0), face)
    for _ in range(readings - 4):
        states = states.apply(lambda state, x: (x, state[0] - 2 * x, state[2] + (state[1] + x) ** 2), face)
    states = states.apply(lambda state, x: (state[0] - 2 * x, state[2] + (state[1] + x) ** 2), face)
    return dict(states.apply(lambda state, x: state[1] + (state[0] + x) ** 2, face))


def bend_numpy(faces):
    b, c, d = np.ix_(*[np.arange(faces, dtype=np.int32)] * 3)
    second = (b - 2 * c + d) ** 2
    counts = sum(np.bincount(((a - 2 * b + c) ** 2 + second).ravel(), minlength=8 * faces**2) for a in range(faces))
    return {score: count for score, count in enumerate(counts.tolist()) if count}


def plain_loop(rule, faces, draws):
    return dict(Counter(map(rule, product(range(faces), repeat=draws))))


def poker_pokerkit():
    entry = pokerkit.StandardHighHand.lookup.get_entry
    return dict(Counter(entry(hand).label.value for hand in combinations(pokerkit.Deck.STANDARD, 5)))


class _Shape(icepool.MultisetEvaluator):
    """Keeps the sizes of the sets, and the length of the run that ends at this rank."""

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder()
        return (), 0, False

    def next_state(self, state, order, rank, count):
        sets, run, straight = state
        if count > 1 or sets:
            return tuple(sorted((*sets, count))) if count > 1 else sets, 0, False
        run = run + 1 if count else 0
        if (rank, run) == (5, 4):
            return (), run, "wheel"
        return (), run, run == 5 or (bool(count) if straight == "wheel" and rank == 14 else straight)

    def final_outcome(self, state, order, outcomes, *sizes):
        names = {
            (2,): "One pair",
            (2, 2): "Two pair",
            (3,): "Three of a kind",
            (2, 3): "Full house",
            (4,): "Four of a kind",
        }
        return names.get(state[0], "Straight" if state[2] is True else "High card")


def poker_icepool():
    counts = dict(_Shape().evaluate(icepool.Deck(range(2, 15), times=4).deal(5)).items())
    for plain, suited in (("Straight", "Straight flush"), ("High card", "Flush")):
        counts[suited] = counts[plain] // 4**4
        counts[plain] -= counts[suited]
    return counts


def boards_icepool(side=10):
    """Cell by cell. A state is the number of mines and the last eleven cells; the moves are tabulated by hand."""
    patterns = 1 << side + 1

    def moves(recent, closes):
        held = (recent & 1) + (recent >> side - 1 & 1) + (recent >> side)
        return [
            mine * patterns + (recent << 1 | mine) % patterns - recent
            for mine in (0, 1)
            if not closes or held + mine != 3
        ]

    tables = [[moves(recent, closes) for recent in range(patterns)] for closes in (False, True)]
    states = icepool.Die([0])
    for row in range(side):
        counts = dict(states.items())  # Building a Die after every cell would take twice as long.
        for column in range(side):
            before, counts, table = counts, defaultdict(int), tables[bool(row and column)]
            for state, count in before.items():
                for move in table[state % patterns]:
                    counts[state + move] += count
        states = icepool.Die(counts)
    return dict((states // patterns).items())


def boards_graphillion(side=10):
    graphillion.setset.set_universe(list(range(side * side)))
    boards = graphillion.setset({})
    for row in reversed(range(side - 1)):
        strip = graphillion.setset({})
        for column in range(side - 1):
            block = [row * side + column + offset for offset in (0, 1, side, side + 1)]
            for spare in block:
                strip -= graphillion.setset({"include": [cell for cell in block if cell != spare], "exclude": [spare]})
        boards &= strip
    # Asking graphillion for each size in turn takes minutes. Adding up its diagram by hand is far faster.
    field, counts = side * side + 1, {"B": 0, "T": 1}
    for line in boards.dumps().splitlines()[:-1]:
        node, _, without, within = line.split()
        counts[node] = counts[without] + (counts[within] << field)
    by_mines = {mines: counts[node] >> field * mines & (1 << field) - 1 for mines in range(field)}
    return {mines: count for mines, count in by_mines.items() if count}


def mines_storm(left):
    """Build the same decision process in Storm's explicit format, and check both extremes in exact mode."""
    fewest = math.ceil(Fraction(24, 25) * left[0] / 1000)
    states = [revealed for revealed, count in enumerate(left) if count >= fewest]
    number, end = {revealed: at for at, revealed in enumerate(states)}, len(states)
    lines, choices = [], 1
    for revealed in states:
        now = left[revealed]
        actions = [f"[{24 * left[0]}/{25 * now}]\n{end} : 1"] if revealed else []
        for cell in range(16):
            if (after := revealed | 1 << cell) != revealed and (safe := left[after]) >= fewest:
                actions.append(
                    f"[0]\n{number[after]} : {safe}/{now}" + (f"\n{end} : {now - safe}/{now}" if safe < now else "")
                )
        lines.append(f"state {number[revealed]} [0]" + " init" * (not revealed))
        lines += [f"action {at} {action}" for at, action in enumerate(actions)]
        choices += len(actions)
    head = "@type: MDP\n@value_type: rational\n@parameters\n\n@reward_models\npay\n"
    head += f"@nr_states\n{end + 1}\n@nr_choices\n{choices}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mines.drn")
        path.write_text("\n".join([head, "@model", *lines, f"state {end} [0] end\naction 0 [0]\n{end} : 1\n"]))
        model = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    extremes = stormpy.parse_properties('Rmax=? [F "end"]; Rmin=? [F "end"]')
    return end, *(Fraction(str(stormpy.model_checking(model, extreme).get_value(0))) for extreme in extremes)


def baccarat_icepool():
    """Deal card by card, merging deals that leave the same totals and the same shoe."""
    shoe = [128] + [32] * 9
    draws_on = {3: {0, 1, 2, 3, 4, 5, 6, 7, 9}, 4: range(2, 8), 5: range(4, 8), 6: (6, 7), 7: ()}

    def deal(state, to_player):
        player, banker, gone, _ = state
        return icepool.Die(
            {
                (
                    (player + value * to_player) % 10,
                    (banker + value * (not to_player)) % 10,
                    tuple(sorted((*gone, value))),
                    value if len(gone) == 4 else -1,
                ): shoe[value] - gone.count(value)
                for value in range(10)
            }
        )

    def third(state):
        return deal(state, True) if state[0] <= 5 and state[1] < 8 else state

    def result(player, banker):
        return "player" if player > banker else "banker" if banker > player else "tie"

    def finish(state):
        player, banker, gone, fifth = state
        if banker <= 5 and player < 8 if fifth < 0 else banker <= 2 or fifth in draws_on[banker]:
            ends = Counter()
            for value in range(10):
                ends[result(player, (banker + value) % 10)] += shoe[value] - gone.count(value)
            return icepool.Die(ends)
        return result(player, banker)

    states = icepool.Die([(0, 0, (), -1)])
    for to_player in (True, True, False, False):
        states = states.map(lambda state, to_player=to_player: deal(state, to_player), star=False)
    ends = states.map(third, star=False).map(finish, star=False)
    return {end: ends.probability(end) for end in ends}


def dice_icepool():
    return dict((100 @ icepool.Die(range(1, 21))).items())


def lookup_loop(folder):
    total = paid = 0
    with open(Path(folder, "base.csv"), newline="") as stream:
        for _, weight, payout in csv.reader(stream):
            weight = int(weight)
            total += weight
            paid += weight * int(payout)
    return Fraction(paid, 100 * total)


def grid_walk_storm(side):
    cells = [(side // 3, side // 2)]
    number, lines = {cells[0]: 1}, []  # State 0 is the end.
    for cell in cells:
        after = ours.grid_moves(cell, side)
        lines.append(
            f"state {number[cell]} [{0 if isinstance(after, list) else after}]" + " init" * (number[cell] == 1)
        )
        lines.append("action 0 [0]")
        if not isinstance(after, list):
            lines.append("0 : 1")
            continue
        for near in after:
            if near not in number:
                cells.append(near)
                number[near] = len(cells)
        lines += [f"{at} : 1/4" for at in sorted(number[near] for near in after)]
    head = "@type: DTMC\n@value_type: rational\n@parameters\n\n@reward_models\npay\n"
    head += f"@nr_states\n{len(cells) + 1}\n@nr_choices\n{len(cells) + 1}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.drn")
        path.write_text("\n".join([head, "@model", "state 0 [0] end\naction 0 [0]\n0 : 1", *lines, ""]))
        model = stormpy.build_model_from_drn[stormpy.Rational](str(path))
    return Fraction(str(stormpy.model_checking(model, stormpy.parse_properties('R=? [F "end"]')[0]).get_value(1)))


def capped_free_spins_flint(cap, bits=80):
    """Iterate a spin's series from below, in fixed point, until what is missing cannot matter."""
    one, total = 1 << bits, sum(ours.FREE_PRIZES.values()) + ours.RETRIGGER
    paid = flint.fmpz_poly(
        [ours.FREE_PRIZES.get(prize, 0) * one for prize in range(min(cap, max(ours.FREE_PRIZES) + 1))]
    )

    def times(first, second):
        return first.mul_low(second, cap) // one

    spin, mass = flint.fmpz_poly(), -one
    while spin(1) - mass > one // (cap * 10**14):
        mass = spin(1)
        four = times(*[times(spin, spin)] * 2)
        ten = times(*[times(four, spin)] * 2)
        spin = (paid + ten * ours.RETRIGGER) // total
    short = sum((cap - steps) * int(weight) for steps, weight in enumerate(ten.coeffs()))
    return round(cap - Fraction(short, one), 9)
