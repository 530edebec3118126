"""The Chainlit skin."""
