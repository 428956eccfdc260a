"""The built-in games, under the names by which `load`, claims files, marks and the command know them."""

from collections.abc import Callable

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.game import Game
from oddsverify.games.mines.game import NoThreeSquare
from oddsverify.games.teen_patti.game import TeenPatti

BUILT_IN: dict[str, Callable[[], Game]] = {
    BendRegister.name: BendRegister,
    NoThreeSquare.name: NoThreeSquare,
    TeenPatti.name: TeenPatti,
}
