"""The ways to pay. Each has a plain rule, which gives wins with their cells, and automata that give the same."""
