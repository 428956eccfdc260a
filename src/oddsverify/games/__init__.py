"""The built-in games."""

from oddsverify.games.bend_register import BendRegister
from oddsverify.games.mines import Mines
from oddsverify.games.teen_patti import TeenPatti

__all__ = ["BendRegister", "Mines", "TeenPatti"]
