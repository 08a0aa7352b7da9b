"""Values for the symbols of a result: its number at them, and its special case."""
