"""A paid round in the long run, where a meter lasts from round to round. `mechanics.meter` explains the method."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from oddsverify.arithmetic.bounds import Figure
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.keys import Keys
from oddsverify.games.slots.mechanics.meter import MeterInUse, MeterRules, award_of_fillings, long_run_fillings
from oddsverify.games.slots.modes import Mode
from oddsverify.games.slots.spin_rules import SlotSettings
from oddsverify.games.slots.work import Remembered, Work

_COUNT = "meter"  # The name of the note in which an award has the count of the meter's symbol.


def _note_of_count(count: int) -> Award:
    return Award(notes=((_COUNT, count),))


def _notes_of_counts() -> Callable[[int], Award]:
    return _note_of_count


class _LongRunAwards(Remembered):
    """Works out what each count of a meter's symbol awards in the long run.

    That depends on the chance of each count. To learn those, it has a paid spin of its own, whose meter awards nothing
    and only notes the count.
    """

    def __init__(self, rules: MeterRules, paid_spin: Keys, total_bet: Fraction, work: Work) -> None:
        super().__init__()
        self._rules = rules
        self._work = work
        noting = paid_spin.changed({"meter": MeterInUse(rules, _notes_of_counts)}, origin="")
        self._noting_spin = Mode(noting, SlotSettings(total_bet, coins=(), work=work, has_features=False))
        if any(spin.keys.has("effect") for spin in self._noting_spin.rules):
            # The effect is called now, as the slot is made, before the variables that it reads can change.
            with suppress(LimitError):
                self._noting_spin.first_countings()

    def _work_out(self) -> Callable[[int], Award]:
        chances: defaultdict[int, Figure] = defaultdict(Fraction)
        for award, chance in self._noting_spin.spin(memory=()).awards().items():
            count = dict(award.notes)[_COUNT]
            assert isinstance(count, int)
            chances[count] += chance
        fillings = long_run_fillings(self._rules, chances, self._work.limit)
        return partial(award_of_fillings, self._rules.award, fillings)

    def __call__(self) -> Callable[[int], Award]:
        """Give the function from a count to its award. Raises `LimitError` if the paid spin is out of reach."""
        return self.remembered("awards", self._work_out)


def with_meter(paid_spin: Keys, rules: MeterRules, total_bet: Fraction, work: Work) -> Keys:
    """Give the keys of a paid spin whose meter has these `rules`, and is at its level in the long run."""
    meter = MeterInUse(rules, _LongRunAwards(rules, paid_spin, total_bet, work))
    return paid_spin.changed({"meter": meter}, origin="")
