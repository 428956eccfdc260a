"""What a function's code reads and writes, found by running its steps on names in place of values.

A *name* is the text of a global, an attribute or a closure's variable, whoever owns it. A function's own variable is
a `Local`, an entry such as `stats["calls"]` is a `TableEntry`, and a code object is the name of what that code returns.

The steps are run once, from top to bottom, on a stack like Python's own. Each value on it is the set of names that
the real value would rest on. A step that stores, calls, tests or returns such a value gives a statement:

>>> def feed(stake):
...     meter.pot = seed + stake
>>> [statement] = statements_of(feed.__code__)
>>> sorted(map(spelling, statement.writes)), sorted(map(spelling, statement.reads))
(['pot'], ['seed', 'stake'])

A *step* is one instruction of bytecode, and its *growth* is how many more values are on the stack after it. The *tests*
of a step are the branches that decide whether it runs. Whatever the step gives or writes rests on them too.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from types import CodeType
from typing import Any, NamedTuple

from oddsverify.counting.purity.steps import BRANCHES, JUMPS, RETURNS, Instruction, deciding_tests, steps_of

Name = Hashable
Names = frozenset[Name]

# Methods that change their object. The first kind gives nothing back, so calling one does not read the object.
_BLIND_METHODS = frozenset(
    {"add", "append", "appendleft", "clear", "discard", "extend", "extendleft", "fill", "insert", "move_to_end"}
    | {"put", "remove", "reverse", "rotate", "seed", "sort", "subtract", "update", "__setitem__"}
    | {"difference_update", "intersection_update"}
)
CHANGING_METHODS = _BLIND_METHODS | {"pop", "popitem", "popleft", "setdefault"}
CHANGING_FUNCTIONS = frozenset({"heappop", "heappush", "heappushpop", "heapreplace", "insort", "setattr", "shuffle"})
CONSTRUCTORS = frozenset({"__new__", "__init__", "__post_init__"})
# What these give is a part of what they are given, so changing it changes that too.
_GIVING_PARTS = frozenset({"get", "setdefault", "values", "items", "enumerate", "zip", "reversed", "getattr"})
_ATTRIBUTE_FUNCTIONS = frozenset({"getattr", "hasattr", "setattr"})

# Kinds of step, by the end or the start of their operation's name.
_VARIABLES = ("_FAST", "_FAST_CHECK", "_GLOBAL", "_NAME", "_DEREF")
_COLLECTING = ("LIST_APPEND", "LIST_EXTEND", "SET_ADD", "SET_UPDATE", "MAP_ADD", "DICT_UPDATE", "DICT_MERGE")
_MAKING_TABLES = ("BUILD_LIST", "BUILD_MAP", "BUILD_CONST_KEY_MAP")
_LEAVING_NOTHING = ("POP_", "END_FOR", "DELETE_", "RERAISE")
_NO_CONSTANT = object()


class Local(NamedTuple):
    """A variable that belongs to one call of some `code`. A number stands for what the step at that offset gives."""

    code: CodeType
    variable: str | int


class TableEntry(NamedTuple):
    """What a `table` holds under a `key` that the code spells out. A key of None stands for any."""

    table: Name
    key: str | None


@dataclass(frozen=True)
class Statement:
    """One store, call, test or return. The names that it `writes` rest on those that it `reads`."""

    reads: Names
    writes: Names = frozenset()
    alters: Names = frozenset()  # Those of `writes` whose object it changes in place.
    origins: Names = frozenset()  # The names whose very object, or a part of it, it stores or passes on.
    calls: Names = frozenset()  # The names of the function that it calls.
    is_setup: bool = False  # Whether it gives an attribute to an object that is being made.
    stores_new_table: bool = False  # Whether what it assigns is a list or a dict that is written out right there.
    table: Name = None  # If it sets an item of a variable, and not of something inside that: the variable's name.


@dataclass(frozen=True)
class Operand:
    """What is known of a value on the stack."""

    reads: Names = frozenset()  # The names on which the value rests.
    origins: Names = frozenset()  # The names whose very object it may be, or be a part of.
    name: Name = None  # The name from which it was loaded, if nothing has been done to it since.
    constant: Any = _NO_CONSTANT
    receiver: Names = frozenset()  # For a method that changes its object, the origins of that object.
    is_new_table: bool = False  # Whether it is a list or a dict that the code has just written out.


def variable_name(code: CodeType, text: str) -> Name:
    """Return the name of a variable of some code. One that is shared with a closure is known by its text alone."""
    return text if text in code.co_cellvars + code.co_freevars else Local(code, text)


def whole_table(name: Name) -> Name:
    """Return the name of the outermost table of an entry. Any other name stands for itself."""
    return whole_table(name.table) if isinstance(name, TableEntry) else name


def spelling(name: Name) -> str:
    """Return a name as the user's code spells it."""
    if isinstance(name, TableEntry):
        return f"{spelling(name.table)}[{name.key!r}]"
    return str(name.variable if isinstance(name, Local) else name)


