"""What the independent models of all families share."""
