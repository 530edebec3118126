"""From a message to tool calls, or to a question."""
