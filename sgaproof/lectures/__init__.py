"""The two lectures, written in the same proof language as a user's paper."""

from sgaproof.lectures.catalogue import Section, result, sections
from sgaproof.lectures.errata_and_remarks.erratum import Erratum
from sgaproof.lectures.errata_and_remarks.table import errata

__all__ = ["Erratum", "Section", "errata", "result", "sections"]
