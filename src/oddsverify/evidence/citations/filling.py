"""Working out what should stand in a citation mark."""

import html
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.judging import UNDECIDED, judge
from oddsverify.arithmetic.locales import number_style
from oddsverify.arithmetic.printing import format_number
from oddsverify.arithmetic.ties import tie_of
from oddsverify.doubts import accepting, listening, notes_about, review
from oddsverify.errors import OddsError, UnknownName, short_repr, unknown
from oddsverify.evidence.citations.lost_locale import check_no_locale_is_lost
from oddsverify.evidence.citations.requests import MarkRequest
from oddsverify.games.game import Game, bets_with_figures, figure_prefix
from oddsverify.games.stakes import figure_with_stakes, stakes_from
from oddsverify.readers.files import Location
from oddsverify.readers.loading import Library
from oddsverify.reports.rendering import Block, in_locale, written
from oddsverify.reports.sheets import body_of, sheet
from oddsverify.reports.sides import prize_table_of
from oddsverify.wagers.wager import Wager, side_prefixes

_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r")


class MarkFiller:
    """Works out what should stand in each mark. It reads each game once, and keeps the `warnings` of all of them.

    The `locale` is for the marks that give none.
    """

    def __init__(self, models: Iterable[Location], locale: str | None) -> None:
        if locale is not None:
            number_style(locale)  # An unknown one is refused even if every mark has its own.
        self._locale = locale
        self._library = Library(models)
        self._stake_figures: dict[str, dict[str, Figure]] = {}
        self.warnings: dict[str, None] = {}

    def fill(self, request: MarkRequest, folder: Path, old: str) -> str:
        """Give the text for a mark that now holds `old`, in a page that lies in `folder`. Its lines end in a line feed.

        Raises `OddsError` if the request cannot be met, or if `old` is not ours to overwrite.
        """
        locale = self._locale if request.locale is None else request.locale
        with accepting(request.accept):
            game = self._library.find(request.game, folder, request.reading)
            with listening() as heard, review():
                new = self._text(game, request, locale, old)
        self.warnings |= dict.fromkeys(notes_about(request.game, [*game.warnings, *heard]))
        # If a closing mark was lost, what lies up to the next one is the writer's own text.
        if "\n" not in new and _BLANK_LINE.search(old.strip()):
            raise OddsError("this mark is not closed within its paragraph: put <!-- /oddsverify --> after the figure")
        if locale is None and new != old:
            check_no_locale_is_lost(old, new)
        return new

    def _text(self, game: Game, request: MarkRequest, locale: str | None, old: str) -> str:
        if request.subject == "sheet":
            return _as_markdown(body_of(sheet(game, **request.settling)), locale)
        if self._asks_for_prizes(game, request):
            return _as_markdown([prize_table_of(_side_with_prizes(game, request))], locale)
        figure = self._figure(game, request.subject, request.settling)
        new = format_number(figure, request.form or "fraction", request.places, locale=locale)
        if new != old:
            _check_not_of_a_tied_play(figure, old, request.form, locale)
        return new

    def _asks_for_prizes(self, game: Game, request: MarkRequest) -> bool:
        """Whether a mark asks for a table of prizes. A figure of the user's that has the same name comes first."""
        if request.subject.rpartition(".")[2] != "prizes":
            return False
        with suppress(UnknownName):
            self._figure(game, request.subject, request.settling)
            return False
        return True

    def _figure(self, game: Game, name: str, settling: Mapping[str, Any]) -> Figure:
        """Give a figure of the game, or of its returns at the stakes in `settling`, which are worked out once."""
        key = repr((id(game), settling))
        if key not in self._stake_figures:
            self._stake_figures[key] = stakes_from(game, settling).figures()
        return figure_with_stakes(game, self._stake_figures[key], name)


def _check_not_of_a_tied_play(figure: Figure, old: str, form: str | None, locale: str | None) -> None:
    """Raise `OddsError` if a mark's `old` text may be the figure of another play that is as good, as an audit finds."""
    tie = tie_of(figure)
    if tie is None:
        return
    written = html.unescape(old).strip()
    number = (number_style(locale).plain(written) if locale else written).lstrip("≈")
    if form == "odds":
        number = f"1 in {number}"
    try:
        verdict = judge(figure, f"about {number}" if written.startswith("≈") else number).verdict
    except OddsError:  # The mark holds no figure yet.
        return
    if verdict == UNDECIDED:
        problem = f"{short_repr(old)} is false where the first of tied moves is taken, but may be true of {tie.words()}"
        advice = "cite the play that is meant, which `following` gives, or empty the mark to take the first"
        raise OddsError(f"{problem}: {advice}")


def _side_with_prizes(game: Game, request: MarkRequest) -> Wager:
    """Find the bet, or the strategy in one, whose table of prizes a mark names. Raises `OddsError` if there is none."""
    bets = bets_with_figures(game)
    if not bets:
        raise OddsError(f"{game.name} has no bets, so it has no table of prizes: cite its figures, or its sheet")
    if request.form is not None:
        raise OddsError(f"a table of prizes takes no form: leave out {request.form!r}, or name a figure")
    if request.settling:
        options = " and ".join(request.settling)
        raise OddsError(f"a table of prizes is the same at every stake: leave out {options}, or cite the sheet")
    sides = {}
    for name, wager in bets.items():
        bet_prefix = "" if len(bets) == 1 else figure_prefix(game, name)
        for side_prefix, side in side_prefixes(wager).items():
            sides[f"{bet_prefix}{side_prefix}prizes"] = side
            sides[f"{name}.{side_prefix}prizes"] = side
    if request.subject not in sides:
        raise unknown("table of prizes", request.subject, sides)
    return sides[request.subject]


def _as_markdown(blocks: Iterable[Block], locale: str | None) -> str:
    """Write tables and sentences as Markdown, set apart from the comments around them."""
    if locale is not None:
        blocks = in_locale(blocks, number_style(locale))
    return "\n".join(["\n", *written(blocks, "markdown"), "\n"])
