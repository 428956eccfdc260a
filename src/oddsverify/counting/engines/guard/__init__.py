"""The one guard behind every shortcut: tracing, suit symmetry and `explore`.

A shortcut learns about a user's function from *trial runs*, often on *stand-ins* that take the place of real values.
Such a run must not touch the user's objects, and it proves nothing if the function has a memory, or dice of its own.
So trial runs are made on a *twin*: a private copy of the function and of all that it can reach. Each thing that the
function reaches is treated in one of three ways.

- What is on the closed list of safe things is shared with the twin as it is.
- The user's own code and data are copied. After a run, the copies are compared with a snapshot.
- Anything else is replaced by a *tripwire*, which raises `Unsafe` if it is ever used.

So nothing needs to be recognised as harmful: what the guard has never heard of is a tripwire too.

>>> import time
>>> from oddsverify.counting.engines.guard.twin import Twin
>>> log = []
>>> def pay(total):
...     if total == 7:
...         log.append(total)
...     return time.time() if total == 12 else 2 * total
>>> twin = Twin()
>>> trial_pay = twin.copy(pay)
>>> trial_pay(3)
6
>>> twin.check_unchanged()

A run that writes changes only the twin, and is found out. A run that reads the clock meets a tripwire.

>>> trial_pay(7), log
(14, [])
>>> twin.is_unchanged()
False
>>> from oddsverify.counting.engines.guard.tripwires import Unsafe
>>> try:
...     trial_pay(12)
... except Unsafe as reason:
...     print(reason)
it uses time.time, which is not on the list of what is known to be safe

The files follow, each of which imports only from those below it.

- `twin`: `Twin`, the class that each engine derives from.
- `copying`: makes the copy of each kind of object.
- `scopes`, `caches`: the copies of modules, and of functions under `functools.cache`.
- `twin_base`: the state of a twin, and the choices that an engine makes about it.
- `fingerprints`: tells whether another process holds the same function and data as this one. It needs no twin.
- `watching`: runs a trial under a trace hook, which sees the errors that a function catches itself.
- `sets`: makes the copy of a set keep the original's order.
- `snapshots`: tells whether a run has changed some objects, and puts them back.
- `sealed_objects`: makes the many objects of one class announce writes, so that they need not be compared.
- `classes`, `wrappers`: take apart and rebuild a class, and library objects such as `functools.partial`.
- `bytecode`: lists what some code names, and what it could do to a stand-in without asking it.
- `holders`: reads and writes what an object holds, without running any code of its class.
- `known`, `substitutes`: the closed list, and silent versions of `print` and the like.
- `tripwires`: tripwires, and the alarm that they trip.
"""
