"""Plain text that has no known format: which of its lines are worth keeping."""
