"""From a result and a model to a verdict."""
