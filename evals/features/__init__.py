"""How long each feature takes, on the command line and in the chat."""
