"""Prove one line of a paper, with no hints but the author's."""

from sgaproof.papers.tactics.lines import CHEAP, THOROUGH, establish

__all__ = ["CHEAP", "THOROUGH", "establish"]
