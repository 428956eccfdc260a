"""Playing the later reels of a game of ways against histories. `ways_layout` has the terms."""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import EXAMPLE, WEIGHT
from oddsverify.games.slots.engines.tumbles.kernels.compiling import bit_count, compiled, inlined, lowest_bit
from oddsverify.games.slots.engines.tumbles.kernels.hash_table import row_of
from oddsverify.games.slots.engines.tumbles.kernels.ways_counts import (
    code_added_by,
    continued_by,
    renumbered_term,
    term_value,
    tumbled_by,
    ways_of,
)
from oddsverify.games.slots.engines.tumbles.products import TermArrays
from oddsverify.games.slots.engines.tumbles.ways_layout import (
    MARK_BITS,
    MARK_CELL,
    MARK_GOES,
    MARKS,
    RUN_COUNT,
    RUNS,
    SHORTER,
    HistoryWorths,
    ReelScratch,
    WaysArrays,
)

_IMPOSSIBLE = -1  # In place of marks or a history: a guess about a top cell has turned out wrong.


@inlined
def _list_drops(histories: Array, history: int, drops: Array) -> int:
    """Write the runs and the marks of a history's drops into an array, last first, and give their number."""
    count = 0
    while history:
        drops[count, 0] = histories[history - 1, RUNS]
        drops[count, 1] = histories[history - 1, MARKS]
        history = histories[history - 1, SHORTER]
        count += 1
    return count


@inlined
def _cell_of(marks: int) -> int:
    """Give the counts of the top cell that the lowest of some marks tells of."""
    field = (marks & MARK_CELL) - 1
    return 1 << 4 * field if field >= 0 else 0


@inlined
def _group_starts(
    game: WaysArrays, terms: TermArrays, reel: int, drop_count: int, with_sums: bool, scratch: ReelScratch
) -> int:
    """Play each start of a reel against the drops that are listed in the scratch, and give the number of groups.

    A group's key is the set of the runs that go on, with a bit for each run of the history, and the code.
    """
    group_count = 0
    for start in range(game.start_counts[reel]):
        counts = game.counts[reel, start]
        top = game.tops[reel, start]
        going_on = 0
        run_count = 0
        count_going_on = 0
        for drop in range(drop_count - 1, -1, -1):
            runs = scratch.drops[drop, 0]
            shown = counts + _cell_of(scratch.drops[drop, 1])
            continued = runs & continued_by(game, shown)
            rest = continued
            while rest:
                shift = lowest_bit(rest)
                rest &= rest - 1
                going_on |= 1 << (run_count + bit_count(runs & ((1 << shift) - 1)))
                count_going_on += 1
                scratch.ways[count_going_on] = ways_of(game, shown, shift)
            run_count += bit_count(runs)
            counts, top = tumbled_by(game, reel, counts, top, continued)
        row = row_of(scratch.groups, going_on, code_added_by(game, counts), 0, group_count)
        group = scratch.groups[row, EXAMPLE]
        term_count = terms.counts[count_going_on] if with_sums else 0
        if group == group_count:
            scratch.group_rows[group] = row
            scratch.group_sums[group, :term_count] = 0
            group_count += 1
        for term in range(term_count):
            scratch.group_sums[group, term] += game.weights[reel, start] * term_value(terms, term, scratch.ways)
    return group_count


@inlined
def _take_group(scratch: ReelScratch, group: int) -> tuple[int, int]:
    """Give a group's set of runs and its code, and empty its row of the table for the next history."""
    row = scratch.group_rows[group]
    scratch.groups[row, EXAMPLE] = -1
    return scratch.groups[row, 0], scratch.groups[row, 1]


@inlined
def _marks_left(game: WaysArrays, marks: int, runs: int) -> int:
    """Give a drop's marks once one more reel has let these runs through, or `_IMPOSSIBLE`."""
    left = 0
    position = 0
    marks >>= MARK_BITS
    while marks:
        may_go = continued_by(game, _cell_of(marks)) & runs != 0
        was_taken_to_go = marks & MARK_GOES != 0
        must_go = may_go and position == 0  # No reel stands before the next one to stop the runs.
        if (was_taken_to_go and not may_go) or (must_go and not was_taken_to_go):
            return _IMPOSSIBLE
        if may_go:
            left |= (marks & (MARK_CELL | MARK_GOES)) << position
        marks >>= MARK_BITS
        position += MARK_BITS
    return left


@inlined
def _history_left(game: WaysArrays, drops: Array, drop_count: int, going_on: int, histories: Array) -> int:
    """Give the history, in the next reel's table, of the runs that go on from some drops; or `_IMPOSSIBLE`."""
    history = 0
    run_count = 0
    for drop in range(drop_count - 1, -1, -1):
        rest = drops[drop, 0]
        runs = 0
        while rest:
            runs |= (going_on & 1) << lowest_bit(rest)
            going_on >>= 1
            rest &= rest - 1
        marks = _marks_left(game, drops[drop, 1], runs)
        if marks == _IMPOSSIBLE:
            return _IMPOSSIBLE
        if runs:
            run_count += bit_count(runs)
            row = row_of(histories, history, runs, marks, 0)
            histories[row, RUN_COUNT] = run_count
            history = row + 1
    return history


