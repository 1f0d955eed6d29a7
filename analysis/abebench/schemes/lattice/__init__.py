"""What all the lattice families share."""
