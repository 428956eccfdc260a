"""What one screen wins, by each way to pay.

A *board* is a set of cells as bits: reel after reel, each with as many bits as the tallest has rows, top row lowest.
A screen is an array of `boards`, one for each symbol. `wilds` is the board of all the wilds together.

Awards are given as a *code*, a number with a digit for how often each award was won. The bound on their number lets the
caller check that no digit has overflowed. Sets of lines are bits too, in as many *words* as they need.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import (
    ANYWHERE,
    LENGTH_FROM_LEFT,
    LENGTH_FROM_RIGHT,
    LINE_AWARDS,
    LINE_PAY,
    LINES,
    LINES_IN_A_WORD,
    WAYS,
    LineArrays,
    PrizeArrays,
)
from oddsverify.games.slots.engines.tumbles.kernels.cells import symbol_at, with_wild
from oddsverify.games.slots.engines.tumbles.kernels.compiling import bit_count, inlined, lowest_bit
from oddsverify.games.slots.engines.tumbles.kernels.instructions import unsigned
from oddsverify.games.slots.engines.tumbles.scan_layout import ScanArrays


@inlined
def rows_on_reel(board: int, reel: int, height: int) -> int:
    """Give the rows that a board has on one reel, as bits."""
    return (board >> reel * height) & ((1 << height) - 1)


@inlined
def _hopeful_lines(prizes: PrizeArrays, lines: LineArrays, boards: Array, wilds: int, word: int, reels: int) -> int:
    """Give, as bits, the lines of one word that start with enough of some symbol. No other line can win."""
    hopeful = 0
    for symbol in range(len(prizes.shortest)):
        shortest = prizes.shortest[symbol]
        if shortest > reels:
            continue
        board = boards[symbol] | wilds
        from_left = -1  # All bits are set, which stands for every line.
        for reel in range(shortest):
            from_left &= lines.through[word, reel, rows_on_reel(board, reel, prizes.height)]
        hopeful |= from_left
        if lines.both_ways:
            from_right = -1
            for reel in range(reels - shortest, reels):
                from_right &= lines.through[word, reel, rows_on_reel(board, reel, prizes.height)]
            hopeful |= from_right
    return hopeful


@inlined
def _line_wins(
    prizes: PrizeArrays, lines: LineArrays, boards: Array, windows: Array, wilds: int
) -> tuple[int, int, int, int]:
    """Give what the lines pay, the cells that go, the code of their awards, and a bound on the number of those."""
    pay = gone = awards_code = most_awards = 0
    reels = len(windows)
    for word in range(len(lines.through)):
        hopeful = _hopeful_lines(prizes, lines, boards, wilds, word, reels)
        while hopeful:
            line = word * LINES_IN_A_WORD + lowest_bit(hopeful)
            hopeful &= hopeful - 1  # This clears the lowest bit.
            state = 0
            for reel in range(reels):
                state = lines.next_states[reel, state, symbol_at(windows[reel], lines.rows[line, reel])]
            pay += lines.ends[state, LINE_PAY]
            awards_code += lines.ends[state, LINE_AWARDS]
            most_awards += 2 * (lines.ends[state, LINE_AWARDS] != 0)  # A line may win from both ends.
            for reel in range(reels):
                is_in_left_run = reel < lines.ends[state, LENGTH_FROM_LEFT]
                is_in_right_run = reel >= reels - lines.ends[state, LENGTH_FROM_RIGHT]
                gone |= (is_in_left_run | is_in_right_run) << (reel * prizes.height + lines.rows[line, reel])
    return pay, gone, awards_code, most_awards


@inlined
def _ways_in(prizes: PrizeArrays, boards: Array, wilds: int, cells: int) -> int:
    """Give how many ways some cells of one reel make. A wild counts as its multiplier."""
    ways = bit_count(cells & ~wilds)
    if cells & wilds:
        for symbol in range(len(prizes.wild_multipliers)):
            ways += prizes.wild_multipliers[symbol] * bit_count(cells & boards[symbol])
    return ways


@inlined
def _ways_wins(prizes: PrizeArrays, boards: Array, wilds: int, reels: int) -> tuple[int, int]:
    """Give what the ways pay, and the cells that go."""
    pay = gone = 0
    first_reel = (1 << prizes.height) - 1
    for symbol in range(len(prizes.shortest)):
        board = boards[symbol] | wilds * prizes.takes_wilds[symbol]
        length = 0
        while length < reels and rows_on_reel(board, length, prizes.height):
            length += 1
        if prizes.pays[symbol, length]:
            ways = 1
            for reel in range(length):
                cells = board & (first_reel << reel * prizes.height)
                ways *= _ways_in(prizes, boards, wilds, cells)
                gone |= cells
            pay += prizes.pays[symbol, length] * ways
    return pay, gone


@inlined
def _group_pay(prizes: PrizeArrays, boards: Array, wilds: int, symbol: int, group: int) -> int:
    """Give what a group of cells pays as a symbol. No wild multiplies a wild's own prize."""
    pay: int = prizes.pays[symbol, bit_count(group)]
    multiplier = 0
    if pay and group & wilds and not prizes.wild_multipliers[symbol]:  # Only a wild has a multiplier there.
        for wild in range(len(prizes.wild_multipliers)):
            if prizes.wild_multipliers[wild] > 1:
                for _ in range(bit_count(group & boards[wild])):
                    multiplier = with_wild(prizes.combining, multiplier, prizes.wild_multipliers[wild])
    return pay * max(1, multiplier)


