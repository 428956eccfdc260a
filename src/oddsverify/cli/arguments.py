"""The command's arguments."""

import re
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from oddsverify.arithmetic.rounding import ROUNDINGS
from oddsverify.games.stakes import STAKE_IS
from oddsverify.version import __version__
from oddsverify.wagers.many_rounds.effort import USUAL_LIMIT

_FORMATS = ["text", "markdown", "json"]
_EXAMPLES = """\
examples:
  oddsverify audit                          prove the built-in games
  oddsverify audit claims.toml              check claims; a Python game needs --model
  oddsverify games                          list the built-in games
  oddsverify figures teen-patti             list the names for claims and marks
  oddsverify sheet jacks-or-better          print a PAR sheet
  oddsverify bankroll bend-register --bet upper --start 50 --rounds 200
                                            find the risk of ruin
  oddsverify log prizes.csv rounds.csv      check real play against a game
  oddsverify cite page.md                   fill in the figures that a page cites
  oddsverify certify teen-patti -o proof.json
                                            write a certificate
  oddsverify check proof.json               recheck it

For a command's flags, run: oddsverify COMMAND --help
Exit status: 0 if all holds, 1 if something is refuted, 2 if it is undecided.
"""


class _KeyAndValue(Action):
    """Gathers a flag that takes KEY=VALUE, and may be repeated, into a dict."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: Any = None) -> None:
        key, equals, value = values.partition("=")
        pairs = getattr(namespace, self.dest) or {}
        picks_rows = self.dest.endswith("where")
        has_value = bool(value) or picks_rows  # Rows may be picked by an empty cell.
        if not (key and equals and has_value):
            parser.error(f"{option_string} takes {self.metavar}, not {values!r}")
        if key in pairs and pairs[key] != value:
            twice = f"{option_string} is given twice for {key!r}"
            if picks_rows:
                parser.error(f"{twice}, and a row has only one value there")
            print(f"oddsverify: warning: {twice}, and only {value!r} is used: leave one out", file=sys.stderr)
        setattr(namespace, self.dest, pairs | {key: value})


def _listed(text: str) -> list[str]:
    """The numbers in a flag's value. Raises `ArgumentTypeError` if a comma seems to group digits."""
    if re.search(r",0\d", text):
        raise ArgumentTypeError(f"in {text!r} a comma separates two numbers: write 1000, not 1,000")
    return text.split(",")


def _add_reading(add_flag: Callable[..., Action], prefix: str, table: str) -> None:
    """Add the flags that say how a kind of `table` is read, each with this `prefix`."""
    add_flag(f"--{prefix}decimal", choices=".,", metavar="MARK", help=f"the {table}'s decimal mark, . or ,")
    add_flag(f"--{prefix}encoding", metavar="NAME", help=f"the {table}'s encoding, such as cp1251")
    add_flag(
        f"--{prefix}leave-out", action="append", metavar="ROW", help=f'a row of the {table}, by its label or as "row 7"'
    )
    add_flag(f"--{prefix}worksheet", metavar="NAME", help=f"the {table}'s sheet, Markdown table or JSON list")
    column_help = f"a column of the {table}, by its heading or letter"
    if table == "log":
        column_help += "; a bet's parameter is a role too"
    destination = f"{prefix}columns".replace("-", "_")
    add_flag(f"--{prefix}column", action=_KeyAndValue, dest=destination, metavar="ROLE=HEADING", help=column_help)
    where_help = f"read only the {table}'s rows with this value"
    add_flag(f"--{prefix}where", action=_KeyAndValue, metavar="HEADING=VALUE", help=where_help)


def _add_running(command: ArgumentParser) -> None:
    """Add the flags of every command that loads a game."""
    command.add_argument(
        "--model", action="append", default=[], metavar="FILE.py", help="run this model; its stem names the game"
    )
    command.add_argument(
        "--accept", action="append", default=[], metavar="NAME", help="go on in spite of the doubt of this name"
    )
    command.add_argument("--plain", action="store_true", help="call every rule on every outcome: no shortcut")


def _add_game(command: ArgumentParser) -> None:
    """Add the argument GAME, and the flags that say how it is read if it is a prize table."""
    games = "a name from `oddsverify games`, a slot file, a prize table, a lookup-table folder, or a Python model"
    command.add_argument("game", metavar="GAME", nargs="?", help=games)
    table = command.add_argument_group("reading GAME from a table")
    table.add_argument("--total", metavar="N", help="the size of the cycle, if a prize table lists only winners")
    table.add_argument("--cost", metavar="C", help="what a round of a prize table costs, in base stakes")
    _add_reading(table.add_argument, "", "prize table")
    table.add_argument("--rounded", action="store_true", help="a prize table's chances are rounded: give bounds")
    table.add_argument("--overlapping", action="store_true", help="several rows of a prize table can win at once")


