"""The built-in games, and the types of what they return."""

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.blackjack.by_strategy import BlackjackByStrategy
from oddsverify.games.blackjack.chart import Chart
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.keno.game import Keno
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.mines.solution import MinesBet, MinesSolution
from oddsverify.games.plinko.game import Plinko
from oddsverify.games.poker.game import Poker
from oddsverify.games.ranking_check import RankingCheck
from oddsverify.games.slots.game import Slot
from oddsverify.games.table_poker.game import TablePoker
from oddsverify.games.table_poker.situations import StartingHand
from oddsverify.games.teen_patti.game import TeenPatti
from oddsverify.games.video_poker.game import VideoPoker

__all__ = [
    "BendRegister",
    "Blackjack",
    "BlackjackByStrategy",
    "Chart",
    "Keno",
    "Mines",
    "MinesBet",
    "MinesRound",
    "MinesSolution",
    "Plinko",
    "Poker",
    "RankingCheck",
    "Slot",
    "StartingHand",
    "TablePoker",
    "TeenPatti",
    "VideoPoker",
]
