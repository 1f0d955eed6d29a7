"""The GPU CP-ABE paper (Fan et al.): its cipher, and its encryption of whole files."""
