"""`watch` and `effect`: any rule of the user's, on what it can see of each reel.

What the effect sees of one reel is that reel's *sight*. Given every reel's sight, the reels are independent again.
So the effect is called once for each tuple of sights, and each of its results is one simple spin.

With `watch=["W"]`, the sight of the window ("A", "W", "K") is (None, "W", None). If `watch` is a function, the sight is
what it returns for the window. The effect may return `{"cells": {(2, 0): "W"}}`, to put a wild on reel 2, row 0.

The rule is applied in two ways, which must agree: `play` takes one screen, and `reduce` takes all screens at once.
"""

from __future__ import annotations

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, Self

from oddsverify.arithmetic.reading import amount, whole
from oddsverify.counting.outcomes import label
from oddsverify.counting.progress import progress
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule, name_of
from oddsverify.errors import OddsError, about, check_known, short_repr
from oddsverify.games.slots.awards import Award, Extras, Feature
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.fingerprints import fingerprint
from oddsverify.games.slots.keys import Keys, mapping, read_plays, read_symbol, read_symbols, weighted_entries
from oddsverify.games.slots.mechanics.mechanic import CERTAIN, Mechanic, ScreenInPlay, SpinLayout
from oddsverify.games.slots.screens import Face, Symbol, Window
from oddsverify.games.slots.work import past_the_limit

_WORK_PER_CALL = 500  # What one call of the effect counts for against the slot's `limit`.
_WORK_PER_KNOWN_RESULT = 50  # What a call counts for in a feature's state, if an earlier call returned the same.
_CALLS_UNDER_ANY_LIMIT = 1000  # So few are allowed however low the limit is set.
# The keys that an effect may return, each with its words for the sheet.
_RESULT_KEYS = {"cells": "change cells", "prize": "pay", "multiplier": "multiply", "plays": "award plays"}

Sights = tuple[Hashable, ...]  # One for each reel.
NewCells = tuple[tuple[int, Symbol], ...]  # Rows of one reel, each with the symbol that is put there.


class _EffectResult(NamedTuple):
    """One thing that an effect does: each reel's `new_cells`, and the `extras` for the spin."""

    new_cells: tuple[NewCells, ...]
    extras: Extras


def _with_new_cells(reel: int, face: Face, new_cells: NewCells) -> Face:
    """Put symbols on a reel's face. Raises `OddsError` for a row that it does not have.

    A face is a window both before its wilds expand, as `counted`, and after. An effect acts before they expand, so the
    two are still the same. Rows are checked here, and not when they are read, since a reel's height may vary.
    """
    window = list(face.counted)
    for row, symbol in new_cells:
        if row >= len(window):
            shown = f"that reel shows rows 0 to {len(window) - 1}"
            raise OddsError(f"the effect puts a symbol on the cell {reel, row}, which is off the screen: {shown}")
        window[row] = symbol
    return Face.of(tuple(window))


def _read_cells(given: Any, reels: int) -> tuple[NewCells, ...]:
    """Read the `cells` that an effect returned, and sort them by reel."""
    by_reel: list[list[tuple[int, Symbol]]] = [[] for _ in range(reels)]
    for cell, symbol in mapping(given, "cells", '{(2, 0): "W"}').items():
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise OddsError(f"a cell is (reel, row), not {short_repr(cell)}")
        reel, row = (whole(number, f"the cell {cell} is off the screen: its reel and row") for number in cell)
        if reel >= reels:
            raise OddsError(f"the cell {cell} is off the screen, whose reels are 0 to {reels - 1}")
        by_reel[reel].append((row, read_symbol(symbol, "what is put on a cell")))
    return tuple([tuple(sorted(cells)) for cells in by_reel])


