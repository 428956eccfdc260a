"""Blackjack in a log, under the names that `check_log` imports."""

from oddsverify.games.blackjack.rounds import _OTHER_PLAY as OTHER_PLAY
from oddsverify.wagers.base import doubt_of_other_play as assumes_best_play
from oddsverify.wagers.base import for_a_log as as_testable

__all__ = ["OTHER_PLAY", "as_testable", "assumes_best_play"]
