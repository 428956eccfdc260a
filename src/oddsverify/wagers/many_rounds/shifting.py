"""One round of play on a window of nets: each net's chance is shifted by every move, and the shares are added up.

There are two ways, and each is a product of matrices. No term is negative, so in whatever order the sums are made, a
result goes through no more roundings than there are moves. Whatever leaves the window is dropped.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oddsverify.wagers.many_rounds.chains import Floats

PlayRound = Callable[[Floats], Floats]  # From the chance of each net to that a round later.

_CACHED_FLOATS = 2**16  # A matrix of this size stays in the processor's cache while it is used.
_BLOCK = 64  # Smaller blocks of nets would take more calls, and larger ones would multiply more zeros.


class RoundOnWindow:
    """A round with these `chances` by move, on a window of this `width`. No move may be as long as the window.

    `passes` is about what the round costs, in steps of work for each net.
    """

    def __init__(self, chances: Mapping[int, float], width: int) -> None:
        self._chances = chances
        self._width = width
        self._lowest_move = min([0, *chances])
        self._highest_move = max([0, *chances])
        self._span = self._highest_move - self._lowest_move + 1
        # Blocks handle every move in the span, but each some six times as fast as a shifted copy does.
        self.passes = min(50 + self._span // 6, len(chances))

    def prepared(self) -> PlayRound:
        """Give the function that plays the round in the quicker way."""
        return self.by_blocks() if self.passes < len(self._chances) else self.by_shifted_copies()

    def by_shifted_copies(self) -> PlayRound:
        """For a few moves: multiply their chances by a matrix of shifted copies of the window."""
        width = self._width
        padded = np.zeros(width + self._span - 1)
        middle = padded[self._highest_move :][:width]
        copies = sliding_window_view(padded, width)
        shifts = np.array([self._highest_move - move for move in self._chances], dtype=int)
        chances = np.array(list(self._chances.values()))
        stretch = max(1, _CACHED_FLOATS // max(1, len(shifts)))
        stretches = [slice(first, first + stretch) for first in range(0, width, stretch)]

        def play_round(playing: Floats) -> Floats:
            middle[:] = playing
            after = np.empty(width)
            for nets in stretches:
                np.dot(chances, copies[shifts, nets], out=after[nets])
            return after

        return play_round

    def by_blocks(self) -> PlayRound:
        """For many moves: cut the window into blocks, and move all of them by each whole number of blocks at once."""
        count = -(-self._width // _BLOCK)
        blocks = np.zeros((count, _BLOCK))
        matrices = self._matrices_by_distance()

        def play_round(playing: Floats) -> Floats:
            blocks.reshape(-1)[: self._width] = playing
            after = np.zeros_like(blocks)
            for distance, matrix in matrices.items():
                if distance >= 0:
                    after[distance:] += blocks[: count - distance] @ matrix
                else:
                    after[:distance] += blocks[-distance:] @ matrix
            return after.reshape(-1)[: self._width]

        return play_round

    def _matrices_by_distance(self) -> dict[int, Floats]:
        """For each distance between two blocks, give the chance of going from each net of one to each of the other."""
        distances = range(self._lowest_move // _BLOCK, -(-self._highest_move // _BLOCK) + 1)
        first_move = (distances.start - 1) * _BLOCK
        by_move = np.zeros((len(distances) + 2) * _BLOCK)
        by_move[np.array(list(self._chances), dtype=int) - first_move] = list(self._chances.values())
        nets = np.arange(_BLOCK)
        moves_within_a_block = nets - nets[:, None]
        return {distance: by_move[distance * _BLOCK + moves_within_a_block - first_move] for distance in distances}
