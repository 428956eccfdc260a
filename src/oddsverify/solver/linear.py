"""Sparse linear equations over the rationals."""

from fractions import Fraction


def fixed_point(rows: dict[int, dict[int, Fraction]], constants: dict[int, Fraction]) -> dict[int, Fraction]:
    """Solve x[i] = constants[i] + Σ rows[i][j]·x[j], using up both arguments.

    The rows are the chances of a chain that is sure to end (or their transpose), so no pivot is zero.
    """
    users: dict[int, set[int]] = {unknown: set() for unknown in rows}
    for unknown, row in rows.items():
        for used in row:
            users[used].add(unknown)
    order = sorted(rows, key=lambda unknown: len(rows[unknown]) * len(users[unknown]))  # Hubs last, for less fill.
    for unknown in order:
        row = rows[unknown]
        if stay := row.pop(unknown, 0):
            constants[unknown] /= 1 - stay
            for used in row:
                row[used] /= 1 - stay
        for used in row:
            users[used].discard(unknown)
        for user in users[unknown] - {unknown}:
            share = rows[user].pop(unknown)
            constants[user] += share * constants[unknown]
            for used, weight in row.items():
                rows[user][used] = rows[user].get(used, 0) + share * weight
                users[used].add(user)
    for unknown in reversed(order):
        constants[unknown] += sum(weight * constants[used] for used, weight in rows[unknown].items())
    return constants
