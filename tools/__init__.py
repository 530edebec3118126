"""What the agent can do: one capability a module."""
