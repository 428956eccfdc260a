"""A reel as the engines see it: faces with weights, and the inputs that automata read in them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from oddsverify.games.slots.screens import Face

View: TypeAlias = Callable[[Face], Any]  # It gives something hashable. Views that read alike are equal.
Variant: TypeAlias = Mapping[Face, int]  # Some of a reel's faces, with their weights.


@dataclass(frozen=True)
class Channel:
    """A `view` of a reel. An automaton's input is the place, among the `values`, of what the view gives."""

    view: View
    values: tuple[Hashable, ...]


class Reel:
    """The `faces` of all its `variants`, each of which has the places of its own faces and their weights."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        places: dict[Face, int] = {}
        self.variants = [
            ([places.setdefault(face, len(places)) for face in variant], list(variant.values())) for variant in variants
        ]
        self.faces = list(places)
        self._seen: dict[View, list[Hashable]] = {}
        self._inputs: dict[Channel, list[int]] = {}

    def seen(self, view: View) -> list[Any]:
        """What a view gives for each face."""
        if view not in self._seen:
            self._seen[view] = list(map(view, self.faces))
        return self._seen[view]

    def channel(self, view: View) -> Channel:
        return Channel(view, tuple(dict.fromkeys(self.seen(view))))

    def inputs(self, channel: Channel) -> list[int]:
        """The input in each face."""
        if channel not in self._inputs:
            places = {value: at for at, value in enumerate(channel.values)}
            self._inputs[channel] = [places[value] for value in self.seen(channel.view)]
        return self._inputs[channel]
