"""Formulas in text, LaTeX or SymPy to terms, and back.

`reader` runs the `lexer`, the `parser` and the `elaborator` in turn; `printer` goes the other way.
"""

from sgaproof.kernel.terms import Term
from sgaproof.language.characters import escape_latex as escape_latex
from sgaproof.language.characters import for_pdflatex as for_pdflatex
from sgaproof.language.claims import Claim as Claim
from sgaproof.language.claims import read_claim
from sgaproof.language.line_breaking import latex_lines, latex_pieces
from sgaproof.language.line_breaking import latex_width as latex_width
from sgaproof.language.names import escape_markdown as escape_markdown
from sgaproof.language.names import name_to_latex as name_to_latex
from sgaproof.language.printer import to_latex, to_text
from sgaproof.language.reader import parse
from sgaproof.language.simplify import cancel, tidy
from sgaproof.language.sympy_terms import from_sympy, to_sympy

Term.printer = to_text

__all__ = ["cancel", "from_sympy", "latex_lines", "latex_pieces", "parse", "read_claim", "tidy"]
__all__ += ["to_latex", "to_sympy", "to_text"]
