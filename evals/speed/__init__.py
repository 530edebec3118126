"""Talewright and its alternatives, timed on the same albums."""
