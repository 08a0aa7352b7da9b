"""What a model is, its exact moments, and the loops that run it many times."""
