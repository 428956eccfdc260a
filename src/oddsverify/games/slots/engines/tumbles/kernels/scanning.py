"""Playing every stop. A *board* has a bit for each cell, reel after reel, and each symbol has one."""

from oddsverify.games.slots.engines.automata import Array
from oddsverify.games.slots.engines.tumbles.encoding import (
    ANYWHERE,
    DONE,
    FULL,
    LINES,
    LINES_IN_A_WORD,
    MOST_DROPS,
    WAYS,
    Paylines,
    Prizes,
    Reels,
)
from oddsverify.games.slots.engines.tumbles.kernels.basics import (
    add,
    bit_count,
    compiled,
    fallen,
    inlined,
    joined,
    lowest_bit,
)


@inlined
def _candidates(prizes: Prizes, lines: Paylines, boards: Array, wild: int, word: int, reels: int) -> int:
    """The lines that start with enough of some symbol, which all that win do."""
    found, rows = 0, (1 << prizes.stride) - 1
    for symbol in range(len(prizes.shortest)):
        if prizes.shortest[symbol] <= reels:
            board, from_left, from_right = boards[symbol] | wild, -1, -1
            for reel in range(prizes.shortest[symbol]):
                from_left &= lines.masks[word, reel, board >> reel * prizes.stride & rows]
            found |= from_left
            if lines.both_ways:
                for reel in range(reels - prizes.shortest[symbol], reels):
                    from_right &= lines.masks[word, reel, board >> reel * prizes.stride & rows]
                found |= from_right
    return found


@inlined
def _lines(prizes: Prizes, lines: Paylines, boards: Array, cells: Array, wild: int) -> tuple[int, int, int, int]:
    pay = gone = awards = awarded = 0
    reels = len(cells)
    for word in range(len(lines.masks)):
        left = _candidates(prizes, lines, boards, wild, word, reels)
        while left:
            line, state = word * LINES_IN_A_WORD + lowest_bit(left), 0
            left &= left - 1
            for reel in range(reels):
                state = lines.nexts[reel, state, cells[reel] >> 8 * lines.rows[line, reel] & 255]
            pay, awards = pay + lines.ends[state, 0], awards + lines.ends[state, 1]
            awarded += 2 * (lines.ends[state, 1] != 0)
            for reel in range(reels):
                is_paid = (reel < lines.ends[state, 2]) | (reel >= reels - lines.ends[state, 3])
                gone |= is_paid << reel * prizes.stride + lines.rows[line, reel]
    return pay, gone, awards, awarded


@inlined
def _ways(prizes: Prizes, boards: Array, wild: int, reels: int) -> tuple[int, int]:
    pay = gone = 0
    rows = (1 << prizes.stride) - 1
    for symbol in range(len(prizes.shortest)):
        board, length = boards[symbol] | wild * prizes.serve[symbol], 0
        while length < reels and board >> length * prizes.stride & rows:
            length += 1
        if prizes.pays[symbol, length]:
            ways = 1
            for reel in range(length):
                column = board & rows << reel * prizes.stride
                count = bit_count(column & ~wild)
                for other in range(len(prizes.times) if column & wild else 0):
                    count += prizes.times[other] * bit_count(column & boards[other])
                ways, gone = ways * count, gone | column
            pay += prizes.pays[symbol, length] * ways
    return pay, gone


@inlined
def _group_pay(prizes: Prizes, boards: Array, wild: int, symbol: int, group: int) -> int:
    pay, running = prizes.pays[symbol, bit_count(group)], 0
    if pay and group & wild and not prizes.times[symbol]:
        for other in range(len(prizes.times)):
            for _ in range(bit_count(group & boards[other]) if prizes.times[other] > 1 else 0):
                running = joined(prizes.combine, running, prizes.times[other])
    result: int = pay * max(1, running)
    return result


@inlined
def _groups(prizes: Prizes, boards: Array, wild: int, top_row: int) -> tuple[int, int]:
    pay = gone = 0
    below_top, above_bottom = ~top_row, ~(top_row << prizes.stride - 1)
    for symbol in range(len(prizes.shortest)):
        board = boards[symbol] | wild * prizes.serve[symbol]
        while board & boards[symbol] and bit_count(board) >= prizes.shortest[symbol]:
            group, own = board, board & boards[symbol]
            if prizes.kind != ANYWHERE:
                before, group = 0, own & -own
                while group != before:
                    beside = group << prizes.stride | group >> prizes.stride
                    before, group = group, board & (group | beside | group << 1 & below_top | group >> 1 & above_bottom)
            won = _group_pay(prizes, boards, wild, symbol, group)
            pay, gone, board = pay + won, gone | group * (won > 0), board & ~group
    return pay, gone


