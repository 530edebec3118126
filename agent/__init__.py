"""The state machine that runs a turn."""
