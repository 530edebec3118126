"""Taking in what the user says is true, and mending what contradicts it."""
