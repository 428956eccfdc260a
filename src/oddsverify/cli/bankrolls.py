"""The command `bankroll`."""

from argparse import Namespace

from oddsverify.cli.games import named_game
from oddsverify.errors import OddsError, unknown
from oddsverify.games.bankroll.game import bankroll, for_report
from oddsverify.games.game import Game, bets_with_figures
from oddsverify.reports.sheets import Sheet, sheet
from oddsverify.wagers.wager import Wager


def _chosen_bet(game: Game, name: str | None) -> Wager:
    """The bet of this `name`, or else the game's main or only bet. Raises `OddsError` if there is no such bet."""
    bets = bets_with_figures(game)
    if name is not None:
        if name not in bets:
            raise unknown("bet", name, bets)
        return bets[name]
    if isinstance(game, Wager):
        return game
    if not bets:
        raise OddsError(f"{game.name} has no bets, so it has no bankroll")
    if len(bets) > 1:
        raise OddsError(f"{game.name} has several bets: give --bet with one of {', '.join(bets)}")
    return next(iter(bets.values()))


def _chosen_side(bet: Wager, name: str | None) -> Wager:
    """The bet as played by the strategy of this `name`. Raises `OddsError` unless that leaves the player no choice."""
    sides = bet.sides()
    if "" in sides:
        if name is not None:
            raise OddsError("this bet leaves the player no choice, so it has no sides: leave out --side")
        return bet
    if name is None:
        raise OddsError(f"the results depend on how the player plays: give --side with one of {', '.join(sides)}")
    if name not in sides:
        raise unknown("side", name, sides)
    return sides[name]


def run_bankroll(args: Namespace) -> Sheet:
    """The sheet of many rounds of the bet that the arguments name."""
    game = named_game(args, args.where)
    bet = _chosen_side(_chosen_bet(game, args.bet), args.side)
    play = bankroll(
        bet, start=args.start, per_round=args.per_round, rounds=args.rounds, goal=args.goal, limit=args.limit
    )
    name = " ".join(word for word in ("bankroll of", game.name, args.bet, args.side) if word)
    return sheet(for_report(play, game, name, args.net_at_least))
