"""Joins plans and records into cells and verdicts."""
