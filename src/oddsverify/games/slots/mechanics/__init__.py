"""The mechanics: all that can happen to a screen between the drawing of the stops and the paying of the prizes.

Each file is named for the key that asks for its mechanic. It reads and checks that key, and states the rule twice.
`Mechanic.play` says in plain Python what one screen may become. `Mechanic.reduce` does the same to all the screens at
once, and keeps them a mixture of *simple spins*, whose reels are independent. Tests hold the two equal.

There are two ways to reduce.

- What each reel does alone only changes the windows that the reel can show. An expanding wild turns the window
  (A, W, B) into (W, W, W), whatever the other reels do. Such a mechanic is a `ReelMechanic`, and writes only `on_reel`.
- What ties the reels together is taken case by case. If M turns into A or into B on the whole screen, there is one
  simple spin for A and one for B, each with its chance.

`mechanic` has the base classes, and `MECHANICS` lists the mechanics in the order in which a spin goes through them.
Two stand outside that list: `one_of` is drawn before all of them, and a `hold_and_win` is a feature that has no reels.
"""

from oddsverify.games.slots.mechanics.accumulate import Accumulate
from oddsverify.games.slots.mechanics.effect import Effect
from oddsverify.games.slots.mechanics.expanding import Expanding
from oddsverify.games.slots.mechanics.heights import Rows
from oddsverify.games.slots.mechanics.hold_and_win import Coins
from oddsverify.games.slots.mechanics.independent import Independent
from oddsverify.games.slots.mechanics.max_plays import MaxPlays
from oddsverify.games.slots.mechanics.mechanic import Mechanic
from oddsverify.games.slots.mechanics.meter import Meter
from oddsverify.games.slots.mechanics.multiplier import Multiplier
from oddsverify.games.slots.mechanics.multiplier_symbols import MultiplierSymbols
from oddsverify.games.slots.mechanics.replacing import Becomes, Mystery
from oddsverify.games.slots.mechanics.special import Special
from oddsverify.games.slots.mechanics.sticky import Sticky
from oddsverify.games.slots.mechanics.stops import Stops
from oddsverify.games.slots.mechanics.top_reel import TopReel
from oddsverify.games.slots.mechanics.triggers import Triggers
from oddsverify.games.slots.mechanics.tumbles import Tumbles

MECHANICS: tuple[type[Mechanic], ...] = (
    Rows,
    Stops,
    Independent,
    TopReel,
    Mystery,
    Becomes,
    Sticky,
    Effect,
    Triggers,
    Coins,
    Meter,
    Special,
    MultiplierSymbols,
    Accumulate,
    Expanding,
    Multiplier,
    Tumbles,
    MaxPlays,
)