class Effect(Mechanic):
    """The user's `effect`, and its `watch`, which is some symbols or a function of a window.

    It keeps every result, so the effect is called only once for the same sights.
    """

    keys = ("watch", "effect")

    def __init__(self, watch: Any, effect: Callable[[Sights], Any], layout: SpinLayout) -> None:
        self._watch = watch
        self._effect = effect
        # Results are reused for equal sights, which is right only for pure functions. `pure` guards against others.
        self._guarded_watch = pure(watch, "the function of watch") if callable(watch) else None
        self._guarded_effect = pure(effect, "the effect")
        self._reels = len(layout.heights)
        self._total_bet = layout.total_bet
        self._limit = layout.work.limit
        self._no_change = _EffectResult(new_cells=((),) * self._reels, extras=Extras())
        self._results: dict[Sights, list[tuple[_EffectResult, Fraction]]] = {}
        self._results_by_return: dict[Hashable, list[tuple[_EffectResult, Fraction]]] = {}

    @classmethod
    def read(cls, keys: Keys, layout: SpinLayout) -> Self | None:
        effect = keys["effect"]
        watch = keys["watch"] if callable(keys["watch"]) else read_symbols(keys["watch"], "watch")
        if effect is None:
            if watch:
                keys.doubt_unused("watch", "there is no effect to see it: give one, or leave watch out")
            return None
        if not callable(effect):
            raise OddsError(f"an effect is a Python function of the reels' sights, not {short_repr(effect)}")
        if keys["watch"] is None:  # `watch` is empty for None and for [], but only [] says to watch nothing.
            remedy = "give watch, as symbols, a function of a window, or []"
            raise OddsError(f"an effect sees only what it watches: {remedy}")
        if callable(watch):
            check_rule(watch)
        check_rule(effect)
        return cls(watch, effect, layout)

    def _sight(self, window: Window) -> Hashable:
        """Give what the effect sees of one reel's window."""
        if self._guarded_watch is None:
            return tuple([symbol if symbol in self._watch else None for symbol in window])
        sight: Hashable = self._guarded_watch(window)
        try:
            hash(sight)
        except TypeError:
            problem = f"watch gave {short_repr(sight)} for the window {short_repr(window)}"
            raise OddsError(f"{problem}, but a sight must be hashable: return a tuple or a number") from None
        return sight

    def _read_result(self, given: Any) -> _EffectResult:
        """Read one dict that the effect returned, and turn its prize from total bets into credits.

        The result is labelled with each key that does something, so that the sheet can split the return by those keys.
        """
        keys = mapping(given, "what it returns", '{"prize": 3}')
        check_known("key", keys, _RESULT_KEYS)
        new_cells = _read_cells(keys.get("cells"), self._reels)
        plays = read_plays(keys.get("plays"), "plays")
        prize = amount(keys.get("prize", 0), "the prize") * self._total_bet
        multiplier = amount(keys.get("multiplier", 1), "the multiplier")
        does_something = {"cells": any(new_cells), "prize": prize, "multiplier": multiplier != 1, "plays": plays}
        labels = tuple(("effect", key) for key in _RESULT_KEYS if does_something[key])
        return _EffectResult(new_cells, Extras(prize, multiplier, Award.of(plays), labels))

    def _read_returned(self, returned: Any) -> list[tuple[_EffectResult, Fraction]]:
        """Read what the effect returned, which is None, a dict, or a list of dicts with weights."""
        if returned is None:
            return [(self._no_change, CERTAIN)]
        if not isinstance(returned, (list, tuple)):
            return [(self._read_result(returned), CERTAIN)]
        entries = weighted_entries(returned, "the list that it returns", self._read_result)
        total = sum(weight for _, weight in entries)
        return [(result, Fraction(weight, total)) for result, weight in entries if weight]

    def _read_once(self, returned: Any) -> list[tuple[_EffectResult, Fraction]]:
        """Read what the effect returned, unless it has returned the same before. Reading takes longer than a call."""
        key = fingerprint(returned)
        if key not in self._results_by_return:
            self._results_by_return[key] = self._read_returned(returned)
        return self._results_by_return[key]

    def _results_for(self, sights: Sights) -> list[tuple[_EffectResult, Fraction]]:
        """Give all that the effect may do on seeing some sights, with the chance of each."""
        if sights not in self._results:
            try:
                self._results[sights] = self._read_once(self._guarded_effect(sights))
            except OddsError as error:
                raise about(f"the effect, on seeing {short_repr(sights, 200)}", error) from None
            except Exception as error:
                error.add_note(f"The effect was given {short_repr(sights, 200)}.")
                raise
        return self._results[sights]

    def play(self, screen: ScreenInPlay) -> Iterator[tuple[ScreenInPlay, Fraction]]:
        """Yield each screen that the effect may make of this one, with its chance."""
        sights = tuple(self._sight(face.counted) for face in screen.faces)
        for result, chance in self._results_for(sights):
            faces = tuple(map(_with_new_cells, range(self._reels), screen.faces, result.new_cells))
            yield screen._replace(faces=faces).adding(result.extras), chance

    def _by_sight(self, faces: Mapping[Face, int]) -> dict[Hashable, dict[Face, int]]:
        """Group a reel's faces, with their weights, by what the effect sees of them."""
        groups: dict[Hashable, dict[Face, int]] = {}
        for face, weight in faces.items():
            groups.setdefault(self._sight(face.counted), {})[face] = weight
        return groups

    def reduce(self, mixture: Mixture) -> Iterable[tuple[Mixture, Fraction]]:
        """Split a simple spin into a mixture that has a path for each tuple of sights and each change of cells.

        A path takes one *variant* of each reel: the faces that have the reel's sight, with the new cells put on them.
        It ends on the prizes, multipliers and plays that the effect may add. Raises `LimitError` for too many sights.
        """
        assert mixture.is_simple  # No earlier mechanic splits a mixture.
        reels = [self._by_sight(faces) for (faces,) in mixture.variants]  # A simple spin has one variant of each reel.
        calls = math.prod(map(len, reels))
        most = max(_CALLS_UNDER_ANY_LIMIT, self._limit // _WORK_PER_CALL)
        if calls > most:
            problem = f"the effect would be called on {calls:,} sights, past the limit of {most:,}"
            raise past_the_limit(problem, "watch less, such as a count in place of cells")

        # Each variant is named by its sight and its new cells.
        paths: defaultdict[tuple[Hashable, ...], list[tuple[Extras, Fraction]]] = defaultdict(list)
        with progress(calls, "sights") as advance:
            for sights in product(*reels):
                for (new_cells, extras), chance in self._results_for(sights):
                    paths[tuple(zip(sights, new_cells, strict=True))].append((extras, chance))
                advance(1)

        def faces_of_variant(reel: int, name: Any) -> dict[Face, int]:
            """Give the faces of a reel that have the named sight, with its new cells put on them, and their weights."""
            sight, new_cells = name
            weights: defaultdict[Face, int] = defaultdict(int)
            for face, weight in reels[reel][sight].items():
                after = _with_new_cells(reel, face, new_cells) if new_cells else face
                weights[after] += weight
            return weights

        split = mixture.with_paths({path: tuple(end) for path, end in paths.items()}, faces_of_variant)
        ((earlier_extras, _),) = mixture.ends[0]  # The one path's extras, such as the labels of a mystery draw.
        return [(split.adding(earlier_extras), CERTAIN)]

    def _results_so_far(self) -> Iterator[_EffectResult]:
        """Yield every result of the calls made so far. Nothing else tells what the user's function can do."""
        for results in list(self._results_by_return.values()):
            yield from (result for result, _ in results)

    def symbols_with_roles(self) -> Iterable[Symbol]:
        """Give the watched symbols, which are therefore no blanks. Those that a function watches cannot be known."""
        return () if callable(self._watch) else self._watch

    def symbols_added(self) -> Iterable[Symbol]:
        """Give the symbols that the effect has put on the screen so far, each once, in the order of their first use."""
        symbols: list[Symbol] = []
        for result in self._results_so_far():
            for cells in result.new_cells:
                symbols += [symbol for _, symbol in cells]
        return dict.fromkeys(symbols)

    def features_awarded(self, most_shown: Callable[[Symbol], int] | None = None) -> Iterable[Feature]:
        """Give the features that the effect has awarded so far, each once, in the order of their first award.

        `most_shown` serves to leave out awards that no screen can earn. These were all earned, so it is not needed.
        """
        return {feature: None for result in self._results_so_far() for feature in result.extras.award.features()}

    def work_done(self) -> int:
        """Give what the calls of the effect so far count for against the slot's limit."""
        return _WORK_PER_CALL * len(self._results_by_return) + _WORK_PER_KNOWN_RESULT * len(self._results)

    def has_done_nothing(self) -> bool:
        """Say whether the effect has been called, and has never changed a spin."""
        return bool(self._results) and not any(result.extras.labels for result in self._results_so_far())

    def words(self) -> Iterator[str]:
        """Yield the sentences that describe this rule on a sheet, with the docstrings of the user's functions."""
        if callable(self._watch):
            seen = f"what the function {name_of(self._watch)} gives for each window"
        elif self._watch:
            seen = f"the cells of {', '.join(map(label, self._watch))}"
        else:
            seen = "nothing"
        used = {key for result in self._results_so_far() for _, key in result.extras.labels}
        # An effect that has done nothing so far may do anything, for all that is known.
        does = " and ".join(words for key, words in _RESULT_KEYS.items() if key in used or not used)
        yield f"The function {name_of(self._effect)} sees {seen}, and may {does}."
        for function in filter(inspect.isfunction, (self._watch, self._effect)):
            if docstring := inspect.getdoc(function):
                yield f"{name_of(function)}: {' '.join(docstring.split())}"
