"""What a function's bytecode says about its `while` loops."""

import dis
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_NO_FALL_THROUGH = ("RETURN_", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")


class Checkpoint(NamedTuple):
    """A place in a loop at which the interpreter holds nothing of the loop's but the local variables."""

    span: range  # The loop's offsets, from its head to the last jump back there.
    live: tuple[str, ...]  # The variables whose values there may still be read.
    is_mid_line: bool = False  # Then a hook is told of it only if it asks for every instruction.


def _read_and_written(step: dis.Instruction) -> tuple[set[str], set[str]]:
    if "FAST" not in step.opname:
        return set(), set()
    names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    if step.opname == "STORE_FAST_LOAD_FAST":
        return {names[1]} - {names[0]}, {names[0]}
    return (set(), set(names)) if step.opname.startswith("STORE") else (set(names), set())


def _liveness(code: CodeType, steps: Sequence[dis.Instruction]) -> dict[int, set[str]]:
    handlers = [entry.target for entry in dis.Bytecode(code).exception_entries]  # type: ignore[attr-defined]
    live: dict[int, set[str]] = {step.offset: set() for step in steps}
    growing = True
    while growing:
        growing, following = False, set[str]()
        for step in reversed(steps):
            falls = step.opname == "RETURN_GENERATOR" or not step.opname.startswith(_NO_FALL_THROUGH)
            after = (following if falls else set()) | (live[step.argval] if step.opcode in dis.hasjrel else set())
            read, written = _read_and_written(step)
            following = (after - written).union(read, *(live[handler] for handler in handlers))
            growing |= following != live[step.offset]
            live[step.offset] = following
    return live


def _after_condition(body: Sequence[dis.Instruction], span: range) -> int | None:
    """Where in `body` a turn goes on once the condition at its head has held, if there is such a condition."""
    found, height = None, 0
    for at, step in enumerate(body):
        leaves = step.opname.startswith("POP_JUMP") and step.argval not in span
        if step.opname.startswith(("STORE", "POP_TOP")) or (step.opcode in dis.hasjrel and not leaves):
            break
        height += dis.stack_effect(step.opcode, step.arg, jump=False)
        if leaves and not height:
            found = at + 1 + (body[at + 1].opname == "NOT_TAKEN")
    return found


@lru_cache(maxsize=256)
def checkpoints(code: CodeType) -> dict[int, Checkpoint]:
    """By offset, those of each loop that has no iterator of its own.

    The best is where its body begins: there the rejected value is about to be drawn anew, and no longer live.
    Up to Python 3.13 that is the loop's head, since the condition is repeated at the end.
    """
    steps = list(dis.get_instructions(code))
    ends = {step.argval: step.offset for step in steps if step.opcode in dis.hasjrel and step.argval <= step.offset}
    live = _liveness(code, steps) if ends else {}
    shared = {*code.co_cellvars, *code.co_freevars}  # A function written inside this one may read them at any time.
    found = {}
    for head, end in ends.items():
        span = range(head, end + 1)
        body = [step for step in steps if step.offset in span]
        if next(step for step in body if step.opname != "EXTENDED_ARG").opname in ("FOR_ITER", "SEND", "GET_ANEXT"):
            continue
        at = _after_condition(body, span)
        if at and live[body[at].offset] < live[head]:
            found[body[at].offset] = Checkpoint(span, tuple(live[body[at].offset] | shared), not body[at].starts_line)
            continue
        # From Python 3.12, the hook hears of a one-line loop's turn at the jump, and not at the head.
        end_lines = {step.positions and step.positions.lineno for step in (body[0], body[-1])}
        is_one_line = body[-1].opname == "JUMP_BACKWARD" and len(end_lines) == 1
        for offset in (head, end) if is_one_line else (head,):
            found[offset] = Checkpoint(span, tuple(live[head] | shared))
    return found
