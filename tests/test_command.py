"""The command's help, and its lists of games and figures."""

import json
import re
import shlex

import pytest

import oddsverify as ov
from oddsverify.cli.arguments import parser
from oddsverify.games.registry import BUILT_IN


def test_with_no_arguments_it_prints_an_example_of_each_command(command):
    status, output, errors = command()
    assert (status, errors) == (0, "")
    commands = parser()._subparsers._group_actions[0].choices
    assert set(re.findall(r"(?m)^  oddsverify (\w+)", output)) == set(commands)


@pytest.mark.slow
def test_the_examples_in_the_help_run(command, save):
    save("prizes.csv", "Weight,Payout\n1,0\n1,2")
    save("rounds.csv", "stake,payout\n1,0\n1,2")
    save("claims.toml", 'game = "teen-patti"\n[claims]\nhands = 22100')
    save("page.md", "<!-- oddsverify: teen-patti hands count --><!-- /oddsverify -->")
    for example in re.findall(r"(?m)^  oddsverify (.*?)(?:  |$)", command()[1]):
        status, _, errors = command(*shlex.split(example))
        assert (status, errors) == (0, ""), example


def test_it_lists_every_built_in_game(command):
    status, output, _ = command("games")
    assert status == 0
    assert re.findall(r"(?m)^([a-z][a-z-]+)  +\S", output) == list(BUILT_IN)
    assert list(json.loads(command("games", "--format", "json")[1])["games"]) == list(BUILT_IN)


def test_every_figure_that_it_lists_can_be_claimed(command):
    listed = json.loads(command("figures", "bend-register", "--format", "json")[1])["figures"]
    assert listed["upper.rtp"] == "24/25"
    ov.audit(ov.load("bend-register"), listed).require()


def test_it_lists_the_figures_of_a_users_table(command, save):
    save("prizes.csv", "Weight,Payout\n3,0\n1,3")
    status, output, _ = command("figures", "prizes.csv")
    assert status == 0
    assert re.search(r"(?m)^rtp +3/4 \(0.75\)$", output)


def test_a_misspelt_game_gets_the_nearest_name(command):
    status, _, errors = command("figures", "teen-pati")
    assert (status, "teen-patti" in errors) == (2, True)


@pytest.mark.parametrize("claims", [[], ["claims.toml"]])
def test_a_model_given_as_a_claims_file_is_refused_with_the_command_to_run(command, save, claims):
    save("coin.py", "import oddsverify as ov\nbets = {'heads': ov.Bet(ov.Distribution('HT'), {'H': 2})}")
    save("claims.toml", 'game = "coin"\nclaims.heads.rtp = 1')
    status, _, errors = command("audit", *claims, "coin.py")
    assert status == 2
    remedy = errors.partition("run oddsverify ")[2].replace("CLAIMS", "claims")
    assert command(*shlex.split(remedy))[0] == 0
