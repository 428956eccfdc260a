"""Following a value through a function and its helpers, to see whether it can sway the result.

Each statement links the names that it writes to the names that it reads. A name *sways* the result if a chain of such
links leads to it from the result. The order of the statements is ignored, so the answer errs towards "it can".

A *name* is a global, an attribute, a local variable or an entry of a table, and a code object is the name of what that
code returns. A statement's *origins* are the names whose very object it stores or passes on. `TableEntry(table, None)`
stands for an entry under any key.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cached_property, lru_cache
from types import CodeType

from oddsverify.counting.purity.statements import (
    Local,
    Name,
    Statement,
    TableEntry,
    statements_of,
    variable_name,
    whole_table,
)
from oddsverify.counting.purity.steps import steps_of

RESULT = "the result"  # The name under which the function itself is found.
# These special methods are not taken to give the result unless the code names them.
_NOT_OPERATORS = ("__repr__", "__str__", "__enter__", "__exit__", "__del__")


class Flow:
    """Where values go in some `codes`. `function_names` pairs a code with each name that its function has."""

    def __init__(self, codes: frozenset[CodeType], function_names: frozenset[tuple[CodeType, Name]]) -> None:
        self._statements = {code: statements_of(code) for code in codes}
        self._codes_named: dict[Name, set[CodeType]] = defaultdict(set)
        for code, name in function_names:
            self._codes_named[name].add(code)

    def sways(self, name: Name) -> bool:
        """Tell whether the result may rest on the value that has this name."""
        return name in self._swaying

    def call_sways(self, code: CodeType, offset: int) -> bool:
        """Tell whether the result may rest on what the call at this `offset` gives. In unknown code, it may."""
        if code not in self._statements:
            return True
        # Python 3.11 makes a call in two instructions, and may give the offset of the first.
        call_offset = next((call for call in _call_offsets(code) if call >= offset), None)
        return call_offset is None or self.sways(Local(code, call_offset))

    @cached_property
    def swaying_entries(self) -> list[TableEntry]:
        """The entries of tables, with a key spelt out, on which the result may rest."""
        return [name for name in self._swaying if isinstance(name, TableEntry) and name.key is not None]

    @cached_property
    def changed(self) -> set[Name]:
        """The names that the code may assign to, or whose object it may change, under that name or another.

        After `pot = POTS` or `feed(POTS)`, a change to `pot`, or to the helper's parameter, is a change to `POTS`. So
        each altered name is followed back through its origins.
        """
        assigned: set[Name] = set()
        altered: set[Name] = set()
        origins: dict[Name, set[Name]] = defaultdict(set)  # For each name, the names whose object it may hold.
        for name, codes in self._codes_named.items():
            origins[name] |= codes
        for code, statements in self._statements.items():
            own_tables = _own_tables(code, statements)
            for statement in statements:
                if statement.table not in own_tables:  # Setting an item of a new table changes nothing that it holds.
                    altered.update(map(whole_table, statement.alters))
                targets = statement.writes - statement.alters
                if not statement.is_setup:
                    assigned |= targets.difference(code.co_cellvars)  # A function's own cells are new in each call.
                parameters = [name for helper in self._helpers_called(statement) for name in _parameters(helper)]
                for name in [*targets, *parameters]:
                    origins[name].update(map(whole_table, statement.origins))
        return assigned | _all_linked(altered, origins)

    @cached_property
    def _swaying(self) -> set[Name]:
        """The names to which a chain of links leads from the result.

        A function's name rests on what its code returns. A global or an attribute that a helper writes also rests on
        whether, and with what, that helper is called.
        """
        inputs: dict[Name, set[Name]] = defaultdict(set)  # For each name, the names on which its value rests.
        for name, codes in self._codes_named.items():
            for target in _as_written({RESULT if _is_operator(name) else name}):
                inputs[target] |= codes
        for code, statements in self._statements.items():
            for statement in statements:
                reads = _as_read(statement.reads)
                for target in _as_written(statement.writes):
                    inputs[target] |= reads
                    outlives_the_call = isinstance(whole_table(target), str)  # A local's name is a `Local`.
                    if outlives_the_call:
                        inputs[target].add(_being_called(code))
                for helper in self._helpers_called(statement):
                    inputs[_being_called(helper)] |= reads | {_being_called(code)}
        return _all_linked([RESULT], inputs)

    def _helpers_called(self, statement: Statement) -> list[CodeType]:
        """Return the code of every function that has a name which this statement calls."""
        return [code for name in statement.calls for code in self._codes_named.get(whole_table(name), ())]


flow_of = lru_cache(maxsize=256)(Flow)


def _own_tables(code: CodeType, statements: Iterable[Statement]) -> set[Name]:
    """Return the local variables that are never given anything but a list or a dict which is written out there."""
    given_new: set[Name] = set()
    given_other = set(_parameters(code))
    for statement in statements:
        assigned = statement.writes - statement.alters
        if statement.stores_new_table:
            given_new |= assigned
        else:
            given_other |= assigned
    return {name for name in given_new - given_other if isinstance(name, Local)}


def _all_linked(names: Iterable[Name], links: Mapping[Name, set[Name]]) -> set[Name]:
    """Return some names, and all to which a chain of `links` leads from them."""
    linked = set(names)
    waiting = list(linked)
    while waiting:
        new_names = links.get(waiting.pop(), set()) - linked
        linked |= new_names
        waiting += new_names
    return linked


def _as_read(names: Set[Name]) -> set[Name]:
    """Return the names that are read with these. An entry also takes what is written under any key of its table."""
    entries = [name for name in names if isinstance(name, TableEntry)]
    return {*names, *(TableEntry(whole_table(entry), None) for entry in entries)}


def _as_written(names: Set[Name]) -> set[Name]:
    """Return the names that are written with these. An entry changes its table, and a table may change any entry."""
    written = set(names)
    for name in names:
        written.add(whole_table(name) if isinstance(name, TableEntry) else TableEntry(name, None))
    return written


def _is_operator(name: Name) -> bool:
    """Tell whether a method may give a value without being named, as `__getitem__` does."""
    return isinstance(name, str) and name.startswith("__") and name not in _NOT_OPERATORS


def _being_called(code: CodeType) -> Name:
    """Return the name for whether, and with what, some code is called. All that the code leaves behind rests on it."""
    return Local(code, "being called")


@lru_cache(maxsize=256)
def _call_offsets(code: CodeType) -> list[int]:
    """Return the offsets of the calls in some code, in ascending order."""
    return [step.offset for step in steps_of(code) if step.operation.startswith("CALL")]


def _parameters(code: CodeType) -> list[Name]:
    """Return the names of a function's parameters, without `*args` and `**kwargs`."""
    count = code.co_argcount + code.co_kwonlyargcount
    return [variable_name(code, parameter) for parameter in code.co_varnames[:count]]
