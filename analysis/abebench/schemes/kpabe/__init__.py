"""The KP-ABE paper (Dai et al.)."""
