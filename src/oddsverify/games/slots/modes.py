"""A mode: the paid spin or a feature's, with the rules that its keys give for each entry of its `one_of`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.reading import Number, positive
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import OddsError, errors_about
from oddsverify.games.slots.awards import Notes
from oddsverify.games.slots.engines.counting import MixtureCounter
from oddsverify.games.slots.engines.spins import Spin, spin_of
from oddsverify.games.slots.keys import Keys, ordered
from oddsverify.games.slots.mechanics import MECHANICS, one_of
from oddsverify.games.slots.paying.scatters import CountOf
from oddsverify.games.slots.screens import Symbol
from oddsverify.games.slots.spin_rules import PAYING_KEYS, SlotSettings, SpinRules, way_to_pay
from oddsverify.games.slots.work import Remembered

MODE_KEYS = (*PAYING_KEYS, "one_of", *(key for mechanic in MECHANICS for key in mechanic.keys))
SERIES_KEYS = tuple(key for mechanic in MECHANICS if mechanic.is_of_a_series for key in mechanic.keys)


def _keys_of_entries(keys: Keys) -> list[tuple[Keys, Fraction]]:
    """Give the keys of each entry of a mode's `one_of` with its chance, or else the mode's own keys as certain."""
    return one_of.read_entries(keys, MODE_KEYS, (*SERIES_KEYS, "hold"))


def _number_of_lines(keys: Keys) -> int:
    """Give the number of paylines, which is the default cost. Raises `OddsError` for another way to pay."""
    way = way_to_pay(keys)
    if way != "lines":
        raise OddsError(f"with {way}, the cost of a spin must be given, in credits", option="cost")
    return len(ordered(keys["lines"], "lines", "[[1, 1, 1], [0, 1, 2]]")) if keys.has("lines") else 1


def read_total_bet(keys: Keys, cost: Number | None) -> Fraction:
    """Give the total bet in credits: the `cost`, or else one for each line. Raises `OddsError` if neither is known."""
    if cost is not None:
        return positive(cost, "the cost")
    if keys.has("lines"):
        return Fraction(_number_of_lines(keys))
    counts = {_number_of_lines(entry) for entry, _ in _keys_of_entries(keys)}
    if len(counts) > 1:
        raise OddsError("the entries of one_of differ in their lines, so the cost must be given", option="cost")
    return Fraction(counts.pop())


def _read_entries(keys: Keys, slot: SlotSettings) -> list[tuple[SpinRules, Fraction]]:
    """Read the rules of each entry of a mode's `one_of`, or else just the mode's own, and give each with its chance."""
    entries = []
    for number, (entry_keys, chance) in enumerate(_keys_of_entries(keys), start=1):
        if entry_keys is keys:
            entries.append((SpinRules(keys, entry=None, slot=slot), chance))
        else:
            with errors_about(f"entry {number} of one_of"):
                entries.append((SpinRules(entry_keys, number, slot), chance))
    return entries


def _with_each_value(key: str, values: Mapping[Hashable, int], memory: Notes) -> Distribution[Notes]:
    """Give a series' memory with one more of the `values` noted under a `key`, for each value by its weight."""
    return Distribution({(*memory, (key, value)): weight for value, weight in values.items()})


