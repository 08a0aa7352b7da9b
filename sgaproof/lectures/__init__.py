"""The two lectures, written in the same proof language as a user's paper."""

from sgaproof.lectures.catalogue import Section, result, sections

__all__ = ["Section", "result", "sections"]
