"""Starts one driver, and records where it ran."""
