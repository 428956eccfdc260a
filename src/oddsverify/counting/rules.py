"""Looking at a user's rule without calling it."""

import inspect
from types import FunctionType

from oddsverify.errors import OddsError, short_repr


def check_rule(rule: object) -> None:
    if type(rule) is FunctionType and rule.__code__.co_argcount == 1:
        return
    if not callable(rule):
        raise OddsError(f"a rule is a function of one outcome, not {short_repr(rule)}")
    try:
        parameters = list(inspect.signature(rule).parameters.values())
    except (TypeError, ValueError):  # Some built-in functions don't tell.
        return
    needed = [
        p.name for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    ]
    only_starred = isinstance(rule, FunctionType) and [p.kind for p in parameters] == [inspect.Parameter.VAR_POSITIONAL]
    if len(needed) > 1 or only_starred or not parameters:
        names = ", ".join(needed) or "a, b"
        raise OddsError(
            f"a rule takes one argument, the whole outcome: write it as `def rule(outcome): {names} = outcome; ...`"
        )


def name_of(function: object) -> str:
    """A user's function, as a repr should mention it."""
    return getattr(function, "__name__", None) or short_repr(function)
