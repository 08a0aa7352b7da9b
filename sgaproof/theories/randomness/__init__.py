"""States, noises, and whatever else an algorithm draws. Their steps are methods of `Setting`."""
