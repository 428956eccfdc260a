"""The compiled loops. They take arrays of whole numbers, make none of their own, and let go of the interpreter."""
