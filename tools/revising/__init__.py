"""Changing passages, each change with an outcome that is tested."""
