"""From text to a term, in the names of a setting. What could mean two things is refused."""
