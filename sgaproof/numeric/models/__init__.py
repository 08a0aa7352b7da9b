"""The built-in recursions, a user's own, and those that learn from a CSV file."""
