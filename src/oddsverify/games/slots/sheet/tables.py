"""The tables of figures that a test lab expects in a slot's PAR sheet.

Each table takes its values from the slot's named figures, so the sheet and `figure(name)` cannot differ. A `table`
here is the slot's `FigureTable`, and an `Exhibit` is a table of the sheet. An exhibit `covers` the figures that it
shows. A *label* is a pair that says what was drawn or seen in a play, such as ("mystery", "M.A").
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.locales import Numeric
from oddsverify.arithmetic.printing import in_full
from oddsverify.errors import LimitError
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.games.slots.awards import BASE, Label
from oddsverify.games.slots.engines.spins import highest_top_prize
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.paying.clusters import Clusters
from oddsverify.games.slots.paying.lines import Lines
from oddsverify.games.slots.rounds.round import own_wins
from oddsverify.games.slots.rounds.wager import SlotBet
from oddsverify.games.slots.sheet.coins import name_of_value
from oddsverify.games.slots.sheet.figures import FigureTable, name_of_draw
from oddsverify.games.slots.sheet.names import FigureName
from oddsverify.games.slots.sheet.prizes import ListedPrize
from oddsverify.games.slots.sheet.ranges import round_ranges, win_ranges
from oddsverify.games.slots.sheet.rules import rule_tables
from oddsverify.games.slots.sheet.usage import LATER_DROPS

_AFTER_A_SYMBOL = {"pays": "", "scatters": " (scatter)", "special": " (special)"}  # By the kind of its prize.
# The words for each key of a label, in the order in which a table lists them.
_DRAWS_IN_WORDS = {
    "one_of": "entry {} of one_of",
    "mystery": "mystery {}",
    "special": "special symbol {}",
    "multiplier_symbols": "multiplier symbols that add up to {}",
    "effect": "{} from the effect",
    "sticky": "spin {} of a series",
    "drops": "a win on drop {}",
    "last_drop": "{} on the last drop",
}


class _Caption(NamedTuple):
    """The `title` of a row or a column, the name of the `figure` that it holds, and the `form` in which it prints."""

    title: str
    figure: str
    form: str


class _FigureCells:
    """Makes the cells of one table from some named figures. `covered` has the names that it has been asked for."""

    def __init__(self, figures: Mapping[str, Figure]) -> None:
        self._figures = figures
        self.covered: set[str] = set()

    def _listed(self, name: FigureName) -> str:
        """Give the name under which a figure is listed. That is its bracketed one only if another shares its usual."""
        return name.bracketed if name.bracketed in self._figures else name.usual

    def is_zero(self, name: FigureName) -> bool:
        """Say whether a figure is known to be 0."""
        return self._figures.get(self._listed(name)) == 0

    def cell(self, name: FigureName, form: str) -> Cell:
        """Give the cell of a figure, printed in a `form` such as "odds". It is empty if the figure is not known."""
        listed = self._listed(name)
        self.covered.add(listed)
        return Shown(self._figures[listed], form) if listed in self._figures else ""

    def odds_and_return(self, start: FigureName) -> list[Cell]:
        """Give the cells of the two figures `START.probability` and `START.contribution`."""
        return [self.cell(start.then("probability"), "odds"), self.cell(start.then("contribution"), "percent")]


def _title_of_rarest(table: FigureTable, rarest: ListedPrize) -> str:
    """Write the title of the rarest prize's row. A function's prize has no length, and is named by its credits."""
    whose = "the paid spin's first drop" if table.tumbles(BASE) else "the paid spin"
    prize = f"{rarest.length} of {rarest.symbol}" if rarest.length else f"{in_full(rarest.credits[0])} credits"
    return f"Rarest prize of {whose}: {prize}"


def _headlines(table: FigureTable, figures: Mapping[str, Figure]) -> Exhibit:
    """Make the table of the cycle, the top prizes, the rarest prize and the cap."""
    _, *buys = table.bets
    captions = [
        _Caption("Screens in the paid spin's cycle", "cycle", "number"),
        _Caption("Top prize, in total bets", "max_win", "number"),
        *(_Caption(f"The same with {buy}", f"{buy}.max_win", "number") for buy in buys),
        _Caption("Return of the paid spin's first drop", "first_drop_rtp", "percent"),
    ]
    if "rarest_probability" in figures and (rarest := table.rarest()):
        captions.append(_Caption(_title_of_rarest(table, rarest), "rarest_probability", "odds"))
    # Without a cap this row would repeat the RTP, so it stands only if there is a cap or the RTP is out of reach.
    if "max_win_cost" in figures or "rtp" not in figures:
        captions.append(_Caption("RTP before max_win", "uncapped_rtp", "percent"))
    captions += [
        *(_Caption(f"RTP of {buy} before max_win", f"{buy}.uncapped_rtp", "percent") for buy in buys),
        _Caption("Variance before max_win", "uncapped_variance", "number"),
        *(_Caption(f"The same with {buy}", f"{buy}.uncapped_variance", "number") for buy in buys),
        _Caption("What max_win costs", "max_win_cost", "percent"),
        *(_Caption(f"The same with {buy}", f"{buy}.max_win_cost", "percent") for buy in buys),
        _Caption("Odds of reaching max_win", "max_win_probability", "odds"),
        *(_Caption(f"The same with {buy}", f"{buy}.max_win_probability", "odds") for buy in buys),
    ]
    cells = _FigureCells(figures)
    rows = [[title, cells.cell(FigureName.of(name), form)] for title, name, form in captions if name in figures]
    return Exhibit("The slot", ["Figure", "Value"], rows, covers=cells.covered | {"uncapped_rtp"})


def _columns_of_a_mode(way_to_pay: str) -> list[_Caption]:
    """Give the columns of the return by mode, with the names of the figures of a mode that pays in this way."""
    return [
        _Caption("Trigger odds", "trigger_probability", "odds"),
        _Caption("Average length", "length", "number"),
        _Caption("Plays a spin", "plays", "number"),
        _Caption("Average win", "average_win", "number"),
        _Caption("Lines or ways", f"{way_to_pay}.contribution", "percent"),
        _Caption("Scatters", "scatters.contribution", "percent"),
        _Caption("Special symbol", "special.contribution", "percent"),
        _Caption("Effect's prize", "effect.contribution", "percent"),
        _Caption("Return", "contribution", "percent"),
    ]


def _return_by_mode(table: FigureTable, figures: Mapping[str, Figure]) -> Exhibit:
    """Make the table with a row for each feature. It leaves out the columns that would be empty, but for the return."""
    cells = _FigureCells(figures)
    columns: dict[str, list[Cell]] = {"Mode": list(table.features.names)}
    for feature in table.features.names:
        for title, name, form in _columns_of_a_mode(table.way_to_pay(feature)):
            columns.setdefault(title, []).append(cells.cell(FigureName.of_mode(feature).then(name), form))
    headers = [title for title in columns if title == "Return" or any(cell != "" for cell in columns[title])]
    rows = [list(row) for row in zip(*(columns[title] for title in headers), strict=True)]
    note = "Odds and plays are for one paid spin. A win is of one play, in total bets. Returns are before any max_win."
    if any(cells.is_zero(FigureName.of_mode(feature).then("trigger_probability")) for feature in table.features.names):
        note += " Trigger odds leave out the plays that other features or buys award."
    return Exhibit("Return by mode", headers, rows, note, cells.covered)


def _note_on_prizes(table: FigureTable, feature: str) -> str:
    """Say how to read the table of a feature's prizes."""
    payers = [rules.paying for mode in table.features.modes(feature) for rules in mode.rules]
    if any(isinstance(payer, Lines) for payer in payers):
        where = "on one line, averaged over the lines; a scatter's are on the screen"
    else:
        where = "on the screen"
    if cycle := table.cycle(feature):
        sentences = [f"Hits are out of {int(cycle):,} stops. Hits and odds are {where}."]
        if any(end % 1 for prize in table.prizes(feature) for end in ends(prize.share.probability * cycle)):
            sentences.append("Hits that are not whole are averages, over the lines or over what is drawn for a stop.")
    else:
        sentences = [f"Odds are for one play, {where}."]
    if any(isinstance(payer, Clusters) for payer in payers):
        sentences.append("A screen that has two such clusters counts twice.")
    if any(prize.kind == "special" for prize in table.prizes(feature)):
        sentences.append(
            "A special symbol's odds are on the screen, and include its being drawn; it pays on every line."
        )
    sentences.append("Credits are before any multiplier, and returns after.")
    if not table.tumbles(feature):
        sentences += table.usage(feature).remarks()
    return " ".join(sentences)


