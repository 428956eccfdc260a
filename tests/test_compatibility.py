"""What a release promises: the names in its manual exist, and the files stored with it still open."""

import functools
import inspect
import re
from pathlib import Path

import pytest

import oddsverify as ov
from oddsverify import games
from oddsverify.cli.arguments import parser

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLIC = {name: getattr(module, name) for module in (ov, games) for name in module.__all__}
FLAGS = {
    flag
    for command in [parser(), *parser()._subparsers._group_actions[0].choices.values()]
    for action in command._actions
    for flag in action.option_strings
}


def members(thing):
    """The names of the public members that our classes give an object."""
    for member in dir(thing):
        owner = next((kind for kind in type(thing).__mro__ if member in vars(kind)), None)
        if not member.startswith("_") and (owner is None or owner.__module__.startswith("oddsverify")):
            yield member


@pytest.fixture
def specimens(save):
    """An object of each public class, by its name or by the call that gives it."""
    bet, mines = ov.Bet.from_multipliers([0, 2]), games.Mines(ov.Boards(2, 2, 1))
    solution, wrong = ov.solve(0, lambda state: ov.Pay(1)), ov.compare([(1,)], int, float.hex)
    log, sheet = ov.check_log(bet, save("log.csv", "stake,payout\n1,3")), ov.sheet(bet)
    things = [
        ov.Distribution([1]),
        ov.Draws([1]),
        ov.Hands([1], 1),
        mines.boards,
        ov.DECK[0],
        bet,
        ov.Wallet(),
        ov.Pay(1),
        ov.Win(1, then=0),
        ov.Bounds(0, 1),
    ]
    things += [solution, games.BendRegister(), mines, games.TeenPatti(), games.Slot([["A"]], {"A": {1: 1}}, rows=1)]
    things += [games.Poker(), ov.load("jacks-or-better"), games.Blackjack()]
    results = {
        "tally()": ov.Draws([1]).tally(sum),
        "solve().best": solution.best,
        "Mines.start()": mines.start(),
        "Mines.solve().best": mines.solve().best,
        "check_ranking()": games.TeenPatti(deck=ov.DECK[:4]).check_ranking(len),
        "load()": ov.load("no-three-square"),
        "judge()": ov.judge(1, 1),
        "audit()": ov.audit(bet, {"rtp": 1}),
        "compare()": wrong,
        "compare().first": wrong.first,
        "check_sample()": ov.check_sample(bet, {0: 1}),
        "sheet()": sheet,
        "sheet().prizes[][]": sheet.prizes["game"][0],
        "check_log()": log,
        "check_log().bets[]": log.bets[0],
        "check_log().groups[]": log.groups[0],
        "check_log().impossible[]": next(iter(log.impossible)),
        "endings()[]": bet.endings()[0],
        "proof()": bet.proof(),
        "load().provenance": ov.load("teen-patti").provenance,
        "OddsError": ov.OddsError(),
        "OddsError.place": ov.Place(ROOT),
        "cite()": ov.cite(FIXTURES / "marks-1.md", check=True),
    }
    return {type(thing).__name__: thing for thing in things} | results


def absent_names(text, specimens):
    """The names of ours, members of our classes, keywords of our calls and flags that a text shows and we lack."""
    absent = {name for name in re.findall(r"\b(?:ov|oddsverify\.games)\.(\w+)", text) if name not in (*PUBLIC, "games")}
    absent -= {"__version__"}
    for owner, member in re.findall(r"`(\w+)\.(\w+)", text):
        if inspect.isclass(PUBLIC.get(owner)) and not hasattr(specimens.get(owner, PUBLIC[owner]), member):
            absent.add(f"{owner}.{member}")
    for name, arguments in re.findall(r"`(?:ov\.)?(\w+)\(([^()`]*)\)`", text):
        if name in PUBLIC:
            keywords = set(re.findall(r"(?:^|, )(\w+)=", arguments))
            absent |= {
                f"{name}({keyword}=)" for keyword in keywords - inspect.signature(PUBLIC[name]).parameters.keys()
            }
    return absent | set(re.findall(r"`(--[a-z-]+)", text)) - FLAGS


