"""The recursions that the engine runs."""
