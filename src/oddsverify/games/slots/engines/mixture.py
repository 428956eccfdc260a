"""Simple spins that differ reel by reel, held together so that they can be counted together."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias

from oddsverify.games.slots.awards import Award, Extras
from oddsverify.games.slots.engines.automata import Part
from oddsverify.games.slots.engines.reels import Reel, Variant, View
from oddsverify.games.slots.screens import Face
from oddsverify.games.slots.work import Work

End: TypeAlias = tuple[tuple[Extras, Fraction], ...]  # What a path adds to its spin, with the chance of each.
Change: TypeAlias = Callable[[int, Face], Mapping[Face, int]]  # What a reel's face turns into, by weight.


class Step(NamedTuple):
    """On its way from one node to another, a path takes one `variant` of the reel between them."""

    source: int
    variant: int
    target: int


class Payer(Protocol):
    def parts(self, reels: Sequence[Reel], work: Work) -> list[Part]: ...


class Count(NamedTuple):
    """The sum of what a view of each reel gives, and the `award` for it. Sums past `enough` are all alike."""

    views: tuple[View, ...]
    award: Callable[[int], Award]
    enough: int | None = None


@dataclass(frozen=True)
class Mixture:
    """Each path from node 0 through the `steps` is a simple spin, with a variant of each reel and one of the `ends`.

    A screen's chance is the product of its faces' weights and of a chance at its end, over the reels' `totals`.
    """

    variants: tuple[tuple[Variant, ...], ...]
    totals: tuple[int, ...]
    steps: tuple[tuple[Step, ...], ...]
    ends: tuple[End, ...]
    payers: tuple[Payer, ...]
    counts: tuple[Count, ...] = ()

    @staticmethod
    def blank(reels: int, payers: Iterable[Payer]) -> Mixture:
        """One simple spin, before its reels have stopped."""
        variants = ({Face.of(()): 1},)
        steps, end = (Step(0, 0, 0),), ((Extras(), Fraction(1)),)
        return Mixture((variants,) * reels, (1,) * reels, (steps,) * reels, (end,), tuple(payers))

    @property
    def is_simple(self) -> bool:
        return all(len(layer) == 1 for layer in self.steps) and len(self.ends[0]) == 1

    def most(self, count: Callable[[Face], int]) -> int:
        """A bound on the sum, over the reels, of a count."""
        return sum(max(count(face) for variant in variants for face in variant) for variants in self.variants)

    def adding(self, extras: Extras) -> Mixture:
        ends = tuple(tuple((own.joined(extras), chance) for own, chance in end) for end in self.ends)
        return replace(self, ends=ends)

    def changed(self, change: Change) -> Mixture:
        """After something that each reel does alone."""
        reels, totals = [], []
        for reel, variants in enumerate(self.variants):
            faces = {face: None for variant in variants for face in variant}
            afters = {face: change(reel, face) for face in faces}
            sums = {face: sum(after.values()) for face, after in afters.items()}
            scale = math.lcm(*set(sums.values()))
            changed = []
            for variant in variants:
                weights: dict[Face, int] = {}
                for face, weight in variant.items():
                    share = weight * (scale // sums[face])
                    for after, of_after in afters[face].items():
                        weights[after] = weights.get(after, 0) + share * of_after
                changed.append(weights)
            reels.append(tuple(changed))
            totals.append(self.totals[reel] * scale)
        return replace(self, variants=tuple(reels), totals=tuple(totals))

    def split_by_sum(self, amount: Callable[[Face], Fraction], extras: Callable[[Fraction], Extras]) -> Mixture:
        """With a path for each sum of an `amount` on each reel, and the `extras` for that sum."""
        nodes = {(0, Fraction(0)): 0}
        reels, layers = [], []
        for variants, steps in zip(self.variants, self.steps, strict=True):
            pieces: dict[tuple[int, Fraction], dict[Face, int]] = {}
            for number, variant in enumerate(variants):
                for face, weight in variant.items():
                    pieces.setdefault((number, amount(face)), {})[face] = weight
            leaving: dict[int, list[tuple[int, Fraction, int]]] = {}
            for place, (number, added) in enumerate(pieces):
                for step in (step for step in steps if step.variant == number):
                    leaving.setdefault(step.source, []).append((place, added, step.target))
            before, nodes, layer = nodes, {}, []
            for (node, total), source in before.items():
                for place, added, target in leaving[node]:
                    layer.append(Step(source, place, nodes.setdefault((target, total + added), len(nodes))))
            reels.append(tuple(pieces.values()))
            layers.append(tuple(layer))
        ends = [tuple((own.joined(extras(total)), chance) for own, chance in self.ends[node]) for node, total in nodes]
        return replace(self, variants=tuple(reels), steps=tuple(layers), ends=tuple(ends))

    def with_paths(
        self, paths: Mapping[tuple[Hashable, ...], End], faces: Callable[[int, Hashable], Variant]
    ) -> Mixture:
        """In place of its own one path. Each new one names a variant of each reel, of which `faces` gives the faces.

        Paths that go on alike share their nodes, and variants that lead the same way become one.
        """
        end_numbers: dict[End, int] = {}
        node_after = {path: end_numbers.setdefault(end, len(end_numbers)) for path, end in paths.items()}
        reels, layers = [], []
        for reel in reversed(range(len(self.variants))):
            ways_on: dict[tuple[Hashable, ...], dict[tuple[Hashable, int], None]] = {}
            for path, node in node_after.items():
                ways_on.setdefault(path[:-1], {})[path[-1], node] = None
            nodes: dict[frozenset[tuple[Hashable, int]], int] = {}
            names: dict[tuple[int, int], list[Hashable]] = {}
            node_after = {}
            for start, ways in ways_on.items():
                if (key := frozenset(ways)) not in nodes:
                    nodes[key] = len(nodes)
                    for name, target in ways:
                        names.setdefault((nodes[key], target), []).append(name)
                node_after[start] = nodes[key]
            places: dict[frozenset[Hashable], int] = {}
            variants, layer = [], []
            for (source, target), together in names.items():
                if (group := frozenset(together)) not in places:
                    places[group] = len(places)
                    variants.append(_summed(faces(reel, name) for name in together))
                layer.append(Step(source, places[group], target))
            reels.append(tuple(variants))
            layers.append(tuple(layer))
        return replace(self, variants=tuple(reels[::-1]), steps=tuple(layers[::-1]), ends=tuple(end_numbers))


def _summed(variants: Iterable[Variant]) -> Variant:
    weights: Counter[Face] = Counter()
    for variant in variants:
        weights.update(variant)
    return weights
