"""The command: arguments in, text and an exit status out. No other package knows the name of a flag.

| Module | Its job |
|---|---|
| `arguments` | the commands and their flags |
| `flags` | how a message spells an option, so that its advice can be typed as it stands |
| `games` | the game that a command names |
| `bankrolls`, `logs` | the commands `bankroll` and `log` |
| `listings` | the commands `games` and `figures` |
| `output` | writing reports, warnings and errors |
"""

import contextlib
import sys
import warnings
from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from oddsverify import checker
from oddsverify.cli.arguments import parser
from oddsverify.cli.bankrolls import run_bankroll
from oddsverify.cli.flags import as_flags
from oddsverify.cli.games import named_game
from oddsverify.cli.listings import FigureListing, GameListing
from oddsverify.cli.logs import run_log
from oddsverify.cli.output import show_error, show_result, show_warning
from oddsverify.counting.engines.plainly import plainly
from oddsverify.counting.progress import working
from oddsverify.doubts import OddsWarning, accepting, listening
from oddsverify.errors import LimitError, OddsError
from oddsverify.evidence.audits.files import audit_files
from oddsverify.evidence.certificates.certifying import certify
from oddsverify.evidence.citations.citing import cite
from oddsverify.options import spelling, spelt
from oddsverify.reports.sheets import Sheet, sheet
from oddsverify.result import Result


def _audit(args: Namespace) -> Result:
    """Audit the claims files. Raises `OddsError` for a model among them, which other commands take as their GAME."""
    for name in args.claims:
        if name.lower().endswith(".py"):
            remedy = f"run oddsverify audit CLAIMS.toml {spelt('models', [name])}"
            raise OddsError(f"{name} is a model, not a claims file: {remedy}")
    return audit_files(*args.claims, models=args.model)


def _sheet(args: Namespace, money: Mapping[str, Any]) -> Result:
    """Make a game's sheet, and save it if the arguments name a file. `money` has the options on stakes and payouts."""
    if args.format == "xlsx" and not args.output:
        raise OddsError("a workbook needs a file to be written to: give -o FILE.xlsx")
    game = named_game(args, args.where)
    result = sheet(game, stakes=args.stakes, confidence=args.confidence, rounds=args.rounds, **money)
    if args.output:
        result.save(args.output, args.format)
    return result


def _check_has_return(shown: Sheet) -> None:
    """Raise `LimitError` if a sheet has bets, but the return of none of them, even before a cap."""
    has_return = any(name.rpartition(".")[2] in ("rtp", "uncapped_rtp") for name in shown.figures())
    if not has_return and shown.prizes:  # `prizes` has an entry for each bet, even one whose prizes are left out.
        raise LimitError("the sheet has no return, as that is out of reach: its findings say why")


def _run(args: Namespace) -> Result | None:
    """Run the command that the arguments name. `certify` only writes a file, and gives no result."""
    if args.command == "games":
        return GameListing()
    if args.command == "figures":
        return FigureListing(named_game(args, args.where))
    if args.command == "audit":
        return _audit(args)
    if args.command == "cite":
        return cite(*args.files, check=args.check, models=args.model, locale=args.locale)
    if args.command == "certify":
        certify(named_game(args, args.where), args.output)
        return None
    if args.command == "bankroll":
        return run_bankroll(args)
    money = {"unit": args.unit, "rounding": args.rounding, "cap": args.cap, "stake_is": args.stake_is}
    if args.command == "sheet":
        return _sheet(args, money)
    return run_log(args, money)


def _run_with_warnings(args: Namespace) -> Result | None:
    """Run the command. Any warning that no printed report will show goes to standard error."""
    with (
        contextlib.redirect_stdout(sys.stderr),  # What a model prints must not get into a JSON report.
        warnings.catch_warnings(action="ignore", category=OddsWarning),
        listening() as raised,
        accepting(args.accept),
        working("Working"),
    ):
        result = _run(args)
    in_the_report = result.warnings if result is not None and not args.output else ()
    for warning in raised:
        # A report may open a warning with the name of its game.
        if not any(shown.endswith(warning) for shown in in_the_report):
            show_warning(warning)
    return result


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status: 0 if all holds, 1 if something is refuted, and 2 if undecided."""
    args = parser().parse_args(arguments)
    if args.command is None:
        parser().print_help()
        return 0
    if args.command == "check":
        return checker.main([args.certificate])
    engines = plainly() if args.plain else contextlib.nullcontext()
    try:
        with spelling(as_flags()), engines:
            result = _run_with_warnings(args)
            if result is None:
                return 0
            if not args.output:
                show_result(result, args.format or "text")
            if isinstance(result, Sheet):
                _check_has_return(result)
    except KeyboardInterrupt:
        print("oddsverify: interrupted, so nothing was decided", file=sys.stderr)
        return 130
    except Exception as error:  # Python's own status for a crash is 1, which would read as "refuted".
        show_error(error)
        return 2
    if result.holds:
        return 0
    return 2 if result.undecided else 1