class Mode(Remembered):
    """The paid spin, or a feature that has reels, or one state of such a feature.

    A series' *memory* has a value under the key of each mechanic that remembers something.

    - `entries`: the rules for each entry of its `one_of`, or just its own, each with its chance.
    - `rules`: those of the entries that can be drawn.
    - `most_plays`: the most plays in a series, or None.
    - `remembering`: the mechanics for which a series has a memory.
    - `changing`: the keys of those whose memory changes from spin to spin.
    """

    def __init__(self, keys: Keys, slot: SlotSettings) -> None:
        super().__init__()
        self.keys = keys
        self.work = slot.work
        self.entries = _read_entries(keys, slot)
        self.rules = [rules for rules, chance in self.entries if chance]
        mechanics = self.rules[0].mechanics  # No entry may set the keys of a series, so any entry's will do.
        self.most_plays = next((mechanic.most_plays for mechanic in mechanics if mechanic.most_plays), None)
        self.remembering = [mechanic for mechanic in mechanics if mechanic.first_memory()]
        self.changing = [mechanic.keys[0] for mechanic in mechanics if mechanic.memory_changes]
        for mechanic in self.remembering:
            mechanic.check_entries([rules.layout for rules in self.rules])

    @property
    def is_ordered(self) -> bool:
        """Whether a spin of a series depends on those before it."""
        return bool(self.changing or self.most_plays)

    @property
    def carries_only_a_multiplier(self) -> bool:
        """Whether all that changes from spin to spin in its series is one multiplier that rises."""
        return len(self.changing) == 1 and any(mechanic.carries_a_multiplier for mechanic in self.remembering)

    @property
    def is_quick(self) -> bool:
        """Whether its spins neither tumble nor depend on each other, so that its plays are few and soon listed."""
        return not self.is_ordered and not self.tumbles

    @property
    def tumbles(self) -> bool:
        """Whether any of its spins tumble."""
        return any(rules.tumbles for rules in self.rules)

    @property
    def remembers(self) -> str:
        """The name by which messages call what changes in its series, such as "sticky", or "carry" for tumbles.

        Ask it only of a mode that has something `changing`.
        """
        return " and ".join("carry" if key == "tumbles" else key for key in self.changing)

    def series_keys(self) -> list[object]:
        """Give the values of the keys that last for a series. The states of one feature must agree on them."""
        return [self.most_plays, *(self.keys[mechanic.keys[0]] for mechanic in self.remembering)]

    def first_memories(self) -> Distribution[Notes]:
        """Give the memories with which a series may start."""
        memories: Distribution[Notes] = Distribution([()])
        for mechanic in self.remembering:
            memories = memories.then(partial(_with_each_value, mechanic.keys[0], mechanic.first_memory() or {}))
        return memories

    def countings(self, memory: Notes) -> list[tuple[MixtureCounter, Fraction]]:
        """Give each mixture that a spin with this memory reduces to, with its chance.

        Each comes as a `MixtureCounter`, the object that works out a mixture's figures.
        """
        countings = []
        for rules, entry_chance in self.entries:
            if entry_chance:
                countings += [(counting, entry_chance * chance) for counting, chance in rules.countings(memory)]
        return countings

    def first_countings(self) -> list[MixtureCounter]:
        """Give the countings of all the spins with which a series may start."""
        return [counting for memory in self.first_memories() for counting, _ in self.countings(memory)]

    def _most_shown(self, symbol: Symbol) -> int:
        """Work out the bound for `most_shown`: the sum of each reel's most, or every cell if symbols can gather."""
        countings = self.first_countings()  # This also calls any effect, so that `shown` has what it adds.
        if self.changing or self.tumbles:  # Symbols may gather, so that later screens show more than a first one.
            return max((rules.layout.cells for rules in self.rules if symbol in rules.shown()), default=0)
        return max(counting.mixture.most(CountOf(symbol)) for counting in countings)

    def most_shown(self, symbol: Symbol) -> int:
        """Give a bound on the number of a symbol that one screen shows."""
        if self.changing:  # An effect may add the symbol in a spin that has not been counted yet.
            return self._most_shown(symbol)
        return self.remembered(("most shown", symbol), partial(self._most_shown, symbol))

    def _spin(self, memory: Notes) -> Spin:
        return spin_of([(rules.spin(memory), chance) for rules, chance in self.entries if chance], self.work)

    def spin(self, memory: Notes) -> Spin:
        """Give one spin in a series that has this memory. A mode that remembers nothing takes `()`."""
        return self.remembered(memory, partial(self._spin, memory))
