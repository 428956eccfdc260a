"""Playing reels against histories.

A *run* is one number, which packs its symbol, its line, its drop and its factor. In ways, the factor is the number of
ways so far. On a line, it is the wilds' multiplier so far, or 0 while none multiplies.

A *history* is a list of runs, in the order of their drops. Histories are kept in a hash table whose key is a shorter
history and one more run. The number of a history is its row there plus 1, and the empty history is 0.

A *start* is one way for a reel to stop. A spin's *code* is its number of drops, plus a digit for each symbol that is
counted on its last screen. An *edge* stands for the starts that give one history the same new history, pay and code.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import (
    LINES,
    MOST_DROPS,
    KernelSums,
    PrizeArrays,
    ReelArrays,
    SpinTooLong,
)
from oddsverify.games.slots.engines.tumbles.history_layout import (
    DROP_BITS,
    EDGE_CODE,
    EDGE_HISTORY,
    EDGE_PAID,
    EDGE_PARENT,
    EDGE_START,
    EDGE_WEIGHT,
    LAST_RUN,
    LINE_BITS,
    SHORTER_HISTORY,
    SYMBOL_BITS,
)
from oddsverify.games.slots.engines.tumbles.kernels.cells import symbol_at, tumbled, with_wild
from oddsverify.games.slots.engines.tumbles.kernels.compiling import compiled, inlined
from oddsverify.games.slots.engines.tumbles.kernels.hash_table import add_weight, row_of


@inlined
def _packed_run(symbol: int, line: int, drop: int, factor: int) -> int:
    run = (factor << DROP_BITS) | drop
    run = (run << LINE_BITS) | line
    return (run << SYMBOL_BITS) | symbol


@inlined
def _drop_of(run: int) -> int:
    return (run >> (SYMBOL_BITS + LINE_BITS)) & ((1 << DROP_BITS) - 1)


@inlined
def _unpacked_run(run: int) -> tuple[int, int, int, int]:
    """Give a run's symbol, line, drop and factor."""
    symbol = run & ((1 << SYMBOL_BITS) - 1)
    line = (run >> SYMBOL_BITS) & ((1 << LINE_BITS) - 1)
    return symbol, line, _drop_of(run), run >> (SYMBOL_BITS + LINE_BITS + DROP_BITS)


@inlined
def _with_run(histories: Array, history: int, run: int) -> int:
    """Give the number of a history with one more run."""
    unused = 0  # This table needs neither the third number of a key nor an example.
    return 1 + row_of(histories, history, run, unused, unused)


@inlined
def _list_runs(histories: Array, history: int, runs: Array) -> int:
    """Write a history's runs into an array, last first, and give their number."""
    count = 0
    while history:
        runs[count] = histories[history - 1, LAST_RUN]
        history = histories[history - 1, SHORTER_HISTORY]
        count += 1
    return count


@inlined
def _continued(prizes: PrizeArrays, window: int, height: int, row: int, symbol: int, factor: int) -> tuple[int, int]:
    """Give the rows of a window that continue a run, as bits, and its factor then. A line looks only in its `row`."""
    rows = worth = 0
    for cell_row in range(row, row + 1) if prizes.way_to_pay == LINES else range(0, height):
        cell_worth = prizes.worths[symbol, symbol_at(window, cell_row)]  # 1, a wild's multiplier, or 0.
        rows |= (cell_worth > 0) << cell_row
        worth += cell_worth
    if not rows:
        return 0, factor
    if prizes.way_to_pay == LINES:
        return rows, with_wild(prizes.combining, factor, worth)
    return rows, max(1, factor) * worth


@inlined
def _code_of(prizes: PrizeArrays, window: int, height: int) -> int:
    """Give what a last window adds to the code of a spin's end."""
    code = 0
    for row in range(height):
        code += prizes.code_places[symbol_at(window, row)]
    return code


@inlined
def _stop_reels(reels: ReelArrays, spin: int, windows: Array, tops: Array, heights: Array) -> int:
    """Set the first reels as they stop in a spin with this number, and give its weight."""
    weight = 1
    for reel in range(len(windows) - 1, -1, -1):
        spin, start = divmod(spin, reels.start_counts[reel])
        windows[reel] = reels.windows[reel, start]
        tops[reel] = reels.tops[reel, start]
        heights[reel] = reels.heights[reel, start]
        weight *= reels.weights[reel, start]
    return weight


@inlined
def _follow_run(
    prizes: PrizeArrays, lines: Array, line: int, symbol: int, windows: Array, heights: Array, rows: Array
) -> tuple[int, int]:
    """Give the length and the factor of a run on the first reels, and write its `rows` on each."""
    factor = 0
    for reel in range(len(windows)):
        rows[reel], factor = _continued(prizes, windows[reel], heights[reel], lines[line, reel], symbol, factor)
        if not rows[reel]:
            return reel, factor
    return len(windows), factor


