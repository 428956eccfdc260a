"""Questions about a mode's screens, one at a time. Each is refused where the screen does not settle the answer."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.engines.tumbles.cascade import Start
from oddsverify.games.slots.mechanics.heights import with_top_cells
from oddsverify.games.slots.mechanics.mechanic import Stage
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.review.spelling import spelt_like
from oddsverify.games.slots.screens import Screen, StoppedWindow, Symbol, Window
from oddsverify.games.slots.spin_rules import SpinRules
from oddsverify.games.slots.tumbling import start_of_top

Drops = tuple[tuple[tuple[Window, ...], Fraction], ...]  # Each drop's screen, and the credits that it wins.


def _read_stops(rules: SpinRules, stops: Sequence[int], heights: Sequence[int] | None) -> tuple[list[int], list[int]]:
    """Give the user's stops and heights as whole numbers. Raises `OddsError` unless they make a screen of this spin."""
    strips = rules.layout.strips.reels
    possible_heights = rules.layout.heights
    if rules.keys.has("independent"):
        raise OddsError("every cell is drawn by itself, so the reels have no stops: write out the screen")
    if heights is None:
        if not rules.layout.has_fixed_heights:
            raise OddsError("the reels vary in height: give heights, one for each reel")
        heights = [min(reel_heights) for reel_heights in possible_heights]
    top_stops = 1 if rules.top_reel else 0
    if len(stops) != len(strips) + top_stops or len(heights) != len(strips):
        of_the_top = ", and last a stop for the top reel" if rules.top_reel else ""
        raise OddsError(f"a screen has a stop and a height for each of the {len(strips)} reels{of_the_top}")
    stops = [whole(stop, "a stop") for stop in stops]
    if rules.top_reel and stops[-1] >= len(rules.top_reel.strip):
        raise OddsError(f"the top reel has no stop {stops[-1]}: stops count from 0")
    for reel, (stop, height) in enumerate(zip(stops, heights, strict=False)):
        if stop >= len(strips[reel]) or height not in possible_heights[reel]:
            raise OddsError(f"reel {reel + 1} has no stop {stop} of height {height}: stops count from 0")
    return stops, list(map(int, heights))


def _screen(rules: SpinRules, stops: Sequence[int], heights: Sequence[int]) -> Screen:
    """Give the screen at some stops and heights that have been checked already."""
    windows = list(map(rules.layout.strips.window, range(len(heights)), stops, heights))
    if rules.top_reel:
        for reel, cell in zip(rules.top_reel.over, rules.top_reel.window(stops[-1]), strict=True):
            windows[reel] = (cell, *windows[reel])
    return Screen.at(stops, windows)


def screen_at(mode: Mode, stops: Sequence[int], heights: Sequence[int] | None) -> Screen:
    """Give the screen at some stops. Raises `OddsError` if the entries of a `one_of` show different ones there."""
    screens = {_screen(rules, *_read_stops(rules, stops, heights)) for rules in mode.rules}
    if len(screens) > 1:
        raise OddsError("what these stops show depends on the draw of one_of: make a Slot of the entry that you mean")
    return screens.pop()


def _possible_drops(rules: SpinRules, stops: Sequence[int], heights: Sequence[int]) -> Iterator[Drops]:
    """Yield each sequence of drops that a spin from some stops may have, whatever else is drawn for it.

    A spin that does not tumble is a single drop. One that tumbles ends on a drop where no symbol wins, and that drop
    pays only the scatters that are counted at the end.
    """
    if not rules.tumbles:
        windows = tuple(_screen(rules, stops, heights))
        for win, _ in rules.outcomes_of_screen(memory=(), stage=Stage.STOP, windows=windows):
            yield ((windows, Fraction(win)),)
        return
    stop_row = rules.layout.strips.stop_row
    starts = [
        Start(stop=stop, top=stop - stop_row, height=height, weight=1)
        for stop, height in zip(stops, heights, strict=False)
    ]
    if rules.top_reel:
        starts.append(start_of_top(rules.top_reel, stops[-1]))
    for cascade in rules.cascades():  # These are the rules of the tumbles, once for each draw of the mystery symbols.
        *winning, (last_screen, _) = cascade.drops(starts)
        (extras,) = cascade.last_drop(cascade.counts_on(last_screen))
        wins = []
        for number, (screen, drop) in enumerate(winning):
            wins.append((screen, drop.credits * cascade.multiplier_at(rules.tumbles.multipliers, number)))
        wins.append((last_screen, extras.prize))
        yield tuple((cascade.as_shown(screen), win * extras.multiplier * rules.multiplier) for screen, win in wins)


def drops_at(mode: Mode, stops: Sequence[int], heights: Sequence[int] | None) -> Drops:
    """Give the drops of the spin at some stops. Raises `OddsError` if they depend on a draw or on earlier spins."""
    # A tumbling series remembers only its place in the multipliers, and the spin is taken as its first.
    if mode.remembering and not mode.tumbles:
        raise OddsError("what a spin wins depends on what its series remembers, so the stops don't settle it")
    possible: set[Drops] = set()
    for rules in mode.rules:
        possible.update(_possible_drops(rules, *_read_stops(rules, stops, heights)))
    if len(possible) > 1:
        raise OddsError("this spin depends on a draw, so the stops don't settle it: make a Slot of each case")
    return possible.pop()


def _stops_of(screen: Sequence[Sequence[Any]]) -> Sequence[int]:
    """Give the stops of a screen that came from the slot. Raises `OddsError` for one that was written out."""
    if isinstance(screen, Screen):
        return screen.stops
    stops = [window.stop for window in screen if isinstance(window, StoppedWindow)]
    if len(stops) < len(screen):
        remedy = "take the screen from screen() or screens(), or see drops()"
        raise OddsError(f"what tumbles in depends on the stops: {remedy}")
    return stops


