"""The sweep: the distribution of a sum of adders, found one reel at a time.

An *adder* is an automaton for one term of a win, such as a line. It reads one *channel* of each reel, such as the
symbol in one row, and adds amounts to a total. A mixture's simple spins are *paths* through *nodes* between the reels,
and each *step* of a path crosses a reel by one *variant*, which is a set of its faces.

A *state* of the sweep holds the state of every adder. An *entry* is such a state with a total so far, and has the
weight of all the part-screens that lead to it. Each reel turns the entries before it into those after it.

Take two lines on two reels, where a line pays 1 for two of A. Each reel shows A A, A B, B A or B B with weight 1. After
the first reel there are four entries, as each line is alive or has lost. After the second, both lines are finished, so
there is one state, with three entries: the total 0 has weight 9, the total 1 has 6, and the total 2 has 1.

Three things keep the entries few.

- An adder hands over each amount as soon as it is sure, and then forgets it.
- An adder that is finished in every state is dropped.
- Two lines that have the same rows on all the reels to come are *interchangeable*. It no longer matters which of them
  is in which state, so states that differ only in that merge.

This file steers: it follows a mixture's paths, cuts the work into pieces, and holds it to the limit. `sweep_step` does
the arithmetic.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from oddsverify.counting.engines.executors import run_pieces
from oddsverify.counting.memory import check_fits, warm_heap, within_memory
from oddsverify.counting.progress import with_progress
from oddsverify.games.slots.engines.automata import Adder, AdderLayer
from oddsverify.games.slots.engines.grouping import merged_columns
from oddsverify.games.slots.engines.integer_arrays import exact_type
from oddsverify.games.slots.engines.mixture import PathStep
from oddsverify.games.slots.engines.reels import Channel, Reel
from oddsverify.games.slots.engines.sweep_step import ChannelReaders, ReelCrossing, SweepEntries, cross_reel, joined
from oddsverify.games.slots.work import past_the_limit

# One piece of work has about so many pairs of an entry and a face. More would take fewer calls and more memory.
_PIECE = 1 << 20
# The unit of a slot's limit is one pair of a state and a face, or one new entry. These are in that unit.
_WORK_PER_HELD_ENTRY = 40  # By this, the limit bounds the memory as well as the time.
_WORK_PER_PATH_STEP = 10_000  # A step takes many calls of numpy, however few its entries. A reel's first is free.
_COPIES_WHILE_JOINING = 4  # Joining pieces takes so many times the memory that they hold.
_BYTES_PER_LONG_INTEGER = 48  # Of a weight or a total that is too large for 64 bits, beside its place in an array.
_TO_SAVE_MEMORY = "use fewer rows, symbols or different prizes"

WeightsByEnd = dict[int, dict[int, int]]  # For each end of a mixture's paths, the weight of each total.


class SweepTerm(NamedTuple):
    """One term of the sum: an adder, and the channel that it reads on each reel that is still to come."""

    adder: Adder
    channels: tuple[Channel, ...]

    def after_one_reel(self) -> SweepTerm:
        """Give the term without the channel of the next reel."""
        return SweepTerm(self.adder, self.channels[1:])


class _Arrival(NamedTuple):
    """The `entries` at one node, which are to be taken across a reel by one step of the paths."""

    entries: SweepEntries
    crossing: ReelCrossing


def _pieces(entries: SweepEntries, face_count: int) -> Iterator[tuple[SweepEntries, int]]:
    """Cut some entries into pieces of whole states. Each comes with its number of pairs of an entry and a face."""
    entries_up_to = np.cumsum(entries.entries_per_state())  # By state, that state's own included.
    first_state = 0
    first_entry = 0
    while first_state < entries.state_count:
        states_that_fit = int(np.searchsorted(entries_up_to, first_entry + _PIECE // face_count, "right"))
        end_state = max(first_state + 1, states_that_fit)
        end_entry = int(entries_up_to[end_state - 1])
        piece = SweepEntries(
            states=entries.states[:, first_state:end_state],
            state_numbers=entries.state_numbers[first_entry:end_entry] - first_state,
            totals=entries.totals[first_entry:end_entry],
            weights=entries.weights[first_entry:end_entry],
        )
        yield piece, piece.entry_count * face_count
        first_state = end_state
        first_entry = end_entry


def _bytes_of(entries: SweepEntries) -> int:
    """Give the memory that some entries hold."""
    long_integers = sum(numbers.size for numbers in entries if numbers.dtype == object)
    return sum(numbers.nbytes for numbers in entries) + long_integers * _BYTES_PER_LONG_INTEGER


def _merged_inputs(inputs: Sequence[int], layers: Iterable[AdderLayer]) -> list[int]:
    """Replace each input by the first one on which all these layers make the same moves, so that more faces merge."""
    table_rows = []
    for layer in {id(layer): layer for layer in layers}.values():  # Lines share their layers.
        table_rows += layer.amounts.tolist()
        table_rows += layer.next_states.tolist()
    first_with_moves: dict[tuple[int, ...], int] = {}
    replacements = []
    for input_number, moves in enumerate(zip(*table_rows, strict=True)):
        replacements.append(first_with_moves.setdefault(moves, input_number))
    return [replacements[input_number] for input_number in inputs]


class _Sweep:
    """A sweep in progress. `entries` has those at each node of the paths, after the reels that it has crossed."""

    def __init__(
        self, terms: Sequence[SweepTerm], reel_count: int, ceiling: int | None, limit: int, executor: Executor | None
    ) -> None:
        self._terms = list(terms)  # One for each row of a state.
        self._ceiling = ceiling
        self._limit = limit
        self._executor = executor
        self._reel_count = reel_count
        self._reel_number = 0  # Of the next reel to cross.
        self._work_done = 0
        self._weight_bound = 1  # All the entries together weigh no more than this.

        adders = [term.adder for term in terms]
        self._total_type = exact_type(sum(adder.most for adder in adders))
        most_states = max((len(layer.amounts) for adder in adders for layer in adder.layers), default=0)
        self._state_type = np.min_scalar_type(most_states)
        first_entry = SweepEntries(
            states=np.array([adder.start for adder in adders], self._state_type).reshape(-1, 1),
            state_numbers=np.zeros(1, np.intp),
            totals=np.array([sum(adder.certain for adder in adders)], self._total_type),
            weights=np.ones(1, np.int64),
        )
        self.entries = {0: first_entry}

    def cross(self, reel: Reel, steps: Sequence[PathStep]) -> None:
        """Take the entries across the next reel, by each of its steps. Raises `LimitError` if that is too much work."""
        # The bound picks the type of the weights, so that they stay in 64 bits for as long as they can.
        weight_leaving: Counter[int] = Counter()
        for step in steps:
            weight_leaving[step.source] += sum(reel.variants[step.variant].weights)
        self._weight_bound *= max(weight_leaving.values())

        crossings = self._crossings(reel)
        arrivals_by_node: defaultdict[int, list[_Arrival]] = defaultdict(list)
        for step in steps:
            if step.source not in self.entries:  # All its screens reached the ceiling.
                continue
            crossing = crossings[step.variant]
            entries = self.entries[step.source]
            weights = entries.weights.astype(crossing.face_weights.dtype, copy=False)
            arrivals_by_node[step.target].append(_Arrival(entries._replace(weights=weights), crossing))
            self._work_done += entries.state_count * len(crossing.face_weights)
        self._work_done += _WORK_PER_PATH_STEP * (len(steps) - 1)
        self._check_work(self._work_done)

        self.entries = {}
        held = 0
        for node, arrivals in with_progress(arrivals_by_node.items(), "kinds of spin"):
            entries = self._gather(arrivals, held_elsewhere=held)
            if entries.entry_count:
                self.entries[node] = entries
                held += entries.entry_count
        self._drop_finished_adders()
        self._reel_number += 1

    def _crossings(self, reel: Reel) -> list[ReelCrossing]:
        """Prepare to cross each variant of the next reel. The faces that no adder can tell apart become one."""
        readers: defaultdict[Channel, dict[int, AdderLayer]] = defaultdict(dict)
        # Terms that are equal after this reel are interchangeable.
        rows_by_future: defaultdict[SweepTerm, list[int]] = defaultdict(list)
        for row, term in enumerate(self._terms):
            readers[term.channels[0]][row] = term.adder.layers[self._reel_number]
            rows_by_future[term.after_one_reel()].append(row)
        inputs = [_merged_inputs(reel.inputs(channel), layers.values()) for channel, layers in readers.items()]
        input_table = np.array(inputs, np.intp).reshape(len(readers), len(reel.faces))

        crossings = []
        for variant in reel.variants:
            weights = np.array(variant.weights, exact_type(self._weight_bound))
            merged_table, merged_weights = merged_columns(input_table[:, variant.face_numbers], weights)
            crossing = ReelCrossing(
                channels=list(map(ChannelReaders, merged_table, readers.values())),
                face_weights=merged_weights,
                interchangeable=list(rows_by_future.values()),
                ceiling=self._ceiling,
                total_type=self._total_type,
                state_type=self._state_type,
            )
            crossings.append(crossing)
        return crossings

    def _gather(self, arrivals: Sequence[_Arrival], held_elsewhere: int) -> SweepEntries:
        """Give the entries at one node after the reel. Other nodes already hold `held_elsewhere` entries."""
        pieces: list[SweepEntries] = []
        held = 0
        held_at_last_join = 0
        for entries, crossing in arrivals:
            face_count = len(crossing.face_weights)
            pair_count = entries.entry_count * face_count
            executor = self._executor if pair_count > _PIECE else None  # One piece is not worth sending away.
            for piece, made in run_pieces(
                partial(cross_reel, crossing), _pieces(entries, face_count), pair_count, executor
            ):
                pieces.append(piece)
                held += piece.entry_count
                self._work_done += made
                # Pieces repeat each other's entries. Joining them whenever they have doubled keeps the memory low,
                # and takes only a few times as long as joining them once.
                if held > 2 * held_at_last_join + _PIECE:
                    needed = _COPIES_WHILE_JOINING * sum(map(_bytes_of, pieces))
                    check_fits(f"following all the wins together holds {held:,} sums", needed, _TO_SAVE_MEMORY)
                    pieces = [joined(pieces)]
                    held = pieces[0].entry_count
                    held_at_last_join = held
                work_of_holding = (held_elsewhere + held_at_last_join) * _WORK_PER_HELD_ENTRY
                self._check_work(max(self._work_done, work_of_holding))
        return joined(pieces)

    def _check_work(self, work: int) -> None:
        if work > self._limit:
            # The work so far says little of the whole, which may grow tenfold with each reel that is left.
            stage = f"on reel {self._reel_number + 1} of {self._reel_count}"
            raise past_the_limit(f"following all the wins together passes the limit of {self._limit:,} steps {stage}")

    def _drop_finished_adders(self) -> None:
        """Move each term on by one reel, and drop the adders that are in state 0 everywhere."""
        # A counter is always in state 0, and yet goes on adding.
        is_needed = np.array([term.adder.is_counter for term in self._terms], bool)
        for entries in self.entries.values():
            is_needed |= entries.states.any(axis=1)
        self._terms = [term.after_one_reel() for term in compress(self._terms, is_needed)]
        for node, entries in self.entries.items():
            self.entries[node] = entries._replace(states=entries.states[is_needed])


@within_memory("following all the wins together", _TO_SAVE_MEMORY)
def sweep(
    reels: Sequence[Reel],
    steps: Sequence[Sequence[PathStep]],
    terms: Sequence[SweepTerm],
    limit: int,
    executor: Executor | None,
    ceiling: int | None = None,
) -> WeightsByEnd:
    """Give the weight of each total of some terms, for each end of a mixture's paths.

    With a `ceiling`, only the totals below it are given, which is far less work. Raises `LimitError` if the work is
    past the `limit`, or does not fit in memory.
    """
    sweeping = _Sweep(terms, len(reels), ceiling, limit, executor)
    with warm_heap():
        for reel, reel_steps in zip(with_progress(reels, "reels"), steps, strict=True):
            sweeping.cross(reel, reel_steps)
    # After the last reel every adder is finished. So each end has one state, and no total comes twice.
    weights_by_end = {}
    for end, entries in sweeping.entries.items():
        pairs = zip(entries.totals.tolist(), entries.weights.tolist(), strict=True)
        weights_by_end[end] = {total: weight for total, weight in pairs if ceiling is None or total < ceiling}
    return weights_by_end
