"""Estimates of the cost of attacks, and the levels that follow from them."""
