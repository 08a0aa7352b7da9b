"""That a mean exists: by the form of a term, by domination, and along the updates."""
