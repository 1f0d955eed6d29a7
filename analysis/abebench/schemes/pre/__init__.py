"""The re-encryption paper (Polyakov et al.): its two schemes, and the transform under them."""
