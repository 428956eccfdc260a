"""Keno's prizes from the entries of a maker's file: which label is the picks, and which the catches."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.reading import whole
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.keno.pays import Ticket
from oddsverify.options import naming, spelt
from oddsverify.readers.multipliers.entries import FileEntry, MakersFile, axes_among, is_blank
from oddsverify.readers.multipliers.labels import AND_MORE, Content, Label, LabelAxis, Role
from oddsverify.readers.multipliers.prizes import PrizeReader
from oddsverify.readers.multipliers.statements import Subject
from oddsverify.readers.tables.cells import DASHES
from oddsverify.readers.tables.remedies import give

ROLES: Mapping[str, Role] = {
    "picks": LabelAxis.SIZE,
    "catches": LabelAxis.OUTCOME,
    "risk": LabelAxis.RISK,
    "payout": Content.PRIZE,
}
SETTINGS = ("picks", "first_catch")

_OVERRULING = 3  # So many prizes overrule the heading in a grid's corner, which may be that of either side.
_EXCHANGED = {LabelAxis.SIZE: LabelAxis.OUTCOME, LabelAxis.OUTCOME: LabelAxis.SIZE}


def _risk(entry: FileEntry) -> str:
    return "_".join(dict.fromkeys(label.name for label in entry.labels if label.axis is LabelAxis.RISK))


class KenoLayout:
    """The bet and the catches to which each entry of a maker's `file` belongs. No ticket catches more than `drawn`."""

    def __init__(self, file: MakersFile, reader: PrizeReader, drawn: int) -> None:
        self._file = file
        self._reader = reader
        self._drawn = drawn
        axes = axes_among(reader.prizes)
        self._picks = None
        if LabelAxis.SIZE not in axes and (picks := file.reference.setting("picks", ())) is not None:
            self._picks = whole(picks, "the number of picks", 1)
        self._first_catch = file.reference.setting("first_catch", (0, 1)) if LabelAxis.PLACE in axes else None
        self._first_list = self._first_list_with_prizes()

        has_picks = LabelAxis.SIZE in axes or self._picks is not None
        self._axes = {LabelAxis.DOWN: LabelAxis.OUTCOME if has_picks else LabelAxis.SIZE}
        self._axes[LabelAxis.ACROSS] = (
            LabelAxis.SIZE if LabelAxis.OUTCOME in axes and not has_picks else LabelAxis.OUTCOME
        )
        self._has_picks = has_picks
        self._is_headed_grid = LabelAxis.ACROSS in axes and LabelAxis.DOWN not in axes
        self._is_turned = False
        if LabelAxis.ACROSS in axes and LabelAxis.PLACE not in axes and self._picks is None:
            self._is_turned = self._fits_better_turned()
            are_picks_across = (self._axes[LabelAxis.ACROSS] is LabelAxis.SIZE) != self._is_turned
            file.clauses.append(f"the {'picks' if are_picks_across else 'catches'} run across, or are the inner keys")

    def _first_list_with_prizes(self) -> int:
        """Among lists that have no picks beside them, the place of that for one pick. One for no picks may be first."""
        places = (entry.label(LabelAxis.LIST) for entry in self._reader.prizes if self._reader.multiplier(entry))
        return 0 if any(place and place.number == 0 for place in places) else 1

    def _fits_better_turned(self) -> bool:
        """Whether the picks and the catches are the other way round. No ticket catches more numbers than it picks."""
        as_it_stands = 0
        turned = 0
        has_no_picks = False
        for entry in self._reader.prizes:
            picks, catches = self._labels(entry)
            if picks and catches:
                has_no_picks = has_no_picks or picks.number == 0
                if self._reader.multiplier(entry):
                    as_it_stands += catches.number < picks.number
                    turned += catches.number > picks.number
        if has_no_picks:  # Only catches start at 0.
            return turned >= as_it_stands
        return turned - as_it_stands >= (_OVERRULING if self._is_headed_grid else 1)

    def _labels(self, entry: FileEntry) -> tuple[Label | None, Label | None]:
        """The labels of an entry's picks and of its catches, as far as it has them."""
        if sum(label.axis is LabelAxis.ACROSS for label in entry.labels) > 1:
            problem = "more numbers lead to it than its picks and its catches"
            raise entry.position.error(f"{problem}: give each risk level a name, or name one level after a #")
        entry = entry.with_axes(self._axes)
        if self._is_turned:
            entry = entry.with_axes(_EXCHANGED)
        picks = entry.label(LabelAxis.SIZE)
        if picks is None and self._picks is not None:
            picks = Label(LabelAxis.SIZE, self._picks)
        if picks is None and (place := entry.label(LabelAxis.LIST)) and self._lists_go_by_place:
            picks = Label(LabelAxis.SIZE, place.number - self._first_list + 1)
        catches = entry.label(LabelAxis.OUTCOME)
        if place := entry.label(LabelAxis.PLACE):
            if catches:
                raise entry.position.error("a list stands where one prize should: name the part that holds the prizes")
            catches = Label(LabelAxis.OUTCOME, place.number + (self._first_catch or 0))
        return picks, catches

    @property
    def _lists_go_by_place(self) -> bool:
        """Whether there are several lists. One list alone does not say how many picks it is for."""
        last = self._reader.prizes[-1].label(LabelAxis.LIST)
        return last is not None and last.number > 0

    def subject(self, entry: FileEntry) -> Subject:
        """What a statement is about."""
        picks, catches = self._labels(entry)
        words = [label.name for label in entry.labels if label.axis is LabelAxis.RISK]
        if picks:
            words.append(f"picks{picks.number}")
        outcomes = [f"catch{number}" for number in self._span(catches, picks)] if catches else []
        return Subject(words, outcomes)

    def _span(self, catches: Label, picks: Label | None) -> range:
        """The numbers of catches that a label stands for. A range that is open ends where the ticket does."""
        last = catches.number if catches.last is None else catches.last
        if last == AND_MORE:
            last = max(catches.number, min(picks.number, self._drawn) if picks else self._drawn)
        return range(catches.number, min(last, catches.number + self._drawn) + 1)

    def _placed_prizes(self) -> Iterator[tuple[Ticket, int, FileEntry]]:
        """Each prize that is not blank, with its ticket and its catches."""
        for entry in self._reader.prizes:
            picks, catches = self._labels(entry)
            is_padding = picks is not None and picks.number == 0 and not self._reader.multiplier(entry)
            if is_padding or (is_blank(entry.cell) and not entry.label(LabelAxis.PLACE)):
                continue
            if catches is None or not self._span(catches, picks):
                advice = f"head them, or name their column with {naming('catches')}"
                raise entry.position.error(f"nothing says how many catches {short_repr(entry.cell)} is for: {advice}")
            if picks is None or picks.last is not None:
                raise self._no_picks(entry)
            for number in self._span(catches, picks):
                yield Ticket(_risk(entry), picks.number), number, entry

    def _no_picks(self, entry: FileEntry) -> OddsError:
        """The error for a prize that has no number of picks."""
        problem = f"nothing says how many picks {short_repr(entry.cell)} is for"
        if self._has_picks:
            return entry.position.error(
                f"{problem}: write their number, or {entry.position.leaving_out('it is no prize')}"
            )
        remedies = {spelt("picks", "N"): "all the prizes are for N picks", naming("picks"): "a column has them"}
        return entry.position.error(f"{problem}: {give(remedies)}", "picks")

    def _too_many_catches(self, entry: FileEntry, ticket: Ticket, catches: int) -> OddsError:
        """The error for a prize that needs more catches than its ticket has picks."""
        problem = f"{short_repr(entry.cell)} is for {catches} catches of {ticket.picks} picks"
        advice = "move it, or mend its labels"
        if entry.label(LabelAxis.LIST) and not self._has_picks:
            advice = "the lists were read as starting at one pick, so put its number of picks before each"
        elif self._is_headed_grid:
            other_role = "catches" if self._has_picks else "picks"
            advice += f"; or {give({naming(other_role): f'the first column has the {other_role}'})}"
        return entry.position.error(f"{problem}, which is more catches than picks: {advice}")

    def pays(self) -> dict[Any, Any]:
        """The `pays` of `Keno`."""
        pays: dict[Any, Any] = {}
        for ticket, prizes in self.tables().items():
            of_its_risk = pays.setdefault(ticket.risk, {}) if ticket.risk else pays
            of_its_risk[ticket.picks] = prizes
        return pays

    def tables(self) -> dict[Ticket, dict[int, Fraction]]:
        """Each ticket's multipliers by its catches. Raises `OddsError` for a prize that has no place of its own."""
        tables: dict[Ticket, dict[int, FileEntry]] = {}
        for ticket, catches, entry in self._placed_prizes():
            if catches > ticket.picks and self._reader.multiplier(entry):
                raise self._too_many_catches(entry, ticket, catches)
            if tables.setdefault(ticket, {}).setdefault(catches, entry) is not entry:
                problem = f"the prize for {catches} catches in {ticket.name} is given twice"
                advice = f"delete one, or name the column that tells them apart with {naming('risk')}"
                raise entry.position.error(f"{problem}: {advice}")
        multipliers = {}
        for ticket, entries in tables.items():
            self._check_length(ticket, entries)
            multipliers[ticket] = {catches: self._reader.multiplier(entry) for catches, entry in entries.items()}
        if self._first_catch is None and all(map(self._ends_one_short, multipliers.items())):
            self._doubt_first_catch()
        self._doubt_missing_prizes(multipliers)
        return multipliers

    def _empty_cells(self) -> dict[Ticket, dict[int, FileEntry]]:
        """Each ticket's entries that are empty or say NaN or the like, by their catches. A dash is a written loss."""
        empty: dict[Ticket, dict[int, FileEntry]] = {}
        for entry in self._reader.prizes:
            if is_blank(entry.cell) and entry.cell[:1] not in DASHES:
                picks, catches = self._labels(entry)
                if picks and catches:
                    of_its_ticket = empty.setdefault(Ticket(_risk(entry), picks.number), {})
                    of_its_ticket |= dict.fromkeys(self._span(catches, picks), entry)
        return empty

    def _doubt_missing_prizes(self, tables: Mapping[Ticket, Mapping[int, Fraction]]) -> None:
        """Note a doubt about the first empty cell that may have lost a prize.

        The table's shape settles two kinds. No ticket catches more than it picks. And a ticket's losses are a run of
        empty cells that starts at the fewest catches in the file, or just above a prize for catching nothing.
        """
        empty = self._empty_cells()
        fewest_in_file = min((catches for table in (*tables.values(), *empty.values()) for catches in table), default=0)
        for ticket, multipliers in tables.items():
            cells = empty.get(ticket, {})
            most_catches = min(ticket.picks, self._drawn)
            first_prize = 1 if multipliers.get(0) else fewest_in_file
            while first_prize in cells and first_prize < most_catches:
                first_prize += 1
            for catches, entry in cells.items():
                if first_prize <= catches <= most_catches and not multipliers.get(catches):
                    written = short_repr(entry.cell) if entry.cell else "empty"
                    problem = f"the prize for {catches} catches of {ticket.picks} picks is {written}"
                    advice = "write the prize, or 0 if there is none"
                    self._file.notes.append(entry.position.doubt("missing-cells", f"{problem}: {advice}"))
                    return

    def _ends_one_short(self, table: tuple[Ticket, Mapping[int, Fraction]]) -> bool:
        """Whether a ticket's last prize is for one catch fewer than it can have."""
        ticket, multipliers = table
        paying = [catches for catches, prize in multipliers.items() if prize]
        return bool(paying) and max(paying) + 1 == min(ticket.picks, self._drawn)

    def _doubt_first_catch(self) -> None:
        """Note the doubt about lists that are padded with zeros, and seem to start at one catch."""
        first = self._reader.prizes[0]
        if first.label(LabelAxis.PLACE):
            advice = give({spelt("first_catch", 1): "the lists start at one catch"})
            problem = f"no list has a prize for the most catches: {advice}"
            self._file.notes.append(first.position.doubt("prize-order", problem, "first_catch"))

    def _check_length(self, ticket: Ticket, entries: Mapping[int, FileEntry]) -> None:
        """Refuse a list that stops short of the most catches, since it may start at one catch."""
        most_catches = min(ticket.picks, self._drawn)
        last = entries[max(entries)]
        if last.label(LabelAxis.PLACE) and max(entries) < most_catches:
            problem = f"the list for {ticket.picks} picks ends at {max(entries)} catches, and not at {most_catches}"
            advice = "add the prizes that are missing"
            if not self._first_catch and len(entries) == most_catches:
                advice = f"{give({spelt('first_catch', 1): 'the lists start at one catch'})}; or else {advice}"
            raise last.position.error(f"{problem}: {advice}", "first_catch")