@compiled
def play_first_reels(
    reels: ReelArrays,
    prizes: PrizeArrays,
    lines: Array,
    first_spin: int,
    last_spin: int,
    scratch: Array,
    histories: Array,
    sums: KernelSums,
) -> None:
    """Add up the spins of the first reels from one number to before another, by their history, their pay and code.

    The `scratch` has a column for each of those reels. A run that ends within them is paid, and any other winning run
    joins the history.
    """
    reel_count = scratch.shape[1]
    windows = scratch[0]
    tops = scratch[1]
    heights = scratch[2]
    gone = scratch[3]
    rows = scratch[4]
    has_lines = prizes.way_to_pay == LINES
    for spin in range(first_spin, last_spin):
        weight = _stop_reels(reels, spin, windows, tops, heights)
        history = paid = 0
        for drop in range(MOST_DROPS + 1):
            gone[:] = 0
            # Each line has one run, which is of its first symbol. In ways, each symbol has one.
            for candidate in range(len(lines) if has_lines else len(prizes.shortest)):
                line = candidate if has_lines else 0
                symbol = symbol_at(windows[0], lines[line, 0]) if has_lines else candidate
                length, factor = _follow_run(prizes, lines, line, symbol, windows, heights, rows)
                if length < prizes.shortest[symbol]:
                    continue
                for reel in range(length):
                    gone[reel] |= rows[reel]
                if length < reel_count:
                    pay = prizes.pays[symbol, length] * max(1, factor)
                    paid += pay * prizes.multipliers[drop]
                    sums.pay_by_drop[drop] += weight * pay
                else:
                    history = _with_run(histories, history, _packed_run(symbol, line, drop, factor))
            if not gone[0]:  # Every win takes a cell of the first reel, so nothing has won.
                break
            if drop == MOST_DROPS:
                sums.long_spin[0] = spin
                raise SpinTooLong
            for reel in range(reel_count):
                windows[reel], tops[reel] = tumbled(
                    windows[reel], heights[reel], gone[reel], reels.strips[reel], tops[reel], reels.lengths[reel]
                )
        code = drop
        for reel in range(reel_count):
            code += _code_of(prizes, windows[reel], heights[reel])
        add_weight(sums.table, history, paid, code, weight, spin)


@inlined
def _edge_like(edges: Array, first: int, last: int, history: int, paid: int, code: int) -> int:
    """Find the edge with this history, pay and code among some edges. Gives `last`, the place after them, if none."""
    for edge in range(first, last):
        if edges[edge, EDGE_PAID] == paid and edges[edge, EDGE_HISTORY] == history and edges[edge, EDGE_CODE] == code:
            return edge
    return last


@compiled
def play_later_reel(
    reels: ReelArrays,
    prizes: PrizeArrays,
    lines: Array,
    reel: int,
    earlier_histories: Array,
    parents: Array,
    runs: Array,
    histories: Array,
    edges: Array,
    pay_by_drop: Array,
) -> int:
    """Play each start of a reel against some `parents`, which are earlier histories, and give the number of `edges`.

    `runs` is room for the runs of one history. `pay_by_drop` gets a row for each parent, with each drop's weighted pay.
    """
    is_last_reel = reel == len(reels.start_counts) - 1
    edge_count = 0
    for parent in range(len(parents)):
        run_count = _list_runs(earlier_histories, parents[parent], runs)
        first_edge = edge_count
        for start in range(reels.start_counts[reel]):
            window = reels.windows[reel, start]
            top = reels.tops[reel, start]
            height = reels.heights[reel, start]
            weight = reels.weights[reel, start]
            history = paid = gone = 0
            for place in range(run_count - 1, -1, -1):  # From the first drop on, as the runs are listed last first.
                symbol, line, drop, factor = _unpacked_run(runs[place])
                rows, factor = _continued(prizes, window, height, lines[line, reel], symbol, factor)
                gone |= rows
                if rows and not is_last_reel:
                    history = _with_run(histories, history, _packed_run(symbol, line, drop, factor))
                else:
                    length = reel + 1 if rows else reel
                    pay = prizes.pays[symbol, length] * max(1, factor)
                    paid += pay * prizes.multipliers[drop]
                    pay_by_drop[parent, drop] += weight * pay
                # The reel tumbles after the last run of each drop.
                if gone and (place == 0 or _drop_of(runs[place - 1]) != drop):
                    window, top = tumbled(window, height, gone, reels.strips[reel], top, reels.lengths[reel])
                    gone = 0
            code = _code_of(prizes, window, height)
            edge = _edge_like(edges, first_edge, edge_count, history, paid, code)
            if edge == edge_count:
                edges[edge, EDGE_PARENT] = parent
                edges[edge, EDGE_HISTORY] = history
                edges[edge, EDGE_PAID] = paid
                edges[edge, EDGE_CODE] = code
                edges[edge, EDGE_WEIGHT] = 0
                edges[edge, EDGE_START] = start
                edge_count += 1
            edges[edge, EDGE_WEIGHT] += weight
    return edge_count


@compiled
def copy_histories(own_table: Array, reached: Array, path: Array, numbers: Array, histories: Array) -> None:
    """Put the `reached` histories of a piece's own table into the table of all `histories`, and note their `numbers`.

    `numbers` starts as zeros, and goes by a history's own number. `path` is room for the beginnings of one history.
    """
    for history in reached:
        length = 0
        while history and not numbers[history]:  # Go back to a beginning that has been copied already.
            path[length] = history
            length += 1
            history = own_table[history - 1, SHORTER_HISTORY]
        number = numbers[history]
        for step in range(length - 1, -1, -1):
            number = _with_run(histories, number, own_table[path[step] - 1, LAST_RUN])
            numbers[path[step]] = number
