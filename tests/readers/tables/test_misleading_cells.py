"""Cells that a person would not read as the program does."""

import datetime
import zipfile
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

import oddsverify as ov
from oddsverify.doubts import names_of
from oddsverify.readers.tables.formats import sources_of
from oddsverify.readers.tables.misleading_cells import misleading_cells

RTP = F(93, 100)
AWKWARD = Path(__file__).parents[1] / "awkward"


@pytest.fixture
def sheet():
    book = openpyxl.Workbook()
    for row in (["Prize", "Weight", "Payout"], ["none", 70, 0], ["small", 26, 2.5], ["big", 4, 7]):
        book.active.append(row)
    return book.active


def saved(sheet, *changes):
    """The sheet's workbook as a file, with each pair of old and new text changed in its XML."""
    sheet.parent.save("plain.xlsx")
    return rewritten("plain.xlsx", *changes)


def rewritten(path, *changes):
    with zipfile.ZipFile(path) as plain:
        parts = {name: plain.read(name).decode().replace(" />", "/>") for name in plain.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values()), old
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    with zipfile.ZipFile("book.xlsx", "w") as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return Path("book.xlsx")


def assert_doubted(path, name, literal=RTP):
    with pytest.raises(ov.DoubtError) as caught:
        ov.load(path)
    assert caught.value.names == (name,)
    assert ov.load(path, accept=name).figure("rtp") == literal


def doubts_of(path, rows, columns):
    return names_of(misleading_cells(sources_of(path, "a prize table", None)[0], rows, columns))


def rich(*runs):
    return CellRichText([run if isinstance(run, str) else TextBlock(InlineFont(**run[1]), run[0]) for run in runs])


RAISED = {"vertAlign": "superscript"}
STRUCK = {"strike": True}


@pytest.mark.parametrize(
    "change",
    [
        *(('<row r="4"', f'<row r="4" {how}') for how in ('hidden="1"', 'hidden="true" outlineLevel="1"', 'ht="0"')),
        *(
            ("<sheetData>", f'<cols><col min="3" max="16384" {how}/></cols><sheetData>')
            for how in ('hidden="1"', 'width="0"', 'width="0.1"')
        ),
        ('baseColWidth="8"', 'defaultColWidth="0"'),
    ],
)
def test_hidden_rows_and_columns(sheet, change):
    assert_doubted(saved(sheet, change), "hidden-cells")


def test_the_advice_on_a_hidden_row_works(sheet):
    sheet.append(["old", 1, 100])
    sheet.row_dimensions[5].hidden = True
    with pytest.raises(ov.DoubtError, match=r"leave_out=\['row 5'\]"):
        ov.load(saved(sheet))
    assert ov.load(saved(sheet), leave_out=["row 5"]).figure("rtp") == RTP


@pytest.mark.parametrize("value", [7, "7"])
def test_a_format_that_shows_nothing(sheet, value):
    sheet["C4"] = value
    sheet["C4"].number_format = ";;;"
    assert_doubted(saved(sheet), "hidden-cells")


@pytest.mark.parametrize("value", [7, "7", rich(("7", STRUCK)), rich(("was", STRUCK), " 7")])
def test_a_cell_that_is_struck_out(sheet, value):
    sheet["C4"] = value
    sheet["C4"].font = Font(strike=not isinstance(value, CellRichText))
    assert_doubted(saved(sheet), "struck-out")


def test_a_struck_label_withdraws_its_row_but_a_struck_remark_does_not(sheet):
    sheet["D4"] = "to be checked"
    sheet["D4"].font = Font(strike=True)
    assert ov.load(saved(sheet)).figure("rtp") == RTP
    sheet["A4"].font = Font(strike=True)
    assert_doubted(saved(sheet), "struck-out")


def conditionally(sheet, cells, **style):
    sheet.conditional_formatting.add(cells, Rule("expression", formula=["TRUE"], dxf=DifferentialStyle(**style)))


@pytest.mark.parametrize(
    ("cells", "style", "name"),
    [
        ("C4", {"font": Font(strike=True)}, "struck-out"),
        ("A4 F1:F9", {"font": Font(strike=True)}, "struck-out"),
        ("C2:C4", {"numFmt": NumberFormat(200, '0" to 1"')}, "unclear-unit"),
        ("C4", {"numFmt": NumberFormat(200, ";;;")}, "unclear-unit"),
    ],
)
def test_a_conditional_format_that_may_change_a_cell(sheet, cells, style, name):
    conditionally(sheet, cells, **style)
    assert_doubted(saved(sheet), name)


