"""Slot files: TOML with a [slot] table of the keys of `Slot`."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, about, error_at, short_repr, unknown
from oddsverify.games.game import Game
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.keys import GAME_KEYS, check_keys, mapping
from oddsverify.games.slots.mechanics.heights import read_heights
from oddsverify.games.slots.modes import MODE_KEYS
from oddsverify.options import spelling
from oddsverify.readers.claims import READING
from oddsverify.readers.files import WINDOWS, digest, encoding_of, encoding_reading, read_text
from oddsverify.readers.findings import Doubt, prefixed, provenance_of
from oddsverify.readers.prize_tables.reading import read_prize_table
from oddsverify.readers.slots import pay_tables, paylines, strips
from oddsverify.readers.slots.references import KIND, Reference
from oddsverify.readers.toml import parsed_toml

FORMAT = 1
_TOP_KEYS = ("format", "name", "slot")
_KEYS = (*MODE_KEYS, *GAME_KEYS, "hold", "limit")
# The keys beside "pays" that name symbols.
_ROLES = ("wilds", "scatters", "triggers", "mystery", "becomes", "multiplier_symbols", "sticky")
_OF_A_BONUS = tuple(key for key in READING if key not in ("cost", "rounded", "overlapping"))


def _as_text(symbol: Any) -> Any:
    """A symbol is text in a table and as a key, so one that is written as a number is made text too."""
    return str(symbol) if type(symbol) is int else symbol


def _with_symbols_as_text(keys: Mapping[str, Any]) -> dict[str, Any]:
    def stop(given: Any) -> Any:
        return [_as_text(given[0]), *given[1:]] if isinstance(given, list) and given else _as_text(given)

    read = dict(keys)
    for key in ("wilds", "expanding", "sticky"):
        if isinstance(read.get(key), list):
            read[key] = list(map(_as_text, read[key]))
    if isinstance(reels := read.get("reels"), list):
        read["reels"] = [list(map(stop, strip)) if isinstance(strip, list) else strip for strip in reels]
    return read


def _symbols(keys: Mapping[str, Any], names: Iterable[str]) -> Iterator[str]:
    for key in names:
        if isinstance(keys.get(key), (Mapping, list)):
            yield from (symbol for symbol in keys[key] if isinstance(symbol, str))


def _on_strips(reels: Any) -> set[str]:
    """The symbols of reels that are written out, or that have been read."""
    strips = [strip for strip in reels if isinstance(strip, list)] if isinstance(reels, list) else []
    stops = (stop[0] if isinstance(stop, (list, tuple)) and stop else stop for strip in strips for stop in strip)
    return {stop for stop in stops if isinstance(stop, str)}


class _SlotFile:
    """Reads the tables that a slot file names, and keeps their `inputs`, `reading` and `findings`."""

    def __init__(self, path: Path) -> None:
        self._folder, self.inputs = path.parent, {path.name: digest(path, KIND)}
        self.reading = encoding_reading(path, KIND)
        self.findings: list[str] = []
        self._not_unicode = [path.name] if encoding_of(path, KIND) == WINDOWS else []

    def _note(self, table: Reference, mode: str, reading: str, doubts: Iterable[Doubt]) -> None:
        self.inputs[table.name] = digest(table.path, KIND)
        subject = f"{table.key.capitalize()} of {mode}" if mode else table.key.capitalize()
        self.reading.append(f"{subject}: {reading}")
        rows = (number for number, cells in table.rows if any(cells))
        columns = {at for _, cells in table.rows for at, cell in enumerate(cells) if cell}
        self.findings += [*doubts, *table.grid().hidden_doubts(rows, sorted(columns))]
        if table.source.encoding == WINDOWS and table.name not in self._not_unicode:
            self._not_unicode.append(table.name)

    def _check_encodings(self, known: set[str], shown: set[str]) -> None:
        """A symbol that was decoded wrongly in one file no longer matches itself in another."""
        unmatched = sorted(symbol for symbol in known ^ shown if not symbol.isascii())
        if self._not_unicode and unmatched and known - shown:
            problem = f"{' and '.join(self._not_unicode)} had to be read as {WINDOWS}"
            symbols = f"some symbols match no others, such as {short_repr(unmatched[0])}"
            self.findings.append(Doubt(f"{problem}, and {symbols}: save every file as UTF-8"))

    def mode(self, written: Mapping[str, Any], base: Mapping[str, Any], name: str = "") -> dict[str, Any]:
        """A mode's own keys, with the tables that they name in place of their names."""
        keys = _with_symbols_as_text(written)
        rules = ChainMap(keys, dict(base), {"rows": 3})
        reels_table = Reference.of("reels", keys.get("reels"), self._folder, strips.SETTINGS)
        if table := Reference.of("pays", keys.get("pays"), self._folder, pay_tables.SETTINGS):
            shown = strips.possible_symbols(reels_table) if reels_table else _on_strips(rules["reels"])
            with spelling(table.speller):
                pays = pay_tables.PayTable(table, {*shown, *_symbols(rules, _ROLES)})
            keys["pays"] = pays.pays
            self._note(table, name, pays.reading(), pays.doubts(set(_symbols(rules, ["scatters"]))))
        known = set(_symbols(rules, ["pays", *_ROLES]))
        if reels_table:
            reels = strips.Strips(reels_table, {*known, *_symbols(base, ["pays", *_ROLES])})
            keys["reels"] = reels.reels
            self._note(reels_table, name, reels.reading(), reels.doubts)
        if table or reels_table:
            self._check_encodings(known, _on_strips(rules["reels"]))
        table = Reference.of("lines", keys.get("lines"), self._folder, paylines.SETTINGS)
        if table and isinstance(rules["reels"], list):
            heights = read_heights(rules["rows"], len(rules["reels"]))
            lines = paylines.Paylines(table, list(map(min, heights)))
            keys["lines"] = lines.lines
            self._note(table, name, lines.reading(), lines.doubts)
        if isinstance(entries := keys.get("one_of"), list):
            keys["one_of"] = [
                self.mode(entry, rules, f"entry {at} of {name or 'one_of'}") if isinstance(entry, Mapping) else entry
                for at, entry in enumerate(entries, start=1)
            ]
        return keys

    def feature(self, name: str, written: Any, base: Mapping[str, Any]) -> Any:
        if table := Reference.of(name, written, self._folder, _OF_A_BONUS):
            return self._prize_table(name, table)
        if not isinstance(written, Mapping):
            return written
        if not isinstance(hold := written.get("hold"), Mapping):
            return self.mode(written, base, name)
        read = {key: _as_text(value) if key == "coin" else value for key, value in hold.items()}
        if table := Reference.of("values", read.get("values"), self._folder, _OF_A_BONUS):
            read["values"] = self._prize_table(name, table)
        return {**written, "hold": read}

    def _prize_table(self, name: str, table: Reference) -> Game:
        options = {"worksheet": table.worksheet, **table.settings}
        if table.worksheet not in (None, options["worksheet"]):
            problem = f"{table.written} and the key worksheet name different sheets, and the key's was read"
            self.findings.append(Doubt(f"feature {name}: {problem}: leave one out"))
        with spelling(table.speller):
            bonus = read_prize_table(table.path, options, is_bonus=True)
        self.inputs[table.name] = digest(table.path, "a prize table")
        self.reading.append(f"Feature {name}: {' '.join(bonus.provenance.reading)}")
        findings = (Doubt(finding) if finding in bonus.warnings else finding for finding in bonus.findings)
        self.findings += prefixed(f"feature {name}", findings)
        return bonus


