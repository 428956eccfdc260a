"""What the pictures of particular games show, so that nothing above this folder need ask which game it holds."""

from oddsverify.arithmetic.bounds import ends
from oddsverify.errors import LimitError, OddsError, short_repr, unknown
from oddsverify.games.blackjack.chart import Chart
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.rounds.wager import SlotBet
from oddsverify.games.slots.sheet.ranges import WinRange, round_ranges, win_ranges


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


def ranges_to_draw(slot: object, buy: str | None) -> tuple[str, list[WinRange]]:
    """What they are of, and those that pay. Where a whole round's are out of reach, the paid spin's own may not be."""
    if not isinstance(slot, Slot):
        raise OddsError(f"plot_wins draws a Slot, not {short_repr(slot)}: for any other bet, use plot_shares")
    spin, *buys = slot.bets
    if not isinstance(bet := slot.bets.get(spin if buy is None else f"buys.{buy}"), SlotBet):
        raise unknown("buy", buy, [name.removeprefix("buys.") for name in buys])
    try:
        subject, ranges = "a whole round" if buy is None else f"the buy {buy}", round_ranges(bet)
    except LimitError:
        if buy is not None:
            raise
        subject, ranges = "the paid spin's own wins", win_ranges(slot.spin().multipliers, slot.cost)
    if not (paying := [one for one in ranges if ends(one.rtp)[0] > 0]):
        raise OddsError("it never wins, so it has no win ranges")
    return subject, paying
