"""The library's version, which sheets record."""

__version__ = "0.4.0"
