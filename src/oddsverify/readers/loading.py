"""Finding a game by its name or its path, and passing its file to the reader for its kind."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.reading import Number
from oddsverify.counting.progress import working
from oddsverify.doubts import Accept, accepted, accepting, announce
from oddsverify.errors import OddsError, about, error_at, unknown
from oddsverify.games.game import Game
from oddsverify.games.registry import BUILT_IN
from oddsverify.options import spelt
from oddsverify.readers.files import Location, as_path, check_encoding, open_bytes
from oddsverify.readers.game_files import read_game_file
from oddsverify.readers.lookup_tables.index import index_in, is_index
from oddsverify.readers.lookup_tables.reading import read_lookup_tables
from oddsverify.readers.lookup_tables.without_index import read_lone_table
from oddsverify.readers.models import read_model
from oddsverify.readers.multipliers.advice import may_be_keno, refuse_bare_multipliers
from oddsverify.readers.multipliers.reading import read_keno, read_plinko
from oddsverify.readers.prize_tables.reading import game_of
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.slots.reading import read_slot
from oddsverify.readers.tables.selecting import WHERE_HEADING, read_where

_GAME_READERS = {"slot": read_slot, "keno": read_keno, "plinko": read_plinko}  # By the name of a game file's table.


def _announced(game: Game) -> Game:
    """The game, unless its files raise a doubt that is not accepted."""
    announce(game.provenance.findings)
    return game


def _game_file_in(folder: Path) -> Path:
    """The file that stands for a folder: its index, or else its game file."""
    if index := index_in(folder):
        return index
    names = [f"{kind}.toml" for kind in _GAME_READERS]
    present = [name for name in names if (folder / name).exists()]
    if not present:
        problem = f"the folder has no index.json and no {' or '.join(names)}"
        raise error_at(folder, f"{problem}: name the game's file itself")
    if len(present) > 1:
        raise error_at(folder, f"the folder has {' and '.join(present)}: name one of them")
    return folder / present[0]


def _read_table(path: Path, options: Mapping[str, Any]) -> Game:
    """The game of a lookup table or a prize table. The multipliers of keno or plinko are refused, with their remedy."""
    if game := read_lone_table(path, options):
        return game
    try:
        table = PrizeRows(path, options)
    except OddsError:
        refuse_bare_multipliers(path, options)
        raise
    if may_be_keno(table):
        refuse_bare_multipliers(path, options)
    return game_of(table)


def _refuse_options(name: str, options: Mapping[str, Any]) -> None:
    """Raise `OddsError` if a game that is no prize table was given any of a prize table's options."""
    if headings := list(read_where(options.get("where"))):
        raise about(f"{name} is not a prize table", unknown(WHERE_HEADING, headings[0], (), "where"))
    if options:
        raise OddsError(f"{name} is not a prize table, so it takes no {' or '.join(options)}", option=min(options))


def _is_given(value: object) -> bool:
    """Whether an option has a value other than its default. A 0 counts, so that it is refused by its name."""
    return value is not False and value not in (None, {}, [], ())


def _read_file(name: str, path: Path, options: Mapping[str, Any]) -> Game:
    """The game of the data file or the folder at `path`, which the user calls `name`."""
    if path.is_dir():
        path = _game_file_in(path)
    encoding = options.get("encoding")
    table_options = {option: value for option, value in options.items() if option != "encoding"}
    if path.suffix.lower() == ".toml":
        _refuse_options(name, table_options)
        return read_game_file(path, encoding, _GAME_READERS)
    if is_index(path, encoding):
        _refuse_options(name, table_options)
        return _announced(read_lookup_tables(path, encoding))
    return _announced(_read_table(path, options))


