"""Distributions, the spaces that are enumerated into them, and the engines that do it."""
