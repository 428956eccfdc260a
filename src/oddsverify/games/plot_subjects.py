"""What each plot of a particular game draws.

It is picked here, so that the code that draws need not know the classes of the games.
"""

from oddsverify.arithmetic.bounds import ends
from oddsverify.errors import LimitError, OddsError, short_repr, unknown
from oddsverify.games.blackjack.chart import Chart
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.rounds.wager import SlotBet
from oddsverify.games.slots.sheet.ranges import WinRange, round_ranges, win_ranges
from oddsverify.wagers.long_run import taken_alone


def round_to_draw(position: object) -> MinesRound:
    """Return a round of mines, or the start of a mines game. Raises `OddsError` for anything else."""
    play = position.start() if isinstance(position, Mines) else position
    if not isinstance(play, MinesRound):
        raise OddsError(f"plot_board draws a Mines game or a round of one, not {short_repr(position)}")
    return play


def chart_to_draw(game: object) -> Chart:
    """Return a chart, or the best chart of a blackjack game. Raises `OddsError` for anything else."""
    chart = game.chart() if isinstance(game, Blackjack) else game
    if not isinstance(chart, Chart):
        raise OddsError(f"plot_chart draws a Blackjack game or its chart, not {short_repr(game)}")
    return chart


def ranges_to_draw(slot: object, buy: str | None) -> tuple[str, list[WinRange]]:
    """Return the subject for a plot's title, such as "a whole round", and the win ranges that surely pay something.

    The ranges are those of a slot's whole round, or of the bonus buy named `buy`. If a whole round is past the limit
    on work, they are those of the paid spin without its features. A buy has no such spin, and raises `LimitError`.
    Raises `OddsError` for anything but a slot, for an unknown buy, and if nothing is ever won.
    """
    if not isinstance(slot, Slot):
        raise OddsError(f"plot_wins draws a Slot, not {short_repr(slot)}: for any other bet, use plot_shares")
    main_bet_name, *buy_names = slot.bets
    bet = taken_alone(slot.bets[main_bet_name]) if buy is None else slot.bets.get(f"buys.{buy}")
    if not isinstance(bet, SlotBet):
        raise unknown("buy", buy, [name.removeprefix("buys.") for name in buy_names])
    subject = "a whole round" if buy is None else f"the buy {buy}"
    try:
        ranges = round_ranges(bet)
    except LimitError:
        if buy is not None:
            raise
        subject = "the paid spin's own wins"
        ranges = win_ranges(slot.spin().multipliers, slot.cost)
    paying = []
    for win_range in ranges:
        least_return, _ = ends(win_range.rtp)  # The return may be known only within bounds.
        if least_return > 0:
            paying.append(win_range)
    if not paying:
        raise OddsError("it never wins, so it has no win ranges")
    return subject, paying
