"""Statistics on times."""
