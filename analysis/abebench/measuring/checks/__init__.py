"""Checks drivers against the models, each other and the protocol."""
