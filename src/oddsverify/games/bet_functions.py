"""A bet that is a function of what the player chooses in each round, such as a target. Only a log can use one."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn, cast

from oddsverify.arithmetic.printing import in_full
from oddsverify.counting.purity import pure
from oddsverify.errors import OddsError, about, short_repr
from oddsverify.options import as_keyword, naming, spelling
from oddsverify.wagers.base import BaseWager
from oddsverify.wagers.wager import Wager, has_raises

Chosen = Fraction | bool | str | None  # None stands for an empty cell.

_BOOLS = {"true": True, "false": False}


class BetFunction(BaseWager[Fraction]):
    """A user's function, standing among a game's bets under its `name`. It has no figures, and says why if asked."""

    cost = Fraction(1)  # Of a round whose choice is not known.

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name = name
        self.function = function
        self._declared = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        ]
        self.parameters = {parameter.name: parameter for parameter in self._declared}  # Those that a log may give.
        self._takes_names = _takes_names(function, self.parameters)
        if not self.parameters:
            raise OddsError(f"the bet {short_repr(name)} is a function that names no column: give what it returns")
        self.needed = [name for name, parameter in self.parameters.items() if parameter.default is parameter.empty]

    @property
    def _what_it_is(self) -> str:
        return f"the bet {short_repr(self.name)} is a function of {' and '.join(self.parameters)}"

    @property
    def why_left_out(self) -> str:
        """The note on it in a report on the game's other bets."""
        return f"{self._what_it_is}, which only a log can give it, so it is left out here"

    @cached_property
    def checked_function(self) -> Callable[..., Any]:
        """The function, refused if it proves to depend on more than its arguments."""
        return pure(self.function, f"the bet {short_repr(self.name)}")

    def call(self, values: Mapping[str, Chosen]) -> Any:
        """Call the function with these `values` of its parameters, and with its defaults for the others."""
        by_position = []
        by_keyword = {}
        for parameter in self._declared:
            value = values.get(parameter.name, parameter.default)
            if parameter.kind is parameter.KEYWORD_ONLY or self._takes_names:
                by_keyword[parameter.name] = value
            else:
                by_position.append(value)
        return self.checked_function(*by_position, **by_keyword)

    def _refuse(self, *args: Any, **keywords: Any) -> NoReturn:
        raise OddsError(f"{self._what_it_is}, which only a log can give it: call it, and use the bet that it returns")

    figure = figures = settled = endings = proof = _refuse

    def __repr__(self) -> str:
        return f"<the bet {self.name}({', '.join(self.parameters)})>"


def _takes_names(function: Callable[..., Any], names: Collection[str]) -> bool:
    """Whether a function itself takes all these arguments by name, whatever signature a decorator has it show.

    A wrapper may have them in another order, or take only keywords. One that takes `*args` may rely on those.
    """
    try:
        own = inspect.signature(function, follow_wrapped=False).parameters.values()
    except ValueError:  # A wrapper that is written in C, such as a cache, may have no signature.
        return False
    named = {each.name for each in own if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
    takes_only_keywords = all(each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) for each in own)
    return takes_only_keywords or named.issuperset(names)


def as_bet(name: str, given: Any) -> Any:
    """A function as a bet, and anything else as it is."""
    is_game = hasattr(given, "figures") or hasattr(given, "bets")
    is_function = callable(given) and not inspect.isclass(given) and not is_game
    return BetFunction(name, given) if is_function else given


@dataclass(frozen=True, eq=False)
class PlayerChoice:
    """What a round of a `bet` was played on. The `label` has the values, and is None for a bet that is no function.

    `blanks` are the parameters whose cells were empty. If some are `lacking` a default, there is no `wager`.
    """

    bet: str
    wager: Wager | None
    label: str | None = None
    blanks: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()

    @property
    def cost(self) -> Fraction:
        return BetFunction.cost if self.wager is None else self.wager.cost

    @cached_property
    def has_raises(self) -> bool:
        return self.wager is not None and has_raises(self.wager)


class LoggedBet:
    """Any bet, as a log plays it. `as_staked` gives each wager that it comes to the log's meaning of a stake."""

    def __init__(self, name: str, wager: Wager, as_staked: Callable[[str, Wager], Wager]) -> None:
        self._name = name
        self._as_staked = as_staked
        self._function = wager if isinstance(wager, BetFunction) else None
        self._fixed = PlayerChoice(name, None if self._function else as_staked(name, wager))
        self.parameters = tuple(self._function.parameters) if self._function else ()

    def choose(self, values: Mapping[str, Chosen]) -> PlayerChoice:
        """What a round was played on, given the `values` in its row of those parameters that have a column."""
        if (bet := self._function) is None:
            return self._fixed
        if lacking := [name for name in bet.needed if name not in values]:
            problem = f"the bet {short_repr(self._name)} takes {lacking[0]}, and the log has no column of that name"
            raise OddsError(f"{problem}: name it with {naming(lacking[0])}", option="columns")
        given = {name: _argument(bet.parameters[name], value) for name, value in values.items() if value is not None}
        blanks = tuple(name for name in values if name not in given)
        written = (f"{name}={_written(value)}" for name, value in given.items())
        label = f"{self._name}({', '.join(written)})"
        if lacking := [name for name in bet.needed if name in blanks]:
            return PlayerChoice(self._name, None, label, blanks, tuple(lacking))
        return PlayerChoice(self._name, self._as_staked(label, _called(bet, given, label)), label, blanks)


def _written(value: Chosen) -> str:
    return in_full(value) if isinstance(value, Fraction) else repr(value)


def _argument(parameter: inspect.Parameter, value: Chosen) -> Chosen:
    """A cell's value as the function gets it.

    Any text is true in Python, so none may reach a parameter that is known to take a bool.
    """
    if not isinstance(value, str):
        return value
    if value.lower() in _BOOLS:
        return _BOOLS[value.lower()]
    if parameter.annotation in (bool, "bool") or isinstance(parameter.default, bool):
        raise OddsError(f"{parameter.name} is true or false, not {short_repr(value)}: rewrite it, or take it as text")
    return value


def _called(bet: BetFunction, values: Mapping[str, Chosen], label: str) -> Wager:
    """The wager that a bet's function gives for these values. An error opens with the `label` of the choice."""
    try:
        with spelling(as_keyword):  # The function passes its options in Python, whoever runs it.
            wager = bet.call(values)
    except OddsError as error:
        raise about(label, error) from error
    except Exception as error:
        raise OddsError(f"{label} raised {type(error).__name__}: {error}") from error
    # Asking for the protocol is slow, and a log may have a great many choices.
    if not isinstance(wager, BaseWager) and not isinstance(wager, Wager):
        raise OddsError(f"{label} gives {short_repr(wager)}: it must give a Bet or a Solution")
    return cast(Wager, wager)
