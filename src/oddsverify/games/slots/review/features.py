"""Doubts about a slot's features, and about the plays of them that it awards."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from oddsverify.arithmetic.printing import in_full
from oddsverify.doubts import Note, doubt, unused
from oddsverify.errors import OddsError
from oddsverify.games.slots.awards import BASE, Award, Feature, name_of
from oddsverify.games.slots.features import Bonus, FeatureRules, Features
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.mechanics.mechanic import one_of_kind
from oddsverify.games.slots.mechanics.meter import Meter
from oddsverify.games.slots.modes import Mode


def doubts_without_reels(feature: Feature, rules: FeatureRules) -> Iterator[Note]:
    """Yield the doubts about a feature that is a bet, or a hold and win."""
    if isinstance(rules, Bonus) and rules.wager.cost != 1:
        cost = in_full(rules.wager.cost)
        problem = f"feature {name_of(feature)}: a bet's prizes are total bets, but this one has a cost of {cost}"
        remedy = (
            f"give it the cost 1, and if its prizes are credits for a bet of {cost}, divide them by {cost}; "
            "in place of a slot's spin(), give that slot's keys"
        )
        yield doubt("slot-units", f"{problem}: {remedy}")
    if isinstance(rules, HoldAndWin) and not rules.lands:
        problem = f"feature {name_of(feature)}: lands is 0, so its respins do nothing"
        yield doubt("idle-rule", f"{problem}: give the chance of a coin")


def never_played(features: Features, played: Collection[str]) -> Iterator[Note]:
    """Yield a doubt for each feature that is not among those that can be `played`."""
    for name in features.names:
        if name not in played:
            problem = f"the feature {name!r} is never played"
            yield doubt("idle-rule", f"{problem}: award it by a buy or by a trigger that can show, or take it out")


def check_no_replay(modes: Iterable[Mode], bought: Iterable[Award]) -> None:
    """Raise `OddsError` if some modes, or the awards that are `bought`, give plays of a paid spin that has a meter."""
    awarded = [feature for award in bought for feature in award.features()]
    for mode in modes:
        awarded += [feature for rules in mode.rules for feature in rules.features_awarded()]
        if any(rules.prizes_award for rules in mode.rules):
            awarded += [feature for counting in mode.first_countings() for feature in counting.features_of_prizes]
    if BASE in awarded:
        problem = f"meter cannot go with plays of {BASE!r}, since makers differ on whether those count towards it"
        raise OddsError(f"{problem}: if they do not, award a feature that changes no key")


def _most_plays(name: str, awards: Iterable[Award]) -> int:
    """Give the most plays of a feature that any one of the awards gives."""
    most = 0
    for award in awards:
        for plays, _ in award.draws:
            most = max(most, sum(count for feature, count in plays if name_of(feature) == name))
    return most


def _triggered_by(modes: Iterable[Mode]) -> Iterator[Award]:
    """Yield every award in the `triggers` of some modes, and that of any meter."""
    for mode in modes:
        for rules in mode.rules:
            if meter := one_of_kind(Meter, rules.mechanics):
                yield meter.rules.award
            for awards in rules.triggers.values():
                yield from awards.values()


def _longest_series(features: Features, name: str, first_awards: Iterable[Award]) -> int | None:
    """Give the most plays of a feature that a series can have, or None if triggers and buys do not settle it.

    They do not if the feature retriggers, or if plays may also come from an effect, a line's prize, a meter or each of
    several drops. `first_awards` are what the bets start with.
    """
    meter = one_of_kind(Meter, features.paid_spin.rules[0].mechanics)
    if meter and _most_plays(name, [meter.rules.award]):
        return None
    longest = _most_plays(name, first_awards)
    for awarding in features.names:
        for rules in (rules for mode in features.modes(awarding) for rules in mode.rules):
            # Different scatters may trigger on one screen, and their plays then join one series.
            triggered = sum(_most_plays(name, awards.values()) for awards in rules.triggers.values())
            retriggers = triggered and awarding == name
            if retriggers or rules.keys.has("effect") or rules.prizes_award or rules.features_of_drops():
                return None
            longest = max(longest, triggered)
    return longest


def _about_max_plays(features: Features, name: str, max_plays: int, first_awards: Sequence[Award]) -> Iterator[Note]:
    """Yield the notes about a feature's `max_plays` that does nothing, or that cuts a series short at its start."""
    other_modes = [mode for other in features.names if other != name for mode in features.modes(other)]
    awarded = _most_plays(name, [*first_awards, *_triggered_by(other_modes)])
    longest = _longest_series(features, name, first_awards)
    if awarded > max_plays:  # Nobody awards spins that can never be played, so max_plays may count only the retriggers.
        problem = f"feature {name}: {awarded} plays are awarded, but max_plays is {max_plays}"
        yield doubt("slot-units", f"{problem}: give max_plays as all the spins of a series, not as its retriggers")
    elif longest == 1 and max_plays > 1:  # It may have been taken for the number of spins that a series gets.
        problem = f"feature {name}: max_plays awards no spins, and every series has just one"
        yield doubt("idle-rule", f"{problem}: give the number of spins in the trigger or the buy")
    elif longest and longest < max_plays:
        problem = f"feature {name}: max_plays was not used, as no series has more than {longest} spins"
        yield unused(f"{problem}: leave it out")


def notes_about_plays(features: Features, first_awards: Sequence[Award]) -> Iterator[Note]:
    """Yield the notes about the numbers of plays that are awarded. `first_awards` are what the bets start with."""
    awards = [*first_awards, *_triggered_by(features.modes())]
    for name in features.names:
        rules = features.known.get(name)
        # As many plays as respins suggests that the respins were written twice. With one respin, one play is right.
        if isinstance(rules, HoldAndWin) and rules.respins > 1 and _most_plays(name, awards) == rules.respins:
            problem = f"{rules.respins} plays of {name!r} are awarded, and each is a whole hold and win"
            yield doubt("slot-units", f"{problem}: award 1 play, which has its {rules.respins} respins")
        if isinstance(rules, Mode) and rules.most_plays:
            yield from _about_max_plays(features, name, rules.most_plays, first_awards)
