"""The engine behind `symmetry="suits"`.

The rule's twin is given *masked* cards (`masks`), whose suits can only be compared with each other. Two
hands then look the same to it if they have the same *pattern* (`patterns`): the same ranks, with equal
suits in the same places. So one hand stands for all of its pattern. `engine` counts those, and checks the
results against the real rule.
"""
