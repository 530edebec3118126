"""How many calls in sequence a story takes at an endpoint."""