def _add_money(command: ArgumentParser) -> None:
    """Add the flags that say what a stake is, and how payouts are rounded and capped."""
    command.add_argument("--unit", help="payouts are rounded to a multiple of this")
    command.add_argument("--rounding", choices=ROUNDINGS, help="how they are rounded (default: down)")
    command.add_argument("--stake-is", choices=STAKE_IS, help="whether a slot's stake is one credit or the total bet")
    command.add_argument("--cap", help="no round pays more than this")


def parser() -> ArgumentParser:
    """The parser of the command and of all its subcommands."""
    top = ArgumentParser(
        "oddsverify",
        description="Prove the odds and return to player of games of chance, exactly.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    top.set_defaults(output=None, format=None, plain=False, accept=[])  # Only some commands have these flags.
    top.add_argument("--version", action="version", version=f"oddsverify {__version__}")
    commands = top.add_subparsers(title="commands", dest="command", metavar="COMMAND", parser_class=_SubcommandParser)

    def add(name: str, purpose: str) -> ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name not in ("check", "games"):
            _add_running(command)
        return command

    audit = add("audit", "check claims files, or the published figures of the built-in games")
    claims_help = "a claims file, or the name of a built-in game (default: all that are quick to count)"
    audit.add_argument("claims", nargs="*", metavar="CLAIMS.toml", help=claims_help)
    audit.add_argument("--format", choices=_FORMATS, default="text")

    add("games", "list the built-in games").add_argument("--format", choices=_FORMATS, default="text")

    figures = add("figures", "list a game's figures, under the names that claims and marks use")
    _add_game(figures)
    figures.add_argument("--format", choices=_FORMATS, default="text")

    sheet = add("sheet", "print a game's PAR sheet")
    _add_game(sheet)
    sheet.add_argument("--stakes", metavar="10,20", help="show the return at each of these stakes")
    sheet.add_argument("--rounds", type=_listed, metavar="100,5000", help="show the bands for these numbers of rounds")
    _add_money(sheet)
    sheet.add_argument("--confidence", default="95%", help="of the volatility index and the bands (default: 95%%)")
    sheet.add_argument(
        "--format", choices=[*_FORMATS, "csv", "xlsx"], help="default: text, or as the output's name says"
    )
    sheet.add_argument("-o", "--output", metavar="FILE", help="write the sheet to this file")

    bankroll = add("bankroll", "follow a player through many rounds: ruin, a goal, and the chance of ending ahead")
    _add_game(bankroll)
    bankroll.add_argument("--bet", metavar="NAME", help="which bet, if the game has several")
    bankroll.add_argument("--side", metavar="NAME", help="the strategy, such as best, if the bet leaves choices")
    bankroll.add_argument("--start", metavar="MONEY", help="the first balance (default: enough for every round)")
    bankroll.add_argument("--per-round", metavar="MONEY", default="1", help="what opens a round (default: 1)")
    bankroll.add_argument("--rounds", metavar="N", help="stop after so many rounds")
    bankroll.add_argument("--goal", metavar="MONEY", help="stop at this balance or more")
    limit_help = f"the most work to do (default: {USUAL_LIMIT:,})"
    bankroll.add_argument("--limit", metavar="STEPS", default=USUAL_LIMIT, help=limit_help)
    bankroll.add_argument(
        "--net-at-least",
        action="append",
        default=[],
        metavar="X",
        help="add the chance of a profit of X or more; write a negative fraction as --net-at-least=-1/2",
    )
    bankroll.add_argument("--format", choices=[*_FORMATS, "csv"], default="text")

    log = add("log", "check a log of real play against a game")
    _add_game(log)
    log.add_argument("log", metavar="LOG", help="a row a round: stake, payout, and bet if the game has several")
    _add_money(log)
    log.add_argument("--carry", action="store_true", help="what rounding down leaves is carried to the next round")
    log.add_argument("--alpha", default="0.01", help="the chance of flagging an honest log (default: 0.01)")
    _add_reading(log.add_argument, "log-", "log")
    log.add_argument("--log-rounded", action="append", metavar="HEADING", help="a column that the log shows rounded")
    log.add_argument("--missing-is-loss", action="store_true", help="a round whose result is empty or NA was lost")
    log.add_argument("--format", choices=_FORMATS, default="text")

    certify = add("certify", "write a certificate that anyone can recheck")
    _add_game(certify)
    certify.add_argument("-o", "--output", required=True, metavar="FILE", help="write the certificate to this file")

    check = add("check", "recheck a certificate")
    check.add_argument("certificate", metavar="FILE", help="a file that `oddsverify certify` wrote")

    cite = add("cite", "fill in the figures cited in Markdown files")
    cite.add_argument("files", nargs="+", metavar="FILE.md")
    cite.add_argument("--check", action="store_true", help="change nothing, and exit 1 if a figure is stale")
    cite.add_argument(
        "--locale", metavar="NAME", help="write numbers as bn or de-CH does, in marks that name no locale"
    )
    return top


class _SubcommandParser(ArgumentParser):
    """The parser of one subcommand, which takes flags and file names in any order."""

    _is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_parsing:  # Before Python 3.13, the intermixed parser calls back here.
            return super().parse_known_args(args, namespace)
        self._is_parsing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_parsing = False