def _tumbling_win(mode: Mode, screen: Sequence[Sequence[Any]]) -> Fraction:
    """Give the credits of all the drops that start from a screen. Raises `OddsError` unless its stops show it."""
    stops = _stops_of(screen)
    top_over = mode.rules[0].layout.top_over
    heights = [len(window) - 1 if reel in top_over else len(window) for reel, window in enumerate(screen)]
    if screen_at(mode, stops, heights) != tuple(map(tuple, screen)):
        raise OddsError(f"{short_repr(screen)} is not what its stops show in this mode")
    return sum((win for _, win in drops_at(mode, stops, heights)), Fraction(0))


def _has_shape(rules: SpinRules, windows: Sequence[Window]) -> bool:
    """Say whether some windows are as many, and as high, as those of a screen of this spin."""
    heights = with_top_cells(rules.layout.heights, rules.layout.top_over)
    if len(windows) != len(heights):
        return False
    return all(len(window) in reel_heights for window, reel_heights in zip(windows, heights, strict=True))


def _check_replaced(rules: SpinRules, symbols: Sequence[Symbol]) -> None:
    """Raise `OddsError` for a symbol that always turns into another, since the player cannot see it on a screen."""
    replaced: set[Symbol] = set()
    for mechanic in rules.mechanics:
        # Sticky symbols act at this stage too, but stay as they are. They are the only ones there with a memory.
        if mechanic.stage == Stage.REPLACE and not mechanic.first_memory():
            replaced.update(mechanic.symbols_with_roles())
            replaced.difference_update(mechanic.symbols_added())
    for symbol in symbols:
        if symbol in replaced:
            raise OddsError(f"{short_repr(symbol)} turns into another symbol: give the screen as it stands after that")


def _known_symbols(mode: Mode) -> dict[Symbol, None]:
    """Give the symbols that a mode has on its strips, can show, or pays for, as the keys of a dict."""
    known: dict[Symbol, None] = {}
    for rules in mode.rules:
        known |= dict.fromkeys([*rules.layout.strips.symbols, *rules.shown(), *rules.paying.table])
    return known


def _check_spelling(mode: Mode, symbols: Sequence[Symbol]) -> None:
    """Raise `OddsError` for an unknown symbol that is spelt nearly like a known one. Any other just fills its cell."""
    known = mode.remembered("known symbols", lambda: _known_symbols(mode))
    for symbol in symbols:
        meant = None if symbol in known else spelt_like(symbol, known)
        if meant is not None:
            raise OddsError(f"this mode has no symbol {short_repr(symbol)}: did you mean {short_repr(meant)}?")


def win_of(mode: Mode, screen: Sequence[Sequence[Any]]) -> Fraction:
    """Give the credits that a screen wins. Raises `OddsError` if it is no screen of the mode, or has no one win.

    A `Screen` stands as the reels stopped. One that was written out stands as the player sees it.
    """
    if mode.tumbles:
        return _tumbling_win(mode, screen)
    windows = [tuple(window) for window in screen]
    fitting = [rules for rules in mode.rules if _has_shape(rules, windows)]
    if not fitting:
        raise OddsError(f"{short_repr(screen)} is no screen of this slot: give each reel's window, from the top")
    # The screen stands as it does after this stage, so only the mechanics of later stages are played on it.
    stage = Stage.STOP if isinstance(screen, Screen) else Stage.REPLACE
    if stage == Stage.REPLACE:
        symbols = [symbol for window in windows for symbol in window]
        _check_spelling(mode, symbols)
        for rules in fitting:
            _check_replaced(rules, symbols)
    wins: set[Fraction | int] = set()
    for rules, memory in product(fitting, mode.first_memories()):
        wins.update(win for win, _ in rules.outcomes_of_screen(memory, stage, windows))
    if len(wins) > 1:
        spread = f"from {in_full(min(wins))} to {in_full(max(wins))} credits"
        raise OddsError(f"this screen wins {spread}, by what else is drawn, so it has no one win: see spin()")
    return Fraction(wins.pop())


def _stopped_windows(rules: SpinRules, reel: int) -> Distribution[Window]:
    """Give a reel's windows, each knowing its stop, so that what tumbles in after it is settled."""
    strips = rules.layout.strips
    weights: dict[Window, int] = {}
    for height, height_weight in rules.layout.heights[reel].items():
        for stop, (_, stop_weight) in enumerate(strips.reels[reel]):
            if stop_weight:
                weights[StoppedWindow.at(stop, strips.window(reel, stop, height))] = height_weight * stop_weight
    return Distribution(weights)


def _windows_by_reel(mode: Mode, rules: SpinRules) -> list[Distribution[Window]] | None:
    """Give each reel's windows as the player sees them, or None if the reels are not independent."""
    cells_are_drawn = any(rules.keys[key] for key in ("independent", "mystery", "becomes"))
    if mode.tumbles and not cells_are_drawn and not rules.top_reel:
        # The stops then settle the whole spin, and `win_of` will need them.
        return [_stopped_windows(rules, reel) for reel in range(len(rules.layout.heights))]
    return rules.windows(Stage.REPLACE)


def all_screens(mode: Mode) -> Draws:
    """Give all of a mode's screens with their weights. Raises `OddsError` unless its reels are independent."""
    reels, *of_other_entries = (_windows_by_reel(mode, rules) for rules in mode.rules)
    if reels is None or any(other != reels for other in of_other_entries):
        problem = "the reels share a draw, or depend on earlier spins, so their screens are no Draws"
        raise OddsError(f"{problem}: make a Slot of each case, or see spin()")
    return Draws(*reels)
