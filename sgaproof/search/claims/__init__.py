"""A claim, its proof and its verdict, and how each is shown to the user. No solver is loaded."""
