"""A lookup table that comes without its index."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.printing import in_full, percent
from oddsverify.arithmetic.reading import positive
from oddsverify.errors import OddsError, error_at
from oddsverify.games.game import Assembled, Game
from oddsverify.options import spelt
from oddsverify.readers.files import digest, encoding_reading, opening
from oddsverify.readers.findings import Doubt, provenance_of
from oddsverify.readers.lookup_tables.totals import ModeTotals, read_table

_ROW = re.compile(r'"?\d[\d.e+]*"?(?: *[,;\t|] *"?\d[\d.e+]*"?){2}[,;\t| ]*', re.IGNORECASE)
_HEADER = re.compile(r'"?(?:id|sim|book)[\w "]*(?:[,;\t|][\w "]+){2}', re.IGNORECASE)


def _first_lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in opening(path, "a lookup table").split("\n")[:20] if line.strip(" ,;\t")]
    except OddsError:  # It is no text. Reading it as a prize table will say what it is.
        return []


def _bears_the_marks(table: ModeTotals, rtp: Fraction) -> bool:
    """Whether the ids count up, the payouts go in tens, and as hundredths they give a return that a game may have."""
    counts_up = table.ids[0] <= 1 and int(table.ids[-1] - table.ids[0]) + 1 == len(table.ids)
    return bool(counts_up) and not any(payout % 10 for payout in table.weights) and Fraction(1, 2) <= rtp <= 1


def read_lone_table(path: Path, options: Mapping[str, Any]) -> Game | None:
    """None if the file is not known for a lookup table, either by its name or by all the marks of one."""
    top = _first_lines(path)
    is_named = bool(re.match(r"look[ _-]?up[ _-]?table", path.name, re.IGNORECASE))
    has_header = is_named and bool(top) and bool(_HEADER.fullmatch(top[0]))
    rows = (re.split(r'[,;\t|][ "]*', line.strip('"')) for line in top)
    has_headings = any(sum(cell[:1].isalpha() for cell in cells) > 1 for cells in rows)
    is_certain = is_named and not has_headings and any(map(_ROW.fullmatch, top)) and "columns" not in options
    if others := sorted(options.keys() - {"cost"}):
        if is_certain:
            raise error_at(path, f"it is a lookup table, so it takes no {' or '.join(map(spelt, others))}")
        return None
    if not is_certain and not (top[has_header:] and _ROW.fullmatch(top[has_header])):
        return None
    cost = positive(options.get("cost", 1), "the cost")
    try:
        table, findings = read_table(path, keep_payouts=False)
    except OddsError:
        if is_certain or (has_header and path.name.startswith("lookUpTable")):
            raise
        return None
    bet = table.bet(cost)
    # With a header it may be a prize table, whose payouts as hundredths would return next to nothing.
    if (has_header and bet.rtp < Fraction(1, 10)) or not (is_named or _bears_the_marks(table, bet.rtp)):
        return None
    if not is_named:
        advice = f"if its payouts are not in hundredths, give {spelt('columns', {'weight': 'B', 'payout': 'C'})}"
        problem = "it has no header, and all the marks of a lookup table, so it was read as one"
        findings.append(Doubt(f"{problem}: {advice}; if they are, start its name with lookUpTable"))
    if bet.rtp > 1:
        advice = f"if a round costs more than {in_full(cost)}, give {spelt('cost')}"
        finding = f"the return is {percent(bet.rtp)}, above 100%: {advice}"
        findings.append(finding if "cost" in options else Doubt(finding))  # A mode's cost stands only in the index.
    reading = (
        f"Rows: all {len(table.ids):,} of {path.name}, as a lookup table.",
        f"Odds: column B, as weights out of {table.weights.total():,}.",
        f"Payouts: column C, as gross, in hundredths of the base stake. A round costs {in_full(cost)}.",
        *encoding_reading(path, "a lookup table"),
    )
    provenance = provenance_of({path.name: digest(path, "a lookup table")}, findings, reading)
    assumed = ["The rows exclude each other: a round ends in exactly one of them."]
    return Assembled(path.stem, {"base": bet}, {}, sole=True, provenance=provenance, assumes=assumed)
