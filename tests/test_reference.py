"""The reference lists every public name, and the errors that their docstrings promise are raised."""

import inspect
import re
import sys
from pathlib import Path

import pytest

import oddsverify as ov
from oddsverify import games

PAGE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")
PUBLIC = {name: getattr(module, name) for module in (ov, games) for name in module.__all__}
# Users get objects of these classes from a function.
RECEIVED = {
    *("Judgement", "Tally", "Bankroll", "Solution", "StrategyBet", "Game", "Wager", "Note", "Place"),
    *("MinesRound", "BlackjackByStrategy", "MinesSolution", "MinesBet", "RankingCheck", "Chart", "StartingHand"),
    *("Result", "Audit", "Sheet", "Prize", "Comparison", "Mismatch", "SampleCheck", "Citations"),
    *("LogCheck", "LogBet", "LogGroup", "ImpossibleRound", "OddsError", "LimitError", "DoubtError", "OddsWarning"),
}
CALLED = {name for name, thing in PUBLIC.items() if inspect.isclass(thing) or inspect.isfunction(thing)} - RECEIVED
NEVER_RAISE = {"plainly", "Ending", "Proof", "Provenance"}
FLIP = "Bet.from_multipliers([0, 2])"
ENDLESS = "solve(0, lambda _: Distribution([Pay(0), Win(1, then=0)])).best"
REFUSED = {
    "exact": ["0.5", "True", "'many'", "'2,5'"],
    "format_number": ["1, 'roman'", "'0.5', 'count'"],
    "Bounds": ["2, 1"],
    "judge": ["1, 'most'"],
    "Distribution": ["{0: -1, 1: 2}", "{0: '0.5'}", "{0: 0}"],
    "Draws": ["[]"],
    "Hands": ["DECK[:2], 3", "DECK[:4], 1, without=cards('As')"],
    "Deals": ["DECK, 2", "DECK[:2], [2, 1]", "DECK[:4], [1, 1], without=cards('As')"],
    "Boards": ["2, 2, 5", "2, 2, window=(3, 3), allow=any"],
    "explore": ["lambda rng: __import__('random').random() < 0.5", "lambda rng: rng.random()"],
    "Card": ["15, 's'"],
    "cards": ["'Zs'", "'As As'"],
    "Bet": ["Distribution('ab'), {'a': -1}", "Distribution('ab'), {'c': 1}", "Distribution('ab'), {'a': '1 to 1'}, 2"],
    "Pay": ["-1"],
    "rtp_formula": ["Distribution('ab'), {'a': 'lots'}"],
    "Wallet": ["-1", "1, 1"],
    "session": ["Bet(Distribution('ab'), {'a': Pay(4, 2)}), Wallet(), 1, 1", f"{ENDLESS}, Wallet(), 1, 1"],
    "bankroll": [f"{FLIP}, start=2, goal=2", "solve(0, lambda _: Choice({1: Pay(0), 2: Pay(2)})), start=1"],
    "solve": ["0, lambda _: 0"],
    "Choice": ["{}"],
    "Win": ["-1, 0", "1, {0: -1}", "1, {0: '0.5'}"],
    "Times": ["-1, 0"],
    "load": ["'no-such-game'", "'missing.csv'"],
    "BendRegister": ["readings=2", "rtp=0"],
    "Mines": ["Boards(2, 2, 1), above_max='ignore'", "Boards(2, 2, 1), '96%', quote=max"],
    "Keno": ["{1: {2: 3}}, balls=80, drawn=20", "{81: {1: 3}}, balls=80, drawn=20", "{2: [0, 12]}, balls=80, drawn=20"],
    "Plinko": ["{8: [2, 0, 2]}"],
    "TeenPatti": ["joker=1", "wild='Z'", "order=['flush']"],
    "Slot": ["[['A']], {'A': {1: 1}}, rows=1, lines=[[2]]"],
    "Poker": ["joker=1", "wild='Z'", "dealt=4"],
    "VideoPoker": ["{'royal': 800}"],
    "TablePoker": ["player=2", "player=5, dealer=5, qualifier='pear'"],
    "Blackjack": ["deck=6", "max_hands=0"],
    "audit": [f"{FLIP}, {{'rpt': 1}}", f"{FLIP}, {{'rtp': 'most'}}"],
    "audit_files": ["'missing.toml'"],
    "sheet": [f"{FLIP}, stakes=[1], unit=1, rounding='off'", f"{FLIP}, confidence=2"],
    "compare": ["[], int, int"],
    "check_sample": [f"{FLIP}, {{}}", f"{ENDLESS}, {{0: 1}}"],
    "check_log": [f"{FLIP}, 'missing.csv'"],
    "cite": ["'missing.md'"],
    "certify": ["Blackjack(decks=None), 'blackjack.json'"],
}
PICTURES = {
    "plot_distribution": "Distribution([1])",
    "plot_shares": FLIP,
    "plot_stakes": f"{FLIP}, [1], unit=1",
    "plot_bankroll": f"bankroll({FLIP}, start=2, rounds=2)",
    "plot_funnel": f"check_log({FLIP}, 'log.csv')",
    "plot_board": "Mines(Boards(2, 2, 1))",
    "plot_wins": "Slot([['A']], {'A': {1: 1}}, rows=1)",
    "plot_chart": "Blackjack(decks=None)",
}


def test_every_public_name_has_one_entry():
    with_pages = re.findall(r"(?m)^   ~oddsverify\.(?:games\.)?(\w+)$", PAGE)
    constants = re.findall(r"(?m)^\| `(\w+)` \|", PAGE)
    assert sorted([*with_pages, *constants]) == sorted(PUBLIC)


def test_every_name_that_can_fail_says_how():
    says = {name for name in CALLED if "Raises `OddsError`" in PUBLIC[name].__doc__}
    assert says == CALLED - NEVER_RAISE == REFUSED.keys() | PICTURES.keys()


@pytest.mark.parametrize("call", [f"{name}({one})" for name, several in REFUSED.items() for one in several])
def test_a_promised_error_is_raised(call):
    with pytest.raises(ov.OddsError):
        eval(call, dict(PUBLIC))


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_asks_for_its_extra(name, save, monkeypatch):
    save("log.csv", "stake,payout\n1,0\n1,2")
    for module in ("matplotlib", "matplotlib.pyplot", "matplotlib.ticker"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ov.OddsError, match=r"\[plot\]"):
        eval(f"{name}({PICTURES[name]})", dict(PUBLIC))