def _merged(operands: Iterable[Operand]) -> Operand:
    """Return an operand that may be any of these, or be made from them all."""
    merged = Operand()
    for operand in operands:
        merged = Operand(merged.reads | operand.reads, merged.origins | operand.origins)
    return merged


def _joined(first: list[Operand], second: list[Operand]) -> list[Operand]:
    """Return the stack where two paths meet. The stacks that they bring are matched from the top."""
    missing = Operand(is_new_table=True)  # Joining this to an operand adds no name, and no doubt that it is new.
    pairs = zip_longest(reversed(first), reversed(second), fillvalue=missing)
    from_the_top = [left if left == right else _either(left, right) for left, right in pairs]
    return from_the_top[::-1]


def _either(first: Operand, second: Operand) -> Operand:
    """Return an operand that is one of these two."""
    return replace(_merged([first, second]), is_new_table=first.is_new_table and second.is_new_table)


def _entry(table: Operand, key: Operand) -> TableEntry | None:
    """Return the entry that `table[key]` stands for, if the table has a name and the key is a constant text."""
    return TableEntry(table.name, key.constant) if table.name and type(key.constant) is str else None


def _raised(exception: Operand) -> Names:
    """Return the names that link a `raise` to each `except` of the same class.

    They are entries of a made-up table, "raised", under the name of the class. The one writes them and the other reads.
    """
    return frozenset(TableEntry("raised", name) for name in exception.reads if isinstance(name, str))


class _Loop(NamedTuple):
    """A `for` loop: the offset of its `end`, and the `height` of the stack there."""

    end: int
    height: int


