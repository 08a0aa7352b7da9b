"""States, noises, and whatever else an algorithm draws."""
