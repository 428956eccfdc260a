"""What solving a game will take, worked out from its rules alone, so that a hopeless one is refused at once.

A *step* is one turn of an inner loop, which takes about a nanosecond once it is compiled.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from oddsverify.counting.jit.loading import core_count, has_numba, require_numba, source_hash
from oddsverify.counting.memory import check_fits
from oddsverify.errors import LimitError
from oddsverify.games.table_poker import loops
from oddsverify.games.table_poker.rules import TableRules
from oddsverify.games.table_poker.showdown import shared_subsets

LIMIT = 2 * 10**11  # Some minutes. Ultimate Texas Hold'em takes a twentieth of it.
SOURCE_HASH = source_hash(Path(__file__).parent)
SMALLER_GAME = "deal fewer cards, or use a smaller deck"

# What one turn of a loop counts for in steps, by how it is run.
_IN_NUMPY = 3
_IN_PYTHON_INTEGERS = 50
_IN_PLAIN_PYTHON = 300

WORTH_COMPILING = 10**9  # With fewer steps, the game is solved before numba has loaded.
_MOST_WITHOUT_NUMBA = 3 * 10**10
_MOST_THREADS = 4  # More would only wait for the interpreter between batches.
_BYTES_FOR_THREADS = 1 << 28  # More than two threads are used only if they take no more than this together.
_LARGEST_INT64 = 2**63 - 1


class _LoopTurns(NamedTuple):
    """The turns of the loops in one pass: those of the `sweep`, and those that make `sums` over states."""

    sweep: int
    sums: int


class _MemoryNeeded(NamedTuple):
    """The bytes that all threads have `shared` among them, and those `for_each_thread`."""

    shared: int
    for_each_thread: int


@dataclass(frozen=True)
class SolvingPlan:
    """Whether the sweep and the sums are compiled, the `integers` that hold the sums, and the number of `threads`."""

    is_compiled: bool
    integers: str
    threads: int

    @property
    def sweep(self) -> ModuleType:
        """The module whose loop compares the hands."""
        if not self.is_compiled:
            return loops
        from oddsverify.games.table_poker import compiled_loops

        return compiled_loops

    @property
    def sums(self) -> ModuleType:
        """The module whose loops make the sums. Compiled ones cannot work in Python's integers."""
        return loops if self.integers == "object" else self.sweep


def check_limit(work: str, steps: int, limit: int, remedy: str) -> None:
    """Raise `LimitError` if some `work` takes more steps than the limit."""
    if steps > limit:
        problem = f"{work} would take about {steps:.0e} steps, past the limit of {limit:.0e}"
        raise LimitError(f"{problem}: {remedy}, or raise the game's limit", option="limit")


def plan_solving(rules: TableRules, largest_win: int, limit: int) -> SolvingPlan:
    """Decide how a game is solved, given the largest size of a net win in the units in which it is counted.

    Raises `LimitError` if it is past the `limit`, would not fit in memory, or needs numba and that is missing.
    """
    turns = _turns(rules)
    largest_total = math.factorial(rules.cards.suits) * rules.completions(0) * largest_win
    fits = max(largest_total, rules.deals) <= _LARGEST_INT64
    steps = turns.sweep + turns.sums * (1 if fits else _IN_PYTHON_INTEGERS)
    remedy = SMALLER_GAME if fits or sum(turns) > limit else "give the prizes fewer digits"
    check_limit("solving the game", steps, limit, remedy)

    uncompiled_steps = turns.sweep * _IN_PLAIN_PYTHON + turns.sums * _IN_NUMPY
    if uncompiled_steps > _MOST_WITHOUT_NUMBA:
        require_numba(f"solving a game of {rules.deals:,} deals")
    is_compiled = uncompiled_steps > WORTH_COMPILING and has_numba()
    memory = _bytes_needed(rules)
    affordable_threads = max(2, _BYTES_FOR_THREADS // memory.for_each_thread)
    threads = min(core_count(), _MOST_THREADS, affordable_threads) if is_compiled else 1
    check_fits(f"the game has {rules.deals:,} deals", memory.shared + threads * memory.for_each_thread, SMALLER_GAME)
    return SolvingPlan(is_compiled, "int64" if fits else "object", threads)


def states_of(rules: TableRules, seen: int) -> int:
    """Return roughly how many states have so many board cards."""
    return _tables(rules, seen) * math.comb(rules.cards.deck_size, rules.cards.player) // _alike_hands(rules, seen)


def _tables(rules: TableRules, seen: int) -> int:
    """Return roughly how many tables stand for all those with so many board cards."""
    cards = rules.cards
    tables = math.comb(cards.deck_size, cards.shown) * math.comb(cards.deck_size - cards.shown, seen)
    return math.ceil(Fraction(tables * _alike_hands(rules, seen), math.factorial(cards.suits)))


def _alike_hands(rules: TableRules, seen: int) -> int:
    """Return the number of ways to rename the suits of which a table is sure to have no card."""
    return math.factorial(max(0, rules.cards.suits - rules.cards.shown - seen))


def _turns(rules: TableRules) -> _LoopTurns:
    """Count the turns of the loops in a pass over all the states."""
    cards = rules.cards
    showdowns = states_of(rules, cards.board)
    sweep = 0
    if cards.dealer:
        entered = _tables(rules, cards.board) * math.comb(cards.deck_size, cards.hidden)
        sweep += entered * len(shared_subsets(cards, cards.hidden))
        sweep += 3 * showdowns * len(shared_subsets(cards, cards.player))  # Each hand is read at three cuts.
    sums = showdowns * len(rules.rounds[-1].after) * 4  # There are at most four bands.
    seen_before = 0
    for betting in rules.rounds:
        links = math.comb(betting.seen, seen_before)
        sums += states_of(rules, betting.seen) * len(betting.before) * (links + len(betting.moves))
        seen_before = betting.seen
    return _LoopTurns(sweep, sums)


def _bytes_needed(rules: TableRules) -> _MemoryNeeded:
    """Return roughly the memory for the moves, the totals, and the lists of both sides' hands."""
    cards = rules.cards
    moves = sum(states_of(rules, betting.seen) * len(betting.deciding) for betting in rules.rounds)
    totals = 8 * sum(states_of(rules, betting.seen) * len(betting.after) for betting in rules.rounds[:-1])
    player_hands = math.comb(cards.deck_size, cards.player) // _alike_hands(rules, cards.board)
    dealer_hands = math.comb(cards.deck_size, cards.hidden)
    subsets = player_hands * len(shared_subsets(cards, cards.player))
    subsets += dealer_hands * len(shared_subsets(cards, cards.hidden))
    # These sizes are measured: a hand takes 40 bytes in its list, and 30 to 150 more while a thread works on a table.
    return _MemoryNeeded(
        shared=moves + totals + 4 * subsets + 40 * (player_hands + dealer_hands),
        for_each_thread=totals + 150 * player_hands + 30 * dealer_hands,
    )
