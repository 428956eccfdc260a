"""The tables from which a lab can build the slot again: its rules in words, its lines, pay tables and strips."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from oddsverify.counting.outcomes import label
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.games.slots.awards import name_of
from oddsverify.games.slots.features import Bonus, Features
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.mechanics.triggers import plays_in_words
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.paying.lines import Lines
from oddsverify.games.slots.spin_rules import SpinRules
from oddsverify.wagers.base import prizes_of


def _number(value: Fraction | int) -> Shown:
    return Shown(Fraction(value), "number")


def _reel_headers(rules: SpinRules) -> list[str]:
    return [f"Reel {number}" for number in range(1, len(rules.layout.heights) + 1)]


def _symbol_counts(title: str, rules: SpinRules) -> Exhibit:
    strips = rules.layout.strips.reels
    counts = [Counter(symbol for symbol, _ in strip) for strip in strips]
    shown = rules.layout.strips.symbols()
    symbols = [symbol for symbol in dict.fromkeys([*rules.paying.table, *shown]) if symbol in shown]
    rows: list[list[Cell]] = [[label(symbol), *(_number(of[symbol]) for of in counts)] for symbol in symbols]
    rows.append(["All stops", *(_number(len(strip)) for strip in strips)])
    return Exhibit(f"Symbol counts: {title}", ["Symbol", *_reel_headers(rules)], rows)


def _strips(title: str, rules: SpinRules) -> Exhibit:
    strips = rules.layout.strips.reels
    is_weighted = any(weight != 1 for strip in strips for _, weight in strip)
    columns = [[f"{label(symbol)} ({n})" if is_weighted else label(symbol) for symbol, n in strip] for strip in strips]
    rows = [[str(at), *("".join(one[at : at + 1]) for one in columns)] for at in range(max(map(len, columns)))]
    note = "Each stop's weight is in brackets." * is_weighted
    return Exhibit(f"Strips: {title}", ["Stop", *_reel_headers(rules)], rows, note)


def _screen(title: str, rules: SpinRules) -> Exhibit:
    heights = [
        ", ".join(f"{n} ({weight})" if len(of) > 1 else str(n) for n, weight in of.items())
        for of in rules.layout.heights
    ]
    lines = rules.paying.lines if isinstance(rules.paying, Lines) else ()
    rows = [["Height", *heights], *([f"Line {at}", *map(str, line)] for at, line in enumerate(lines, start=1))]
    return Exhibit(f"Screen: {title}", ["", *_reel_headers(rules)], rows, "Rows count from 0 at the top.")


def _pay_table(title: str, rules: SpinRules) -> Exhibit:
    tables = [(label(symbol), entries) for symbol, entries in rules.paying.table.items()]
    tables += [(f"{label(symbol)} (scatter)", entries) for symbol, entries in rules.scatters.table.items()]
    counts = sorted({count for _, entries in tables for count in entries})
    rows: list[list[Cell]] = [
        [symbol, *(_number(entries[count].credits) if count in entries else "" for count in counts)]
        for symbol, entries in tables
    ]
    note = "In credits. The entry that applies is the greatest that is reached."
    return Exhibit(f"Pay table: {title}", ["Symbol", *map(str, counts)], rows, note)


def _words(rules: SpinRules) -> Iterator[str]:
    yield from rules.paying.words()
    if scatters := rules.layout.wilds.scatters:
        yield f"No wild stands for a scatter: {', '.join(sorted(map(label, scatters)))}."
    for symbol, entries in rules.paying.table.items():
        awarding = ((count, entry.plays) for count, entry in entries.items() if entry.plays)
        yield from (f"A line of {count} {label(symbol)} awards {plays_in_words(plays)}." for count, plays in awarding)
    for mechanic in rules.mechanics:
        yield from mechanic.words()


def _titled(features: Features) -> Iterator[tuple[str, SpinRules, list[str]]]:
    """Each kind of spin, and what is said of it before its own rules."""
    for feature, mode in features.known.items():
        if isinstance(mode, Mode):
            title = feature if isinstance(feature, str) else f"{feature[0]}, state {label(feature[1])}"
            for number, (rules, chance) in enumerate(mode.entries, start=1):
                if rules.keys is mode.keys:
                    yield title, rules, []
                else:
                    yield f"{title}, entry {number}", rules, [f"It is drawn for a spin with the chance {chance}."]


def _rules(features: Features, whole_game: Iterable[str]) -> Exhibit:
    """A sentence stands once, beside all that it is true of. One that is true of all a feature's states names it."""
    titles: dict[str, list[str]] = {sentence: ["the game"] for sentence in whole_game}
    spins = list(_titled(features))
    for title, rules, first in spins:
        for sentence in [*first, *_words(rules)]:
            titles.setdefault(sentence, []).append(title)
    for feature, kind in features.known.items():
        for sentence in kind.words() if isinstance(kind, HoldAndWin) else ():
            titles.setdefault(sentence, []).append(name_of(feature))
    rows = []
    for sentence, own in titles.items():
        for name in features.names:
            parts = [title for title, _, _ in spins if title.startswith(f"{name}, ")]
            if parts and set(parts) <= set(own):
                own = list(dict.fromkeys(name if title in parts else title for title in own))
        rows.append(["; ".join(own), sentence])
    return Exhibit("Rules", ["Of", "Rule"], rows)


def _bonus(name: str, bonus: Bonus) -> Exhibit:
    prizes = prizes_of(bonus.wager) if bonus.wager.endings() is not None else ()
    rows: list[list[Cell]] = [[one.label, _number(one.multiplier), Shown(one.probability, "odds")] for one in prizes]
    return Exhibit(f"Prizes: {name}", ["Prize", "Total bets", "Odds"], rows)


def rule_tables(features: Features, whole_game: Iterable[str]) -> Iterator[Exhibit]:
    """A table that an earlier kind of spin has too stands once, and says whose it is."""
    yield _rules(features, whole_game)
    yield from (_bonus(label(name), kind) for name, kind in features.known.items() if isinstance(kind, Bonus))
    spins = list(_titled(features))
    for make in (_screen, _pay_table, _symbol_counts, _strips):
        alike: dict[str, tuple[Exhibit, list[str]]] = {}
        for title, rules, _ in spins:
            table = make(title, rules)
            alike.setdefault(repr((table.headers, table.rows)), (table, []))[1].append(title)
        for table, (_, *others) in alike.values():
            whose = "every mode" if len(alike) == 1 else "; ".join(others)
            note = f"{table.note} It is the same for {whose}.".lstrip() if others else table.note
            yield Exhibit(table.title, table.headers, table.rows, note)