def _prizes(table: FigureTable, feature: str, figures: Mapping[str, Figure]) -> Exhibit:
    """Make the table with a row for each prize of a feature."""
    cells = _FigureCells(figures)
    rows = []
    for prize in table.prizes(feature):
        symbol = prize.symbol + _AFTER_A_SYMBOL[prize.kind]
        credits: Cell = Shown(prize.credits[0], "number") if len(prize.credits) == 1 else "by pay table"
        hits = cells.cell(prize.name.then("hits"), "number")
        rows.append([symbol, Numeric(prize.length), credits, hits, *cells.odds_and_return(prize.name)])
    title = f"Prizes of the first drop: {feature}" if table.tumbles(feature) else f"Prizes: {feature}"
    headers = ["Symbol", "Length", "Credits", "Hits", "Odds", "Return"]
    return Exhibit(title, headers, rows, _note_on_prizes(table, feature), cells.covered | {f"modes.{feature}.cycle"})


def _place_of_draw(label: Label) -> tuple[int, Fraction]:
    """Give the key that sorts a table's labels: by mechanic, then multipliers by size, and the later drops last.

    Labels that it does not tell apart stay in the order in which they were counted.
    """
    key, drawn = label
    place_of_key = list(_DRAWS_IN_WORDS).index(key)
    if key == "multiplier_symbols":
        return place_of_key, Fraction(drawn)
    return place_of_key, Fraction(1 if label == LATER_DROPS else 0)