def test_a_conditional_format_that_holds_its_own_style(sheet):
    rule = "<x14:cfRule><x14:dxf><font><strike/></font></x14:dxf></x14:cfRule><xm:sqref>C:C</xm:sqref>"
    block = f'<x14:conditionalFormatting xmlns:x14="urn:x14" xmlns:xm="urn:xm">{rule}</x14:conditionalFormatting>'
    assert_doubted(saved(sheet, ("</worksheet>", f"<extLst><ext>{block}</ext></extLst></worksheet>")), "struck-out")


def test_harmless_conditional_formats_raise_no_doubt(sheet):
    conditionally(sheet, "A1:C4", font=Font(bold=True, color="FF0000", strike=False))
    conditionally(sheet, "A1:C9", numFmt=NumberFormat(200, "#,##0.00"))
    conditionally(sheet, "A9:C9 F1:F4", font=Font(strike=True))
    assert ov.load(saved(sheet)).figure("rtp") == RTP


def test_a_number_that_is_struck_out_beside_its_correction(sheet):
    sheet["C4"] = rich(("50", STRUCK), " 7")
    assert ov.load(saved(sheet)).figure("rtp") == RTP


@pytest.mark.parametrize("mark", [("1", RAISED), ("(a)", RAISED), ("1", {"vertAlign": "subscript"})])
def test_a_footnote_mark_is_no_digit(sheet, mark):
    sheet["C4"] = rich("7", mark)
    assert_doubted(saved(sheet), "footnote")


def test_a_footnote_mark_in_a_shared_string():
    marked = '<r><t>7</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>'
    assert doubts_of(rewritten(AWKWARD / "format-to-1.xlsx", ("<t>lose</t>", marked)), [2], [2]) == ("footnote",)


def test_a_power_of_ten_is_never_read_as_ten(sheet):
    sheet["C4"] = rich("10", ("3", RAISED))
    with pytest.raises(ov.OddsError, match="power of ten"):
        ov.load(saved(sheet), accept="footnote")


@pytest.mark.parametrize("number", [14, 20, 22, 27, 31, 36, 46, 50, 56, 58, 71, 81])
def test_a_date_in_a_built_in_format_is_no_number(sheet, number):
    sheet["C4"].number_format = "0.00"
    path = saved(sheet, ('<xf numFmtId="2"', f'<xf numFmtId="{number}"'))
    assert doubts_of(path, [4], [2]) == ("date-cell",)
    with pytest.raises(ov.OddsError, match="the date"):
        ov.load(path, accept="date-cell")


@pytest.mark.parametrize(
    ("value", "name"),
    [("#REF!", "error-value"), (datetime.date(2024, 5, 2), "date-cell"), ("b\ufffdg", "garbled-text")],
)
def test_a_flaw_counts_only_in_a_cell_that_is_used(sheet, value, name):
    sheet["A4"] = value
    path = saved(sheet)
    assert doubts_of(path, [2, 3, 4], [0, 1]) == (name,)
    assert doubts_of(path, [2, 3], [0, 1]) == doubts_of(path, [2, 3, 4], [1, 2]) == ()


def with_formula(sheet, calculation, *changes):
    sheet["C4"] = "=C3*2+2"
    sheet.parent.calculation = openpyxl.workbook.properties.CalcProperties(**{"fullCalcOnLoad": None} | calculation)
    return saved(sheet, ("<v/>", "<v>7</v>"), *changes)


@pytest.mark.parametrize(
    ("calculation", "changes"),
    [
        ({"fullCalcOnLoad": True}, []),
        ({"calcMode": "manual", "calcOnSave": False}, []),
        ({}, [("</sheetData>", '</sheetData><sheetCalcPr fullCalcOnLoad="1"/>')]),
    ],
)
def test_a_stale_formula(sheet, calculation, changes):
    assert_doubted(with_formula(sheet, calculation, *changes), "stale-formula")


@pytest.mark.parametrize("calculation", [{}, {"fullCalcOnLoad": False}, {"calcMode": "manual"}])
def test_a_formula_as_a_spreadsheet_saves_it(sheet, calculation):
    assert ov.load(with_formula(sheet, calculation)).figure("rtp") == RTP


def test_ordinary_styles_raise_no_doubt(sheet):
    sheet["A4"] = rich("1", ("st", RAISED), " prize", ("®", RAISED))
    sheet["B4"] = rich(("4", {"b": True, "strike": False, "vertAlign": "baseline"}))
    sheet["C4"].font = Font(strike=False)
    sheet["C2"].number_format = "0.0;-0.0;;@"
    sheet.row_dimensions.group(3, 4, hidden=False)
    sheet.row_dimensions[9].hidden = sheet.column_dimensions["F"].hidden = True
    sheet.auto_filter.ref = "A1:C4"
    path = saved(sheet, ('baseColWidth="8"', 'zeroHeight="1"'))
    assert (doubts_of(path, range(1, 5), range(3)), ov.load(path).figure("rtp")) == ((), RTP)


