"""Precise cues for what a clause asks, and the reading of its arguments. Each rule gives a wish, or None."""
