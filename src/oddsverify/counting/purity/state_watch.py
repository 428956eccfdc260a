"""Telling a function that remembers earlier calls from one that keeps a cache or a scratch variable.

All three change a *suspect*: a variable that outlives the call, and on which the result may rest. So a call that
changes a suspect is put on *trial*: it is made again, and so are some earlier calls. A cache or a scratch variable
comes to rest when a call is repeated, and changes no result. A counter, a deck or a streak fails one test or the other.

Trials are slow, so a suspect that has passed enough of them is *trusted*, and is no longer looked at after each call.
It is then tried only when a call gives a result that no call gave before, as a rare jackpot does.

A value *sways* the result if the result may rest on it, which a `Flow` tells. A `Reach` lists what the function can get
to: its variables, as *bindings*, and its *consumables*, such as iterators, which change whenever they are used.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from oddsverify.counting.purity import refusals
from oddsverify.counting.purity.calls import PastCall, calls_on
from oddsverify.counting.purity.flow import Flow
from oddsverify.counting.purity.reach import MOST_NAMESAKES, Binding, Reach
from oddsverify.counting.purity.snapshots import MUTABLE_TABLES, are_alike, snapshot
from oddsverify.counting.purity.statements import Name, TableEntry, spelling, whole_table

# Each of these numbers trades the chance of catching a rare change against the calls that trials repeat.
_REPEATS = 3  # A suspect that is changed by so many repeats of one call is no cache.
_TRIALS_FOR_TRUST = 16  # A suspect that passes so many trials is trusted.
_CALLS_FOR_TRUST = 256  # After so many calls, one trial is enough.
_FIRST_CALLS = 128  # So many of the first calls are kept for trials.
_MOST_RESULTS = 64  # Past so many different results, none counts as new, or every call might need a trial.


class Suspect:
    """A variable that a function may change, and on which its result may rest."""

    def __init__(self, binding: Binding) -> None:
        self.name = binding.name
        self.trials_passed = 0
        self._read = binding.read
        self._snapshot = snapshot(self._read())

    def has_changed(self) -> bool:
        """Tell whether the variable has changed since this was last asked."""
        before = self._snapshot
        self._snapshot = snapshot(self._read())
        return not are_alike(before, self._snapshot)

    def is_keyed(self) -> bool:
        """Tell whether the variable holds a dict or a set, as a cache does."""
        return issubclass(type(self._read()), (dict, set))

    def count_of_keys(self) -> int:
        """Return the size of the dict or the set that the variable holds, or 0 if it holds something else."""
        return len(self._read()) if self.is_keyed() else 0


class StateWatch:
    """Watches the suspects of a `function`. `what` is how an error speaks of the function.

    `changed_names` are the names of the suspects that have been seen to change.
    """

    def __init__(self, function: Callable[..., Any], what: str) -> None:
        self.has_suspects = False
        self.changed_names: set[Name] = set()
        self._function = function
        self._what = what
        self._untrusted: list[Suspect] = []
        self._trusted: list[Suspect] = []
        self._has_consumables = False
        self._calls = 0
        self._kept_calls: list[PastCall] = []
        self._results: set[Any] = set()

    def add_suspects(self, reach: Reach, flow: Flow) -> None:
        """Start to watch those suspects within a `reach` whose names are new."""
        known = {suspect.name for suspect in self._untrusted + self._trusted}
        self._untrusted += [Suspect(binding) for binding in _suspected(reach, flow) if binding.name not in known]
        self._has_consumables = any(flow.sways(binding.name) for binding in reach.consumables)
        self.has_suspects = bool(self._untrusted or self._trusted)

    def allows_batches(self) -> bool:
        """Tell whether many calls may pass between looks. A plain variable could change and change back unseen.

        A dict or a set is let through because it is most likely a cache, and a look after every call makes a rule with
        a cache many times slower.
        """
        return all(suspect.is_keyed() for suspect in self._untrusted)

    def check_call(self, call: PastCall) -> None:
        """Look at the suspects after a call. Raises `ImpureFunction` if the call fails a trial."""
        self._calls += 1
        is_early = self._calls <= _FIRST_CALLS
        is_new = self._is_new_result(call.result)
        changed = [suspect for suspect in self._untrusted if suspect.has_changed()]
        if changed:
            self._try(call, changed)
            self._record_trial(changed, latest=call)
        elif is_early and self._has_consumables:  # Not every iterator shows that it has moved.
            self._check_same(call, self._untrusted + self._trusted)
        if is_new:
            self._try_trusted(call)
        if is_early or is_new:
            self._kept_calls.append(call)
        if self._calls == _CALLS_FOR_TRUST:
            self._grant_trust()

    def check_batch(self, outcomes: list[Any], results: list[Any]) -> None:
        """Look at the suspects after the calls on some `outcomes`. Raises `ImpureFunction` if one fails a trial."""
        self._calls += len(outcomes)
        self._grant_trust()
        changed = [suspect for suspect in self._untrusted if suspect.has_changed()]
        if changed:
            if not self._batch_repeats(outcomes, results, changed):
                for call in calls_on(outcomes, results):  # There is no telling which call made the change.
                    self._try(call, changed)
            self._record_trial(changed)
        has_room_for_results = len(self._results) < _MOST_RESULTS
        if self._trusted and has_room_for_results and not self._results.issuperset(results):
            for call in calls_on(outcomes, results):
                if self._is_new_result(call.result):
                    self._try_trusted(call)

    def _batch_repeats(self, outcomes: list[Any], results: list[Any], suspects: list[Suspect]) -> bool:
        """Make a batch of calls again, and tell whether they give the same results and leave the suspects alone."""
        try:
            are_equal = list(map(self._function, outcomes)) == results
        except Exception:  # A trial will name the call that fails.
            are_equal = False
        changed = [suspect for suspect in suspects if suspect.has_changed()]
        return are_equal and not changed

    def _is_new_result(self, result: Any) -> bool:
        """Tell whether no call has given this result before, and remember it."""
        if len(self._results) >= _MOST_RESULTS:
            return False
        try:
            is_new = result not in self._results
            self._results.add(result)
        except TypeError:  # It cannot be hashed, so it is taken for a new one.
            is_new = True
            self._results.add(object())
        return is_new

    def _try_trusted(self, call: PastCall) -> None:
        """Put a call on trial for the trusted suspects, if there are any. Raises `ImpureFunction` if it fails."""
        if self._trusted:
            for suspect in self._trusted:
                suspect.has_changed()  # Only what the trial itself changes counts.
            self._try(call, self._trusted)

    def _try(self, call: PastCall, suspects: list[Suspect]) -> None:
        """Repeat a call until the suspects come to rest. Raises `ImpureFunction` if they or the result do not."""
        restless = suspects
        for _ in range(_REPEATS):
            keys_before = {suspect: suspect.count_of_keys() for suspect in restless}
            self._check_same(call, suspects)
            changed = [suspect for suspect in restless if suspect.has_changed()]
            # Another thread may be filling a cache meanwhile, so new keys do not count.
            restless = [suspect for suspect in changed if suspect.count_of_keys() <= keys_before[suspect]]
            if not restless:
                return
        evidence = f"each call changes `{spelling(restless[0].name)}`, on which the result rests"
        raise refusals.remembers(self._what, evidence)

    def _record_trial(self, suspects: list[Suspect], latest: PastCall | None = None) -> None:
        """Credit the suspects with a trial, and repeat earlier calls to show that the change has altered no result.

        All the kept calls are repeated at a suspect's trial 1, 2, 4, 8 and so on, and only the last one otherwise,
        which keeps the cost down. Raises `ImpureFunction` if a result differs.

        The `latest` call, whose result has yet to be read, is made again last of all. That result may hold a scratch
        variable, which the earlier calls have just overwritten.
        """
        for suspect in suspects:
            suspect.trials_passed += 1
            self.changed_names.add(suspect.name)
        is_thorough = any(suspect.trials_passed.bit_count() == 1 for suspect in suspects)
        earlier_calls = list(self._kept_calls) if is_thorough else self._kept_calls[-1:]
        for earlier in earlier_calls:
            self._check_same(earlier, suspects)
        if earlier_calls and latest is not None:
            self._check_same(latest, suspects)
        for suspect in suspects:
            suspect.has_changed()  # What those calls have changed is not the next call's doing.
        self._grant_trust()

    def _grant_trust(self) -> None:
        """Move the suspects that have passed enough trials to the trusted ones."""
        enough = 1 if self._calls >= _CALLS_FOR_TRUST else _TRIALS_FOR_TRUST
        self._trusted += [suspect for suspect in self._untrusted if suspect.trials_passed >= enough]
        self._untrusted = [suspect for suspect in self._untrusted if suspect.trials_passed < enough]

    def _check_same(self, call: PastCall, suspects: list[Suspect]) -> None:
        """Make a call again. Raises `ImpureFunction`, which blames the suspects, if its result differs."""
        difference = call.difference(self._function)
        if difference:
            names = sorted({f"`{spelling(suspect.name)}`" for suspect in suspects})
            raise refusals.remembers(self._what, f"it changes {' and '.join(names)}, and {difference}")


def _suspected(reach: Reach, flow: Flow) -> list[Binding]:
    """Return the variables, and the entries of tables, that the code may change and on which its result may rest.

    Of the variables that share one name, such as an attribute of many objects, only the first `MOST_NAMESAKES` are
    taken, since each costs a look after every call.
    """
    by_name: dict[Name, list[Binding]] = defaultdict(list)
    for binding in _changeable(reach, flow):
        if flow.sways(binding.name):
            by_name[binding.name].append(binding)
        for entry in flow.swaying_entries:
            if whole_table(entry) == binding.name:
                by_name[entry].append(Binding(entry, partial(_entry_value, binding, entry)))
    return [binding for namesakes in by_name.values() for binding in namesakes[:MOST_NAMESAKES]]


def _changeable(reach: Reach, flow: Flow) -> list[Binding]:
    """Return the variables that the code may change, with any others that hold the same tables."""
    bindings = reach.bindings + reach.unset_attributes(flow.changed)
    changed = [binding for binding in bindings if binding.name in flow.changed]
    values = [binding.read() for binding in changed]
    table_ids = {id(value) for value in values if issubclass(type(value), MUTABLE_TABLES)}
    aliases = [binding for binding in bindings if binding.name not in flow.changed and id(binding.read()) in table_ids]
    return changed + aliases + reach.consumables


def _entry_value(whole: Binding, entry: TableEntry) -> Any:
    """Return the present value of an entry of the `whole` table. Of a table that is no dict, return all of it."""
    table = _entry_value(whole, entry.table) if isinstance(entry.table, TableEntry) else whole.read()
    return dict.get(table, entry.key) if issubclass(type(table), dict) else table
