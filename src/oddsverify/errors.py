"""Our exceptions, and the messages that several packages share."""

import difflib
import importlib
from collections.abc import Iterable
from fractions import Fraction
from types import ModuleType


class OddsError(ValueError):
    """The input cannot be decided as it stands. The message names the value and the remedy."""


class LimitError(OddsError):
    """The work is past a limit. The message names its size and how to raise the limit."""


def short_repr(value: object, width: int = 80) -> str:
    """A value's repr, cut to fit in a message."""
    try:
        text = str(value) if isinstance(value, Fraction) else repr(value)
    except ValueError:  # Python refuses to print an integer of more than 4,300 digits.
        return f"a very large {type(value).__name__}"
    return text if len(text) <= width else text[: width - 1] + "…"


def unknown(kind: str, name: object, known: Iterable[object]) -> OddsError:
    """The error for a name that is not among `known`, suggesting the nearest one."""
    options = list(known)
    by_text = {
        option.casefold() if isinstance(option, str) else short_repr(option): option for option in options[:20_000]
    }
    nearest = difflib.get_close_matches(name.casefold() if isinstance(name, str) else short_repr(name), by_text, n=1)
    if nearest:
        return OddsError(f"unknown {kind} {short_repr(name)}: did you mean {short_repr(by_text[nearest[0]])}?")
    if not options:
        return OddsError(f"unknown {kind} {short_repr(name)}: there is none to choose from")
    more = f" and {len(options) - 12:,} more" if len(options) > 12 else ""
    return OddsError(f"unknown {kind} {short_repr(name)}: choose from {', '.join(map(short_repr, options[:12]))}{more}")


def optional(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that one of our extras installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise OddsError(
            f"{purpose} needs {package}, from the extra oddsverify[{extra}]: "
            f'run pip install ".[{extra}]" in a clone of oddsverify, or pip install {package}'
        ) from error
