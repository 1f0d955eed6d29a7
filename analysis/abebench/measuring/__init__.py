"""Launching drivers, and turning their answers into records."""
