"""The names of the figures of a prize, such as "prizes.8.probability", and what they may mean."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.outcomes import label
from oddsverify.doubts import DoubtError, accepted, announce, doubt
from oddsverify.errors import unknown
from oddsverify.wagers.payouts import Pay
from oddsverify.wagers.prizes import Prize, WeighedPrizes, figure_of_prize, index_of, values_of
from oddsverify.wagers.wager import Ending, Wager

_MEANINGS = {"labels": "the prize labelled {}", "outcomes": "the outcome {}", "multipliers": "all that pays {}×"}


@dataclass(frozen=True)
class PrizeName:
    """A name taken apart. Unless the `kind` is "prizes", it says if the `key` is a label, outcome or multiplier."""

    kind: str
    key: str
    figure: str

    @staticmethod
    def read(name: object) -> PrizeName | None:
        """The parts of a figure's name, if it is that of a prize."""
        kind, _, rest = str(name).partition(".")
        if kind not in ("prizes", *_MEANINGS) or not rest:
            return None
        key, _, figure = rest.rpartition(".")
        return PrizeName(kind, key, figure)

    def is_label(self, text: str | None) -> bool:
        return self.kind in ("prizes", "labels") and text == self.key

    def is_multiplier(self, gross: Fraction) -> bool:
        return self.kind in ("prizes", "multipliers") and in_full(gross) == self.key

    def __str__(self) -> str:
        return f"{self.kind}.{self.key}.{self.figure}"


def _endings_with_outcomes(side: Wager) -> list[Ending]:
    """The endings that have an outcome to be named by. One that is just a `Pay` has none."""
    return [ending for ending in side.endings() or () if not isinstance(ending.outcome, Pay)]


def _rows_of_outcome(side: Wager, prizes: Sequence[Prize], key: str) -> list[Prize]:
    """The outcomes that print as `key`, as prizes of their own."""
    if isinstance(prizes, WeighedPrizes):
        return prizes.of_outcome(key)
    # A table of rounded chances has a row for each outcome.
    is_an_outcome = any(label(ending.outcome) == key for ending in _endings_with_outcomes(side))
    return [row for row in prizes if is_an_outcome and row.label == key]


def _meanings(side: Wager, prizes: Sequence[Prize], name: PrizeName) -> dict[str, list[Prize]]:
    """The prizes that the name stands for, by each kind of name that it may be."""
    index = index_of(prizes)
    meanings = {
        "labels": index.by_label.get(name.key),
        "outcomes": _rows_of_outcome(side, prizes, name.key),
        "multipliers": index.by_multiplier.get(name.key),
    }
    return {kind: rows for kind, rows in meanings.items() if rows and name.kind in ("prizes", kind)}


def _keys(side: Wager, prizes: Sequence[Prize], kind: str) -> Iterable[str]:
    """All the labels, all the outcomes or all the multipliers of a bet."""
    if kind == "labels":
        return (row.label for row in prizes if row.label)
    if kind == "outcomes":
        return (label(ending.outcome) for ending in _endings_with_outcomes(side))
    return (in_full(row.multiplier) for row in prizes)


def figure_by_kind(side: Wager, prizes: Sequence[Prize], name: PrizeName) -> Figure:
    """The figure that is named by a label, by an outcome or by a multiplier, as the name's kind says."""
    rows = _meanings(side, prizes, name).get(name.kind)
    if not rows:
        raise unknown(name.kind.removesuffix("s"), name.key, dict.fromkeys(_keys(side, prizes, name.kind)))
    return figure_of_prize([replace(row, label=name.key) for row in rows], name.key, name.figure)


def ways_to_say(side: Wager, prizes: Sequence[Prize], name: PrizeName) -> str:
    """The names that say each thing that a "prizes" name may mean. It is empty if that means nothing."""
    kinds = _meanings(side, prizes, name)
    return ", or ".join(f'"{replace(name, kind=kind)}" for {_MEANINGS[kind].format(name.key)}' for kind in kinds)


def check_one_meaning(side: Wager, prizes: Sequence[Prize], name: PrizeName, value: Figure) -> None:
    """Refuse a "prizes" name that may mean another figure than the `value`, unless that doubt is accepted."""
    meanings = _meanings(side, prizes, name)
    if all(ends(other) == ends(value) for rows in meanings.values() for other in values_of(rows, name.figure)):
        return
    remedy = ways_to_say(side, prizes, name)
    if len(meanings) == 1:
        remedy += ", or give a label to the prize that has none"
    note = doubt("ambiguous-name", f'"{name}" is ambiguous: in place of that part of the name, write {remedy}')
    if note.doubt not in accepted():
        # `figure` takes no `accept`, so this error does not offer it. A `review` further out adds that way out.
        error = DoubtError(note)
        error.doubts = (note,)
        raise error
    announce([note])
