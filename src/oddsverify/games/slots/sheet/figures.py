"""A slot's figures that are not those of a bet: a table from each name to the work that gives it.

Some names are known before anything is counted, such as `modes.free.plays`. Each of those has a *formula*. Others, such
as those of each prize, come in a *breakdown*, whose names and values are all worked out together.

A feature's `Usage` is its average play. A *share* is the chance of something in one play, with the credits that it adds
to that play's mean. A *label* is a pair that says what was drawn or seen in a play, such as ("special", "A").
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple, cast

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import BASE, Label
from oddsverify.games.slots.engines.counting import ADDED, Share
from oddsverify.games.slots.mechanics.hold_and_win import HoldAndWin
from oddsverify.games.slots.rounds.plays import worth
from oddsverify.games.slots.rounds.wager import SlotBet
from oddsverify.games.slots.sheet.coins import chance_of_any, hold_shares, mean_coins
from oddsverify.games.slots.sheet.names import FigureName, by_listed_name, two_meanings
from oddsverify.games.slots.sheet.prizes import ListedPrize, listed_prizes
from oddsverify.games.slots.sheet.usage import LATER_DROPS, Usage, plays_in
from oddsverify.games.slots.work import Remembered

Figures = dict[FigureName, Figure]
Formula = Callable[[], Figure | None]  # It gives None if the slot has no such figure after all.
Breakdowns = dict[str, Callable[[], Figures]]  # By the words that name each, should it be left out.


class FiguresInReach(NamedTuple):
    """The `figures` that are within reach, by name, and the errors of the `omissions`, by what was left out."""

    figures: dict[str, Figure]
    omissions: dict[str, LimitError]


def name_of_draw(feature: str, drawn: Label) -> FigureName:
    """Give the start of the figures' names for the plays that have a label, as in `modes.free.special.A`.

    Only a special symbol is a bare name of the user's, which the bracketed form must mark.
    """
    key, value = drawn
    start = FigureName.of_mode(feature).then(key)
    return start.then_given(value) if key == "special" else start.then(value)


def _within_reach(breakdowns: Breakdowns) -> tuple[Figures, dict[str, LimitError]]:
    """Work out some breakdowns. Give their figures, and the error of each that is out of reach."""
    figures: Figures = {}
    omissions = {}
    for what, work in breakdowns.items():
        try:
            figures |= work()
        except LimitError as error:
            omissions[what] = error
    return figures, omissions


def _chance_of_max_win(bet: SlotBet) -> Figure:
    """Give the chance that a round of a bet reaches its cap. Where the top prize is out of reach it may be bounds."""
    with suppress(LimitError):
        # If the top prize is the cap, its chance is the one wanted. If it is less, no round reaches the cap.
        return bet.figure("max_probability") if bet.figure("max_multiplier") == bet.max_win else Fraction(0)
    return bet.chance_of_max_win()


class FigureTable(Remembered):
    """The figures of a slot whose `bets` are the paid spin, and then the buys, by name.

    A method's `feature` is the name of a feature, or "base".
    """

    def __init__(self, bets: Mapping[str, SlotBet]) -> None:
        super().__init__()
        self.bets = bets
        self._paid_bet = next(iter(bets.values()))
        self.features = self._paid_bet.round.features
        self.total_bet = self.features.total_bet

    # What the figures and the sheet's tables both need.

    def usage(self, feature: str) -> Usage:
        """Give the average play of a feature."""
        rounds = [bet.round for bet in self.bets.values()]
        return self.remembered(("usage", feature), partial(Usage, rounds, feature))

    def tumbles(self, feature: str) -> bool:
        """Say whether any spin of a feature tumbles."""
        return any(mode.tumbles for mode in self.features.modes(feature))

    def cycle(self, feature: str) -> Fraction | None:
        """Give the number of ways in which a feature's reels can stop, or None unless all its spins have the same."""
        if feature in self.features.functions:
            self.usage(feature)  # This reads all its states.
        cycles = {rules.cycle for mode in self.features.modes(feature) for rules in mode.rules}
        return Fraction(cycles.pop()) if len(cycles) == 1 else None

    def way_to_pay(self, feature: str) -> str:
        """Give the name of a feature's way to pay, such as "lines"; or just "pays", if its spins have several."""
        ways = {rules.paying.name for mode in self.features.modes(feature) for rules in mode.rules}
        return ways.pop() if len(ways) == 1 else "pays"

    def _prizes(self, feature: str) -> list[ListedPrize]:
        """Work out the list for `prizes`, in the order of the feature's pay tables."""
        shares = self.usage(feature).prizes()  # This may read more states, so it comes before the modes are listed.
        return list(listed_prizes(feature, self.features.modes(feature), shares))

    def prizes(self, feature: str) -> list[ListedPrize]:
        """Give the prizes of a feature's spins, or of their first drops."""
        return self.remembered(("prizes", feature), partial(self._prizes, feature))

    def rarest(self) -> ListedPrize | None:
        """Give the rarest prize that the paid spin can win, and of several the highest; or None if it can win none."""
        possible = [prize for prize in self.prizes(BASE) if prize.share.probability and any(prize.credits)]
        return min(possible, key=lambda prize: (prize.share.probability, -max(prize.credits)), default=None)

    # The formulas of a feature.

    def _plays(self, feature: str) -> Figure:
        """Give the expected number of plays of a feature in a round that starts with the paid spin."""
        if feature == BASE and self.features.paid_spin.tumbles and not self.features.may_award(BASE):
            return Fraction(1)  # That is known without counting the tumbles.
        return self.remembered(("plays", feature), partial(plays_in, self._paid_bet.round, feature))

    def _part_of_return(self, feature: str, credits: Figure) -> Figure:
        """Give the part of the game's return that comes from so many credits in each play of a feature."""
        return credits * self._plays(feature) / self.total_bet

    def _trigger_probability(self, feature: str) -> Fraction:
        """Give the chance that the paid spin itself awards some plays of a feature."""
        awards = self.features.paid_spin.spin(memory=()).awards()
        return sum((chance * award.chance_of(feature) for award, chance in awards.items()), Fraction(0))

    def _length(self, feature: str) -> Figure | None:
        """Give the expected plays of a feature after a paid spin that awards it, or None if none does."""
        trigger_probability = self._trigger_probability(feature)
        if not trigger_probability:
            return None
        equations = self._paid_bet.round.equations()
        plays_ahead = equations.plays_ahead(feature)
        _start_of_round, paid_spin, *_ = equations.plays
        plays: Figure = Fraction(0)
        # Add up the plays ahead, retriggers included, over those results of the paid spin that award the feature.
        for following, chance in paid_spin.leads.items():
            if any(play.mode == feature for play, _ in following):
                plays += chance * worth(following, plays_ahead)
        return plays / trigger_probability

    def _average_win(self, feature: str) -> Figure | None:
        """Give what one play of a feature wins on average, in total bets, or None if no bet ever plays it."""
        usage = self.usage(feature)
        return usage.mean() / self.total_bet if usage.plays else None

    def _contribution(self, feature: str) -> Figure:
        """Give the part of the paid spin's return that a feature's plays win, before any cap."""
        return self._part_of_return(feature, self.usage(feature).mean())

    def _longest_chain(self, feature: str) -> Fraction | None:
        """Give the most winning drops in one spin of a feature, or None if its drops are not all listed.

        Each drop that can win has a label of its own, unless the later ones are taken together.
        """
        labels = self.usage(feature).by_label()
        if LATER_DROPS in labels:
            return None
        return Fraction(sum(key == "drops" for key, _ in labels))

    def _formulas_of_feature(self, feature: str) -> dict[FigureName, Formula]:
        """Give the formula of each figure `modes.FEATURE.NAME` that applies to a feature, by its name."""
        formulas: dict[str, Callable[[str], Figure | None]] = {"plays": self._plays, "cycle": self.cycle}
        if feature != BASE:
            formulas |= {"trigger_probability": self._trigger_probability, "length": self._length}
        formulas |= {"average_win": self._average_win, "contribution": self._contribution}
        if self.tumbles(feature):
            formulas["longest_chain"] = self._longest_chain
        start = FigureName.of_mode(feature)
        return {start.then(name): partial(formula, feature) for name, formula in formulas.items()}

    # The formulas of a round.

    def _top_prize(self, bet: SlotBet) -> Figure | None:
        """Give the most that a round of a bet can pay, in total bets, or None if there is no most."""
        return None if bet.is_endless else bet.figure("max_multiplier") / self.total_bet

    def _max_win_cost(self, bet: SlotBet) -> Figure:
        """Give the return that the cap takes away. A cap adds none, so bounds on it are cut off at 0."""
        low, high = ends(bet.uncapped_rtp() - bet.figure("rtp"))
        return low if low == high else Bounds(max(low, Fraction(0)), high)

    def _first_drop_rtp(self) -> Fraction:
        """Give the return of a tumbling paid spin's first drop, which is the only drop whose prizes are listed."""
        credits = sum((share.credits for share in self.usage(BASE).prizes().values()), Fraction(0))
        return credits / self.total_bet

    def _rarest_probability(self) -> Fraction | None:
        prize = self.rarest()
        return prize.share.probability if prize else None

    def _formulas_of_round(self) -> dict[FigureName, Formula]:
        """Give the formula of each figure of the whole game or of a buy that applies to this slot, by its name."""
        has_cap = self._paid_bet.max_win is not None
        formulas: dict[str, Formula] = {
            "cycle": partial(self.cycle, BASE),
            "uncapped_rtp": self._paid_bet.uncapped_rtp,
        }
        for name, bet in self.bets.items():
            prefix = "" if bet is self._paid_bet else f"{name}."
            if has_cap:
                formulas[f"{prefix}uncapped_rtp"] = bet.uncapped_rtp
                formulas[f"{prefix}uncapped_variance"] = bet.uncapped_variance
                formulas[f"{prefix}max_win_cost"] = partial(self._max_win_cost, bet)
                formulas[f"{prefix}max_win_probability"] = partial(_chance_of_max_win, bet)
            formulas[f"{prefix}max_win"] = partial(self._top_prize, bet)
        if self.features.paid_spin.tumbles:
            formulas["first_drop_rtp"] = self._first_drop_rtp
        formulas["rarest_probability"] = self._rarest_probability
        return {FigureName.of(name): formula for name, formula in formulas.items()}

    # The breakdowns of a feature.

    def _of_share(self, feature: str, start: FigureName, share: Share) -> Figures:
        """Give the two figures of something that has a `share` of one play: its chance, and its part of the return."""
        contribution = self._part_of_return(feature, share.credits)
        return {start.then("probability"): share.probability, start.then("contribution"): contribution}

    def _by_payer(self, feature: str) -> Figures:
        """Split a feature's part of the return by what pays it: its lines or ways, its scatters, and so on."""
        way_to_pay = self.way_to_pay(feature)
        credits = {way_to_pay: Fraction(0), "scatters": Fraction(0)}
        for prize in self.prizes(feature):
            payer = way_to_pay if prize.kind == "pays" else prize.kind
            credits[payer] = credits.get(payer, Fraction(0)) + prize.share.credits
        if added := self.usage(feature).prizes().get(ADDED):  # Only an effect adds a prize that is in no table.
            credits["effect"] = added.credits
        start = FigureName.of_mode(feature)
        return {start.then(f"{payer}.contribution"): self._part_of_return(feature, credits[payer]) for payer in credits}

    def _by_prize(self, feature: str) -> Figures:
        """Give each prize's hits, chance and part of the return, and the return of each payer.

        A tumbling spin lists only its first drop's prizes, so they cannot be added up by payer.
        """
        figures = {} if self.tumbles(feature) else self._by_payer(feature)
        cycle = self.cycle(feature)
        for prize in self.prizes(feature):
            if cycle:
                figures[prize.name.then("hits")] = prize.share.probability * cycle
            figures |= self._of_share(feature, prize.name, prize.share)
        return figures

    def _by_mechanic(self, feature: str) -> Figures:
        """Give the chance and the part of the return of each label that a feature's plays can have."""
        figures: Figures = {}
        for drawn, share in self.usage(feature).by_label().items():
            figures |= self._of_share(feature, name_of_draw(feature, drawn), share)
        # The chances of several later drops add up to no chance of anything.
        figures.pop(name_of_draw(feature, LATER_DROPS).then("probability"), None)
        return figures

    def _by_coin(self, feature: str, hold: HoldAndWin) -> Figures:
        """Give a hold and win's mean number of coins, and the figures of its values, multipliers and full screen."""
        # The one label of a hold and win's play is the number of coins with which it ends.
        final_coins = {int(coins): share.probability for (_, coins), share in self.usage(feature).by_label().items()}
        figures: Figures = {FigureName.of_mode(feature).then("coins"): mean_coins(final_coins)}
        shares = hold_shares(feature, hold, final_coins, self.total_bet)
        if hold.multipliers:  # They add all that the values and the full screen do not account for.
            added = cast(Fraction, self.usage(feature).mean()) - sum(share.credits for share in shares.values())
            chance = chance_of_any(final_coins, hold.chance_of_multiplier)
            shares[FigureName.of_mode(feature).then("multipliers")] = Share(chance, added)
        for name, share in shares.items():
            figures |= self._of_share(feature, name, share)
        return figures

    def _if_played(self, feature: str, what: str, work: Callable[[], Figures]) -> Figures:
        """Give the figures of a breakdown, kept under the name `what`; or none if no bet plays the feature."""
        return self.remembered(what, work) if self.usage(feature).plays else {}

    def _breakdowns_of_feature(self, feature: str) -> Breakdowns:
        """Give the work for each breakdown that a feature has, without doing it."""
        breakdowns: Breakdowns = {}
        rules = self.features.known.get(feature)
        if isinstance(rules, HoldAndWin):
            breakdowns[f"the coins of {feature}"] = partial(self._by_coin, feature, rules)
        else:
            if self.features.modes(feature):
                breakdowns[f"the prizes of {feature}"] = partial(self._by_prize, feature)
            breakdowns[f"the return of {feature} by mechanic"] = partial(self._by_mechanic, feature)
        return {what: partial(self._if_played, feature, what, work) for what, work in breakdowns.items()}

    # Finding figures by name.

    def _evaluated(self, name: FigureName, formula: Formula) -> Figures:
        """Give a formula's figure under its name, or nothing if the slot has no such figure."""
        value = self.remembered(name, formula)
        return {} if value is None else {name: value}

    def _among_formulas(self, text: str, formulas: Mapping[FigureName, Formula]) -> Figures:
        """Work out the one of the `formulas` that a text names, and give its figure; or nothing if it names none."""
        for name, formula in formulas.items():
            if name.is_spelt(text):
                return self._evaluated(name, formula)
        return {}

    def _among_figures_of(self, feature: str, text: str) -> Figures:
        """Give each figure of a feature that a text names. Breakdowns cost more, so they are tried after formulas."""
        formulas = self._formulas_of_feature(feature)
        if any(name.is_spelt(text) for name in formulas):
            return self._among_formulas(text, formulas)
        matches: Figures = {}
        for work in self._breakdowns_of_feature(feature).values():
            matches |= {name: value for name, value in work().items() if name.is_spelt(text)}
            if matches and ".special." not in text:  # Only a special symbol has figures in both breakdowns.
                break
        return matches

    def find(self, text: str) -> Figure | None:
        """Give the figure that is called so, with no work on those that it does not need, or None if there is none.

        Raises `OddsError` if several are called so.
        """
        matches = self._among_formulas(text, self._formulas_of_round())
        for feature in self.features.names:
            if FigureName.of_mode(feature).starts(text):
                matches |= self._among_figures_of(feature, text)
        if len(matches) > 1:
            raise two_meanings(text, matches)
        return next(iter(matches.values()), None)

    def _all_formulas(self) -> dict[FigureName, Formula]:
        formulas = self._formulas_of_round()
        for feature in self.features.names:
            formulas |= self._formulas_of_feature(feature)
        return formulas

    def _all_breakdowns(self) -> Breakdowns:
        breakdowns: Breakdowns = {}
        for feature in self.features.names:
            breakdowns |= self._breakdowns_of_feature(feature)
        return breakdowns

    def names(self) -> list[str]:
        """Give the figures' names, without working out the formulas, to suggest one for a name that is unknown."""
        formulas = self._all_formulas()
        of_breakdowns, _ = _within_reach(self._all_breakdowns())
        return [name.usual for name in (*formulas, *of_breakdowns)]

    def every(self) -> FiguresInReach:
        """Work out all the figures that are within reach."""
        formulas = {name: partial(self._evaluated, name, formula) for name, formula in self._all_formulas().items()}
        figures, omissions = _within_reach({**by_listed_name(formulas), **self._all_breakdowns()})
        return FiguresInReach(by_listed_name(figures), omissions)