@inlined
def _cluster_from(cell: int, board: int, height: int, top_row: int) -> int:
    """Give the cells of a board that are joined side to side with one of them."""
    # A shift by one row would carry a cell from one end of a reel onto the next reel, so those ends are masked.
    below_top = ~top_row
    above_bottom = ~(top_row << (height - 1))
    smaller = 0
    cluster = cell
    while cluster != smaller:
        smaller = cluster
        beside = (cluster << height) | (cluster >> height)
        below = (cluster << 1) & below_top
        above = (cluster >> 1) & above_bottom
        cluster = board & (cluster | beside | below | above)
    return cluster


@inlined
def _group_wins(prizes: PrizeArrays, boards: Array, wilds: int, top_row: int) -> tuple[int, int]:
    """Give what clusters pay, or symbols anywhere, and the cells that go. A group must hold its own symbol.

    Where symbols pay anywhere, all the cells of a symbol and the wilds are one group. Otherwise they are taken apart
    one cluster at a time, until too few are left to win. A wild can serve in a group of each symbol.
    """
    pay = gone = 0
    for symbol in range(len(prizes.shortest)):
        unjudged = boards[symbol] | wilds * prizes.takes_wilds[symbol]
        while bit_count(unjudged) >= prizes.shortest[symbol] and unjudged & boards[symbol]:
            group = unjudged
            if prizes.way_to_pay != ANYWHERE:
                own_cells = unjudged & boards[symbol]
                first_cell = own_cells & -own_cells  # The lowest bit.
                group = _cluster_from(first_cell, unjudged, prizes.height, top_row)
            won = _group_pay(prizes, boards, wilds, symbol, group)
            pay += won
            gone |= group * (won > 0)
            unjudged &= ~group
    return pay, gone


@inlined
def drop_wins(game: ScanArrays, boards: Array, windows: Array) -> tuple[int, int, int, int]:
    """Give what a screen pays, the cells that go, the code of its awards, and a bound on the number of those."""
    prizes = game.prizes
    wilds = awards_code = most_awards = 0
    for symbol in game.wilds:
        wilds |= boards[unsigned(symbol)]
    if prizes.way_to_pay == LINES:
        pay, gone, awards_code, most_awards = _line_wins(prizes, game.lines, boards, windows, wilds)
    elif prizes.way_to_pay == WAYS:
        pay, gone = _ways_wins(prizes, boards, wilds, len(windows))
    else:
        pay, gone = _group_wins(prizes, boards, wilds, game.top_row)
    for symbol in game.going:
        count = bit_count(boards[symbol])
        won = prizes.scatter_pays[symbol, count]
        award = prizes.scatter_awards[symbol, count]
        if won or award:
            pay += won
            gone |= boards[symbol]
            awards_code += award
            most_awards += award != 0
    return pay, gone, awards_code, most_awards
