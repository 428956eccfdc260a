"""What the pictures of particular games show, so that nothing above this folder need ask which game it holds."""

from oddsverify.errors import OddsError, short_repr
from oddsverify.games.blackjack.chart import Chart
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.sheet.ranges import WinRange, win_ranges


def round_to_draw(position: object) -> MinesRound:
    play = position.start() if isinstance(position, Mines) else position
    if not isinstance(play, MinesRound):
        raise OddsError(f"plot_board draws a Mines game or a round of one, not {short_repr(position)}")
    return play


def chart_to_draw(game: object) -> Chart:
    chart = game.chart() if isinstance(game, Blackjack) else game
    if not isinstance(chart, Chart):
        raise OddsError(f"plot_chart draws a Blackjack game or its chart, not {short_repr(game)}")
    return chart


def ranges_to_draw(slot: object) -> list[WinRange]:
    if not isinstance(slot, Slot):
        raise OddsError(f"plot_wins draws a Slot, not {short_repr(slot)}: for any other bet, use plot_shares")
    spin = slot.spin()
    if not (ranges := [one for one in win_ranges(spin.multipliers, spin.cost) if one.rtp]):
        raise OddsError("the paid spin never wins by itself, so it has no win ranges")
    return ranges
