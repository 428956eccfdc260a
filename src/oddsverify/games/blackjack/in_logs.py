"""Blackjack in a log, under the names that `check_log` imports."""

from oddsverify.games.blackjack.rounds import _OTHER_PLAY as OTHER_PLAY
from oddsverify.wagers.base import doubt_of_other_play
from oddsverify.wagers.base import for_a_log as as_testable
from oddsverify.wagers.wager import Wager

__all__ = ["OTHER_PLAY", "as_testable", "assumes_best_play"]


def assumes_best_play(wager: Wager) -> bool:
    """Whether this is a round for which the user has named no strategy."""
    return doubt_of_other_play(wager) is not None
