"""The built-in games, and the types of what they return."""

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.mines.game import Mines, MinesRound
from oddsverify.games.mines.solution import MinesBet, MinesSolution
from oddsverify.games.ranking_check import RankingCheck
from oddsverify.games.slots.game import Slot
from oddsverify.games.teen_patti.game import TeenPatti

__all__ = ["BendRegister", "Mines", "MinesBet", "MinesRound", "MinesSolution", "RankingCheck", "Slot", "TeenPatti"]
