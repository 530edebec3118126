"""Plain typed data and pure functions."""
