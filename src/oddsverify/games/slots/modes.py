"""A slot's modes together: how often each is played, and what a play is worth with all that it leads to."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from oddsverify.errors import OddsError
from oddsverify.games.slots.rules import Plays
from oddsverify.games.slots.spins import LIMIT as SLOT_LIMIT
from oddsverify.games.slots.spins import Bonus, Spin
from oddsverify.solver.graph import LIMIT
from oddsverify.solver.linear import fixed_point


class Modes:
    def __init__(self, by_name: Mapping[str, Spin | Bonus], limit: int) -> None:
        self.by_name = by_name
        self.solver_limit = max(LIMIT, limit * LIMIT // SLOT_LIMIT)  # It grows in step with the slot's.
        # The plays of each feature that one play of a mode is expected to award.
        self._awards: dict[str, dict[str, Fraction]] = {name: {} for name in by_name}
        for name, mode in by_name.items():
            for plays, weight in mode.triggered.items():
                for feature, count in plays:
                    chance = Fraction(weight, mode.triggered.total)
                    self._awards[name][feature] = self._awards[name].get(feature, 0) + chance * count

    def reached_from(self, first: Iterable[str]) -> list[str]:
        reached = list(first)
        for name in reached:
            reached += [feature for feature in self._awards[name] if feature not in reached]
        return reached

    def _totals(self, own: Mapping[str, Fraction]) -> dict[str, Fraction]:
        """For each mode in `own`, its amount there plus those of all the plays that it is expected to lead to."""
        place = {name: at for at, name in enumerate(own)}
        rows = {place[name]: {place[feature]: count for feature, count in self._awards[name].items()} for name in own}
        solved = fixed_point(rows, dict(enumerate(own.values())), LIMIT)
        return {name: solved[at] for name, at in place.items()}

    def lengths(self, first: Iterable[str]) -> dict[str, Fraction]:
        """How many plays in all a play of each mode that can be reached is expected to make."""
        return self._totals(dict.fromkeys(self.reached_from(first), Fraction(1)))

    def check_ends(self, first: Iterable[str]) -> None:
        """Play ends on average just if the equations for its length have a solution that is positive throughout."""
        reached = self.reached_from(first)
        try:
            if all(length > 0 for length in self.lengths(reached).values()):
                return
        except ZeroDivisionError:
            pass
        looping = [name for name in reached if name in self.reached_from(self._awards[name])]
        raise OddsError(
            f"the plays of {' and '.join(map(repr, looping))} never end on average, since they award at least as many "
            "as they use up: make the retrigger rarer or smaller, or give the feature triggers of its own"
        )

    def is_endless(self, first: Plays) -> bool:
        """Whether a mode can lead back to itself, so that a round has no longest length."""
        return any(name in self.reached_from(self._awards[name]) for name in self.reached_from(dict(first)))

    def plays(self, first: Plays, mode: str) -> Fraction:
        """How many plays of a mode are expected in all, from these first ones on."""
        totals = self._totals({name: Fraction(name == mode) for name in self.reached_from(dict(first))})
        return sum((count * totals[name] for name, count in first), Fraction(0))

    def means(self, first: Plays) -> dict[str, Fraction]:
        """What a play of each mode that can be reached is worth in credits, with all that it leads to."""
        return self._totals({name: self.by_name[name].mean() for name in self.reached_from(dict(first))})

    def mean(self, first: Plays) -> Fraction:
        means = self.means(first)
        return sum((count * means[name] for name, count in first), Fraction(0))

    def variance(self, first: Plays) -> Fraction:
        """Independent plays add their variances. Each play adds that of its win plus the mean of what it awards."""
        means, added = self.means(first), {}
        for name in means:
            mode = self.by_name[name]
            awarded = mode.triggered.map(lambda plays: sum(count * means[feature] for feature, count in plays) ** 2)
            together = sum(means[feature] * mode.with_plays(feature) for feature in self._awards[name])
            added[name] = mode.square() + 2 * together + awarded.mean - means[name] ** 2
        variances = self._totals(added)
        return sum((count * variances[name] for name, count in first), Fraction(0))
