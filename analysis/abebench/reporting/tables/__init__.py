"""Writes tables as CSV, Markdown and LaTeX."""
