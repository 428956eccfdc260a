"""The one guard behind every shortcut: tracing, suit symmetry and `explore`.

A shortcut makes *trial runs* of a user's function, often on stand-ins for real values. They run on a
*twin* (`twin`): a private copy of all that the function can reach. What is on the closed list of safe
things (`known`) is shared with the twin, the user's own code and data are copied (`copying`), and anything
else is replaced by a *tripwire* (`tripwires`), which ends the shortcut if it is ever used. So nothing needs
to be recognised as harmful: what the guard has never heard of is a tripwire too.

`bytecode` reports the few things that code can do to a stand-in without asking it. `snapshots` tells
whether a run left a trace in the twin, and `watching` sees the errors that a function catches itself.
`fingerprints` tells whether another process holds the same function and data as this one.
"""
