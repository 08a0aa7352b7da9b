"""The faults of the lectures: what is printed, why it fails, and what holds in its place."""
