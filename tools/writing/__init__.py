"""Writing checked passages."""
