"""Our schemes on pairings, written with abebench.crypto.pairing as an author would write their own.

`impl=python-api` measures them. docs/baselines.md describes the schemes.
"""