def _slot_table(document: Mapping[str, Any]) -> Mapping[str, Any]:
    if (version := document.get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        problem = f"this version reads slot files of format {FORMAT}, not {short_repr(version)}"
        raise OddsError(f"{problem}: upgrade oddsverify")
    if "slot" not in document:
        advice = "it is a claims file, so audit it" if "claims" in document else "put the slot's keys under [slot]"
        raise OddsError(f"it has no [slot] table: {advice}")
    if strange := [key for key in document if key not in _TOP_KEYS]:
        raise OddsError(f"{unknown('key', strange[0], _TOP_KEYS)} (the slot's keys go under [slot])")
    keys = mapping(document["slot"], "slot", "[slot]")
    check_keys(keys, _KEYS)
    if missing := [key for key in ("pays", "reels") if key not in keys]:
        raise OddsError(f'[slot] has no {missing[0]}: add a line like {missing[0]} = "{missing[0]}.csv"')
    return keys


def read_slot(path: Path) -> Game:
    document, file = parsed_toml(path, read_text(path)), _SlotFile(path)
    try:
        keys = file.mode(_slot_table(document), {})
        features = {}
        for name, written in mapping(keys.get("features"), "features", "[slot.features.free]").items():
            try:
                features[name] = file.feature(name, written, keys)
            except OddsError as error:
                raise about(f"the feature {name!r}", error) from None
        keys["features"] = features
        slot = Slot(**keys)
    except OddsError as error:
        raise error_at(path, error) from None
    slot.name = str(document.get("name") or (path.resolve().parent.name if path.stem == "slot" else path.stem))
    slot.provenance = provenance_of(file.inputs, file.findings, file.reading)
    return slot
