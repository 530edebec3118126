"""Holding a passage against its photo and against what the user said."""
