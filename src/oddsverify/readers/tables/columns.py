"""Finding a table's columns by their usual names."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.options import spelt
from oddsverify.readers.tables.cells import bare
from oddsverify.readers.tables.grids import Grid, letters

# Words that only say in what unit a column is written.
_UNITS = re.compile(
    r"\([^)]*\)|\[[^]]*\]|\b(?:in )?(?:percent|pct|usd|eur|gbp|inr|bdt|coins|credits)$"
    r"|\b(?:1|one) in(?: [nx])?$|\b(?:to|for) (?:1|one)$|(?<=.) x(?: bet| stake)?$"
)
_MAY_HEAD_WORDS = ("prize", "prizes", "win", "wins", "award", "reward")


@lru_cache(maxsize=1024)
def words(text: str) -> str:
    """Text as bare lower-case words: no accents, signs or punctuation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    letters_only = "".join(
        char for char in unicodedata.normalize("NFKD", spaced) if unicodedata.category(char) not in ("Mn", "Cf")
    )
    return " ".join(re.sub(r"[^\w()\[\]]|_", " ", letters_only.casefold()).split())


def _name(heading: str) -> str:
    full = words(heading[:200])
    return (_UNITS.sub("", _UNITS.sub("", full).strip()).strip() or full).replace(" ", "")


@dataclass(frozen=True)
class Columns:
    """`usual` gives each role's names in tiers, surest first. `chosen` are the user's own headings by role."""

    usual: Mapping[str, Sequence[str]]
    chosen: Mapping[str, str]

    def __post_init__(self) -> None:
        if not isinstance(self.chosen, Mapping) or not all(isinstance(name, str) for name in self.chosen.values()):
            raise OddsError(
                f"columns maps a role to a heading, like {{'payout': 'Win'}}, not {short_repr(self.chosen)}"
            )
        for role in self.chosen:
            if role not in self.usual:
                raise unknown("column role", role, self.usual)

    def candidates(self, header: Sequence[str], wordy: Container[int] = ()) -> dict[str, list[int]]:
        """Each role's equally good columns. A column has one role, and a `wordy` one is no payout."""
        found = {}
        for role, heading in self.chosen.items():
            # Failing a heading of that name, a column's letter will do: two columns may have the same heading.
            found[role] = [at for at, cell in enumerate(header) if cell.casefold() == heading.strip().casefold()] or [
                at for at, cell in enumerate(header) if letters(at) == heading and cell and not cell[0].isdigit()
            ]
        names = [_name(cell) for cell in header]
        for role, tiers in self.usual.items():
            for tier in tiers:
                if role not in self.chosen and not found.get(role):
                    taken = {at for places in found.values() for at in places}
                    known = tier.split()
                    found[role] = [
                        at
                        for at, name in enumerate(names)
                        if name in known and at not in taken and not (role == "payout" and at in wordy)
                    ]
        return {role: places for role, places in found.items() if places}

    def fits(self, header: Sequence[str], *needs: set[str]) -> bool:
        """Whether the header has every chosen column, and for each need one of its roles."""
        roles = self.candidates(header).keys()
        return all(roles & need for need in needs) and roles >= self.chosen.keys()

    def locate(self, grid: Grid) -> dict[str, int]:
        number, header = grid.header
        # "Prize" or "Win" may head amounts, or words such as "Jackpot" and "yes".
        top = [cells for _, cells in islice(grid.rows(), 50)]
        wordy = [
            at
            for at, title in enumerate(header)
            if _name(title) in _MAY_HEAD_WORDS and all(not bare(cells[at])[:1].isdigit() for cells in top)
        ]
        found = self.candidates(header, wordy)
        if "payout" not in found:
            found = self.candidates(header)
        for role, (first, *others) in found.items():
            if role != "label" and any(cells[first] != cells[at] for at in others for _, cells in grid.rows()):
                rivals = " and ".join(f"{letters(at)} ({short_repr(header[at])})" for at in found[role])
                advice = f"pick one with {spelt('columns', {role: letters(first)})}"
                raise grid.error(number, None, f"columns {rivals} could each be the {role}: {advice}", "columns")
        return {role: places[0] for role, places in found.items()}
