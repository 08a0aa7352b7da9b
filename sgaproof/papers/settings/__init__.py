"""From the givens in force at a statement to a `Setting`, and from the statement to a goal."""

from sgaproof.papers.settings.reading import Reading, Settings
from sgaproof.papers.settings.said import Missed

__all__ = ["Missed", "Reading", "Settings"]
