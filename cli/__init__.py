"""The talewright command."""
