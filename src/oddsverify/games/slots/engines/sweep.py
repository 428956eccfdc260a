"""The distribution of a sum of automata, a reel at a time.

A *state* has the state of each automaton, and an *entry* is a state with a total so far and its weight. On each reel,
the windows that a state cannot tell apart make one *edge*. Equal states merge, and so do automata that will read the
same channels from there on, since it no longer matters which of them is which.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from oddsverify.counting.engines.executors import run
from oddsverify.counting.memory import check_fits, warm_heap, within_memory
from oddsverify.games.slots.engines.automata import INT64_BELOW, Array, Sum, exact_type
from oddsverify.games.slots.engines.grouping import distinct_columns, grouped_pairs, numbered
from oddsverify.games.slots.engines.mixture import Step
from oddsverify.games.slots.engines.reels import Channel, Reel
from oddsverify.games.slots.work import past_the_limit

Term = tuple[Sum, tuple[Channel, ...]]  # An automaton, and the channels that it has yet to read.

_PIECE = 1 << 20  # Pairs of a state or an entry, and a window.
_WORK_PER_ENTRY = 40  # Holding an entry, in the units of a limit.
_WORK_PER_STEP = 10_000  # Setting out along one more step of the paths.
_BYTES_PER_ENTRY = 120


class _Entries(NamedTuple):
    """`states` has a row for each automaton and a column for each state. The entries are in order of their `owners`."""

    states: Array
    owners: Array
    totals: Array
    weights: Array


@dataclass(frozen=True)
class _Channel:
    """What each window shows in a channel, and the automata that read it: each one's row, amounts and next states."""

    inputs: Array
    readers: list[tuple[int, Array, Array]]


@dataclass(frozen=True)
class _Stage:
    """A reel. `groups` are the runs of rows that are alike after it. Totals from `dropped` up are not followed."""

    channels: list[_Channel]
    weights: Array
    groups: list[list[int]]
    dropped: int | None
    total_type: Any
    state_type: Any


def _merged(states: Array, owners: Array, totals: Array, weights: Array) -> _Entries:
    """With one entry for each state and total."""
    if not len(owners):
        return _Entries(states[:, :0], owners, totals, weights)
    order, firsts = grouped_pairs(owners, totals)
    kept = order[firsts]
    return _Entries(states, owners[kept], totals[kept], np.add.reduceat(weights[order], firsts))


def _edges(stage: _Stage, states: Array) -> tuple[Array, Array, Array, Array]:
    """Each edge's state, one of its windows, its weight, and the amount that it adds."""
    count, windows = states.shape[1], len(stage.weights)
    amounts, codes = [], []
    for channel in stage.channels:
        added = sum(table[states[row]].astype(stage.total_type, copy=False) for row, table, _ in channel.readers)
        matters = np.not_equal(added, 0)
        for row, _, nexts in channel.readers:
            matters |= (nexts != 0)[states[row]]
        # All the inputs that add nothing and end every run get the code 0.
        inputs = matters.shape[1]
        codes.append((matters * np.arange(1, inputs + 1, dtype=np.min_scalar_type(inputs)), inputs + 1))
        amounts.append(np.asarray(added))
    by_window = ((code[:, channel.inputs], bound) for (code, bound), channel in zip(codes, stage.channels, strict=True))
    bits = windows.bit_length()
    keys = numbered(by_window, (count, windows), INT64_BELOW >> bits) << bits | np.arange(windows)
    keys.sort(axis=1)
    starts = np.ones(keys.shape, bool)
    starts[:, 1:] = (keys[:, 1:] ^ keys[:, :-1]) >> bits != 0
    firsts, shown = np.flatnonzero(starts), keys.ravel() & ((1 << bits) - 1)
    sources, examples = firsts // windows, shown[firsts]
    total = np.zeros(len(firsts), stage.total_type)
    for table, channel in zip(amounts, stage.channels, strict=True):
        total += table.ravel()[sources * table.shape[1] + channel.inputs[examples]]
    return sources, examples, np.add.reduceat(stage.weights[shown], firsts), total