@inlined
def _drop(
    prizes: Prizes, lines: Paylines, boards: Array, cells: Array, top_row: int, going: Array
) -> tuple[int, int, int, int]:
    """What a screen pays, the cells that go, the code of its awards, and a bound on their number."""
    wild = awards = awarded = 0
    for symbol in range(len(prizes.times)):
        wild |= boards[symbol] if prizes.times[symbol] else 0
    if prizes.kind == LINES:
        pay, gone, awards, awarded = _lines(prizes, lines, boards, cells, wild)
    elif prizes.kind == WAYS:
        pay, gone = _ways(prizes, boards, wild, len(cells))
    else:
        pay, gone = _groups(prizes, boards, wild, top_row)
    for symbol in going:
        count = bit_count(boards[symbol])
        won, award = prizes.scatter_pays[symbol, count], prizes.scatter_awards[symbol, count]
        if won or award:
            pay, gone, awards, awarded = pay + won, gone | boards[symbol], awards + award, awarded + (award != 0)
    return pay, gone, awards, awarded


@inlined
def _place(boards: Array, cells: int, height: int, first_bit: int) -> None:
    """Put a window on the boards, or take it off."""
    for row in range(height):
        boards[cells >> 8 * row & 255] ^= 1 << first_bit + row


@compiled
def scan(
    reels: Reels,
    prizes: Prizes,
    lines: Paylines,
    tumbles: bool,
    going: Array,
    staying: Array,
    at: Array,
    fixed: int,
    scratch: Array,
    table: Array,
    by_drop: Array,
) -> int:
    """Play each spin whose first `fixed` reels start `at` these places. Weights are those of the other reels.

    Symbols that are `going` are scatters that go, and those that are `staying` are counted on the last drop.
    """
    count, symbols, stride = len(at), len(prizes.times), prizes.stride
    first_boards, boards, cells, tops = scratch[0, :symbols], scratch[1, :symbols], scratch[2, :count], scratch[3]
    top_row = number = 0
    for reel in range(count):
        _place(first_boards, reels.cells[reel, at[reel]], reels.heights[reel, at[reel]], reel * stride)
        top_row, number = top_row | 1 << reel * stride, number * reels.sizes[reel] + at[reel]
    while True:
        weight, code = 1, 0
        for reel in range(count):
            cells[reel], tops[reel] = reels.cells[reel, at[reel]], reels.tops[reel, at[reel]]
            weight, code = (
                weight * (reels.weights[reel, at[reel]] if reel >= fixed else 1),
                code + reels.codes[reel, at[reel]],
            )
        for symbol in range(symbols):
            boards[symbol] = first_boards[symbol]
        paid = all_awards = all_awarded = drops = 0
        while True:
            pay, gone, awards, awarded = _drop(prizes, lines, boards, cells, top_row, going)
            if not gone:
                break
            by_drop[drops] += weight * pay
            paid, drops = paid + pay * prizes.multipliers[drops], drops + 1
            all_awards, all_awarded = all_awards + awards, all_awarded + awarded
            if drops == MOST_DROPS or all_awarded > prizes.most_awards:
                return number
            if not tumbles:
                break
            for reel in range(count):
                rows, height = gone >> reel * stride & (1 << stride) - 1, reels.heights[reel, at[reel]]
                if rows:
                    _place(boards, cells[reel], height, reel * stride)
                    cells[reel], tops[reel] = fallen(
                        cells[reel], height, rows, reels.strips[reel], tops[reel], reels.lengths[reel]
                    )
                    _place(boards, cells[reel], height, reel * stride)
        for symbol in staying:
            code += prizes.places[symbol] * bit_count(boards[symbol])
        if not add(table, paid, code + drops, all_awards, weight, number):
            return FULL
        number, reel = number + 1, count - 1
        while reel >= fixed:
            _place(first_boards, reels.cells[reel, at[reel]], reels.heights[reel, at[reel]], reel * stride)
            at[reel] = at[reel] + 1 if at[reel] + 1 < reels.sizes[reel] else 0
            _place(first_boards, reels.cells[reel, at[reel]], reels.heights[reel, at[reel]], reel * stride)
            if at[reel]:
                break
            reel -= 1
        if reel < fixed:
            return DONE
