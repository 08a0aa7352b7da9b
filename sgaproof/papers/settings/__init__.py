"""From the givens in force at a statement to a `Setting`, and from the statement to a goal."""

from sgaproof.papers.settings.reading import Missed, Reading
from sgaproof.papers.settings.readings import Settings

__all__ = ["Missed", "Reading", "Settings"]
