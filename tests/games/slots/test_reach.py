"""The manual's table of what is within reach is true.

A row is checked at its full size where that is quick. For the others, a smaller game of the same kind shows that each
figure comes as the table says, and `benchmarks/reach.py` checks the full size.
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import oddsverify as ov
from oddsverify.games import Slot

pytestmark = pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")

reach = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "reach.py")))
TABLE = reach.table()
MOMENTS = ("rtp", "hit_rate", "variance")


def small_anywhere(reels, **keys):
    pays = {symbol: {5: 1, 7: 5} for symbol in "ABCDE"}
    return Slot(reels, pays, rows=3, anywhere=True, cost=1, **keys)


# The figures that are quick at full size, since they need only moments, or are refused by an estimate.
QUICK = {
    ("lines", "5×3, 25 lines, 300 stops"): reach.FIGURES,
    ("ways", "5×4, 300 stops"): reach.FIGURES,
    ("ways", "6×5, 150 stops"): MOMENTS,
    ("ways", "six reels of 2 to 7 rows, 80 stops"): reach.FIGURES,
    ("anywhere", "6×5, 100 stops"): ("rtp", "variance"),
    ("anywhere", "6×5, independent cells"): ("rtp", "variance"),
    ("clusters", "7×7, 100 stops"): reach.FIGURES,
    ("tumbling anywhere", "6×5, independent cells, different weights"): ("rtp", "variance", "max_win"),
    ("tumbling clusters", "7×7, 100 stops"): reach.FIGURES,
}
# These are large enough to take the route of the full size, which needs numba.
STAND_INS = {
    ("clusters", "5×5, 20 stops"): lambda: reach.clusters(4, 20),
    ("tumbling lines", "5×3, 20 lines, 60 stops"): lambda: reach.lines(20, tumbles=True),
    ("tumbling ways", "6×4, 80 stops"): lambda: reach.ways(5, 3, 20, tumbles=True),
    ("tumbling ways", "6×5, 150 stops"): lambda: reach.ways(5, 4, 20, tumbles=True),
    ("tumbling ways", "six reels of 2 to 7 rows, 80 stops"): lambda: reach.ways(5, {2: 1, 3: 2}, 20, tumbles=True),
    ("tumbling anywhere", "6×5, 60 stops"): lambda: small_anywhere(
        [list("AABCDECBDE"), list("BBACEDDCAE"), list("CEADBBEDCA"), list("DACCEBADBE")], tumbles=True
    ),
    ("tumbling anywhere", "6×5, independent cells, the same weights on all reels"): lambda: small_anywhere(
        [list("AABCDE")] * 4, independent=True, tumbles=True
    ),
    ("tumbling clusters", "5×5, 20 stops"): lambda: reach.clusters(4, 20, tumbles=True),
}


def untrue_cells(game, cells, figures):
    return {figure: found for figure in figures if (found := reach.reach(game, figure)) != cells[figure]}


def test_every_row_is_checked_here_and_at_full_size():
    assert TABLE.keys() == reach.GAMES.keys() == QUICK.keys() | STAND_INS.keys()


@pytest.mark.parametrize("row", QUICK, ids=", ".join)
def test_a_row_at_full_size(row):
    assert untrue_cells(reach.GAMES[row](), TABLE[row], QUICK[row]) == {}


@pytest.mark.slow
@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.parametrize("row", STAND_INS, ids=", ".join)
def test_a_row_by_a_smaller_game(row):
    pytest.importorskip("numba")
    within_reach = [figure for figure, cell in TABLE[row].items() if cell != "out of reach"]
    assert untrue_cells(STAND_INS[row](), TABLE[row], within_reach) == {}


def test_a_cell_that_promises_too_much_is_caught():
    row = "clusters", "7×7, 100 stops"
    assert untrue_cells(reach.GAMES[row](), TABLE[row] | {"variance": "exact"}, MOMENTS) == {"variance": "out of reach"}


def test_the_advice_to_raise_the_limit_works():
    with pytest.raises(
        ov.LimitError, match=r"passes the limit of 10,000 steps on reel \d of 5: raise the slot's limit"
    ):
        reach.ways(5, 3, 40, limit=10_000).figure("max_win")
    assert reach.ways(5, 3, 40, limit=10**7).figure("max_win") == reach.ways(5, 3, 40).figure("max_win")
