"""How often the planner understands a request, on a model-labelled set that it was not built from."""
