"""The built-in games, under the names by which `load`, claims files, marks and the command know them."""

from collections.abc import Callable
from functools import partial

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.game import Game
from oddsverify.games.mines.game import NoThreeSquare
from oddsverify.games.poker.game import Poker
from oddsverify.games.table_poker.casino_games import casino_game
from oddsverify.games.teen_patti.game import TeenPatti
from oddsverify.games.video_poker.game import jacks_or_better

_TABLE_GAMES = {
    "three-card-poker": "three cards each against a dealer who qualifies with a queen",
    "caribbean-stud": "five cards each against a dealer who shows one, and qualifies with ace-king",
    "casino-holdem": "hold'em against a dealer, with one decision after the flop",
    "ultimate-texas-holdem": "hold'em against a dealer, with one raise that is larger the sooner it comes",
    "four-card-poker": "the best four of five cards against the dealer's best four of six",
    "mississippi-stud": "two cards and three shared ones against a pay table, with a raise before each",
    "let-it-ride": "three cards and two shared ones against a pay table, with two bets that may be taken back",
}

# Each game's name, the function that makes it, and a line on what it is.
_GAMES: list[tuple[str, Callable[[], Game], str]] = [
    (BendRegister.name, BendRegister, "a wheel that is read four times, with bets on how sharply the readings bend"),
    (NoThreeSquare.name, NoThreeSquare, "mines on a 4×4 board, where no 2×2 square holds exactly three mines"),
    (TeenPatti.name, TeenPatti, "the three-card game: its hands, and their odds at a table"),
    (Poker.name, Poker, "the hands of five cards from a deck of 52"),
    ("jacks-or-better", jacks_or_better, "video poker with the full 9/6 pay table"),
    (Blackjack.name, Blackjack, "six decks, with the best play"),
    *((name, partial(casino_game, name), summary) for name, summary in _TABLE_GAMES.items()),
]

BUILT_IN: dict[str, Callable[[], Game]] = {name: make for name, make, _ in _GAMES}
SUMMARIES: dict[str, str] = {name: summary for name, _, summary in _GAMES}
