"""The trapdoor paper (Gür et al.): signatures, IBE and CP-ABE."""
