"""Opening an xlsx workbook, and the layout of its sheets.

openpyxl reads the list of sheets, the shared strings and the styles. A sheet's own XML is streamed here and in
`worksheet_cells`, since openpyxl's streaming drops what is hidden or merged, and the styles inside a cell's text.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from oddsverify.errors import OddsError, Place, error_at, optional
from oddsverify.readers.files import LIMITS, open_bytes, scaled, too_large
from oddsverify.readers.tables.conditional_formats import ConditionalFormat, conditional_formats
from oddsverify.readers.tables.sources import Merged, Rows, SheetLayout, Source
from oddsverify.readers.tables.worksheet_cells import MAX_COLUMNS, MAX_ROWS, CellReader, has_formula_results

_YES = ("1", "true")
_NO = ("0", "false")
_STYLES = "xl/styles.xml"
_LEAST_HEIGHT = 2  # In points. Nobody can read a lower row.
_LEAST_WIDTH = 0.5  # In characters.
# The Strict format has the same parts as the usual one, under other namespaces.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    _STRICT + b"officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
    _STRICT + b"drawingml/": b"http://schemas.openxmlformats.org/drawingml/2006/",
}


def _in_usual_format(archive: ZipFile) -> IO[bytes]:
    """A copy in memory of a workbook in the Strict format, which openpyxl does not know."""
    copy = io.BytesIO()
    with ZipFile(copy, "w") as usual:
        for name in archive.namelist():
            part = archive.read(name)
            for strict, namespace in _USUAL_NAMESPACES.items():
                part = part.replace(strict, namespace)
            usual.writestr(name, part)
    return copy


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[IO[bytes]]:
    """The bytes of a workbook in the usual format. Whatever fails in reading them is reported as damage."""
    with open_bytes(path, kind) as stream:
        try:
            archive = ZipFile(stream)
            unpacked = sum(part.file_size for part in archive.infolist())
            if unpacked > (limit := scaled(LIMITS["an unpacked workbook"])):
                raise too_large(path, f"a workbook that unpacks to {unpacked:,} bytes", limit)
            names = archive.namelist()
            if "[Content_Types].xml" not in names or "xl/workbook.bin" in names:
                problem = "it is a zip archive or another kind of spreadsheet, and not an xlsx workbook"
                raise error_at(path, f"{problem}: unpack it, or save it as xlsx or CSV")
            is_strict = "_rels/.rels" in names and _STRICT in archive.read("_rels/.rels")
            yield _in_usual_format(archive) if is_strict else stream
        except OddsError:
            raise
        except Exception as error:  # openpyxl lets errors of many kinds out of a damaged file.
            raise error_at(path, f"it is not a sound xlsx workbook ({error})") from None


def _is_uncalculated(settings: dict[str, str]) -> bool:
    """Whether the settings for calculation say that the saved results of formulas may be out of date."""
    is_saved_as_it_was = settings.get("calcMode") == "manual" and settings.get("calcOnSave") in _NO
    return settings.get("fullCalcOnLoad") in _YES or settings.get("calcCompleted") in _NO or is_saved_as_it_was


class _SheetSettings:
    """What a sheet's XML says around its cells: its `layout`, and whether it `is_uncalculated`.

    If it `has_conditional_formats`, those are read in a pass of their own.
    """

    def __init__(self, path: Path, kind: str, part: str) -> None:
        self.layout = SheetLayout()
        self.is_uncalculated = False
        self.has_conditional_formats = False
        self._row = 0
        with _opened(path, kind) as stream, ZipFile(stream).open(part) as sheet:
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._note
            parser.ParseFile(sheet)

    def _note(self, tag: str, attributes: dict[str, str]) -> None:
        """Take from one element of the sheet's XML what it says of hidden or merged cells, or of calculation."""
        match tag.rpartition(":")[2]:
            case "row":
                self._row = int(float(attributes.get("r", self._row + 1)))
                if attributes.get("hidden") in _YES or float(attributes.get("ht", "inf")) < _LEAST_HEIGHT:
                    self.layout.hidden_rows.add(self._row)
            case "sheetFormatPr" if float(attributes.get("defaultColWidth", "inf")) == 0:
                self.layout.hidden_columns.update(range(MAX_COLUMNS))
            case "col" if "min" in attributes:
                columns = range(int(attributes["min"]) - 1, min(int(attributes["max"]), MAX_COLUMNS))
                if attributes.get("hidden") in _YES or float(attributes.get("width", "inf")) < _LEAST_WIDTH:
                    self.layout.hidden_columns.update(columns)
                else:
                    self.layout.hidden_columns.difference_update(columns)
            case "mergeCell":
                self._merge(attributes["ref"])
            case "conditionalFormatting":
                self.has_conditional_formats = True
            case "sheetCalcPr":
                self.is_uncalculated = _is_uncalculated(attributes)

    def _merge(self, corners: str) -> None:
        from openpyxl.worksheet.cell_range import CellRange

        block = CellRange(corners)
        covered = Merged(range(block.min_col - 1, block.max_col), block.max_row)
        self.layout.merged.setdefault(block.min_row, []).append(covered)


def _source(path: Path, kind: str, sheet: Any, part: str, strings: list[Any], is_uncalculated: bool) -> Source:
    """The source of one of openpyxl's sheets, whose XML is in this `part` of the archive."""
    place = Place(path, worksheet=sheet.title)
    layout = cache(partial(_SheetSettings, path, kind, part))

    @cache
    def has_results() -> bool:
        with _opened(path, kind) as stream, ZipFile(stream).open(part) as xml:
            return has_formula_results(xml)

    @cache
    def conditionals() -> list[ConditionalFormat]:
        if not layout().has_conditional_formats:
            return []
        with _opened(path, kind) as stream, ZipFile(stream) as archive, archive.open(part) as xml:
            styles = []
            if _STYLES in archive.namelist():
                styles = ElementTree.fromstring(archive.read(_STYLES)).findall("{*}dxfs/{*}dxf")
            return list(conditional_formats(xml, styles, MAX_ROWS, MAX_COLUMNS))

    def rows() -> Rows:
        cells = CellReader(sheet, strings, is_uncalculated or layout().is_uncalculated, has_results, conditionals())
        with _opened(path, kind) as stream, ZipFile(stream).open(part) as xml:
            yield from cells.rows(xml)

    return Source(
        place,
        rows,
        noun="sheet",
        names=(sheet.title,),
        is_hidden=sheet.sheet_state != "visible",
        is_styled=True,
        sheet_layout=lambda: layout().layout,
    )


def workbook_sources(path: Path, kind: str) -> list[Source]:
    """A source for each worksheet."""
    excel = optional("openpyxl", "files", "reading a workbook").reader.excel
    with _opened(path, kind) as stream:
        reader = excel.ExcelReader(stream, read_only=True, rich_text=True, keep_links=False)
        with warnings.catch_warnings(action="ignore"):  # They are about extensions, which we don't read.
            reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        # openpyxl takes a workbook that is silent on this to ask for recalculation.
        book = ElementTree.fromstring(reader.archive.read(reader.parser.workbook_part_name))
        is_uncalculated = any(_is_uncalculated(settings.attrib) for settings in book.iterfind("{*}calcPr"))
        return [
            _source(path, kind, sheet, parts[sheet.title], reader.shared_strings, is_uncalculated)
            for sheet in reader.wb.worksheets
        ]
