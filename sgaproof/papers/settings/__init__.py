"""From the givens in force at a statement to a `Setting`, and from the statement to a goal."""

from sgaproof.papers.settings.reading import Missed, Reading

__all__ = ["Missed", "Reading"]
