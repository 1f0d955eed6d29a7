"""The pairing library of the NEON paper, and the CP-ABE schemes on it."""
