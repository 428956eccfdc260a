"""How the scan and its kernel lay out a game, and the screen that is being played.

A *packed window* is one number with a byte for each cell's symbol, and the top cell lowest. A *board* is a set of
cells as bits: reel after reel, each with as many bits as the tallest has rows, top row lowest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import LineArrays, PrizeArrays, ReelArrays

_CELLS_IN_A_WORD = 8  # Of a packed window.
_CELLS_IN_A_BOARD = 64


class ScanArrays(NamedTuple):
    """A game as the scan plays it. Unless it `tumbles`, each spin ends with its first drop."""

    reels: ReelArrays
    prizes: PrizeArrays
    lines: LineArrays
    tumbles: bool
    cells_from: Array  # By reel and place, the packed window of eight cells whose top row is at that place.
    top_row: int  # The board of every reel's top cell.
    wilds: Array  # The symbols that are wild.
    going: Array  # The scatters that win and go on any drop.
    counted: Array  # The symbols that are counted on the last drop.


class ScanScreen(NamedTuple):
    """One screen. It is kept both as packed windows, which suit falling cells, and as boards, which suit counting."""

    windows: Array  # By reel, and so are the next two.
    tops: Array  # The place on the strip of the top row.
    heights: Array
    cells: Array  # A byte for each bit of a board, with that cell's symbol, or -1 where there is no cell.
    boards: Array  # By symbol, the cells that show it.


def scan_arrays(reels: ReelArrays, prizes: PrizeArrays, lines: LineArrays, tumbles: bool) -> ScanArrays:
    """Lay out a game for the scan."""
    places = np.arange(reels.strips.shape[1])
    cells_from = np.zeros_like(reels.strips)
    for row in range(_CELLS_IN_A_WORD):
        cells_from |= np.take_along_axis(reels.strips, (places + row) % reels.lengths[:, None], axis=1) << 8 * row
    return ScanArrays(
        reels,
        prizes,
        lines,
        tumbles,
        cells_from,
        top_row=sum(1 << reel * prizes.height for reel in range(len(reels.start_counts))),
        wilds=np.flatnonzero(prizes.wild_multipliers),
        going=np.flatnonzero(prizes.scatter_pays.any(axis=1) | prizes.scatter_awards.any(axis=1)),
        counted=np.flatnonzero(prizes.code_places),
    )


def blank_screen(game: ScanArrays) -> ScanScreen:
    """Make a screen for the kernel to play on."""
    windows, tops, heights = np.zeros((3, len(game.reels.start_counts)), np.int64)
    # The kernel writes a whole word for each reel, so the last may reach past the board.
    cells = np.full(_CELLS_IN_A_BOARD + _CELLS_IN_A_WORD, -1, np.int8)
    return ScanScreen(windows, tops, heights, cells, boards=np.zeros(len(game.prizes.pays), np.int64))
