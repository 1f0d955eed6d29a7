"""Finds quiet cores and quiet samples."""
