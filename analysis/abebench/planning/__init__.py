"""Turns configs into plans, points and batches, and estimates their cost."""
