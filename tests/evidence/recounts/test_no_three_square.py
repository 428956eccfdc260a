from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.evidence.recounts.no_three_square import recount_positions
from oddsverify.games import Mines

PUBLISHED = Mines.no_three_square
MinesRound = type(PUBLISHED(3).start())
RECOUNTS = [f"recount with {mines} mines" for mines in (3, 4, 5)]
IDENTITY = "a reveal safe on s of c boards keeps the quote's expectation: (s/c)·(r·n/s) = r·n/c"


@pytest.fixture
def plant(monkeypatch):
    """Replace the published game by one made from the number of mines."""
    return lambda make: monkeypatch.setattr(Mines, "no_three_square", staticmethod(make))


def fault(mines):
    check = recount_positions(mines, {})
    assert (check.name, check.holds) == (f"recount with {mines} mines", False)
    return check.detail


def test_the_published_game_holds(audited):
    status, report = audited(ov.load("no-three-square"))
    quotes = "every quote returns 24/25 at stakes 1, 10, 20, 50, 100, 200"
    assert status == 0
    assert [(check["name"], check["detail"]) for check in report["checks"]] == [
        ("recount with 3 mines", f"524 boards, 65,354 positions; {quotes}"),
        ("recount with 4 mines", f"1,436 boards, 62,819 positions; {quotes}"),
        ("recount with 5 mines", f"2,508 boards, 55,905 positions; {quotes}"),
        ("identity", IDENTITY),
    ]


def test_a_quote_that_ignores_the_stake_is_caught(refuted, monkeypatch):
    right = MinesRound.quote
    monkeypatch.setattr(MinesRound, "quote", lambda play, stake=1: right(play))
    failed = refuted(ov.load("no-three-square"))
    assert list(failed) == RECOUNTS
    assert failed[RECOUNTS[0]] == "banking after [(0, 0)] at stake 10 pays 6288/5275, not 12576/1055"


@pytest.mark.parametrize("wrong", [1, 10, 20, 50, 100, 200])
def test_a_quote_that_is_wrong_at_one_stake_in_one_position_is_caught(wrong, monkeypatch):
    right, cells = MinesRound.quote, [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2), (3, 3)]

    def quote(play, stake=1):
        return right(play, stake) + (stake == wrong and play.revealed == set(cells))

    monkeypatch.setattr(MinesRound, "quote", quote)
    assert fault(4).startswith(f"banking after {cells} at stake {wrong} pays ")


def test_a_rounded_quote_fails_every_check(refuted, plant):
    games = {mines: Mines(PUBLISHED(mines).boards, max_multiplier=1000, multiplier_step="0.01") for mines in (3, 4, 5)}
    plant(games.__getitem__)
    failed = refuted(ov.load("no-three-square"))
    assert (list(failed), failed["identity"]) == ([*RECOUNTS, "identity"], IDENTITY)


def test_a_miscount_in_the_subset_sums_is_caught(plant):
    game = PUBLISHED(3)
    game._positions.table[0b1001_0000_0111] += 1
    assert game.solve().best.rtp == game.solve().worst.rtp == F(24, 25)
    plant(lambda mines: game)
    assert "[(0, 0), (0, 1), (0, 2), (2, 0), (2, 3)]" in fault(3)


def test_a_quote_that_is_a_billionth_too_high_is_caught(plant):
    def quote(initial, left):
        return F(24 * initial, 25 * left) + F(left == 77, 10**9)

    game = Mines(PUBLISHED(5).boards, max_multiplier=1000, quote=quote)
    assert not ov.audit(game, {"best.rtp": "96%"})
    plant(lambda mines: game)
    assert fault(5).endswith(f"at stake 1 pays {quote(2508, 77)}, not {F(24 * 2508, 25 * 77)}")


@pytest.mark.parametrize(("cap", "wrongly"), [(None, "enabled"), (1204, "enabled"), (802, "disabled")])
def test_a_wrong_cap_is_caught(plant, cap, wrongly):
    plant(lambda mines: Mines(PUBLISHED(mines).boards, max_multiplier=cap))
    assert fault(5).endswith(f" is wrongly {wrongly}")


def test_a_wrongly_disabled_cell_is_named(plant):
    plant(lambda mines: Mines(PUBLISHED(mines).boards, max_multiplier="1.2"))
    assert fault(3) == "after [(0, 0)], (0, 1) is wrongly disabled"


def test_a_wrong_board_rule_is_caught_though_it_returns_96_percent(plant):
    game = Mines(ov.Boards(4, 4, 5, window=(2, 2), allow=lambda block: sum(block) < 3), max_multiplier=1000)
    assert ov.audit(game, {"boards": "2,448", "best.rtp": "96%", "worst.rtp": "96%"})
    plant(lambda mines: game)
    assert fault(5).startswith("banking after [(0, 0)] at stake 1 pays ")


@pytest.mark.parametrize(("more_boards", "more_positions"), [(0, 0), (1, 0), (0, 1)])
def test_the_solver_must_find_the_same_counts(more_boards, more_positions):
    # Eleven mines leave few positions, so this walk is a short one.
    figures = PUBLISHED(11).figures()
    boards, positions = int(figures["boards"]), int(figures["positions"])
    solver = {"mines11.boards": boards + more_boards, "mines11.positions": positions + more_positions}
    check = recount_positions(11, solver)
    assert (check.name, check.holds) == ("recount with 11 mines", not more_boards + more_positions)
    assert check.detail.startswith(f"{boards:,} boards, {positions:,} positions")
    assert check.holds or check.detail.endswith("but the solver had {:,} and {:,}".format(*solver.values()))