class _StatementFinder:
    """Goes once through some code, and lists its `statements`."""

    def __init__(self, code: CodeType) -> None:
        self.statements: list[Statement] = []
        self._code = code
        self._stack: list[Operand] = []
        self._tests: Names = frozenset()  # The tests that decide whether the present step runs.
        self._arriving: dict[int, list[Operand]] = {}  # The stack that jumps bring to each offset.
        self._loops: dict[int, _Loop] = {}  # By the offset at which each starts.
        steps = steps_of(code)
        tests = deciding_tests(steps)
        for step in steps:
            if step.offset in self._arriving:
                self._stack = _joined(self._stack, self._arriving.pop(step.offset))
            self._tests = frozenset(Local(code, offset) for offset in tests[step.offset])
            self._run(step)
            if step.operation in (*JUMPS, *RETURNS, "RAISE_VARARGS", "RERAISE"):  # The next step cannot follow it.
                self._stack = []

    def _arrive(self, offset: int, stack: list[Operand]) -> None:
        """Record that a jump brings this stack to an offset, joined with what other jumps bring there."""
        self._arriving[offset] = _joined(stack, self._arriving.get(offset, []))

    def _pop(self, count: int) -> list[Operand]:
        """Take operands off the stack, and return them with the lowest first."""
        # An `except` block starts with values that no step has pushed.
        from_the_top = [self._stack.pop() if self._stack else Operand() for _ in range(count)]
        return from_the_top[::-1]

    def _push(self, operand: Operand, copies: int = 1) -> None:
        """Push an operand so many times, which may be none. It now also rests on the present step's tests."""
        self._stack += [replace(operand, reads=operand.reads | self._tests)] * copies

    def _write(self, names: Iterable[Name], value: Operand, is_setup: bool = False) -> None:
        """Add the statement that these names are given this value."""
        reads = value.reads | self._tests
        self.statements.append(
            Statement(
                reads, frozenset(names), origins=value.origins, is_setup=is_setup, stores_new_table=value.is_new_table
            )
        )

    def _alter(self, names: Names, value: Operand, table: Name = None) -> None:
        """Add the statement that the objects of these names are changed in place, in a way that rests on `value`."""
        self.statements.append(Statement(value.reads | self._tests, names, alters=names, table=table))

    def _variable(self, step: Instruction) -> Name:
        """Return the name of the variable that a step loads or stores. Only a `_FAST` one can be a `Local`."""
        return variable_name(self._code, step.argument) if "_FAST" in step.operation else step.argument

    def _run(self, step: Instruction) -> None:
        """Do to the stack of operands what a step does to Python's stack, and add any statement that it makes."""
        operation = step.operation
        if operation.startswith(("LOAD_", "IMPORT_FROM", "PUSH_NULL")):
            self._load(step)
        elif operation.startswith("STORE_") or operation == "DELETE_SUBSCR":
            self._store(step)
        elif operation.startswith("CALL"):
            self._call(step)
        elif operation.startswith(BRANCHES):
            self._branch(step)
        elif operation in JUMPS:
            self._jump(step)
        elif operation in (*RETURNS, "YIELD_VALUE"):
            self._return(step)
        elif operation == "RAISE_VARARGS":
            exception = _merged(self._pop(-step.growth))
            self._write(_raised(exception), Operand())
        elif operation.startswith(_LEAVING_NOTHING):
            self._pop(-step.growth)
        else:
            self._compute(step)

    def _load(self, step: Instruction) -> None:
        """Push an attribute, a constant or a variable. An inner function's code is the name of what it returns."""
        if step.operation.endswith(("_ATTR", "_METHOD")):
            self._load_attribute(step)
        elif type(step.argument) is CodeType:
            self._push(Operand(frozenset([step.argument]), frozenset([step.argument])))
        elif step.operation == "LOAD_CONST":
            self._push(Operand(constant=step.argument))
        elif step.operation.endswith((*_VARIABLES, "_FROM")):
            name = self._variable(step)
            self._push(Operand(), step.growth - 1)  # A function comes with an empty slot for `self`.
            self._push(Operand(frozenset([name]), frozenset([name]), name))
        else:
            self._push(Operand(), step.growth)

    def _load_attribute(self, step: Instruction) -> None:
        """Replace an object on the stack with its attribute, which is known by its text alone.

        The attribute rests on its object too, unless it is a method such as `append`. That is why a log that is only
        added to sways no result.
        """
        name = step.argument
        taken = 3 if "SUPER" in step.operation else 1  # `super().name` takes `super`, the class and `self`.
        owner = _merged(self._pop(taken))
        receiver = owner.origins if name in CHANGING_METHODS else frozenset()
        if receiver:  # The method may be called under another name, as after `deal = deck.pop`.
            self._alter(receiver, Operand())
        reads = frozenset() if name in _BLIND_METHODS else owner.reads
        origins = owner.origins if name in _GIVING_PARTS else frozenset()
        self._push(Operand(), taken + step.growth - 1)  # A method comes with a slot for `self`.
        self._push(Operand(reads | {name}, origins | {name}, name, receiver=receiver))

    def _store(self, step: Instruction) -> None:
        """Add the statement for an assignment to an attribute, a variable or an item, or for deleting an item."""
        operands = self._pop(-step.growth)
        if step.operation == "STORE_ATTR":
            value, owner = operands
            is_setup = self._code.co_name in CONSTRUCTORS and owner.name == variable_name(self._code, "self")
            self._write([step.argument], value, is_setup)
        elif step.operation.endswith(_VARIABLES):
            self._write([self._variable(step)], operands[0])
        elif step.operation == "DELETE_SUBSCR":
            table, key = operands
            self._alter_item(table, key, value=key)  # What is left of the table rests on the key.
        else:
            value, table, *keys = operands  # A slice has two keys.
            self._alter_item(table, keys[0], _merged([value, *keys]))

    def _alter_item(self, table: Operand, key: Operand, value: Operand) -> None:
        """Add a change to `table[key]`: to that entry alone if the key is spelt out, and otherwise to the table."""
        entry = _entry(table, key)
        self._alter(frozenset([entry]) if entry else table.origins, value, table.name)

    def _call(self, step: Instruction) -> None:
        """Add the statements for a call and for what it changes in place, and push its result.

        The result rests on the function and on every argument. It also has a name of its own, the `Local` of this
        step's offset, so that `Flow.call_sways` can ask about this one call.
        """
        operands = self._pop(1 - step.growth)
        # The function lies below its arguments, perhaps above an empty slot for `self`, which has no origins.
        callee = next((operand for operand in operands if operand.origins), Operand())
        everything = _merged(operands)
        arguments = _merged(operand for operand in operands if operand is not callee)
        if callee.name in _ATTRIBUTE_FUNCTIONS:  # `getattr(game, "pot")` stands for `game.pot`.
            texts = frozenset(operand.constant for operand in operands if type(operand.constant) is str)
            everything = Operand(everything.reads | texts, everything.origins | texts)
            arguments = replace(arguments, origins=texts)
        altered = arguments.origins if callee.name in CHANGING_FUNCTIONS else callee.receiver
        self._alter(altered, arguments)
        call = Statement(arguments.reads | self._tests, origins=arguments.origins, calls=callee.origins)
        self.statements.append(call)
        origins = everything.origins if callee.name in _GIVING_PARTS else callee.origins
        self._push(Operand(everything.reads | {Local(self._code, step.offset)}, origins))

    def _branch(self, step: Instruction) -> None:
        """Write the tested value to the `Local` of this step's offset, which the steps that it decides then read."""
        [tested] = self._pop(1)
        self._write([Local(self._code, step.offset)], tested)
        # `and`, `or` and `for` leave the tested value, or an item of it, on the stack.
        remainder = _merged([tested])
        left_on_jumping = 1 + step.growth_on_jumping  # The 1 makes up for the value that was popped above.
        self._arrive(step.argument, self._stack + [remainder] * left_on_jumping)
        if step.operation == "FOR_ITER":
            self._loops[step.offset] = _Loop(step.argument, len(self._stack))
        self._push(remainder, copies=1 + step.growth)

    def _jump(self, step: Instruction) -> None:
        """Carry the stack to where a jump lands, and from the end of a `for` loop's body to the loop's exit.

        The steps are run only once, so nothing else would bring what the body has done to the code after the loop.
        """
        self._arrive(step.argument, self._stack)
        if step.operation != "JUMP_BACKWARD":
            return
        # A long loop begins with a prefix of two bytes, which is where the jump lands.
        loop = self._loops.get(step.argument) or self._loops.get(step.argument + 2)
        if loop:  # What the body has added to a comprehension is there when the loop ends.
            above_the_loop = self._arriving.get(loop.end, [])[loop.height :]
            self._arrive(loop.end, self._stack[: loop.height] + above_the_loop)

    def _return(self, step: Instruction) -> None:
        """Write what is returned or yielded to the code object, which is the name of the function's result."""
        if step.operation == "RETURN_CONST":
            result = Operand(constant=step.argument)
        else:
            [result] = self._pop(1)
        # Every function ends by returning None, so that alone does not make its tests sway a result.
        if result.constant is not None:
            self._write([self._code], result)
        if step.operation == "YIELD_VALUE":
            self._push(Operand())  # This is the value that is sent back in.

    def _load_item(self) -> None:
        """Replace a table and a key on the stack with `table[key]`.

        With a key that is spelt out, the item rests on that entry and not on the whole table. So `stats["calls"] += 1`
        does not sway a result that reads `stats["prize"]`.
        """
        table, key = self._pop(2)
        entry = _entry(table, key)
        if entry:
            other_reads = table.reads - {table.name}
            self._push(Operand(other_reads | {entry}, frozenset([entry]), entry))
        else:
            self._push(Operand(table.reads | key.reads, table.origins))

    def _compute(self, step: Instruction) -> None:
        """Run any other step: one that only rearranges the stack, or makes new values from those on it."""
        match step.operation:
            case "COPY":
                operands = self._pop(step.argument)
                self._stack += [*operands, operands[0]]
            case "SWAP":
                lowest, *between, top = self._pop(step.argument)
                self._stack += [top, *between, lowest]
            case "BINARY_SUBSCR":
                self._load_item()
            case "BINARY_OP":
                left, right = self._pop(2)
                if step.argument.endswith("=") and left.name:  # `+=` changes a list in place.
                    self._alter(frozenset([left.name]), right)
                self._push(Operand(left.reads | right.reads))
            case "CHECK_EXC_MATCH":
                # Whether an `except` matches rests on every `raise` of its class.
                self._push(Operand(_raised(*self._pop(1))))
            case operation if operation in _COLLECTING:
                # The argument says how far down the stack the collection lies, once the items are off.
                items = self._pop(-step.growth)
                collection, *above = self._pop(step.argument)
                self._stack += [_merged([collection, *items]), *above]
            case _:  # Any other step is taken to make its results from all that it takes.
                builds_empty_table = step.operation.startswith("BUILD_") and step.growth > 0
                taken = 0 if builds_empty_table else max(1, 1 - step.growth)
                result = replace(_merged(self._pop(taken)), is_new_table=step.operation in _MAKING_TABLES)
                self._push(result, taken + step.growth)


@lru_cache(maxsize=1024)
def statements_of(code: CodeType) -> list[Statement]:
    """Return the statements of some code. Each also reads the tests that decide whether it runs."""
    return _StatementFinder(code).statements
