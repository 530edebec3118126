"""Models, by role."""