def _next_states(stage: _Stage, states: Array, sources: Array, examples: Array) -> Array:
    after = np.empty((len(states), len(sources)), stage.state_type)
    for channel in stage.channels:
        places = sources * channel.readers[0][2].shape[1] + channel.inputs[examples]
        for row, _, nexts in channel.readers:
            after[row] = nexts[states[row]].ravel()[places]
    for group in stage.groups:  # An insertion sort of all the columns at once, highest first.
        for end in range(1, len(group)):
            for upper, lower in zip(group[end - 1 :: -1], group[end:0:-1], strict=True):
                after[upper], after[lower] = (
                    np.maximum(after[upper], after[lower]),
                    np.minimum(after[upper], after[lower]),
                )
    return after


def _advance(stage: _Stage, piece: _Entries) -> tuple[_Entries, int]:
    """Some states after one more reel, and the number of entries that were made on the way."""
    sources, examples, weights, amounts = _edges(stage, piece.states)
    if stage.dropped is not None:
        kept = np.flatnonzero(amounts < stage.dropped)
        sources, examples, weights, amounts = sources[kept], examples[kept], weights[kept], amounts[kept]
    states, targets = distinct_columns(_next_states(stage, piece.states, sources, examples))
    sizes = np.bincount(piece.owners, minlength=piece.states.shape[1])
    repeats = sizes[sources]
    edge = np.repeat(np.arange(len(sources)), repeats)
    entry = np.arange(len(edge)) + ((np.cumsum(sizes) - sizes)[sources] - (np.cumsum(repeats) - repeats))[edge]
    totals, products = piece.totals[entry] + amounts[edge], piece.weights[entry] * weights[edge]
    return _merged(states, targets[edge], totals, products), len(edge)


