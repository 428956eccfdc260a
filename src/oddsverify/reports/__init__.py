"""Showing a game: sheets, their rendering, and plots."""
