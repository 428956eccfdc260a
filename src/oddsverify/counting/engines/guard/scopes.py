"""A twin's copies of modules. Each variable is copied when some code first names it."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from oddsverify.counting.engines.guard.bytecode import is_special
from oddsverify.counting.engines.guard.known import is_library
from oddsverify.counting.engines.guard.tripwires import Alarm

TWIN_MARK = "<twin>"
_IDENTITY = ("__name__", "__package__")  # What a class statement and a relative import look for.


class Scope:
    """Its attributes are the global variables of the twin's functions from one module."""

    def __init__(self, original: Mapping[str, Any]) -> None:
        self.__dict__ = {name: original[name] for name in _IDENTITY if name in original}
        self.__dict__ |= {TWIN_MARK: True, "__builtins__": {}}


def module_twin(module: ModuleType, scope: Scope, bind: Callable[[str], None], alarm: Alarm) -> Any:
    """Something to use as the module. `bind` brings a variable into the scope, if the module has it."""
    variables, title = vars(scope), module.__name__

    class Module:
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            if name in variables:
                return variables[name]
            if is_special(name):
                alarm.trip(f"it uses {title}.{name}")
            if is_library(title):
                getattr(module, name)  # numpy imports some of its parts on demand.
            elif "__getattr__" in vars(module) and name not in vars(module):
                alarm.trip(f"it uses {title}.__getattr__")
            bind(name)
            if name not in variables:
                raise AttributeError(f"module {title!r} has no attribute {name!r}")
            return variables[name]

        def __setattr__(self, name: str, value: Any) -> None:
            if is_library(title):
                alarm.trip(f"it assigns to {title}.{name}")
            bind(name)
            variables[name] = value

    return Module()