def _pieces(entries: _Entries, windows: int) -> Iterator[tuple[_Entries, int]]:
    ends = np.cumsum(np.bincount(entries.owners, minlength=entries.states.shape[1]))
    start = 0
    while start < len(ends):
        first = int(ends[start - 1]) if start else 0
        stop = max(start + 1, int(np.searchsorted(ends, first + _PIECE // windows, "right")))
        some = slice(first, int(ends[stop - 1]))
        piece = _Entries(
            entries.states[:, start:stop], entries.owners[some] - start, entries.totals[some], entries.weights[some]
        )
        yield piece, len(piece.owners) * windows
        start = stop


def _joined(pieces: Sequence[_Entries]) -> _Entries:
    if len(pieces) == 1:
        return pieces[0]
    states, places = distinct_columns(np.concatenate([piece.states for piece in pieces], axis=1))
    starts = np.cumsum([0, *(piece.states.shape[1] for piece in pieces[:-1])])
    owners = np.concatenate([places[piece.owners + start] for piece, start in zip(pieces, starts, strict=True)])
    totals, weights = (np.concatenate([piece[column] for piece in pieces]) for column in (2, 3))
    return _merged(states, owners, totals, weights)


class _Sweep:
    """`entries` are those that have reached each node of the paths."""

    def __init__(self, terms: Sequence[Term], dropped: int | None, limit: int, executor: Executor | None) -> None:
        self._terms, self._dropped, self._limit, self._executor = list(terms), dropped, limit, executor
        self._total_type = exact_type(sum(automaton.most for automaton, _ in terms))
        most_states = max((len(nexts) for automaton, _ in terms for _, nexts in automaton.tables), default=0)
        self._state_type = np.min_scalar_type(most_states)
        states = np.array([automaton.start for automaton, _ in terms], self._state_type).reshape(-1, 1)
        certain = np.array([sum(automaton.certain for automaton, _ in terms)], self._total_type)
        self.entries = {0: _Entries(states, np.zeros(1, np.intp), certain, np.ones(1, np.int64))}
        self._spent, self._most_weight = 0, 1

    def _stages(self, at: int, reel: Reel) -> list[_Stage]:
        """One for each variant of the reel."""
        readers: dict[Channel, list[tuple[int, Array, Array]]] = {}
        groups: dict[Term, list[int]] = {}
        for row, (automaton, channels) in enumerate(self._terms):
            readers.setdefault(channels[0], []).append((row, *automaton.tables[at]))
            groups.setdefault((automaton, channels[1:]), []).append(row)
        plainest = [_plainest(reel.inputs(channel), tables) for channel, tables in readers.items()]
        shown = np.array(plainest, np.intp).reshape(len(readers), len(reel.faces))
        stages = []
        for faces, of_faces in reel.variants:
            windows, places = distinct_columns(shown[:, faces])
            weights = np.zeros(windows.shape[1], exact_type(self._most_weight))
            np.add.at(weights, places, np.array(of_faces, weights.dtype))
            read = [_Channel(inputs, tables) for inputs, tables in zip(windows, readers.values(), strict=True)]
            alike = list(groups.values())
            stages.append(_Stage(read, weights, alike, self._dropped, self._total_type, self._state_type))
        return stages

    def _refuse_past(self, work: float, at: int) -> None:
        if work > self._limit:
            size = f"about {int(work):,} steps of work by reel {at + 1}, past the limit of {self._limit:,}"
            raise past_the_limit(f"following all the wins together takes {size}")

    def turn(self, at: int, reel: Reel, steps: Sequence[Step]) -> None:
        leaving: Counter[int] = Counter()
        for step in steps:
            leaving[step.source] += sum(reel.variants[step.variant][1])
        self._most_weight *= max(leaving.values())
        stages, arriving = self._stages(at, reel), dict[int, list[tuple[_Entries, _Stage]]]()
        for source, variant, target in steps:
            if before := self.entries.get(source):
                stage = stages[variant]
                before = before._replace(weights=before.weights.astype(stage.weights.dtype, copy=False))
                arriving.setdefault(target, []).append((before, stage))
                self._spent += before.states.shape[1] * len(stage.weights)
        self._spent += _WORK_PER_STEP * (len(steps) - 1)
        self._refuse_past(self._spent, at)
        self.entries, held = {}, 0
        for target, arrivals in arriving.items():
            entries = self._arrived(arrivals, at, held)
            if len(entries.owners):
                self.entries[target], held = entries, held + len(entries.owners)
        self._keep_live_rows()

    def _arrived(self, arrivals: Sequence[tuple[_Entries, _Stage]], at: int, elsewhere: int) -> _Entries:
        """The entries at one node after a reel. So many are held `elsewhere` already."""
        found: list[_Entries] = []
        held = merged = 0
        for before, stage in arrivals:
            pieces, size = _pieces(before, len(stage.weights)), len(before.owners) * len(stage.weights)
            executor = self._executor if size > _PIECE else None
            for piece, made in run(partial(_advance, stage), pieces, size, executor):
                found.append(piece)
                self._spent, held = self._spent + made, held + len(piece.owners)
                if held > 2 * merged + _PIECE:
                    check_fits(f"the sweep holds {held:,} entries", held * _BYTES_PER_ENTRY, "lower the slot's limit")
                    found = [_joined(found)]
                    held = merged = len(found[0].owners)
                self._refuse_past(max(self._spent, (elsewhere + merged) * _WORK_PER_ENTRY), at)
        return _joined(found)

    def _keep_live_rows(self) -> None:
        """A rule that is in state 0 everywhere has nothing more to add. A counter, which has no other, always has."""
        is_live = np.array([automaton.is_counter for automaton, _ in self._terms], bool)
        for entries in self.entries.values():
            is_live |= entries.states.any(axis=1)
        self._terms = [(automaton, channels[1:]) for automaton, channels in compress(self._terms, is_live)]
        self.entries = {node: one._replace(states=one.states[is_live]) for node, one in self.entries.items()}


def _plainest(inputs: Sequence[int], readers: Sequence[tuple[int, Array, Array]]) -> list[int]:
    """Each input as the first that all these automata take in the same way."""
    tables = {id(table): table for _, *both in readers for table in both}.values()
    firsts: dict[tuple[int, ...], int] = {}
    columns = zip(*(row for table in tables for row in table.tolist()), strict=True)
    same = [firsts.setdefault(column, at) for at, column in enumerate(columns)]
    return [same[shown] for shown in inputs]


@within_memory("following all the wins together", "lower the slot's limit")
def sweep(
    reels: Sequence[Reel],
    steps: Sequence[Sequence[Step]],
    terms: Sequence[Term],
    limit: int,
    executor: Executor | None,
    dropped: int | None = None,
) -> dict[int, dict[int, int]]:
    """At each end of the paths, the weight of each total. With `dropped`, only of the totals below that."""
    work = _Sweep(terms, dropped, limit, executor)
    with warm_heap():
        for at, (reel, layer) in enumerate(zip(reels, steps, strict=True)):
            work.turn(at, reel, layer)
    weights = {}
    for end, entries in work.entries.items():
        pairs = zip(entries.totals.tolist(), entries.weights.tolist(), strict=True)
        weights[end] = {total: weight for total, weight in pairs if dropped is None or total < dropped}
    return weights
