"""A table that a slot file names, and its cells."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from oddsverify.errors import OddsError, error_at, short_repr, unknown
from oddsverify.readers.files import as_path
from oddsverify.readers.findings import Doubt
from oddsverify.readers.slots.labels import as_symbol
from oddsverify.readers.tables.formats import sources_of
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headers import top_of
from oddsverify.readers.tables.sources import Row, Source, Unreadable
from oddsverify.readers.toml import toml_line

KIND = "a text file"  # Whose limit on size holds.


@dataclass(frozen=True)
class Reference:
    """The `key` of a slot file names a table as `written`, with `settings` that say how to read it."""

    key: str
    written: str
    settings: Mapping[str, Any]
    folder: Path

    @staticmethod
    def of(key: str, value: Any, folder: Path, allowed: Collection[str]) -> "Reference | None":
        """None if the value is the table itself."""
        settings = {"file": value} if isinstance(value, str) else dict(value) if isinstance(value, Mapping) else {}
        if not isinstance(written := settings.pop("file", None), str):
            return None
        if strange := [name for name in settings if name not in allowed]:
            raise unknown(f"key of {key}", strange[0], ["file", *allowed])
        return Reference(key, written, settings, folder)

    @property
    def name(self) -> str:
        """The file, without the worksheet."""
        name = self.written.replace("\\", "/")
        return name if "#" not in name or (self.folder / as_path(name)).exists() else name.partition("#")[0]

    @property
    def path(self) -> Path:
        return self.folder / as_path(self.name)

    @property
    def worksheet(self) -> str | None:
        return self.written[len(self.name) + 1 :] or None

    def setting(self, name: str, choices: tuple[Any, ...] = (True, False)) -> Any:
        value = self.settings.get(name)
        if value is not None and not any(value == one and type(value) is type(one) for one in choices):
            listed = " or ".join(map(json.dumps, choices))
            raise OddsError(f"the key {name} of {self.key} is {listed}, not {short_repr(value)}")
        return value

    def texts(self, name: str) -> list[str]:
        """A setting that names cells by what they hold: one, or a list. A number stands for its digits."""
        value = self.settings.get(name, [])
        values = value if isinstance(value, list) else [value]
        if not all(type(one) in (str, int) for one in values):
            raise OddsError(f"the key {name} of {self.key} is a cell's text, or a list, not {short_repr(value)}")
        return [as_symbol(str(one).strip()) for one in values]

    def spelt(self, name: str, value: Any) -> str:
        """The line of the slot file, with one more setting."""
        return toml_line(self.key, {"file": self.written, **self.settings, name: value})

    def speller(self, name: str, value: Any) -> str | None:
        if name == "worksheet" and value is not None:
            return toml_line(self.key, f"{self.name}#{value}")
        return f"the key {name} beside the file's name" if value is None else self.spelt(name, value)

    @cached_property
    def source(self) -> Source:
        sources = sources_of(self.path, KIND, self.worksheet)
        tops = [top_of(source) for source in sources if self.worksheet or not source.is_hidden]
        if sources[0].delimiter:
            return max(tops, key=lambda top: sum(len(cells) > 1 for _, cells in top.rows)).source
        filled = [top.source for top in tops if top.rows or top.error]
        if len(filled) > 1:
            names = [source.names[0] for source in filled]
            advice = f"pick one, as with {self.speller('worksheet', names[0])}"
            raise error_at(self.path, f"it has the {filled[0].noun}s {', '.join(map(short_repr, names))}: {advice}")
        if not filled:
            raise error_at(self.path, "it shows nothing")
        return filled[0]

    @cached_property
    def rows(self) -> list[Row]:
        """All equally wide, without the empty rows above them."""
        source = self.source
        rows = list(source.rows())
        last_merged = max((block.last_row for blocks in source.looks().merged.values() for block in blocks), default=0)
        rows += [(number, []) for number in range(len(rows) + 1, last_merged + 1)]  # A file may leave these out.
        if source.delimiter and not any(cells for _, cells in rows[1::2]):  # It was saved with doubled line ends.
            rows = rows[::2]
        rows = [row for row in rows if row[1][:1] != ["sep="]]
        filled = [at for at, (_, cells) in enumerate(rows) if any(cells)]
        if not filled:
            raise error_at(source.place, "it is empty")
        width = max(at for _, cells in rows for at, cell in enumerate(cells) if cell) + 1
        for number, cells in rows:
            for at, cell in enumerate(cells):
                if isinstance(cell, Unreadable):
                    raise self.error(number, at, cell.why)
        return [(number, (cells + [""] * width)[:width]) for number, cells in rows[filled[0] :]]

    def grid(self, header: Row = (0, [])) -> Grid:
        return Grid(self.source, header, is_named=bool(self.worksheet))

    def error(self, row: int, column: int | None, problem: str | OddsError, option: str | None = None) -> OddsError:
        return self.grid().error(row, column, problem, option)

    def _advice(self, name: str, choices: Mapping[Any, str]) -> str:
        return "write " + ", or ".join(f"{self.spelt(name, value)} if {when}" for value, when in choices.items())

    def unclear(self, row: int, problem: str, name: str, choices: Mapping[Any, str]) -> OddsError:
        """An error that names the setting, and says when each of its values is right."""
        return self.error(row, None, f"{problem}: {self._advice(name, choices)}", name)

    def doubt(self, problem: str, name: str, choices: Mapping[Any, str]) -> Doubt:
        """The same, as a warning."""
        return Doubt(f"{self.written}: {problem}: {self._advice(name, choices)}")
