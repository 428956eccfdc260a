"""The built-in games."""

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.mines.game import Mines
from oddsverify.games.teen_patti.game import TeenPatti

__all__ = ["BendRegister", "Mines", "TeenPatti"]
