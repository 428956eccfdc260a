"""Both ways to play a round on a window, against a plain loop. Whole numbers make the floats exact."""

import random

import numpy as np
import pytest

from oddsverify.wagers.many_rounds.shifting import RoundOnWindow


@pytest.mark.parametrize("width", [1, 2, 63, 64, 65, 128, 129, 300])
@pytest.mark.parametrize("way", ["by_blocks", "by_shifted_copies"])
def test_a_round_is_that_of_a_plain_loop(width, way):
    rng = random.Random(width)
    longest = width - 1
    for lowest, highest in [(-longest, longest), (0, longest), (-longest, 0), (longest, longest), (-longest, -longest)]:
        moves = {lowest, highest, *(rng.randint(lowest, highest) for _ in range(20))}
        chances = {move: float(rng.randint(1, 9)) for move in moves}
        play_round = getattr(RoundOnWindow(chances, width), way)()
        playing = [float(rng.randrange(100)) for _ in range(width)]
        for _ in range(2):
            expected = [0.0] * width
            for net, chance in enumerate(playing):
                for move in moves:
                    if 0 <= net + move < width:
                        expected[net + move] += chance * chances[move]
            playing = play_round(np.array(playing)).tolist()
            assert playing == expected