def test_a_workbook_in_the_strict_format():
    usual, strict = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
    path = rewritten(
        AWKWARD / "format-to-1.xlsx",
        (f"{usual}/spreadsheetml/2006/main", f"{strict}/spreadsheetml/main"),
        (f"{usual}/officeDocument/2006/relationships", f"{strict}/officeDocument/relationships"),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert ov.load(path).figure("rtp") == F(18, 19)


def test_a_zip_archive_that_is_no_workbook():
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ov.OddsError, match="not an xlsx workbook.*save it as xlsx"):
        ov.load("book.ods")


PAGE = "| Prize | Weight | Payout |\n|-|-|-|\n| none | 70 | 0 |\n| small | 26 | 2.5 |\n| big | 4 | {} |\n"


@pytest.mark.parametrize(
    ("cell", "after", "name"),
    [
        *((cell, "", "struck-out") for cell in ("~~7~~", "<s>7</s>", "<DEL class='a'>**7**</DEL>")),
        *((cell, "", "footnote") for cell in ("7<sup>1</sup>", "7[^1]", "**7**[^top]", "7<sup>[1](#note)</sup>")),
        ("7[^1]", "\n[^1]: Capped", "footnote"),
    ],
)
def test_a_markdown_page(save, cell, after, name):
    assert_doubted(save("a.md", PAGE.format(cell) + after), name)


def test_a_correction_on_a_markdown_page(save):
    assert ov.load(save("a.md", PAGE.format("~~50~~ 7"))).figure("rtp") == RTP


def test_a_markdown_row_is_as_short_as_it_was_written(save):
    (source,) = sources_of(save("a.md", "|A|B|C|\n|-|-|-|\n|a|1|\n|b|2||\nc | 3\n| |4| |"), "a prize table", None)
    assert [cells for _, cells in source.rows()][1:] == [["a", "1"], ["b", "2", ""], ["c", "3"], ["", "4", ""]]


def with_result(sheet, cell, formula, result, *changes):
    """The workbook with one formula, as a spreadsheet program saves it."""
    sheet[cell] = formula
    sheet.parent.calculation.fullCalcOnLoad = None
    return saved(sheet, ("<v/>", f"<v>{result}</v>"), *changes)


@pytest.mark.parametrize("result", ["7.333333333333333", "7.33333333333333"])
def test_a_quotient_is_read_exactly(sheet, result):
    assert ov.load(with_result(sheet, "C4", "=22/3", result)).figure("rtp") == F(65, 100) + F(4, 100) * F(22, 3)


@pytest.mark.parametrize("formula", ["=B3/3-B4/3", "=23/3"])
def test_any_other_cut_result_is_doubted_and_can_be_typed_as_text(sheet, formula):
    path = with_result(sheet, "C4", formula, "7.33333333333333")
    assert_doubted(path, "lost-digits", F(65, 100) + F(4, 100) * F("7.33333333333333"))
    sheet["C4"] = "22/3"
    assert ov.load(saved(sheet)).figure("rtp") == F(65, 100) + F(4, 100) * F(22, 3)


@pytest.mark.parametrize(("result", "meant"), [("7.0000000000000009", 7), ("7.00006103515625", 7 + F(1, 2**14))])
def test_a_result_that_lost_no_digits_is_not_doubted(sheet, result, meant):
    assert ov.load(with_result(sheet, "C4", "=D1", result)).figure("rtp") == F(65, 100) + F(4, 100) * meant


def test_a_cut_result_is_no_doubt_among_rounded_chances_or_in_a_log(sheet):
    sheet.delete_rows(1, 4)
    for row in (["Prize", "Probability", "Payout"], ["none", "2/3", 0], ["win", None, 3]):
        sheet.append(row)
    path = with_result(sheet, "B3", "=D1/3", "0.333333333333333")
    assert ov.judge(ov.load(path, rounded=True).figure("rtp"), "about 100%").holds
    sheet.delete_rows(1, 3)
    for row in (["round", "stake", "payout"], [1, 1, 0], [2, 1, None]):
        sheet.append(row)
    path = with_result(sheet, "C3", "=B3*7/3", "2.3333333333333335")
    assert ov.check_log(ov.Bet.from_multipliers([0, "7/3"]), path).holds


def test_formulas_that_were_saved_again_but_never_calculated(sheet):
    assert_doubted(with_result(sheet, "C4", "=B4+3", 0), "stale-formula", F(65, 100))
    sheet["C2"] = "=B4-4"
    calculated = with_result(sheet, "C4", "=B4+3", 0, ("B4+3</f><v>0", "B4+3</f><v>7"))
    assert ov.load(calculated).figure("rtp") == RTP
