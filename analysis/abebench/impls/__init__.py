"""Builds our driver, and sets up the peers."""