def test_the_names_in_the_manual_exist(specimens):
    planted = "`ov.gone`, `Bet.gone`, `load(path, gone=1)` and `--gone`, but `Bet.rtp` and `--cost 2`"
    assert absent_names(planted, specimens) == {"gone", "Bet.gone", "load(gone=)", "--gone"}
    absent = {page.name: absent_names(page.read_text("utf-8"), specimens) for page in PAGES}
    assert {page: names for page, names in absent.items() if names} == {}


def is_described(member, kind):
    """Whether a member has a docstring of its own, or a public class of the object names it."""
    attribute = inspect.getattr_static(kind, member, None)
    is_code = isinstance(attribute, property | functools.cached_property) or inspect.isroutine(attribute)
    if is_code and inspect.getdoc(getattr(kind, member)):
        return True
    return any(f"`{member}" in (base.__doc__ or "") for base in kind.__mro__ if base in PUBLIC.values())


def test_the_reference_describes_every_member(specimens):
    missing = []
    for name, thing in specimens.items():
        missing += [(name, member) for member in members(thing) if not is_described(member, type(thing))]
    assert missing == []


def test_every_flag_is_in_the_manual():
    documented = set(re.findall(r"-[\w-]+", (ROOT / "docs" / "command.md").read_text("utf-8")))
    assert FLAGS - documented - {"-h", "--help"} == set() != FLAGS


def test_files_of_format_1_still_open(command):
    audit = ov.audit_files(FIXTURES / "claims-1.toml", FIXTURES / "claims-1-table.toml").require()
    assert str(audit).endswith("(claims: 12, errata: 1, checks: 1).")
    status, output, _ = command("check", FIXTURES / "certificate-1.json")
    assert (status, "loop.best.rtp = 1" in output.splitlines(), "All 22 claims" in output) == (0, True, True)
    assert ov.cite(FIXTURES / "marks-1.md", check=True).require().marks == 6


def test_a_certificate_of_format_2_still_opens(command):
    status, output, _ = command("check", FIXTURES / "certificate-2.json")
    assert (status, {"slot.rtp = 24/25", "gamble.best.rtp = 2"} <= set(output.splitlines())) == (0, True)


def test_a_slots_certificate_of_format_2_still_opens(command):
    status, output, _ = command("check", FIXTURES / "certificate-2-slot.json")
    assert (status, output.splitlines()[0]) == (0, "spin.uncapped_rtp = 8909/12000")


def test_a_certificate_of_format_3_still_opens(command):
    status, output, _ = command("check", FIXTURES / "certificate-3-plays.json")
    assert (status, output.splitlines()[0]) == (0, "spin.rtp = 3/2")
    assert "The proof starts from the listed outcomes of each play" in output


def test_a_slot_file_of_format_1_still_opens():
    with pytest.raises(ov.DoubtError, match="give stop_row"):  # Its free spins have a weighted stop.
        ov.load(FIXTURES / "slot-1" / "slot.toml")
    slot = ov.load(FIXTURES / "slot-1" / "slot.toml", accept=["stop-row"])
    assert (slot.name, list(slot.bets), len(slot.provenance.inputs)) == ("Orchard", ["spin", "buys.spins"], 5)
    assert slot.figure("uncapped_rtp") == ov.exact("8909/12000")


def test_a_slot_file_of_format_1_with_mechanics_and_table_settings_still_opens():
    """The figures are those of the plain loops in tests/support."""
    slot = ov.load(FIXTURES / "slot-1-mechanics" / "slot.toml")
    assert slot.rtp == ov.exact("387018184375470350667233/337500000000000000000000")
    assert slot.figure("buys.falls.rtp") == ov.exact("26609/86400")


def test_a_slot_file_of_format_1_with_a_top_reel_a_meter_and_rising_multipliers_still_opens():
    """The figures are from a plain count of every stop, written from the manual's rules without the library."""
    slot = ov.load(FIXTURES / "slot-1-studio" / "slot.toml")
    assert slot.rtp == ov.exact("898750682363416530174313176125691238362673/240644531250000000000000000000000000000000")
    assert slot.figure("buys.climb.rtp") == ov.exact("1403779/2957040")
    assert slot.figure("modes.orbs.contribution") == ov.exact("36071593/62500000")


def test_the_citation_and_the_changelog_name_this_version():
    assert f"version: {ov.__version__}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {ov.__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
