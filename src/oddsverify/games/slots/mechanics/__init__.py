"""A file for each mechanic, and their list, in the order in which a spin goes through them.

Two stand outside it: `one_of` is drawn before all of them, and a `hold_and_win` is a feature that has no reels.
"""

from oddsverify.games.slots.mechanics.effect import Effect
from oddsverify.games.slots.mechanics.expanding import Expanding
from oddsverify.games.slots.mechanics.heights import Rows
from oddsverify.games.slots.mechanics.hold_and_win import Coins
from oddsverify.games.slots.mechanics.independent import Independent
from oddsverify.games.slots.mechanics.max_plays import MaxPlays
from oddsverify.games.slots.mechanics.mechanic import Mechanic
from oddsverify.games.slots.mechanics.multiplier import Multiplier
from oddsverify.games.slots.mechanics.multiplier_symbols import MultiplierSymbols
from oddsverify.games.slots.mechanics.replacing import Becomes, Mystery
from oddsverify.games.slots.mechanics.special import Special
from oddsverify.games.slots.mechanics.sticky import Sticky
from oddsverify.games.slots.mechanics.stops import Stops
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.mechanics.tumbles import Tumbles

MECHANICS: tuple[type[Mechanic], ...] = (
    Rows,
    Stops,
    Independent,
    Mystery,
    Becomes,
    Sticky,
    Effect,
    Triggers,
    Coins,
    Special,
    MultiplierSymbols,
    Expanding,
    Multiplier,
    Tumbles,
    MaxPlays,
)
