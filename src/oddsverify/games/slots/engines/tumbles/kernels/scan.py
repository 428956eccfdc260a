"""Playing every stop.

A screen is kept twice. Each reel has a *packed window*, one number with a byte for each cell's symbol, which suits
falling cells and lines. Each symbol has a *board*, with a bit for each cell that shows it, which suits counting. A
*start* is one way for a reel to stop. `scan_layout` names the arrays.
"""

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import MOST_DROPS, KernelSums, ReelArrays, SpinTooLong
from oddsverify.games.slots.engines.tumbles.kernels.board_wins import drop_wins, rows_on_reel
from oddsverify.games.slots.engines.tumbles.kernels.compiling import bit_count, compiled, inlined
from oddsverify.games.slots.engines.tumbles.kernels.hash_table import add_weight
from oddsverify.games.slots.engines.tumbles.kernels.instructions import bytes_equal_to, store_as_bytes, unsigned
from oddsverify.games.slots.engines.tumbles.scan_layout import ScanArrays, ScanScreen


@inlined
def _rows_from(row: int) -> int:
    """Give all the bits of a packed window's rows from one down."""
    return -1 << 4 * row << 4 * row  # One shift by all 64 bits would have no defined result.


@inlined
def _fill_in_boards(screen: ScanScreen, tallest: int) -> None:
    """Make the boards of a screen from its windows."""
    for reel in range(len(screen.windows)):
        # A reel writes eight bytes, and the next writes over those that are its own.
        store_as_bytes(screen.cells, reel * tallest, screen.windows[reel] | _rows_from(screen.heights[reel]))
    for symbol in range(len(screen.boards)):
        screen.boards[symbol] = bytes_equal_to(screen.cells, 0, symbol)


@inlined
def _stop_reel(reels: ReelArrays, reel: int, start: int, screen: ScanScreen) -> None:
    """Set one reel of a screen to one of its starts. The boards are left as they are."""
    screen.windows[reel] = reels.windows[reel, unsigned(start)]
    screen.tops[reel] = reels.tops[reel, unsigned(start)]
    screen.heights[reel] = reels.heights[reel, unsigned(start)]


@inlined
def _tumble(game: ScanArrays, gone: int, screen: ScanScreen) -> None:
    """Take the cells that are `gone` out of a screen's windows, and fill the gaps."""
    for reel in range(len(screen.windows)):
        gone_rows = rows_on_reel(gone, reel, game.prizes.height)
        top = screen.tops[reel] - bit_count(gone_rows)
        while top < 0:
            top += game.reels.lengths[reel]
        fallen_in = game.cells_from[reel, unsigned(top)] & ~_rows_from(bit_count(gone_rows))
        window = screen.windows[reel]
        # Which rows go is too hard for the processor to guess, so this takes every row, and does not branch.
        down_to_here = 0
        for row in range(game.prizes.height):
            down_to_here = down_to_here << 8 | 255
            moving = down_to_here & -((gone_rows >> row) & 1)  # If the row goes, those above it move down onto it.
            window ^= (window ^ window << 8) & moving
        screen.windows[reel] = window | fallen_in
        screen.tops[reel] = top


@inlined
def _play_spin(game: ScanArrays, screen: ScanScreen, spin: int, weight: int, code: int, sums: KernelSums) -> int:
    """Play a screen to the end, add it to the sums, and give its number of winning drops.

    Spins are added up by what they pay, their `code` and their `awards_code`. The first code has digits for the number
    of drops and for each counted symbol, and the second has one for each award. Raises `SpinTooLong` if a digit could
    overflow.
    """
    prizes = game.prizes
    paid = awards_code = most_awards = drops = 0
    while True:
        _fill_in_boards(screen, prizes.height)
        pay, gone, more_code, more_awards = drop_wins(game, screen.boards, screen.windows)
        if not gone:
            break
        sums.pay_by_drop[drops] += weight * pay
        paid += pay * prizes.multipliers[drops]
        awards_code += more_code
        most_awards += more_awards
        drops += 1
        if drops == MOST_DROPS or most_awards > prizes.most_awards:
            sums.long_spin[0] = spin
            raise SpinTooLong
        if not game.tumbles:
            break
        _tumble(game, gone, screen)
    for symbol in game.counted:
        code += prizes.code_places[symbol] * bit_count(screen.boards[symbol])
    add_weight(sums.table, paid, code + drops, awards_code, weight, spin)
    return drops


@inlined
def _play_last_reel(game: ScanArrays, starts: Array, fixed: int, screen: ScanScreen, sums: KernelSums) -> None:
    """Play each start of the last reel, or just its own if it is fixed, with these `starts` of the other reels."""
    reels = game.reels
    last = len(starts) - 1
    weight = 1
    code = first_spin = 0
    for reel in range(last):
        _stop_reel(reels, reel, starts[reel], screen)
        weight *= reels.weights[reel, starts[reel]] if reel >= fixed else 1
        code += reels.codes[reel, starts[reel]]
        first_spin = (first_spin + starts[reel]) * reels.start_counts[reel + 1]
    is_fixed = last < fixed
    for start in range(starts[last], starts[last] + 1 if is_fixed else reels.start_counts[last]):
        _stop_reel(reels, last, start, screen)
        spin_weight = weight if is_fixed else weight * reels.weights[last, start]
        drops = _play_spin(game, screen, first_spin + start, spin_weight, code + reels.codes[last, start], sums)
        if drops:
            for reel in range(last):
                _stop_reel(reels, reel, starts[reel], screen)


@inlined
def _turn(reels: ReelArrays, starts: Array, fixed: int) -> bool:
    """Turn the reels between the fixed ones and the last like an odometer. Gives whether they had any starts left."""
    for reel in range(len(starts) - 2, fixed - 1, -1):
        starts[reel] = starts[reel] + 1 if starts[reel] + 1 < reels.start_counts[reel] else 0
        if starts[reel]:
            return True
    return False


@compiled
def play_every_stop(game: ScanArrays, starts: Array, fixed: int, screen: ScanScreen, sums: KernelSums) -> None:
    """Add up each spin in which the first `fixed` reels have these `starts`, by the weights of the other reels.

    The other `starts` must be 0.
    """
    while True:
        _play_last_reel(game, starts, fixed, screen, sums)
        if not _turn(game.reels, starts, fixed):
            return
