"""Slot files: TOML with a [slot] table of the keys of `Slot`."""

from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from typing import Any

from oddsverify.doubts import DoubtError, Note, announce, doubt, notes_about, unused
from oddsverify.errors import OddsError, check_known, errors_about
from oddsverify.games.game import Game
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.keys import BY_COUNT, GAME_KEYS, WAYS_TO_PAY, Keys, listed, mapping
from oddsverify.games.slots.mechanics.heights import read_heights
from oddsverify.games.slots.modes import MODE_KEYS, read_total_bet
from oddsverify.options import spelling, spelt
from oddsverify.readers.files import WINDOWS, digest
from oddsverify.readers.game_files import GameFile
from oddsverify.readers.prize_tables.reading import game_of
from oddsverify.readers.prize_tables.rows import PrizeRows
from oddsverify.readers.references import PRIZE_TABLE_SETTINGS, SETTINGS, Reference
from oddsverify.readers.slots.pay_tables import PayTable
from oddsverify.readers.slots.paylines import Paylines
from oddsverify.readers.slots.strips import StripTable, possible_symbols, strip_in_a_row
from oddsverify.readers.slots.table import KIND, SlotTable

_KEYS = (*MODE_KEYS, *GAME_KEYS, "hold", "limit", "accept")
# The keys beside "pays" that name symbols.
_ROLES = ("wilds", "scatters", "triggers", "mystery", "becomes", "multiplier_symbols", "sticky", "meter")
_LISTS = ("reels", "wilds", "expanding", "sticky")  # Of symbols.


def _as_text(symbol: Any) -> Any:
    """Give a symbol that TOML holds as a whole number as text, and any other value as it is."""
    return str(symbol) if type(symbol) is int else symbol


def _with_symbols_as_text(listing: Any) -> Any:
    """A list of symbols or of strips, with each number made text, as a symbol is in a table and as a key."""
    if not isinstance(listing, list):
        return listing
    return [list(map(_stop_as_text, entry)) if isinstance(entry, list) else _as_text(entry) for entry in listing]


def _stop_as_text(stop: Any) -> Any:
    """A stop with its symbol as text. The weight in [symbol, weight] stays a number."""
    if isinstance(stop, list) and stop:
        return [_as_text(stop[0]), *stop[1:]]
    return _as_text(stop)


def _symbols(keys: Mapping[str, Any], *names: str) -> set[str]:
    """The symbols that these keys name."""
    listings = (keys[key] for key in names if key != "meter" and isinstance(keys.get(key), (Mapping, list)))
    symbols = [symbol for listing in listings for symbol in listing]
    if "meter" in names and isinstance(keys.get("meter"), Mapping):
        symbols.append(keys["meter"].get("symbol"))
    return {symbol for symbol in symbols if isinstance(symbol, str)}


def _on_strips(reels: Any) -> set[str]:
    """The symbols of reels that are written out, or that have been read."""
    strips = [strip for strip in reels if isinstance(strip, list)] if isinstance(reels, list) else []
    stops = (stop[0] if isinstance(stop, (list, tuple)) and stop else stop for strip in strips for stop in strip)
    return {stop for stop in stops if isinstance(stop, str)}


