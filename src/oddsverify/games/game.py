"""What every game offers to audits, sheets and citations: bets, and figures by name."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.doubts import Note, announce, as_notes, unused, warnings_among
from oddsverify.errors import UnknownName, unknown
from oddsverify.frozen import FrozenDict
from oddsverify.games.bet_functions import BetFunction
from oddsverify.games.exhibits import Exhibit
from oddsverify.games.named_figures import flat_figures, joined_figures, leaves
from oddsverify.wagers.wager import Proof, Wager, proof_of_counts


@dataclass(frozen=True)
class Provenance:
    """What reading a game's files turned up.

    `inputs` has the SHA-256 of each file, and `findings` has the notes about them. `reading` says which rows and
    columns of a table were read, and as what.

    >>> import oddsverify as ov
    >>> ov.load("teen-patti").provenance
    Provenance(inputs={}, findings=(), reading=())
    """

    inputs: Mapping[str, str] = field(default_factory=FrozenDict)
    findings: Sequence[str] = ()
    reading: tuple[str, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", FrozenDict(self.inputs))
        object.__setattr__(self, "findings", as_notes(self.findings))

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The findings that are accepted doubts, or are about a setting that was not used."""
        return warnings_among(self.findings)


NO_FILES = Provenance()


class Game:
    """A game: its `name`, `bets`, `figures()` and `assumptions`; and if it was read from files, their `provenance`.

    >>> import oddsverify as ov
    >>> game = ov.load("bend-register")
    >>> isinstance(game, ov.Game), list(game.bets), game.figures()["upper.rtp"]
    (True, ['lower', 'upper', 'even'], Fraction(24, 25))
    """

    name = "game"
    assumptions: tuple[str, ...] = ("The outcomes, their weights and their payouts are those of the real game.",)
    provenance = NO_FILES
    _caveats: tuple[str, ...] = ()  # Why a published figure may differ, for the report on a claim that fails.
    _main: str | None = None  # The bet whose figures need no prefix.
    _notes: tuple[Note, ...] = ()  # About its rules; those about its files are in its provenance.

    def _note(self, *notes: str) -> None:
        """Refuse the doubts among these notes that are not accepted, and keep all the notes for the game's reports."""
        announce(notes)
        self._notes = as_notes([*self._notes, *notes])

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The doubts that were accepted, and the arguments that were not used. Reports show them first."""
        return warnings_among([*self.provenance.findings, *self._notes])

    def _oddities(self) -> Iterable[str]:
        """The notes about its rules that take work to find. None of them is a doubt."""
        return ()

    @cached_property
    def findings(self) -> tuple[Note, ...]:
        """All the notes about the game's rules and files, its warnings among them."""
        return as_notes([*self.provenance.findings, *self._notes, *self._oddities()])

    @property
    def bets(self) -> Mapping[str, Wager]:
        """Each wager by name."""
        return {}

    def _facts(self) -> Mapping[Any, Any]:
        """The figures that are not those of a bet."""
        return {}

    def _counted(self) -> Mapping[str, Distribution[Any]]:
        """Tables of counts that a certificate should list."""
        return {}

    def _exhibits(self) -> tuple[list[Exhibit], list[str]]:
        """The tables that a sheet should add, and findings about what is out of reach."""
        return [], []

    def figures(self) -> dict[str, Figure]:
        """Every figure by name, those of the bets included."""
        of_bets = {
            figure_prefix(self, name) + figure: value
            for name, bet in bets_with_figures(self).items()
            for figure, value in bet.figures().items()
        }
        return joined_figures([*flat_figures(self._facts()), *of_bets.items()])

    def figure(self, name: str) -> Figure:
        """The figure called `name`, without working out those of other bets."""
        found = [(name, self._fact_figures[name])] if name in self._fact_figures else []
        if found and {"hits", "volatility_index"} & set(name.split(".")):
            return self._fact_figures[name]  # Makers define these in several ways, so a game's own comes first.
        failure = None
        for prefix, part in self._parts_with_figures():
            try:
                if isinstance(name, str) and name.startswith(prefix):
                    found.append((name, part.figure(name.removeprefix(prefix))))
            except UnknownName as error:
                if failure is None and error.kind != "figure":  # The bet has such figures, but not this prize.
                    failure = error
        if not found:
            raise failure or unknown("figure", name, self.figures())
        return joined_figures(found)[name]

    def _parts_with_figures(self) -> list[tuple[str, Wager | Game]]:
        """Its bets, and the games among its facts, each after its prefix. They know figures that they do not list."""
        bets = [(figure_prefix(self, name), bet) for name, bet in self.bets.items()]
        facts = leaves(self._kept_facts)
        games = [(f"{name}.", fact) for name, fact in facts if isinstance(fact, Game) and not isinstance(fact, Wager)]
        return [*bets, *games]

    @cached_property
    def _kept_facts(self) -> Mapping[Any, Any]:
        return self._facts()

    @cached_property
    def _fact_figures(self) -> dict[str, Figure]:
        return joined_figures(list(flat_figures(self._kept_facts, with_wagers=False)))

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: bets {list(self.bets)}>"


def figure_prefix(game: Game, bet: str) -> str:
    """What stands before the names of a bet's figures among the game's."""
    return "" if bet == game._main else f"{bet}."


def bets_with_figures(game: Game) -> Mapping[str, Wager]:
    """The game's bets, without those that are functions and so serve only a log.

    A game with nothing else keeps them, so that asking for its figures is refused with the reason.
    """
    functions = [name for name, bet in game.bets.items() if isinstance(bet, BetFunction)]
    if not functions or (len(functions) == len(game.bets) and not game._fact_figures):
        return game.bets
    return {name: bet for name, bet in game.bets.items() if name not in functions}


def notes_on_bets_left_out(game: Game) -> list[str]:
    """A note on each bet that a sheet, an audit or a certificate leaves out."""
    kept = bets_with_figures(game)
    return [bet.why_left_out for name, bet in game.bets.items() if name not in kept and isinstance(bet, BetFunction)]


def caveats_of(game: Game) -> tuple[str, ...]:
    """The usual reasons why a published figure of this game differs from ours."""
    return game._caveats


def exhibits_of(game: Game) -> tuple[list[Exhibit], list[str]]:
    """The tables that a game adds to its sheet, and findings about what is out of reach."""
    return game._exhibits()


def check_facts(game: Game) -> None:
    """Read the figures that are not those of a bet, so that a fault in one shows at once."""
    game._fact_figures  # noqa: B018


def proofs_of(game: Game) -> dict[str, Proof]:
    """The entries of the game's certificate. It has no place for a note, so a bet that is left out is warned of."""
    of_bets = {name: wager.proof() for name, wager in bets_with_figures(game).items()}
    announce(map(unused, notes_on_bets_left_out(game)))
    return of_bets | {name: proof_of_counts(counts) for name, counts in game._counted().items()}


def with_files(game: Game, inputs: Mapping[str, str], warnings: Iterable[str]) -> Game:
    """A copy that rests on these `inputs`, and has these `warnings` too."""
    copied = copy.copy(game)
    copied.provenance = replace(game.provenance, inputs=inputs, findings=(*warnings, *game.provenance.findings))
    vars(copied).pop("findings", None)  # They are cached, and have just changed.
    return copied
