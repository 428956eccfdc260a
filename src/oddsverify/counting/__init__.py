"""Distributions, the spaces of outcomes, and the engines that count them."""