class _SlotFile:
    """Reads the tables that a slot file names. It adds to that file's inputs and notes."""

    def __init__(self, game_file: GameFile) -> None:
        self._folder = game_file.path.parent
        self._encoding = game_file.encoding
        self._notes = game_file.notes
        self._tables: list[tuple[SlotTable, str]] = []  # Each with the name of its mode.
        self._pay_tables: list[PayTable] = []
        self._features_read: list[str] = []
        self._with_roles: set[str] = set()  # The symbols that have a role in some mode.
        self._inputs = game_file.inputs

    def keys(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """The keys of `Slot`, with the tables that they name in place of their names.

        Pay tables are converted to credits last, once the lines that may give the total bet have been read.
        """
        keys = self._mode(written, {})
        features = keys["features"] = dict(mapping(keys.get("features"), "features", "[slot.features.free]"))
        for name, feature in features.items():
            with errors_about(f"the feature {name!r}"):
                features[name] = self._feature(name, feature, keys)

        @cache
        def total_bet() -> Fraction:
            return read_total_bet(Keys({}).changed(keys, origin=""), keys.get("cost"))

        for pays in self._pay_tables:
            with self._reading(pays.table):
                pays.doubt_roles(self._with_roles)
                pays.convert_to_credits(total_bet)
        for table, _ in self._tables:
            for setting in sorted(table.reference.unused):
                problem = f"{setting} was not used, as the other settings settle that: leave it out"
                self._notes.append(unused(f"{table.reference.written}: {problem}"))
        return keys

    def reading(self) -> Iterator[str]:
        """Yield a sentence for each table, on how it was read."""
        for table, mode in self._tables:
            yield f"{table.reference.key.capitalize()}{mode and f' of {mode}'}: {'; '.join(table.clauses)}."
        yield from self._features_read

    def with_advice_on_encodings(self, note: Note) -> Note:
        """The same doubt, which offers `encoding` too if it is about a symbol whose letters may have been misread."""
        guessed = [table for table, _ in self._tables if table.is_encoding_guessed]
        has_odd_letters = not note.isascii() or "\\x" in note
        if note.doubt not in ("misspelt-symbol", "missing-symbol") or not guessed or not has_odd_letters:
            return note
        names = " and ".join(dict.fromkeys(table.reference.name for table in guessed))
        lines = " and ".join(str(table.reference.spelt("encoding", "NAME")) for table in guessed)
        advice = f"Or, if the code page of {names} is not {WINDOWS}, name it, such as cp932 or cp1251: {lines}"
        problem = note.removesuffix(f" [{note.doubt}]")
        stop = "" if problem.endswith("?") else "."
        return doubt(note.doubt, f"{problem}{stop} {advice}", option="encoding")

    @contextmanager
    def _reading(self, table: SlotTable) -> Iterator[SlotTable]:
        """Word remedies as lines of the slot file within the block, and keep the table's notes even if it fails."""
        try:
            with spelling(table.reference.spelt):
                yield table
        finally:
            self._notes += table.notes
            table.notes.clear()

    def _table(self, key: str, value: Any, mode: str) -> SlotTable | None:
        """Give the table that a key's value names, or None if the value is written out."""
        kind = "reels" if key == "strip" else key  # The strip of a top reel is a table of reels that has only one.
        reference = Reference.of(key, value, self._folder, SETTINGS[kind])
        if reference is None:
            return None
        with spelling(reference.spelt):
            table = SlotTable(reference, kind, self._encoding)
        self._inputs[reference.name] = digest(reference.path, KIND)
        self._tables.append((table, mode))
        return table

    def _mode(self, written: Mapping[str, Any], base: Mapping[str, Any], name: str = "") -> dict[str, Any]:
        """Give the keys that are `written` for one mode, with its tables read. It inherits the others from `base`.

        Its pay table and its reels each help to tell which cells of the other are symbols. So both are opened first;
        the pays are read with the help of the reels' raw cells, and then the reels with the help of the pays.
        """
        keys = {key: _with_symbols_as_text(value) if key in _LISTS else value for key, value in written.items()}
        if isinstance(meter := keys.get("meter"), Mapping):
            keys["meter"] = {key: _as_text(value) if key == "symbol" else value for key, value in meter.items()}
        rules = ChainMap(keys, dict(base), {"rows": 3})  # A slot has three rows unless it says otherwise.
        self._with_roles |= _symbols(keys, *_ROLES)
        pays_table = self._table("pays", keys.get("pays"), name)
        reels_table = self._table("reels", keys.get("reels"), name)
        lines_table = self._table("lines", keys.get("lines"), name)
        if pays_table:
            # A mode's own way to pay replaces the one that it would inherit, whichever key states that.
            paying = next((level for level in rules.maps if any(map(level.get, WAYS_TO_PAY))), {})
            by_count = any(map(paying.get, BY_COUNT))
            shown = possible_symbols(reels_table) if reels_table else _on_strips(rules["reels"])
            with self._reading(pays_table):
                pays = PayTable(pays_table, shown | _symbols(rules, *_ROLES), by_count)
                pays.doubt_scatters(_symbols(rules, "scatters"))
            self._pay_tables.append(pays)
            keys["pays"] = pays.pays
        known = _symbols(rules, "pays", *_ROLES) | _symbols(base, "pays", *_ROLES)
        if reels_table:
            with self._reading(reels_table):
                keys["reels"] = StripTable(reels_table, known).reels
        if isinstance(keys.get("top_reel"), Mapping):
            keys["top_reel"] = self._top_reel(keys["top_reel"], known | _on_strips(rules.get("reels")), name)
        if lines_table:
            heights = read_heights(rules["rows"], len(listed(rules["reels"], "reels", '[["A", "B"], ["B", "A"]]')))
            with self._reading(lines_table):
                # A reel's height may vary from spin to spin, and a line must fit the least.
                keys["lines"] = Paylines(lines_table, list(map(min, heights))).lines
        if isinstance(entries := keys.get("one_of"), list):
            for place, entry in enumerate(entries):
                if isinstance(entry, Mapping):
                    entries[place] = self._mode(entry, rules, f"entry {place + 1} of {name or 'one_of'}")
        return keys

    def _top_reel(self, written: Mapping[str, Any], known: Collection[str], mode: str) -> Mapping[str, Any]:
        """Give the key `top_reel` with its strip read. Raises `OddsError` for a table that is not one strip."""
        strip = written.get("strip")
        if isinstance(strip, list):
            return {**written, "strip": [_stop_as_text(stop) for stop in strip]}
        table = self._table("strip", strip, f"the top reel of {mode}" if mode else "the top reel")
        if table is None:
            return written
        with self._reading(table):
            if in_a_row := strip_in_a_row(table, known):
                return {**written, "strip": in_a_row}
            strip_table = StripTable(table, known)
            strips = strip_table.reels
            if strip_table.has_counts:
                raise table.grid.error(0, None, "it counts the symbols, but a top reel needs them in their order")
            if len(strips) > 1 and all(len(strip) == 1 for strip in strips):
                problem = "its strip seems to run along a row: give it a column, or a row with nothing but its stops"
                raise table.grid.error(0, None, problem)
            if len(strips) > 1:
                problem = f"it has {len(strips)} strips, but a top reel has one"
                raise table.grid.error(0, None, f"{problem}: name its column, as in {spelt('columns', ['HEADING'])}")
        return {**written, "strip": strips[0]}

    def _feature(self, name: str, written: Any, base: Mapping[str, Any]) -> Any:
        """Give a feature with its tables read. It is a prize table, a hold and win whose values may be one, or a mode.

        Any other value is given back as it is, for `Slot` to judge.
        """
        if reference := Reference.of(name, written, self._folder, PRIZE_TABLE_SETTINGS):
            return self._prize_table(name, reference)
        if not isinstance(written, Mapping):
            return written
        if not isinstance(written.get("hold"), Mapping):
            return self._mode(written, base, name)
        hold = dict(written["hold"])
        if type(hold.get("coin")) is int:
            hold["coin"] = str(hold["coin"])
        if reference := Reference.of("values", hold.get("values"), self._folder, PRIZE_TABLE_SETTINGS):
            hold["values"] = self._prize_table(name, reference)
        return {**written, "hold": hold}

    def _prize_table(self, name: str, reference: Reference) -> Game:
        """Give the game of the prize table that the feature of this `name` draws from, and keep its notes."""
        options = {"worksheet": reference.part, "encoding": self._encoding, **reference.settings}
        options["leave_out"] = reference.names("leave_out")
        if reference.part not in (None, options["worksheet"]):
            raise OddsError(f"{reference.written} and the key worksheet name different sheets: leave one out")
        with spelling(reference.spelt):
            prizes = game_of(PrizeRows(reference.path, options, is_feature=True))
        self._inputs[reference.name] = digest(reference.path, "a prize table")
        self._features_read.append(f"Feature {name}: {' '.join(prizes.provenance.reading)}")
        self._notes += notes_about(f"feature {name}", prizes.provenance.findings)
        return prizes


def read_slot(game_file: GameFile) -> Game:
    """The game under [slot]."""
    check_known("key", game_file.keys, _KEYS)
    if missing := [key for key in ("pays", "reels") if key not in game_file.keys]:
        raise OddsError(f'[slot] has no {missing[0]}: add a line like {missing[0]} = "{missing[0]}.csv"')
    file = _SlotFile(game_file)
    keys = file.keys(game_file.keys)
    try:
        slot = Slot(**keys, accept=game_file.accept)
    except DoubtError as error:
        announce(map(file.with_advice_on_encodings, error.doubts))
        raise
    game_file.reading.extend(file.reading())
    return slot
