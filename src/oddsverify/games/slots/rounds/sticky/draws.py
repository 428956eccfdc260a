"""The pay of a spin of a sticky series, as one network that serves whatever cells are held.

A *network* is the sum of a screen's lines, ways and scatters as one graph, which `engines.networks` explains. Its
*factors* on a reel are a matrix, with a row for each kind of edge across that reel and a column for each face.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from oddsverify.games.slots.awards import Notes
from oddsverify.games.slots.engines.counting import MixtureCounter
from oddsverify.games.slots.mechanics.sticky import Sticky
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.rounds.sticky.memories import covering_countings
from oddsverify.games.slots.screens import Window


class StickyDraw:
    """One draw of all that comes before the reels stop, such as a mystery symbol. Each spin has it with this `chance`.

    The `network` gives a screen's pay, and the `multiplier` makes that its win. For each reel, `factors` has the
    network's factors, and `columns` has the column of each window that the reel can show in the series.
    """

    def __init__(self, mode: Mode, index: int, covering: MixtureCounter, chance: Fraction) -> None:
        self.chance = chance
        self.network = covering.paid
        # A simple mixture ends in just one way, whose extras hold the multiplier of the whole spin.
        extras, _ = covering.mixture.ends[0][0]
        self.multiplier = extras.multiplier
        self.steps = covering.mixture.steps
        self.factors = [self.network.factors(number, reel) for number, reel in enumerate(covering.reels)]
        self.columns = [{face.counted: column for column, face in enumerate(reel.faces)} for reel in covering.reels]
        self._mode = mode
        self._index = index

    def windows(self, memory: Notes, reel: int) -> dict[Window, int]:
        """Give the weight of each window that a reel shows in a spin with this memory."""
        counting, _ = self._mode.countings(memory)[self._index]
        (faces,) = counting.mixture.variants[reel]
        return {face.counted: weight for face, weight in faces.items()}

    def total_weight(self, memory: Notes) -> int:
        """Give the weight of all the screens of a spin with this memory."""
        counting, _ = self._mode.countings(memory)[self._index]
        return math.prod(counting.mixture.totals)


def sticky_draws(mode: Mode, sticky: Sticky, memory: Notes) -> Sequence[StickyDraw]:
    """Give the draws of a series with this first `memory`, or none if a draw leaves no simple spin for a network."""
    countings = covering_countings(mode, sticky, memory)
    if not all(counting.mixture.is_simple and counting.follows_automata for counting, _ in countings):
        return []
    return [StickyDraw(mode, index, counting, chance) for index, (counting, chance) in enumerate(countings)]