class Library:
    """Finds games by the names that users' files give them, and reads each only once.

    The only code that it runs is that of the `models`, each of which goes by the stem of its file's name.
    """

    def __init__(self, models: Iterable[Location] | Location = ()) -> None:
        self.models: dict[str, Path] = {}
        self._games: dict[str, Game] = {}
        locations = [models] if isinstance(models, (str, os.PathLike)) else models
        for path in map(as_path, locations):
            if path.stem in self.models:
                raise OddsError(f"two models are both named {path.stem!r}: rename one file")
            open_bytes(path, "a text file").close()  # A wrong path is an error even if nothing names the model.
            self.models[path.stem] = path

    def find(self, name: str, folder: Path, options: Mapping[str, Any]) -> Game:
        """The game of a model, a built-in game, or else the game of a path from this `folder`.

        The `options` are those of `load`. A game is read anew for other options, and for other accepted doubts.
        """
        given = {option: value for option, value in options.items() if _is_given(value)}
        place = None if name in self.models else folder  # A model is the same from every folder.
        key = repr((name, place, given, sorted(accepted())))
        if key not in self._games:
            self._games[key] = self._read(name, folder, given)
        return self._games[key]

    def _read(self, name: str, folder: Path, options: Mapping[str, Any]) -> Game:
        """The game of this name. Raises `OddsError` if there is none, or if it names a Python file."""
        path = folder / as_path(name)
        check_encoding(options.get("encoding"))
        if name in self.models:
            _refuse_options(name, options)
            return read_model(self.models[name])
        if name in BUILT_IN:
            _refuse_options(name, options)
            return BUILT_IN[name]()
        if path.suffix.lower() == ".py":
            advice = f"pass {spelt('models', [name])}, and call the game {path.stem!r}"
            raise OddsError(f"a data file cannot make {name} run: {advice}", option="models")
        if name and path.exists():
            return _read_file(name, path, options)
        if path.suffix or "/" in name:
            raise error_at(path, "there is no such file")
        model = folder / f"{name}.py"
        if model.is_file():
            remedy = f"to run the model of that name, pass {spelt('models', [str(model)])}"
            raise OddsError(f"unknown game {name!r}: {remedy}", option="models")
        problem = unknown("game", name, [*self.models, *BUILT_IN])
        raise OddsError(f"{problem} (a Python model needs {spelt('models', ['FILE.py'])})", option="models")


def load(
    game: Location,
    *,
    total: Number | None = None,
    cost: Number | None = None,
    decimal: str | None = None,
    worksheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, str | int] | None = None,
    rounded: bool = False,
    overlapping: bool = False,
    encoding: str | None = None,
    leave_out: Iterable[str] | None = None,
    accept: Accept = (),
) -> Game:
    """Read a game. Most options are for prize tables.

    - `game`: a built-in name, or a path to a slot, keno or plinko file, a prize table, lookup tables, or a Python
      model, which is run.
    - `total`: the weight of all outcomes, when only winners are listed.
    - `cost`: the price of a round, in the units of the payouts.
    - `decimal`: the decimal mark of the numbers, "." or ",".
    - `worksheet`: the sheet, the Markdown table or the JSON list to read, or a range of cells.
    - `columns`: the heading of a column, by its role.
    - `where`: a value by heading, which picks the rows that have it.
    - `rounded`: whether the chances are rounded, so that figures are `Bounds`.
    - `overlapping`: whether rows can win together, so that only the return and its shares exist.
    - `encoding`: that of the game's text files, such as "cp1251". Unicode and Windows-1252 need none.
    - `leave_out`: the rows that are no prizes, each by its label or as "row 7".
    - `accept`: the names of the doubts to accept, for a game of any kind.

    Raises `OddsError` for an unknown game, and for a file that is unreadable or can be read in two ways. The error
    has the place, and the option that would settle it. Raises `DoubtError` for a file that may hold a slip.

    >>> load("teen-patti").figures()["trail.count"]
    Fraction(52, 1)
    """
    path = as_path(game)
    options = {
        "total": total,
        "cost": cost,
        "decimal": decimal,
        "encoding": encoding,
        "worksheet": worksheet,
        "columns": columns,
        "where": where,
        "leave_out": leave_out,
        "rounded": rounded,
        "overlapping": overlapping,
    }
    with accepting(accept), working("Loading the game"):
        if path.suffix.lower() == ".py":
            return Library([path]).find(path.stem, Path(), options)
        name = os.fspath(game)
        if name in BUILT_IN and not isinstance(game, str):  # Path("poker") is a file, and not the built-in game.
            name = str(path.absolute())
        return Library().find(name, Path(), options)
