"""Playing every spin of the deciding reels of a game of ways, with its top reel. `ways_layout` has the terms."""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import SpinTooLong, TableFull
from oddsverify.games.slots.engines.tumbles.kernels.compiling import compiled, inlined, lowest_bit
from oddsverify.games.slots.engines.tumbles.kernels.hash_table import row_of
from oddsverify.games.slots.engines.tumbles.kernels.ways_counts import (
    code_added_by,
    continued_by,
    term_value,
    tumbled_by,
    ways_of,
)
from oddsverify.games.slots.engines.tumbles.products import TermArrays
from oddsverify.games.slots.engines.tumbles.ways_layout import (
    MARK_BITS,
    MARK_GOES,
    MOST_GUESSES,
    MOST_RUNS,
    OFFSET,
    PAID_SHIFT,
    RUN_COUNT,
    SUMS_BELOW,
    HistorySums,
    SpinScratch,
    SumsOverflow,
    WaysArrays,
)


@inlined
def _next_top_cell(game: WaysArrays, place: int) -> tuple[int, int]:
    """Give the cell that comes into the top reel after the one at a place, and its own place."""
    place = (place if place else len(game.top_strip)) - 1
    return game.top_strip[place], place


@inlined
def _find_wins(game: WaysArrays, spin: SpinScratch) -> int:
    """Give the set of the symbols that win on a drop, and leave in `spin.crossing` those that cross each reel."""
    running = -1
    winners = 0
    for reel in range(len(spin.starts)):
        running &= continued_by(game, spin.counts[reel] + spin.top_cells[reel])
        spin.crossing[reel] = running
        winners |= running & game.winning[reel + 1]
    for reel in range(len(spin.starts)):
        spin.crossing[reel] &= winners
    return winners


@inlined
def _list_runs(game: WaysArrays, spin: SpinScratch, winners: int, run_count: int) -> tuple[int, int]:
    """Add the ways of a drop's runs to those so far. Give the set of its runs, and the new number of all the runs."""
    runs = 0
    paid = 0
    while winners:
        shift = lowest_bit(winners)
        winners &= winners - 1
        ways = 1
        length = 0
        while length < len(spin.starts) and (spin.crossing[length] >> shift) & 1:
            ways *= ways_of(game, spin.counts[length] + spin.top_cells[length], shift)
            length += 1
        if length < len(spin.starts):
            paid += ways * game.prizes[shift >> 2, length]
        else:
            runs |= 1 << shift
            run_count += 1
            spin.ways[run_count] = ways
    if paid:
        runs |= 1 << PAID_SHIFT
        run_count += 1
        spin.ways[run_count] = paid
    return runs, run_count


@inlined
def _slide_top(game: WaysArrays, spin: SpinScratch, place: int, guesses: int, guessed: int) -> tuple[int, int, int]:
    """Take the winning cells from the top reel, and fill it. Give its new place, the marks, and the guesses now made.

    A cell over a later reel goes if one of its runs gets that far. Where the top cells before it do not make sure of
    that, the next bit of `guesses` says whether it does.
    """
    deciding = len(spin.starts)
    runs = spin.crossing[deciding - 1]
    sure_runs = runs if game.top_first <= deciding else 0
    marks = 0
    filled = game.top_first
    for reel in range(game.top_first, game.top_end):
        cell = spin.top_cells[reel]
        continued = continued_by(game, cell)
        goes = False
        if reel < deciding:
            goes = continued & spin.crossing[reel] != 0
        else:
            if continued & runs:
                goes = continued & sure_runs != 0
                if not goes:
                    goes = (guesses >> guessed) & 1 == 1
                    guessed += 1
                mark = (lowest_bit(cell) >> 2) + 1 + (MARK_GOES if goes else 0)
                marks |= mark << MARK_BITS * (reel - deciding)
            sure_runs &= continued
        if not goes:
            spin.top_cells[filled] = cell
            filled += 1
    for reel in range(filled, game.top_end):
        spin.top_cells[reel], place = _next_top_cell(game, place)
    return place, marks, guessed


@inlined
def _add_spin(
    terms: TermArrays, found: HistorySums, history: int, code: int, weight: int, ways: Array, run_count: int
) -> None:
    """Add a spin's weight, times each term in the ways of its runs, to the sums of its history and code."""
    entry = row_of(found.entries, history, code, 0, 0)
    term_count = terms.counts[run_count]
    if not found.entries[entry, OFFSET]:
        if found.used[0] + term_count > len(found.sums):
            raise TableFull
        found.entries[entry, OFFSET] = found.used[0]
        found.used[0] += term_count
    offset = found.entries[entry, OFFSET]
    for term in range(term_count):
        total = found.sums[offset + term] + weight * term_value(terms, term, ways)
        if total >= SUMS_BELOW:
            raise SumsOverflow
        found.sums[offset + term] = total


