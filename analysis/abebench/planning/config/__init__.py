"""Reading experiment files, and turning them into plans."""
