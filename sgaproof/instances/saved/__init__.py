"""The instances in a saved proof, and the replay of such a proof."""
