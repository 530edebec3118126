"""What the tools know of English."""
