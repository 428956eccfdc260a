"""The tables that a test lab expects in a slot's PAR sheet."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.games.slots.facts import Facts
from oddsverify.games.slots.ranges import win_ranges
from oddsverify.games.slots.rules import BASE, Rules


class _Figures:
    """Hands out figures as cells, and notes which."""

    def __init__(self, figures: Mapping[str, Figure]) -> None:
        self._figures, self.shown = figures, set[str]()

    def cell(self, name: str, form: str) -> Cell:
        self.shown.add(name)
        return Shown(self._figures[name], form) if name in self._figures else ""


def _headlines(facts: Facts, known: Mapping[str, Figure]) -> Exhibit:
    figures = _Figures(known)
    listed = [
        ("Screens in the paid spin's cycle", "cycle", "number"),
        ("Top prize, in total bets", "max_win", "number"),
    ]
    if "rarest_probability" in known and (rarest := facts.rarest()):
        prize = f"{rarest.length} of {rarest.symbol}" if rarest.length else f"{in_full(rarest.prize)} credits"
        listed.append((f"Rarest prize of the paid spin: {prize}", "rarest_probability", "odds"))
    if known.get("uncapped_rtp") is not None and "max_win_cost" in known:
        listed += [
            ("RTP before max_win", "uncapped_rtp", "percent"),
            ("What max_win costs", "max_win_cost", "percent"),
            ("Odds of reaching max_win", "max_win_probability", "odds"),
        ]
    elif "rtp" not in known:
        listed.append(("RTP before max_win", "uncapped_rtp", "percent"))
    rows = [[title, figures.cell(name, form)] for title, name, form in listed if name in known]
    return Exhibit("The slot", ["Figure", "Value"], rows, covers=figures.shown | {"uncapped_rtp"})


def _modes(facts: Facts, known: Mapping[str, Figure]) -> Exhibit:
    figures, rows = _Figures(known), []
    for mode in facts.modes.by_name:
        runs = facts.runs_name(mode) if mode in facts.spins else "lines"
        columns = [
            ("trigger_probability", "odds"),
            ("length", "number"),
            ("plays", "number"),
            ("average_win", "number"),
        ]
        columns += [(f"{kind}contribution", "percent") for kind in (f"{runs}.", "scatters.", "")]
        rows.append([mode, *(figures.cell(f"modes.{mode}.{name}", form) for name, form in columns)])
    headers = [
        "Mode",
        "Trigger odds",
        "Average length",
        "Plays a spin",
        "Average win",
        "Lines or ways",
        "Scatters",
        "Return",
    ]
    note = "Odds and plays are for one paid spin. A win is of one play, in total bets. Returns are before any max_win."
    return Exhibit("Return by mode", headers, rows, note, figures.shown)


def _prizes(facts: Facts, mode: str, known: Mapping[str, Figure]) -> Exhibit:
    figures, rules, rows = _Figures(known), facts.spins[mode].rules, []
    for entry in facts.entries(mode):
        columns = ("hits", "number"), ("probability", "odds"), ("contribution", "percent")
        cells = [figures.cell(f"{entry.name}.{name}", form) for name, form in columns]
        rows.append(
            [entry.symbol + " (scatter)" * entry.is_scatter, entry.length, Shown(entry.prize, "number"), *cells]
        )
    where = "on one line, averaged over the lines; a scatter's are on the screen" if rules.lines else "on the screen"
    note = f"Hits are out of {facts.spins[mode].parts.cycle:,}. Hits and odds are {where}."
    if rules.multiplier != 1:
        note += f" Every prize is multiplied by {in_full(rules.multiplier)}."
    headers = ["Symbol", "Length", "Credits", "Hits", "Odds", "Return"]
    return Exhibit(f"Prizes: {mode}", headers, rows, note, figures.shown | {f"modes.{mode}.cycle"})


def _win_ranges(facts: Facts) -> Exhibit:
    credits = facts.spins[BASE].outcomes().map(lambda outcome: Fraction(outcome[0]))
    rows: list[list[Cell]] = [
        [one.name, Shown(Fraction(one.hits), "number"), Shown(one.chance, "odds"), Shown(one.rtp, "percent")]
        for one in win_ranges(credits, facts.cost)
    ]
    note = "These are the paid spin's own wins, all lines together, without its features and before any max_win."
    return Exhibit("Win ranges", ["Win, in total bets", "Hits", "Odds", "Return"], rows, note)


def _reel_headers(rules: Rules) -> list[str]:
    return [f"Reel {number}" for number in range(1, len(rules.reels) + 1)]


def _of_reels(mode: str, rules: Rules) -> Iterator[Exhibit]:
    reels = _reel_headers(rules)
    counts = [Counter(symbol for symbol, _ in strip) for strip in rules.reels]
    symbols = [
        symbol
        for symbol in dict.fromkeys([*rules.table, *sum(counts, Counter())])
        if any(symbol in of for of in counts)
    ]
    rows: list[list[Cell]] = [
        [label(symbol), *(Shown(Fraction(of[symbol]), "number") for of in counts)] for symbol in symbols
    ]
    rows.append(["All stops", *(Shown(Fraction(len(strip)), "number") for strip in rules.reels)])
    yield Exhibit(f"Symbol counts: {mode}", ["Symbol", *reels], rows)

    is_weighted = any(weight != 1 for strip in rules.reels for _, weight in strip)
    strips = [
        [f"{label(symbol)} ({n})" if is_weighted else label(symbol) for symbol, n in strip] for strip in rules.reels
    ]
    stops = [
        [str(stop), *("".join(strip[stop : stop + 1]) for strip in strips)] for stop in range(max(map(len, strips)))
    ]
    yield Exhibit(f"Strips: {mode}", ["Stop", *reels], stops, "Each stop's weight is in brackets." * is_weighted)


def _screen(mode: str, rules: Rules) -> Exhibit:
    reels = _reel_headers(rules)
    heights = [
        ", ".join(f"{n} ({weight})" if len(of) > 1 else str(n) for n, weight in of.items()) for of in rules.heights
    ]
    rows = [
        ["Height", *heights],
        *([f"Line {number}", *map(str, line)] for number, line in enumerate(rules.lines, start=1)),
    ]
    sentences = ["Rows count from 0 at the top." if rules.lines else "It pays by ways."]
    sentences += ["Lines pay from both sides."] * rules.both_ways
    for wild, times in rules.wilds.items():
        more = f", at {in_full(times)}× ({rules.wild_multipliers or 'in ways'})" * (times > 1)
        sentences.append(f"{label(wild)} is wild{more}{', and expands' * (wild in rules.expanding)}.")
    for symbol, awards in rules.triggers.items():
        for count, plays in awards.items():
            won = " and ".join(f"{n} of {feature}" for feature, n in plays.items()) or "nothing"
            sentences.append(f"{count} of {label(symbol)} award {won}.")
    return Exhibit(f"Screen: {mode}", ["", *reels], rows, " ".join(sentences))


def exhibits(facts: Facts, known: Mapping[str, Figure]) -> tuple[list[Exhibit], dict[str, LimitError]]:
    """The tables, given the figures that are `known`, and why some are left out."""
    tables, omissions = [_headlines(facts, known), _modes(facts, known)], {}
    tables += [_prizes(facts, mode, known) for mode in facts.spins if f"modes.{mode}.scatters.contribution" in known]
    try:
        tables.append(_win_ranges(facts))
    except LimitError as error:
        omissions["the win ranges"] = error
    base = facts.spins[BASE].rules
    screens = {mode: _screen(mode, spin.rules) for mode, spin in facts.spins.items()}
    for mode, spin in facts.spins.items():
        screen = screens[mode]
        if mode == BASE or (screen.rows, screen.note) != (screens[BASE].rows, screens[BASE].note):
            tables.append(screen)
        if mode == BASE or spin.rules.reels != base.reels:
            tables += _of_reels(mode, spin.rules)
    return tables, omissions
