"""Watching a traced call for what could tell a stand-in from a number without asking it."""

import dis
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from oddsverify.counting.running import uncollected
from oddsverify.counting.tracing.expressions import Untraceable
from oddsverify.counting.tracing.rebuilding import traced_isinstance
from oddsverify.counting.tracing.runs import Run

# An outcome that cannot happen may loop for ever, where the real rule never would.
MAX_LINES = 200_000

_TRUSTED = {"fractions", "numbers", "abc", "collections", "collections.abc", "_collections_abc", "enum"}
_GLOBALS = {"type", "id", "hasattr", "getattr", "callable", "dir", "vars", "eval", "exec", "globals", "is_", "is_not"}
_ATTRIBUTES = {"__class__", "is_", "is_not", "isinstance"}
_OPERATIONS = {"MATCH_CLASS": "a class pattern", "STORE_GLOBAL": "a global that it changes"}


def _inspect(code: CodeType) -> tuple[str | None, bool]:
    """What in this code sees through stand-ins, and whether it calls `isinstance`."""
    before = None
    for step in dis.get_instructions(code):
        if step.opname == "IS_OP" and not (before and before.opname == "LOAD_CONST" and before.argval is None):
            return "`is`", False
        if step.opname in _OPERATIONS:
            return _OPERATIONS[step.opname], False
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in _GLOBALS:
            return step.argval, False
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _ATTRIBUTES:
            return step.argval, False
        before = step
    return None, "isinstance" in code.co_names


class Watch:
    def __init__(self) -> None:
        # By id, since code that holds our tables has no hash. The code is kept, so that its id stays its own.
        self._inspected: dict[int, tuple[CodeType, str | None, bool]] = {}
        self.doubt: str | None = None

    def call(self, run: Run, function: Callable[[], Any]) -> Any:
        """Call `function`. Afterwards, `doubt` names an error that a stand-in may have caused."""
        self.doubt, lines = None, 0

        def entered(frame: FrameType, event: str, argument: Any) -> Any:
            module = frame.f_globals.get("__name__") or ""
            if module in _TRUSTED or module.startswith(__package__):
                return None
            code = frame.f_code
            if id(code) not in self._inspected:
                self._inspected[id(code)] = code, *_inspect(code)
            _, culprit, asks_type = self._inspected[id(code)]
            if asks_type and frame.f_globals.get("isinstance") is not traced_isinstance:
                culprit = "isinstance"
            if culprit:
                run.give_up(f"{code.co_name} uses {culprit}")
            return stepped

        def stepped(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal lines
            if (lines := lines + 1) > MAX_LINES:
                run.give_up(f"one call runs more than {MAX_LINES:,} lines")
            if event == "exception":
                if issubclass(argument[0], Untraceable):
                    run.obstacle = run.obstacle or str(argument[1])
                elif issubclass(argument[0], (TypeError, AttributeError)):
                    self.doubt = f"it met a {argument[0].__name__} that may come from the tracing"
            return stepped

        earlier = sys.gettrace()
        with uncollected():  # A collection would run other people's finalisers under our watch.
            sys.settrace(entered)
            try:
                return function()
            finally:
                sys.settrace(earlier)