def _draw_in_words(label: Label) -> str:
    """Write what was drawn for the sheet, as in "mystery M as A"."""
    if label == LATER_DROPS:
        return "a win on any later drop"
    key, drawn = label
    if key == "mystery":
        drawn = drawn.replace(".", " as ", 1)
    elif key == "last_drop":
        drawn = drawn.replace("_", " ")
    elif key == "effect" and drawn in ("prize", "multiplier"):
        drawn = f"a {drawn}"
    return _DRAWS_IN_WORDS[key].format(drawn)


def _how_to_force_top_prize(table: FigureTable, feature: str) -> Iterator[str]:
    """Yield a sentence with the stops at which a series' first spin pays its top prize, if those are known.

    A lab can set the real game to those stops, and compare what it pays.
    """
    modes = table.features.modes(feature)
    top = highest_top_prize(mode.spin(memory).top_prize() for mode in modes for memory in mode.first_memories())
    if top:
        drawn = f", with {' and '.join(map(_draw_in_words, top.drawn))}," if top.drawn else ""
        pay = "can pay, if the cells are drawn so," if top.needs_drawn_cells else "pay"
        spin = "first spin" if any(mode.changing for mode in modes) else "spin"
        yield f"Counted from 0, {top.stops}{drawn} {pay} a {spin}'s top prize, {in_full(top.credits)} credits."


def _return_by_mechanic(table: FigureTable, feature: str, figures: Mapping[str, Figure]) -> Exhibit:
    """Make the table with a row for each thing that may be drawn in a play of a feature, and for each drop."""
    cells = _FigureCells(figures)
    labels = sorted(table.usage(feature).by_label(), key=_place_of_draw)
    rows = [[_draw_in_words(label), *cells.odds_and_return(name_of_draw(feature, label))] for label in labels]
    sentences = ["Odds are for one play. A return is that of all that those plays win themselves."]
    if any(key == "effect" for key, _ in labels):
        sentences.append("So it includes their other prizes, beside the effect's.")
    if table.tumbles(feature):
        sentences.append("A drop's is its own, with its multiplier; that of multiplier symbols is what they add.")
        longest_chain = cells.cell(FigureName.of_mode(feature).then("longest_chain"), "number")
        if isinstance(longest_chain, Shown):
            sentences.append(f"The longest chain has {longest_chain.value} winning drops.")
        sentences += table.usage(feature).remarks()
        sentences += _how_to_force_top_prize(table, feature)
    headers = ["Plays with", "Odds", "Return"]
    return Exhibit(f"Return by mechanic: {feature}", headers, rows, " ".join(sentences), cells.covered)


