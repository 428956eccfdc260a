"""The traced engine behind `Draws.tally`.

The rule runs on stand-ins (`standins`) that record integer expressions (`expressions`), once for
each way through its branches (`paths`), in a twin whose tables and built-ins understand them
(`tables`, `literals`) and under watch (`runs`). The expressions become a
program (`program`) that takes in the draws a few at a time, in arrays (`stages`), merging the
outcomes that the rest of the rule cannot tell apart (`merging`). `engine` plans those stages and
checks every result against the real rule.
"""
