"""What only a shared server needs. The chat on one's own computer imports none of it."""