def _hold_and_win(feature: str, hold: HoldAndWin, figures: Mapping[str, Figure]) -> Exhibit:
    """Make the table with a row for each value of a coin, and for the full screen."""
    cells = _FigureCells(figures)
    start = FigureName.of_mode(feature)
    rows: list[list[Cell]] = []
    listed = set()
    for value, weight in hold.values.items():
        name = name_of_value(feature, value)
        # Values that share a label share their figures, which only the first of their rows shows.
        odds_and_return = ["", ""] if name in listed else cells.odds_and_return(name)
        listed.add(name)
        amounts = [Shown(value.gross, "number"), Shown(Fraction(weight), "number")]
        rows.append([value.label or "coin", *amounts, *odds_and_return])
    for times, weight in hold.multipliers.items():
        rows.append([f"coin that multiplies by {in_full(times)}", "", Shown(Fraction(weight), "number"), "", ""])
    if hold.multipliers:
        rows.append(["what those multipliers add", "", "", *cells.odds_and_return(start.then("multipliers"))])
    rows.append(["full screen", Shown(hold.full, "number"), "", *cells.odds_and_return(start.then("full"))])
    rows.append(["coins at the end, on average", "", cells.cell(start.then("coins"), "number"), "", ""])
    note = "Odds are of at least one in a play. Values that share a label have their odds and return together."
    headers = ["Prize", "Total bets", "Weight", "Odds", "Return"]
    return Exhibit(f"Hold and win: {feature}", headers, rows, note, cells.covered)


def _ranges_of_paid_spin(table: FigureTable) -> Exhibit:
    """Make the table with a row for each range of the paid spin's own wins, without its features."""
    wins = own_wins(table.features.paid_spin.spin(memory=()).outcomes())
    cycle = table.cycle(BASE)
    rows: list[list[Cell]] = []
    for name, chance, rtp, _ in win_ranges(wins, table.total_bet):
        hits: Cell = "" if cycle is None else Shown(chance * cycle, "number")
        rows.append([Numeric(name), hits, Shown(chance, "odds"), Shown(rtp, "percent")])
    note = "These are the paid spin's own wins, all lines together, without its features and before any max_win."
    return Exhibit("Win ranges", ["Win, in total bets", "Hits", "Odds", "Return"], rows, note)


def _ranges_of_round(name: str, bet: SlotBet) -> Exhibit:
    """Make the table with a row for each range of wins in a whole round of a bet."""
    rtp = bet.figure("rtp")
    least_rtp, _ = ends(rtp)
    rows: list[list[Cell]] = []
    for wins in round_ranges(bet):
        odds = [Shown(chance, "odds") for chance in (wins.chance, wins.or_more) if chance is not None]
        share = Shown(wins.rtp / rtp, "percent") if least_rtp else ""  # A return that may be 0 has no shares.
        rows.append([Numeric(wins.name), *odds, Shown(wins.rtp, "percent"), share])
    headers = ["Win, in total bets", "Odds", "Odds of so much or more", "Return", "Share of return"]
    note = "These are of all that a round pays, its features included, and after any max_win."
    note += " A range is left out if it cannot occur, or is too rare to tell from none."
    return Exhibit(f"Whole round: {name}", headers, rows, note)


def _tables_of_feature(table: FigureTable, feature: str, figures: Mapping[str, Figure]) -> Iterator[Exhibit]:
    """Yield the tables of one feature that have any rows."""
    rules = table.features.known.get(feature)
    if isinstance(rules, HoldAndWin):
        yield _hold_and_win(feature, rules, figures)
    elif table.features.modes(feature):
        for make in (_prizes, _return_by_mechanic):
            with suppress(LimitError):  # The figures that are left out say why.
                if table.usage(feature).plays and (exhibit := make(table, feature, figures)).rows:
                    yield exhibit


def exhibits(
    table: FigureTable, figures: Mapping[str, Figure], whole_game: Iterable[str]
) -> tuple[list[Exhibit], dict[str, LimitError]]:
    """Give the sheet's tables, and the error of each that is out of reach.

    `figures` are all that are within reach, and `whole_game` has the sentences of the rules that are of no one mode.
    """
    tables = [_headlines(table, figures)]
    ranges: dict[str, Callable[[], Exhibit]] = {}
    for name, bet in table.bets.items():
        ranges[f"the ranges of a whole round of {name}"] = partial(_ranges_of_round, name, bet)
    ranges["the win ranges"] = partial(_ranges_of_paid_spin, table)
    omissions = {}
    for what, make in ranges.items():
        try:
            tables.append(make())
        except LimitError as error:
            omissions[what] = error
    tables.append(_return_by_mode(table, figures))
    for feature in table.features.names:
        tables += _tables_of_feature(table, feature, figures)
    tables += rule_tables(table.features, whole_game)
    return tables, omissions
