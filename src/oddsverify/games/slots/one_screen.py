"""Questions about a mode's screens, one at a time. Each is refused where the screen does not settle the answer."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.printing import in_full
from oddsverify.arithmetic.reading import whole
from oddsverify.counting.spaces.draws import Draws
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.mechanics.mechanic import Stage
from oddsverify.games.slots.modes import Mode, SpinRules
from oddsverify.games.slots.screens import Screen, Symbol


def heights_at(rules: SpinRules, stops: Sequence[int], heights: Sequence[int] | None) -> list[int]:
    """The heights that go with some stops, once both are checked."""
    strips, possible = rules.layout.strips.reels, rules.layout.heights
    if rules.keys.has("independent"):
        raise OddsError("every cell is drawn by itself, so the reels have no stops: write out the screen")
    if heights is None:
        if not rules.layout.has_fixed_heights:
            raise OddsError("the reels vary in height: give heights, one for each reel")
        heights = [min(of_reel) for of_reel in possible]
    if not len(stops) == len(heights) == len(strips):
        raise OddsError(f"a screen has a stop and a height for each of the {len(strips)} reels")
    for reel, (stop, height) in enumerate(zip(stops, heights, strict=True)):
        if whole(stop, "a stop") >= len(strips[reel]) or height not in possible[reel]:
            raise OddsError(f"reel {reel + 1} has no stop {stop} of height {height}: stops count from 0")
    return list(map(int, heights))


def screen_at(mode: Mode, stops: Sequence[int], heights: Sequence[int] | None) -> Screen:
    screens = set()
    for rules in mode.rules:
        sizes, places = heights_at(rules, stops, heights), [whole(stop, "a stop") for stop in stops]
        screens.add(Screen.at(places, map(rules.layout.strips.window, range(len(stops)), places, sizes)))
    if len(screens) > 1:
        raise OddsError("what these stops show depends on the draw of one_of: make a Slot of the entry that you mean")
    return screens.pop()


def _fits(rules: SpinRules, windows: Sequence[Sequence[Symbol]]) -> bool:
    heights = rules.layout.heights
    return len(windows) == len(heights) and all(len(one) in of for one, of in zip(windows, heights, strict=True))


def _check_replaced(rules: SpinRules, windows: Sequence[Sequence[Symbol]]) -> None:
    """A symbol that always turns into another cannot be on a screen as the player sees it."""
    gone: set[Symbol] = set()
    for mechanic in rules.mechanics:
        if mechanic.stage == Stage.REPLACE and not mechanic.first_memory():
            gone = gone.union(mechanic.acts_on()).difference(mechanic.puts())
    if left := [symbol for window in windows for symbol in window if symbol in gone]:
        raise OddsError(f"{short_repr(left[0])} turns into another symbol: give the screen as it stands after that")


def win_of(mode: Mode, screen: Sequence[Sequence[Any]]) -> Fraction:
    windows = [tuple(window) for window in screen]
    stage = Stage.STOP if isinstance(screen, Screen) else Stage.REPLACE
    fitting = [rules for rules in mode.rules if _fits(rules, windows)]
    if not fitting:
        raise OddsError(f"{short_repr(screen)} is no screen of this slot: give each reel's window, from the top")
    wins: set[Fraction | int] = set()
    for rules in fitting:
        if stage == Stage.REPLACE:
            _check_replaced(rules, windows)
        wins.update(win for memory in mode.first_memories() for win, _ in rules.played(memory, stage, windows))
    if len(wins) > 1:
        spread = f"from {in_full(min(wins))} to {in_full(max(wins))} credits"
        raise OddsError(f"this screen wins {spread}, by what else is drawn, so it has no one win: see spin()")
    return Fraction(wins.pop())


def all_screens(mode: Mode) -> Draws:
    reels = [rules.windows(Stage.REPLACE) for rules in mode.rules]
    if reels[0] is None or any(other != reels[0] for other in reels):
        problem = "the reels share a draw, or depend on earlier spins, so their screens are no Draws"
        raise OddsError(f"{problem}: make a Slot of each case, or see spin()")
    return Draws(*reels[0])
