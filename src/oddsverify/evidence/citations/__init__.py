"""Keeping the figures cited in Markdown files true."""
