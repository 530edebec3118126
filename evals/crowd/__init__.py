"""Many people in conversation with a shared server at once."""
