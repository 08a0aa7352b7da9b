"""Results as LaTeX: a document, a piece to input, or macros for a paper."""

from sgaproof.report.latex.document import document, errata_document, fragment
from sgaproof.report.latex.macros import macros

__all__ = ["document", "errata_document", "fragment", "macros"]
