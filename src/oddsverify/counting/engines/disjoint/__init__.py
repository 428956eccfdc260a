"""Counting deals of several hands with no card in common, without listing them."""