@inlined
def _stop_top(game: WaysArrays, spin: SpinScratch, top_place: int) -> None:
    """Fill the top reel, so that the last of its cells is the one at a place."""
    place = (top_place + game.top_end - game.top_first) % len(game.top_strip)
    for reel in range(game.top_first, game.top_end):
        spin.top_cells[reel], place = _next_top_cell(game, place)


@inlined
def _play_spin(
    game: WaysArrays, terms: TermArrays, spin: SpinScratch, top_place: int, guesses: int, found: HistorySums
) -> int:
    """Play the spin that has `spin.starts`, add it to what is `found`, and give how many of the `guesses` it used."""
    weight = 1
    for reel in range(len(spin.starts)):
        spin.counts[reel] = game.counts[reel, spin.starts[reel]]
        spin.tops[reel] = game.tops[reel, spin.starts[reel]]
        weight *= game.weights[reel, spin.starts[reel]]
    history = 0
    run_count = 0
    guessed = 0
    code = 0  # Its lowest digit is the number of winning drops.
    winners = _find_wins(game, spin)
    while winners:
        runs, run_count = _list_runs(game, spin, winners, run_count)
        top_place, marks, guessed = _slide_top(game, spin, top_place, guesses, guessed)
        if run_count > MOST_RUNS or guessed > MOST_GUESSES:
            raise SpinTooLong
        row = row_of(found.histories, history, runs, marks, 0)
        found.histories[row, RUN_COUNT] = run_count
        history = row + 1
        for reel in range(len(spin.starts)):
            tumbled = tumbled_by(game, reel, spin.counts[reel], spin.tops[reel], spin.crossing[reel])
            spin.counts[reel], spin.tops[reel] = tumbled
        code += 1
        winners = _find_wins(game, spin)
    for reel in range(len(spin.starts)):
        code += code_added_by(game, spin.counts[reel])
    for reel in range(game.top_first, game.top_end):
        code += code_added_by(game, spin.top_cells[reel])
    _add_spin(terms, found, history, code, weight, spin.ways, run_count)
    return guessed


@inlined
def _play_every_guess(
    game: WaysArrays, terms: TermArrays, spin: SpinScratch, top_place: int, found: HistorySums
) -> None:
    """Play one spin with each way of guessing which top cells go. The later reels will bear out just one of them."""
    guesses = 0
    while True:
        guessed = _play_spin(game, terms, spin, top_place, guesses, found)
        _stop_top(game, spin, top_place)
        # The last guess that a cell stays is changed, and the guesses after it are made afresh.
        while guessed and (guesses >> (guessed - 1)) & 1:
            guessed -= 1
            guesses ^= 1 << guessed
        if not guessed:
            return
        guesses |= 1 << (guessed - 1)


@inlined
def _next_starts(game: WaysArrays, starts: Array) -> bool:
    """Turn to the next starts of the reels between the first and the last, and say whether there were any."""
    for reel in range(len(starts) - 2, 0, -1):
        starts[reel] += 1
        if starts[reel] < game.start_counts[reel]:
            return True
        starts[reel] = 0
    return False


@compiled
def play_deciding_reels(
    game: WaysArrays, terms: TermArrays, first_start: int, top_place: int, spin: SpinScratch, found: HistorySums
) -> None:
    """Add to what is `found` every spin of the deciding reels, of which there are at least two, from one first start.

    If it raises `SpinTooLong`, `spin.starts` has the starts of that spin.
    """
    last = len(spin.starts) - 1
    spin.starts[:] = 0
    spin.starts[0] = first_start
    _stop_top(game, spin, top_place)
    has_starts = True
    while has_starts:
        # Most spins win nothing. So the reels before the last are looked at once, to see what it would have to show.
        running = -1
        has_won = False
        weight = 1
        code = 0
        for reel in range(last):
            counts = game.counts[reel, spin.starts[reel]]
            running &= continued_by(game, counts + spin.top_cells[reel])
            has_won |= running & game.winning[reel + 1] != 0
            weight *= game.weights[reel, spin.starts[reel]]
            code += code_added_by(game, counts)
        for reel in range(game.top_first, game.top_end):
            code += code_added_by(game, spin.top_cells[reel])
        running &= game.winning[last + 1]
        for start in range(game.start_counts[last]):
            counts = game.counts[last, start]
            if has_won or running & continued_by(game, counts + spin.top_cells[last]):
                spin.starts[last] = start
                _play_every_guess(game, terms, spin, top_place, found)
            else:
                whole_code = code + code_added_by(game, counts)
                _add_spin(terms, found, 0, whole_code, weight * game.weights[last, start], spin.ways, 0)
        has_starts = _next_starts(game, spin.starts)
