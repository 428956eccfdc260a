"""The built-in games, under the names by which `load`, claims files, marks and the command know them."""

from collections.abc import Callable

from oddsverify.games.bend_register.game import BendRegister
from oddsverify.games.blackjack.game import Blackjack
from oddsverify.games.game import Game
from oddsverify.games.mines.game import NoThreeSquare
from oddsverify.games.poker.game import Poker
from oddsverify.games.teen_patti.game import TeenPatti
from oddsverify.games.video_poker.game import jacks_or_better

BUILT_IN: dict[str, Callable[[], Game]] = {
    BendRegister.name: BendRegister,
    NoThreeSquare.name: NoThreeSquare,
    TeenPatti.name: TeenPatti,
    Poker.name: Poker,
    "jacks-or-better": jacks_or_better,
    Blackjack.name: Blackjack,
}
