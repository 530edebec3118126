"""Long runs that need nobody at the keyboard."""
