"""The shortcuts for an ordered series, in the order in which they are tried. A new one is one line here."""

from oddsverify.games.slots.rounds.carried import carried_shortcut
from oddsverify.games.slots.rounds.ordered import Shortcut
from oddsverify.games.slots.rounds.sticky.shortcut import sticky_shortcut

SHORTCUTS: tuple[Shortcut, ...] = (sticky_shortcut, carried_shortcut)
