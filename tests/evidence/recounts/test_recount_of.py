from oddsverify.evidence.recounts import recount_of
from oddsverify.games import Mines


def test_a_game_without_a_recount_has_no_checks():
    recount = recount_of(Mines.no_three_square(3))
    assert (recount.checks, recount.chances) == ([], {})
