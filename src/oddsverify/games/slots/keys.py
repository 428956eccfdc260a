"""Reading a mode's keys, as the user wrote them, into its rules."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from oddsverify.arithmetic.reading import amount, positive, whole
from oddsverify.counting.outcomes import native
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.games.slots.rules import COMBINING, PayTable, Rules, Symbol
from oddsverify.options import switch

T = TypeVar("T")

MODE_KEYS = (
    *("reels", "pays", "rows", "lines", "ways", "wilds", "wild_multipliers", "expanding", "both_ways"),
    *("scatters", "triggers", "multiplier"),
)
GAME_KEYS = ("cost", "features", "buys", "max_win")
_MOST_ROWS = 100


def mapping(value: Any, what: str, example: str) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise OddsError(f"{what} must be a mapping, like {example}, not {short_repr(value)}")
    return value or {}


def _listed(value: Any, what: str, example: str) -> list[Any]:
    if isinstance(value, (str, bytes, Mapping)) or not isinstance(value, Iterable):
        raise OddsError(f"{what} must be a list, like {example}, not {short_repr(value)}")
    return list(value)


def _ordered(value: Any, what: str, example: str) -> list[Any]:
    if isinstance(value, (set, frozenset)):
        raise OddsError(f"{what} is a set, which has no order: give a list")
    return _listed(value, what, example)


def _symbol(value: Any, where: str) -> Symbol:
    if value is None or (isinstance(value, str) and not value.strip()):
        raise OddsError(f'{where} is a gap: give it a symbol, such as "blank"')
    if not isinstance(value, Hashable) or isinstance(value, (float, tuple)):
        raise OddsError(f"{where} is {short_repr(value)}, but a symbol is text or a whole number")
    symbol: Symbol = native(value)
    return symbol


def _strip(given: Any, reel: int) -> tuple[tuple[Symbol, int], ...]:
    stops = []
    for number, stop in enumerate(_ordered(given, f"the strip of reel {reel}", '["A", "B", "A"]')):
        where = f"stop {number} of reel {reel}"
        symbol, weight = stop if isinstance(stop, (tuple, list)) and len(stop) == 2 else (stop, 1)
        stops.append((_symbol(symbol, where), whole(weight, f"the weight of {where}")))
    if not any(weight for _, weight in stops):
        raise OddsError(f"reel {reel} has no stop that can come up")
    return tuple(stops)


def _height(given: Any) -> dict[int, int]:
    pairs = given.items() if isinstance(given, Mapping) else [(given, 1)]
    weights = {
        whole(height, "a height", 1): whole(weight, f"the weight of the height {height}") for height, weight in pairs
    }
    if not any(weights.values()) or max(weights) > _MOST_ROWS or len(weights) < len(pairs):
        raise OddsError(f"rows must give heights from 1 to {_MOST_ROWS}, each once, not {short_repr(given)}")
    return {height: weight for height, weight in weights.items() if weight}


def read_heights(rows: Any, reels: int) -> tuple[dict[int, int], ...]:
    if isinstance(rows, (str, Mapping)) or not isinstance(rows, Iterable):
        return (_height(rows),) * reels
    if len(heights := tuple(map(_height, rows))) != reels:
        raise OddsError(f"rows lists {len(heights)} heights for {reels} reels: give one for each")
    return heights


def _lines(given: Any, heights: Sequence[Mapping[int, int]]) -> tuple[tuple[int, ...], ...]:
    if given is None:
        if any(max(of_reel) > 1 for of_reel in heights):
            raise OddsError("a screen of several rows needs its lines, or else ways")
        return ((0,) * len(heights),)
    lines = []
    for number, line in enumerate(_ordered(given, "lines", "[[1, 1, 1], [0, 1, 2]]"), start=1):
        rows = tuple(whole(row, f"a row of line {number}") for row in _ordered(line, f"line {number}", "[0, 1, 2]"))
        if len(rows) != len(heights):
            raise OddsError(f"line {number} has {len(rows)} rows for {len(heights)} reels: give one for each")
        for reel, (row, of_reel) in enumerate(zip(rows, heights, strict=True), start=1):
            if row >= min(of_reel):
                shown = f"reel {reel} is sure to show only rows 0 to {min(of_reel) - 1}"
                raise OddsError(f"line {number} is off the screen in row {row}: {shown}, counted from the top")
        lines.append(rows)
    if not lines:
        raise OddsError("lines is empty: give at least one")
    return tuple(lines)


def _by_count(given: Any, key: str, read: Callable[[Any, str], T], example: str) -> dict[Symbol, dict[int, T]]:
    tables: dict[Symbol, dict[int, T]] = {}
    for name, entries in mapping(given, key, f'{{"A": {example}}}').items():
        table = tables[_symbol(name, f"a symbol of {key}")] = {}
        for count, entry in mapping(entries, f"the entry of {key} for {short_repr(name)}", example).items():
            number = whole(count, f"a length or count of {short_repr(name)}", 1)
            if number in table:
                raise OddsError(f"{key} has two entries for {number} of {short_repr(name)}")
            table[number] = read(entry, f"what {number} of {short_repr(name)} win")
    return {symbol: dict(sorted(table.items())) for symbol, table in tables.items()}


def read_plays(given: Any, what: str) -> dict[str, int]:
    plays = mapping(given, what, '{"free": 10}')
    return {name: whole(count, f"the number of plays of {short_repr(name)}") for name, count in plays.items()}


def _wilds(given: Any) -> dict[Symbol, Fraction]:
    pairs = given.items() if isinstance(given, Mapping) else [(wild, 1) for wild in _listed(given, "wilds", '["W"]')]
    wilds = {_symbol(wild, "a wild"): positive(times, f"the multiplier of {short_repr(wild)}") for wild, times in pairs}
    if wilds and min(wilds.values()) < 1:
        raise OddsError("a wild's multiplier must be 1 or more")
    return wilds


def _check_ways(rules: Rules) -> None:
    if callable(rules.pays) or rules.both_ways:
        raise OddsError("ways take a table of pays, and pay from the left alone: for other rules, tally screens()")
    for symbol, _ in rules.reels[0]:
        if symbol in rules.wilds:
            raise OddsError(
                f"the wild {short_repr(symbol)} is on the first reel, and makers differ on what ways it pays"
            )
    if any(times.denominator > 1 for times in rules.wilds.values()):
        raise OddsError("in ways a wild counts as so many symbols, so its multiplier must be a whole number")


def _check_lines(rules: Rules) -> None:
    multiplies = any(times > 1 for times in rules.wilds.values())
    if callable(rules.pays) and (multiplies or rules.both_ways):
        raise OddsError("a function says all that a line pays: put both_ways and the wilds' multipliers into it")
    if multiplies and rules.wild_multipliers is None:
        raise OddsError(
            'say how the multipliers of several wilds combine: wild_multipliers is "once", "add" or "multiply"'
        )


def _check_expanding(rules: Rules) -> None:
    for symbol in rules.expanding - rules.wilds.keys() if not callable(rules.pays) else ():
        raise OddsError(f"{short_repr(symbol)} is expanding, but no wild: list it in wilds too")
    for reel in range(len(rules.reels) if len(rules.expanding) > 1 else 0):
        for window in rules.windows(reel):
            if len(rules.expanding.intersection(window)) > 1:
                problem = f"reel {reel + 1} can show {short_repr(window)}, and it is unclear which wild would fill it"
                raise OddsError(f"{problem}: for such a rule, tally screens()")


def read_rules(keys: Mapping[str, Any], cost: Fraction | None) -> Rules:
    """With no `cost`, the total bet is a credit for each line."""
    strips = _ordered(keys["reels"], "reels", '[["A", "B"], ["B", "A"]]')
    if not strips:
        raise OddsError("reels is empty: give a strip for each reel")
    heights, ways = read_heights(keys["rows"], len(strips)), switch("ways", keys["ways"])
    if ways and keys["lines"] is not None:
        raise OddsError("a mode pays by lines or by ways: leave one out")
    if ways and cost is None:
        raise OddsError("with ways, the cost of a spin must be given, in credits", option="cost")
    if keys["wild_multipliers"] not in (None, *COMBINING):
        raise unknown("way of combining wild_multipliers", keys["wild_multipliers"], COMBINING)
    pays: PayTable | Callable[..., Any] = keys["pays"]
    if callable(pays):
        check_rule(pays)
    else:
        pays = _by_count(pays, "pays", amount, "{3: 5, 4: 20}")
    lines = () if ways else _lines(keys["lines"], heights)
    rules = Rules(
        reels=tuple(_strip(strip, reel) for reel, strip in enumerate(strips, start=1)),
        heights=heights,
        lines=lines,
        pays=pays,
        wilds=_wilds(() if keys["wilds"] is None else keys["wilds"]),
        wild_multipliers=keys["wild_multipliers"],
        expanding=frozenset(_symbol(wild, "a wild") for wild in _listed(keys["expanding"], "expanding", '["W"]')),
        both_ways=switch("both_ways", keys["both_ways"]),
        scatters=_by_count(keys["scatters"], "scatters", amount, "{3: 2}"),
        triggers=_by_count(keys["triggers"], "triggers", read_plays, '{3: {"free": 10}}'),
        multiplier=positive(keys["multiplier"], "the multiplier"),
        cost=cost or Fraction(len(lines)),
    )
    (_check_ways if ways else _check_lines)(rules)
    _check_expanding(rules)
    return rules


def feature_keys(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a feature that differs from the paid spin by these `changes`."""
    for key in changes:
        if key in GAME_KEYS:
            raise OddsError(f"it may not set {key}, which belongs to the whole slot")
        if key not in MODE_KEYS:
            raise unknown("key", key, MODE_KEYS)
    # Lines and ways stand in each other's place.
    replaced = (
        {"lines": None} if changes.get("ways") is True else {"ways": False} if changes.get("lines") is not None else {}
    )
    return {**base, **replaced, **changes}
