"""Clusters. A symbol pays for each group of its cells and wilds that touch side to side.

No small automaton gives all that a screen wins, but one can follow a single *marked* cluster from reel to reel, and
summing over every way to mark one gives the mean. Between two reels its state is a *cut*: the marked rows, in pieces
that are joined so far, and the rows that serve the symbol but are not marked, which the cluster may not touch.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations

from oddsverify.games.slots.awards import Combination
from oddsverify.games.slots.engines.automata import Part
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.engines.reels import Reel, Variant
from oddsverify.games.slots.paying.anywhere import ByGroups
from oddsverify.games.slots.screens import Cell, Symbol
from oddsverify.games.slots.work import Work, past_the_limit

Cut = tuple[frozenset[int], int] | None  # Sets of rows are bits. None is for a cluster that has ended.
State = tuple[Cut, bool, Fraction | int]  # Also whether it holds its own symbol, and its wilds' multiplier so far.

_WORK_PER_MOVE = 20  # In the units of a limit.


def _stretches(rows: int) -> list[int]:
    stretches = []
    while rows:
        rest = rows & (rows + (rows & -rows))
        stretches.append(rows ^ rest)
        rows = rest
    return stretches


def _pieces(before: frozenset[int], marked: Sequence[int]) -> frozenset[int] | None:
    """The marked stretches, joined through the pieces before them; None if one of those is left behind."""
    pieces = list(marked)
    for earlier in before:
        if not (touching := [piece for piece in pieces if piece & earlier]):
            return None
        pieces = [piece for piece in pieces if not piece & earlier] + [sum(touching)]
    return frozenset(pieces)


@cache
def _moves(cut: Cut, serving: int) -> list[tuple[Cut, int]]:
    """Each way to mark some of the rows that serve the symbol on the next reel: the cut after it, and those rows."""
    if cut is None:
        return [(None, 0)]
    before, barred = cut
    joining = [stretch for stretch in _stretches(serving) if stretch & sum(before)]
    if before and not joining:
        return [(None, 0)] if len(before) == 1 else []
    if sum(joining) & barred:
        return []
    free = [stretch for stretch in _stretches(serving) if stretch not in joining and not stretch & barred]
    moves: list[tuple[Cut, int]] = []
    for more in (more for count in range(len(free) + 1) for more in combinations(free, count)):
        if (pieces := _pieces(before, [*joining, *more])) is not None:
            moves.append(((pieces, serving - sum(pieces)), sum(pieces)))
    return moves


class Clusters(ByGroups):
    name = "clusters"
    reads_rows = True

    def groups(self, cells: list[Cell]) -> list[list[Cell]]:
        left, groups = dict.fromkeys(cells), []
        while left:
            group = [left.popitem()[0]]
            for reel, row in group:
                for cell in ((reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)):
                    if cell in left:
                        del left[cell]
                        group.append(cell)
            groups.append(group)
        return groups

    def parts(self, reels: Sequence[Reel], work: Work) -> list[Part]:
        return []

    def _columns(self, symbol: Symbol, faces: Variant) -> Counter[tuple[Symbol, ...]]:
        """The windows with only the cells that serve a symbol."""
        serving, columns = self.wilds.stand_for(symbol), Counter[tuple[Symbol, ...]]()
        for face, weight in faces.items():
            columns[tuple([shown if shown in serving else None for shown in face.paid])] += weight
        return columns

    def _across(
        self, symbol: Symbol, before: dict[State, int], faces: Variant, bits: int
    ) -> Iterator[tuple[State, int]]:
        for column, weight in self._columns(symbol, faces).items():
            serving = sum(1 << row for row, shown in enumerate(column) if shown is not None)

            @cache
            def marking(rows: int, column: tuple[Symbol, ...] = column) -> tuple[int, bool, Fraction | int]:
                shown = [one for row, one in enumerate(column) if rows >> row & 1]
                return len(shown) * bits, symbol in shown, self.wilds.running(symbol, shown)

            for (cut, holds_own, running), sizes in before.items():
                for after, rows in _moves(cut, serving):
                    shift, adds_own, more = marking(rows)
                    yield (after, holds_own or adds_own, self.wilds.joined(running, more)), sizes * weight << shift

    def _marked(self, symbol: Symbol, mixture: Mixture, bits: int, limit: int) -> dict[int, dict[State, int]]:
        """At each end of the paths, each state's weights by size, as the digits of one number, so many bits each."""
        nodes: dict[int, dict[State, int]] = {0: {((frozenset(), 0), False, 0): 1}}
        spent = 0
        for variants, steps in zip(mixture.variants, mixture.steps, strict=True):
            spent += sum(len(nodes[step.source]) * len(self._columns(symbol, variants[step.variant])) for step in steps)
            if spent * _WORK_PER_MOVE * len(self.table) > max(limit, 10**6):
                raise past_the_limit(f"following one cluster of {symbol!r} takes more than {spent:,} moves")
            before, nodes = nodes, defaultdict(lambda: defaultdict(int))
            for source, variant, target in steps:
                for state, sizes in self._across(symbol, before[source], variants[variant], bits):
                    nodes[target][state] += sizes
        return nodes

    def expected(self, mixture: Mixture, work: Work) -> list[Counter[Combination]]:
        """For each end of a mixture's paths, the weight of the screens that have each win, once for each time."""
        weights = (sum(sum(faces.values()) for faces in variants) for variants in mixture.variants)
        bits = self.cells + sum(weight.bit_length() for weight in weights)
        wins = [Counter[Combination]() for _ in mixture.ends]
        for symbol in self.table:
            for end, states in self._marked(symbol, mixture, bits, work.limit).items():
                whole: Counter[Fraction | int] = Counter()
                for (cut, holds_own, running), sizes in states.items():
                    if holds_own and (cut is None or len(cut[0]) == 1):
                        whole[running] += sizes
                for running, sizes in whole.items():
                    for size in range(1, self.cells + 1):
                        for won in self.won(symbol, size, True, running):
                            wins[end][won] += (sizes >> size * bits) % (1 << bits)
        return wins

    def words(self) -> Iterator[str]:
        yield "A symbol pays for each cluster of its cells and wilds that touch side to side, if it is in it itself."
        yield from self.wilds.words()
