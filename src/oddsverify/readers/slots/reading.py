"""Slot files: TOML with a [slot] table of the keys of `Slot`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, about, error_at, short_repr, unknown
from oddsverify.games.game import Game, Provenance
from oddsverify.games.slots.game import Slot
from oddsverify.games.slots.keys import GAME_KEYS, MODE_KEYS, mapping, read_heights
from oddsverify.options import spelling
from oddsverify.readers.claims import READING
from oddsverify.readers.files import digest, read_text
from oddsverify.readers.prize_tables.reading import read_prize_table
from oddsverify.readers.slots import pay_tables, paylines, strips
from oddsverify.readers.slots.references import KIND, Reference
from oddsverify.readers.toml import parsed_toml

FORMAT = 1
_KEYS = (*MODE_KEYS, *GAME_KEYS, "limit")
_OF_A_BONUS = tuple(key for key in READING if key not in ("cost", "rounded", "overlapping"))


def _as_text(symbol: Any) -> Any:
    """A symbol is text in a table and as a key, so one that is written as a number is made text too."""
    return str(symbol) if type(symbol) is int else symbol


def _with_symbols_as_text(keys: Mapping[str, Any]) -> dict[str, Any]:
    def stop(given: Any) -> Any:
        return [_as_text(given[0]), *given[1:]] if isinstance(given, list) and given else _as_text(given)

    read = dict(keys)
    for key in ("wilds", "expanding"):
        if isinstance(read.get(key), list):
            read[key] = list(map(_as_text, read[key]))
    if isinstance(reels := read.get("reels"), list):
        read["reels"] = [list(map(stop, strip)) if isinstance(strip, list) else strip for strip in reels]
    return read


def _symbols(keys: Mapping[str, Any]) -> Iterator[str]:
    for key in ("pays", "wilds", "scatters", "triggers"):
        if isinstance(keys.get(key), (Mapping, list)):
            yield from (symbol for symbol in keys[key] if isinstance(symbol, str))


class _SlotFile:
    def __init__(self, path: Path) -> None:
        self._folder, self._inputs = path.parent, {path.name: digest(path, KIND)}
        self._reading: list[str] = []
        self._findings: list[str] = []

    def provenance(self) -> Provenance:
        return Provenance(self._inputs, tuple(self._findings), reading=tuple(self._reading))

    def _note(self, table: Reference, mode: str, reading: str) -> None:
        self._inputs[table.name] = digest(table.path, KIND)
        self._reading.append(f"{table.key.capitalize()}{mode}: {reading}")
        hidden = table.source.hidden()
        rows = [number for number, cells in table.rows if number in hidden.rows and any(cells)]
        columns = [at for at in range(len(table.rows[0][1])) if at in hidden.columns]
        if rows or columns:
            self._findings.append(
                f"{table.written} has {len(rows)} hidden row(s) and {len(columns)} hidden column(s), which were read"
            )

    def mode(self, written: Mapping[str, Any], base: Mapping[str, Any], name: str = "") -> dict[str, Any]:
        """A mode's own keys, with the tables that they name in place of their names."""
        keys, of_mode = _with_symbols_as_text(written), f" of {name}" * bool(name)
        if table := Reference.of("pays", keys.get("pays"), self._folder, pay_tables.SETTINGS):
            with spelling(table.speller):
                pays = pay_tables.PayTable(table)
            keys["pays"] = pays.pays
            self._note(table, of_mode, pays.reading())
        if table := Reference.of("reels", keys.get("reels"), self._folder, strips.SETTINGS):
            reels = strips.Strips(table, {*_symbols(base), *_symbols(keys)})
            keys["reels"] = reels.reels
            self._note(table, of_mode, reels.reading())
        screen = {"rows": 3, **base, **keys}
        table = Reference.of("lines", keys.get("lines"), self._folder, paylines.SETTINGS)
        if table and isinstance(screen["reels"], list):
            lines = paylines.Paylines(table, list(map(min, read_heights(screen["rows"], len(screen["reels"])))))
            keys["lines"] = lines.lines
            self._note(table, of_mode, lines.reading())
        return keys

    def feature(self, name: str, written: Any, base: Mapping[str, Any]) -> Any:
        if not (table := Reference.of(name, written, self._folder, _OF_A_BONUS)):
            return self.mode(written, base, name) if isinstance(written, Mapping) else written
        with spelling(table.speller):
            bonus = read_prize_table(table.path, **{"worksheet": table.worksheet, **table.settings})
        self._inputs[table.name] = digest(table.path, "a prize table")
        reading = (
            " ".join(bonus.provenance.reading).replace("base stakes", "total bets").replace(" A round costs 1.", "")
        )
        self._reading.append(f"Feature {name}: {reading}")
        # A bonus is free, so it may well pay every time, and more than one bet.
        odd = (one for one in bonus.findings if not one.startswith(("no row loses", "the return is")))
        self._findings += (f"feature {name}: {finding}" for finding in odd)
        return bonus


def _slot_table(document: Mapping[str, Any]) -> Mapping[str, Any]:
    if (version := document.get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        raise OddsError(
            f"this version reads slot files of format {FORMAT}, not {short_repr(version)}: upgrade oddsverify"
        )
    if "slot" not in document:
        advice = "it is a claims file, so audit it" if "claims" in document else "put the slot's keys under [slot]"
        raise OddsError(f"it has no [slot] table: {advice}")
    for key in document.keys() - {"format", "name", "slot"}:
        raise OddsError(f"{unknown('key', key, ('format', 'name', 'slot'))} (the slot's keys go under [slot])")
    keys = mapping(document["slot"], "slot", "[slot]")
    for key in keys:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    for key in sorted({"reels", "pays"} - keys.keys()):
        raise OddsError(f'[slot] has no {key}: add a line like {key} = "{key}.csv"')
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
    slot.provenance = file.provenance()
    return slot
