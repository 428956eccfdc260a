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
from oddsverify.games.slots.engines.tumbles.cascade import Start, at_drop
from oddsverify.games.slots.mechanics.mechanic import Stage
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.screens import Screen, StoppedWindow, Symbol, Window
from oddsverify.games.slots.spin_rules import SpinRules

Drops = tuple[tuple[tuple[Window, ...], Fraction], ...]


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


def _drops(rules: SpinRules, stops: Sequence[int], heights: Sequence[int]) -> Iterator[Drops]:
    """For each draw of the mystery symbols. The last drop has what its scatters pay."""
    if not (tumbles := rules.tumbles):
        windows = tuple(map(rules.layout.strips.window, range(len(stops)), stops, heights))
        yield from (((windows, Fraction(win)),) for win, _ in rules.played((), Stage.STOP, windows))
        return
    strips = rules.layout.strips
    starts = [Start(stop, stop - strips.stop_row, height, 1) for stop, height in zip(stops, heights, strict=True)]
    for cascade in rules.cascades():
        *winning, (last, _) = cascade.drops(starts)
        ((extras, _),) = cascade.last_drop(cascade.counts_on(last)).items()
        paid = [(screen, drop.credits * at_drop(tumbles.multipliers, at)) for at, (screen, drop) in enumerate(winning)]
        yield tuple(
            (screen, win * extras.multiplier * rules.multiplier) for screen, win in [*paid, (last, extras.prize)]
        )


def drops_at(mode: Mode, stops: Sequence[int], heights: Sequence[int] | None) -> Drops:
    if mode.remembering and not mode.tumbles:
        raise OddsError("what a spin wins depends on what its series remembers, so the stops don't settle it")
    found: set[Drops] = set()
    for rules in mode.rules:
        sizes = heights_at(rules, stops, heights)
        found.update(_drops(rules, [whole(stop, "a stop") for stop in stops], sizes))
    if len(found) > 1:
        raise OddsError("this spin depends on a draw, so the stops don't settle it: make a Slot of each case")
    return found.pop()


def _stops_of(screen: Sequence[Sequence[Any]]) -> Sequence[int] | None:
    if isinstance(screen, Screen):
        return screen.stops
    stops = [window.stop for window in screen if isinstance(window, StoppedWindow)]
    return stops if len(stops) == len(screen) else None


def _tumbling_win(mode: Mode, screen: Sequence[Sequence[Any]]) -> Fraction:
    if (stops := _stops_of(screen)) is None:
        raise OddsError(
            "what tumbles in depends on the stops: take the screen from screen() or screens(), or see drops()"
        )
    heights = list(map(len, screen))
    if screen_at(mode, stops, heights) != tuple(map(tuple, screen)):
        raise OddsError(f"{short_repr(screen)} is not what its stops show in this mode")
    return sum((win for _, win in drops_at(mode, stops, heights)), Fraction(0))


def win_of(mode: Mode, screen: Sequence[Sequence[Any]]) -> Fraction:
    if mode.tumbles:
        return _tumbling_win(mode, screen)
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


def _stopped_windows(rules: SpinRules) -> list[Distribution[Window]] | None:
    if any(rules.keys[key] for key in ("independent", "mystery", "becomes")):
        return rules.windows(Stage.REPLACE)
    strips, reels = rules.layout.strips, []
    for reel, (strip, heights) in enumerate(zip(strips.reels, rules.layout.heights, strict=True)):
        pairs = product(heights.items(), ((stop, weight) for stop, (_, weight) in enumerate(strip) if weight))
        weights: dict[Window, int] = {
            StoppedWindow.at(stop, strips.window(reel, stop, height)): n * weight
            for (height, n), (stop, weight) in pairs
        }
        reels.append(Distribution(weights))
    return reels


def all_screens(mode: Mode) -> Draws:
    reels = [_stopped_windows(rules) if mode.tumbles else rules.windows(Stage.REPLACE) for rules in mode.rules]
    if reels[0] is None or any(other != reels[0] for other in reels):
        problem = "the reels share a draw, or depend on earlier spins, so their screens are no Draws"
        raise OddsError(f"{problem}: make a Slot of each case, or see spin()")
    return Draws(*reels[0])
