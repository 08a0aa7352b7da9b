"""Give each step and each theorem of a paper its status."""

from sgaproof.papers.judging.statuses import judge

__all__ = ["judge"]
