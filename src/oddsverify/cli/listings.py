"""The commands `games` and `figures`, which list the names that claims files and citation marks use."""

import json
from collections.abc import Iterator

from oddsverify.arithmetic.printing import as_json, described
from oddsverify.doubts import names_of
from oddsverify.games.game import Game, bets_with_figures
from oddsverify.games.registry import SUMMARIES
from oddsverify.reports.rendering import Block, Heading, Report, Table, labelled_row, warning_lists

_UNLISTED = (
    "A bet has more figures than these, such as standard_deviation and prizes.NAME.probability. "
    'The page "Figures" of the manual has them all.'
)


class _NameList(Report):
    """A report that judges nothing, and so always holds."""

    @property
    def holds(self) -> bool:
        return True


class GameListing(_NameList):
    """The name of each built-in game, with a line on what the game is."""

    def _blocks(self) -> Iterator[Block]:
        yield Table(["Game", "What it is"], list(SUMMARIES.items()))
        yield "To list the figures of one, run: oddsverify figures GAME"

    def _data(self, format: str) -> Iterator[str]:
        yield json.dumps({"games": SUMMARIES}, indent=2)


class FigureListing(_NameList):
    """The name and the value of each figure that a game lists."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._figures = game.figures()

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._game.warnings

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"Figures: {self._game.name}")
        yield from warning_lists(self.warnings)
        rows = [labelled_row(name, described(value)) for name, value in self._figures.items()]
        yield Table(["Figure", "Value"], rows)
        if bets_with_figures(self._game):
            yield _UNLISTED

    def _data(self, format: str) -> Iterator[str]:
        listing = {
            "game": self._game.name,
            "accepted": list(names_of(self.warnings)),
            "warnings": list(self.warnings),
            "figures": {name: as_json(value) for name, value in self._figures.items()},
        }
        yield json.dumps(listing, indent=2)