@compiled
def find_histories(
    game: WaysArrays,
    terms: TermArrays,
    reel: int,
    histories: Array,
    parents: Array,
    scratch: ReelScratch,
    next_histories: Array,
    is_reached: Array,
    codes: Array,
) -> None:
    """Play a reel against some `parents`, which are among the `histories`, and note what it hands on to the next reel.

    It fills the table of `next_histories`, flags those that are reached, and keys the table of `codes` by its own.
    """
    for parent in parents:
        drop_count = _list_drops(histories, parent, scratch.drops)
        for group in range(_group_starts(game, terms, reel, drop_count, False, scratch)):
            going_on, code = _take_group(scratch, group)
            history = _history_left(game, scratch.drops, drop_count, going_on, next_histories)
            if history != _IMPOSSIBLE:
                is_reached[history] = True
                row_of(codes, code, 0, 0, 0)


@inlined
def _number_runs(game: WaysArrays, reel: int, drop_count: int, going_on: int, scratch: ReelScratch) -> None:
    """Give each run that goes on its place among those, and each run that a reel ends its prize."""
    run = 0
    place = 0
    for drop in range(drop_count - 1, -1, -1):
        rest = scratch.drops[drop, 0]
        while rest:
            goes_on = (going_on >> run) & 1
            run += 1
            place += goes_on
            scratch.places[run] = place if goes_on else 0
            scratch.prizes[run] = 1 if goes_on else game.prizes[lowest_bit(rest) >> 2, reel]
            rest &= rest - 1


@inlined
def _product_modulo(first: int, second: int, prime: int) -> int:
    """Give the residue of a product that may be too large for a word. Division is slow, and mostly not needed."""
    if first >= prime or second >= prime:
        first %= prime
        second %= prime
    product = first * second
    return product if product < prime else product % prime


@inlined
def _run_count(histories: Array, history: int) -> int:
    return int(histories[history - 1, RUN_COUNT]) if history else 0


@compiled
def add_up_worths(
    game: WaysArrays,
    terms: TermArrays,
    primes: Array,
    reel: int,
    parents: Array,
    codes: Array,
    code_sums: Array,
    scratch: ReelScratch,
    totals: Array,
    later: HistoryWorths,
    worths: HistoryWorths,
) -> None:
    """Work out the `worths` of some `parents` from a reel on, given the `later` ones from the next reel on.

    The table of `codes` has a number for each code that this reel adds. By that number and a later code's place,
    `code_sums` has the place of their sum. `totals` is room for one history's worths before they are reduced.
    """
    for parent in parents:
        drop_count = _list_drops(worths.histories, parent, scratch.drops)
        term_count = terms.counts[_run_count(worths.histories, parent)]
        totals[:term_count] = 0
        for group in range(_group_starts(game, terms, reel, drop_count, True, scratch)):
            going_on, code = _take_group(scratch, group)
            history = _history_left(game, scratch.drops, drop_count, going_on, later.histories)
            if history == _IMPOSSIBLE:
                continue
            own_code = codes[row_of(codes, code, 0, 0, 0), WEIGHT]
            _number_runs(game, reel, drop_count, going_on, scratch)
            for term in range(term_count):
                # A term's runs that end here give their prizes. The others give their ways, and then their worths.
                later_term = renumbered_term(terms, term, scratch.places)
                ways = scratch.group_sums[group, later_term]
                prizes = term_value(terms, term, scratch.prizes)
                later_row = later.offsets[history] + later_term
                for prime in range(len(primes)):
                    residue = _product_modulo(ways, prizes, primes[prime])
                    for later_code in range(len(later.codes)):
                        product = residue * later.residues[later_row, later_code, prime]
                        totals[term, code_sums[own_code, later_code], prime] += product
        for term in range(term_count):
            for code in range(len(worths.codes)):
                for prime in range(len(primes)):
                    residue = totals[term, code, prime] % primes[prime]
                    worths.residues[worths.offsets[parent] + term, code, prime] = residue


@compiled
def add_up_products(
    terms: TermArrays,
    primes: Array,
    entries: Array,
    sums: Array,
    worths: HistoryWorths,
    scratch: ReelScratch,
    products: Array,
) -> None:
    """Multiply the `sums` of the deciding reels by the `worths` of the later ones, and add them up by drop.

    Each of the `entries` is a row of a history, the offset of its sums, and the offset of its part of the `products`.
    Those go by a term in the drops' pays, by a code of the later reels, and by a prime.
    """
    for entry in range(len(entries)):
        history = entries[entry, 0]
        drop_count = _list_drops(worths.histories, history, scratch.drops)
        run = 0
        for drop in range(drop_count):
            for _ in range(bit_count(scratch.drops[drop_count - 1 - drop, 0])):
                run += 1
                scratch.places[run] = drop + 1
        for term in range(terms.counts[run]):
            row = entries[entry, 2] + renumbered_term(terms, term, scratch.places)
            for prime in range(len(primes)):
                residue = sums[entries[entry, 1] + term] % primes[prime] * terms.orderings[term]
                for code in range(len(worths.codes)):
                    product = residue * worths.residues[worths.offsets[history] + term, code, prime]
                    products[row, code, prime] = (products[row, code, prime] + product) % primes[prime]
